"""A club's own ratings, worked out from its meetings alone. They never touch the official ones."""

from collections.abc import Iterable

from tdapp.domain.careers import Career
from tdapp.domain.seasons import ClubSeason
from tdapp.rating.events import played
from tdapp.rating.ledger import Step, replay
from tdapp.rating.rule_sets import NZ_2022, rulebook_named

# Not nz-1999, which would rate everyone afresh on each night's few games until they had played 35.
CLUB_RULES = NZ_2022
TOP_LEVEL, GRADE_GAP, LOWEST_LEVEL = 1500, 200, 500


def club_ratings(seasons: Iterable[ClubSeason]) -> dict[int, Career]:
    """Grades seldom meet, so where a grade has nobody rated to measure against, each starts a step below the last."""
    steps = [
        Step(
            tournament.date,
            tournament.position,
            tournament.id,
            played(games),
            entry_levels={
                player: max(TOP_LEVEL - GRADE_GAP * grade, LOWEST_LEVEL)
                for player, grade in season.members(season.stage_on(tournament.date)).items()
            },
        )
        for season in seasons
        for tournament, games in season.nights
    ]
    steps.sort(key=lambda step: step[:3])
    return {line.player: line.after for line in replay(steps, rulebook_named(CLUB_RULES.name))}
