"""Figures of each sort that the program draws."""

import datetime as dt
import math

from tdapp.reports.model import Chart, Column, Diagram, Node, Report, Series

RATING = Column("Rating", "number")
CHANCE = Column("Chance", "percent", 1)
DAYS = [dt.date(2019, 2, 1) + dt.timedelta(days=61 * n) for n in range(40)]
_RATINGS = [None if n in (20, 22) else 1400 + 6 * n + 40 * math.sin(n / 2) for n in range(40)]
_BINS = [n / 10 + 0.05 for n in range(10)]
_GRID = list(range(1200, 1901, 5))

HISTORY = Chart(
    "Rating history",
    Column("Date", "date"),
    RATING,
    [
        Series("Estimate", DAYS, _RATINGS, low=[r and r - 50 for r in _RATINGS], high=[r and r + 50 for r in _RATINGS]),
        Series("Official", DAYS[::2], [1380 + 13 * n for n in range(20)]),
    ],
    strip=Series("Games", DAYS, [7 + n % 3 * 4 for n in range(40)]),
    shaded=[(dt.date(year, 1, 1), dt.date(year, 12, 31)) for year in range(2017, 2028, 2)],
)
CALIBRATION = Chart(
    "Calibration",
    Column("Predicted", "percent"),
    Column("Won", "percent"),
    [
        Series("Perfect", [0, 1], [0, 1]),
        Series("Elo", _BINS, [p**1.1 for p in _BINS], "points", [p**1.3 for p in _BINS], [p**0.9 for p in _BINS]),
        Series("Glicko-2", _BINS, [p**0.8 for p in _BINS], "points"),
    ],
)
DENSITIES = Chart(
    "Score groups",
    RATING,
    Column("Share", "percent", 2),
    [Series(f"{n} wins", _GRID, [math.exp(-(((x - 1450 - 40 * n) / 120) ** 2)) / 50 for x in _GRID]) for n in range(6)],
)
BARS = Chart(
    "Gains by seed",
    Column("Seed", "number"),
    Column("Change", "signed"),
    [Series(name, [1, 2, 3, 4, 5], [n - 9, -4, 1 + n, 5, 12 - n], "bars") for n, name in enumerate("ABCD")],
)
ODDS = Chart(
    "Odds",
    Column("Player"),
    CHANCE,
    [Series("Chance", [f"Māia Thistlewood {n}" for n in range(14)], [0.5 / (n + 2) for n in range(14)], "bars")],
)


def bracket(rounds):
    nodes = [Node(0, n, f"Player {n}\n{1900 - n}") for n in range(2**rounds)]
    for n in range(0, 2 ** (rounds + 1) - 2, 2):
        row = (nodes[n].row + nodes[n + 1].row) / 2
        nodes.append(Node(nodes[n].column + 1, row, "Tāne Pōtae\n61%", (n, n + 1), 0.6))
    return Diagram("Bracket", [f"Round {n + 1}" for n in range(rounds)] + ["Champion"], nodes)


def tree(rounds):
    places = [(played, lost) for played in range(rounds + 1) for lost in range(played + 1)]
    nodes = [
        Node(
            played,
            (rounds - played) / 2 + lost,
            f"{played - lost}–{lost}\n50%",
            [places.index(p) for p in [(played - 1, lost), (played - 1, lost - 1)] if p in places],
            math.comb(played, lost) / 2**played,
        )
        for played, lost in places
    ]
    return Diagram("Tree", [f"After {n}" for n in range(rounds + 1)], nodes)


FIGURES = [HISTORY, CALIBRATION, DENSITIES, BARS, ODDS, bracket(3), tree(7)]
GALLERY = Report("Figures", "One of each", FIGURES)
