"""Choose, set and use the rating models. None of this alters an official rating."""

import datetime as dt
from collections.abc import Sequence

from tdapp.analysis.choices import model_named
from tdapp.analysis.games import Floats
from tdapp.analysis.model import Model, Ratings
from tdapp.domain.models import ModelSetting
from tdapp.errors import Progress, Refusal, unwatched
from tdapp.reports.model import long_date
from tdapp.store.careers import load_rulebook
from tdapp.store.database import Database
from tdapp.store.games import load_games


def saved_model(db: Database, name: str) -> Model:
    model = model_named(name, load_rulebook(db).rule_sets)
    return model.with_settings({each.key: each.value for each in db.select(ModelSetting, model=name)})


def chances_between(
    db: Database, model: str, as_at: dt.date, players: Sequence[int], progress: Progress = unwatched
) -> Floats:
    """[i, j] is the chance that players[i] beats players[j], from the games up to the end of `as_at`."""
    import numpy as np

    chosen, games = saved_model(db, model), load_games(db).up_to(as_at)
    if not games:
        raise Refusal(f"There are no games up to {long_date(as_at)} to work from.")
    field = np.searchsorted(games.ids, players)
    ratings = chosen.among(chosen.fit(games, as_at.toordinal(), progress).of(field), games.played()[field])
    return chosen.chance(Ratings(ratings.rating[:, None], ratings.deviation[:, None]), ratings)
