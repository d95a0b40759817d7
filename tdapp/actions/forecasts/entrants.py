"""Find who a forecast is about, and each one's chance against each other."""

import datetime as dt
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tdapp.actions.lists import list_rows
from tdapp.analysis.forecasts.chances import (
    Entrants,
    assumed_ratings,
    logistic_chances,
    official_chances,
    unrated_notes,
)
from tdapp.analysis.forecasts.simulation import MOST_PLAYERS
from tdapp.domain.events import Event
from tdapp.domain.models import MODEL_TITLES
from tdapp.domain.names import is_bye, listed, name_key
from tdapp.domain.rules import RuleSet
from tdapp.domain.standings import standings
from tdapp.errors import Refusal
from tdapp.formats.sources import Reading, read_file
from tdapp.rating.curve import chance
from tdapp.rating.engine import Rated
from tdapp.rating.events import rate_event
from tdapp.rating.rule_sets import NZ_2022
from tdapp.reports.sheets import grade_title
from tdapp.store.careers import load_rulebook
from tdapp.store.database import Database
from tdapp.store.events import load_event

OFFICIAL = "official"
CHANCES_FROM = {OFFICIAL: "Official rating"} | MODEL_TITLES
_GUESS_WORTH = 6  # games: the weight of the guess that an unrated player is level with the lowest rated


class Source(NamedTuple):
    """A list in a file, a tournament's entrants, or else the top of the ratings."""

    file: Path | None = None
    tournament: int | None = None
    grade: int | None = None
    most: int | None = None  # only the first so many
    by_standings: bool = False  # in the grade's present order, not by seed
    model: str = OFFICIAL


def scale_of(rules: RuleSet = NZ_2022) -> float:
    """The C of 1 / (1 + 10^(-d/C)) that agrees with the rules at 200 points; everywhere, if their curve is logistic."""
    better = chance(rules, 200, 0)
    return 200 / math.log10(better / (1 - better))


def find_entrants(db: Database, source: Source) -> Entrants:
    today = dt.date.today()
    rules = load_rulebook(db).in_force(today)
    if source.file is not None:
        return listed_entrants(source.file, scale_of(rules))[0]
    if source.tournament is None:
        rows = [row for row in list_rows(db) if row.current][: source.most]
        if not rows:
            raise Refusal("Nobody has a current rating yet. Choose a tournament's entrants, or a list from a file.")
        names, ratings = {row.player: row.name for row in rows}, {row.player: row.rating for row in rows}
        title = f"The top {len(rows)} current players"
        return _entrants(db, title, [list(names)], names, ratings, rules, source.model, today)[0]
    event = load_event(db, source.tournament)
    players = [entry.player for entry in (event.seeded if source.grade is None else event.field(source.grade))]
    if source.by_standings and source.grade is not None:
        players = [standing.player for standing in standings(event, source.grade)]
    players = [player for player in players if event.entry_of[player].withdrawn_from is None]
    [found] = event_entrants(db, event, [players[: source.most]], source.model)
    if source.grade is None:
        return found
    return found._replace(title=f"{found.title}, {grade_title(event.grade(source.grade))}")


def event_entrants(db: Database, event: Event, groups: Sequence[Sequence[int]], model: str) -> list[Entrants]:
    """Each group of players, as they stood before the tournament."""
    ratings = {player: event.strength(player) for player in event.entry_of}
    eve = min(event.tournament.date, dt.date.today()) - dt.timedelta(days=1)
    found = _entrants(db, event.tournament.name, groups, event.names, ratings, event.rules, model, eve)
    if model != OFFICIAL or None not in ratings.values():
        return found
    so_far = rate_event(event)
    return [
        _with_form(each, [so_far.get(p) for p in group], event.rules) for each, group in zip(found, groups, strict=True)
    ]


