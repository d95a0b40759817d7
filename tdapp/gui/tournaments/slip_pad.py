"""The fields into which a slip is typed, with the number pad alone."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QRegularExpression, Qt, Signal
from PySide6.QtGui import QKeyEvent, QRegularExpressionValidator
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from tdapp.domain.events import Event
from tdapp.domain.slips import Slip, check_score, query_score, verdict
from tdapp.domain.tournaments import Game
from tdapp.errors import Refusal
from tdapp.gui.widgets import NumberField, TextField, label, set_role

PROMPT = "Type a table number and press Enter."


class SlipPad(QFrame):
    """Table, Enter, score, Enter, score, Enter. A question is answered by pressing Enter again."""

    table_typed = Signal(str)
    slip_typed = Signal(object)
    unplayed_wanted = Signal()
    cancelled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.game: Game | None = None
        self._players: list[tuple[int, str]] = []
        self._queried: set[tuple[str, int]] = set()
        self.table = TextField("Table")
        self.table.setValidator(QRegularExpressionValidator(QRegularExpression(r"\d{0,4}([.,]\d{0,4})?"), self))
        self.scores = [NumberField("First score", "score"), NumberField("Second score", "opponent_score")]
        self.spread = NumberField("Spread on the slip", "spread")
        self.bonus_words = [
            NumberField("First player's bonus words", "bonus_words"),
            NumberField("Second player's bonus words", "opponent_bonus_words"),
        ]
        self._fields = [*self.scores, self.spread, *self.bonus_words]
        self._names = [label(role="heading"), label(role="heading")]
        self._captions = {self.spread: label("Spread", "quiet"), self.bonus_words[0]: label("Bonus words", "quiet")}
        self.message = label(role="quiet")
        self.message.setMinimumHeight(2 * self.fontMetrics().height())

        grid = QGridLayout(self)
        columns: list[list[QWidget | None]] = [
            [label("Table", "quiet"), self.table],
            [None, *self._names],
            [label("Score", "quiet"), *self.scores],
            [self._captions[self.spread], self.spread],
            [self._captions[self.bonus_words[0]], *self.bonus_words],
        ]
        for across, widgets in enumerate(columns):
            for down, widget in enumerate(widgets):
                if widget:
                    grid.addWidget(widget, down, across)
        grid.addWidget(self.message, 3, 0, 1, len(columns))
        grid.setColumnStretch(1, 1)
        for name in self._names:
            name.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for field in (self.table, *self._fields):
            field.setProperty("role", "large")
            field.setAlignment(Qt.AlignmentFlag.AlignCenter)
            field.setFixedWidth(field.fontMetrics().horizontalAdvance("0") * 9)
            field.installEventFilter(self)
        for field in self._fields:
            field.textEdited.connect(self._on_edit)
        self.setFocusProxy(self.table)
        self.clear()

    def set_up(self, event: Event) -> None:
        """Show only the fields that this tournament asks for."""
        bonus = event.tournament.count_bonus_words
        for field, wanted in {
            self.spread: event.tournament.check_spread,
            **dict.fromkeys(self.bonus_words, bonus),
        }.items():
            field.setVisible(wanted)
            if field in self._captions:
                self._captions[field].setVisible(wanted)

    def say(self, text: str, role: str = "quiet") -> None:
        self.message.setText(f"⚠ {text}" if role in ("problem", "query") else text)
        set_role(self.message, role)

    def clear(self, text: str = PROMPT) -> None:
        if any(field.hasFocus() for field in self._fields):
            self.table.setFocus()
        self.game, self._players = None, []
        self._queried.clear()
        self.table.clear()
        for name in self._names:
            name.clear()
        for field in self._fields:
            field.clear()
            field.setEnabled(False)
        self.say(text)

    def take(self, event: Event, game: Game, text: str, role: str = "quiet") -> None:
        """Start on a game's slip."""
        self.clear()
        self.game, self._players = game, [(player, event.names[player]) for player in game.players]
        self.table.setText(str(game.table or ""))
        self._show_names()
        for field in self._fields:
            field.setEnabled(True)
        self.scores[0].setFocus()
        self.say(text, role)

    def refuse(self, refusal: Refusal) -> None:
        self.say(str(refusal), "problem")
        for field in self._fields:
            if field.field == refusal.field:
                field.setFocus()
                field.selectAll()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        keys: dict[int, Callable[[], object]] = {Qt.Key.Key_Escape: self._cancel}
        if isinstance(watched, NumberField):
            keys |= dict.fromkeys([Qt.Key.Key_Return, Qt.Key.Key_Enter], lambda: self._on_enter(watched))
            keys |= {Qt.Key.Key_Slash: self._swap, Qt.Key.Key_Asterisk: self.unplayed_wanted.emit}
        else:
            keys |= dict.fromkeys(
                [Qt.Key.Key_Return, Qt.Key.Key_Enter], lambda: self.table_typed.emit(self.table.text())
            )
        if event.key() not in keys:
            return False
        # A key that is held down must not answer a question that it has only just raised.
        if not event.isAutoRepeat():
            keys[event.key()]()
        return True

    def _cancel(self) -> None:
        self.clear()
        self.cancelled.emit()

    def _swap(self) -> None:
        self._players.reverse()
        self._show_names()
        self._on_edit()

    def _show_names(self) -> None:
        for name, field, (_, text) in zip(self._names, self.scores, self._players, strict=False):
            name.setText(text)
            field.setAccessibleDescription(text)

    def _on_edit(self) -> None:
        try:
            first, second = (field.whole() for field in self.scores)
        except Refusal:
            return
        if first is not None and second is not None:
            self.say(verdict(self._players[0][1], first, self._players[1][1], second) + ".", "heading")

    def _on_enter(self, field: NumberField) -> None:
        fields = [each for each in self._fields if not each.isHidden()]
        at = fields.index(field)
        if at == 0 and not field.text():
            self._cancel()
            return
        try:
            # Earlier fields too, since Tab or the mouse may have skipped them.
            for each in fields[: at + 1]:
                self._check(each)
            if at + 1 < len(fields):
                fields[at + 1].setFocus()
                fields[at + 1].selectAll()
                self.say("")
                self._on_edit()
                return
            first, second, *rest = (each.whole() for each in self._fields)
        except Refusal as refusal:
            self.refuse(refusal)
            return
        assert first is not None and second is not None
        self.slip_typed.emit(Slip(self._players[0][0], first, self._players[1][0], second, *rest))

    def _check(self, field: NumberField) -> None:
        number = field.whole()
        if field in self.bonus_words:
            return
        if number is None:
            raise Refusal("Type the spread from the slip." if field is self.spread else "Type the score.", field.field)
        if field in self.scores:
            check_score(number, field.field)
            if (question := query_score(number)) and (field.field, number) not in self._queried:
                self._queried.add((field.field, number))
                raise Refusal(f"{question} Press Enter again to keep it, or type over it.", field.field)
