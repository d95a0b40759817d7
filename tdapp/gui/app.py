"""Start the window, and catch what nobody expected."""

import datetime as dt
import gc
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from tdapp.errors import Refusal
from tdapp.files import RESOURCES, data_folder
from tdapp.gui.messages import tell
from tdapp.gui.theme import apply_theme
from tdapp.gui.welcome import recent_files
from tdapp.gui.window import MainWindow


def report_error(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Qt only prints an exception in a slot, where a director would never see it."""
    message = str(error)
    if not isinstance(error, Refusal):
        log = data_folder() / "errors.log"
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            with log.open("a", encoding="utf-8") as file:
                file.write(f"\n{dt.datetime.now():%Y-%m-%d %H:%M:%S}\n{''.join(traceback.format_exception(error))}")
        message = f"Something went wrong in tdapp. Everything that was saved is safe. The details are in {log}."
    windows = QApplication.topLevelWidgets()
    if not any(isinstance(window, QMessageBox) and window.isVisible() for window in windows):
        tell(QApplication.activeWindow() or next((w for w in windows if isinstance(w, MainWindow)), None), message)


class _MacApplication(QApplication):
    """macOS hands over a double-clicked file as an event, not as an argument."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            for window in self.topLevelWidgets():
                if isinstance(window, MainWindow):
                    window.open_file(Path(event.file()))
        return super().event(event)


def start(path: Path | None) -> MainWindow:
    """Show the window, on `path` or else on the database that was open last."""
    app = QApplication.instance() or (_MacApplication if sys.platform == "darwin" else QApplication)(["tdapp"])
    assert isinstance(app, QApplication)
    gc.set_threshold(50_000)  # an event is thousands of small tuples, and the usual 700 would sweep at every result
    sys.setswitchinterval(0.0005)  # painting calls Python hundreds of times, and each call waits this long for a job
    app.setDesktopFileName("tdapp")
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.png")))
    apply_theme()
    app.styleHints().colorSchemeChanged.connect(apply_theme)
    window = MainWindow()
    window.show()
    if path := path or next(iter(recent_files()), None):
        window.open_file(path)
    return window


def run(path: Path | None) -> None:
    sys.excepthook = report_error
    window = start(path)
    QApplication.exec()
    window.close()
