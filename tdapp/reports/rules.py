"""A database's rules, and the order in which its tournaments are rated."""

import datetime as dt
from collections import defaultdict

from tdapp.domain.names import listed, plain
from tdapp.domain.tournaments import Tournament
from tdapp.rating.rule_fields import SETTINGS, in_words
from tdapp.rating.rule_sets import Rulebook
from tdapp.reports.model import Cell, Column, LazyRows, Report, Shown, Table
from tdapp.store.database import Database
from tdapp.store.events import tournaments


def rules_report(rulebook: Rulebook) -> Report:
    """The schedule, the suspended weeks, and the rule sets side by side."""
    schedule: list[list[Cell]] = []
    for period, following in zip(rulebook.schedule, [*rulebook.schedule[1:], None], strict=True):
        start = period.start if schedule else Shown(period.start, "the beginning")
        schedule.append([period.rules, start, following.start - dt.timedelta(days=1) if following else None])
    suspended = [(s.resumed - dt.timedelta(weeks=s.weeks), s.resumed, s.weeks) for s in rulebook.suspensions]
    sets = rulebook.rule_sets
    settings = [
        [setting.caption, *(in_words(field, getattr(rules, field)) for rules in sets.values())]
        for field, setting in SETTINGS.items()
    ]
    tables = [
        Table(
            [Column("Rules"), Column("From", "date"), Column("To", "date")],
            schedule,
            "Schedule",
            lead="A tournament is rated by the rules in force on its last day.",
            keys=[period.id for period in rulebook.schedule],
        ),
        Table(
            [Column("Play stopped", "date"), Column("Play resumed", "date"), Column("Weeks", "number")],
            suspended,
            "Suspended weeks",
            lead="The two years of recent games leave out the weeks when there was no play.",
            keys=[suspension.id for suspension in rulebook.suspensions],
        ),
        Table(
            [Column("Setting"), *map(Column, sets)],
            settings,
            "Rule sets",
            lead="New Zealand's four are fixed. A copy can be changed, tried in What if, and put on the schedule.",
        ),
    ]
    return Report("Rating rules", sections=tables)


def order_report(db: Database, containing: str = "") -> Report:
    """Rated tournaments, in the order that they are rated."""
    rated = [tournament for tournament in reversed(tournaments(db)) if tournament.rated]
    joined: dict[str, list[Tournament]] = defaultdict(list)
    for tournament in rated:
        if tournament.joined:
            joined[tournament.joined].append(tournament)
    words = plain(containing).split()
    found = [(n, t) for n, t in enumerate(rated, 1) if all(word in plain(f"{t.name} {t.date}") for word in words)]

    def row(item: tuple[int, Tournament]) -> list[Cell]:
        n, t = item
        others = listed([other.name for other in joined.get(t.joined, ()) if other != t])
        return [n, t.date, t.name + " (in progress)" * (not t.finished), others]

    columns = [Column("Order", "number"), Column("Last day", "date"), Column("Tournament"), Column("Rated as one with")]
    return Report(
        "Order of tournaments", sections=[Table(columns, LazyRows(found, row), keys=[t.id for _, t in found])]
    )
