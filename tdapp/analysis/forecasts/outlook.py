"""Who is in contention, for prize-aware pairing. Every game is a toss of a coin: ratings must not shape a draw."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tdapp.analysis.forecasts.scenario import Round, Scenario
from tdapp.analysis.forecasts.simulation import MOST_MEETINGS, simulate
from tdapp.domain.plans import Span
from tdapp.errors import Refusal
from tdapp.pairing.field import Contender, Field, Match
from tdapp.pairing.gibson import gibsons
from tdapp.pairing.pool import Pool, System
from tdapp.pairing.prize_aware import Outlook, prize_aware
from tdapp.pairing.swiss import swiss

HOPES = (0.001, 0.1, 0.05, 0.02, 0.01)
"""The least chance that makes a contender, with 1, 2, 3... rounds left. In the last round almost any chance does."""

LOST_CONTROL = 0.3  # the fall in a challenger's chance, when winning every game, from being kept away from the leader
CONTROL_ROUNDS = 4
_RUNS, _CONTROL_RUNS = 10_000, 2_000
_MOST_SIMULATED = 100  # players from the top


def pair_prize_aware(pool: Pool) -> list[Match]:
    """The pairing system."""
    if pool.field.rounds_left is None:
        raise Refusal("Prize-aware pairing needs to know how many rounds the event has.", "rounds")
    return swiss(pool) if pool.field.level else prize_aware(pool, outlook(pool.field))


def system_for(span: Span) -> System | None:
    """The system that `draw_next` has to be handed for this phase, if any."""
    return pair_prize_aware if span.phase.method == "prize-aware" else None


def outlook(field: Field) -> Outlook:
    left, safe = field.rounds_left or 1, len(gibsons(field))
    table = field.standings[safe:][:_MOST_SIMULATED]
    prizes = min((field.finalists or field.prizes) - safe, len(table))
    if prizes < 1 or len(table) < 2:
        return Outlook({})
    everyone = range(len(table))
    scenario = _coin_tosses(table, _run_in(everyone, left, len(table)))
    seed = field.seed + field.round
    hopeful = simulate(scenario, _RUNS, seed)[0].cumsum(axis=1) >= HOPES[min(left, len(HOPES)) - 1]
    lowest = [int(np.flatnonzero(hopeful[:, place]).max(initial=place)) for place in range(prizes)]
    reach = {
        table[n].player: safe + 1 + (lowest[-1] if field.finalists else lowest[min(n, prizes - 1)])
        for n in range(lowest[-1] + 1)
    }
    if field.finalists or not 1 < left <= CONTROL_ROUNDS:
        return Outlook(reach)
    challenger = next((n for n in range(1, lowest[0] + 1) if _has_lost_control(scenario, n, lowest[0], seed)), None)
    return Outlook(reach, None if challenger is None else (table[0].player, table[challenger].player))


def _coin_tosses(table: Sequence[Contender], rounds: Sequence[Round]) -> Scenario:
    even = np.full((len(table), len(table)), 0.5)
    return Scenario(even, [round(2 * each.wins) for each in table], [each.spread for each in table], rounds)


def _run_in(pool: Sequence[int], rounds: int, widest: int) -> list[Round]:
    """Factor pairing that narrows to king of the hill."""
    return [Round(pool=pool, system="factor", factor=max(1, min(left, widest))) for left in range(rounds, 0, -1)]


def _has_lost_control(scenario: Scenario, challenger: int, rivals: int, seed: int) -> bool:
    """Whether winning every game is enough when they are all against the leader, and not otherwise."""
    left, everyone = len(scenario.rounds), range(scenario.size)

    def first(rounds: Sequence[Round], met: Sequence[tuple[int, int]] = ()) -> float:
        changed = replace(scenario, rounds=rounds, met=met)
        return float(simulate(changed, _CONTROL_RUNS, seed, unbeaten=challenger)[0][challenger, 0])

    others = [player for player in everyone if player not in (0, challenger)]
    given = first([round._replace(pairs=[(0, challenger)]) for round in _run_in(others, left, rivals)])
    *before, last = _run_in(everyone, left, rivals)
    apart = [round._replace(meetings=MOST_MEETINGS) for round in before]
    kept_away = first([*apart, last], [(0, challenger)] * MOST_MEETINGS)
    return given - kept_away >= LOST_CONTROL or (left == 2 and given == 1 and kept_away < 1)
