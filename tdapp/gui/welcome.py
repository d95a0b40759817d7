"""The first screen, and the form for a new database."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from tdapp.actions.databases import create_database
from tdapp.domain.names import required
from tdapp.gui.forms import Form
from tdapp.gui.theme import preferences
from tdapp.gui.widgets import STRETCH, Choice, Handler, Notice, TextField, button, column, label, literal, panel, row
from tdapp.rating.rule_sets import CHOICES
from tdapp.store.database import SUFFIX, Database


def documents_folder() -> Path:
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    return folder if folder.is_dir() else Path.home()


def recent_files() -> list[Path]:
    """Newest first."""
    return [Path(line) for line in str(preferences().value("recent", "")).splitlines() if Path(line).is_file()]


def remember(path: Path) -> None:
    paths = list(dict.fromkeys([path.resolve(), *recent_files()]))[:5]
    preferences().setValue("recent", "\n".join(map(str, paths)))


class Welcome(QWidget):
    def __init__(
        self, on_new: Handler, on_open: Handler, on_demo: Handler, on_recent: Callable[[Path], object]
    ) -> None:
        super().__init__()
        self.notice = Notice()
        recent = [button(literal(path.name), partial(on_recent, path)) for path in recent_files()]
        card = column(
            label("tdapp", "title"),
            label("Run and rate Scrabble tournaments. One file holds a club's or a country's players, tournaments and "
                  "ratings, and every change is saved as you make it.", "quiet"),
            self.notice,
            button("Create a database…", on_new, primary=True),
            button("Open a database…", on_open),
            button("Try the sample database", on_demo),
            *([label("Recent", "heading"), *recent] if recent else []),
            margin=28,
        )  # fmt: skip
        self.setLayout(column(STRETCH, middle := row(STRETCH, panel(card, "card"), STRETCH), STRETCH))
        for n, share in enumerate((2, 3, 2)):
            middle.setStretch(n, share)


def ask_new_database(parent: QWidget, created: Callable[[Database], object]) -> None:
    form = Form(parent, "Create a database", "One file for your club or country, to keep from year to year.", "Create")
    name = form.add("path", "Name", TextField("Name", "Scrabble ratings"))
    folder = TextField("Folder", str(documents_folder()))

    def browse() -> None:
        folder.setText(QFileDialog.getExistingDirectory(form, "Choose a folder", folder.text()) or folder.text())

    form.add("folder", "Folder", panel(row(folder, button("Choose…", browse))))
    meaning = label(role="quiet")
    rules = Choice("Rating rules", [(name, name) for name in CHOICES], lambda: meaning.setText(CHOICES[rules.value()]))
    meaning.setText(CHOICES[rules.value()])
    form.add("rules", "Rating rules", panel(column(rules, meaning)))

    def create() -> None:
        file = required(name.text(), "database", "path").removesuffix(SUFFIX) + SUFFIX
        created(create_database(Path(folder.text()) / file, rules.value()))

    form.ask(create)
