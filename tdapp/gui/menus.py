"""The menu bar. A command's module is loaded when it is first used."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from tdapp import __version__
from tdapp.errors import Refusal
from tdapp.gui.messages import tell
from tdapp.gui.theme import TEXT_SIZES, apply_theme, preferences
from tdapp.gui.widgets import Handler, literal
from tdapp.gui.workspace import SECTIONS

if TYPE_CHECKING:
    from tdapp.gui.window import MainWindow


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._for_database: list[QAction] = []
        bar, command = window.menuBar(), self._command

        file = bar.addMenu("&File")
        self._add(file, "&New database…", window.new_database, "Ctrl+N", always=True)
        self._add(file, "&Open…", window.choose_database, "Ctrl+O", always=True)
        self._add(file, "&Close", window.close_database)
        file.addSeparator()
        self._add(file, "&Import…", command("importing.dialog:choose_files"), "Ctrl+I")
        self._add(file, "Import pas&ted cells…", command("importing.dialog:paste_cells"))
        self._add(file, "Send the &list to a director…", command("importing.sending:send_list"))
        file.addSeparator()
        self._add(file, "&Print…", self.print_screen, "Ctrl+P")
        self._add(file, "&Export…", self.export_screen, "Ctrl+E")
        file.addSeparator()
        self._add(file, "&Save a copy…", command("safety:save_copy"), "Ctrl+Shift+S")
        self._add(file, "&Restore from a backup…", command("safety:restore"))
        self._add(file, "Chec&k this file…", command("safety:check_file"))
        file.addSeparator()
        self._add(file, "&Quit", window.close, "Ctrl+Q", always=True)

        edit = bar.addMenu("&Edit")
        self.undo = self._add(edit, "&Undo", partial(self._turn, "Undone"), "Ctrl+Z")
        self.redo = self._add(edit, "&Redo", partial(self._turn, "Redone"), "Ctrl+Y")
        self.redo.setShortcuts([QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z")])
        self._add(edit, "&Audit trail…", command("officer.audit:show_audit_trail"))

        ratings = bar.addMenu("&Ratings")
        self._add(ratings, "&Rules and suspended weeks…", command("officer.rules:edit_rules"))
        self._add(ratings, "&What if…", command("officer.what_if:what_if"))
        self._add(ratings, "&Order of tournaments…", command("officer.order:order_tournaments"))
        self._add(ratings, "Write the web &site…", command("lists.site:write_site"))

        view = bar.addMenu("&View")
        for n, title in enumerate(SECTIONS, 1):
            self._add(view, title, partial(self._go_to, title), f"Ctrl+{n}")
        view.addSeparator()
        self._choices(view.addMenu("Text &size"), "text_size", {f"{size}%": str(size) for size in TEXT_SIZES})
        self._choices(view.addMenu("&Colours"), "theme", {"As the system": "system", "Light": "light", "Dark": "dark"})

        help = bar.addMenu("&Help")
        self._add(help, "&Manual", lambda: resolve_name("tdapp.gui.manual:show_manual")(window), "F1", always=True)
        about = f"tdapp {__version__}\nRuns and rates Scrabble tournaments."
        self._add(help, "&About tdapp", lambda: tell(window, about, warning=False), always=True)

    def refresh(self) -> None:
        session = self._window.session
        for action in self._for_database:
            action.setEnabled(session is not None)
        if session:
            journal = session.db.journal
            for action, word, entry in [
                (self.undo, "&Undo", journal.next_undo()),
                (self.redo, "&Redo", journal.next_redo()),
            ]:
                action.setText(f"{word} {literal(entry.label)}" if entry else word)
                action.setEnabled(entry is not None)

    def print_screen(self) -> None:
        self._output("preview")

    def export_screen(self) -> None:
        self._output("export")

    def _output(self, how: str) -> None:
        def output() -> None:
            report = self._window.workspace.report() if self._window.workspace else None
            if report is None or not report.sections:
                raise Refusal("There is nothing on this screen to print or export yet.")
            resolve_name(f"tdapp.gui.output:{how}")(self._window, report)

        self._attempt(output)

    def _add(self, menu: QMenu, text: str, handler: Handler, keys: str = "", always: bool = False) -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: self._attempt(handler))
        if not always:
            self._for_database.append(action)
        return action

    def _attempt(self, handler: Handler) -> None:
        try:
            handler()
        except Refusal as refusal:
            tell(self._window, str(refusal))

    def _command(self, name: str) -> Callable[[], object]:
        """A function of `tdapp.gui` that takes the window and the session."""
        return lambda: resolve_name(f"tdapp.gui.{name}")(self._window, self._window.session)

    def _choices(self, menu: QMenu, key: str, options: dict[str, str]) -> None:
        def choose(value: str) -> None:
            preferences().setValue(key, value)
            apply_theme()

        group, chosen = QActionGroup(menu), str(preferences().value(key, next(iter(options.values()))))
        for text, value in options.items():
            action = group.addAction(self._add(menu, text, partial(choose, value), always=True))
            action.setCheckable(True)
            action.setChecked(value == chosen)

    def _go_to(self, title: str) -> None:
        if self._window.workspace:
            self._window.workspace.section(title).setFocus()

    def _turn(self, word: str) -> None:
        if session := self._window.session:
            session.said.emit(f"{word}: {session.db.undo() if word == 'Undone' else session.db.redo()}.")