def _with_form(entrants: Entrants, so_far: Sequence[Rated | None], rules: RuleSet) -> Entrants:
    """Move each unrated player from the lowest rating towards the one that their games here would give them."""
    ratings, known = assumed_ratings(entrants.ratings), [rating is not None for rating in entrants.ratings]
    moved = {n: rated for n, rated in enumerate(so_far) if rated and rated.games and not known[n]}
    if not (moved and any(known)):
        return entrants
    for n, rated in moved.items():
        ratings[n] += (rated.new - ratings[n]) * rated.games / (rated.games + _GUESS_WORTH)
    guesses = listed([f"{entrants.names[n]} {ratings[n]:.0f}" for n in range(len(known)) if not known[n]])
    notes = [entrants.notes[0], f"Unrated, so judged by the lowest rating and their games so far: {guesses}."]
    return entrants._replace(chances=official_chances(ratings, rules), notes=notes)


def listed_entrants(path: Path, scale: float) -> tuple[Entrants, list[int | None]]:
    """The players on a list, and its lines in order: each a player's index, or None for a row called Bye."""
    lines = _lines(path)
    players = [(name, rating) for name, rating in lines if not is_bye(name)]
    _check_size(len(players))
    names, ratings = [name for name, _ in players], [rating for _, rating in players]
    notes = [f"Chances are from the ratings, with a scale of {scale:.0f}.", *unrated_notes(names, ratings)]
    indexes = iter(range(len(players)))
    return (
        Entrants(path.name, names, ratings, logistic_chances(assumed_ratings(ratings), scale), notes),
        [None if is_bye(name) else next(indexes) for name, _ in lines],
    )


def _lines(path: Path) -> list[tuple[str, float | None]]:
    """A list's names and ratings, with the byes that an import would leave out."""
    contents = read_file(path, Reading(dated=True, kind="list"))
    for problem in contents.damage:
        raise Refusal(str(problem))
    if len(contents.lists) != 1 or len(contents.sheets) > 1:
        raise Refusal(f"{path.name} should be one sheet of names and ratings.")
    lines = {each.row: (each.person.name, each.rating) for each in contents.lists[0].rows}
    seen = {name_key(name) for name, _ in lines.values()}
    for row, parts in (record for sheet in contents.sheets for record in sheet.records("player", "given", "surname")):
        if is_bye(name := " ".join(parts).strip()):
            lines[row] = name, None
        elif row not in lines and name_key(name) in seen:  # leaving it out would change the draw below
            raise Refusal(f"{path.name}, row {row}: {name} is in the list twice.")
    return [lines[row] for row in sorted(lines)]


def _entrants(
    db: Database,
    title: str,
    groups: Sequence[Sequence[int]],
    name_of: Mapping[int, str],
    rating_of: Mapping[int, float | None],
    rules: RuleSet,
    model: str,
    as_at: dt.date,
) -> list[Entrants]:
    """The first of each one's notes says where the chances come from."""
    if model not in CHANCES_FROM:
        raise Refusal(f"There is no model called {model}. Choose from {', '.join(CHANCES_FROM)}.", "model")
    _check_size(max(map(len, groups), default=0))
    if model != OFFICIAL:
        from tdapp.actions.models import chances_between

        everyone = chances_between(db, model, as_at, [player for group in groups for player in group])  # one fit
    found, start = [], 0
    for group in groups:
        names, ratings = [name_of[player] for player in group], [rating_of[player] for player in group]
        if model == OFFICIAL:
            chances = official_chances(assumed_ratings(ratings), rules)
            notes = [f"Chances are from the official ratings ({rules.name}).", *unrated_notes(names, ratings)]
        else:
            own = slice(start, start := start + len(group))
            chances, notes = everyone[own, own], [f"Chances are from the model: {CHANCES_FROM[model]}."]
        found.append(Entrants(title, names, ratings, chances, notes))
    return found


def _check_size(players: int) -> None:
    if players > MOST_PLAYERS:
        raise Refusal(f"A forecast can have at most {MOST_PLAYERS:,} players, and there are {players:,}.")
