"""After any sequence of imports, corrections, merges and undos, the ratings are those of the final facts."""

import datetime as dt
import random
from collections import Counter

import pytest

from tdapp.actions import ordering, players, rules, tournaments
from tdapp.actions.audit import undo_entry
from tdapp.actions.importing.applying import import_contents
from tdapp.actions.importing.choices import Choices
from tdapp.actions.importing.reading import read_sources
from tdapp.actions.merging import merge_players, unmerge
from tdapp.actions.previews import apply, rating_effects
from tdapp.domain.careers import ListEntry, PublishedResult, shown
from tdapp.domain.players import Player
from tdapp.domain.rules import RulePeriod, Suspension
from tdapp.domain.tournaments import Entry, Game, Grade, Tournament
from tdapp.errors import Refusal
from tdapp.rating.events import rate_event
from tdapp.rating.rule_sets import BUILT_IN, rulebook_named
from tdapp.store.careers import careers_as_at, ledger_lines, load_rulebook
from tdapp.store.database import Database
from tdapp.store.events import load_event
from tdapp.store.merges import merges_into
from tests.national import GIVEN
from tests.officer.histories import facts, reversing, rows

NAMES = GIVEN.split()[:20]
# Few dates, so that things often fall on one day; and under all four rule sets.
DATES = [dt.date(year, month, 1) for year in (2016, 2018, 2021, 2024) for month in (3, 9)]


class Officer:
    """Each `do_` method makes its choices and gives an action, so that the action can be previewed and then applied."""

    def __init__(self, db, dice, folder):
        self.db, self.dice, self.folder = db, dice, folder

    def any(self, kind, /, **where):
        return self.pick(self.db.select(kind, **where))

    def pick(self, things):
        if not things:
            raise Refusal("There is nothing to do this to.")
        return self.dice.choice(things)

    def importing(self, lines, **choices):
        path, choices = self.folder / "file.csv", Choices(accept_new=True, replace=True, **choices)
        path.write_text("\n".join(",".join(map(str, line)) for line in lines), encoding="utf-8")
        batch = read_sources([path], choices)
        return lambda db: import_contents(db, batch, choices)

    def do_import_games(self):
        dice, field, lines = (
            self.dice,
            self.dice.sample(NAMES, 4),
            [("Round", "Player", "Score", "Opponent", "Opponent score")],
        )
        for round in range(1, dice.randint(2, 12)):
            a, b, c, d = dice.sample(field, 4)
            lines += [(round, one, dice.randint(380, 390), other, 385) for one, other in [(a, b), (c, d)]]
        return self.importing(lines, name=dice.choice(["Open", "Cup"]), date=dice.choice(DATES))

    def do_import_list(self):
        lines = [
            (name, self.dice.randint(900, 1900), 10, self.dice.choice([20, 90])) for name in self.dice.sample(NAMES, 4)
        ]
        return self.importing([("Name", "Rating", "Wins", "Games"), *lines], date=self.dice.choice(DATES))

    def do_import_published(self):
        dice, date = self.dice, self.dice.choice(DATES)
        names = dice.sample(NAMES, 4)
        if dice.random() < 0.5:  # the figures of a tournament whose games are already here
            event = load_event(self.db, self.any(Tournament).id)
            date, names = event.tournament.date, [player.name for player in event.players.values()]
        lines = [(date, "Results", name, 6, 3, dice.randint(900, 1900)) for name in names]
        return self.importing([("Date", "Tournament", "Name", "Games", "Wins", "New rating"), *lines])

    def do_correct(self):
        return reversing(self.any(Game, kind="played").id)

    def do_redate(self):
        id, date = self.any(Tournament).id, self.dice.choice(DATES)
        return lambda db: tournaments.change_tournament(db, id, date=date)

    def do_unrate(self):
        event = self.any(Tournament)
        return lambda db: tournaments.change_tournament(db, event.id, rated=not event.rated)

    def do_delete(self):
        id = self.any(Tournament).id
        return lambda db: tournaments.delete_tournament(db, id)

    def do_reorder(self):
        id, later = self.any(Tournament).id, self.dice.random() < 0.5
        return lambda db: ordering.move_tournament(db, id, later)

    def do_join(self):
        ids = [self.any(Game).tournament, self.any(Game).tournament]
        return lambda db: ordering.rate_as_one(db, ids)

    def do_part(self):
        id = self.pick([event for event in self.db.select(Tournament) if event.joined]).id
        return lambda db: ordering.rate_separately(db, id)

    def do_adjust(self):
        id, date = self.any(Player).id, self.dice.choice(DATES[4:])
        return lambda db: players.adjust_rating(db, id, 1234, date)

    def do_merge(self):
        keep, duplicate = self.any(Player).id, self.any(Player).id
        return lambda db: merge_players(db, keep, duplicate)

    def do_unmerge(self):
        merge = self.pick([merge for player in self.db.select(Player) for merge in merges_into(self.db, player.id)])
        return lambda db: unmerge(db, merge.redirect.player, merge.player)

    def do_change_rules(self):
        period = RulePeriod(self.dice.choice(DATES), self.dice.choice(list(BUILT_IN)))
        return lambda db: rules.save_period(db, period)

    def do_suspend(self):
        suspension = Suspension(self.dice.choice(DATES), 70)
        return lambda db: rules.save_suspension(db, suspension)

    def do_undo(self):
        return Database.undo

    def do_redo(self):
        return Database.redo

    def do_undo_an_old_change(self):
        id = self.pick(self.db.journal.entries()[:8]).id
        return lambda db: undo_entry(db, id)


