"""Make a grade's draw: a draft first, then published. A published draw changes only when the director says so."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tdapp.domain.events import Event
from tdapp.domain.names import listed
from tdapp.domain.plans import Pairing, Phase, Plan
from tdapp.domain.tournaments import Game, Grade
from tdapp.errors import Refusal
from tdapp.pairing.draws import as_games, draw_next
from tdapp.pairing.field import NoDraw
from tdapp.pairing.situation import next_round, next_span, to_be_seated
from tdapp.store.database import Database
from tdapp.store.events import load_event
from tdapp.store.plans import load_draft, load_plan


class Drawing(NamedTuple):
    """A grade as its draw sees it."""

    event: Event
    grade: int
    plan: Plan
    draft: list[Pairing]

    @property
    def round(self) -> int:
        return next_round(self.event, self.grade)

    def pair(self, based_on: int | None = None, meetings: int | None = None) -> list[Pairing]:
        """The next draw, keeping the director's games."""
        span, round = next_span(self.event, self.grade, self.plan), self.round
        fixed = [line for line in self.draft if line.fixed and line.round == round]
        if span is not None and span.phase.method == "prize-aware":
            from tdapp.analysis.forecasts.outlook import pair_prize_aware

            return draw_next(self.event, self.grade, self.plan, fixed, based_on, meetings, pair_prize_aware)
        return draw_next(self.event, self.grade, self.plan, fixed, based_on, meetings)

    def unseated(self) -> list[int]:
        """Those whom the draft leaves out. In the finals, that is no fault."""
        span = self.plan.span_at(self.round)
        if span and span.phase.method == "knock-out" and any(line.stage for line in self.draft):
            return []
        seated = {(line.round, player) for line in self.draft for player in line.players}
        rounds = sorted({line.round for line in self.draft})
        return list({p: 0 for n in rounds for p in to_be_seated(self.event, self.grade, n) if (n, p) not in seated})

    def basis(self, based_on: int | None) -> int:
        """A checksum of everything that a draft is made from."""
        event, entries = self.event, self.event.field(self.grade)
        people = [(e.player, e.withdrawn_from, e.team, e.household, event.players[e.player].club) for e in entries]
        games = [(game.round, game.players) for game in event.games_in(self.grade)]
        rules = [rule[:-1] for rule in (*self.plan.phases, self.plan.settings, *self.plan.separations)]
        return zlib.crc32(repr((people, games, rules, self.plan.games)).encode(), self.results_basis(based_on))

    def results_basis(self, based_on: int | None) -> int:
        games = [game for game in self.event.games_in(self.grade) if game.opponent and game.round <= (based_on or -1)]
        results = [(g.round, g.players, g.kind, g.opponent_kind, g.score, g.opponent_score) for g in games]
        return zlib.crc32(repr(results).encode())

    def out_of_date(self) -> bool:
        """Whether a result, the field or the plan has changed since the draft was made."""
        return any(basis != self.basis(on) for basis, on in {(line.basis, line.based_on) for line in self.draft})

    def with_draft(self) -> Event:
        """The event as it would be with the draft published. A draft's games have minus their lines' ids."""
        games = as_games(self.event, self.plan, self.draft)
        games = [game._replace(id=-line.id) for game, line in zip(games, self.draft, strict=True)]
        in_order = sorted([*self.event.games, *games], key=lambda game: (game.round, not game.table, game.table))
        return replace(self.event, games=tuple(in_order))


def drawing(db: Database, grade: int, event: Event | None = None) -> Drawing:
    """Lines of a draft that no longer fit the field, such as after a withdrawal, are left out."""
    event = event or load_event(db, db.get(Grade, grade).tournament)
    lines = sorted(load_draft(db, grade), key=lambda line: line.round)
    if lines and lines[0].round != next_round(event, grade):
        lines = []
    free = {round: set(to_be_seated(event, grade, round)) for round in {line.round for line in lines}}
    members = {entry.player for entry in event.field(grade)}

    def fits(line: Pairing) -> bool:
        finals = line.stage and line.based_on == line.round - 1 and line.opponent
        return line.player != line.opponent and (members if finals else free[line.round]).issuperset(line.players)

    return Drawing(event, grade, load_plan(db, grade), list(filter(fits, lines)))


