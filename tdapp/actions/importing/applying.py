"""Apply what was read: all of it, in one change, or none."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import NamedTuple

from tdapp.actions.importing import events, lists
from tdapp.actions.importing.choices import Choices, Outcome
from tdapp.actions.importing.names import Names
from tdapp.actions.previews import rating_effects
from tdapp.actions.tournaments import change_tournament
from tdapp.domain.careers import ListEntry
from tdapp.domain.imports import Imported
from tdapp.domain.names import counted, listed, name_key, plain
from tdapp.domain.tournaments import Entry, Tournament
from tdapp.errors import Progress, Refusal, unwatched
from tdapp.formats.contents import Contents, FileEvent, FileList, Person
from tdapp.rating.events import status_before
from tdapp.reports.model import Report
from tdapp.store.careers import anyone_rated_before
from tdapp.store.corrections import as_one
from tdapp.store.database import Database
from tdapp.store.events import load_event
from tdapp.store.replay import watching

_A_DAY = dt.timedelta(days=1)
_RERATING = 0.9  # the share done when only re-rating is left


class _Part(NamedTuple):
    """A list or a tournament, with the date that it is to have."""

    date: dt.date
    what: FileEvent | FileList
    contents: Contents
    mark: str  # its fingerprint
    date_known: bool


Importer = Callable[[Database, Sequence[Contents], Choices, Progress], Outcome]
"""Makes one change, undecided parts and all: damage has its remedy, doubtful names are new, replacements are made."""


def store_all(db: Database, batch: Sequence[Contents], choices: Choices, progress: Progress) -> Outcome:
    """An `Importer`. Use it through `import_contents` or `preview`."""
    outcome = Outcome()
    outcome.damage = [problem for contents in batch for problem in contents.damage]
    outcome.oddities = [problem for contents in batch for problem in contents.notes]
    with db.change(f"import of {batch[0].source if len(batch) == 1 else counted(len(batch), 'file')}"):
        if empty := [c.source for c in batch if not (c.events or c.damage or c.joined or any(f.rows for f in c.lists))]:
            raise Refusal(f"There are no players or games in {listed(empty)}.")
        parts = [part for part in _parts(db, batch, choices, outcome) if not _seen_before(db, part, choices, outcome)]
        names = Names(db, batch, choices, outcome)
        players = _match(db, parts, names, outcome, progress)
        day = None
        seeded: set[int] = set()
        for n, part in enumerate(sorted(parts, key=lambda part: (part.date, isinstance(part.what, FileList)))):
            progress(0.2 + 0.8 * n / len(parts))
            what, ids = part.what, players[part.contents]
            if isinstance(what, FileEvent):
                day = day if day and day.date == part.date else events.Day(db, part.date, choices, outcome)
                day.add(what, ids, part.mark)
            elif what.spare:
                rows = [r for r in what.rows if r.rating is not None and (what.date or ids[r.person] not in seeded)]
                db.insert_all([lists.list_entry(row, ids[row.person], part.date, row.row) for row in rows])
                seeded |= {ids[row.person] for row in rows}
            else:
                lists.store_list(db, what, part.date, ids, names, choices, outcome)
        if dates := [part.date for part in parts if isinstance(part.what, FileList) and not part.what.spare]:
            lists.remove_missing(db, max(dates), set(outcome.players.values()), choices, outcome)
        _regrade(db, choices.regraded, outcome)
        _note_later_lists(db, outcome)
        outcome.items.sort(key=lambda item: item.date)
    return outcome


def import_contents(
    db: Database,
    batch: Sequence[Contents],
    choices: Choices,
    progress: Progress = unwatched,
    importer: Importer = store_all,
) -> Outcome:
    """Raises `Unsettled`, and changes nothing, if the choices leave damage, a name or a replacement undecided."""
    db.back_up("before an import")
    with as_one(db):
        outcome = _attempt(db, batch, choices, progress, importer)
        if unsettled := outcome.unsettled(choices):
            raise unsettled
    return outcome


def preview(
    db: Database,
    batch: Sequence[Contents],
    choices: Choices,
    progress: Progress = unwatched,
    importer: Importer = store_all,
) -> tuple[Outcome, Report]:
    """What the import would do, and its effect on ratings. It works on a copy, so nobody waits for it."""
    outcomes: list[Outcome] = []
    with db.snapshot() as copy:
        effects = rating_effects(
            copy,
            lambda db: outcomes.append(_attempt(db, batch, choices, progress, importer, watched=True)),
            lambda _: progress(_RERATING),
        )
    return outcomes[0], effects


def _attempt(
    db: Database,
    batch: Sequence[Contents],
    choices: Choices,
    progress: Progress,
    importer: Importer,
    watched: bool = False,
) -> Outcome:
    revision = db.revision
    with nullcontext() if watched else watching(lambda _: progress(_RERATING)):
        outcome = importer(db, batch, choices, lambda share: progress(_RERATING * share))
    outcome.changed = db.revision != revision
    return outcome


def default_list_date(db: Database) -> dt.date:
    """The last day whose list would feed every tournament that is still to be rated."""
    return min([dt.date.today(), *(each.date for each in db.select(Tournament, finished=False))]) - _A_DAY


def _parts(db: Database, batch: Sequence[Contents], choices: Choices, outcome: Outcome) -> list[_Part]:
    """The user's name and date overrule those of a lone list or tournament, and otherwise fill the gaps."""
    found = [(contents, event) for contents in batch for event in contents.events]
    whole_lists = [(contents, each) for contents in batch for each in contents.lists if each.rows and not each.spare]
    overrule, today, parts = len(found) + len(whole_lists) == 1, dt.date.today(), []
    for contents, event in found:
        date = (overrule and choices.date) or event.date or choices.date
        mark = events.fingerprint(event)
        if choices.name and (len(found) == 1 or not event.named):
            event = replace(event, name=choices.name)
        parts.append(_Part(date or today, event, contents, mark, date is not None))
    first_days = {part.contents: part.date for part in sorted(parts, key=lambda part: part.date, reverse=True)}
    eve = min(first_days.values()) - _A_DAY if parts else None
    given = None if any(part.date == choices.date for part in parts) else choices.date  # unless meant for the games
    for contents, each in whole_lists:
        date = (overrule and given) or each.date or given or eve
        if eve and not (each.date or given):
            outcome.notes.append(f"{each.source} has no date. It is taken as the ratings before play, as at {eve}.")
        known = bool(each.date or choices.date)
        parts.append(_Part(date or choices.list_date or today, each, contents, lists.fingerprint(each), known))
    outcome.assumed_date = next((part.date for part in parts if part.what.date is None), None)
    spare = [(c, each) for c in first_days for each in c.lists if each.spare and any(r.rating for r in each.rows)]
    if spare and not (whole_lists or anyone_rated_before(db, dt.date.max, 0)):
        outcome.notes.append("With no other ratings to go on, those that came with the games are used.")
        parts += [_Part(each.date or first_days[c] - _A_DAY, each, c, "", True) for c, each in spare]
    for part in parts:
        if not 1900 <= part.date.year <= 2200:
            raise Refusal(f"{part.contents.source}: check the year, {part.date.year}.", "date")
    if early := [f"{part.contents.source} ({part.date})" for part in parts if part.date > today + _A_DAY]:
        outcome.notes.append(f"Check the date of {listed(early, most=3)}: it has not come yet.")
    return parts


