"""Enter and correct results. Each is on the disk before its function returns."""

from tdapp.domain.names import tidy
from tdapp.domain.players import Player
from tdapp.domain.slips import Slip, not_played, with_slip
from tdapp.domain.tournaments import Entry, Game, HighWord, Kind
from tdapp.errors import Refusal
from tdapp.store.database import Database


def enter_slip(db: Database, game_id: int, slip: Slip, correct: bool = False, reason: str = "") -> None:
    """A result that is already in is replaced only with `correct`."""
    with db.change("result", reason) as change:
        game = db.get(Game, game_id)
        _check_paired(db, game, slip)
        change.label = _record(db, game, with_slip(game, slip), correct)


def enter_unplayed(
    db: Database, game_id: int, kind: Kind, opponent_kind: Kind | None = None, correct: bool = False, reason: str = ""
) -> None:
    with db.change("result", reason) as change:
        game = db.get(Game, game_id)
        change.label = _record(db, game, not_played(game, kind, opponent_kind), correct)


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


def record_high_word(db: Database, entry_id: int, word: str, score: int, round: int | None = None) -> None:
    word = tidy(word).upper()
    if not (2 <= len(word) <= 15 and word.isalpha()):
        raise Refusal("A word has from 2 to 15 letters.", "word")
    if not 1 <= score <= 1800:
        raise Refusal("Type what the word scored.", "score")
    with db.change(f"high word {word}"):
        entry = db.get(Entry, entry_id)
        if entry.grade is None:
            raise Refusal("That player is in no grade.", "player")
        db.delete(*db.select(HighWord, tournament=entry.tournament, player=entry.player, word=word))
        db.insert(HighWord(entry.tournament, entry.grade, entry.player, word, score, round))


def remove_high_word(db: Database, id: int) -> None:
    with db.change("removal of a high word"):
        db.delete(db.get(HighWord, id))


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
