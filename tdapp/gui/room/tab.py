"""The Room tab: the projector and the web pages."""

from PySide6.QtWidgets import QApplication, QCheckBox, QFileDialog

from tdapp.actions.room import SHEETS
from tdapp.gui.pages import TournamentTab
from tdapp.gui.room.keeper import Keeper, RoomSettings
from tdapp.gui.session import Session
from tdapp.gui.widgets import (
    STRETCH,
    Choice,
    Notice,
    TextField,
    Toolbar,
    button,
    column,
    counter,
    label,
    labelled,
    panel,
    row,
    tick_box,
)


class RoomTab(TournamentTab):
    def __init__(self, session: Session, tournament: int) -> None:
        super().__init__(session, tournament)
        self.keeper = Keeper.of(session, tournament)
        self.keeper.said.connect(self._on_said)
        settings = self.keeper.settings
        self._sheets: dict[str, QCheckBox] = {
            kind: tick_box(name, kind in settings.kinds) for kind, name in SHEETS.items()
        }
        self._screen = Choice("Screen")
        self._seconds = counter("Seconds a page", settings.seconds, 3, 120)
        self._folder = TextField("Folder for the web pages", settings.folder, "Choose a folder")
        self._follow = tick_box("Rewrite them after each result", settings.follow)
        self.notice = Notice()
        for box in (*self._sheets.values(), self._follow):
            box.toggled.connect(self._on_change)
        self._seconds.valueChanged.connect(self._on_change)
        self._folder.editingFinished.connect(self._on_change)
        show = button("Show the display", self._on_show, primary=True)
        cards = [
            column(label("What the room sees", "heading"), Toolbar(*self._sheets.values()), margin=12),
            column(
                label("On a projector", "heading"),
                label(
                    "It follows each result. On it, the arrow keys turn the page, Space holds it, and Esc ends.",
                    "quiet",
                ),
                Toolbar(show, self._screen, labelled("Seconds a page", self._seconds)),
                margin=12,
            ),
            column(
                label("On phones", "heading"),
                label("Plain web pages, for any web host or a folder that is shared with one.", "quiet"),
                row(self._folder, button("Choose…", self._on_choose)),
                Toolbar(button("Write the pages", self._on_write), self._follow),
                self.notice,
                margin=12,
            ),
        ]
        self.setLayout(column(*(panel(card, "card") for card in cards), STRETCH))
        QApplication.instance().screenAdded.connect(self.invalidate)  # type: ignore[union-attr]

    def refresh(self) -> None:
        """Another screen than the director's own is offered first."""
        screens = sorted(QApplication.screens(), key=lambda screen: screen is self.screen())
        self._screen.offer(("This screen" if s is self.screen() else f"Screen {s.name()}", s.name()) for s in screens)

    def _on_change(self) -> None:
        kinds = tuple(kind for kind, box in self._sheets.items() if box.isChecked())
        self.keeper.change(
            RoomSettings(kinds, self._seconds.value(), self._folder.text().strip(), self._follow.isChecked())
        )

    def _on_show(self) -> None:
        chosen = (screen for screen in QApplication.screens() if screen.name() == self._screen.value())
        self.keeper.open_display(next(chosen, self.screen()))

    def _on_choose(self) -> None:
        self._folder.setText(QFileDialog.getExistingDirectory(self, "Folder for the web pages") or self._folder.text())
        self._on_change()

    def _on_write(self) -> None:
        if not self._folder.text().strip():
            self._on_choose()
        self._on_change()
        self.keeper.write_pages()

    def _on_said(self, text: str, refused: bool) -> None:
        self.notice.say(text, "refusal" if refused else "info")
