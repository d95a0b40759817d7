import re

import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from tdapp.files import DOCS
from tdapp.gui.manual import Manual, read_topics
from tests.driving import click, fill, find, words

PAGES = {
    "README.md": "# Welcome\n\n[Byes](zebra.md#byes-and-forfeits), then [the first](alpha.md).\n",
    "alpha.md": "# Alpha\n\n![A screen](images/wide.png)\n\nMāia has a bye.\n",
    "zebra.md": "# Zebra\n\n```\n# not a heading\n```\n\n"
    + "Filler.\n\n" * 80
    + "## Byes, and forfeits\n\n"
    + "A win.\n\n" * 80,
}


@pytest.fixture
def manual(qtbot, tmp_path, open_window):
    for name, text in PAGES.items():
        (tmp_path / name).write_text(text, "utf-8")
    (tmp_path / "images").mkdir()
    picture = QImage(3000, 300, QImage.Format.Format_RGB32)
    picture.fill(0)
    picture.save(str(tmp_path / "images/wide.png"))
    window = open_window()
    manual = Manual(window, tmp_path)
    manual.show()
    yield manual
    manual.close()


def contents(manual):
    tree = find(manual, "Contents")
    pages = map(tree.topLevelItem, range(tree.topLevelItemCount()))
    return [(page.text(0), [page.child(n).text(0) for n in range(page.childCount())]) for page in pages]


def test_the_contents_follow_the_front_page(manual):
    assert manual.page == "README.md"
    assert contents(manual) == [("Welcome", []), ("Zebra", ["Byes, and forfeits"]), ("Alpha", [])]


def test_a_link_goes_to_its_heading_and_back_returns(manual):
    view = manual.view
    QTest.mouseClick(
        view.viewport(), Qt.MouseButton.LeftButton, pos=view.cursorRect(view.document().find("By")).center()
    )
    assert (manual.page, find(manual, "Contents").currentItem().text(0)) == ("zebra.md", "Zebra")
    assert view.cursorForPosition(QPoint(40, 20)).block().text() == "Byes, and forfeits"
    click(manual, "Back")
    assert manual.page == "README.md"
    manual.follow(QUrl("../pyproject.toml"))
    assert "not of this manual" in words(manual)


def test_search_ignores_accents_and_puts_headings_first(manual):
    fill(manual, "Search the manual", "MAIA")
    assert (contents(manual), manual.page) == ([("Alpha", [])], "alpha.md")
    fill(manual, "Search the manual", "bye")
    assert contents(manual)[0] == ("Zebra", ["Byes, and forfeits"])
    assert [mark.cursor.selectedText() for mark in manual.view.extraSelections()] == ["Bye"]
    fill(manual, "Search the manual", "xylophone")
    assert "Nothing found" in words(manual)


def test_pictures_fit_the_page(manual, qtbot):
    manual.turn_to("alpha.md")
    for width in (780, 600):
        manual.resize(width, 500)
        view = find(manual, "Page")
        assert view.viewport().width() - 60 < view.document().idealWidth() <= view.viewport().width()


def test_f1_opens_one_manual(open_window):
    window = open_window()
    [f1] = [action for action in window.menuBar().actions()[-1].menu().actions() if action.shortcut() == "F1"]
    f1.trigger()
    f1.trigger()
    [manual] = window.findChildren(Manual)
    assert manual.isVisible()
    assert len(contents(manual)) == len(list(DOCS.glob("*.md")))
    manual.close()


def test_every_link_and_picture_in_the_manual_leads_somewhere(qapp):
    anchors = {(topic.page, topic.anchor) for topic in read_topics(DOCS)}
    for page in DOCS.glob("*.md"):
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
            assert (DOCS / file).exists(), f"{page.name}: {file}"
            assert not anchor or file.startswith("..") or (file or page.name, anchor) in anchors, (
                f"{page.name}: {anchor}"
            )
