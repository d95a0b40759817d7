"""Choose how a grade is paired, and who is kept apart. Neither alters a published draw."""

from collections.abc import Sequence
from dataclasses import replace

from tdapp.domain.plans import DrawSettings, Phase, Separation, check_plan
from tdapp.domain.tournaments import Grade
from tdapp.errors import Refusal
from tdapp.store.database import Database
from tdapp.store.plans import load_plan


def set_plan(db: Database, grade: int, phases: Sequence[Phase], settings: DrawSettings | None = None) -> None:
    with db.change(f"plan of grade {db.get(Grade, grade).name}"):
        old = load_plan(db, grade)
        new = tuple(phase._replace(grade=grade) for phase in phases)
        settings = (settings or old.settings)._replace(grade=grade, id=old.settings.id)
        check_plan(replace(old, phases=new, settings=settings))
        if [phase[:-1] for phase in new] != [phase[:-1] for phase in old.phases]:
            db.delete(*db.select(Phase, grade=grade))
            db.insert_all(new)
        (db.update if settings.id else db.insert)(settings)


def keep_apart(db: Database, rule: Separation) -> None:
    """A rule takes the place of any other about the same people."""
    pair = {rule.player, rule.other}
    if rule.by == "pair" and (None in pair or len(pair) < 2):
        raise Refusal("Choose two different players.", "other")
    with db.change("keeping people apart"):
        alike = db.select(Separation, tournament=rule.tournament, by=rule.by)
        db.delete(*(old for old in alike if {old.player, old.other} == pair))
        db.insert(rule)


def stop_keeping_apart(db: Database, id: int) -> None:
    with db.change("removal of a rule that keeps people apart"):
        db.delete(db.get(Separation, id))