def _seen_before(db: Database, part: _Part, choices: Choices, outcome: Outcome) -> bool:
    earlier = db.select(Imported, fingerprint=part.mark)
    again = [each for each in earlier if each.date == part.date or not part.date_known]
    is_event = isinstance(part.what, FileEvent)
    if isinstance(part.what, FileEvent) and _relabelled(db, part, part.what, earlier, choices, outcome):
        return True
    if earlier and not again and is_event:
        outcome.notes.append(f"{part.what.source} has the same results as {earlier[0].source}, of {earlier[0].date}.")
    # With leave to replace, it is compared with what is here now, which may have been changed since.
    if not again or (again[-1].date == part.date and (choices.replace or choices.replace_published)):
        return False
    if not is_event and choices.remove_missing and again[-1].date == part.date:
        return False
    result = f"Skipped: imported before, from {again[0].source}"
    if isinstance(part.what, FileEvent):
        outcome.items.append(events.item(part.what, again[0].date, result))
        if part.what.games and again[0].tournament and load_event(db, again[0].tournament).published:
            outcome.covered += 1
    else:
        outcome.items.append(lists.list_item(part.what, again[0].date, result))
    return True


def _relabelled(
    db: Database, part: _Part, event: FileEvent, earlier: list[Imported], choices: Choices, outcome: Outcome
) -> bool:
    """Results that are here under this name on another date, or given another name on this date, are put right."""
    if not (earlier and earlier[-1].tournament and part.date_known):
        return False
    held = db.get(Tournament, earlier[-1].tournament)
    if plain(held.name) == plain(event.name):
        relabelled = part.date not in (held.date, earlier[-1].date)
    else:
        relabelled = held.date == part.date and event.name == choices.name
    if not relabelled:
        return False
    result = f"Skipped: imported before, as {held.name} of {held.date}"
    if choices.replace:
        change_tournament(db, held.id, name=event.name, date=part.date)
        db.update(earlier[-1]._replace(date=part.date))
        result = f"Replaces {held.name} of {held.date}"
    outcome.items.append(events.item(event, part.date, result))
    return True


