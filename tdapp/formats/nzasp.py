"""The JSON list from which New Zealand's national website is built."""

import datetime as dt
import json
from collections.abc import Sequence

from tdapp.domain.lists import ListRow
from tdapp.domain.names import is_bye
from tdapp.errors import Refusal
from tdapp.formats.cells import number, read_dates, whole
from tdapp.formats.contents import Contents, FileList, Listed, person_named
from tdapp.formats.headings import heading_key
from tdapp.formats.lists import add_rows, award_in, checked, with_status

_NEW_SEED = 9999


def read_nzasp(contents: Contents, text: str, day_first: bool | None = None, dated: bool = False) -> None:
    """A row is an item's place in the list."""
    source = contents.source
    try:
        whole_file = json.loads(text)
    except json.JSONDecodeError as error:
        raise Refusal(f"{source}, row {error.lineno}: the JSON is damaged or cut short ({error.msg}).") from error
    except (RecursionError, ValueError) as error:
        raise Refusal(f"{source} is not an NZASP list.") from error
    top = {heading_key(key): value for key, value in whole_file.items()} if isinstance(whole_file, dict) else {}
    if not isinstance(items := top.get("list"), list):
        raise Refusal(f"{source} is not an NZASP list, which has a Date and a List.")
    when = str(top.get("date", ""))
    found = FileList(source, read_dates([(when, source)], day_first).get(when))
    if not (found.date or dated):
        contents.damaged(source, 0, "the list has no date that can be read", "Dated today")
    rows = []
    for row, item in enumerate(items, 1):
        pairs = item.items() if isinstance(item, dict) else ()
        cells = {heading_key(key): str(value) for key, value in pairs if value is not None}
        try:
            if not is_bye(cells.get("name", "")):
                rows.append((number(cells.get("seed", "")) or row, _listed(row, cells)))
        except ValueError as cause:
            contents.damaged(source, row, cause)
    add_rows(contents, source, found, [entry for _, entry in sorted(rows, key=lambda pair: pair[0])])
    contents.lists.append(found)


def _listed(row: int, cells: dict[str, str]) -> Listed:
    person, status = person_named(cells.get("name", ""), cells.get("club", "")), cells.get("status", "")
    if (rating := number(cells.get("rating", ""))) is None:
        raise ValueError(f"{person.name} has no Rating")
    wins, games = number(cells.get("wins", "")), whole(cells.get("games", ""))
    if games == 0 and rating and not status:  # established by a list that gave no counts
        wins = games = None
    entry = Listed(
        person, row, rating, wins, games,
        current=cells.get("current", "true").lower() not in ("false", "0", "no"),
        ranked=bool(number(cells.get("ranking", ""))),
        award=award_in(cells.get("lifetimeaward", "")),
    )  # fmt: skip
    return checked(with_status(entry, status))


def write_nzasp(date: dt.date, rows: Sequence[ListRow]) -> tuple[bytes, list[str]]:
    def item(row: ListRow) -> dict[str, object]:
        fields = {
            "Name": row.name,
            "LifetimeAward": row.award and f"({row.award})",
            "Rating": row.rating,
            "RatingChange": None if row.change is None else f"( {row.change:{'+' if row.change else ''}} )",
            "Seed": row.seed,
            "LastSeed": row.last_seed or _NEW_SEED,
            "EqualSeed": f"(={row.equal})" if row.equal else None,
            "Status": row.status and f"({row.status})",
            "Current": row.current,
            "Ranking": row.rank,
            "Wins": int(row.wins) if row.wins == int(row.wins) else row.wins,
            "Games": row.games,
            # A half goes to the even side, as on the list of 2024. Those up to 2022 rounded it up.
            "PercentText": f"{round(100 * row.wins / row.games) if row.games else 0}%",
            "Club": row.club,
        }
        return {key: value for key, value in fields.items() if value not in (None, "")}

    content = {"Date": f"as at {date:%A}, {date.day} {date:%B %Y}", "List": list(map(item, rows))}
    incomplete = "Some career totals count only the games in this database, and the file cannot mark which."
    warnings = [] if all(row.complete for row in rows) else [incomplete]
    return json.dumps(content, indent=1, ensure_ascii=False).encode() + b"\n", warnings
