"""Many tournaments' games, read straight into columns for the models. Each distinct cell is read only once."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, count, islice, repeat
from operator import add, itemgetter
from pathlib import Path

import numpy as np

from tdapp.analysis.games import Flags, Floats, Games, Ints
from tdapp.domain.names import counted, is_bye, name_key, plain, tidy
from tdapp.errors import Refusal
from tdapp.formats.cells import quote, read_dates, whole
from tdapp.formats.headings import heading_key
from tdapp.formats.sheets import Sheet, is_total, read_sheets

_FIELDS = ("player", "opponent", "score", "opponent_score", "date", "tournament", "started")
_BLANK, _BYE = -1, -2
_LONGEST_PAUSE, _LONGEST_TOURNAMENT = 2, 14  # days
_MOST_LISTED = 20
_MIXER = 0x5851F42D4C957F2D  # Knuth's multiplier, which spreads a game's figures over 64 bits


def read_games(path: Path, skip_damaged: bool = False, day_first: bool | None = None) -> tuple[Games, list[str]]:
    """The played games, and notes of what was left out."""
    reader = _Reader(day_first)
    columns = [reader.read(sheet) for sheet in read_sheets(path)]
    title, day, player, opponent, result, score, against, started = map(np.concatenate, zip(*columns, strict=True))
    tournaments, tournament, day = _tournaments([each or path.stem for each in reader.titles], title, day)
    names = reader.names
    games, lone = _once_each(
        Games(names, tournaments, tournament, day, player, opponent, result, score, against, started)
    )
    for n in range(min(len(lone), _MOST_LISTED)):
        sides = f"{names[lone.player[n]]} {lone.score[n]:g}, {names[lone.opponent[n]]} {lone.against[n]:g}"
        reader.damage.append(f"{path.name}, {tournaments[lone.tournament[n]]}: only one side records {sides}.")
    notes = reader.damage[:_MOST_LISTED]
    if more := reader.damaged + len(lone) - len(notes):
        notes.append(f"And {counted(more, 'more row')}.")
    if notes and not skip_damaged:
        raise Refusal("\n".join([*notes, "Mend the file, or give --skip-damaged to leave those games out."]))
    return games.in_order(), [f"Left out: {note}" for note in notes]


class _Reader:
    def __init__(self, day_first: bool | None) -> None:
        self.names: list[str] = []
        self.titles: list[str] = []
        self.damage: list[str] = []
        self.damaged = 0
        self._day_first = day_first
        self._players: dict[str, int] = {}
        self._events: dict[str, int] = {}

    def read(self, sheet: Sheet) -> tuple[Ints, Ints, Ints, Ints, Floats, Floats, Floats, Floats]:
        sheet.require("player", "opponent")
        winner_first = heading_key(sheet.headings[sheet.columns["player"]]).startswith("winner")
        scored = not winner_first or bool(sheet.columns.keys() & {"score", "opponent_score"})
        if scored:
            sheet.require("score", "opponent_score")
        cells = _Cells(sheet)
        number = cache(self._player)
        player, opponent = (cells.read(field, number, _BYE).astype(np.intp) for field in ("player", "opponent"))
        score, against = cells.read("score", _score), cells.read("opponent_score", _score)
        day = cells.days(self._day_first)
        unplayed = np.isnan(score) & np.isnan(against) if scored else opponent == _BLANK
        nameless = (player == _BLANK) & (opponent == _BLANK)  # such as a row of totals
        wanted = (player != _BYE) & (opponent != _BYE) & ~unplayed & ~nameless
        faults: list[tuple[Flags, str, str]] = [
            ((player == _BLANK) | (opponent == _BLANK), "a name is missing", ""),
            (player == opponent, "{} is on both sides", "player"),
            (np.isinf(score), "{} is not a score", "score"),
            (np.isinf(against), "{} is not a score", "opponent_score"),
            (np.isnan(score) != np.isnan(against), "a score is missing", ""),
            ((score < against) & winner_first, "the winner, {}, has the lower score", "player"),
            (day == 0, "{} is not a date", "date"),
        ]
        for rows, cause, field in faults:
            found = np.flatnonzero(rows & wanted)
            self.damaged += len(found)
            for n in found[:_MOST_LISTED].tolist():
                self.damage.append(f"{cells.where(n)}: {cause.format(field and quote(cells.text(field, n)))}.")
            wanted &= ~rows
        starter = cells.read("started", lambda text: self._players.get(name_key(text), _BLANK))
        started = (starter == player).astype(float) - (starter == opponent)
        title = cells.read("tournament", self._title).astype(np.intp)
        score, against = np.nan_to_num(score[wanted]), np.nan_to_num(against[wanted])
        result = (np.sign(score - against) + 1) / 2 if scored else np.ones(len(score))
        return title[wanted], day[wanted], player[wanted], opponent[wanted], result, score, against, started[wanted]

    def _player(self, text: str) -> int:
        if not (key := name_key(text)):
            return _BLANK
        return _BYE if is_bye(text) or is_total(text) else _numbered(key, text, self._players, self.names)

    def _title(self, text: str) -> int:
        return _numbered(plain(tidy(text)), text, self._events, self.titles)


class _Cells:
    """A sheet's cells, each as the number of its text."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet, columns = sheet, sheet.columns
        fields = [field for field in _FIELDS if field in columns]
        numbers: dict[str, int] = defaultdict(count().__next__)
        blank = numbers[""]
        rows: Iterator[list[str]] = islice(sheet.read(), sheet.heading_row, None)
        padded = map(add, rows, repeat([""] * (max(columns.values()) + 1)))
        cells = chain.from_iterable(map(itemgetter(*(columns[field] for field in fields)), padded))
        found = np.fromiter(map(numbers.__getitem__, cells), np.int32).reshape(-1, len(fields))
        self._columns = dict.fromkeys(_FIELDS, np.full(len(found), blank)) | dict(zip(fields, found.T, strict=True))
        self._texts = list(numbers)

    def where(self, n: int) -> str:
        return self._sheet.where(self._sheet.heading_row + 1 + n)

    def text(self, field: str, n: int) -> str:
        return tidy(self._texts[self._columns[field][n]])

    def read(self, field: str, meaning: Callable[[str], float], repeated_heading: float = 0) -> Floats:
        column, meanings = self._columns[field], np.zeros(len(self._texts))
        heading = self._sheet.headings[self._sheet.columns[field]] if repeated_heading else None
        used = np.flatnonzero(np.bincount(column))
        texts = (self._texts[n] for n in used.tolist())
        meanings[used] = [repeated_heading if text == heading else meaning(text) for text in texts]
        return meanings[column]

    def days(self, day_first: bool | None) -> Ints:
        """0 for what is no date. A sheet with no dates at all is today's."""
        column = self._columns["date"]
        if not column.any():
            return np.full(len(column), dt.date.today().toordinal())
        starts = np.flatnonzero(np.diff(column, prepend=-1))
        firsts = np.sort(starts[np.unique(column[starts], return_index=True)[1]]).tolist()
        dates = read_dates(((self._texts[column[n]], self.where(n)) for n in firsts), day_first)
        return self.read("date", lambda text: dates[text].toordinal() if text in dates else 0).astype(np.intp)


