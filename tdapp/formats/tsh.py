"""Files of tsh, the North American director's program: a `.t` file a grade, and a configuration."""

import datetime as dt
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import PurePath
from typing import NamedTuple

from tdapp.domain.careers import shown
from tdapp.domain.events import Event
from tdapp.domain.names import LONGEST_NAME, listed, plain, tidy
from tdapp.domain.standings import sides
from tdapp.domain.tournaments import Game, Kind, Tournament
from tdapp.errors import Refusal
from tdapp.formats.cells import quote, read_dates, readings
from tdapp.formats.contents import Contents, FileEvent, FileList, Listed, check_grade_size
from tdapp.formats.grids import BYE, Grid, GridRow, Roll, check_names, check_rounds, grids
from tdapp.formats.lists import checked

CONFIG = "config.tsh"
Lines = list[tuple[int, str]]
_USUAL_SPREAD = Tournament._field_defaults["bye_spread"]
_FIGURE = re.compile(r"[-+]?[0-9]{1,9}")
_DIVISION = re.compile(r"\s*division\s+(\S+)\s+([^\s#]+)", re.IGNORECASE)
# The configuration is Perl. Only a quoted literal is read from it.
_SETTING = re.compile(r"""\s*config\s+(\w+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)')\s*;?\s*(#.*)?$""")
_FILE_MARK = re.compile(r"\s*#(begin|end)_file\s+name=(.*)")


class _Row(NamedTuple):
    line: int
    name: str
    rating: int
    opponents: list[int | None]
    scores: list[int | None]
    fields: Mapping[str, list[str]]

    def figure(self, key: str, at: int = 0) -> int | None:
        word = next(iter(self.fields.get(key, [])[at:]), "")
        return int(word) if _FIGURE.fullmatch(word) else None

    def score(self, at: int) -> int | None:
        return self.scores[at] if at < len(self.scores) else None


def read_grades(contents: Contents, event: FileEvent, grades: Iterable[tuple[str, str, Lines]]) -> None:
    """Add a tournament from each grade's name, source and lines."""
    roll, ratings = Roll(contents, event), FileList(contents.source, spare=True)
    for name, source, lines in grades:
        _read_grade(contents, roll, ratings, name.upper() if len(name) <= 2 else name, source, lines)
    roll.close()
    contents.lists.append(ratings)


def read_config(
    contents: Contents,
    name: str,
    lines: Lines,
    beside: Callable[[str], tuple[str, Lines]],
    day_first: bool | None = None,
    dated: bool = False,
) -> None:
    """A configuration, or an archive that holds its grades too. `beside` gives the source and lines of a file."""
    source, settings, divisions = contents.source, {}, {}
    inside: dict[str, Lines] = {}
    part = None
    for number, line in lines:
        if mark := _FILE_MARK.match(line):
            part = inside.setdefault(mark[2].strip().lower(), []) if mark[1] == "begin" else None
            part = None if mark[2].strip().lower() == CONFIG else part
        elif part is not None:
            part.append((number, line))
        elif division := _DIVISION.match(line):
            divisions[division[2]] = division[1]
        elif setting := _SETTING.match(line):
            settings[setting[1]] = number, tidy(re.sub(r"\\(.)", r"\1", setting[2] or setting[3] or ""))
    divisions = divisions or {file: PurePath(file).stem for file in inside if file.endswith(".t")}
    if not divisions:
        raise Refusal(f"{source} names no grades: it should have lines such as “division a a.t”.")
    title, (row, when) = settings.get("event_name", (0, ""))[1], settings.get("event_date", (0, ""))
    event = FileEvent(source, title[:LONGEST_NAME] or name, named=bool(title))
    last_day = _last_day(when)
    if not dated or len(set(readings(last_day).values())) == 1:
        event.date = read_dates([(last_day, f"{source}, row {row}")], day_first).get(last_day)
    if when and not (event.date or dated):
        contents.damaged(
            source, row, f"{quote(when)} cannot be read as a date; give the last day yourself", "Dated today"
        )
    grades = (
        (grade, source, inside[file.lower()]) if file.lower() in inside else (grade, *beside(file))
        for file, grade in divisions.items()
    )
    read_grades(contents, event, grades)


