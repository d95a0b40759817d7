"""The `.tdapp` files that pass between the ratings officer and directors."""

import datetime as dt
from collections import defaultdict
from pathlib import Path
from typing import Any, TypeVar

from tdapp.actions.importing.choices import Outcome
from tdapp.actions.importing.names import Names, people_in
from tdapp.actions.merging import merge_players
from tdapp.actions.players import new_player
from tdapp.domain.careers import ListEntry, PublishedResult, check_rating
from tdapp.domain.lists import AWARDS
from tdapp.domain.names import required
from tdapp.domain.players import Alias, Award, Player, Redirect
from tdapp.domain.rules import RulePeriod, RuleSet, Suspension
from tdapp.domain.tournaments import Entry, Game, Grade, HighWord, Tournament
from tdapp.errors import Refusal
from tdapp.formats.contents import Contents, FileEvent, FileList, Listed, Person, Rules, check_grade_size
from tdapp.formats.lists import checked
from tdapp.formats.rounds import MOST_ROUNDS, clashes
from tdapp.formats.text import opening
from tdapp.rating.rule_fields import check_rule_set
from tdapp.rating.rule_sets import BUILT_IN
from tdapp.store.careers import load_rulebook
from tdapp.store.database import Database
from tdapp.store.exchange import checked_rows, visiting

Fact = TypeVar("Fact", bound=tuple[Any, ...])
_OWN_FIELDS = ("name", "date", "position", "id")  # of a tournament, which are not carried as settings


def read_exchange(path: Path) -> Contents:
    """A file with tournaments gives those. One without is a rating list."""
    contents = Contents(path.name)
    with opening(path), visiting(path) as db:
        try:
            _read(contents, db)
        except Refusal as refusal:
            raise Refusal(f"{path.name} cannot be imported: {refusal}") from refusal
    return contents


def _read(contents: Contents, db: Database) -> None:
    aliases, redirects, awards = (_by_first(checked_rows(db, kind)) for kind in (Alias, Redirect, Award))
    players = {player.id: player for player in checked_rows(db, Player)}
    people = {
        p.id: Person(
            new_player(p.name).name, p.club,
            uuids=(p.uuid, *(each.uuid for each in redirects[p.id])),
            aliases=tuple(new_player(alias.name).name for alias in aliases[p.id]),
        )
        for p in players.values()
    }  # fmt: skip
    if len(uuids := [uuid for person in people.values() for uuid in person.uuids]) != len(set(uuids)):
        raise ValueError("two players with one identity")
    contents.others = list(people.values())
    contents.rules = _rules(db)

    last_change = db.journal.latest()
    written = int(dt.datetime.fromisoformat(last_change.at).timestamp()) if last_change else 0
    parts = [_by_first(checked_rows(db, kind)) for kind in (Grade, Entry, Game, HighWord, PublishedResult)]
    for tournament in sorted(checked_rows(db, Tournament), key=lambda t: (t.date, t.position)):
        grades, entries, games, words, published = (part[tournament.id] for part in parts)
        settings = {key: value for key, value in tournament._asdict().items() if key not in _OWN_FIELDS}
        event = FileEvent(contents.source, required(tournament.name, "tournament"), tournament.date, named=True)
        event.grades = {str(grade.id): grade._replace(name=required(grade.name, "grade")) for grade in grades}
        event.entries = {entry.player: entry for entry in entries}
        event.people = {row.player: people[row.player] for row in entries + published}
        event.rows = dict.fromkeys(event.people, 0)
        event.high_words, event.published, event.settings, event.written = words, published, settings, written
        _check(event, games)
        for game in sorted(games, key=lambda game: (game.round, game.id)):
            contents.add_game(event, game._replace(id=0), contents.source)
        if event.games or published:
            contents.events.append(event)

    lists: dict[dt.date, FileList] = {}
    for entry in sorted(checked_rows(db, ListEntry), key=lambda entry: entry.seed):
        titles = {award.title for award in awards[entry.player]}
        highest = next((title for title in AWARDS if title in titles), "")
        row = Listed(
            people[entry.player], 0, entry.rating, entry.wins, entry.games, entry.provisional,
            entry.last_active is not None, entry.ranked, entry.last_active, highest,
        )  # fmt: skip
        checked(row)
        row = row._replace(removed_from=players[entry.player].removed_from)
        found = lists.setdefault(entry.date, FileList(contents.source, entry.date, spare=bool(contents.events)))
        found.rows.append(row)
    contents.lists = [lists[date] for date in sorted(lists)]
    if not contents.events and db.count(Tournament):
        raise Refusal("no game has been drawn or played in it yet.")
    if not contents.events and lists:
        on_list = set(people_in(contents))
        contents.lists[-1].rows += [Listed(person, 0, None) for person in people.values() if person not in on_list]


