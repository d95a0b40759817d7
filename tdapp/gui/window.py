"""The main window: which database is open, and the commands that apply to all of it."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QMainWindow

from tdapp.actions.databases import open_database
from tdapp.errors import Refusal
from tdapp.gui.jobs import Job
from tdapp.gui.menus import Menus
from tdapp.gui.messages import tell
from tdapp.gui.safety import Guard, offer_backup
from tdapp.gui.session import Session
from tdapp.gui.welcome import Welcome, ask_new_database, documents_folder, remember
from tdapp.gui.workspace import Workspace
from tdapp.store.connection import Damaged
from tdapp.store.database import SUFFIX, Database


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session: Session | None = None
        self.workspace: Workspace | None = None
        self.menus = Menus(self)
        self.setAcceptDrops(True)
        self.resize(QSize(1340, 700).boundedTo(self.screen().availableSize()))
        self.statusBar().setSizeGripEnabled(False)
        self.close_database()

    def new_database(self) -> None:
        ask_new_database(self, self.show_database)

    def choose_database(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Open a database", str(documents_folder()), f"tdapp (*{SUFFIX})")
        if name:
            self.open_file(Path(name))

    def open_demo(self) -> None:
        from tdapp.actions.demo import write_demo

        try:
            self.open_file(write_demo(documents_folder() / "tdapp-demo"))
        except Refusal as refusal:
            tell(self, str(refusal))

    def open_file(self, path: Path) -> None:
        try:
            self.show_database(open_database(path))
        except Damaged as damage:
            if self.session and not self.workspace:  # the damage showed only when a screen read it
                self.close_database()
            offer_backup(self, path, str(damage), self.open_file)
        except Refusal as refusal:
            tell(self, str(refusal))

    def show_database(self, db: Database) -> None:
        assert db.path is not None
        self._let_go()
        self.session = session = Session(db)
        self._guard = Guard(self, session)
        self.workspace = Workspace(session, self.menus.print_screen, self.menus.export_screen)
        session.setParent(self.workspace)
        session.said.connect(self.statusBar().showMessage)
        session.changed.connect(self._on_change)
        self.setCentralWidget(self.workspace)
        self.setWindowTitle(f"{db.path.stem} – tdapp")
        self.menus.refresh()
        self.statusBar().showMessage("Every change is saved as you make it.")
        remember(db.path)

    def close_database(self) -> None:
        self._let_go()
        self.setCentralWidget(Welcome(self.new_database, self.choose_database, self.open_demo, self.open_file))
        self.setWindowTitle("tdapp")
        self.statusBar().clearMessage()
        self.menus.refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if self.session:
            from tdapp.gui.importing.dialog import import_files

            import_files(self, self.session, paths)
        elif paths[0].suffix == SUFFIX:
            self.open_file(paths[0])
        else:
            tell(self, "Create or open a database first. Then drop the files on the window to import them.")

    def closeEvent(self, event: QCloseEvent) -> None:
        self._let_go()

    def _on_change(self) -> None:
        self.menus.refresh()
        if self.session and (last := self.session.db.journal.next_undo()):
            self.statusBar().showMessage(f"Saved: {last.label}. Undo is in the Edit menu.")

    def _let_go(self) -> None:
        if self.session:
            for dialog in self.findChildren(QDialog):
                dialog.close()
            for job in {*self.findChildren(Job), *self.session.findChildren(Job)}:
                job.abandon()
            if self.workspace:
                self.workspace.hide()
            self._guard.finish()
            self.session.close()
        self.session = self.workspace = None
