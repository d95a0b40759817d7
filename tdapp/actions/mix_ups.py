"""Two people played each other who were not meant to."""

from tdapp.actions.field import free_table
from tdapp.domain.events import Event
from tdapp.domain.names import listed
from tdapp.domain.slips import not_played
from tdapp.domain.stages import is_knock_out
from tdapp.domain.tournaments import Game, Kind
from tdapp.errors import Refusal
from tdapp.pairing.repair import reschedule
from tdapp.store.database import Database
from tdapp.store.events import load_event


def record_wrong_opponents(db: Database, tournament: int, round: int, one: int, other: int) -> str:
    """`one` and `other` played, and so their opponents meet. Gives what became of the later rounds."""
    with db.change(f"wrong opponents, round {round}"):
        event = load_event(db, tournament)
        first, second = (_open_game(event, round, player) for player in (one, other))
        if first == second:
            raise Refusal("Choose two people from different tables.", "other")
        if first.grade != second.grade:
            raise Refusal("They are in different grades. Choose two people from the same one.", "other")
        if first.stage != second.stage or is_knock_out(first.stage):
            stage = first.stage or second.stage
            raise Refusal(f"{stage} decides places, so a game against anyone else cannot count. Replay it.", "other")
        if first.opponent is None:
            first, second, one, other = second, first, other, one
        left, other_left = first.other(one), second.other(other)
        if left is None:
            raise Refusal("Neither of them has an opponent in that round.", "other")
        made = [_between(first, one, other), _with_absences(event, _between(second, left, other_left))]
        db.update(*made)
        return _mend_future(db, event, made, [first, second])


def _open_game(event: Event, round: int, player: int) -> Game:
    game = next((game for game in event.games if game.round == round and player in game.players), None)
    if game is None:
        raise Refusal(f"{event.names[player]} is not in the draw for round {round}.", "round")
    if game.kind == "played":
        raise Refusal(f"There is a result for {event.describe(game)}. Clear it first, on the Results tab.")
    return game


def _between(game: Game, player: int, opponent: int | None) -> Game:
    if opponent is None:
        return Game(*game[:3], None, player, None, "bye", stage=game.stage, id=game.id)
    players = (opponent, player) if game.opponent == player else (player, opponent)
    return Game(*game[:4], *players, started=game.started, stage=game.stage, id=game.id)


def _with_absences(event: Event, game: Game) -> Game:
    """Whoever was to miss a round still misses it, whichever game of theirs now falls in it."""
    before = {p: each.kind_for(p) for each in event.games_in(game.grade, game.round) for p in each.players}
    kinds: list[Kind] = [kind if (kind := before.get(p)) in ("forfeit", "excused") else "bye" for p in game.players]
    if game.opponent is None:
        return game._replace(kind=kinds[0])
    return game.without_result() if kinds == ["bye", "bye"] else not_played(game, *kinds)


def _mend_future(db: Database, event: Event, made: list[Game], missed: list[Game]) -> str:
    """Where the games just made were still to come, the missed ones take their place."""
    grade, round = made[0].grade, made[0].round
    begun = {game.round for game in event.games_in(grade) if game.kind == "played"}
    future = [game for game in event.games_in(grade) if game.round > round and game.round not in begun]
    if not future:
        return "The draw is corrected."
    kept = "The later rounds are unchanged, because no order of them fits. Some players will meet an extra time."
    due = [next((game for game in future if set(game.players) == set(each.players)), None) for each in made]
    if None in due:
        return kept
    swapped = {old.id: new._replace(round=old.round, id=old.id) for old, new in zip(due, missed, strict=True) if old}
    games = [swapped.get(game.id, game) for game in future]
    rounds = reschedule([(game.player, game.opponent, game.round) for game in games])
    if rounds is None:
        return kept
    moved = [
        _with_absences(event, game._replace(round=round, table=None))
        for game, round in zip(games, rounds, strict=True)
        if round != game.round or game.id in swapped
    ]
    db.update(*moved)
    for game, planned in zip(made, due, strict=True):
        if planned and planned.started:  # with the start that the pair were due, so that starts stay even
            db.update(game._replace(started=1 + game.players.index(planned.starter or 0)))
    for game in moved:
        if game.opponent is not None:
            db.update(game._replace(table=free_table(db, event, grade, game.round)))
    changed = [str(round) for round in sorted({game.round for game in moved})]
    return f"Everyone still meets as planned. Reprint the draw: round {listed(changed, most=12)} changed."
