"""One tournament from its files, with no database of the user's: for rating or pairing it."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tdapp.actions.importing.applying import import_contents
from tdapp.actions.importing.choices import Choices, Outcome
from tdapp.actions.importing.reading import read_sources
from tdapp.actions.tournaments import create_tournament
from tdapp.domain.events import Event
from tdapp.domain.names import counted, listed
from tdapp.domain.tournaments import Entry, Grade
from tdapp.errors import Refusal
from tdapp.formats.contents import Contents, Listed, check_grade_size, grade_named
from tdapp.rating.rule_sets import DEFAULT_RULES, rulebook_named
from tdapp.store.database import Database
from tdapp.store.events import load_event


class FromFiles(NamedTuple):
    event: Event
    listed: list[int]  # the players on the list, in its order
    notes: Outcome


def event_from_files(
    results: Path, ratings: Path | None, choices: Choices, rules: str | None = None, enter_all: bool = False
) -> FromFiles:
    """The list is always the ratings before play, whatever its date. With `enter_all`, there need be no games.

    `rules` overrules those that a `.tdapp` file brings.
    """
    played = read_sources([results], choices, "results")
    events = [event for contents in played for event in contents.events]
    if len(events) > 1:
        raise Refusal(f"{results.name} holds {len(events):,} tournaments. Import it into a database to rate them all.")
    if not (enter_all or any(event.games for event in events) or any(contents.damage for contents in played)):
        raise Refusal(f"There are no games in {results.name}.")
    date = choices.date or next((event.date for event in events), None) or dt.date.today()
    for each in events:
        each.date = date
    before = read_sources([ratings], replace(choices, date=date), "list") if ratings else []
    rows = list(_as_before(before or played, date))
    if ratings and not (rows or any(contents.damage for contents in before)):
        if enter_all:
            raise Refusal(f"There are no players in {ratings.name}.")
        before = []
    for contents in played if ratings else ():
        contents.lists = []
    batch = [contents for contents in before + played if contents.events or contents.lists or contents.damage]
    for contents in batch if rules else ():
        contents.rules = None

    with Database.in_memory(rulebook_named(rules or DEFAULT_RULES)) as db:
        outcome = import_contents(db, batch, replace(choices, date=None))
        if not (outcome.tournaments or enter_all):
            raise Refusal(f"No game in {results.name} can be used.")
        id = outcome.tournaments[0] if outcome.tournaments else create_tournament(db, results.stem, date).id
        on_list = {outcome.players[row.person]: row for row in rows if row.person in outcome.players}
        if enter_all:
            _enter(db, id, on_list)
        event = load_event(db, id)
    if ratings and (unlisted := [p for id, p in outcome.new_players.items() if id not in on_list]):
        who = listed([f"{problem.cause} (row {problem.row})" for problem in unlisted], most=30)
        outcome.notes.append(f"In {results.name} but not in {ratings.name}, so taken as new and unrated: {who}.")
    if not enter_all and (out := event.outstanding()):
        outcome.notes.append(f"{results.name} has {counted(len(out), 'game')} with no result yet.")
    return FromFiles(event, list(on_list), outcome)


def _as_before(batch: list[Contents], date: dt.date) -> Iterator[Listed]:
    """Date every list before `date`, and give their rows."""
    eve = date - dt.timedelta(days=1)
    for contents in batch:
        for found in contents.lists:
            found.date = min(found.date or eve, eve)
            yield from found.rows


def _enter(db: Database, tournament: int, rows: dict[int, Listed]) -> None:
    """Enter those with no game yet, in the grades that the list gives or else in the first."""
    with db.change("enter players"):
        grades = {grade.name.casefold(): grade for grade in db.select(Grade, tournament=tournament)}
        entered = {entry.player for entry in db.select(Entry, tournament=tournament)}
        for player, row in rows.items():
            if player not in entered:
                name = grade_named(row.grade) if row.grade else next(iter(grades), "A")
                if name.casefold() not in grades:
                    grades[name.casefold()] = db.insert(Grade(tournament, name, len(grades)))
                db.insert(Entry(tournament, player, grades[name.casefold()].id))
        for grade in grades.values():
            check_grade_size("The list", db.count(Entry, grade=grade.id))
