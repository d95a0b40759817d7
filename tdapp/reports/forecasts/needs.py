"""What each contender needs in the last round, in words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tdapp.analysis.forecasts.odds import Odds
from tdapp.analysis.forecasts.proofs import LOSS, WIN, Finishes, Need, Rival
from tdapp.reports.forecasts.chances import percent
from tdapp.reports.model import Table

_LEAST_CHANCE = 0.0005  # below this, a player is not called a contender
_MOST_CONDITIONS = 6
_KEY = "Gains are in points of spread. Tied games and exact ties are left out of these conditions."


def needs(
    odds: Odds, names: Sequence[str], order: Sequence[int], goals: dict[int, str], by_spread: bool
) -> list[Table]:
    """A few lines for each contender, in `order`, about each goal: a place to reach, and its name."""
    finishes = odds.last_round
    assert finishes is not None
    given = [name.split()[0] for name in names]
    namesakes = Counter(given)
    short = [first if namesakes[first] == 1 else name for first, name in zip(given, names, strict=True)]
    sections = []
    for player in order:
        words, lines = _Words(finishes, short, player, by_spread), []
        for place, goal in goals.items():
            chance = odds.overall.chances[player, :place].sum()
            if odds.overall.bounds[player][1] <= place:
                lines.append(f"Certain of {goal}.")
                break
            if chance >= _LEAST_CHANCE:
                lines.append(f"For {goal} ({percent(chance, 0)}): {words.for_place(place)}")
        if lines:
            opponent = finishes.opponents[player]
            against = "with no game left" if opponent == player else f"against {names[opponent]}"
            sections.append(Table([], [], f"What {names[player]} needs, {against}", lead="\n".join(lines)))
    return [*sections[:-1], *(replace(last, notes=[_KEY]) for last in sections[-1:])]


class _Words:
    def __init__(self, finishes: Finishes, names: Sequence[str], player: int, by_spread: bool) -> None:
        self.finishes, self.names, self.player, self.by_spread = finishes, names, player, by_spread

    def for_place(self, place: int) -> str:
        won, lost = (self.finishes.need(self.player, result, place) for result in (WIN, LOSS))
        if_won, if_lost = self._condition(won, WIN), self._condition(lost, LOSS)
        if if_won is None:
            return "needs an exact tie, or a tied game."
        if self.finishes.opponents[self.player] == self.player:
            return f"gets there{if_won or ', unless other games are tied'}."
        if (if_won, if_lost) == ("", ""):
            return "gets there, win or lose."
        if if_lost is None:
            return f"must win, and then gets there{if_won}." if if_won else "must win, and that is enough."
        return f"a win is enough{if_won}. A loss will do{if_lost}."

    def _condition(self, need: Need, result: int) -> str | None:
        """' if Ben loses'; empty where nothing more is needed, and None where nothing would do."""
        if need.verdict != "depends":
            return "" if need.verdict == "certain" else None
        count, rivals = need.to_pass, need.rivals
        if count > len(rivals):
            return None
        if count <= 0:
            return " unless another game is tied"
        if len(rivals) > _MOST_CONDITIONS:
            return f" if other games go well: it takes finishing ahead of {count} of {len(rivals)} close rivals"
        clauses = sorted((self._clause(rival, result) for rival in rivals), key=lambda c: not c.endswith(" loses"))
        if len(clauses) == 1:
            return f" if {clauses[0]}"
        if count in (1, len(clauses)) and all(clause.endswith(" loses") for clause in clauses):
            return f" if {(' or ' if count == 1 else ' and ').join(clauses)}"
        every = "both of these happen" if count == 2 else "all of these happen"
        how = "any of these happens" if count == 1 else every if count == len(clauses) else f"{count} of these happen"
        return f" if {how}: {'; '.join(clauses)}"

    def _clause(self, rival: Rival, result: int) -> str:
        own, other, lead = self.names[self.player], self.names[rival.player], rival.lead
        if not self.by_spread:
            race = f"{own} is ahead of {other} on the tie-break"
        elif rival.player == self.finishes.opponents[self.player]:
            # Between opponents, the margin counts twice.
            return (
                f"{own} wins by {lead // 2 + 1} or more"
                if result == WIN
                else f"{own} loses by {(-lead - 1) // 2} or less"
            )
        elif lead >= 0:
            race = f"{own} gains {lead + 1} or more on {other}"
        else:
            race = f"{other} gains less than {-lead} on {own}"
        if rival.if_they_win == rival.if_they_lose:
            return race
        race = race.removeprefix(f"{other} ")
        if rival.if_they_lose == "spread":
            return f"{other} loses and {race}"
        return f"{other} loses, or {race}" if rival.if_they_win == "spread" else f"{other} loses"
