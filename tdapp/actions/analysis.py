"""The questions that a committee puts to the models about its own database."""

import datetime as dt
import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from tdapp.actions.models import COMPARED, Source, games_within, saved_model, source_of
from tdapp.analysis.backtest import Ties
from tdapp.analysis.games import Games, Ints
from tdapp.analysis.glicko2 import Glicko2
from tdapp.analysis.model import within
from tdapp.analysis.whole_history.model import Fit, Walks
from tdapp.analysis.whole_history.sampling import sample
from tdapp.domain.players import Player
from tdapp.errors import Progress, Refusal, unwatched
from tdapp.reports.model import Report
from tdapp.reports.models.lists import Scope, live_list, rank_intervals
from tdapp.reports.models.players import Stronger, Trim, head_to_head_report, history_report
from tdapp.store.careers import load_rulebook
from tdapp.store.database import Database
from tdapp.store.events import tournaments
from tdapp.store.games import load_games, only_games_changed, outings

CURRENT_YEARS = 2


def strength_history(db: Database, name: str, player: int, trim: Trim, progress: Progress = unwatched) -> Report:
    source = source_of(db)
    model, games = source.model(name), source.up_to(dt.date.max)
    [number] = _who_have_played(games, [player]).tolist()
    return history_report(model, games, number, model.history(games, number, progress), trim)


def head_to_head(
    db: Database, players: Sequence[int], as_at: dt.date, sampled: bool = False, progress: Progress = unwatched
) -> Report:
    if players[0] == players[1]:
        raise Refusal("Choose two different players.")
    source, day = source_of(db), as_at.toordinal()
    games = source.up_to(as_at)
    pair = _who_have_played(games, players)
    fit = _whole_history(source, games, within(progress, 0, 0.1 if sampled else 1))
    others = [source.model(name) for name in COMPARED if name != fit.model.name]
    ratings = {fit.model: fit.ratings(day).of(pair)} | {model: model.fit(games, day).of(pair) for model in others}
    gap, deviation = fit.gap(pair[:1], pair[1:], day)
    stronger = Stronger(math.erfc(-gap / deviation / math.sqrt(2)) / 2)
    if sampled:
        one, other = sample(fit, day, progress=within(progress, 0.1, 1)).ratings.T[np.searchsorted(fit.players, pair)]
        stronger = stronger._replace(sampled=float((one > other).mean()))
    ties = Ties.fitted(source.model("elo").walk(games), games.result)  # the quickest back-test is ample for ties
    return head_to_head_report(games, pair, ratings, stronger, ties, as_at)


def how_sure(db: Database, scope: Scope, progress: Progress = unwatched) -> Report:
    source, day = source_of(db), scope.as_at.toordinal()
    games = games_within(source, scope)
    scope.players(games.last_played())  # an empty list is refused before the long work
    fit = _whole_history(source, games, within(progress, 0, 0.05))
    draws = sample(fit, day, progress=within(progress, 0.05, 1))
    return rank_intervals(games, fit.ratings(day), fit.players, draws, scope)


def pool_health(db: Database, progress: Progress = unwatched) -> Report:
    from tdapp.analysis.health import Outing
    from tdapp.reports.models.health import games_sections, official_sections

    with db.reading():
        source, clubs = source_of(db), [player.club for player in db.select(Player)]
        results = outings(db, load_rulebook(db).in_force(dt.date.today()).provisional_games)
    official = official_sections([Outing(*row) for row in results])
    if official and not source.games:
        return Report("Health of the pool", "", official, ["Without games, only the published ratings can be checked."])
    fit = _whole_history(source, source.up_to(dt.date.max), within(progress, 0, 0.2))
    sections = [*games_sections(fit, clubs, within(progress, 0.2, 1)), *official]
    return Report("Health of the pool", f"games {source.span()}", sections)


def usual_test_start(db: Database) -> dt.date:
    """Two years before the last tournament or, in a shorter history, half way through it."""
    dates = [tournament.date for tournament in tournaments(db) if tournament.rated] or [dt.date.today()]
    return dates[0] - min(dt.timedelta(days=730), (dates[0] - dates[-1]) / 2)


class LiveTable:
    """Glicko-2 as it stands today. Once built, it follows each new result without going back over history."""

    def __init__(self, db: Database) -> None:
        self._today = today = dt.date.today()
        with db.reading():
            self._revision, model, games = db.revision, saved_model(db, "glicko2"), load_games(db).up_to(today)
        assert isinstance(model, Glicko2)
        self._model, self._start = model, dt.date.fromordinal(model.period_start(today.toordinal()))
        self._everyone, first = np.arange(len(games.names)), games.count_before(self._start)
        self._table = model.begin(len(games.names))
        self._table.play(games[:first])
        self._before = self._table.ratings(self._everyone, today.toordinal())
        self._last_played = games[:first].last_played()
        self._entered: Counter[tuple[int, int, float]] = Counter()
        self._take(games[first:])

    def follow(self, db: Database) -> bool:
        """Catch up with the database. False if more has changed than the open period's results: build another."""
        with db.reading():
            if self._today != dt.date.today() or not only_games_changed(db, self._revision, self._start):
                return False
            self._revision, games = db.revision, load_games(db, self._start).up_to(self._today)
        self._take(games)
        return True

    def report(self) -> Report:
        last_played = np.maximum(self._last_played, self._games.last_played())
        players = Scope(self._today, CURRENT_YEARS).players(last_played)
        now = self._table.ratings(self._everyone, self._today.toordinal())
        return live_list(self._model, self._games, self._before, now, players, self._today)

    def _take(self, games: Games) -> None:
        results = Counter(zip(games.player.tolist(), games.opponent.tolist(), games.result.tolist(), strict=True))
        for withdraw, changed in ((True, self._entered - results), (False, results - self._entered)):
            rows = np.array(list(changed.elements())).reshape(-1, 3)
            self._table.enter(rows[:, :2].astype(np.intp), np.stack([rows[:, 2], 1 - rows[:, 2]], axis=1), withdraw)
        self._games, self._entered = games, results


def _whole_history(source: Source, games: Games, progress: Progress) -> Fit:
    model = source.model("whole-history")
    assert isinstance(model, Walks)
    return model.solve(games, progress)


def _who_have_played(games: Games, players: Sequence[int]) -> Ints:
    numbers = games.numbers_of(players)
    for number in numbers[games.played()[numbers] == 0]:
        raise Refusal(f"{games.names[number]} has no played games in the database for the models to work from.")
    return numbers
