"""A changing field: late entry, withdrawal, return, substitutes and removal. Played games always stand."""

from collections.abc import Iterable
from itertools import count

from tdapp.actions.entries import check_open
from tdapp.actions.grades import check_grading
from tdapp.domain.events import Event
from tdapp.domain.names import counted, listed
from tdapp.domain.plans import Pairing
from tdapp.domain.slips import not_played
from tdapp.domain.stages import is_knock_out
from tdapp.domain.tournaments import Entry, Game, HighWord, Kind
from tdapp.errors import Refusal
from tdapp.store.database import Database
from tdapp.store.events import load_event


def next_round_of(event: Event, player: int) -> int:
    """The first round that a player can still miss: the one in play, unless their game in it is over."""
    grade = event.entry_of[player].grade or 0
    last_played = max((g.round for g in event.games if g.kind == "played" and player in g.players), default=0)
    return max(last_played + 1, open_round(event, grade))


def open_round(event: Event, grade: int) -> int:
    """The round in play, or else the next to be drawn."""
    return event.current_round(grade) + (not event.outstanding(grade))


def first_seat(event: Event, grade: int, player: int) -> int:
    """The first round in which someone who arrives now has a game, and not a win for nothing."""
    round = open_round(event, grade)
    own = any(player in game.players and game.opponent for game in event.games_in(grade, round))
    return round + (round <= event.rounds_drawn(grade) and not (own or _bye_in(event, grade, round)))


def join_late(
    db: Database, entry_id: int, grade: int, first_round: int, missed: Kind = "forfeit", regrade: bool = False
) -> None:
    """Put an entrant into a grade that is under way. In rounds already drawn they play whoever had the bye."""
    with db.change("late entry") as change:
        entry, event = _entry_and_event(db, entry_id)
        name = event.names[entry.player]
        if any(entry.player in game.players for game in event.games):
            raise Refusal(f"{name} is already in the draw.")
        drawn = range(first_round, event.rounds_drawn(grade) + 1)
        if not _has_room(event, grade, drawn):
            raise Refusal(
                f"The draw has no byes for {name} to fill. They can be a substitute, or the rounds still to come "
                "can be drawn again.",
                "grade",
            )
        regraded = check_grading(event, entry.player, event.grade(grade), regrade)
        db.update(entry := entry._replace(grade=grade, regraded=regraded))
        for round in range(1, first_round):
            db.insert(Game(entry.tournament, grade, round, None, entry.player, None, missed))
        for round in drawn:
            _seat(db, event, entry, round)
        change.label = f"late entry of {name}"


def withdraw(
    db: Database, entry_id: int, from_round: int | None = None, later: Kind = "forfeit", forfeits_until: int = 0
) -> None:
    """A game in the round being played stays on its table, and is forfeited. Later ones are `later`.

    Rounds not yet drawn are left blank, or up to `forfeits_until` are forfeits too.
    """
    with db.change("withdrawal") as change:
        entry, event = _entry_and_event(db, entry_id)
        grade, player = _grade_of(event, entry), entry.player
        from_round = from_round or next_round_of(event, player)
        games = _unplayed_from(event, player, from_round)
        for game in (game for game in games if game.opponent or game.kind != "excused"):
            kind: Kind = "forfeit" if game.round == open_round(event, grade) and game.opponent else later
            other = game.other(player)
            theirs = other and game.kind_for(other)
            db.update(_with_kinds(game, player, kind, theirs or "bye"))
        for round in sorted(set(range(from_round, forfeits_until + 1)) - {game.round for game in games}):
            db.insert(Game(entry.tournament, grade, round, None, player, None, "forfeit"))
        db.update(entry._replace(withdrawn_from=from_round))
        change.label = f"withdrawal of {event.names[player]}"


def come_back(db: Database, entry_id: int, from_round: int, missed: Kind = "forfeit") -> None:
    """End a withdrawal. Missed rounds that were left blank become `missed`."""
    with db.change("return") as change:
        entry, event = _entry_and_event(db, entry_id)
        grade, player = _grade_of(event, entry), entry.player
        if entry.withdrawn_from is None:
            raise Refusal(f"{event.names[player]} has not withdrawn.")
        from_round = max(from_round, entry.withdrawn_from)
        own = {game.round: game for game in event.games if player in game.players}
        drawn = [n for n in range(from_round, event.rounds_drawn(grade) + 1) if n not in own]
        if not _has_room(event, grade, drawn):
            raise Refusal(
                f"The draw has no games left for {event.names[player]}. To give them back their place, choose whoever "
                "took it, and then Substitute."
            )
        for round in range(entry.withdrawn_from, max([from_round - 1, event.rounds_drawn(grade), *own]) + 1):
            game = own.get(round)
            if round < from_round:
                if game is None:
                    db.insert(Game(entry.tournament, grade, round, None, player, None, missed))
            elif game and (other := game.other(player)):
                if (theirs := game.kind_for(other)) in ("forfeit", "excused"):
                    db.update(_with_kinds(game, player, "bye", theirs))
                elif theirs == "bye":
                    db.update(game.without_result())
            elif not (game and db.count(Pairing, game=game.id, kind="excused")):  # a rest that was drawn stands
                db.delete(*filter(None, [game]))
                if round <= event.rounds_drawn(grade):
                    _seat(db, event, entry, round)
        db.update(entry._replace(withdrawn_from=None))
        change.label = f"return of {event.names[player]}"


