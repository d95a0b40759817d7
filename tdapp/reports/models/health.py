"""Whether the pool of players is one that a single list can rate fairly."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from tdapp.analysis.backtest import Z95
from tdapp.analysis.games import Games, Ints
from tdapp.analysis.health import Outing, by_seeding, drift, expected_transitivity, transitivity
from tdapp.analysis.links import communities, cores, groups
from tdapp.analysis.model import within
from tdapp.analysis.whole_history.model import Fit
from tdapp.domain.names import counted, listed
from tdapp.errors import Progress
from tdapp.reports.model import Cell, Chart, Column, Section, Series, Shown, Table

_MOST_COMMUNITIES = 8
_WEAK_LINK = 50  # rating points of doubt, either way
_ENOUGH_CHAINS = 30
_MOST_CHAINED = 200_000  # games, since chains grow with the square of each player's opponents


def games_sections(fit: Fit, clubs: Sequence[str], progress: Progress) -> list[Section]:
    """`clubs` has one for each name."""
    games, played = fit.games, fit.games.played()
    community = communities(games)
    largest = np.argsort(-np.bincount(community[fit.players]), kind="stable")[:_MOST_COMMUNITIES]
    members = [found for each in largest if len(found := np.flatnonzero((community == each) & (played > 0)))]
    sections: list[Section] = [_communities(games, fit.players, members, clubs)]
    if len(members) > 1:
        sections.append(_links(fit, members, within(progress, 0, 0.5)))
    return [*sections, _cores(games, fit.players), _transitivity(fit, within(progress, 0.5, 1))]


def official_sections(outings: Sequence[Outing]) -> list[Section]:
    return [*_drift(outings), *_seeding(outings)] if outings else []


def _communities(games: Games, players: Ints, members: Sequence[Ints], clubs: Sequence[str]) -> Table:
    sizes = np.bincount(groups(games.player, games.opponent, len(games.names))[players])
    if (apart := np.count_nonzero(sizes)) == 1:
        lead = f"All {len(players):,} players are linked by games, so one list can compare them."
    else:
        lead = f"The players form {apart} groups that no games link, so their ratings cannot safely be compared. "
        lead += f"The largest has {sizes.max():,} of the {len(players):,}."
    played = games.played()
    rows: list[Sequence[Cell]] = []
    for number, each in enumerate(members, 1):
        inside = int((np.isin(games.player, each) & np.isin(games.opponent, each)).sum())
        busiest = [games.names[player] for player in each[np.argsort(-played[each], kind="stable")[:2]]]
        their_clubs = [clubs[player] for player in each if clubs[player]]
        club = max(sorted(set(their_clubs)), key=their_clubs.count, default="")
        rows.append([number, len(each), float(2 * inside / played[each].sum()), club, listed(busiest)])
    columns = [Column("Community", "number"), Column("Players", "number"), Column("Games at home", "percent")]
    note = (
        f"A community is a region or a level whose players mostly meet each other. Up to {_MOST_COMMUNITIES} are shown."
    )
    return Table([*columns, Column("Main club"), Column("Busiest players")], rows, "Who plays whom", [note], lead)


def _links(fit: Fit, members: Sequence[Ints], progress: Progress) -> Table:
    games = fit.games
    found: list[tuple[float, str, int, float]] = []
    home = np.full(len(games.names), -1)
    for number, each in enumerate(members):
        home[each] = number
    own, other, pairs = home[games.player], home[games.opponent], list(combinations(range(len(members)), 2))
    for a, b in pairs:
        progress(len(found) / len(pairs))
        between = int(((own == a) & (other == b) | (own == b) & (other == a)).sum())
        gap, deviation = fit.gap(members[a], members[b], int(games.day[-1]))
        found.append((Z95 * deviation, f"{a + 1} and {b + 1}", between, gap))
    found.sort(reverse=True)
    doubt, names, between, _ = found[0]
    lead = "The communities are well linked." if doubt < _WEAK_LINK else "Some communities are only weakly linked."
    lead += f" The least sure gap is between {names}, who have met in {counted(between, 'game')}: "
    lead += f"it could be out by {doubt:.0f} points."
    columns = [Column("Communities"), Column("Games between", "number"), Column("Gap", "signed")]
    rows = [(*each[1:], each[0]) for each in found]
    note = "The gap is the first's mean whole-history rating less the second's, with its 95% range."
    return Table([*columns, Column("Give or take", "number")], rows, "Links between communities", [note], lead)


def _cores(games: Games, players: Ints) -> Chart:
    numbers = cores(games)[players]
    sizes = np.cumsum(np.bincount(numbers)[::-1])[::-1][1:].tolist()
    return Chart(
        "The core of the pool",
        Column("Opponents within the core (k)", "number"),
        Column("Players", "number"),
        [Series("Players", list(range(1, len(sizes) + 1)), sizes)],
        f"At the heart of the pool are {sizes[-1]:,} players who have each met at least {len(sizes)} of the others.",
        ["Ratings are surest within a core. A model's list can be limited to one."],
    )


def _transitivity(fit: Fit, progress: Progress) -> Table:
    games, heading = fit.games[-_MOST_CHAINED:], "If A beats B and B beats C, does A beat C?"
    columns = [Column("Cases", "number"), *(Column(each, "percent", 1) for each in ("A leads C", "Expected", "Noise"))]
    chains, held = transitivity(games, games.result)
    if chains < _ENOUGH_CHAINS:
        return Table(columns, [], heading, lead="Too few players have met each other to say.")
    mean, deviation = expected_transitivity(games, fit.chances()[-_MOST_CHAINED:], progress)
    share, noise = held / chains, Z95 * deviation
    lead = f"It holds {share:.0%} of the time, "
    if share < mean - noise:
        lead += "less than ratings predict: some players may have bogey opponents."
    else:
        lead += f"{'more than' if share > mean + noise else 'as'} ratings predict, so one number a player is enough."
    note = "To beat is to lead over all their games. Replaying those games by ratings gives the expected share."
    note += f" These are the latest {len(games):,} games." * (len(games) < len(fit.games))
    return Table(columns, [[chains, share, mean, noise]], heading, [note], lead)


def _drift(outings: Sequence[Outing]) -> list[Section]:
    years = drift(outings)
    first, last = years[0], years[-1]
    lead = f"The mean official rating of those who played was {last.mean:.0f} in {last.year}"
    lead += f", against {first.mean:.0f} in {first.year}." if len(years) > 1 else "."
    x = [str(year.year) for year in years]
    series = Series("Mean rating", x, [year.mean for year in years])
    chart = Chart("Drift of the official ratings", Column("Year"), Column("Mean rating", "number"), [series], lead)
    changes = [year.change for year in years if year.change is not None]
    typical = float(np.mean(changes)) if changes else 0.0
    verdict = f"A rated player {'gains' if typical >= 0 else 'loses'} {abs(typical):.1f} points in an average year. "
    verdict += "The rest of any drift comes from who joins and who leaves."
    columns = [Column(each, "number") for each in ("Year", "Players", "Mean rating", "Newcomers")]
    rows = [(Shown(year.year, str(year.year)), *year[1:]) for year in reversed(years)]
    table = Table([*columns, Column("Mean change", "signed", 1)], rows, "Year by year", lead=verdict)
    return [chart, table] if len(years) > 1 else [table]


def _seeding(outings: Sequence[Outing]) -> list[Section]:
    if not (bands := by_seeding(outings)):
        return []
    # With five bands, one would pass its own 95% interval by luck too often: this makes it 1 time in 20 for any.
    bands = [band._replace(reach=1.32 * band.reach) for band in bands]
    clear = [band for band in bands if abs(band.change) > band.reach]
    said = [f"the {b.name.lower()} {'gains' if b.change > 0 else 'loses'} {abs(b.change):.1f}" for b in clear]
    lead = "No place in a grade gains or loses more official rating points than luck explains."
    if clear:
        lead = f"Seeding matters to official ratings. In points a tournament, {listed(said)}: more than luck explains."
    names, _, change, _ = zip(*bands, strict=True)
    low, high = ([band.change + side * band.reach for band in bands] for side in (-1, 1))
    series = Series("", names, change, "bars", low, high)
    note = f"From {sum(band.outings for band in bands):,} results of established players. Lines show the reach of luck."
    y = Column("Mean change in rating", "signed", 1)
    return [Chart("Fairness by seeding", Column("Seeding within the grade"), y, [series], lead, [note])]
