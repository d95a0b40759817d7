"""Enter a pasted or loaded list of names in a tournament."""

import datetime as dt
from collections.abc import Mapping, Sequence

from tdapp.actions.entries import enter_players
from tdapp.actions.grades import check_grading
from tdapp.actions.importing.choices import Choices, Outcome
from tdapp.actions.importing.lists import list_entry
from tdapp.actions.importing.names import Names
from tdapp.domain.careers import shown
from tdapp.domain.names import counted, listed
from tdapp.domain.players import Player
from tdapp.domain.tournaments import Entry, Grade
from tdapp.errors import Progress, Refusal
from tdapp.formats.contents import Contents, Listed, check_grade_size, grade_named
from tdapp.formats.lists import read_list, with_headings
from tdapp.formats.sheets import Sheet
from tdapp.reports.model import Column, Table
from tdapp.store.careers import careers_as_at
from tdapp.store.database import Database
from tdapp.store.events import load_event

_COLUMNS = [Column("Name"), Column("Club"), Column("Rating", "number"), Column("Grade"), Column("Note")]


def read_entrants(source: str, sheets: Sequence[Sheet], choices: Choices) -> Contents:
    """Headings, ratings, clubs and grades are all optional."""
    contents = Contents(source)
    for sheet in sheets:
        sheet.chosen = choices.columns.get(sheet.source)
        contents.sheets.append(headed := with_headings(sheet))
        headed.mends = choices.mends.get(sheet.source, {})
    read_list(contents, contents.sheets, choices.day_first, rated=False)
    return contents


def enter_from(
    tournament: int, db: Database, batch: Sequence[Contents], choices: Choices, progress: Progress
) -> Outcome:
    """Given its tournament, an `Importer`. A rating is taken only for someone who has none."""
    (contents,) = batch
    outcome = Outcome(damage=list(contents.damage), oddities=list(contents.notes))
    given = [row for found in contents.lists for row in found.rows]
    if not (given or contents.damage):
        raise Refusal("There are no names to enter.")
    check_grade_size(contents.source, len(given))
    with db.change("enter players") as change:
        was = load_event(db, tournament)
        if was.tournament.finished:
            raise Refusal(f"{was.tournament.name} is finished. Reopen it to enter players.")
        names = Names(db, [contents], choices, outcome)
        ids = names.match(contents, {row.person: row.row for row in given})
        rows = {ids[row.person]: row for row in given}
        eve = min(was.tournament.date, dt.date.today()) - dt.timedelta(days=1)
        rated = careers_as_at(db, players=list(rows))
        db.insert_all([list_entry(r, p, eve, 0) for p, r in rows.items() if r.rating is not None and p not in rated])
        clubless = db.select(Player, id=list(rows), club="")
        db.update(*(player._replace(club=names.club(rows[player.id].person.club)) for player in clubless))
        new = {player: row for player, row in rows.items() if player not in was.entry_of}
        enter_players(db, tournament, new)
        if any(row.grade for row in new.values()) and was.games:
            outcome.notes.append("The draw is made, so the grades given are not used. Add each as a late entry.")
        elif graded := {player: grade_named(row.grade) for player, row in new.items() if row.grade}:
            _put_in_grades(db, tournament, graded, outcome)
        change.label = f"enter {counted(len(new), 'player')}"
        outcome.entrants = _table(db, tournament, rows, new, outcome)
    return outcome


def _put_in_grades(db: Database, tournament: int, names: Mapping[int, str], outcome: Outcome) -> None:
    """Grades go in order of strength. If the rules forbid these, everyone is left for the planner instead."""
    event = load_event(db, tournament)
    grades, added = {grade.name.casefold(): grade for grade in event.grades}, []
    table = 1 + sum(len(event.field(grade.id)) // 2 for grade in event.grades)
    for name in dict.fromkeys(names[entry.player] for entry in event.seeded if entry.player in names):
        if name.casefold() not in grades:
            grades[name.casefold()] = grade = db.insert(Grade(tournament, name, len(grades), table))
            table += sum(other.casefold() == name.casefold() for other in names.values()) // 2
            added.append(grade)
    entries = db.select(Entry, tournament=tournament, player=list(names))
    db.update(*(entry._replace(grade=grades[names[entry.player].casefold()].id) for entry in entries))
    event = load_event(db, tournament)
    try:
        for player, name in names.items() if len(grades) > 1 else ():
            check_grading(event, player, grades[name.casefold()])
    except Refusal as refusal:
        db.update(*entries)
        db.delete(*added)
        outcome.notes.append(f"The grades given are not used. {refusal}")


def _table(
    db: Database, tournament: int, rows: Mapping[int, Listed], new: Mapping[int, Listed], outcome: Outcome
) -> Table:
    event, table, differing = load_event(db, tournament), [], []
    grades: dict[int | None, str] = {grade.id: grade.name for grade in event.grades}
    for player, row in rows.items():
        rating = shown(event.before[player].rating)
        note = "new player" if player in outcome.new_players else "" if player in new else "already entered"
        if row.rating is not None and shown(row.rating) != rating:
            note = ", ".join(filter(None, [note, f"listed as {shown(row.rating)}"]))
            differing.append(event.names[player])
        table.append(
            [event.names[player], event.players[player].club, rating, grades.get(event.entry_of[player].grade), note]
        )
    if differing:
        outcome.notes.append(
            f"The database has another rating for {listed(differing)}, and that is used. "
            "To change ratings, import the list from the File menu."
        )
    return Table(_COLUMNS, table, "Entrants")
