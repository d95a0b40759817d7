"""AuPair's TOU files, the exchange format of the world body."""

import datetime as dt
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

from tdapp.domain.events import Event
from tdapp.domain.names import LONGEST_NAME, counted, name_key, plain, tidy
from tdapp.domain.tournaments import Game, HighWord, Kind
from tdapp.errors import Refusal
from tdapp.formats.cells import readings
from tdapp.formats.contents import Contents, FileEvent, check_grade_size
from tdapp.formats.grids import BYE, Grid, GridRow, Roll, check_names, check_rounds, grids, numbered_lines

NAME_WIDTH = 20
HEADER = re.compile(r"\*[A-Za-z] ?(\d{1,4}[./-] ?\d{1,2}[./-] ?(?:\d{4}|\d{1,2}))(.*)")
_FIGURE = re.compile(r"(\+|[12]?-)?[0-9]{1,9}")
_RUN_ON = re.compile(r"(?<=[^\W\d_])(?=[0-9]{3,4}$)")  # a full-width name with no space before its first score
_END = re.compile(r"\*+\s*END OF FILE", re.IGNORECASE)
_BYE_KINDS: tuple[Kind, ...] = ("forfeit", "excused", "bye")  # by result digit
_BYE_CODES = {"bye": "2001", "excused": "1000", "forfeit": "0000"}


class _Side(NamedTuple):
    """One round of a row."""

    result: int  # 2 a win, 1 a tie, 0 a loss
    score: int
    opponent: int
    started: bool


_UNREADABLE = _Side(0, 0, -1, False)


class _Row(NamedTuple):
    line: int
    name: str
    sides: list[_Side]