def _numbered(key: str, text: str, numbers: dict[str, int], texts: list[str]) -> int:
    if key not in numbers:
        numbers[key] = len(texts)
        texts.append(tidy(text))
    return numbers[key]


def _score(text: str) -> float:
    """NaN for an empty cell, and infinity for one that cannot be read."""
    try:
        score = whole(text)
    except ValueError:
        return np.inf
    return np.nan if score is None else score


def _tournaments(titles: Sequence[str], title: Ints, day: Ints) -> tuple[list[str], Ints, Ints]:
    """Their names, and each game's tournament and last day. A short run of days under one name is one tournament."""
    span = dt.date.max.toordinal()
    keys, sitting = np.unique(title * span + day, return_inverse=True)
    last = keys.copy()
    for run in np.split(last, np.flatnonzero(np.diff(keys) > _LONGEST_PAUSE) + 1):
        if len(run) and run[-1] - run[0] < _LONGEST_TOURNAMENT:
            run[:] = run[-1]
    events, event = np.unique(last, return_inverse=True)
    return [titles[n] for n in (events // span).tolist()], event[sitting], (last % span)[sitting]


def _once_each(games: Games) -> tuple[Games, Games]:
    """A tournament may give every game twice, once from each side. Gives the games, and any that lack their twin."""

    def marks(player: Ints, score: Floats, opponent: Ints, against: Floats, result: Floats) -> Ints:
        mark = games.tournament
        for part in (player, score, opponent, against, 2 * result):
            mark = mark * _MIXER + part.astype(np.intp)
        return mark

    own = marks(games.player, games.score, games.opponent, games.against, games.result)
    other = marks(games.opponent, games.against, games.player, games.score, 1 - games.result)
    if np.diff(np.sort(np.minimum(own, other))).all():
        return games, games[:0]
    mirrored = np.isin(other, own)
    twins, size = np.bincount(games.tournament, mirrored), np.bincount(games.tournament)
    twice = ((twins == size) | ((twins > 2) & (2 * twins > size)))[games.tournament]
    return games[~twice | (mirrored & (games.player < games.opponent))], games[twice & ~mirrored]
