"""Spreadsheets of people: rating lists, entries, and published history."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence

from tdapp.domain.careers import HIGHEST_RATING, PublishedResult
from tdapp.domain.names import is_bye, name_key, plain, tidy
from tdapp.formats.cells import number, read_dates, readings, whole
from tdapp.formats.contents import Contents, FileEvent, FileList, Listed, cell_text, person_named
from tdapp.formats.headings import recognise
from tdapp.formats.results import no_date, tournament_keys
from tdapp.formats.sheets import Sheet, is_total

LIST_FIELDS = ("rating", "club", "status", "wins", "games", "rank", "last_played", "grade")
HISTORY_NEEDED = ("games", "wins", "new_rating")
HISTORY_OPTIONAL = ("old_rating", "grade", "place", "date", "tournament")
_MOST_CAREER_GAMES = 1_000_000
_AWARD = re.compile(r"\((GM|E)\)\s*$", re.IGNORECASE)
_AS_AT = re.compile(r"\bas (?:at|of)\b(.*)", re.IGNORECASE)
_REMARK = re.compile(r"^\W*$|^\s*[#*]|:|(\S+\s+){7}")  # with no figure beside it, this is no name


def read_list(contents: Contents, sheets: Sequence[Sheet], day_first: bool | None = None, rated: bool = True) -> None:
    """Add the sheets as one list. Unless it is meant to be `rated`, it may have names alone."""
    found = FileList(contents.source)
    for sheet in sheets:
        columns, rows = sheet.columns, list(_named(sheet, *LIST_FIELDS))
        dates = read_dates({cells[6]: sheet.where(row) for row, _, cells in reversed(rows)}.items(), day_first)
        titles = " ".join(cell for row in sheet.top[: sheet.heading_row] for cell in row)
        found.date = found.date or (readings(as_at[1]).get(None) if (as_at := _AS_AT.search(titles)) else None)
        if rated and rows and not any(cells[0].strip() for _, _, cells in rows):
            cause = "the Rating column is empty" if "rating" in columns else "there is no column headed Rating"
            contents.damaged(sheet.source, sheet.heading_row, cause, "Everyone is taken as unrated")
        listed = []
        for row, name, (rating, club, status, wins, games, rank, last, grade) in rows:
            try:
                entry = Listed(
                    person_named(name, club), row, number(rating), number(wins), whole(games),
                    current=True if "status" in columns else None,
                    ranked=any(map(str.isdecimal, rank)) if "rank" in columns else None,
                    last_played=dates.get(last), award=award_in(name), grade=cell_text(grade),
                )  # fmt: skip
                if last not in dates and any(map(str.isdecimal, last)):
                    raise ValueError(no_date(last))
                listed.append(checked(with_status(entry, status)))
            except ValueError as cause:
                contents.damaged(sheet.source, row, cause)
        add_rows(contents, sheet.source, found, listed)
    contents.lists.append(found)


def award_in(text: str) -> str:
    return found[1].upper() if (found := _AWARD.search(text)) else ""


def with_status(entry: Listed, status: str) -> Listed:
    words = re.findall(r"[a-z]+", re.sub(r"\bno[nt][ -]*\w+", "", status.lower()))
    return entry._replace(
        provisional=words == ["p"] or any(word.startswith("prov") for word in words),
        current=False if any(word.startswith(("hist", "inactive")) for word in words) else entry.current,
        games=0 if entry.games is None and words == ["new"] else entry.games,
    )


def checked(entry: Listed) -> Listed:
    """Raises ValueError for impossible figures. Without games behind it, a rating of 0 means unrated."""
    _check_figures(entry.person.name, entry.rating, entry.wins, entry.games)
    return entry if entry.rating or entry.games else entry._replace(rating=None)


def add_rows(contents: Contents, source: str, found: FileList, rows: Sequence[Listed]) -> None:
    """Namesakes need different clubs. Anyone else who is listed again is taken once."""
    seen = {(name_key(entry.person.name), plain(entry.person.club)): entry for entry in found.rows}
    for entry in rows:
        name = entry.person.name
        first = seen.setdefault((name_key(name), plain(entry.person.club)), entry)
        if first is entry:
            found.rows.append(entry)
            if entry.rating is None and entry.games:
                contents.note(source, entry.row, f"{name} has games but no rating, and is taken as unrated")
            if entry.rating is not None and entry.rating < 100 and entry.games is None:
                contents.note(source, entry.row, f"{name} has a rating of only {entry.rating:g}, which is kept")
        elif first[2:5] != entry[2:5]:
            cause = f"{name} is also in row {first.row}, with other figures; give each namesake a different club"
            contents.damaged(source, entry.row, cause)


def read_history(contents: Contents, sheets: Sequence[Sheet], name: str, day_first: bool | None = None) -> None:
    """Add each tournament's published figures."""
    events: dict[tuple[str, dt.date | None], FileEvent] = {}
    for sheet in sheets:
        sheet.require(*HISTORY_NEEDED)
        keys = tournament_keys(sheet, name, day_first)
        for row, who, cells in _named(sheet, *HISTORY_NEEDED, *HISTORY_OPTIONAL):
            try:
                if (key := keys.get(cells[-2:])) is None:
                    raise ValueError(no_date(cells[-2]))
                person, games, wins = person_named(who), whole(cells[0]) or 0, number(cells[1])
                rating, old, place = number(cells[2]), number(cells[3]), whole(cells[5].strip("=stndrh "))
                if rating is None or (games and wins is None):
                    raise ValueError(f"{person.name} has no {'new rating' if rating is None else 'count of wins'}")
                _check_figures(person.name, rating, wins, games)
                _check_figures(person.name, old)
                if key not in events:
                    events[key] = FileEvent(contents.source, *key, named=bool(cells[-1].strip()))
                event = events[key]
                count = len(event.people)
                if (player := event.player(person, row)) <= count:
                    raise ValueError(f"{person.name} is in {event.name} twice (also row {event.rows[player]})")
                result = PublishedResult(0, player, games, wins or 0.0, rating, old, cell_text(cells[4]), place)
                event.published.append(result)
            except ValueError as cause:
                contents.damaged(sheet.source, row, cause)
    contents.events += events.values()