def substitute(db: Database, entry_id: int, player: int, from_round: int) -> None:
    """`player` takes over the entrant's place in the draw. Each is rated on their own games."""
    with db.change("substitute") as change:
        entry, event = _entry_and_event(db, entry_id)
        grade, own = _grade_of(event, entry), [game for game in event.games if player in game.players]
        former = event.entry_of.get(player) if own else None
        # Someone who has left this grade, and whose games have gone to others, can come back in.
        free = former and former.grade == grade and not former.plays_in(from_round)
        if player == entry.player or (own and not free) or any(g.opponent and g.round >= from_round for g in own):
            raise Refusal(f"{event.names[player]} is already in the draw.", "player")
        if any(is_knock_out(game.stage) and entry.player in game.players for game in event.games):
            raise Refusal(f"{event.names[entry.player]} is in the knock-out, which takes no substitutes.")
        entry = entry._replace(seat=entry.seat or entry.id)
        if entry.withdrawn_from is not None:
            come_back(db, entry_id, from_round, "excused")
            event = load_event(db, entry.tournament)
        if former:
            db.delete(*(game for game in own if game.round >= from_round))
            db.update(former._replace(withdrawn_from=None, seat=entry.seat))
        else:
            db.delete(*db.select(Entry, tournament=entry.tournament, player=player))
            db.insert(Entry(entry.tournament, player, grade, arrived=True, team=entry.team, seat=entry.seat))
        for round in sorted(set(range(event.rounds_drawn(grade) + 1, from_round)) - {game.round for game in own}):
            db.insert(Game(entry.tournament, grade, round, None, player, None, "excused"))
        for game in _unplayed_from(event, entry.player, from_round):
            db.update(game._replace(player=player) if game.player == entry.player else game._replace(opponent=player))
        db.update(entry._replace(withdrawn_from=min(from_round, entry.withdrawn_from or from_round)))
        change.label = f"substitute for {event.names[entry.player]}"


def remove_entries(db: Database, ids: list[int]) -> str:
    """Take out people who never played. Gives a word on any draw that changed."""
    notes = []
    with db.change(f"removal of {counted(len(ids), 'entry', 'entries')}") as change:
        for id in ids:
            entry, event = _entry_and_event(db, id)
            name = event.names[entry.player]
            games = [game for game in event.games if entry.player in game.players]
            if any(game.kind == "played" for game in games):
                raise Refusal(f"{name} has played, so cannot be removed. Withdraw them instead.")
            if games and not event.play_has_begun(games[0].grade):
                db.delete(*event.games_in(games[0].grade))
                notes.append(f"Grade {event.grade(games[0].grade).name} needs a new draw.")
            elif games:
                db.delete(*games)
                left = [(game, other) for game in games if (other := game.other(entry.player))]
                db.insert_all(
                    [Game(*game[:3], None, other, None, game.kind_for(other) or "bye") for game, other in left]
                )
                notes.append(f"Byes go to {listed([event.names[other] for _, other in left])}." if left else "")
            db.delete(entry)
            db.delete(*db.select(HighWord, tournament=entry.tournament, player=entry.player))
            change.label = f"removal of {name}" if len(ids) == 1 else change.label
    return " ".join(notes).strip()


def free_table(db: Database, event: Event, grade: int, round: int) -> int:
    taken = {game.table for game in db.select(Game, tournament=event.tournament.id, round=round)}
    # A grade that has yet to reach this round will want its own tables.
    taken |= {game.table for game in event.games if game.grade != grade}
    return next(table for table in count(event.grade(grade).first_table) if table not in taken)


def _entry_and_event(db: Database, entry_id: int) -> tuple[Entry, Event]:
    entry = db.get(Entry, entry_id)
    check_open(db, entry.tournament)
    return entry, load_event(db, entry.tournament)


def _grade_of(event: Event, entry: Entry) -> int:
    if entry.grade is None:
        raise Refusal(f"{event.names[entry.player]} is in no grade yet, so can simply be removed.")
    return entry.grade


def _unplayed_from(event: Event, player: int, round: int) -> list[Game]:
    games = [game for game in event.games if player in game.players and game.round >= round]
    if played := [game.round for game in games if game.kind == "played"]:
        raise Refusal(f"{event.names[player]} played in round {played[-1]}. Choose a later round.", "round")
    return games


def _with_kinds(game: Game, player: int, own: Kind, theirs: Kind) -> Game:
    return not_played(game, own, theirs) if player == game.player else not_played(game, theirs, own)


def _bye_in(event: Event, grade: int, round: int) -> Game | None:
    return next((game for game in event.games_in(grade, round) if game.opponent is None and game.kind == "bye"), None)


def _has_room(event: Event, grade: int, drawn: Iterable[int]) -> bool:
    """Whether one more player would have an opponent in all of these rounds, or all but one."""
    return sum(_bye_in(event, grade, round) is None for round in drawn) <= 1


def _seat(db: Database, event: Event, entry: Entry, round: int) -> None:
    """Against whoever has the bye in a drawn round, or else with the bye. Whoever has started less starts."""
    grade = _grade_of(event, entry)
    bye = _bye_in(event, grade, round)
    if bye is None:
        db.insert(Game(entry.tournament, grade, round, None, entry.player, None, "bye"))
        return
    games = [game for game in db.select(Game, grade=grade) if game.started and game.kind in (None, "played")]

    def lead_in_starts(player: int) -> int:
        return sum(1 if game.starter == player else -1 for game in games if player in game.players)

    first, second = sorted([entry.player, bye.player], key=lead_in_starts)
    db.update(Game(*bye[:3], free_table(db, event, grade, round), first, second, started=1, stage=bye.stage, id=bye.id))
