"""What a result slip says, and what is worth querying on it."""

from typing import NamedTuple

from tdapp.domain.tournaments import Game, Kind
from tdapp.errors import Refusal

LIKELY_SCORES = range(150, 701)
POSSIBLE_SCORES = range(-500, 1501)  # tsh also stops at 1500; the tournament record is about 850
MOST_BONUS_WORDS = 14  # there are only 100 tiles


class Slip(NamedTuple):
    """The two players may be either way round."""

    player: int
    score: int
    opponent: int
    opponent_score: int
    spread: int | None = None  # as written on the slip, to be checked
    bonus_words: int | None = None
    opponent_bonus_words: int | None = None

    def turned(self) -> "Slip":
        return Slip(
            self.opponent, self.opponent_score, self.player, self.score,
            self.spread, self.opponent_bonus_words, self.bonus_words,
        )  # fmt: skip


def check_score(score: int, field: str = "score") -> None:
    if score not in POSSIBLE_SCORES:
        raise Refusal(f"{score} cannot be a score. Check the slip.", field)


def check_slip(slip: Slip) -> None:
    check_score(slip.score)
    check_score(slip.opponent_score, "opponent_score")
    margin = abs(slip.score - slip.opponent_score)
    if slip.spread is not None and abs(slip.spread) != margin:
        raise Refusal(f"The scores differ by {margin}, but the slip says {abs(slip.spread)}.", "spread")
    for field in ("bonus_words", "opponent_bonus_words"):
        if not 0 <= (getattr(slip, field) or 0) <= MOST_BONUS_WORDS:
            raise Refusal(f"A player can have from 0 to {MOST_BONUS_WORDS} bonus words in a game.", field)


def with_slip(game: Game, slip: Slip) -> Game:
    """The game as played. The slip must be for its two players."""
    check_slip(slip)
    slip = slip if slip.player == game.player else slip.turned()
    return game.without_result()._replace(
        kind="played",
        opponent_kind="played",
        score=slip.score,
        opponent_score=slip.opponent_score,
        bonus_words=slip.bonus_words,
        opponent_bonus_words=slip.opponent_bonus_words,
    )


def not_played(game: Game, kind: Kind, opponent_kind: Kind | None = None) -> Game:
    """Each player's own line for a game that was not played. Whoever turned up has a bye."""
    kinds = [kind, opponent_kind][: len(game.players)]
    if "played" in kinds or None in kinds or kinds == ["bye", "bye"]:
        raise Refusal("In a game that was not played, at least one player forfeits or is excused.")
    return game.without_result()._replace(kind=kind, opponent_kind=opponent_kind if game.opponent else None)


def query_score(score: int) -> str:
    """A question about a score that is possible but rare; empty for an ordinary one."""
    if score in LIKELY_SCORES:
        return ""
    return f"{score} is unusually {'low' if score < LIKELY_SCORES.start else 'high'}."


def verdict(name: str, score: int, other: str, other_score: int) -> str:
    """'Mere wins by 37': the check that catches two scores typed the wrong way round."""
    if score == other_score:
        return f"A tie, {score} each"
    return f"{name if score > other_score else other} wins by {abs(score - other_score)}"
