"""Knock-out odds, as a bracket and a table."""

from collections.abc import Sequence

from tdapp.analysis.forecasts.bracket import Slots, check_size, knock_out, match_lengths, rounds_for
from tdapp.analysis.forecasts.chances import Entrants, Floats
from tdapp.reports.forecasts.chances import chance_cell, percent
from tdapp.reports.model import Cell, Column, Diagram, Node, Report, Table
from tdapp.reports.sheets import NAME

_MOST_DRAWN = 5  # rounds: a larger bracket is drawn from the last 32


def round_name(players: int) -> str:
    return {1: "Champion", 2: "Final", 4: "Semi-final", 8: "Quarter-final"}.get(players, f"Last {players}")


def bracket_report(entrants: Entrants, slots: Slots, best_of: Sequence[int], notes: Sequence[str] = ()) -> Report:
    check_size(slots)
    best_of = match_lengths(best_of, rounds_for(len(slots)))
    through = knock_out(entrants.chances, slots, best_of)
    rounds = range(1, len(best_of) + 1)

    def cell(line: int, round: int) -> Cell:
        rivals = slots[line >> round << round :][: 2**round]
        return chance_cell(through[line, round], certain=sum(rival is not None for rival in rivals) == 1)

    table = Table(
        [NAME, Column("Rating", "number"), *(Column(round_name(len(slots) >> n), "percent", 1) for n in rounds)],
        [
            [entrants.names[player], entrants.rating_shown(player), *(cell(line, n) for n in rounds)]
            for line, player in enumerate(slots)
            if player is not None
        ],
        "Chance of reaching each round",
    )
    about = ["The odds are exact, given the chance of each game. A tied game is replayed.", *entrants.notes, *notes]
    return Report("Knock-out odds", entrants.title, [_diagram(entrants, slots, best_of, through), table], about)


def _diagram(entrants: Entrants, slots: Slots, best_of: Sequence[int], through: Floats) -> Diagram:
    names = ["" if player is None else entrants.names[player] for player in slots]
    drawn = range(max(0, len(best_of) - _MOST_DRAWN), len(best_of))
    nodes: list[Node] = []
    for column, round in enumerate(drawn):
        size, matches = 2 << round, len(slots) >> (round + 1)
        earlier = len(nodes) - 2 * matches
        for match in range(matches):
            odds = through[:, round + 1]
            lines = [line for line in range(match * size, (match + 1) * size) if names[line]]
            if round:
                lines.sort(key=lambda line, odds=odds: -odds[line])  # type: ignore[misc]
            texts = [f"{percent(odds[line], 0)}  {names[line]}" for line in lines[: 3 if matches == 1 else 2]]
            text = "\n".join(texts) if len(lines) > 1 else f"{names[lines[0]]}\n(bye)" if lines else "(nobody)"
            parents = (earlier + 2 * match, earlier + 2 * match + 1) if column else ()
            nodes.append(Node(column, (match + 0.5) * 2**column - 0.5, text, parents, 0.6 * (matches == 1)))
    favourite = int(through[:, -1].argmax())
    return Diagram(
        "The bracket",
        [f"{round_name(len(slots) >> round)}, best of {best_of[round]}" for round in drawn],
        nodes,
        f"{names[favourite]} is the favourite, with a chance of {percent(through[favourite, -1])}.",
        ["Each box names the likeliest winners of that match."],
    )