def rounds_planned(db: Database, grade: int, event: Event | None = None) -> int:
    """Knock-out matches count at their full length until there is a champion."""
    event, plan = event or load_event(db, db.get(Grade, grade).tournament), load_plan(db, grade)
    return plan.rounds if next_span(event, grade, plan) else next_round(event, grade) - 1


def draft_draw(db: Database, grade: int, based_on: int | None = None, meetings: int | None = None) -> None:
    """Pair the next round, or a whole schedule, as a draft: see `pairing.draws.draw_next`."""
    with db.change("draft") as change:
        now = open_drawing(db, grade)
        lines = now.pair(based_on, meetings)
        store_draft(db, now, lines)
        change.label = f"draft of {_what(now, lines)}"


def publish_draw(db: Database, grade: int, as_it_is: bool = False) -> None:
    """A draft that is out of date is published only `as_it_is`."""
    with db.change("draw") as change:
        now = open_drawing(db, grade)
        if not now.draft:
            raise Refusal("There is no draft to publish.")
        if missing := now.unseated():
            raise Refusal(f"The draft has no game for {listed([now.event.names[p] for p in missing])}. Pair the rest.")
        if now.out_of_date() and not as_it_is:
            raise Refusal("Results, entries or the plan have changed since this draft was made. Pair it again.")
        _publish(db, now, now.draft)
        change.label = f"draw of {_what(now, now.draft)}"


def make_draws(db: Database, grades: Sequence[int]) -> None:
    """Pair and publish in one step."""
    with db.change("draw") as change:
        for grade in grades:
            now = open_drawing(db, grade)
            _publish(db, now, lines := now.pair())
            change.label = "draw of every grade" if len(grades) > 1 else f"draw of {_what(now, lines)}"


def draw_round_robin(db: Database, grade: int, rounds: int | None = None) -> None:
    """Publish every round at once; by default, as many as the tournament has games."""
    with db.change("draw") as change:
        now = open_drawing(db, grade)
        if now.round > 1:
            raise Refusal(f"Grade {now.event.grade(grade).name} already has a draw.")
        db.delete(*db.select(Phase, grade=grade))
        if rounds:
            db.insert(Phase(grade, rounds=rounds))
        now = now._replace(plan=load_plan(db, grade))
        _publish(db, now, lines := now.pair())
        change.label = f"draw of {_what(now, lines)}"


def take_back(db: Database, grade: int, round: int) -> None:
    """Turn the rounds from `round` on into a draft again."""
    with db.change(f"taking back the draw from round {round}"):
        before, games, lines = _before(db, open_drawing(db, grade), round)
        _unpublish(db, before, games)
        store_draft(db, drawing(db, grade), lines)


def stale_round(db: Database, grade: int) -> int | None:
    """The latest round, if it was paired on standings, has not begun, and would now be paired differently."""
    now = drawing(db, grade)
    return changes[0].round if (changes := redraw_changes(db, now)) else None


def redraw_changes(db: Database, now: Drawing) -> list[Pairing]:
    """The lines that would be new in the latest draw, after a correction to the results that it was paired on."""
    latest = db.select(Pairing, grade=now.grade, round=now.round - 1)
    line = next((line for line in latest if line.game and line.based_on), None)
    if line is None or line.basis == now.results_basis(line.based_on) or now.event.tournament.finished:
        return []
    span = now.plan.span_at(line.round)
    first = line.based_on + 1 if line.based_on and span and span.method.scheduled else line.round
    try:
        before, games, lines = _before(db, now, first)
        drawn = {(game.round, frozenset(game.players)) for game in games}
        return [new for new in _pair_again(before, lines) if (new.round, frozenset(new.players)) not in drawn]
    except Refusal:  # it has begun, or a result that it needs has been cleared
        return []


def redraw(db: Database, grade: int, round: int) -> None:
    """Replace a published round that has not begun. The director's own games stay."""
    with db.change(f"new draw of round {round}"):
        before, games, lines = _before(db, open_drawing(db, grade), round)
        new = _pair_again(before, lines)
        _unpublish(db, before, games)
        _publish(db, before, new)


def keep_draw(db: Database, grade: int, round: int) -> None:
    """Let a published draw stand after a correction, and stop calling it stale."""
    with db.change(f"keeping the draw of round {round}"):
        now = drawing(db, grade)
        lines = [line for line in db.select(Pairing, grade=grade) if line.game and line.round >= round]
        bases = {based_on: now.results_basis(based_on) for based_on in {line.based_on for line in lines}}
        db.update(*(line._replace(basis=bases[line.based_on]) for line in lines))


