"""Find a tournament, grade or player by what a person typed."""

from tdapp.domain.names import listed, name_key, plain, tidy
from tdapp.domain.players import Alias, Player, distinct_names
from tdapp.domain.tournaments import Grade, Tournament
from tdapp.errors import Refusal
from tdapp.store.database import Database
from tdapp.store.events import tournaments


def find_tournament(db: Database, text: str) -> Tournament:
    """By its name, its date, both ('Open 2026-03-01'), or a part of the name that only it has."""
    wanted = plain(tidy(text))
    names = {tournament: plain(tournament.name) for tournament in tournaments(db)}
    found = [t for t, name in names.items() if wanted in (name, str(t.date), f"{name} {t.date}")]
    found = found or [t for t, name in names.items() if wanted in name]
    if len(found) == 1:
        return found[0]
    choices = listed([f"“{t.name} {t.date}”" for t in found or names])
    if found:
        raise Refusal(f"Several tournaments match “{text}”: {choices}. Give the name and the date.")
    raise Refusal(f"There is no tournament called “{text}”." + (f" There are {choices}." if choices else ""))


def find_grade(db: Database, tournament: int, text: str) -> Grade:
    grades = db.select(Grade, tournament=tournament)
    for grade in grades:
        if plain(tidy(text)) in (plain(grade.name), f"grade {plain(grade.name)}"):
            return grade
    raise Refusal(f"There is no grade {text}. This tournament has {listed([g.name for g in grades]) or 'none'}.")


def find_player(db: Database, text: str) -> Player:
    """By name or alias; a namesake as 'John Smith (Dunedin)'."""
    players, key = db.select(Player), name_key(text)
    names = distinct_names(players)
    aliased = {alias.player for alias in db.select(Alias) if name_key(alias.name) == key}
    found = [p for p in players if key in (name_key(p.name), name_key(names[p.id]))]
    found = found or [p for p in players if p.id in aliased]
    if len(found) > 1:
        raise Refusal(f"Several players are called {text}: {listed([names[p.id] for p in found])}. Say which.")
    if not found:
        raise Refusal(f"There is no player called {text}.")
    return found[0]
