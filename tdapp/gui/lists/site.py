"""Write the web site, from the window."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from tdapp.actions import site
from tdapp.gui.jobs import run_blocking
from tdapp.gui.messages import tell
from tdapp.gui.session import Session
from tdapp.gui.theme import preferences


def write_site(parent: QWidget, session: Session) -> None:
    remembered = f"site/{session.db.uuid}"
    last = str(preferences().value(remembered, str(session.db.path and session.db.path.parent)))
    if not (chosen := QFileDialog.getExistingDirectory(parent, "Choose a folder for the web site", last)):
        return
    folder = Path(chosen) if site.can_hold_site(Path(chosen)) else Path(chosen, "ratings-site")

    def done(pages: int) -> None:
        preferences().setValue(remembered, str(folder))
        box = tell(parent, f"Wrote {pages:,} pages in {folder}.\n\nCopy that whole folder to your web host.", False)
        box.addButton(QMessageBox.StandardButton.Ok)
        look = box.addButton("Look at it", QMessageBox.ButtonRole.ActionRole)
        look.clicked.connect(lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(folder / "index.html")))

    run_blocking(
        parent,
        session,
        "Writing the web site",
        lambda db, progress: site.write_site(db, folder, progress),
        done,
        lambda message: tell(parent, message),
    )
