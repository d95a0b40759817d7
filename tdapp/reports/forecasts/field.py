"""A Swiss field: the win-probability tree, and who is on each score."""

import math

import numpy as np

from tdapp.analysis.forecasts.chances import Floats
from tdapp.analysis.forecasts.field import Field
from tdapp.domain.names import counted
from tdapp.errors import Refusal
from tdapp.reports.forecasts.chances import percent
from tdapp.reports.model import Cell, Chart, Column, Diagram, Node, Report, Section, Series, Shown, Table

_COLUMNS = [
    Column("Round", "number"),
    Column("Wins", "number"),
    Column("Share", "percent", 2),
    Column("Mean rating", "number", 1),
    Column("Deviation", "number", 1),
    Column("Win chance", "percent", 1),
    Column("Chance of this score", "percent", 1),
]
_MOST_BOXED = 20  # rounds: a longer tree is drawn as lines
_MOST_CURVES = 5


def field_report(field: Field, title: str, rating: float, notes: list[str]) -> Report:
    """Everything that depends on `rating` is quick, so that it can follow a slider."""
    if not abs(rating) <= 100_000:
        raise Refusal("The rating must be a number up to 100,000.", "rating")
    chances, paths = field.win_chances(rating), field.paths(rating)
    sizes, means, deviations = field.groups
    rows: list[list[Cell]] = [
        [
            round,
            wins,
            Shown(size, percent(size, 2) if round else "100%"),
            means[round, wins].item(),
            deviations[round, wins].item(),
            None if math.isnan(chances[round, wins]) else chances[round, wins].item(),
            paths[round, wins].item(),
        ]
        for round in range(field.rounds + 1)
        for wins in range(round, -1, -1)
        if (size := sizes[round, wins].item())
    ]
    about = (
        f"Round is the rounds played, and Share is of all who started. The last two columns are for a player rated "
        f"{rating:.0f}: their chance in a next game, and of being on that score."
    )
    tree, name = (_tree, "Win-probability tree") if field.rounds <= _MOST_BOXED else (_long_tree, "Chances by round")
    sections: list[Section] = [
        tree(field, chances, paths, f"{name} for a rating of {rating:.0f}", _verdict(field, rating)),
        _ratings_chart(field),
        Table(_COLUMNS, rows, "Score groups", [about], _cut_verdict(field)),
    ]
    return Report("Swiss field", title, sections, notes)


def _verdict(field: Field, rating: float) -> str:
    chances, paths = field.win_chances(rating), field.paths(rating)
    words = f"This player wins {percent(chances[0, 0])} of games against the whole field"
    if cut := field.cut:
        return f"{words}, and makes the cut {percent(paths[cut.round, cut.wins :].sum())} of the time."
    return f"{words}, and can expect {paths[-1] @ np.arange(len(paths)):.1f} wins from {field.rounds}."


def _cut_verdict(field: Field) -> str:
    if not (cut := field.cut):
        return ""
    share, passed = field.shares[cut.round, cut.wins :].sum(), f"{counted(cut.wins, 'win')} after round {cut.round}"
    if not share:
        return f"Nobody in this field reaches {passed}."
    mean = field.mean_rating(cut.round, slice(cut.wins, None))
    return f"{share:.2%} of the field reach {passed} and pass the cut. Their mean rating is {mean:.1f}."


def _tree(field: Field, chances: Floats, paths: Floats, heading: str, lead: str) -> Diagram:
    nodes: list[Node] = []
    index: dict[tuple[int, int], int] = {}
    for round in range(field.rounds):
        for wins in np.flatnonzero(~np.isnan(chances[round])).tolist():
            parents = [index[score] for score in ((round - 1, wins), (round - 1, wins - 1)) if score in index]
            text = f"{wins}–{round - wins}\n{chances[round, wins]:.1%}"
            index[round, wins] = len(nodes)
            nodes.append(Node(round, (field.rounds - 1 + round) / 2 - wins, text, parents, paths[round, wins]))
    note = "Each box is a record, and the chance of winning the next game from it. Likelier records are tinted more."
    return Diagram(heading, [f"Round {n + 1}" for n in range(field.rounds)], nodes, lead, [note])


def _long_tree(field: Field, chances: Floats, paths: Floats, heading: str, lead: str) -> Chart:
    rounds = range(field.rounds)

    def branch(name: str, wins: list[int]) -> Series:
        y = [chances[round, wins[round]].item() for round in rounds]
        return Series(name, [round + 1 for round in rounds], [None if math.isnan(each) else each for each in y])

    branches = [
        branch("Winning every game", list(rounds)),
        branch("On the likeliest record", paths.argmax(axis=1).tolist()),
        branch("Losing every game", [0] * field.rounds),
    ]
    return Chart(heading, Column("Round", "number"), Column("Chance in that round", "percent"), branches, lead)


def _ratings_chart(field: Field) -> Chart:
    """Each curve is a share of its own group, so that the small groups at the ends can be seen."""
    round = field.cut.round if field.cut else field.rounds
    sizes, means, deviations = field.groups
    scores = np.flatnonzero(sizes[round])
    heading = f"Ratings on each score after round {round}"
    if not field.smooth:
        mean, sd = means[round, scores], deviations[round, scores]
        series = Series("Mean rating", scores.tolist(), mean.tolist(), "points", list(mean - sd), list(mean + sd))
        note = "The bars reach one standard deviation each way."
        return Chart(heading, Column("Wins", "number"), Column("Rating", "number"), [series], notes=[note])
    drawn = scores[np.unique(np.linspace(0, len(scores) - 1, _MOST_CURVES).round().astype(int))][::-1]
    curves = field.shares[round, drawn] / sizes[round, drawn, None] * 10 / (field.ratings[1] - field.ratings[0])
    seen = curves.max(axis=0) > curves.max() / 500
    return Chart(
        heading,
        Column("Rating", "number"),
        Column("Share of the group in each 10 points", "percent", 1),
        [
            Series(counted(wins, "win"), field.ratings[seen].tolist(), curve[seen].tolist())
            for wins, curve in zip(drawn.tolist(), curves, strict=True)
        ],
    )