def with_headings(sheet: Sheet) -> Sheet:
    """A list of entrants, given headings if it has none: a name, then in any order a rating, a club and a grade."""
    if sheet.columns.keys() & {"player", "surname", "rating"} or sheet.chosen is not None:
        return sheet
    headings = ["Name", "Rating", "Club", "Grade"]

    def arranged(row: list[str]) -> list[str]:
        cells = [cell for cell in map(tidy, row) if cell]
        while cells and not any(map(str.isalpha, cells[0])):
            del cells[0]  # a serial number
        if not cells:
            return []
        name, *rest = cells
        if rest and " " not in name and len(rest[0]) > 2 and not _is_figure(rest[0]):
            name = f"{name}, {rest.pop(0)}"  # the comma of "Able, Ann" was taken for a separator
        name = re.sub(r"^(\d+[.)]?|[-•*])\s+", "", name)
        if ending := re.fullmatch(r"(.*\S)\s+\(?(\d{3,4})\)?", name):
            name, rest = ending[1], [ending[2], *rest]
        words = [cell for cell in rest if not _is_figure(cell) and "@" not in cell]
        kinds = filter(_is_figure, rest), (w for w in words if len(w) > 2), (w for w in words if len(w) <= 2)
        return [name, *(next(kind, "") for kind in kinds)]

    rows = [arranged(row) for row in sheet.read()]
    return Sheet(sheet.source, rows.__iter__, chosen=recognise(headings), given_headings=headings)


def _is_figure(text: str) -> bool:
    return text[0].isdecimal() and not any(map(str.isalpha, text))


def _named(sheet: Sheet, *fields: str) -> Iterator[tuple[int, str, tuple[str, ...]]]:
    """Each row's number, name and other cells. The name may be in two columns."""
    if not {"given", "surname"} <= sheet.columns.keys():
        sheet.require("player")
    for row, (name, given, surname, *cells) in sheet.records("player", "given", "surname", *fields):
        if surname.strip() and not name_key(name).endswith(name_key(surname)):
            name = f"{given or name} {surname}"
        remark = _REMARK.search(name[:300]) and not any(map(str.isdecimal, cells[0]))
        if not (remark or is_bye(name) or is_total(name)):
            yield row, name, tuple(cells)


def _check_figures(name: str, rating: float | None, wins: float | None = None, games: int | None = None) -> None:
    if rating is not None and not 0 <= rating < HIGHEST_RATING + 1:
        raise ValueError(f"{name} cannot have a rating of {rating:g}: ratings run from 0 to {HIGHEST_RATING}")
    if games is not None and not 0 <= games <= _MOST_CAREER_GAMES:
        raise ValueError(f"{name} cannot have played {games} games")
    if wins is not None and not 0 <= wins <= (_MOST_CAREER_GAMES if games is None else games):
        raise ValueError(f"{name} cannot have {wins:g} wins" + ("" if games is None else f" from {games} games"))
