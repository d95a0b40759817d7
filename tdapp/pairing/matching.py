"""The one solver: a perfect matching of least cost. It knows nothing of the game.

Players are numbered from 0. A system states its priorities as a `Weigh`, which is given candidate pairs as two
arrays, `a < b`, and gives an array of whole-number costs for each priority, the weightiest first. No saving on a
later priority ever outweighs a cost on an earlier one.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import rustworkx
from numpy.typing import NDArray

Numbers = NDArray[Any]
Weigh = Callable[[Numbers, Numbers], Sequence[Numbers]]
Allowed = Callable[[Numbers, Numbers], Numbers]
Pairs = list[tuple[int, int]]

LARGEST_DENSE = 300  # up to this many players, every possible pair is weighed
_FIRST_BAND, _WIDE_BAND = 3, 24
_MOST_BITS = 116  # rustworkx works in 128 bits, and is silently wrong near that limit


def best_matching(
    size: int, weigh: Weigh, allowed: Allowed | None = None, aims: Sequence[Numbers] = (), floor: Sequence[int] = (0,)
) -> Pairs | None:
    """Pairs for all of `size` players, in order, or None if the allowed pairs cannot seat everyone.

    A larger field than `LARGEST_DENSE` is first offered only opponents near each player, and near each of their
    `aims`. `floor` is the least that the first few priorities could cost. The band is doubled until they cost that,
    or until all but the last of them do and the band is wide or doubling it gains nothing.
    """
    band = _FIRST_BAND if size > LARGEST_DENSE else size
    previous = None
    while True:
        a, b = candidates(size, band, aims)
        if allowed is not None:
            keep = allowed(a, b)
            a, b = a[keep], b[keep]
        pairs = _solve(size, a, b, weigh)
        if 4 * band >= size:
            return pairs
        if pairs is not None:
            costs = [int(cost.sum()) for cost in weigh(*np.array(pairs).T)[: len(floor)]]
            settled = costs == previous or band >= _WIDE_BAND
            if costs <= list(floor) or (settled and costs[:-1] <= list(floor[:-1])):
                return pairs
            previous = costs
        band *= 2


def candidates(size: int, band: int, aims: Sequence[Numbers] = ()) -> tuple[Numbers, Numbers]:
    if 4 * band >= size:
        a, b = np.triu_indices(size, 1)
        return a, b
    everyone = np.arange(size)
    near = np.stack([everyone, *aims], axis=1)[:, :, None] + np.arange(-band, band + 1)
    a, b = np.repeat(everyone, near[0].size), near.clip(0, size - 1).ravel()
    a, b = np.divmod(np.unique((np.minimum(a, b) * size + np.maximum(a, b))[a != b]), size)
    return a, b


def weights(size: int, b: Numbers, priorities: Sequence[Numbers]) -> list[int]:
    """One positive number for each pair, such that the heaviest perfect matching is the best by the priorities."""
    total: Any = np.ones(len(b), np.int64)
    room = 2
    for priority in priorities:
        cost = priority.astype(np.int64)
        cost -= cost.min()
        # Each pair in a matching has its own `b`, which bounds what this priority can add up to.
        dearest = np.zeros(size, np.int64)
        np.maximum.at(dearest, b, cost)
        scale = int(np.sort(dearest)[size // 2 :].sum()) + 1
        if (room * scale).bit_length() > _MOST_BITS:
            break  # only the last tie-breaks of a field of thousands are ever left out
        if scale > 1:
            room *= scale
            total = (total.astype(object) if room.bit_length() > 62 else total) * scale + (dearest.max() - cost)
    numbers: list[int] = total.tolist()
    return numbers


def _solve(size: int, a: Numbers, b: Numbers, weigh: Weigh) -> Pairs | None:
    if len(a) == 0:
        return None if size else []
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.add_nodes_from([None] * size)
    graph.add_edges_from(list(zip(a.tolist(), b.tolist(), weights(size, b, weigh(a, b)), strict=True)))
    pairs = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in pairs) if 2 * len(pairs) == size else None
