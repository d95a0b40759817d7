import datetime as dt
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdapp.actions import rules as actions
from tdapp.actions.audit import undo_entry
from tdapp.domain.careers import Career, ListEntry
from tdapp.domain.rules import RulePeriod, RuleSet, Suspension
from tdapp.errors import Refusal
from tdapp.rating.engine import rate
from tdapp.rating.rule_fields import SETTINGS, check_rule_set
from tdapp.rating.rule_sets import BUILT_IN, NZ_2022, rulebook_named
from tdapp.reports.what_if import WhatIf
from tdapp.store.careers import load_rulebook
from tests.national import fill_national
from tests.officer.histories import APRIL, MARCH, facts, march_and_april, ratings, rows

DOUBLE = NZ_2022._replace(name="Double", k_games=30)


def test_each_tournament_is_rated_by_the_rules_of_its_own_date(db):
    ana = march_and_april(db)[0].ids["Ana"]
    actions.save_rule_set(db, DOUBLE)
    actions.save_period(db, RulePeriod(APRIL, "Double"))
    assert ratings(db, ana) == [1500, 1534, 1548]  # 43.98 x (4 - 3.68991)
    actions.save_rule_set(db, db.select(RuleSet)[0]._replace(name="Triple", k_games=45))
    assert (ratings(db, ana)[-1], load_rulebook(db).in_force(APRIL).name) == (1554, "Triple")
    actions.delete_period(db, db.select(RulePeriod)[-1].id)
    assert ratings(db, ana) == [1500, 1534, 1541]


def test_the_schedule_is_never_left_without_its_rules(db):
    actions.save_rule_set(db, DOUBLE)
    added = db.revision
    actions.save_period(db, RulePeriod(APRIL, "Double"))
    scheduled = db.revision
    actions.delete_period(db, db.select(RulePeriod)[0].id)
    before = facts(db)
    for attempt in [
        lambda: actions.delete_rule_set(db, db.select(RuleSet)[0].id),
        lambda: actions.delete_period(db, db.select(RulePeriod)[0].id),
        lambda: actions.save_period(db, RulePeriod(APRIL, "nz-1999")),
        lambda: undo_entry(db, added),
        lambda: undo_entry(db, scheduled),
    ]:
        with pytest.raises(Refusal, match="schedule"):
            attempt()
    assert facts(db) == before


def test_suspended_weeks(db):
    actions.use_nzasp(db)
    assert load_rulebook(db).describe() == rulebook_named("nzasp").describe()
    with pytest.raises(Refusal, match="overlap the suspension that ended on 2020-09-16"):
        actions.save_suspension(db, Suspension(dt.date(2020, 10, 1), 3))
    actions.save_suspension(db, db.select(Suspension)[0]._replace(weeks=10))
    actions.delete_suspension(db, db.select(Suspension)[1].id)
    assert [suspension.weeks for suspension in load_rulebook(db).suspensions] == [10, 13]


@pytest.mark.parametrize(
    "change",
    [
        *({"scale": value} for value in (0, -1, math.nan, math.inf, None)),
        *({"least_chance": value} for value in (1e-300, 0.5)),
        *({"name": value} for value in ("", "NZ-2022", "nzasp")),
        *({"k_divisor": 0}, {"k_games": 0}, {"provisional_games": 2.5}, {"curve": "wavy"}),
    ],
)
def test_unsound_rules_are_refused_at_their_field(db, change):
    with pytest.raises(Refusal) as refusal:
        actions.save_rule_set(db, DOUBLE._replace(**change))
    assert [refusal.value.field] == list(change)


def test_every_setting_can_be_edited_and_the_built_in_sets_are_within_the_limits():
    assert set(SETTINGS) == set(RuleSet._fields) - {"name", "id"}
    for rules in BUILT_IN.values():
        check_rule_set(rules)


def _extremes(field, setting):
    values = [*(setting.limits or setting.choices), *[None] * bool(setting.blank), getattr(NZ_2022, field)]
    return st.sampled_from(values + [0.001] * (field == "least_chance"))


@given(
    st.fixed_dictionaries({field: _extremes(field, setting) for field, setting in SETTINGS.items()}),
    st.lists(st.builds(Career, st.sampled_from([None, 0, 1500, 2999]), games=st.sampled_from([0, 5, 99])), min_size=6),
    st.lists(st.tuples(st.integers(0, 2), st.integers(3, 5), st.sampled_from([0, 0.5, 1])), min_size=1, max_size=30),
)
def test_any_rules_that_are_accepted_give_real_ratings(settings, careers, games):
    check_rule_set(rules := NZ_2022._replace(**settings))
    for rated in rate(games, dict(enumerate(careers)), rules, regraded=[0]).values():
        assert math.isfinite(rated.unrounded) and 0 <= rated.new <= 2999


def test_what_if_leaves_the_official_figures_alone(db):
    ana = march_and_april(db)[0].ids["Ana"]
    with db.change("list"):
        db.insert(ListEntry(ana, MARCH, 1534, last_active=MARCH))
    before, rulebook = facts(db), rulebook_named("Double", {"Double": DOUBLE})

    def figures(**options):
        return next(row[3:6] for row in rows(WhatIf(db, rulebook, **options).report().tables[0]) if row[1] == "Ana")

    assert figures() == figures(since=APRIL, later_lists=False) == [1541, 1548, 7]
    assert figures(later_lists=False) == [1541, 1573, 32]  # 1568 + 42.96 x (4 - 7 x 0.55410)
    assert (facts(db), ratings(db, ana)[-1]) == (before, 1541)


def test_what_if_gives_what_a_change_of_rules_would(db):
    fill_national(db, scale=0.04)
    foreseen = WhatIf(db, rulebook_named("nz-2017")).report(everyone=True).tables[0]
    actions.save_period(db, db.select(RulePeriod)[0]._replace(rules="nz-2017"))
    assert [row[4] for row in rows(foreseen)] == [ratings(db, player)[-1] for player in foreseen.keys]
    assert any(row[5] for row in rows(foreseen))
