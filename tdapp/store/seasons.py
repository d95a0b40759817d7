"""Read a club's seasons whole."""

from collections import defaultdict

from tdapp.domain.players import Player, distinct_names
from tdapp.domain.seasons import ClubSeason, Meeting, Night, Placement, Promotion, Season
from tdapp.domain.tournaments import Game, Tournament
from tdapp.store.database import Database
from tdapp.store.replay import in_order


def seasons(db: Database) -> list[Season]:
    """Newest first."""
    return db.query(Season, "ORDER BY start DESC, id DESC")


def load_season(db: Database, id: int) -> ClubSeason:
    with db.reading():
        season, placements = db.get(Season, id), db.select(Placement, season=id)
        held = [meeting.tournament for meeting in db.select(Meeting, season=id)]
        games: dict[int, list[Game]] = defaultdict(list)
        players = {placement.player for placement in placements}
        for game in db.select(Game, tournament=held):
            games[game.tournament].append(game)
            players.update(game.players)
        nights = [Night(each, games[each.id]) for each in sorted(db.select(Tournament, id=held), key=in_order)]
        names = distinct_names(db.select(Player, id=players))
        return ClubSeason(season, sorted(db.select(Promotion, season=id)), placements, nights, names)


def earlier_seasons(db: Database, season: Season) -> list[ClubSeason]:
    """The same club's, that kept club ratings, oldest first."""
    kept = sorted(db.select(Season, club=season.club, club_ratings=True), key=lambda each: (each.start, each.id))
    return [load_season(db, each.id) for each in kept if (each.start, each.id) < (season.start, season.id)]
