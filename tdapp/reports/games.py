"""A tournament as a plain table of games, or of published figures, that can be imported again."""

from collections.abc import Sequence

from tdapp.domain.careers import PublishedResult
from tdapp.domain.events import Event
from tdapp.domain.players import Player, distinct_names
from tdapp.domain.tournaments import Game
from tdapp.reports.model import Cell, Column, Report, Table
from tdapp.reports.sheets import NAME, PLACE, sheet

_EVENT = (Column("Date", "date"), Column("Tournament"), Column("Grade"))
_GAMES = (
    *(*_EVENT, Column("Round", "number"), Column("Table", "number"), Column("Player"), Column("Score", "number")),
    *(Column("Opponent"), Column("Opponent score", "number"), Column("Started"), Column("Unplayed")),
)
_PUBLISHED = (*_EVENT, PLACE, NAME, *(Column(h, "number") for h in ("Old rating", "Games")), Column("Wins", "wins"))


def games_report(event: Event, published: Sequence[PublishedResult], players: Sequence[Player]) -> Report:
    """`published`, about `players`, is used only if there are no games."""
    about = event.tournament.date, event.tournament.name
    if not event.games:
        names = distinct_names(players)
        rows = [[*about, r.grade, r.place, names[r.player], r.old_rating, r.games, r.wins, r.rating] for r in published]
        return sheet(event, "Published results", [Table([*_PUBLISHED, Column("New rating", "number")], rows)])
    grades = {grade.id: grade for grade in event.grades}

    def row(game: Game) -> list[Cell]:
        unplayed = "" if game.kind == "played" else " / ".join(filter(None, [game.kind, game.opponent_kind]))
        return [
            *(*about, grades[game.grade].name, game.stage or game.round or None, game.table),
            *(event.names[game.player], game.score, event.names.get(game.opponent or 0, "Bye"), game.opponent_score),
            *(event.names.get(game.starter or 0), unplayed),
        ]

    games = sorted(event.games, key=lambda game: grades[game.grade].position)
    return sheet(event, "Games", [Table(_GAMES, [row(game) for game in games])])
