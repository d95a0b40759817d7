import pytest

from tdapp.actions.catalogue import Request, build_report
from tdapp.errors import Refusal
from tdapp.reports.desk import player_records, result_slips, scorecards, wall_standings
from tdapp.reports.figures.marks import Line, Text
from tdapp.reports.model import text_of
from tdapp.reports.pdf.document import as_pdf
from tdapp.reports.pdf.pages import Pages
from tdapp.reports.sheets import Part
from tests.reports.reading import pdf_pages
from tests.support import Desk


@pytest.fixture
def desk(db):
    """Ana has won, had a bye and lost, and is drawn against Ben in round 4 of 5."""
    desk = Desk(db, {"Cal": 1700, "Ana": 1500, "Ben": 1500}, rounds=5)
    desk.play(1, "Ana", 420, "Ben", 380)
    desk.seat(2, "Ana")
    desk.play(2, "Ben", 400, "Cal", 400)
    desk.play(3, "Cal", 450, "Ana", 330)
    desk.seat(4, "Ben", "Ana")
    return desk


def shown(table, *headings):
    at = {column.heading: n for n, column in enumerate(table.columns)}
    return [[text_of(row[at[heading]], table.columns[at[heading]]) for heading in headings] for row in table.rows]


def test_slips_are_for_games_still_out_unless_a_round_is_asked_for(desk):
    [slip] = result_slips(desk.event).tables
    assert (slip.heading, slip.lead) == ("Round 4, table 1", "Test Open · Grade A")
    assert shown(slip, "Player", "Starts", "Score") == [["Ben", "✓", ""], ["Ana", "", ""]]
    assert [shown(slip, "Player") for slip in result_slips(desk.event, Part(round=2)).tables] == [[["Ben"], ["Cal"]]]
    with pytest.raises(Refusal, match="round 5"):
        result_slips(desk.event, Part(round=5))


def test_with_no_game_out_there_is_a_page_of_blank_slips(desk):
    desk.play(4, "Ben", 400, "Ana", 300)
    [page] = pdf_pages(as_pdf(result_slips(desk.event)).content)
    assert page.count("Round ____, table ____") == 5


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_slips_are_cut_at_the_same_heights_on_every_page(demo, paper):
    pages = Pages(build_report(demo, "slips", Request()), paper, lambda: None).pages[:-1]
    cuts = {tuple(mark.points[0][1] for mark in page if isinstance(mark, Line) and mark.dashes) for page in pages}
    assert len(pages) > 1 and len(cuts) == 1 and len(cuts.pop()) >= 4


def test_a_scorecard_has_the_draw_the_results_so_far_and_room_for_the_rest(desk):
    [card] = scorecards(desk.event, Part(player=desk.ids["Ana"])).tables
    # 200 points behind, on the logistic curve with scale 313: 1 / (1 + e^(200/313)) = 0.3455.
    assert shown(card, "Round", "Opponent", "Exp. wins", "Start", "Score", "Total wins", "Total spread") == [
        ["1", "Ben", "0.50", "1st", "420", "1", "+40"],
        ["2", "Bye", "", "", "", "2", "+90"],
        ["3", "Cal", "0.35", "2nd", "330", "2", "-30"],
        ["4", "Ben", "0.50", "2nd", "", "", ""],
        ["5", "", "", "", "", "", ""],
    ]
    assert card.lead == "Test Open · Grade A · Rating 1500 · Expected wins: 1.35 of 3"


def test_records_run_their_totals_up_to_any_round(desk):
    ana, ben, _ = player_records(desk.event).tables
    assert shown(ana, "Result", "Total wins", "Total spread") == [
        ["Won", "1", "+40"],
        ["Bye", "2", "+90"],
        ["Lost", "2", "-30"],
    ]
    assert ben.lead == "Grade A, after round 3: place 3, won ½, lost 1½, spread -40."
    assert [len(table.rows) for table in player_records(desk.event, Part(round=1)).tables] == [1, 1, 0]


def test_a_player_who_is_not_entered_is_refused(desk):
    with pytest.raises(Refusal, match="not in Test Open"):
        player_records(desk.event, Part(player=999))


def test_wall_standings_have_one_page_a_grade_in_large_type(db):
    desk = Desk(
        db, {f"Player {n}" + " Fitzwilliam-Featherstonehaugh" * (n > 29): 1900 - n for n in range(34)}, sizes=[8, 26]
    )
    pages = Pages(wall_standings(desk.event), "Letter", lambda: None).pages
    sizes = [[mark.size for mark in page if isinstance(mark, Text) and "Player" in mark.text] for page in pages]
    assert [len(page) for page in sizes] == [8, 26]
    assert min(sizes[0]) > 24 and min(sizes[1]) > 11
