"""Enter and correct results. Each is on the disk before its function returns."""

from tdapp.domain.players import Player
from tdapp.domain.slips import Slip, check_slip
from tdapp.domain.tournaments import Game, Kind
from tdapp.errors import Refusal
from tdapp.store.database import Database


def enter_slip(db: Database, game_id: int, slip: Slip, correct: bool = False, reason: str = "") -> None:
    """A result that is already in is replaced only with `correct`."""
    check_slip(slip)
    with db.change("result", reason) as change:
        game = db.get(Game, game_id)
        _check_paired(db, game, slip)
        slip = slip if slip.player == game.player else slip.turned()
        played = game.without_result()._replace(
            kind="played",
            opponent_kind="played",
            score=slip.score,
            opponent_score=slip.opponent_score,
            bonus_words=slip.bonus_words,
            opponent_bonus_words=slip.opponent_bonus_words,
        )
        change.label = _record(db, game, played, correct)


def enter_unplayed(
    db: Database, game_id: int, kind: Kind, opponent_kind: Kind | None = None, correct: bool = False, reason: str = ""
) -> None:
    """Each player's own line for a game that was not played. Whoever turned up has a bye."""
    with db.change("result", reason) as change:
        game = db.get(Game, game_id)
        kinds = [kind, opponent_kind][: len(game.players)]
        if "played" in kinds or None in kinds or kinds == ["bye", "bye"]:
            raise Refusal("In a game that was not played, at least one player forfeits or is excused.")
        unplayed = game.without_result()._replace(kind=kind, opponent_kind=opponent_kind if game.opponent else None)
        change.label = _record(db, game, unplayed, correct)


def clear_result(db: Database, game_id: int, reason: str = "") -> None:
    """Make a result outstanding again."""
    with db.change("clear result", reason) as change:
        game = db.get(Game, game_id)
        if game.opponent is None:
            raise Refusal("A player with no opponent has a bye, forfeits or is excused. Choose one of those.")
        db.update(game.without_result())
        change.label = f"clearing of result, {_where(game)}"


def record_starter(db: Database, game_id: int, player: int) -> None:
    """Say who really started, without moving the scores."""
    with db.change("start") as change:
        game = db.get(Game, game_id)
        db.update(game._replace(started=game.players.index(player) + 1))
        change.label = f"change of start, {_where(game)}"


def _record(db: Database, old: Game, new: Game, correct: bool) -> str:
    """Gives the label for the change."""
    if old.kind is not None and new != old and not correct:
        raise Refusal(f"The result for {_where(old)} is already in. Correct it, if it is wrong.")
    db.update(new)
    return f"{'result' if old.kind is None else 'correction'}, {_where(old)}"


def _where(game: Game) -> str:
    return f"round {game.round}" + (f", table {game.table}" if game.table else "")


def _check_paired(db: Database, game: Game, slip: Slip) -> None:
    if sorted((slip.player, slip.opponent)) == sorted(game.players):
        return
    that_round = db.select(Game, tournament=game.tournament, round=game.round)
    own = next((each for each in that_round if slip.player in each.players), game)
    first, *others = (db.get(Player, player).name for player in sorted(own.players, key=lambda p: p != slip.player))
    if not others:
        raise Refusal(f"{first} has no opponent in round {game.round}.")
    raise Refusal(f"{first} plays {others[0]}" + (f" at table {own.table}." if own.table else "."))
