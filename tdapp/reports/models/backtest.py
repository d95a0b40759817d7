"""How well each model predicted games that it had not seen."""

import datetime as dt
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tdapp.analysis.backtest import COIN, Z95, Ties, calibration, confusion, log_losses, score, standard_error
from tdapp.analysis.games import Flags, Floats, Games
from tdapp.analysis.model import Model
from tdapp.domain.names import counted, listed
from tdapp.reports.model import Cell, Chart, Column, Report, Series, Shown, Table, long_date
from tdapp.reports.models.lists import settings_note

_ENOUGH_GAMES = 100  # for a difference to be judged


class Backtest(NamedTuple):
    start: dt.date
    games: Games  # from `start` on
    scored: Flags  # those between players who had both played before
    chances: Mapping[Model, Floats]
    tuned: bool
    saved: bool = False  # some settings came from the file


def backtest_report(test: Backtest) -> Report:
    games = test.games[test.scored]
    chances = {model: each[test.scored] for model, each in test.chances.items()}
    chances = dict(sorted(chances.items(), key=lambda each: log_losses(each[1], games.result).mean()))
    best = next(iter(chances))
    tournaments = counted(len(set(games.tournament.tolist())), "tournament")
    notes = [
        f"Each tournament was predicted from earlier games alone. The scores are for {counted(len(games), 'game')}"
        f" in {tournaments}, between players who had both played before.",
        *[f"Settings were tuned on the games before {long_date(test.start)}."] * test.tuned,
        *["Settings saved in the file were used: if they were chosen on these games, they flatter."] * test.saved,
    ]
    scores = _scores(games, chances)
    settings = [settings_note(model) for model in chances if model.settings()]
    sections: list[Table | Chart] = [
        scores,
        *(_calibration(model, each, games) for model, each in chances.items()),
        _confusion(games, chances),
        _ties(best, Ties.fitted(chances[best], games.result)),
        *[Table([Column("Setting")], [], "Settings used", settings)] * bool(settings),
    ]
    return Report("Back-test", f"games from {long_date(test.start)} on", sections, notes, scores)


def predictions_report(test: Backtest) -> Report:
    games = test.games
    columns = [Column("Date", "date"), Column("Tournament"), Column("Player"), Column("Opponent")]
    columns += [Column("Result", "wins"), *(Column(model.name, "percent", 1) for model in test.chances)]
    cells = [
        map(dt.date.fromordinal, games.day.tolist()),
        map(games.tournaments.__getitem__, games.tournament.tolist()),
        *(map(games.names.__getitem__, side.tolist()) for side in (games.player, games.opponent)),
        *(each.tolist() for each in (games.result, *test.chances.values())),
    ]
    table = Table(columns, list(zip(*cells, strict=True)))
    return Report("Predictions", f"games from {long_date(test.start)} on", [table])


def _scores(games: Games, chances: Mapping[Model, Floats]) -> Table:
    """`chances` come best first."""
    best, *others = chances
    least = log_losses(chances[best], games.result)
    rows: list[Sequence[Cell]] = []
    beaten: list[str] = []
    for model, each in chances.items():
        behind = log_losses(each, games.result) - least
        gap, noise = float(behind.mean()), Z95 * standard_error(behind, games.tournament)
        clear = gap > noise and len(games) >= _ENOUGH_GAMES
        beaten += [model.title] * clear
        verdict = [None, None, "best"] if model is best else [gap, noise, "worse" if clear else "too close to call"]
        rows.append([Shown(model.name, model.title), len(games), *score(each, games.result), *verdict])
    close = [model.title for model in others if model.title not in beaten]
    lead = f"{best.title} predicted {'best' if others else 'these games'}"
    lead += ", but no better than a coin." if least.mean() >= COIN else "." if others else " better than a coin."
    if beaten:
        lead += f" Its lead over {listed(beaten)} is more than noise."
    if close:
        lead += f" Its lead over {listed(close)} could be luck."
    columns = [
        *(Column("Model"), Column("Games", "number", only="csv"), Column("Log loss", "number", 4)),
        *(Column("Brier score", "number", 4), Column("Accuracy", "percent", 1), Column("Behind by", "number", 4)),
        *(Column("Noise", "number", 4), Column("Verdict")),
    ]
    note = (
        f"Lower scores are better: a coin has a log loss of {COIN:.4f} and a Brier score of 0.25. Accuracy is how "
        "often the favourite won, leaving out ties. Luck makes a gap in log loss larger than the noise 1 time in 20."
    )
    return Table(columns, rows, "Which model predicts best?", [note], lead)


def _calibration(model: Model, chances: Floats, games: Games) -> Chart:
    bins = calibration(chances, games.result)
    predicted, actual, low, high, counts = zip(*bins, strict=True)
    said = sum(each.predicted * each.games for each in bins) / len(games)
    did = sum(each.actual * each.games for each in bins) / len(games)
    noise = Z95 * 0.5 / len(games) ** 0.5
    verdict = "too sure of" if said - did > noise else "too doubtful of" if did - said > noise else "about right on"
    return Chart(
        f"Calibration: {model.title}",
        Column("Favourite's predicted chance", "percent"),
        Column("Games won", "percent"),
        [Series("Results", predicted, actual, "points", low, high), Series("Perfect", [0.5, 1.0], [0.5, 1.0])],
        f"{model.title} is {verdict} its favourites: it expected them to win {said:.1%}, and they won {did:.1%}.",
        ["Games are grouped in 5% bins, with 95% intervals. Bars along the foot count them."],
        Series("Games", predicted, counts, "bars"),
    )


def _confusion(games: Games, chances: Mapping[Model, Floats]) -> Table:
    matrices = {model: confusion(each, games) for model, each in chances.items()}
    rows = [
        [model.title, predicted, *counts]
        for model, matrix in matrices.items()
        for predicted, counts in zip(("to win", "evens", "to lose"), matrix.tolist(), strict=True)
        if any(counts)
    ]
    best, matrix = next(iter(matrices.items()))
    right, wrong = int(matrix[0, 0] + matrix[2, 2]), int(matrix[0, 2] + matrix[2, 0])
    lead = f"{best.title} picked the winner of {counted(right, 'game')}, and the loser of {wrong:,}."
    columns = [Column("Model"), Column("Predicted"), *(Column(each, "number") for each in ("Won", "Tied", "Lost"))]
    note = "Each game is counted for the player whose name comes first in the alphabet."
    return Table(columns, rows, "Confusion matrix", [note], lead)


def _ties(model: Model, ties: Ties) -> Table:
    rows = [[chance / 100, *ties.outcomes(chance / 100)] for chance in range(50, 100, 10)]
    columns = [Column("Predicted", "percent"), *(Column(each, "percent", 1) for each in ("Win", "Tie", "Loss"))]
    note = f"A prediction p counts a tie as half. For {model.title}, tie = {ties.a:z.4f} + {ties.b:.4f} × p × (1 − p)."
    lead = f"Between equal players, {ties.outcomes(0.5)[1]:.1%} of games are tied."
    return Table(columns, rows, "Win, tie and loss", [note], lead)