def open_drawing(db: Database, grade: int) -> Drawing:
    now = drawing(db, grade)
    if now.event.tournament.finished:
        raise Refusal("This tournament is finished. Reopen it to change its draw.")
    return now


def store_draft(db: Database, now: Drawing, lines: Sequence[Pairing]) -> None:
    db.delete(*load_draft(db, now.grade))
    bases = {based_on: now.basis(based_on) for based_on in {line.based_on for line in lines}}
    db.insert_all([line._replace(basis=bases[line.based_on], game=None) for line in lines])


def _publish(db: Database, now: Drawing, lines: Sequence[Pairing]) -> None:
    seats = Counter((line.round, player) for line in lines for player in line.players)
    if twice := [f"{now.event.names[player]} in round {round}" for (round, player), n in seats.items() if n > 1]:
        raise Refusal(f"The draft has two games for {listed(twice)}. Pair it again.")
    games = as_games(now.event, now.plan, lines)
    db.delete(*load_draft(db, now.grade))
    if not now.plan.settings.id:
        db.insert(now.plan.settings)  # the seed stays, even if the tournament is renamed
    # A finalist's absence, recorded in advance, is now part of their game.
    alone = db.select(Game, grade=now.grade, round={line.round for line in lines}, opponent=None)
    db.delete(*(game for game in alone if (game.round, game.player) in seats))
    bases = {based_on: now.results_basis(based_on) for based_on in {line.based_on for line in lines}}
    ids = [db.insert(game).id for game in games]
    db.insert_all([line._replace(basis=bases[line.based_on], game=id) for line, id in zip(lines, ids, strict=True)])


def _before(db: Database, now: Drawing, round: int) -> tuple[Drawing, list[Game], list[Pairing]]:
    """The grade as it was before `round` was drawn; the games drawn since; and those games as the lines of a draft.

    Absences stay on record, each as a row of its own.
    """
    event, later = now.event, [game for game in now.event.games_in(now.grade) if game.round >= round]
    if played := [game for game in later if game.kind == "played"]:
        raise Refusal(f"Round {played[0].round} has begun: {event.describe(played[0])} has a result. Its draw stands.")
    why = {line.game: line for line in db.select(Pairing, grade=now.grade, round={game.round for game in later})}
    games = [g for g in later if g.opponent or g.kind == "bye" or (g.id in why and why[g.id].kind == g.kind)]
    if not games:
        raise Refusal(f"Round {round} has not been drawn.")
    lines, absences = [], []
    for game in games:
        away = [player for player in game.players if game.opponent and game.kind_for(player) in ("forfeit", "excused")]
        absences += [Game(*game[:3], None, player, None, game.kind_for(player)) for player in away]
        first = game.starter or game.player
        line = Pairing(game.grade, game.round, first, game.other(first), stage=game.stage, kind=game.kind)
        old = why.get(game.id, line)
        same = set(old.players) == set(line.players)
        lines.append(
            old._replace(player=first, opponent=line.opponent) if same else line._replace(based_on=old.based_on)
        )
    gone = {game.id for game in games}
    left = sorted([*(game for game in event.games if game.id not in gone), *absences], key=lambda game: game.round)
    return now._replace(event=replace(event, games=tuple(left)), draft=[]), games, lines


def _unpublish(db: Database, before: Drawing, games: Sequence[Game]) -> None:
    db.delete(*games)
    db.insert_all([game for game in before.event.games if not game.id])


def _pair_again(before: Drawing, lines: Sequence[Pairing]) -> list[Pairing]:
    """As it was paired, on the same round's standings, and with a higher limit if that is needed again."""
    based_on = next((line.based_on for line in lines if line.based_on is not None), None)
    before = before._replace(draft=[line for line in lines if line.fixed])
    if next_span(before.event, before.grade, before.plan) is None:
        raise Refusal("That round is no longer needed. Take it back instead.")
    try:
        return before.pair(based_on)
    except NoDraw as no_draw:
        return before.pair(based_on, no_draw.meetings)


def _what(now: Drawing, lines: Sequence[Pairing]) -> str:
    one_round = f", round {lines[0].round}" if lines and lines[0].round == lines[-1].round else ""
    return f"grade {now.event.grade(now.grade).name}{one_round}"
