"""Edit the schedule, the suspended weeks and a database's own rule sets. Each re-rates all of history."""

import datetime as dt

from tdapp.domain.names import counted, plain, required
from tdapp.domain.rules import RulePeriod, RuleSet, Suspension
from tdapp.errors import Refusal
from tdapp.rating.rule_fields import check_rule_set
from tdapp.rating.rule_sets import CHOICES, rulebook_named
from tdapp.store.careers import load_rulebook
from tdapp.store.database import Database
from tdapp.store.lists import check_list_date

MOST_WEEKS = 520


def save_period(db: Database, period: RulePeriod) -> None:
    """Add a line to the schedule or, if it has an id, change one."""
    check_list_date(period.start, "start")
    with db.change(f"use {period.rules} from {period.start}"):
        if period.rules not in load_rulebook(db).rule_sets:
            raise Refusal(f"There are no rules called {period.rules}.", "rules")
        if any(other.id != period.id for other in db.select(RulePeriod, start=period.start)):
            raise Refusal("The schedule already has a line for that date. Change that line instead.", "start")
        _save(db, period)


def delete_period(db: Database, id: int) -> None:
    with db.change("shorten the schedule") as change:
        if db.count(RulePeriod) == 1:
            raise Refusal("The schedule needs at least one line. Change this one instead.")
        db.delete(period := db.get(RulePeriod, id))
        change.label = f"take {period.rules} from {period.start} off the schedule"


def use_nzasp(db: Database) -> None:
    """Take New Zealand's schedule and suspended weeks in place of the database's own."""
    rulebook = rulebook_named("nzasp")
    with db.change("use New Zealand's schedule"):
        db.delete(*db.select(RulePeriod), *db.select(Suspension))
        db.insert_all(rulebook.schedule)
        db.insert_all(rulebook.suspensions)


def save_suspension(db: Database, suspension: Suspension) -> None:
    check_list_date(suspension.resumed, "resumed")
    if not 1 <= suspension.weeks <= MOST_WEEKS:
        raise Refusal(f"A suspension lasts from 1 to {MOST_WEEKS} weeks.", "weeks")
    with db.change(f"suspend {counted(suspension.weeks, 'week')} to {suspension.resumed}"):
        for other in db.select(Suspension):
            earlier, later = sorted((suspension, other))
            if other.id != suspension.id and later.resumed - dt.timedelta(weeks=later.weeks) < earlier.resumed:
                raise Refusal(f"Those weeks overlap the suspension that ended on {other.resumed}.", "weeks")
        _save(db, suspension)


def delete_suspension(db: Database, id: int) -> None:
    with db.change("delete suspension") as change:
        db.delete(suspension := db.get(Suspension, id))
        change.label = f"delete the suspension that ended on {suspension.resumed}"


def save_rule_set(db: Database, rules: RuleSet) -> None:
    """Add a rule set or, if it has an id, change one. The schedule follows a change of name."""
    rules = rules._replace(name=required(rules.name, "rule set"))
    check_rule_set(rules)
    with db.change(f"{'change' if rules.id else 'add'} rule set {rules.name}"):
        taken = [*CHOICES, *(other.name for other in db.select(RuleSet) if other.id != rules.id)]
        if plain(rules.name) in map(plain, taken):
            raise Refusal(f"There are already rules called {rules.name}.", "name")
        if rules.id:
            periods = db.select(RulePeriod, rules=db.get(RuleSet, rules.id).name)
            db.update(*(period._replace(rules=rules.name) for period in periods))
        _save(db, rules)


def delete_rule_set(db: Database, id: int) -> None:
    with db.change("delete rule set") as change:
        rules = db.get(RuleSet, id)
        if db.count(RulePeriod, rules=rules.name):
            raise Refusal(f"The schedule uses {rules.name}. Take it off the schedule first.")
        db.delete(rules)
        change.label = f"delete rule set {rules.name}"


def _save(db: Database, row: RulePeriod | Suspension | RuleSet) -> None:
    if row.id:
        db.update(row)
    else:
        db.insert(row)
