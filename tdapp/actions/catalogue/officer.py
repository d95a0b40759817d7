"""Reports about people, the rules and the audit trail."""

from collections.abc import Callable
from dataclasses import replace

from tdapp.actions.catalogue import Kind, Request
from tdapp.actions.players import clubs
from tdapp.domain.names import listed, plain, tidy
from tdapp.errors import Refusal
from tdapp.rating.rule_fields import with_settings
from tdapp.rating.rule_sets import rulebook_named
from tdapp.reports.audit import audit_report, entries_matching
from tdapp.reports.model import Report
from tdapp.reports.people import clubs_report, duplicates_report, likely_duplicates, players_report
from tdapp.reports.player import Record
from tdapp.reports.rules import order_report, rules_report
from tdapp.reports.what_if import WhatIf
from tdapp.store.careers import load_rulebook
from tdapp.store.database import Database


def _player_kind(name: str, title: str, build: Callable[[Record], Report]) -> Kind:
    def from_database(db: Database, request: Request) -> Report:
        if request.player is None:
            raise Refusal("Say which player, with --player.")
        return build(Record(db, request.player))

    return Kind(name, title, from_database)


def _players(db: Database, request: Request) -> Report:
    known = {plain(club): club for club in clubs(db)}
    if request.club and plain(tidy(request.club)) not in known:
        raise Refusal(f"There is no club called {request.club}. There are {listed([*known.values()]) or 'none'}.")
    return players_report(db, known.get(plain(tidy(request.club)), ""))


def _audit(db: Database, request: Request) -> Report:
    if unknown := request.settings.keys() - {"find", "entry"}:
        raise Refusal(f"The audit trail has no setting called {unknown.pop()}. Choose from find and entry.")
    entries = entries_matching(db, request.settings.get("find", ""), request.since)
    return audit_report(db, [e for e in entries if request.settings.get("entry") in (None, str(e.id))])


def _what_if(db: Database, request: Request) -> Report:
    settings, official = dict(request.settings), load_rulebook(db)
    name, lists, players = (settings.pop(key, "") for key in ("rules", "lists", "players"))
    if lists not in ("", "all", "first") or players not in ("", "current", "all"):
        raise Refusal("Set lists to all or first, and players to current or all.")
    if not name and not settings:
        raise Refusal("Say which rules to try, such as --set rules=nz-2022, or which numbers, such as --set scale=400.")
    rulebook = rulebook_named(name, official.rule_sets) if name else official
    if settings:
        changed = {p.rules: with_settings(rulebook.rule_sets[p.rules], settings) for p in rulebook.schedule}
        rulebook = rulebook._replace(rule_sets=changed)
    changes = ", ".join(f"{key} {value or 'left out'}" for key, value in settings.items())
    what_if = WhatIf(db, rulebook, request.since, lists != "first")
    report = what_if.player_report(db, request.player) if request.player else what_if.report(players == "all")
    return replace(report, subtitle=f"{report.subtitle}, with {changes}") if changes else report


KINDS = [
    Kind("players", "Everyone, or a club's members", _players),
    Kind("clubs", "Clubs", lambda db, _: clubs_report(db)),
    Kind("duplicates", "Records that may be one person", lambda db, _: duplicates_report(db, likely_duplicates(db))),
    _player_kind("player", "A player's page", Record.whole),
    _player_kind("ledger", "A player's ledger", lambda record: record.report("Ledger", record.ledger())),
    _player_kind("games", "A player's games", lambda record: record.report("Games", record.games())),
    _player_kind(
        "head-to-head", "A player's record against each opponent", lambda r: r.report("Head to head", r.head_to_head())
    ),
    Kind("audit", "The audit trail", _audit),
    Kind("rules", "The schedule, suspended weeks and rule sets", lambda db, _: rules_report(load_rulebook(db))),
    Kind("order", "The order in which tournaments are rated", lambda db, _: order_report(db)),
    Kind("what-if", "History re-rated under other rules", _what_if),
]
