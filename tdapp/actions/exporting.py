"""Write a tournament or the rating list for another person or program. Each gives warnings of what was lost."""

import datetime as dt
from collections.abc import Collection, Mapping
from pathlib import Path

from tdapp.actions.catalogue import Request, build_report
from tdapp.actions.lists import list_rows
from tdapp.domain.careers import Career, ListEntry, PublishedResult
from tdapp.domain.events import Event
from tdapp.domain.names import counted, listed, name_key
from tdapp.domain.players import Alias, Award, Player, Redirect
from tdapp.domain.rules import RuleSet
from tdapp.errors import Refusal
from tdapp.files import replacing
from tdapp.formats.nzasp import write_nzasp
from tdapp.formats.tou import write_tou
from tdapp.formats.tsh import write_tsh
from tdapp.reports.games import games_report
from tdapp.reports.model import long_date
from tdapp.reports.writing import write_report
from tdapp.store.careers import careers_as_at, load_rulebook
from tdapp.store.database import SUFFIX, Database
from tdapp.store.events import load_event
from tdapp.store.exchange import copy_rows, last_line_date

TOURNAMENT_FORMATS = {
    SUFFIX: "tdapp file, for the ratings officer",
    ".tou": "AuPair TOU",
    ".tsh": "tsh archive",
    ".xlsx": "Excel workbook",
    ".csv": "CSV",
}
LIST_FORMATS = {
    SUFFIX: "tdapp file, for a director",
    ".json": "NZASP list, for the website",
    ".xlsx": "Excel workbook",
    ".csv": "CSV",
}
_SENT = "fill the file for sending"  # the only change in a file that we wrote


def export_tournament(db: Database, id: int, path: Path) -> list[str]:
    suffix = _format(db, path, TOURNAMENT_FORMATS, "tournament")
    with db.reading():
        event = load_event(db, id)
        published = db.select(PublishedResult, tournament=id)
        if not (event.games or (published and suffix in (SUFFIX, ".xlsx", ".csv"))):
            cause = "is known only from published figures" if published else "has no draw yet"
            raise Refusal(f"{event.tournament.name} {cause}, so there are no games to write.")
        if suffix == SUFFIX:
            _send_tournament(db, event, published, path)
            unfinished = "The tournament is not finished, so the officer's database will not rate it yet."
            return [] if event.tournament.finished else [unfinished]
        players = db.select(Player, id=[result.player for result in published])
    if suffix in (".xlsx", ".csv"):
        warnings = write_report(games_report(event, published, players), path) + _lost_in_a_sheet(event)
    else:
        warnings = _write(path, *(write_tou if suffix == ".tou" else write_tsh)(event))
    if regraded := [event.names[entry.player] for entry in event.entries if entry.regraded]:
        warnings.append(f"The file cannot show regrading. Tell whoever rates it about {listed(regraded)}.")
    return warnings


def export_list(db: Database, path: Path, date: dt.date | None = None) -> list[str]:
    suffix, date = _format(db, path, LIST_FORMATS, "list"), date or dt.date.today()
    if not (rows := list_rows(db, date)):
        raise Refusal(f"Nobody had a rating on {long_date(date)}, so there is no list to write.", "date")
    if suffix == ".json":
        return _write(path, *write_nzasp(date, rows))
    if suffix != SUFFIX:
        return write_report(build_report(db, "all-ratings", Request(as_at=date)), path)
    with db.reading():
        # Dated when it last changed, so that it feeds even a tournament held on the day that it is sent.
        date = last_line_date(db, date)
        rows, careers = list_rows(db, date), careers_as_at(db, date)
        ranked = {row.player for row in rows if row.rank}
        # Whoever is off the lists may still turn up, and must not come back as a stranger.
        with _file_of(db, db.select(Player), careers, date, ranked) as file:
            file.copy_to(path)
    return []


def _format(db: Database, path: Path, formats: Mapping[str, str], what: str) -> str:
    if (suffix := path.suffix.lower()) not in formats:
        raise Refusal(f"{path.name}: for a {what}, end the name with one of {', '.join(formats)}.", "path")
    if suffix == SUFFIX and path.is_file() and path.stat().st_size:
        _check_replaceable(db, path)
    return suffix


def _check_replaceable(db: Database, path: Path) -> None:
    """An earlier export may be written over, but never a database that someone has worked in."""
    if db.path and db.path.exists() and path.samefile(db.path):
        raise Refusal(f"{path.name} is the database itself. Choose another name.", "path")
    with Database.open(path, upgrade=False) as other:
        if any(entry.label != _SENT for entry in other.journal.entries()):
            raise Refusal(f"{path.name} is a database with work in it. Choose another name.", "path")


def _write(path: Path, content: bytes, warnings: list[str]) -> list[str]:
    with replacing(path) as draft:
        draft.write_bytes(content)
    return warnings


def _lost_in_a_sheet(event: Event) -> list[str]:
    own = sum(game.spread is not None for game in event.games)
    return [f"The sheet leaves out the special spread of {counted(own, 'unplayed game')}."] if own else []


def _send_tournament(db: Database, event: Event, published: list[PublishedResult], path: Path) -> None:
    """With the entrants' namesakes, so that the officer's database can tell that they are other people."""
    ids = set(event.players) | {result.player for result in published}
    everyone = db.select(Player)
    keys = {name_key(player.name) for player in everyone if player.id in ids}
    ids |= {alias.player for alias in db.select(Alias) if name_key(alias.name) in keys}
    players = [player for player in everyone if player.id in ids or name_key(player.name) in keys]
    rows = [event.tournament, *event.grades, *event.entries, *event.games, *event.high_words, *published]
    with _file_of(db, players, event.before, event.tournament.date - dt.timedelta(days=1), (), rows) as file:
        file.copy_to(path)


def _file_of(
    db: Database,
    players: list[Player],
    careers: Mapping[int, Career],
    date: dt.date,
    ranked: Collection[int],
    more: Collection[tuple[object, ...]] = (),
) -> Database:
    """A database in memory that holds the rules, these players with their figures as at `date`, and `more`."""
    ids, file = [player.id for player in players], Database.in_memory(load_rulebook(db))
    entries = []
    for seed, player in enumerate(sorted(careers, key=lambda player: careers[player].list_order), 1):
        if (career := careers[player]).rating is not None:
            # Counts that began part-way through a career would make an established player provisional.
            counts = (career.wins, career.games) if career.complete or (career.games and not career.established) else ()
            wins, games = counts or (None, None)
            provisional = games is None and not career.established
            entries.append(
                ListEntry(
                    player, date, career.rating, wins, games, provisional, career.last_active, player in ranked, seed
                )
            )
    with file.change(_SENT):
        copy_rows(file, [*db.select(RuleSet), *players, *more])
        copy_rows(file, [*db.select(Alias, player=ids), *db.select(Redirect, player=ids)])
        copy_rows(file, [award for award in db.select(Award, player=ids) if award.date <= dt.date.today()])
        file.insert_all(entries)
    return file
