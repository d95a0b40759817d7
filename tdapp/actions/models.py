"""Choose, set and test the rating models. None of this alters an official rating.

The store and the file readers are loaded only when used, since a command needs just one of them.
"""

import datetime as dt
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from tdapp.analysis.choices import model_named
from tdapp.analysis.games import Floats, Games
from tdapp.analysis.model import Model, Ratings, within
from tdapp.domain.models import ModelSetting
from tdapp.domain.rules import RuleSet
from tdapp.errors import Progress, Refusal, unwatched
from tdapp.reports.model import Report, long_date
from tdapp.reports.models.lists import Scope, model_list

if TYPE_CHECKING:
    from tdapp.reports.models.backtest import Backtest
    from tdapp.store.database import Database

COMPARED = ("whole-history", "glicko2", "elo")


class Source(NamedTuple):
    """The games of a database or a games file, with what else a database knows."""

    name: str
    games: Games
    notes: Sequence[str] = ()  # of what was left out
    saved: Sequence[ModelSetting] = ()
    rule_sets: Mapping[str, RuleSet] | None = None
    rules: Sequence[str] = ("nz-1999", "nz-2022")  # those that a back-test includes unasked
    official: Mapping[int, float] = MappingProxyType({})

    def model(self, name: str) -> Model:
        saved = {each.key: each.value for each in self.saved if each.model == name}
        return model_named(name, self.rule_sets).with_settings(saved)

    def up_to(self, as_at: dt.date) -> Games:
        if not self.games:
            raise Refusal(f"{self.name} has no played games, and the models need some to work from.")
        if not (games := self.games.up_to(as_at)):
            raise Refusal(f"{self.name} has no games up to {long_date(as_at)}. Its games run {self.span()}.")
        return games

    def span(self) -> str:
        first, last = (long_date(dt.date.fromordinal(self.games.day[n])) for n in (0, -1))
        return f"from {first} to {last}"


def source_of(db: "Database", as_at: dt.date = dt.date.max) -> Source:
    """`as_at` is the date of the official ratings."""
    from tdapp.store.careers import careers_as_at, load_rulebook
    from tdapp.store.games import load_games

    with db.reading():
        rulebook, careers = load_rulebook(db), careers_as_at(db, as_at)
        official = {player: career.rating for player, career in careers.items() if career.rating is not None}
        rules = list(dict.fromkeys([*(period.rules for period in rulebook.schedule), "nz-2022"]))
        return Source(db.name, load_games(db), (), db.select(ModelSetting), rulebook.rule_sets, rules, official)


def read_source(
    path: Path, as_at: dt.date = dt.date.max, skip_damaged: bool = False, day_first: bool | None = None
) -> Source:
    if path.suffix.lower() == ".tdapp":
        from tdapp.store.database import Database

        with Database.open(path) as db:
            return source_of(db, as_at)
    from tdapp.formats.games_file import read_games

    return Source(path.name, *read_games(path, skip_damaged, day_first))


def saved_model(db: "Database", name: str) -> Model:
    return model_named(name).with_settings({each.key: each.value for each in db.select(ModelSetting, model=name)})


def save_models(db: "Database", *models: Model) -> None:
    """Keep these models' settings in the file."""
    with db.change(f"settings of {models[0].title if len(models) == 1 else 'the models'}"):
        for model in [each for each in models if each.settings()]:
            defaults = type(model)().values()
            wanted = {ModelSetting(model.name, k, value) for k, value in model.values().items() if value != defaults[k]}
            held = {row._replace(id=0): row for row in db.select(ModelSetting, model=model.name)}
            db.delete(*(held[each] for each in held.keys() - wanted))
            db.insert_all(sorted(wanted - held.keys()))


def scope_of(as_at: dt.date, settings: Mapping[str, str]) -> tuple[Scope, dict[str, str]]:
    """A list's own settings, and the rest."""
    rest = dict(settings)
    return Scope(as_at, whole_setting(rest, "years", 0), whole_setting(rest, "core", 0)), rest


def whole_setting(settings: dict[str, str], key: str, default: int) -> int:
    """Take a setting out of `settings`."""
    text = settings.pop(key, str(default))
    if not (text.isdecimal() and len(text) < 6):
        raise Refusal(f"{key} must be a whole number from 0 to 99999, not “{text}”.", key)
    return int(text)


def games_within(source: Source, scope: Scope) -> Games:
    games = source.up_to(scope.as_at)
    if not scope.core:
        return games
    from tdapp.analysis.links import cores

    numbers = cores(games)
    if numbers.max() < scope.core:
        raise Refusal(f"There is no {scope.core}-core: the innermost is the {numbers.max()}-core.", "core")
    inside = numbers >= scope.core
    return games[inside[games.player] & inside[games.opponent]]


def estimate(source: Source, model: Model, scope: Scope, progress: Progress = unwatched) -> Report:
    games = games_within(source, scope)
    return model_list(model, games, model.fit(games, scope.as_at.toordinal(), progress), scope, source.official)


def backtest(
    source: Source, start: dt.date, names: Sequence[str] = (), tune: bool = False, progress: Progress = unwatched
) -> "Backtest":
    from tdapp.analysis.tuning import tuned
    from tdapp.reports.models.backtest import Backtest

    models = [source.model(name) for name in dict.fromkeys(names or [*COMPARED, *source.rules])]
    games = source.up_to(dt.date.max)
    first = games.count_before(start)
    scored = games.both_known()[first:]
    if not scored.any():
        wanted = f"games from {long_date(start)} on between players who had both played before"
        raise Refusal(f"{source.name} has no {wanted}. Its games run {source.span()}.", "start")
    if tune and not games[:first].both_known().any():
        raise Refusal(
            f"There are too few games before {long_date(start)} to tune on. Its games run {source.span()}.", "start"
        )
    work, done, chances = [1 + tune * len(model.settings()) ** 2 for model in models], 0, {}
    for model, share in zip(models, work, strict=True):
        start_at, walk_at, done = done / sum(work), (done + share - 1) / sum(work), done + share
        chosen = tuned(model, games[:first], within(progress, start_at, walk_at)) if tune else model
        chances[chosen] = chosen.walk(games, within(progress, walk_at, done / sum(work)))[first:]
    return Backtest(start, games[first:], scored, chances, tune, bool(source.saved))


def chances_between(
    db: "Database", model: str, as_at: dt.date, players: Sequence[int], progress: Progress = unwatched
) -> Floats:
    """[i, j] is the chance that players[i] beats players[j], from the games up to the end of `as_at`."""
    source = source_of(db)
    chosen, games = source.model(model), source.up_to(as_at)
    field = games.numbers_of(players)
    ratings = chosen.among(chosen.fit(games, as_at.toordinal(), progress).of(field), games.played()[field])
    return chosen.chance(Ratings(ratings.rating[:, None], ratings.deviation[:, None]), ratings)
