import pypdfium2
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QPageRanges
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QFileDialog, QProgressDialog

from tdapp.gui.output import chosen_paper, export, preview
from tdapp.reports.model import Column, Report, Table
from tests.driving import choose, click, dialog, find, words
from tests.reports.reading import xlsx_rows


def names(count, name="Māia"):
    rows = [[f"{name} {n}", n] for n in range(count)]
    return Report("List", "A/B: 2026", [Table([Column("Name"), Column("Rating", "number")], rows)])


@pytest.fixture
def window(open_window, file_db):
    return open_window(file_db)


@pytest.fixture
def save_as(monkeypatch):
    """Answers the save dialog with each (path, filter) in turn. Gives the paths that the dialog proposed."""

    def answer(*answers):
        proposed, waiting = [], list(answers)

        def ask(parent, title, path, *filters):
            proposed.append(path)
            return tuple(map(str, waiting.pop(0)))

        monkeypatch.setattr(QFileDialog, "getSaveFileName", ask)
        return proposed

    return answer


def test_the_preview_pages_by_keyboard_and_remembers_the_paper(window, qtbot):
    shown = preview(window, names(120))
    pages = find(shown, "Pages")
    assert "Page 1 of 3" in words(shown)
    picture = pages.viewport().grab().toImage()
    assert any(picture.pixelColor(x, y).lightness() < 60 for x in range(60, 160) for y in range(60, 110))
    qtbot.keyClick(pages, Qt.Key.Key_End)
    assert "Page 3 of 3" in words(shown)
    choose(shown, "Paper size", "A4")
    choose(shown, "Paper size", "Letter")
    assert (pages.printout.size.width(), chosen_paper()) == (612, "Letter")


def test_print_sends_the_chosen_pages(window, qtbot, monkeypatch, tmp_path):
    def choose_file_and_pages(asking):
        asking.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        asking.printer().setPageRanges(QPageRanges.fromString("2-3"))
        return 1

    monkeypatch.setattr(QPrintDialog, "exec", choose_file_and_pages)
    wide = Table([Column(f"Round {n}") for n in range(10)], [["W 412–388 v12"] * 10] * 120)
    click(shown := preview(window, Report("Wide", "", [wide])), "Print")
    qtbot.waitUntil(lambda: "Sent to the printer." in words(shown), timeout=30_000)
    with pypdfium2.PdfDocument(tmp_path / "printed.pdf") as printed:
        assert len(printed) == 2 and printed[0].get_width() > printed[0].get_height()
        assert min(printed[0].render(grayscale=True).buffer) < 60


def test_export_adds_the_chosen_suffix_and_asks_again_before_replacing(window, save_as, tmp_path):
    (tmp_path / "kept.xlsx").write_text("kept")
    proposed = save_as(*[(tmp_path / name, "Excel workbook (*.xlsx)") for name in ("kept", "list 2.1")], ("", ""))
    export(window, names(2))
    assert proposed[0].endswith("List A B 2026.pdf") and proposed[1] == str(tmp_path / "kept.xlsx")
    assert (tmp_path / "kept.xlsx").read_text() == "kept"
    assert xlsx_rows(tmp_path / "list 2.1.xlsx")[1] == {"Name": "Māia 1", "Rating": 1}
    export(window, names(2))
    assert proposed[2] == str(tmp_path / "List A B 2026.xlsx")


def test_a_long_export_runs_behind_a_progress_dialog(window, qtbot, save_as, tmp_path):
    save_as((tmp_path / "long.xlsx", ""))
    said = []
    export(window, names(3100), said.append)
    assert window.findChild(QProgressDialog) and not said
    qtbot.waitUntil(lambda: bool(said), timeout=30_000)
    assert len(xlsx_rows(tmp_path / "long.xlsx")) == 3100


def test_refusals_and_warnings_are_shown(window, save_as, tmp_path):
    save_as((tmp_path / "gone" / "list.pdf", ""), (tmp_path / "list.pdf", ""))
    export(window, names(1))
    assert "there is no such folder" in dialog(window).text()
    export(window, names(1, "李"))
    assert "list.pdf is saved. Some letters of “李”" in dialog(window).text()
    assert "“李”" in words(preview(window, names(1, "李")))
