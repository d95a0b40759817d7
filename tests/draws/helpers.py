"""Small fields to pair, and slow, plain ways to check the answer."""

from collections import Counter

from tdapp.actions.draws import drawing, make_draws
from tdapp.actions.plans import set_plan
from tdapp.domain.standings import standings
from tdapp.domain.tournaments import Game
from tdapp.pairing.field import Contender, Field
from tests.support import Desk

NAMES = ["Ana", "Ben", "Cal", "Dee", "Eru", "Fay", "Gus", "Hine", "Ivy", "Joe", "Kiri", "Tama"]


def field_of(records, met="", byes="", **rules):
    """Players A, B, C... with these wins, or (wins, spread), best first. `met` is like 'AB EF', oldest first."""
    table = [Contender(n, *(each if isinstance(each, tuple) else [each])) for n, each in enumerate(records, 1)]
    games = [Game(0, 0, r, None, *(ord(p) - 64 for p in pair), "played") for r, pair in enumerate(met.split(), 1)]
    games += [Game(0, 0, 1, None, ord(p) - 64, None, "bye") for p in byes]
    return Field(table, games, {each.player: chr(64 + each.player) for each in table}, len(games) + 1, **rules)


def letters(matches):
    """'AB CD E', whoever starts."""
    return " ".join(sorted("".join(sorted(chr(64 + p) for p in match[:2] if p)) for match in matches))


def every_draw(players):
    """All ways to pair them, top player's nearest opponent first. None is the bye."""
    if len(players) % 2:
        for out in reversed(players):
            yield from ([(out, None), *rest] for rest in every_draw([p for p in players if p != out]))
    elif not players:
        yield []
    else:
        for other in players[1:]:
            yield from ([(players[0], other), *rest] for rest in every_draw([p for p in players[1:] if p != other]))


def meetings(games):
    """By pair; a player with None for their byes."""
    met = Counter()
    for game in games:
        if game.opponent and game.kind in (None, "played"):
            met[frozenset(game.players)] += 1
        else:
            met.update(frozenset([p, None]) for p in game.players if game.kind_for(p) == "bye")
    return met


def desk_with(db, size, *phases, settings=None, **options):
    desk = Desk(db, {name: 1900 - 20 * n for n, name in enumerate(NAMES[:size])}, **options)
    for grade in desk.grades if phases else ():
        set_plan(db, grade, phases, settings)
    return desk


def play_out(desk, margin=lambda game: 50 if game.player < game.opponent else -50, but=()):
    """Enter every result that is out. By default the better seed wins."""
    with desk.db.change("results"):
        for game in desk.db.select(Game, tournament=desk.id, kind=None):
            if game.id not in but:
                score = 400 + margin(game)
                desk.db.update(game._replace(kind="played", opponent_kind="played", score=score, opponent_score=400))


def play_rounds(desk, rounds, *margin):
    for _ in range(rounds):
        make_draws(desk.db, desk.grades)
        play_out(desk, *margin)


def pairs(desk, round):
    event = desk.event
    return {frozenset(event.names[p] for p in game.players) for game in event.games_in(desk.grade, round)}


def draft_pairs(desk):
    now = drawing(desk.db, desk.grade)
    return {frozenset(now.event.names[p] for p in line.players) for line in now.draft}


def games_of(text):
    """'Ana-Ben Cal' as `pairs` gives it."""
    return {frozenset(word.split("-")) for word in text.split()}


def order(desk):
    event = desk.event
    return [event.names[row.player] for row in standings(event, desk.grade)]
