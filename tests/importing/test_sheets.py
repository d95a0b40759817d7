"""Spreadsheets as people save them."""

import datetime as dt

import pytest
from openpyxl import Workbook

from tdapp.actions.importing.choices import Choices
from tdapp.actions.importing.entrants import read_entrants
from tdapp.errors import Refusal
from tdapp.formats.cells import AmbiguousDate, number, readings
from tdapp.formats.sheets import NeedsHeadings, text_sheet
from tdapp.formats.sources import Reading, read_cells, read_file
from tests.importing.looking import RESULTS


def cells(*lines, **reading):
    return read_cells("x", [text_sheet("x", "\n".join(lines))], Reading(**reading), "Open")


def told(contents, at=0):
    event = contents.events[at]
    return [(game.round, event.describe(game)) for game in event.games]


def listed(contents):
    return [(row.person.name, row.rating, row.wins) for row in contents.lists[0].rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_list_as_people_save_it(write, encoding, separator):
    lines = ["Club ladder||||", "", "WINS|e-mail|player name|Rating |", '12½|j@x|"Peña, José (GM)"|"1,850"|', "||||"]
    lines += ["3||Ann Able|990.0|", "||Bye|0|", "||Total|2840|", "||Note: fees are due||"]
    contents = read_file(
        write("l.csv", *(line.replace("|", separator) for line in lines), encoding=encoding), Reading()
    )
    assert listed(contents) == [("José Peña", 1850, 12.5), ("Ann Able", 990, 3)]
    assert (contents.lists[0].rows[0].award, contents.damage) == ("GM", [])


def test_a_workbook_with_a_list_and_a_sheet_for_each_grade(tmp_path):
    book = Workbook()
    book.active.append(["Read me first"])
    tabs = {
        "List": [["Ratings as at 1 March 2026"], ["First name", "Surname", "Rating"], ["Ann", "Able", 1500]],
        "Grade A": [["Date", *RESULTS.split(",")], [dt.datetime(2026, 3, 4), 1, "Ann Able", 400, "Ben", 300.0]],
        "Grade B": [["Date", *RESULTS.split(",")], [dt.datetime(2026, 3, 4), 1, "Cal", 350, "Dee", 360]],
    }
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    book.save(tmp_path / "open.xlsx")
    contents = read_file(tmp_path / "open.xlsx", Reading())
    assert (listed(contents), contents.lists[0].date) == ([("Ann Able", 1500, None)], dt.date(2026, 3, 1))
    assert told(contents) == [(1, "Ann Able 400, Ben 300"), (1, "Cal 350, Dee 360")]
    assert [grade.name for grade in contents.events[0].grades.values()] == ["A", "B"]
    assert contents.events[0].date == dt.date(2026, 3, 4)


@pytest.mark.parametrize(
    ("text", "figure"), [("3½", 3.5), ("½", 0.5), ("222,5", 222.5), ("1.667,5", 1667.5), ("−12", -12), (" - ", None)]
)
def test_numbers(text, figure):
    assert number(text) == figure


@pytest.mark.parametrize(
    "text", ["2026-03-14", "14/3/26", "3/14/2026 7:59 AM", "Sat, 14th March 2026", "Mar 14, 2026", "46095", "20260314"]
)
def test_dates(text):
    assert set(readings(text).values()) == {dt.date(2026, 3, 14)}


def test_an_ambiguous_date_is_asked_about_unless_another_settles_it():
    lines = [f"Date,Tournament,{RESULTS}", "3/4/2026,Cup,1,Ann,400,Ben,300"]
    with pytest.raises(AmbiguousDate, match=r"row 2.*3 April 2026 or 4 March 2026"):
        cells(*lines)
    assert cells(*lines, day_first=False).events[0].date == dt.date(2026, 3, 4)
    assert cells(*lines, "25/4/2026,Open,1,Ann,410,Ben,300").events[0].date == dt.date(2026, 4, 3)


def test_days_are_one_tournament_only_if_the_rounds_go_on():
    rows = [("07", "Cup", 1), ("08", "Cup", 2), ("10", "Club night", 1), ("11", "Club night", 1)]
    contents = cells(f"Date,Tournament,{RESULTS}", *(f"2026-03-{d},{t},{r},Ann,4{d},Ben,300" for d, t, r in rows))
    found = [(event.name, event.date.day, len(event.games)) for event in contents.events]
    assert found == [("Cup", 8, 2), ("Club night", 10, 1), ("Club night", 11, 1)]


def test_unknown_headings_can_be_mapped():
    lines = ["Kaitākaro,Score,Hoa,Their total", "Ann,400,Ben,300"]
    with pytest.raises(NeedsHeadings, match="row 1: there is no column headed Player or Opponent or Opponent score"):
        cells(*lines)
    columns = {"x": {"player": 0, "score": 1, "opponent": 2, "opponent_score": 3}}
    assert told(cells(*lines, columns=columns)) == [(1, "Ann 400, Ben 300")]


def test_byes_stages_starts_and_games_still_out():
    contents = cells(
        f"{RESULTS},Started", "Final,Ann,410,Ben,400,", "1,BYE,50,Cal,0,", "1,Ann,400,Byers,300,byers",
        "Final,Ann,420,Ben,400,", "Round 2,Ann,,Cal,,",
    )  # fmt: skip
    games = contents.events[0].games
    assert [(g.round, g.stage, g.kind, g.score, g.started) for g in games] == [
        (1, "", "bye", None, 0), (1, "", "played", 400, 2), (2, "", None, None, 0),
        (3, "Final", "played", 410, 0), (4, "Final", "played", 420, 0),
    ]  # fmt: skip
    assert not contents.damage


def test_damage_names_the_row_and_loses_only_what_is_in_doubt():
    contents = cells(
        "Round,Winner,Winners Score,Opponent,Opponents Score", "1,Ann,400,Ben,300", "1,Ann,410,Cal,310",
        "1,Dee,420,Cal,320", "2,Ann,300,Dee,400", "2,Ben,4120,Cal,300", "3,Ann,4x0,Ben,300", "1,Ann,400,Ben,300",
        "4,Ann,400,Ben,", "4,Cal,400,cal,300", "5,Ann,50,Ben,0",
    )  # fmt: skip
    assert told(contents) == [
        (1, "Ann 400, Ben 300"), (0, "Ann 410, Cal 310"), (1, "Dee 420, Cal 320"), (5, "Ann 50, Ben 0")
    ]  # fmt: skip
    causes = {problem.row: problem.cause for problem in contents.damage}
    expected = {3: "twice", 5: "lower score", 6: "cannot be", 7: "not a number", 8: "twice", 9: "for Ben", 10: "both"}
    assert causes.keys() == expected.keys()
    assert all(words in causes[row] for row, words in expected.items())
    assert [(note.row, "forfeit" in note.cause) for note in contents.notes] == [(11, True)]


def test_a_mended_row_is_read_in_place_of_the_file_s():
    contents = cells(RESULTS, "1,Ann,4x0,Ben,300", mends={"x": {2: ["1", "Ann", "410", "Ben", "300"]}})
    assert (told(contents), contents.damage) == ([(1, "Ann 410, Ben 300")], [])


def test_games_given_from_both_sides_count_once():
    rows = ["1,Ann,400,Ben,300", "1,Ben,300,Ann,400", "2,Ann,410,Ben,310", "2,Ben,310,Ann,410", "3,Ann,420,Ben,320"]
    contents = cells(RESULTS, *rows)
    assert told(contents) == [(1, "Ann 400, Ben 300"), (2, "Ann 410, Ben 310")]
    assert [str(problem) for problem in contents.damage] == ["x, row 6: only one side records Ann 420, Ben 320."]


def test_zero_is_a_rating_only_with_games_behind_it():
    contents = cells("Name,Rating,Games", "Ann,0,13", "Ben,0,", "Cal,,", "Dee,1,", "Eru,3000,50")
    assert [row.rating for row in contents.lists[0].rows] == [0, None, None, 1]
    assert ([p.row for p in contents.damage], [p.row for p in contents.notes]) == ([6], [5])


@pytest.mark.parametrize("lines", [["Name,Old Rating,New Rating", "Ann,1500,1510"], ["Name,Rating", "Ann,"]])
def test_a_missing_or_empty_rating_column_is_damage(lines):
    contents = cells(*lines)
    assert listed(contents) == [("Ann", None, None)]
    assert [(problem.row, "Rating" in problem.cause) for problem in contents.damage] == [(1, True)]


def test_a_lone_column_of_names_keeps_its_commas():
    assert listed(cells("Name", "Able, Ann", "Baker, Ben")) == [("Ann Able", None, None), ("Ben Baker", None, None)]


def test_entrants_without_headings():
    text = "1. Ann Able 1500\nBaker, Ben\nCal Cole, Weka Flat, B, 1,\nDee Dunn"
    rows = read_entrants("x", [text_sheet("x", text)], Choices()).lists[0].rows
    assert [(row.person.name, row.rating, row.person.club, row.grade) for row in rows] == [
        ("Ann Able", 1500, "", ""), ("Ben Baker", None, "", ""), ("Cal Cole", 1, "Weka Flat", "B"),
        ("Dee Dunn", None, "", ""),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", bytes(range(256)) * 3, "not a kind of file"),
        ("a.xlsx", b"PK\x03\x04 and no more", "not an Excel workbook"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "Save it as"),
        ("a.json", b'{"Date": "x", "List": [', "row 1: the JSON is damaged"),
        ("a.json", b"[" * 100_000, "not an NZASP list"),
        ("a.tou", b"Name,Rating\n", "not a TOU file"),
        ("a.csv", b'Name,Rating\n"Ann,1\n' + b"Ben,2\n" * 30_000, "quotation mark"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_wrong_file_is_refused(tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(Refusal, match=words):
        read_file(tmp_path / name, Reading())
