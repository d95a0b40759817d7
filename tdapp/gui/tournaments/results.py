"""The Results tab: slips in any order, the tables still out, and the standings as they move."""

from collections.abc import Callable

from PySide6.QtWidgets import QSplitter

from tdapp.actions.corrections import correction_effects
from tdapp.actions.draws import keep_draw, redraw, rounds_planned, stale_round
from tdapp.actions.results import enter_slip
from tdapp.actions.tournaments import finish_tournament
from tdapp.domain.names import listed
from tdapp.domain.slips import Slip, verdict, with_slip
from tdapp.domain.tournaments import Game
from tdapp.errors import Refusal
from tdapp.gui.jobs import Job
from tdapp.gui.pages import TournamentTab
from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.tournaments import result_forms
from tdapp.gui.tournaments.slip_pad import PROMPT, SlipPad
from tdapp.gui.widgets import Choice, Handler, Notice, Toolbar, button, column, label, menu_button, panel
from tdapp.reports.model import Report
from tdapp.reports.results import desk_table, in_words, live_table, results_report, still_out
from tdapp.reports.sheets import Part, grade_title
from tdapp.store.database import Database

_KEYS = "/ swaps the names, * is for a game not played, and Enter on no score goes back."


class ResultsTab(TournamentTab):
    def __init__(self, session: Session, tournament: int) -> None:
        super().__init__(session, tournament)
        self._shown_effects: Game | None = None
        self.notice = Notice()
        self.pad = SlipPad()
        self.pad.table_typed.connect(self._on_table)
        self.pad.slip_typed.connect(self._on_slip)
        not_played = self._for_game(result_forms.ask_unplayed)
        self.pad.unplayed_wanted.connect(not_played)
        self.round = Choice("Round", on_change=self.invalidate)
        self.games = TableView("Games")
        self.games.opened.connect(lambda id: self._take(next(game for game in self.current.games if game.id == id)))
        more = {
            "Clear the result": self._for_game(result_forms.clear),
            "The other player started": self._for_game(result_forms.swap_starter),
            "High word…": self._for_game(result_forms.ask_high_word),
        }
        tools = Toolbar(self.round, button("Not played…", not_played), menu_button("More", more))
        self._grade = Choice("Standings of", on_change=self.invalidate)
        self._progress = label(role="quiet", wrap=False)
        self.standings = TableView("Live standings")
        self.standings.opened.connect(session.player_wanted)
        halves = QSplitter(childrenCollapsible=False, handleWidth=12)
        halves.addWidget(panel(column(self.pad, tools, self.games)))
        halves.addWidget(panel(column(Toolbar(self._grade, self._progress), self.standings)))
        halves.setSizes([5000, 5000])
        self.setLayout(layout := column(self.notice, halves))
        layout.setStretch(1, 1)
        self.setFocusProxy(self.pad)

    def refresh(self) -> None:
        event = self.current
        self.pad.set_up(event)
        if self.pad.game and self.pad.game not in event.games:
            self.pad.clear("That game has just changed. Type its table number again.")
        elif not self.pad.game:
            self.pad.say(PROMPT)  # what it last said may have been undone
        rounds = dict.fromkeys(game.round for game in event.games)
        self.round.offer([("Round in play", None), *((f"Round {n}" if n else "Round not known", n) for n in rounds)])
        self.games.show_table(desk_table(event, self._listed()))
        self._grade.offer((grade_title(grade), grade.id) for grade in event.grades)
        if event.grades:
            table = live_table(event, event.grade(self._grade.value()))
            self._progress.setText(table.heading.rpartition(f"{self._grade.currentText()}, ")[2])
            self.standings.show_table(table)
        self._advise()

    def report(self) -> Report:
        return results_report(self.current, Part(round=self.round.value()))

    def store(self, old: Game, action: Callable[[Database], object], said: str) -> None:
        """Save a change to one game. In a rated tournament that is over, its effect on ratings is shown first."""
        tournament = self.current.tournament
        if tournament.finished and tournament.rated:
            from tdapp.gui.officer.previews import apply_correction

            self.pad.clear()
            apply_correction(self, self.session, "Correct a result", action, lambda: self.pad.say(said))
            return
        self._grade.choose(old.grade)
        action(self.session.db)
        self.pad.clear(said)
        self.pad.setFocus()
        if not any(game.round == old.round for game in self.current.outstanding(old.grade)):
            Job(self.session, self.session, lambda db, _: db.back_up(f"after round {old.round}"), lambda _: None)
        if old.kind is not None and (round := stale_round(self.session.db, old.grade)):
            again = {
                f"Pair round {round} again": lambda: self._on_redraw(old.grade, round),
                "Keep the draw": lambda: keep_draw(self.session.db, old.grade, round),
            }
            self.notice.say(f"Round {round} was paired on the old result. Has it begun?", "query", again)

    def _listed(self) -> list[Game]:
        event, round = self.current, self.round.value()
        return [
            game
            for grade in event.grades
            for game in event.games_in(grade.id, event.current_round(grade.id) if round is None else round)
        ]

    def _advise(self) -> None:
        event, db = self.current, self.session.db
        idle = [grade for grade in event.grades if not event.outstanding(grade.id)]
        waiting = [grade for grade in idle if event.rounds_drawn(grade.id) < rounds_planned(db, grade.id, event)]
        if event.tournament.finished:
            self.notice.say("This tournament is finished. To correct a result, choose its round and open the game.")
        elif not event.games:
            self.notice.say("There is no draw yet.", offers=self.offer("Draw"))
        elif event.outstanding() or waiting:
            words = still_out(event, self._listed())
            words += [f"Ready for the next draw: {listed([grade_title(g) for g in waiting])}."] * bool(waiting)
            self.notice.say(
                " ".join(words) or "This round is complete.", offers=self.offer("Draw") if waiting else None
            )
        elif not event.tournament.rated:
            finish = {"Finish it": lambda: self.notice.attempt(lambda: finish_tournament(db, self.tournament))}
            self.notice.say("Every result is in.", offers=finish)
        else:
            self.notice.say(
                "Every result is in. Finish the tournament on the Ratings tab.", offers=self.offer("Ratings")
            )

    def _on_table(self, text: str) -> None:
        """'3' is table 3 of the round shown; '5.3' is round 5, table 3."""
        round, _, table = text.replace(",", ".").rpartition(".")
        if not table:
            return
        games = [game for game in self.current.games if game.round == int(round)] if round else self._listed()
        found = [game for game in games if game.table == int(table)]
        if len(found) == 1:
            self._take(found[0])
            return
        self.pad.table.selectAll()
        if found:
            self.pad.say(f"Several grades have a table {table}. Open the game from the list.", "problem")
        else:
            self.pad.say(f"There is no table {table} in {f'round {round}' if round else 'this round'}.", "problem")

    def _take(self, game: Game) -> None:
        event, self._shown_effects = self.current, None
        self.games.select_keys([game.id])
        if game.opponent is None:
            result_forms.ask_unplayed(self, game)
        elif game.kind is None:
            self.pad.take(event, game, f"Round {game.round}. {_KEYS}")
        else:
            later = next((g for g in event.outstanding() if g.table == game.table and g.round > game.round), None)
            text = f"Round {game.round} is already in: {in_words(event, game)}. New scores will correct it."
            text += (
                f" For round {later.round}, go back and type {later.round}.{later.table}."
                if later and later.table
                else ""
            )
            self.pad.take(event, game, text, "query")

    def _on_slip(self, slip: Slip) -> None:
        game, names = self.pad.game, self.current.names
        assert game is not None
        winner = verdict(names[slip.player], slip.score, names[slip.opponent], slip.opponent_score)
        try:
            new = with_slip(game, slip)
            if game.kind is not None and new not in (game, self._shown_effects):
                self._shown_effects = new
                effects = correction_effects(self.session.db, new)
                self.pad.say("\n".join([f"{winner}. Press Enter again to correct it.", *effects]), "query")
                return
            said = f"Saved: round {game.round}{f', table {game.table}' if game.table else ''}. {winner}."
            self.store(game, lambda db: enter_slip(db, game.id, slip, correct=game.kind is not None), said)
        except Refusal as refusal:
            self.pad.refuse(refusal)

    def _on_redraw(self, grade: int, round: int) -> None:
        if self.notice.attempt(lambda: redraw(self.session.db, grade, round)):
            self.notice.say(f"Round {round} has a new draw. Reprint it.", "query", self.offer("Draw"))

    def _for_game(self, command: Callable[["ResultsTab", Game], None]) -> Handler:
        def run() -> None:
            key = self.games.selected_key()
            game = self.pad.game or next((game for game in self.current.games if game.id == key), None)
            if game is None:
                raise Refusal("Type a table number, or choose a game in the list, first.")
            command(self, game)

        return lambda: self.notice.attempt(run)