MOVES = [name for name in vars(Officer) if name.startswith("do_")]


def ledger(db):
    """By identities, not ids. Among newcomers who reach one rating, the order is that of the games, so is left out."""
    who, where = ({row.id: row.uuid for row in db.select(kind)} for kind in (Player, Tournament))
    found = {}
    for line in ledger_lines(db):
        found.setdefault(who[line.player], []).append((line.date, where.get(line.tournament), *line.after[:-1]))
    return found


def ledger_afresh(db, dice):
    """Of a new database that is given the same facts, with other ids and in another order, and is rated once."""
    with Database.in_memory(load_rulebook(db)) as fresh:
        ids = {column: {None: None} for column in ("player", "tournament", "grade")}
        ids["opponent"] = ids["player"]
        for kind in (Player, Tournament, Grade, Entry, Game, ListEntry, PublishedResult):
            found = db.select(kind)
            for row in found if kind is Tournament else dice.sample(found, len(found)):
                links = {c: ids[c][value] for c, value in row._asdict().items() if c in ids and value != ""}
                ids.get(kind.__name__.lower(), {})[row.id] = fresh.insert(row._replace(**links)).id
        fresh.rerate()
        return ledger(fresh)


def latest(db):
    return {player: shown(career.rating) for player, career in careers_as_at(db).items()}


def check_reports_agree(db):
    lines = ledger_lines(db, "kind = 'rated'")
    for id in {line.tournament for line in lines}:
        reported = {player: rated.new for player, rated in rate_event(load_event(db, id)).items()}
        assert reported == {line.player: line.after.rating for line in lines if line.tournament == id}


def check_foreseen(effects, before, after):
    moved = [(before.get(p), after.get(p)) for p in {*before, *after} if before.get(p) != after.get(p)]
    foreseen = [tuple(row[1:3]) for table in effects.tables[:1] for row in rows(table) if row[1] != row[2]]
    assert Counter(foreseen) == Counter(moved)


def try_a_sequence(seed, folder):
    dice, done = random.Random(seed), []
    with Database.in_memory(rulebook_named("nzasp")) as db:
        officer = Officer(db, dice, folder)
        for move in ["do_import_games"] * 3 + dice.choices(
            [*MOVES, *["do_import_games", "do_merge", "do_join"] * 2], k=40
        ):
            facts_before, before = facts(db), latest(db)
            try:
                action = getattr(officer, move)()
                if move in ("do_undo", "do_redo"):  # the Edit menu's, which have no preview
                    effects = None
                    action(db)
                else:
                    effects = rating_effects(db, action)
                    assert facts(db) == facts_before
                    apply(db, action)
            except Refusal:
                assert (facts(db), latest(db)) == (facts_before, before)
                continue
            done.append(move)
            kept = ledger_lines(db)
            with db.rehearsal():
                db.rerate()
                assert ledger_lines(db) == kept, done
            if effects:
                check_foreseen(effects, before, latest(db))
        assert ledger(db) == ledger_afresh(db, dice), done
        check_reports_agree(db)
    return done


def test_any_sequence_ends_with_the_ratings_of_a_fresh_database(tmp_path):
    done = {move for seed in range(7) for move in try_a_sequence(seed, tmp_path)}
    assert done == set(MOVES)


@pytest.mark.parametrize("name", ["Jon Smith", "John Smyth"])
def test_a_near_name_in_a_file_is_queried_and_never_silently_added_or_merged(db, tmp_path, name):
    players.add_player(db, "John Smith")
    before, path = facts(db), tmp_path / "results.csv"
    path.write_text(f"Player,Score,Opponent,Opponent score\n{name},400,Ana Rewi,300\n")
    with pytest.raises(Refusal, match=f"{name}.*John Smith"):
        import_contents(db, read_sources([path], Choices()), Choices())
    assert facts(db) == before
