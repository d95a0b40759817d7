"""From an empty window to the printed ratings, through the real widgets."""

import csv
import datetime as dt
import random
from collections import Counter, defaultdict

import openpyxl
import pypdfium2
import pytest
from PySide6.QtWidgets import QFileDialog

from tdapp.gui.tables import TableView
from tests.driving import cells, choose, click, dialog, fill, find, pick, press, words
from tests.rating.test_worked_figures import JOYCES_GRADE, round_robin_with
from tests.support import DATA, needs_data, read_csv


def new_zealand_event(_):
    """Five grades, with byes and a newcomer."""
    folder = DATA / "nzasp" / "tournaments" / "2024-04-14"
    games = [row for row in read_csv(folder / "results.csv") if row["Opponent"] != "Bye"]
    official = {row["Name"]: int(row["New rating"]) for row in read_csv(folder / "official.csv")}
    return "nzasp", dt.date(2024, 4, 14), 15, folder / "list.csv", games, official


def joyces_event(folder):
    names = ["Dara Ash", "Eli Birch", "Fen Cole", "Gil Dunn", "Joyce Pōtae", "Ida Fell", "Jo Gale", "Kit Hale"]
    with (folder / "list.csv").open("w", encoding="utf-8", newline="") as file:
        rated = [(name, row[0]) for name, row in zip(names, JOYCES_GRADE, strict=True) if "Joyce" not in name]
        csv.writer(file).writerows([("Name", "Rating"), *rated])
    games = [
        {"Grade": "A", "Player": names[a], "Score": 350 + int(100 * won), "Opponent": names[b], "Opponent score": 400}
        for a, b, won in round_robin_with([row[1] for row in JOYCES_GRADE])
    ]
    official = {name: int(row[5]) for name, row in zip(names, JOYCES_GRADE, strict=True)}
    return "nz-1999", dt.date(2010, 5, 1), 7, folder / "list.csv", games, official


def select(table, name):
    table.selectRow([row["Name"] for row in cells(table)].index(name))


def export(window, qtbot, monkeypatch, path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    click(window, "Export")
    qtbot.waitUntil(path.exists)
    return path


@pytest.mark.parametrize("source", [pytest.param(new_zealand_event, marks=needs_data), joyces_event])
def test_a_rated_tournament(source, open_window, qtbot, monkeypatch, tmp_path):
    rules, date, rounds, rating_list, games, official = source(tmp_path)
    grade_of = {row[side]: row["Grade"] for row in games for side in ("Player", "Opponent")}
    listed = {row["Name"] for row in read_csv(rating_list)}
    window = open_window()

    click(window, "Create a database")
    fill(dialog(window), "Folder", str(tmp_path))
    assert "35 games" in words(dialog(window))
    choose(dialog(window), "Rating rules", rules)
    click(dialog(window), "Create")

    click(window, "New tournament")
    fill(dialog(window), "Name", "Harbour Open")
    find(dialog(window), "Last day").set_value(date)
    find(dialog(window), "Games each").setValue(rounds)
    click(dialog(window), "Create")
    tabs = window.workspace.section("Tournaments").open.tabs

    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(rating_list)], ""))
    next(action for action in window.menuBar().actions()[0].menu().actions() if "Import…" in action.text()).trigger()
    qtbot.waitUntil(lambda: dialog(window) is not None and find(dialog(window), "Import").isEnabled())
    click(dialog(window), "Import")
    qtbot.waitUntil(lambda: dialog(window) is None)

    entries = tabs.page("Entries")
    for name in sorted(grade_of):
        fill(entries, "Enter a player", name[:-1].upper() if name in listed else name)
        qtbot.keyClick(entries.picker, "\r")
        if name not in listed:
            click(dialog(window), "Enter")
    assert {row["Name"] for row in cells(entries.table)} == set(official)

    click(entries, "Go to Grades")
    grades = tabs.page("Grades")
    sizes = Counter(grade_of[name] if name in listed else max(grade_of.values()) for name in grade_of)
    fill(grades, "Grade sizes", " ".join(str(sizes[grade]) for grade in sorted(sizes)))
    click(grades, "Cut into grades")
    for name in grade_of.keys() - listed:
        select(grades.table, name)
        choose(grades, "Move to", f"Grade {grade_of[name]}")
        click(grades, "Move player there")
    if len(sizes) > 1:
        select(grades.table, cells(grades.table)[0]["Name"])
        choose(grades, "Move to", "Grade B")
        click(grades, "Move player there")
        assert "graded in rating order" in words(grades)
    assert {row["Name"]: row["Grade"] for row in cells(grades.table)} == grade_of

    draw = tabs.page("Draw")
    click(draw, "Make the draw")
    choose(draw, "Show", "Expected wins")
    click(window, "Print")
    qtbot.waitUntil(lambda: "1 of" in words(dialog(window)))
    click(dialog(window), "Close")

    results = tabs.page("Results")
    window.activateWindow()
    results.setFocus()
    qtbot.waitUntil(results.pad.table.hasFocus)
    slips = defaultdict(list)
    for row in games:
        scores = {row["Player"]: row["Score"], row["Opponent"]: row["Opponent score"]}
        slips[frozenset(scores)].append(scores)
    dice = random.Random(8)
    while out := [row for row in cells(results.games) if "out" in row["Result"]]:
        row = dice.choice(out)
        scores = slips[frozenset([row["Player"], row["Opponent"]])].pop()
        press(f"{row['Table']}\n{scores[row['Player']]}\n{scores[row['Opponent']]}\n")
        assert results.pad.message.text().startswith("Saved")
    assert not any(slips.values())
    assert all(int(row["Rating"]) == official[row["Name"]] for row in cells(results.standings))

    click(results, "Go to Ratings")
    ratings = tabs.page("Ratings")
    click(ratings, "Finish the tournament")
    ratings.view.tables[0].selectRow(0)
    click(ratings, "Explain a player's change")
    last_step = cells(find(dialog(window), "The sums", TableView))[-1]
    assert int(float(last_step["Figure"])) == official[cells(ratings.view.tables[0])[0]["Name"]]
    click(dialog(window), "Close")

    found = {}
    for sheet in openpyxl.load_workbook(export(window, qtbot, monkeypatch, tmp_path / "changes.xlsx")):
        rows = list(sheet.values)
        headings = next(row for row in rows if "New rating" in row)
        found |= {row[headings.index("Name")]: row[headings.index("New rating")] for row in rows}
    assert {name: found[name] for name in official} == official

    with pypdfium2.PdfDocument(export(window, qtbot, monkeypatch, tmp_path / "changes.pdf")) as pdf:
        lines = [line for page in pdf for line in page.get_textpage().get_text_range().splitlines()]
    for name, rating in official.items():
        assert next(line for line in lines if name in line).split()[-2 if name in listed else -1] == str(rating)

    click(window, "All tournaments")
    click(window, "New tournament")
    fill(dialog(window), "Name", "The next one")
    click(dialog(window), "Create")
    name = min(grade_of.keys() - listed)
    qtbot.keyClick(fill(window, "Enter a player", name), "\r")
    assert cells(find(window, "Entries", TableView))[0]["Rating"] == str(official[name])


