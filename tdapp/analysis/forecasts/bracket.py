"""Exact odds for a knock-out."""

import math
from collections.abc import Sequence

import numpy as np

from tdapp.analysis.forecasts.chances import Floats
from tdapp.domain.names import counted
from tdapp.errors import Refusal

LARGEST_BRACKET = 1024
LONGEST_MATCH = 99

Slots = Sequence[int | None]
"""The lines of the draw from the top: a player's index, or None for a bye."""


def rounds_for(lines: int) -> int:
    return max(lines - 1, 1).bit_length()


def seeded(players: int) -> Slots:
    """The usual draw, in which seeds 1 and 2 can meet only in the final and the top seeds have the byes."""
    order = [0]
    for _ in range(rounds_for(players)):
        order = [line for seed in order for line in (seed, 2 * len(order) - 1 - seed)]
    return [seed if seed < players else None for seed in order]


def filled(lines: Slots) -> Slots:
    """A whole bracket. Where the lines do not fill one, the first players have byes."""
    missing = 2 ** rounds_for(len(lines)) - len(lines)
    if missing and None in lines:
        raise Refusal(
            f"The draw has {len(lines)} lines, counting byes. Add {counted(missing, 'more bye')}, or take them all out."
        )
    return [line for player in lines[:missing] for line in (player, None)] + list(lines[missing:])


def check_size(slots: Slots) -> None:
    if sum(slot is not None for slot in slots) < 2:
        raise Refusal("A knock-out needs at least two players.")
    if len(slots) > LARGEST_BRACKET:
        raise Refusal(f"A knock-out can have at most {LARGEST_BRACKET:,} players.")


def match_lengths(best_of: Sequence[int], rounds: int) -> list[int]:
    """One length for each round. A single number serves for them all."""
    for games in best_of:
        if not 1 <= games <= LONGEST_MATCH:
            raise Refusal(f"A match is the best of 1 to {LONGEST_MATCH} games, not {games}.", "best_of")
        if games % 2 == 0:
            raise Refusal(f"The best of {games} can end level. Use an odd number, such as {games + 1}.", "best_of")
    if len(best_of) not in (1, rounds):
        raise Refusal(
            f"This knock-out has {counted(rounds, 'round')}. Give one match length for each round, or one for all.",
            "best_of",
        )
    return list(best_of) * (rounds // len(best_of))


def match_chance(game: Floats, best_of: int) -> Floats:
    """The winner takes the last game, having lost fewer than half."""
    needed = best_of // 2 + 1
    ways = [float(math.comb(needed - 1 + lost, lost)) for lost in reversed(range(needed))]
    return game**needed * np.polyval(ways, 1 - game)


def knock_out(chances: Floats, slots: Slots, best_of: Sequence[int]) -> Floats:
    """For each line of the draw, the chance of coming through 0, 1, 2... rounds. The last column is the title."""
    players = [slot or 0 for slot in slots]
    through = [np.array([slot is not None for slot in slots], float)]
    for round, games in enumerate(best_of):
        halves = np.reshape(players, (-1, 2, 2**round))
        here = through[-1].reshape(halves.shape)
        rivals = here[:, ::-1]
        wins = match_chance(chances[halves[..., None], halves[:, ::-1, None, :]], games)
        beats = (wins * rivals[:, :, None, :]).sum(axis=3)
        through.append((here * np.where(rivals.any(axis=2, keepdims=True), beats, 1)).ravel())
    return np.stack(through, axis=1)