def _last_day(text: str) -> str:
    """From '17-20 February 2023', 'February 17-20, 2023' or 'Jan 30 to Feb 2, 2023'."""
    tail = re.split(r"\s(?:to|and|[-–&])\s|–|(?<=\d)-(?=[A-Za-z]+ )", text[:80])[-1]
    ranged = re.sub(r"\b\d\d?(?:st|nd|rd|th)?\s?(?:[-–&/]|to|and)\s?(?=\d\d?(?!\d))", "", text[:80], count=1)
    return next((each for each in (tail, text, ranged) if readings(each)), text)


def _figures(words: list[str], what: str) -> list[int | None]:
    if wrong := [word for word in words if not _FIGURE.fullmatch(word)]:
        raise ValueError(f"{quote(wrong[0])} is not {what}")
    return [None if word == "00" else int(word) for word in words]


def _rows(contents: Contents, source: str, lines: Lines) -> list[_Row]:
    rows: list[_Row] = []
    for number, line in lines:
        first, scores, *others = [part.split() for part in (line.partition("#")[0] + ";").split(";")]
        if not (first or scores):
            continue
        check_grade_size(source, len(rows) + 1)
        at = next((n for n, word in enumerate(first) if _FIGURE.fullmatch(word)), len(first))
        check_rounds(source, number, max(len(first) - at - 1, len(scores)))
        row = _Row(number, " ".join(first[:at]), 0, [], [], {})
        try:
            if at == len(first):
                raise ValueError(f"{quote(row.name)} has no rating, so it is not a player's line")
            fields = {words[0]: words[1:] for words in others if words and words[0] != "password"}
            opponents = _figures(first[at + 1 :], "an opponent's number")
            row = _Row(number, row.name, int(first[at]), opponents, _figures(scores, "a score"), fields)
        except ValueError as cause:
            contents.damaged(source, number, cause, "Their games are left out")
        rows.append(row)
    return rows


def _read_grade(contents: Contents, roll: Roll, ratings: FileList, name: str, source: str, lines: Lines) -> None:
    event, rows = roll.event, _rows(contents, source, lines)
    if not rows:
        return
    played = [frozenset(n for n, other in enumerate(row.opponents, 1) if other) for row in rows]
    grid_rows = [GridRow(row.line, row.name, rounds) for row, rounds in zip(rows, played, strict=True)]
    grade, players, before = roll.enrol(source, name, grid_rows)
    for own, (row, player) in enumerate(zip(rows, players, strict=True), 1):
        if not player:
            continue
        team, prize_class = (tidy(" ".join(row.fields.get(key, [])))[:LONGEST_NAME] for key in ("team", "class"))
        left = before + max(played[own - 1], default=0) + 1 if "off" in row.fields else None
        event.entries[player] = event.entries[player]._replace(team=team, prize_class=prize_class, withdrawn_from=left)
        with suppress(ValueError):  # another country's ratings may be off our scale
            listing = Listed(event.people[player], row.line, row.rating or None, games=row.figure("lifeg") or None)
            ratings.rows.append(checked(listing))
        for at, other in enumerate(row.opponents):
            if other is None:
                continue
            opponent = BYE if other in (0, own) else players[other - 1] if 0 < other <= len(rows) else -1
            game, score = Game(0, grade, before + at + 1, None, player, None, id=row.line), row.score(at)
            if opponent == BYE:
                event.games.append(_unplayed(game, score if other in (0, own) else None))
            elif opponent is None:
                continue
            elif opponent < 0 or rows[other - 1].opponents[at : at + 1] != [own]:
                whom = rows[other - 1].name if opponent > 0 else f"player {other}, who is not in the grade"
                cause = f"only {event.people[player].name} records their game in round {at + 1} against {whom}"
                contents.damaged(source, row.line, cause)
            elif (score is None) != ((against := rows[other - 1].score(at)) is None):
                if against is None:
                    contents.damaged(
                        source, row.line, f"only {event.people[player].name} has a score in round {at + 1}"
                    )
            elif own < other:
                kind: Kind | None = None if score is None else "played"
                started = {1: 1, 2: 2}.get(row.figure("p12", at) or 0, 0)
                table = max(row.figure("board", at) or 0, 0) or None
                game = Game(0, grade, game.round, table, player, opponent, kind, kind, score, against, started)
                contents.add_game(event, game._replace(id=row.line), source)