def test_a_swiss_event_of_25(open_window, file_db, qtbot):
    """With a withdrawal, a correction, a Gibson and prizes. The better seed wins every game."""
    surnames = ("Ash", "Birch", "Cole", "Dunn", "Elm")
    names = [f"{given} {surname}" for given in ("Ada", "Bo", "Cy", "Di", "Ed") for surname in surnames]
    window = open_window(file_db)
    click(window, "New tournament")
    fill(dialog(window), "Name", "Swiss Open")
    find(dialog(window), "Games each").setValue(8)
    click(dialog(window), "Create")
    tabs = window.workspace.section("Tournaments").open.tabs
    for n, name in enumerate(names):
        click(window, "Newcomer")
        fill(dialog(window), "Name", name)
        fill(dialog(window), "Rating", str(2000 - 30 * n))
        click(dialog(window), "Enter")
    fill(tabs.page("Grades"), "Grade sizes", "25")
    click(window, "Cut into grades")
    click(tabs.page("Prizes"), "Prizes for every grade")
    fill(dialog(window), "Amounts", "100 60 40")
    click(dialog(window), "High game")
    click(dialog(window), "Save")
    click(tabs.page("Draw"), "Plan")
    choose(dialog(window), "Ready-made plan", "Swiss, then king of the hill")
    click(dialog(window), "Save")

    def type_in(keys):
        results = tabs.page("Results")
        window.activateWindow()
        results.setFocus()
        qtbot.waitUntil(results.pad.table.hasFocus)
        press(keys)

    def slip(row, upset=False):
        best = min(row["Player"], row["Opponent"], key=names.index)
        scores = [600 if best == names[0] else 420, 300][:: 1 if (best == row["Player"]) != upset else -1]
        return f"{row['Round']}.{row['Table']}\n{scores[0]}\n{scores[1]}\n"

    gibsons, leaver, wins, reversed_game = [], names[12], Counter(), None
    for round in range(1, 9):
        draw = tabs.page("Draw")
        click(draw, f"Pair round {round}")
        gibsons += [round] * (f"Gibsonized: {names[0]}" in words(draw))
        click(draw, f"Publish round {round}")
        if round == 3:  # round 2's top table was typed the wrong way round
            type_in(slip(reversed_game))
            assert "Round 3 would be paired differently" in words(window)
            press("\n")
            click(window, "Pair round 3 again")
        rows = cells(tabs.page("Results").games)
        seated = [name for row in rows for name in (row["Player"], row["Opponent"]) if name]
        assert sorted(seated) == sorted(name for name in names if round <= 4 or name != leaver)
        for row in rows:
            present = [name for name in (row["Player"], row["Opponent"]) if name and (round, name) != (4, leaver)]
            wins.update(sorted(present, key=names.index)[:1])
        if round == 4:
            select(tabs.page("Entries").table, leaver)
            pick(window, "Changes", "Withdraw")
            choose(dialog(window), "Later rounds", "Blank")
            click(dialog(window), "Withdraw")
        for row in (row for row in cells(tabs.page("Results").games) if "out" in row["Result"]):
            mistake = round == 2 and names[0] in row.values()
            if mistake:
                reversed_game = row
            type_in(slip(row, upset=mistake))

    assert 8 in gibsons
    click(tabs.page("Ratings"), "Finish the tournament")
    table = cells(tabs.page("Standings").view.tables[0])
    assert Counter({row["Name"].removesuffix(" (withdrawn)"): int(row["Wins"]) for row in table}) == wins
    prizes = cells(tabs.page("Prizes").view.tables[0])
    assert (prizes[0]["Prize"], prizes[0]["Winner"]) == ("High game", names[0])
    assert [row["Winner"] for row in prizes[:0:-1]][:2] == [row["Name"] for row in table[:2]]
    assert sum(float(row["Amount"] or 0) for row in prizes) == pytest.approx(200)
