"""The strip that says what one grade's draw needs next, with the buttons that do it."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Literal

from tdapp.actions.drafts import discard_draft, fix_games
from tdapp.actions.draws import Drawing, draft_draw, keep_draw, make_draws, publish_draw, redraw, redraw_changes
from tdapp.domain.names import counted, listed
from tdapp.domain.plans import Pairing, Span
from tdapp.errors import Refusal
from tdapp.gui.draws.forms import ask_typed_draw
from tdapp.gui.jobs import run_blocking
from tdapp.gui.widgets import Handler, Notice
from tdapp.pairing.field import NoDraw
from tdapp.pairing.gibson import gibsons, threshold
from tdapp.pairing.scheduled import uneven_schedule
from tdapp.pairing.situation import ResultsOut, field_for, next_span
from tdapp.reports.sheets import grade_title
from tdapp.store.database import Database

if TYPE_CHECKING:
    from tdapp.gui.draws.tab import DrawTab

Action = Callable[[Database], object]
_QUICK_FIELD = 150  # a larger one is paired off the main thread


def is_unstarted_schedule(now: Drawing) -> bool:
    span = now.plan.span_at(1)
    begun = now.round > 1 or now.draft or now.event.play_has_begun(now.grade)
    return not begun and span is not None and span.method.scheduled


def urgency(now: Drawing) -> tuple[bool, int]:
    """Drafts first, and then the grades with the fewest results out."""
    return not now.draft, len(now.event.outstanding(now.grade))


class GradeNotice(Notice):
    _now: Drawing

    def __init__(self, tab: "DrawTab") -> None:
        super().__init__()
        self._tab, self._session = tab, tab.session

    def show_step(self, now: Drawing) -> bool:
        """False if the grade needs nothing."""
        self._now = now
        span = next_span(now.event, now.grade, now.plan)
        if changes := redraw_changes(self._session.db, now):
            self._offer_redraw(changes)
        elif now.draft:
            self._offer_draft()
        elif span:
            self._offer_pairing(span)
        return bool(changes or now.draft or span)

    def _tell(
        self, text: str, offers: Mapping[str, Handler], role: Literal["info", "query", "refusal"] = "info"
    ) -> None:
        event = self._now.event
        self.say(
            f"{grade_title(event.grade(self._now.grade))}: {text}" if len(event.grades) > 1 else text, role, offers
        )

    def _offer_pairing(self, span: Span) -> None:
        now, round = self._now, self._now.round
        in_play = now.event.current_round(now.grade)
        out = [game for game in now.event.outstanding(now.grade) if game.round == in_play]
        text = f"Round {out[0].round} is in play, with {counted(len(out), 'result')} to come. " if out else ""
        text += f"Next is round {round}: {span.method.title}{', lagged' * span.phase.lagged}."
        if span.phase.method == "by-hand":
            self._tell(text, {"Type the draw…": lambda: ask_typed_draw(self._tab, self._session, [now])})
        elif span.method.scheduled:
            warning = uneven_schedule(now.event, now.grade, span)
            offers = {
                "Make the draw": self._doing(lambda db: make_draws(db, [now.grade])),
                "Draft it first": self._pair,
            }
            self._tell(f"{text} {warning}".strip(), offers, "query" if warning else "info")
        else:
            offers = {"Print the draw…": self._tab.print_draw, f"Pair round {round}": self._pair}
            self._tell(text, offers if out else {f"Pair round {round}": self._pair})

    def _offer_draft(self) -> None:
        now, based_on = self._now, self._now.draft[0].based_on
        first, last = now.round, now.draft[-1].round
        rounds = f"round {first}" if first == last else f"rounds {first} to {last}"
        discard = {"Discard": self._doing(lambda db: discard_draft(db, now.grade))}
        try:
            now.with_draft()
        except Refusal as refusal:
            return self._tell(str(refusal), {"Go to Entries": lambda: self._tab.go_to("Entries")} | discard, "refusal")
        if left := [now.event.names[player] for player in now.unseated()]:
            text = f"The draft of {rounds} has no game yet for {listed(left, most=4)}."
            return self._tell(text, {"Pair the rest": self._pair} | discard)
        publish = self._doing(lambda db: publish_draw(db, now.grade, as_it_is=True))
        if now.out_of_date():
            text = f"The draft of {rounds} is out of date: results, entries or the plan have changed."
            return self._tell(text, {"Pair again": self._pair, "Publish as it is": publish} | discard, "query")
        text = f"This is a draft of {rounds}. Check it, then publish it."
        if based_on is not None and (
            safe := gibsons(field := field_for(now.event, now.grade, now.plan, first, based_on))
        ):
            names = listed([now.event.names[each.player] for each in safe])
            text += f" Gibsonized: {names} ({threshold(field.swings, field.rounds_left or 1)})."
        return self._tell(text, {f"Publish {rounds}": publish} | discard)

    def _offer_redraw(self, changes: list[Pairing]) -> None:
        now, round = self._now, changes[0].round
        games = [" v ".join([*(now.event.names[p] for p in line.players), "Bye"][:2]) for line in changes]
        text = f"A result has changed since round {round} was published. Paired now, it would have {listed(games)}."
        offers = {
            "Pair it again": self._doing(
                lambda db: redraw(db, now.grade, round), f"Round {round} has changed: reprint it."
            ),
            "Keep the draw": self._doing(lambda db: keep_draw(db, now.grade, round)),
        }
        self._tell(text, offers, "query")

    def _pair(self, based_on: int | None = None, meetings: int | None = None, first: Action | None = None) -> None:
        grade = self._now.grade

        def pair(db: Database) -> None:
            with db.change(f"draft of round {self._now.round}"):
                if first:
                    first(db)
                draft_draw(db, grade, based_on, meetings)

        self._run(pair, lambda refusal: self._offer_way_out(refusal, based_on))

    def _offer_way_out(self, refusal: Refusal, based_on: int | None) -> None:
        offers: dict[str, Handler] = {}
        grade = self._now.grade
        if isinstance(refusal, ResultsOut):
            offers["Go to Results"] = lambda: self._tab.go_to("Results")
            if (complete := refusal.complete) is not None:
                offers[f"Lagged draw, on {f'round {complete}' if complete else 'the seeding'}"] = lambda: self._pair(
                    complete
                )
        elif isinstance(refusal, NoDraw):
            limit, games = refusal.meetings, refusal.games
            if limit:
                offers[f"Allow {limit} meetings this round"] = lambda: self._pair(based_on, limit)

            def allow(db: Database) -> None:
                fix_games(db, grade, games, pair_again=False)

            offers["Allow that game" if len(games) == 1 else "Allow those games"] = lambda: self._pair(
                based_on, None, allow
            )
        self._tell(str(refusal), offers | {"Not now": self._tab.invalidate}, "refusal")

    def _doing(self, action: Action, done: str = "") -> Handler:
        return lambda: self._run(action, lambda refusal: self._offer_way_out(refusal, None), done)

    def _run(self, action: Action, refused: Callable[[Refusal], None], done: str = "") -> None:
        def work(db: Database, *_: object) -> Refusal | None:
            try:
                action(db)
            except Refusal as refusal:
                return refusal
            return None

        def finish(refusal: Refusal | None) -> None:
            if refusal:
                refused(refusal)
            else:
                self._tab.show_latest()
                if done:
                    self._session.said.emit(done)

        now = self._now
        simulated = any(phase.method == "prize-aware" for phase in now.plan.phases)
        if simulated or len(now.event.field(now.grade)) > _QUICK_FIELD:
            run_blocking(self, self._session, "Making the draw…", work, finish, lambda text: refused(Refusal(text)))
        else:
            finish(work(self._session.db))
