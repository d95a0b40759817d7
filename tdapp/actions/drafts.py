"""The director's own changes to a draw: fixed games, swaps, tables, and a draw typed by hand."""

from collections.abc import Sequence

from tdapp.actions.draws import Drawing, draft_draw, drawing, open_drawing, store_draft
from tdapp.domain.plans import Pairing
from tdapp.domain.stages import is_knock_out
from tdapp.errors import Refusal
from tdapp.pairing.field import History
from tdapp.pairing.situation import next_span, to_be_seated
from tdapp.pairing.starts import Pair, starter_first
from tdapp.pairing.tables import check_tables
from tdapp.pairing.typed import read_typed
from tdapp.store.database import Database
from tdapp.store.plans import load_draft


def fix_games(db: Database, grade: int, pairs: Sequence[Pair], as_given: bool = False, pair_again: bool = True) -> None:
    """Set games, or byes, for the next round, whatever the rules. A whole draft is paired again around them.

    Starts go by the usual rule, unless the pairs are `as_given`. In a schedule, players swap places.
    """
    with db.change("fixing a game" if len(pairs) == 1 else "fixing games"):
        now = open_drawing(db, grade)
        span, round = next_span(now.event, grade, now.plan), now.round
        if span is None:
            raise Refusal("Every round has been drawn. Take one back to change it.")
        players = [player for pair in pairs for player in pair if player is not None]
        _check_free(now, players)
        if span.method.scheduled:
            for pair in pairs:
                _bring_together(db, grade, *pair)
            return
        if span.phase.method == "knock-out":
            _check_no_finalist(now, now.pair(), players)
        kept = [
            line for line in now.draft if line.fixed and line.round == round and set(players).isdisjoint(line.players)
        ]
        new = [Pairing(grade, round, *pair, "The director fixed this.", fixed=True) for pair in pairs]
        store_draft(db, now, kept + (new if as_given else [_with_fair_start(now, line) for line in new]))
        if pair_again and now.draft and not now.unseated():
            draft_draw(db, grade, now.draft[0].based_on)


def swap_players(db: Database, grade: int, player: int, other: int) -> None:
    """Each takes the other's place in the draft; in a schedule, in every round of it."""
    with db.change("swap") as change:
        now = open_drawing(db, grade)
        if not now.draft:
            raise Refusal("Only a draft can be changed. Pair the round first, or take back its published draw.")
        _check_free(now, [player, other])
        _check_no_finalist(now, now.draft, [player, other])
        names = f"{now.event.names[player]} and {now.event.names[other]}"
        span, swap = now.plan.span_at(now.round), {player: other, other: player}
        for line in now.draft:
            if not swap.keys().isdisjoint(line.players):
                new = line._replace(
                    player=swap.get(line.player, line.player),
                    opponent=line.opponent and swap.get(line.opponent, line.opponent),
                    reason=f"The director swapped {names}.",
                    fixed=True,
                )
                keep_start = (span and span.method.scheduled) or set(line.players) == set(swap)
                db.update(new if keep_start else _with_fair_start(now, new))
        change.label = f"swap of {names}"


def type_draw(db: Database, grade: int, text: str) -> None:
    """A draft of the next rounds: see `pairing.typed`."""
    with db.change("typed draw"):
        now = open_drawing(db, grade)
        store_draft(db, now, read_typed(now.event, grade, now.round, text))


def discard_draft(db: Database, grade: int) -> None:
    with db.change("discarding a draft"):
        db.delete(*load_draft(db, grade))


def move_game(db: Database, grade: int, round: int, player: int, table: int) -> None:
    """Give a player's game another table, in the draft or in the published draw."""
    with db.change(f"move to table {table}, round {round}"):
        now = open_drawing(db, grade)
        line = next((line for line in now.draft if line.round == round and player in line.players), None)
        games = now.event.games_in(grade, round)
        game = next((game for game in games if player in game.players and game.opponent), None)
        if line and line.opponent:
            db.update(line._replace(table=table))
            drawing(db, grade).with_draft()  # refuses a table that is used twice
        elif game:
            check_tables(now.event, [each._replace(table=table) if each is game else each for each in games])
            db.update(game._replace(table=table))
        else:
            raise Refusal(f"{now.event.names[player]} has no game in round {round}.", "player")


def _check_free(now: Drawing, players: Sequence[int]) -> None:
    if len(set(players)) < len(players):
        raise Refusal("Choose two different players.", "other")
    free = to_be_seated(now.event, now.grade, now.round)
    for player in players:
        if player not in free:
            grade = now.event.grade(now.grade).name
            raise Refusal(f"{now.event.names[player]} is not playing in round {now.round} of grade {grade}.", "other")


def _check_no_finalist(now: Drawing, lines: Sequence[Pairing], players: Sequence[int]) -> None:
    for line in lines:
        if is_knock_out(line.stage) and (found := set(players) & set(line.players)):
            raise Refusal(f"{now.event.names[found.pop()]} is in the knock-out, where results decide the opponent.")


def _bring_together(db: Database, grade: int, player: int, opponent: int | None) -> None:
    if not drawing(db, grade).draft:
        draft_draw(db, grade)
    now = drawing(db, grade)
    lines = [line for line in now.draft if line.round == now.round]
    wanted = next((line for line in lines if opponent in (line.player, line.opponent)), None)
    if wanted is None:
        raise Refusal(f"The draft of round {now.round} has no such place.", "other")
    other = wanted.opponent if wanted.player == opponent else wanted.player
    if other is None:  # the opponent has the bye
        return _bring_together(db, grade, wanted.player, player)
    return None if other == player else swap_players(db, grade, player, other)


def _with_fair_start(now: Drawing, line: Pairing) -> Pairing:
    if line.opponent is None:
        return line
    history = History(game for game in now.event.games_in(now.grade) if game.round < line.round)
    first, second = starter_first(history, line.player, line.opponent, now.plan.settings.seed, line.round)
    return line._replace(player=first, opponent=second)
