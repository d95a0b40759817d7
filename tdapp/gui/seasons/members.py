"""Adding someone to a season."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from tdapp.actions.seasons import add_new_member, place_members
from tdapp.domain.names import name_key, tidy
from tdapp.domain.players import Player
from tdapp.domain.seasons import ClubSeason
from tdapp.errors import Refusal
from tdapp.gui.picker import PlayerPicker
from tdapp.gui.session import Session
from tdapp.gui.widgets import Choice, Notice, button, row
from tdapp.pairing.grading import grade_name


class MemberAdder(QWidget):
    """Choose a grade and type a name: someone in the database, or someone new. Calls `added` with the player."""

    def __init__(self, session: Session, notice: Notice, added: Callable[[int], object]) -> None:
        super().__init__()
        self._session, self._notice, self._added = session, notice, added
        self._season = 0
        self._picker, self._grade = PlayerPicker(session, "Add a member", "Add someone by name"), Choice("Their grade")
        self._picker.picked.connect(lambda: self._grade.setFocus())
        self._picker.unknown.connect(lambda: self._grade.setFocus())
        self.setLayout(row(self._picker, self._grade, button("Add", lambda: notice.attempt(self._add))))

    def offer(self, state: ClubSeason) -> None:
        self._grade.offer([(f"Grade {grade_name(grade)}", grade) for grade in range(state.season.grades)])
        if self._season != state.season.id:
            self._grade.choose(state.season.grades - 1)
        self._season = state.season.id

    def _add(self) -> None:
        db, player, name = self._session.db, self._picker.value(), tidy(self._picker.text())
        if not name:
            raise Refusal("Type the name of whoever is to be added.")
        if player and name_key(db.get(Player, player).name) == name_key(name):
            place_members(db, self._season, [player], self._grade.value())
            self._done(player)
        else:
            add = {f"Add {name} as a new player": lambda: self._notice.attempt(lambda: self._add_new(name))}
            self._notice.say(f"“{name}” was not chosen from the known players.", "query", add)

    def _add_new(self, name: str) -> None:
        self._done(add_new_member(self._session.db, self._season, name, self._grade.value()).id)

    def _done(self, player: int) -> None:
        self._notice.say("")
        self._picker.set_value(None)
        self._picker.setFocus()
        self._added(player)
