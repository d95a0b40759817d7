"""A Swiss field played out: sort by wins, at random within a score, and pair neighbours.

Each player is one 64-bit number (games not won, a random draw, a rating's index), so that a round is one plain sort.
"""

import numpy as np

from tdapp.analysis.forecasts.chances import Floats, Whole, logistic_chances
from tdapp.analysis.forecasts.field import Cut, Field, after_cut, check_event
from tdapp.errors import Progress, Refusal, unwatched

MOST_PLAYERS = 20_000_000
_BLOCK = 1 << 14  # players handled at a time: few enough to stay in the processor's cache
_OUT = 127  # in place of games not won, for those who missed the cut and for the phantom of an odd field
_SCORE = 56  # the bit at which games not won begin
_RATING = (1 << 16) - 1
_DRAW = (1 << _SCORE) - 1 - _RATING


def check_players(players: int) -> None:
    if not 2 <= players <= MOST_PLAYERS:
        raise Refusal(f"A field needs from 2 to {MOST_PLAYERS:,} players.", "players")


def simulated_field(
    ratings: Floats,
    counts: Whole,
    rounds: int,
    scale: float,
    cut: Cut | None = None,
    runs: int = 1,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Field:
    """Play `runs` events, each with `counts` players at each of `ratings`. Whoever is left over has a bye."""
    check_event(rounds, cut)
    players, kinds = int(counts.sum()), len(ratings)
    check_players(players)
    chances = logistic_chances(ratings, scale).astype(np.float32).ravel()
    dice = np.random.Generator(np.random.SFC64(seed))
    found, crossed = np.zeros((2, rounds + 1, (rounds + 2) * kinds))  # by games not won, then rating

    def tally(score: Whole, rating: Whole) -> Whole:
        return np.bincount(np.minimum(score, rounds + 1) * kinds + rating, minlength=found.shape[1])

    def play(block: Whole, round: int) -> None:
        first, second = block[0::2], block[1::2]
        own, other = first & _RATING, second & _RATING
        lost = dice.random(len(own), np.float32) >= chances.take(own * kinds + other)
        step = lost.astype(np.int64) << _SCORE
        other_step = (1 << _SCORE) - step
        if block[0] >> _SCORE != block[-1] >> _SCORE or events > 1 or block[-1] >> _SCORE == _OUT:
            score, other_score = first >> _SCORE, second >> _SCORE
            alone = other_score == _OUT
            step[alone] = other_step[alone] = 0
            # Opponents are the score group itself, but for those who are paired outside it.
            at = np.flatnonzero(score != other_score)
            crossed[round] += tally(np.where(alone[at], _OUT, score[at]), other[at]) - tally(score[at], own[at])
            crossed[round] += tally(other_score[at], own[at]) - tally(other_score[at], other[at])
        first += step
        second += other_step

    together = max(1, _BLOCK // players)
    for done in range(0, runs, together):
        events = min(together, runs - done)
        entrants = np.append(np.arange(kinds), _OUT << _SCORE), np.append(counts, players % 2)
        keys = np.repeat(np.tile(entrants[0], events), np.tile(entrants[1], events))
        blocks = [keys[at : at + _BLOCK] for at in range(0, len(keys), _BLOCK)]
        for round in range(rounds + 1):
            progress((done + events * round / (rounds + 1)) / runs)
            for block in blocks:
                found[round] += tally(block >> _SCORE, block & _RATING)
                if cut and cut.round == round:
                    block[block >> _SCORE > round - cut.wins] = _OUT << _SCORE
                block ^= dice.bit_generator.random_raw(len(block)).view(np.int64) & _DRAW
            keys.reshape(events, -1).sort(axis=1)
            for block in blocks:
                play(block, round)
    groups = _by_wins(found, kinds)
    playing = np.array([after_cut(group, round, cut) for round, group in enumerate(groups)])
    return Field(ratings, groups / (players * runs), playing + _by_wins(crossed, kinds), scale, cut)


def _by_wins(tallies: Floats, kinds: int) -> Floats:
    turned = np.zeros((len(tallies), len(tallies), kinds))
    for round, tally in enumerate(tallies):
        turned[round, : round + 1] = tally.reshape(-1, kinds)[round::-1]
    return turned
