"""Who is linked to whom by games: groups, cores and communities."""

from collections import Counter, defaultdict
from typing import cast

import numpy as np

from tdapp.analysis.games import Games, Ints


def groups(one: Ints, other: Ints, size: int) -> Ints:
    """Number the sets that these pairs join together, from 0.

    SciPy can do this, but importing it would double the time of a whole Elo command.
    """
    root = np.arange(size)
    while len(one):
        np.minimum.at(root, np.maximum(one, other), np.minimum(one, other))
        while ((above := root[root]) != root).any():
            root = above
        one, other = root[one], root[other]
        one, other = one[one != other], other[one != other]
    return np.unique(root, return_inverse=True)[1]


def pairs(games: Games) -> tuple[Ints, Ints, Ints]:
    """Each two players who have met, and how often."""
    size = len(games.names)
    keys = np.minimum(games.player, games.opponent) * size + np.maximum(games.player, games.opponent)
    met, times = np.unique(keys, return_counts=True)
    return met // size, met % size, times


def cores(games: Games) -> Ints:
    """For each player, the largest k for which they are in a set who have all met k others in it."""
    import rustworkx

    graph: rustworkx.PyGraph[None, None] = rustworkx.PyGraph()
    graph.add_nodes_from([None] * len(games.names))
    one, other, _ = pairs(games)
    graph.add_edges_from_no_data(list(zip(one.tolist(), other.tolist(), strict=True)))
    numbers = cast(dict[int, int], rustworkx.core_number(graph))  # its stub says int
    return np.array([numbers[player] for player in range(len(games.names))], np.intp)


def communities(games: Games) -> Ints:
    """Number the sets of players who mostly play each other, by the Louvain method (Blondel and others, 2008)."""
    one, other, times = pairs(games)
    community = np.arange(len(games.names))
    while True:
        links: dict[int, Counter[int]] = defaultdict(Counter)
        for a, b, count in zip(community[one].tolist(), community[other].tolist(), times.tolist(), strict=True):
            links[a][b] += count
            links[b][a] += count
        home = _best_homes(links)
        if len(set(home.values())) == len(home):
            return np.unique(community, return_inverse=True)[1]
        community = np.array([home.get(each, each) for each in community.tolist()])


def _best_homes(links: dict[int, Counter[int]]) -> dict[int, int]:
    """Move each node to the neighbouring community that raises modularity most, until hardly any move."""
    degree = {node: met.total() for node, met in links.items()}
    home, size, everything = {node: node for node in links}, dict(degree), sum(degree.values())
    for _ in range(10):
        moved = 0
        for node, met in links.items():
            size[was := home[node]] -= degree[node]
            ties = {was: 0}
            for neighbour, count in met.items():
                if neighbour != node:
                    ties[home[neighbour]] = ties.get(home[neighbour], 0) + count
            gains = {place: count * everything - size[place] * degree[node] for place, count in ties.items()}
            home[node] = max(gains, key=gains.__getitem__)
            size[home[node]] += degree[node]
            moved += home[node] != was
        if moved <= len(links) // 100:
            break
    return home
