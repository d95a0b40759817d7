"""What a database holds, by name."""

from collections import Counter

from tdapp.domain.players import Player, distinct_names
from tdapp.domain.tournaments import Game
from tdapp.store.careers import careers_as_at

RESULTS = "Round,Player,Score,Opponent,Opponent score"


def ids(db):
    return {name: id for id, name in distinct_names(db.select(Player)).items()}


def careers(db):
    found = careers_as_at(db)
    return {name: found[id] for name, id in ids(db).items() if id in found}


def ratings(db):
    return {name: career.rating for name, career in careers(db).items()}


def games(db, **where):
    """Each game's round, starter and sides, whichever way round it is stored."""
    names = {id: name for name, id in ids(db).items()}

    def told(game):
        sides = [(names[game.player], game.kind, game.score)]
        sides += [(names[game.opponent], game.opponent_kind, game.opponent_score)] if game.opponent else []
        return game.round, names.get(game.starter), *sorted(sides)

    return Counter(map(told, db.select(Game, **where)))
