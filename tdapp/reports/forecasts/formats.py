"""Plans side by side."""

from tdapp.analysis.forecasts.chances import Entrants
from tdapp.analysis.forecasts.formats import Comparison
from tdapp.domain.names import counted
from tdapp.reports.model import Cell, Column, Report, Shown, Table

_COLUMNS = [
    Column("Plan"),
    Column("Strongest wins", "percent", 1),
    Column("In the top 3", "percent", 1),
    Column("Repeats", "number", 1),
    Column("Byes", "number", 0),
]


def formats_report(entrants: Entrants, games: int, found: Comparison) -> Report:
    trials, best = found.trials, found.trials[0]
    # Two standard errors of a difference between two shares.
    noise = 2 * (2 * best.strongest_wins * (1 - best.strongest_wins) / found.runs) ** 0.5
    close = [trial for trial in trials if best.strongest_wins - trial.strongest_wins <= noise]
    lead = (
        f"The strongest player, {entrants.names[found.strongest]}, wins from {trials[-1].strongest_wins:.0%} to "
        f"{best.strongest_wins:.0%} of the time, depending on the plan."
    )
    if len(close) > 1:
        fewest = min(close, key=lambda trial: trial.repeats).plan.describe()
        lead += f" The first {len(close)} are too close to separate. Of those, the fewest repeats: {fewest}."
    rows: list[list[Cell]] = [
        [
            trial.plan.describe(),
            Shown(trial.strongest_wins, "≈ " * trial.approximate + f"{trial.strongest_wins:.1%}"),
            trial.strongest_in_top_three,
            trial.repeats,
            trial.byes,
        ]
        for trial in trials
    ]
    notes = [
        f"Each plan was simulated {found.runs:,} times, so a difference under {noise:.1%} may be luck. With ≈, the "
        "rounds were paired by a quick stand-in for the real system.",
        "Repeats are games between two who have already met, not counting a final. They and the byes are for a whole "
        f"event, averaged over {counted(found.real_runs, 'event')} paired by the real systems.",
    ]
    title = f"{entrants.title}: {counted(len(entrants.names), 'player')}, {counted(games, 'game')}"
    table = Table(_COLUMNS, rows, "", notes, lead, range(len(rows)))
    return Report("Formats compared", title, [table], entrants.notes)
