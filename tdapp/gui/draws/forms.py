"""The forms by which a director changes a draw."""

from collections.abc import Sequence

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from tdapp.actions.drafts import fix_games, move_game, swap_players, type_draw
from tdapp.actions.draws import Drawing, take_back
from tdapp.domain.events import Event
from tdapp.domain.names import plain
from tdapp.errors import Refusal
from tdapp.gui.forms import Form
from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.widgets import Choice, Handler, counter, label
from tdapp.pairing.typed import as_typed
from tdapp.reports.model import Column, Table
from tdapp.reports.sheets import NAME, grade_title


def by_name(event: Event, grade: int | None = None) -> list[tuple[str, int | None]]:
    """A grade's players, or everyone, for a `Choice`: typing a few letters there finds a name."""
    players = [entry.player for entry in event.entries if grade in (None, entry.grade)]
    return sorted(((event.names[player], player) for player in players), key=lambda option: plain(option[0]))


class FoldingForm(Form):
    """A form that shows only the fields that apply."""

    def show_field(self, field: str, shown: bool) -> None:
        self._form.setRowVisible(self.fields[field], shown)


class GradeForm(FoldingForm):
    """A form about one grade, which it asks for if several are showing."""

    def __init__(self, parent: QWidget, drawings: Sequence[Drawing], title: str, intro: str, confirm: str) -> None:
        super().__init__(parent, title, intro, confirm)
        self._grade = Choice("Grade", [(grade_title(now.event.grade(now.grade)), now) for now in drawings])
        self._grade.setCurrentIndex(next((n for n, now in enumerate(drawings) if now.draft), 0))
        if len(drawings) > 1:
            self.add("grade", "Grade", self._grade)

    @property
    def now(self) -> Drawing:
        now: Drawing = self._grade.value()
        return now

    def follow_grade(self, show: Handler) -> None:
        show()
        self._grade.currentIndexChanged.connect(lambda: show())

    def add_player(self, field: str, caption: str, or_bye: bool = False) -> Choice:
        choice = self.add(field, caption, Choice(caption))
        self.follow_grade(lambda: choice.offer(by_name(self.now.event, self.now.grade) + [("Bye", None)] * or_bye))
        return choice


def ask_fixed_game(parent: QWidget, session: Session, drawings: Sequence[Drawing]) -> None:
    intro = "This game stands in the next round, whatever the plan's rules. Everyone else is paired around it."
    form = GradeForm(parent, drawings, "Fix a game", intro, "Fix")
    player, other = form.add_player("player", "Player"), form.add_player("other", "Opponent", or_bye=True)
    start = form.add("start", "Who starts", Choice("Who starts", [("Whoever is due to", False), ("The player", True)]))
    form.ask(lambda: fix_games(session.db, form.now.grade, [(player.value(), other.value())], start.value()))


def ask_swap(parent: QWidget, session: Session, drawings: Sequence[Drawing]) -> None:
    intro = "Each takes the other's place in the draft. In a round robin, they swap in every round of it."
    form = GradeForm(parent, drawings, "Swap two players", intro, "Swap")
    player, other = form.add_player("player", "Player"), form.add_player("other", "Swaps with")
    form.ask(lambda: swap_players(session.db, form.now.grade, player.value(), other.value()))


def ask_table(parent: QWidget, session: Session, drawings: Sequence[Drawing]) -> None:
    intro = "This is for one round. Give a fixed table on the Entries tab to a player who cannot move."
    form = GradeForm(parent, drawings, "Move a game to another table", intro, "Move")
    round = form.add("round", "Round", counter("Round", 1, 1, 999))
    form.follow_grade(
        lambda: round.setValue(form.now.round if form.now.draft else form.now.event.current_round(form.now.grade))
    )
    player, table = form.add_player("player", "Player"), form.add("table", "To table", counter("To table", 1, 1, 9999))
    form.ask(lambda: move_game(session.db, form.now.grade, round.value(), player.value(), table.value()))


def ask_take_back(parent: QWidget, session: Session, drawings: Sequence[Drawing]) -> None:
    intro = "That round and any after it become a draft again. Take down the old sheets, and print the new ones."
    form = GradeForm(parent, drawings, "Take back a published round", intro, "Take back")
    round = form.add("round", "From round", Choice("From round"))

    def show() -> None:
        event, grade = form.now.event, form.now.grade
        begun = max((game.round for game in event.games_in(grade) if game.kind == "played"), default=0)
        round.offer([(f"Round {n}", n) for n in range(begun + 1, form.now.round)] or [("None", None)])

    def take() -> None:
        if round.value() is None:
            raise Refusal("Only a published round that has not begun can be taken back.", "round")
        take_back(session.db, form.now.grade, round.value())

    form.follow_grade(show)
    form.ask(take)


def ask_typed_draw(parent: QWidget, session: Session, drawings: Sequence[Drawing]) -> None:
    intro = "Type a line for each round, with the players' numbers and the starter first: 1-2 4-3 5-bye. "
    intro += "Type 5-rest for someone who sits out without a win."
    form = GradeForm(parent, drawings, "Type the draw by hand", intro, "Make a draft")
    first = form.add("first", "", label())
    text = form.add("draw", "", QPlainTextEdit(tabChangesFocus=True))
    text.setAccessibleName("Draw")
    players = form.add("players", "", TableView("Players' numbers"))
    for widget in (text, players):
        widget.setMinimumHeight(8 * form.fontMetrics().height())

    def show() -> None:
        event, grade = form.now.event, form.now.grade
        first.setText(f"The first line is round {form.now.round}.")
        text.setPlainText(as_typed(event, grade, form.now.draft))
        rows = [(n, event.names[entry.player]) for n, entry in enumerate(event.field(grade), 1)]
        players.show_table(Table([Column("No.", "number"), NAME], rows))

    form.follow_grade(show)
    form.ask(lambda: type_draw(session.db, form.now.grade, text.toPlainText()))
    text.setFocus()
