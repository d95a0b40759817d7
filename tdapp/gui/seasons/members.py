"""Adding someone to a season."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from tdapp.actions.seasons import add_member, add_new_member
from tdapp.domain.names import name_key, tidy
from tdapp.domain.players import Player
from tdapp.domain.seasons import Season
from tdapp.errors import Refusal
from tdapp.gui.picker import PlayerPicker
from tdapp.gui.session import Session
from tdapp.gui.widgets import Choice, Notice, button, row
from tdapp.pairing.grading import grade_name

_ASKED = "Is {} new to this database? If so, press Enter again."


class MemberAdder(QWidget):
    """Choose a grade and type a name: someone in the database, or someone new. Calls `added` with the player."""

    def __init__(self, session: Session, notice: Notice, added: Callable[[int], object]) -> None:
        super().__init__()
        self._db, self._notice, self._added = session.db, notice, added
        self._season = 0
        self._grade, self._picker = Choice("Their grade"), PlayerPicker(session, "Add a member", "Add someone by name")
        self._picker.picked.connect(self._add)
        self._picker.unknown.connect(self._on_typed_name)
        self.setLayout(row(self._grade, self._picker, button("Add", self._on_typed_name)))

    def offer(self, season: Season) -> None:
        self._grade.offer([(f"To grade {grade_name(grade)}", grade) for grade in range(season.grades)])
        if self._season != season.id:
            self._grade.choose(season.grades - 1)
        self._season = season.id

    def check_done(self) -> None:
        if name := tidy(self._picker.text()):
            raise Refusal(f"{name} has not been added. Choose Add, or clear the name.")

    def _on_typed_name(self) -> None:
        player, name = self._picker.value(), tidy(self._picker.text())
        if player and name_key(self._db.get(Player, player).name) == name_key(name):
            self._add(player)
        elif name and self._notice.text().endswith(_ASKED.format(name)):
            self._notice.attempt(lambda: self._add_new(name))
        elif name:
            offer = {"Add as a new player": lambda: self._notice.attempt(lambda: self._add_new(name))}
            self._notice.say(_ASKED.format(name), "query", offer)
        else:
            self._notice.say("First type the name of whoever is to be added.", "refusal")

    def _add(self, player: int) -> None:
        if self._notice.attempt(lambda: add_member(self._db, self._season, player, self._grade.value())):
            self._done(player)

    def _add_new(self, name: str) -> None:
        self._done(add_new_member(self._db, self._season, name, self._grade.value()).id)

    def _done(self, player: int) -> None:
        self._notice.say("")
        self._picker.set_value(None)
        self._picker.setFocus()
        self._added(player)