def read_tou(contents: Contents, text: str, mends: Mapping[int, list[str]], dated: bool = False) -> None:
    """`dated` says that the user has given a date, so that the file's own need not be readable."""
    source = contents.source
    grades: dict[tuple[dt.date | None, str], list[tuple[str, list[tuple[int, str]]]]] = {}
    current, day, ended = None, None, True
    for number, line in numbered_lines(source, text, mends):
        if header := HEADER.match(line.strip()):
            dates = readings(header[1])
            date = dates.get(True) or next(iter(dates.values()), None)
            if ended or date != day:  # Woogles repeats the header before each grade
                if not (date or dated):
                    contents.damaged(source, number, f"{header[1]} is not a date", "Dated today")
                title = tidy(header[2])[:LONGEST_NAME] or PurePath(source).stem
                current, day, ended = grades.setdefault((date, title), []), date, False
        elif _END.match(line.strip()):
            ended = True
        elif current is not None and line.lstrip().startswith("*"):
            current.append((line.strip(" \t*"), []))
            ended = False
        elif current is not None and not ended and (current or line.strip()):
            if not current:
                current.append(("", []))
            current[-1][1].append((number, line))
            check_grade_size(source, len(current[-1][1]) // 2 - 1)  # at once, with room for blank lines
    if not grades:
        raise Refusal(f"{source} is not a TOU file: it should begin with a line such as *M07.03.2026 Spring Open.")
    for (date, title), sections in grades.items():
        roll = Roll(contents, FileEvent(source, title, date, named=True))
        for name, lines in sections:
            _read_grade(contents, roll, name, lines)
        roll.close()


def _split(line: str) -> tuple[str, list[str]]:
    """The name, and the figures at the end. Many files are off the grid, so columns are not counted."""
    words = re.sub(r"\+ *(?=[0-9])", " +", line).split()
    at = len(words)
    while at and _FIGURE.fullmatch(words[at - 1]):
        at -= 1
    if (len(words) - at) % 2 and at and len(parts := _RUN_ON.split(words[at - 1])) == 2:
        words[at - 1 : at] = parts
    return " ".join(words[:at]), words[at:]


@lru_cache(maxsize=1 << 16)
def _side(score: str, opponent: str) -> _Side | None:
    if "+" in score or "-" in opponent or ("-" not in score and int(score) > 2999):
        return None
    digit, minus, size = score.partition("-")
    if minus:
        result, points = int(digit or 0), -int(size)
    else:
        result, points = (2, int(score) - 2000) if 1900 < int(score) < 2000 else divmod(int(score), 1000)
    return _Side(result, points, int(opponent), opponent.startswith("+"))


def _rows(contents: Contents, lines: list[tuple[int, str]]) -> tuple[list[_Row], tuple[str, int] | None]:
    """The players' rows, and the text and score of the high-word line."""
    rows: list[_Row] = []
    high_word, opened = None, False
    for number, line in lines:
        if not tidy(line):
            continue
        name, figures = _split(line)
        check_rounds(contents.source, number, len(figures) // 2)
        first, opened = not opened, True
        # After a blank line, which may itself be the high-word line, a bare name is a player with no games.
        if first and (not name or len(figures) == 1 or (not figures and number == lines[0][0])):
            high_word = (name, int(figures[0])) if name and figures and figures[0].isdecimal() else None
            continue
        if not (rows or name or any(map(int, filter(str.isdecimal, figures)))):
            continue
        if mistyped := re.search(r" [-+]?\d{3,4} .*\d", name):
            name, figures = name[: mistyped.start()], []
            cause = f"{name[:40]} has something other than figures among the results"
            contents.damaged(contents.source, number, cause, "Their games are left out")
        elif len(figures) % 2 and all(
            each.strip("+").isdecimal() and int(each) <= len(lines) for each in figures[2::2]
        ):
            name = f"{name} {figures.pop(0)}"
        sides = list(map(_side, figures[::2], figures[1::2])) + [None] * (len(figures) % 2)
        for round in (n for n, side in enumerate(sides, 1) if side is None):
            cause = f"round {round} of {name[:40]} is not a score and an opponent's number"
            contents.damaged(contents.source, number, cause)
        rows.append(_Row(number, name.partition("@")[0], [side or _UNREADABLE for side in sides]))
    check_grade_size(contents.source, len(rows))
    return rows, high_word


def _read_grade(contents: Contents, roll: Roll, name: str, lines: list[tuple[int, str]]) -> None:
    rows, high_word = _rows(contents, lines)
    if not rows:
        return
    source, event = contents.source, roll.event
    met: dict[tuple[int, int], list[int]] = defaultdict(list)  # the columns in which one row names another
    grid_rows = []
    for own, row in enumerate(rows, 1):
        for column, side in enumerate(row.sides):
            if side is not _UNREADABLE:
                met[own, side.opponent].append(column)
        rounds = frozenset(n for n, side in enumerate(row.sides, 1) if side.opponent not in (0, own))
        grid_rows.append(GridRow(row.line, row.name, rounds))
    grade, players, before = roll.enrol(source, name, grid_rows)
    full = max(len(row.sides) for row in rows)

    for (own, other), columns in met.items():
        row, player = rows[own - 1], players[own - 1]
        opponent = BYE if other in (0, own) else players[other - 1] if other <= len(rows) else -1
        if not player or opponent is None:
            continue
        answers = met.get((other, own), [])
        for k, column in enumerate(columns):
            side = row.sides[column]
            if opponent == BYE:
                kind = _BYE_KINDS[side.result]
                event.games.append(Game(0, grade, before + column + 1, None, player, None, kind, id=row.line))
            elif k >= len(answers):
                whom = rows[other - 1].name.strip() if opponent > 0 else f"player {other}, who is not in the grade"
                cause = f"only {row.name.strip()} records their game in round {column + 1} against {whom}"
                contents.damaged(source, row.line, cause)
            elif own < other:
                reply = rows[other - 1].sides[answers[k]]
                # A short row has slid to the left, so a full one knows the round better.
                round = before + 1 + (column if len(row.sides) == full else max(column, answers[k]))
                started = 0 if side.started == reply.started else 1 if side.started else 2
                scores = side.score, reply.score
                game = Game(0, grade, round, None, player, opponent, "played", "played", *scores, started, id=row.line)
                _add_played(contents, event, game, side, reply)

    if high_word:
        who, _, word = high_word[0].rpartition(" ")
        for player in [p for row, p in zip(rows, players, strict=True) if p and name_key(row.name) == name_key(who)][
            :1
        ]:
            event.high_words.append(HighWord(0, grade, player, tidy(word).upper(), high_word[1]))


def _add_played(contents: Contents, event: FileEvent, game: Game, side: _Side, reply: _Side) -> None:
    due = (side.score > reply.score) + (side.score >= reply.score)
    if due != 1 and (side.result, reply.result) == (2 - due, due):
        contents.damaged(contents.source, game.id, f"the winner has the lower score: {event.describe(game)}")
        return
    if (side.result, reply.result) != (due, 2 - due):
        contents.note(contents.source, game.id, f"{event.describe(game)} has the wrong result marks; the scores count")
    contents.add_game(event, game, contents.source)


def write_tou(event: Event) -> tuple[bytes, list[str]]:
    """The file, and warnings of what it cannot hold."""
    names = {player: _ascii(name)[:NAME_WIDTH].strip() for player, name in event.names.items()}
    warnings = check_names(event.names, names, "TOU")
    games = [game for game in event.games if game.kind and game.round in event.rounds_begun(game.grade)]
    if not any(game.kind == "played" for game in games):
        raise Refusal("No game has been played yet, and a TOU file holds only results.")
    lines = [f"*M{event.tournament.date:%d.%m.%Y} {_ascii(event.tournament.name)}"]
    for grid in grids(event, games):
        if len(grid.numbers) > 999:
            raise Refusal("A TOU file has room for 999 players in a grade.")
        lines += [f"*{_ascii(grid.grade.name) or grid.grade.position + 1}", _high_word(event, grid, names)]
        for player in grid.numbers:
            lines.append(f"{names[player]:{NAME_WIDTH}}" + "".join(_cell(grid, player, g) for g in grid.row(player)))
    if out := len(event.outstanding()):
        warnings.append(f"It leaves out {counted(out, 'game')} with no result yet.")
    if any(game.kind != "played" for game in games):
        warnings.append(
            "TOU has no marks for forfeits and excused rounds, and no spread for byes. Each is written as a bye "
            "that was won, lost or void, with no opponent."
        )
    if any(score is not None and score <= 2 for game in games for score in (game.score, game.opponent_score)):
        warnings.append("New Zealand's ratings program will take a real score of 2 or less for a bye.")
    return "\r\n".join([*lines, "*** END OF FILE ***", ""]).encode("ascii"), warnings


def _ascii(text: str) -> str:
    def letter(old: str) -> str:
        new = old if old.isascii() else plain(old).encode("ascii", "ignore").decode()
        return new.upper() if old.isupper() else new

    return tidy(re.sub(r"[@*+]", " ", "".join(map(letter, unicodedata.normalize("NFC", text)))))


def _high_word(event: Event, grid: Grid, names: Mapping[int, str]) -> str:
    words = [word for word in event.high_words if word.grade == grid.grade.id]
    best = max(words, key=lambda word: word.score, default=None)
    return f"{names[best.player]:{NAME_WIDTH}}{' ' + _ascii(best.word):16}{best.score:4}" if best else f"{0:39}"


def _cell(grid: Grid, player: int, game: Game | None) -> str:
    if game is None or game.score is None or game.opponent_score is None or game.opponent is None:
        return f" {_BYE_CODES[(game and game.kind_for(player)) or 'excused']}{grid.numbers[player]:4}"
    own, other = (game.score, game.opponent_score) if player == game.player else (game.opponent_score, game.score)
    digit = "2" if own > other else "1" if own == other else ""
    code = f"{digit}{own:03}" if digit else str(own)
    if len(code) > 4 or own > (900 if digit == "1" else 999):
        raise Refusal(f"A TOU file has no room for the score of {own} in round {game.round}.")
    opponent = grid.numbers[game.opponent if player == game.player else game.player]
    return f" {code:>4}{'+' * (game.starter == player) + str(opponent):>4}"