def _by_first(rows: list[Fact]) -> dict[int, list[Any]]:
    found = defaultdict(list)
    for row in rows:
        found[row[0]].append(row)
    return found


def _rules(db: Database) -> Rules:
    rules = Rules(checked_rows(db, RuleSet), sorted(checked_rows(db, RulePeriod)), checked_rows(db, Suspension))
    for rule_set in rules.rule_sets:
        check_rule_set(rule_set)
    own = {rule_set.name for rule_set in rules.rule_sets}
    if not rules.schedule or own & BUILT_IN.keys() or not {p.rules for p in rules.schedule} <= own | BUILT_IN.keys():
        raise ValueError("a schedule without its rules")
    if not all(0 < each.weeks <= 520 for each in rules.suspensions) or len(rules.suspensions) > 100:
        raise ValueError("impossible suspensions")
    return rules


def _check(event: FileEvent, games: list[Game]) -> None:
    """Raises ValueError or Refusal for what this program would never have stored."""
    grades = {grade.id for grade in event.grades.values()}
    graded = {entry.player for entry in event.entries.values() if entry.grade in grades}
    for grade in grades:
        check_grade_size(event.source, sum(entry.grade == grade for entry in event.entries.values()))
    figures = [entry.estimate for entry in event.entries.values()] + [g.entry_level for g in event.grades.values()]
    for rating in figures + [figure for row in event.published for figure in (row.rating, row.old_rating)]:
        check_rating(rating)

    def sound(game: Game) -> bool:
        played = game.kind == "played"
        return (
            game.grade in grades
            and graded.issuperset(game.players)
            and 0 <= game.round <= MOST_ROUNDS
            and 0 <= game.started <= len(game.players)
            and (game.score is not None)
            == (game.opponent_score is not None)
            == played
            == (game.opponent_kind == "played")
            and (game.opponent is not None or game.kind not in (None, "played"))
        )

    if not (
        all(map(sound, games))
        and not clashes(games)
        and all(word.grade in grades and word.player in graded for word in event.high_words)
        and all(0 <= row.wins <= row.games for row in event.published)
    ):
        raise ValueError("impossible results")


def follow_officer(db: Database, contents: Contents, date: dt.date, names: Names, outcome: Outcome) -> None:
    """Before a list of this date is stored: merge whom the officer has merged, and take up the officer's rules."""
    for person in people_in(contents):
        keep, *duplicates = names.identified(person) or [0]
        for duplicate in duplicates:
            entries = db.select(Entry, player=[keep, duplicate])
            if len({entry.tournament for entry in entries}) == len(entries):
                merge_players(db, keep, duplicate)
                names.merged(keep, duplicate)
                outcome.notes.append(f"The two records of {person.name} are merged, as they are in {contents.source}.")
    assert contents.rules is not None
    before = load_rulebook(db)
    _take_rules(db, contents.rules, date)
    if (after := load_rulebook(db)) != before:
        outcome.notes.append(f"The rules are taken from {contents.source}: {after.describe()}.")


def _take_rules(db: Database, rules: Rules, date: dt.date) -> None:
    """What has been rated here keeps the rules that it was rated under."""
    own = {rule_set.name: rule_set.id for rule_set in db.select(RuleSet)}
    for rule_set in rules.rule_sets:
        if rule_set.name in own:
            db.update(rule_set._replace(id=own[rule_set.name]))
        else:
            db.insert(rule_set)
    schedule, current = rules.schedule, sorted(db.select(RulePeriod))
    rated = [tournament.date for tournament in db.select(Tournament, finished=True, rated=True)]
    if rated and [period[:2] for period in schedule] != [period[:2] for period in current]:
        start = max(date, *rated) + dt.timedelta(days=1)
        kept = [period for period in current if period.start < start] or [current[0]._replace(start=min(rated))]
        then = next((period for period in reversed(schedule) if period.start <= start), schedule[0])
        change = [then._replace(start=start)] if then.rules != kept[-1].rules else []
        schedule = [*kept, *change, *(period for period in schedule if period.start > start)]
    _keep_only(db, current, schedule)
    _keep_only(db, db.select(Suspension), rules.suspensions)


def _keep_only(db: Database, current: list[Fact], wanted: list[Fact]) -> None:
    """Rows that are already right are left alone, so that nothing is re-rated for them."""
    here, there = {row[:-1] for row in current}, {row[:-1] for row in wanted}
    db.delete(*(row for row in current if row[:-1] not in there))
    db.insert_all([row for row in wanted if row[:-1] not in here])
