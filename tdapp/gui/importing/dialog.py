"""The ways into an import: chosen or dropped files, pasted cells, and a list of entrants."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QDialogButtonBox, QFileDialog, QPlainTextEdit, QWidget

from tdapp.actions.importing.choices import Choices
from tdapp.actions.importing.entrants import enter_from, read_entrants
from tdapp.actions.importing.reading import read_sources
from tdapp.errors import Progress, Refusal
from tdapp.formats.contents import Contents
from tdapp.formats.sheets import Sheet, read_sheets, text_sheet
from tdapp.formats.sources import SUFFIXES, read_cells
from tdapp.gui.forms import Form
from tdapp.gui.importing.preview import ImportPreview
from tdapp.gui.session import Session
from tdapp.gui.theme import preferences
from tdapp.gui.welcome import documents_folder
from tdapp.gui.widgets import button

_PASTED = "Pasted cells"


def choose_files(parent: QWidget, session: Session) -> None:
    kinds = f"Lists and results ({' '.join('*' + suffix for suffix in SUFFIXES)});;All files (*)"
    names, _ = QFileDialog.getOpenFileNames(parent, "Import", _last_folder(), kinds)
    if names:
        preferences().setValue("imported", str(Path(names[0]).parent))
        import_files(parent, session, [Path(name) for name in names])


def import_files(parent: QWidget, session: Session, paths: Sequence[Path]) -> ImportPreview:
    title = f"Import {paths[0].name}" if len(paths) == 1 else f"Import {len(paths):,} files"
    return ImportPreview(parent, session, title, lambda choices, progress: read_sources(paths, choices, None, progress))


def paste_cells(parent: QWidget, session: Session) -> None:
    """A rating list or results, copied from a spreadsheet."""

    def go_on(text: str) -> None:
        def read(choices: Choices, progress: Progress) -> list[Contents]:
            return [read_cells(_PASTED, [text_sheet(_PASTED, text)], choices.reading(), "Pasted results")]

        ImportPreview(parent, session, "Import pasted cells", read)

    intro = "Copy a rating list or results from a spreadsheet, with the row of headings, and paste them here."
    _ask_for_text(parent, "Import pasted cells", intro, "Cells", go_on)


def paste_entries(parent: QWidget, session: Session, tournament: int) -> None:
    def go_on(source: str, sheets: Callable[[], Sequence[Sheet]]) -> None:
        ImportPreview(
            parent, session, "Enter a list of players", lambda choices, _: [read_entrants(source, sheets(), choices)],
            partial(enter_from, tournament), "Enter them",
        )  # fmt: skip

    def load() -> None:
        kinds = "Spreadsheets (*.csv *.tsv *.txt *.xlsx);;All files (*)"
        if name := QFileDialog.getOpenFileName(form, "Load a list of players", _last_folder(), kinds)[0]:
            form.reject()
            go_on(Path(name).name, lambda: read_sheets(Path(name)))

    intro = "Type or paste one player a line. A rating, a club and a grade may follow each name, after commas or tabs."
    form = _ask_for_text(
        parent,
        "Enter a list of players",
        intro,
        "Names",
        lambda text: go_on(_PASTED, lambda: [text_sheet(_PASTED, text)]),
    )
    form.buttons.addButton(button("Load a file…", load), QDialogButtonBox.ButtonRole.ResetRole)


def _ask_for_text(parent: QWidget, title: str, intro: str, name: str, go_on: Callable[[str], None]) -> Form:
    form, box = Form(parent, title, intro, "Next"), QPlainTextEdit()
    box.setAccessibleName(name)
    box.setTabChangesFocus(True)
    box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
    box.setMinimumHeight(10 * box.fontMetrics().height())
    if "\n" in (copied := QApplication.clipboard().text()).strip():
        box.setPlainText(copied)
        box.selectAll()
    form.add("text", "", box)

    def check() -> None:
        if not box.toPlainText().strip():
            raise Refusal("There is nothing here yet. Press Ctrl+V to paste.", "text")

    form.accepted.connect(lambda: go_on(box.toPlainText()))
    form.ask(check, letters_wide=80)
    return form


def _last_folder() -> str:
    return str(preferences().value("imported", str(documents_folder())))