def _unplayed(game: Game, spread: int | None) -> Game:
    kind: Kind = "bye" if spread is None or spread > 0 else "forfeit" if spread else "excused"
    return game._replace(kind=kind, spread=spread if spread and abs(spread) != _USUAL_SPREAD else None)


def write_tsh(event: Event) -> tuple[bytes, list[str]]:
    """A single-file archive, and warnings of what it cannot hold."""
    if not event.games:
        raise Refusal("There is no draw yet, so there is nothing to write.")
    # A name would end at a free-standing number.
    names = {p: re.sub(r"(?<!\S)([-+]?\d+)(?!\S)", r"(\1)", _safe(name)) for p, name in event.names.items()}
    warnings = check_names(event.names, names, "tsh")
    title = re.sub(r'(["\\$@])', r"\\\1", event.tournament.name)
    config, files = [f'config event_name = "{title}"', f'config event_date = "{_spelt(event.tournament.date)}"'], []
    taken: set[str] = set()
    for grid in grids(event, event.games):
        name = re.sub(r"[^a-z0-9]", "", plain(grid.grade.name)).title() or "Grade"
        name += str(len(taken) + 1) * (name in taken)
        taken.add(name)
        config.append(f"division {name} {name}.t")
        rows = [_line(event, grid, player, names[player]) for player in grid.numbers]
        files += [f"#begin_file name={name}.t", *rows, f"#end_file name={name}.t"]
    if zeros := [event.names[player] for player, career in event.before.items() if shown(career.rating) == 0]:
        warnings.append(f"In tsh 0 means unrated, so the rating of {listed(zeros)} is written as 1.")
    unplayed = [side for game in event.games if game.kind != "played" for side in sides(game, event.tournament)]
    if any(side.opponent for side in unplayed):
        warnings.append("tsh has no opponent for a game that was not played. Each player gets a line of their own.")
    if any(_unplayed(side.game, side.spread).kind != side.kind for side in unplayed):
        warnings.append(
            "tsh tells byes, forfeits and excused rounds apart only by spread, and here that is not enough."
        )
    return "\n".join([*config, *files, ""]).encode(), warnings


def _safe(text: str) -> str:
    return tidy(re.sub(r"[;#]", " ", text))


def _spelt(date: dt.date) -> str:
    return f"{date:%B} {date.day}, {date.year}"


def _line(event: Event, grid: Grid, player: int, name: str) -> str:
    games, entry, career = grid.row(player), event.entry_of[player], event.before[player]
    while games and games[-1] is None:
        games.pop()
    opponents, scores, starts, boards = [], [], [], []
    for game in games:
        side = next((each for each in sides(game, event.tournament) if each.player == player), None) if game else None
        other = game.other(player) if game and game.kind in (None, "played") else None
        opponents.append(grid.numbers[other] if other else 0)
        scores.append(str(side.spread if side.score is None else side.score) if side else "00" if game else "0")
        starts.append((1 if game.starter == player else 2) if game and other and game.started else 0)
        boards.append((game and game.table) or 0)
    while scores and scores[-1] == "00":
        scores.pop()
    given, _, surname = name.rpartition(" ")
    name = f"{surname}, {given}" if given and not re.search("[,(]", name) else name
    rating = 0 if career.rating is None else shown(career.rating) or 1
    fields: dict[str, Iterable[object]] = {f"{name:22} {rating:4}": opponents, "": scores}
    fields |= {"board": boards} if any(boards) else {}
    fields |= {"class": [_safe(entry.prize_class)]} if entry.prize_class else {}
    fields |= {"lifeg": [career.games]} if career.complete else {}
    fields |= {"off": [-event.tournament.forfeit_spread]} if entry.withdrawn_from else {}
    fields |= {"p12": starts} if any(starts) else {}
    fields |= {"team": [_safe(entry.team)]} if entry.team else {}
    return "; ".join(" ".join(map(str, [key, *values])).strip() for key, values in fields.items())
