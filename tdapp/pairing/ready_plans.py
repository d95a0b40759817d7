"""Ready-made plans. A phase with no rounds of its own takes what the others leave of the tournament's games."""

from tdapp.domain.plans import Phase
from tdapp.pairing.round_robin import cycle_length

_KOTH = Phase(method="koth", rounds=1)
_SWISS = Phase(method="swiss")


def ready_plans(players: int, games: int) -> dict[str, tuple[Phase, ...]]:
    cycle, half = max(1, cycle_length(players)), max(1, games // 2)
    whole = games - games % cycle
    plans = {
        "Round robin, for all the games": (Phase(),),
        "Round robin, each pair's games back to back": (Phase(back_to_back=True),),
        "Single round robin": (Phase(rounds=cycle),),
        "Double round robin": (Phase(rounds=2 * cycle),),
        "Triple round robin": (Phase(rounds=3 * cycle),),
        "Round robin, then king of the hill": (Phase(rounds=cycle), _KOTH),
        "Double round robin, then king of the hill": (Phase(rounds=2 * cycle), _KOTH),
        "Whole round robins, then Swiss": (Phase(rounds=whole), _SWISS) if 0 < whole < games else (),
        "Swiss": (_SWISS,),
        "Swiss, then king of the hill": (_SWISS, _KOTH),
        "Lagged Swiss, then king of the hill": (Phase(method="swiss", lagged=True), _KOTH),
        "Opening groups, Swiss, then king of the hill": (Phase(method="opening-groups", rounds=3), _SWISS, _KOTH),
        "Swiss, then factor pairing": (_SWISS, Phase(method="factor", rounds=3)),
        "Swiss, then prize-aware": (Phase(method="swiss", rounds=half), Phase(method="prize-aware")),
        "Swiss, then a best-of-three final": (_SWISS, Phase(method="knock-out")),
        "Australian draw": (Phase(method="australian"),),
        "Australian draw with a reset, then king of the hill": (
            Phase(method="australian", rounds=half),
            Phase(method="australian", reset=True),
            _KOTH,
        ),
        "Promotion and demotion": (Phase(method="promotion"),),
        "Team against team": (Phase(method="teams"),),
        "Typed by hand": (Phase(method="by-hand"),),
    }
    return {name: phases for name, phases in plans.items() if phases}