def _match(
    db: Database, parts: list[_Part], names: Names, outcome: Outcome, progress: Progress
) -> Mapping[Contents, Mapping[Person, int]]:
    """Lists go first, since they have names in full and clubs."""
    wanted: dict[Contents, dict[Person, int]] = defaultdict(dict)
    for date, what, contents, *_ in sorted(parts, key=lambda part: isinstance(part.what, FileEvent) or part.what.spare):
        if contents.rules and isinstance(what, FileList) and contents not in wanted:
            from tdapp.actions.importing.exchange import follow_officer

            follow_officer(db, contents, date, names, outcome)
        if isinstance(what, FileList):
            rows = [(row.person, row.row) for row in what.rows]
        else:
            rows = [(person, what.rows[number]) for number, person in what.people.items()]
        for person, row in rows:
            wanted[contents].setdefault(person, row)
    players = {}
    for n, (contents, people) in enumerate(wanted.items()):
        progress(0.2 * n / len(wanted))
        players[contents] = names.match(contents, people)
    return players


def _regrade(db: Database, regraded: Sequence[str], outcome: Outcome) -> None:
    for name in regraded:
        played = [load_event(db, id) for id in outcome.tournaments]
        found = [(event, p) for event in played for p, own in event.names.items() if name_key(own) == name_key(name)]
        if outcome.tournaments and len(found) != 1:
            cause = "plays in more than one of these tournaments" if found else "is not in the results"
            raise Refusal(f"{name} {cause}, so cannot be regraded.")
        for event, player in found:
            if not event.rules.regrading:
                raise Refusal(f"{name} cannot be regraded: the {event.rules.name} rules have no regrading.")
            if not status_before(event, player):
                outcome.notes.append(f"{name} is regraded, though not marked as provisional or historic.")
            if len(event.grades) < 2:
                outcome.notes.append(f"{name} is regraded, which needs other grades than the one in this file.")
            db.update(event.entry_of[player]._replace(regraded=True))


def _note_later_lists(db: Database, outcome: Outcome) -> None:
    """A list includes its own day's results, which surprises whoever meant it as the ratings before them."""
    last_listed = {entry.player: entry.date for entry in sorted(db.select(ListEntry), key=lambda entry: entry.date)}
    behind = {}
    for tournament in db.select(Tournament, id=outcome.tournaments if last_listed else []):
        entries = db.select(Entry, tournament=tournament.id)
        dates = [last_listed.get(entry.player, dt.date.min) for entry in entries]
        if 2 * len(later := [date for date in dates if date >= tournament.date]) > len(dates):
            behind[f"{tournament.name} ({tournament.date})"] = max(later)
    if behind:
        outcome.notes.append(
            f"The list of {max(behind.values())} is not earlier than {listed(list(behind), most=3)}. A list is taken "
            "to include the results up to its own day, so those games are not rated from it, and do not change the "
            "ratings on it. If it holds the ratings before play, it needs an earlier date."
        )
