import pytest

from tdapp.actions.catalogue import kinds
from tdapp.gui.paper import PaperTab
from tdapp.gui.session import Session
from tests.driving import choose, find, words
from tests.reports.reading import pdf_lines
from tests.support import Desk


@pytest.fixture
def desk(file_db):
    desk = Desk(file_db, {"Ana": 1600, "Ben": 1500, "Cal": 1400, "Dee": 1300})
    desk.play(1, "Ana", 420, "Ben", 380)
    desk.seat(1, "Cal", "Dee")
    desk.seat(2, "Cal")
    return desk


@pytest.fixture
def tab(qtbot, desk):
    session = Session(desk.db)
    qtbot.addWidget(tab := PaperTab(session, desk.id))
    tab.show()
    yield tab
    session.close()


def turn_to(tab, title):
    sheets = find(tab, "Sheets")
    sheets.setCurrentRow([sheets.item(n).text() for n in range(sheets.count())].index(title))


def lines(qtbot, tab):
    qtbot.waitUntil(lambda: tab.proof.report is not None, timeout=30_000)
    return pdf_lines(tab.proof.pages.printout.content)


def test_every_sheet_is_offered_and_follows_the_choices_and_the_results(qtbot, tab, desk):
    assert find(tab, "Sheets").count() == sum(kind.of_tournament for kind in kinds().values())
    turn_to(tab, "Players' records")
    assert {"Ana", "Dee"} <= set(lines(qtbot, tab))
    choose(tab, "Player", "Dee")
    assert not find(tab, "Print").isEnabled()  # the pages in sight are still everyone's
    assert [table.heading for table in tab.report().tables] == ["Dee"]
    assert "Ana" not in lines(qtbot, tab)
    desk.play(1, "Cal", 300, "Dee", 410)
    assert "1 2 Cal 2nd Won 410 300 +110 1 +110" in lines(qtbot, tab)


def test_a_sheet_that_cannot_be_made_says_why(qtbot, tab):
    turn_to(tab, "Result slips")
    choose(tab, "Round", "Round 2")
    qtbot.waitUntil(lambda: "no games to make slips for in round 2" in words(tab), timeout=30_000)
    assert tab.proof.pages.printout is None and not find(tab, "Print").isEnabled()
