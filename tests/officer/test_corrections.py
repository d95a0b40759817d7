import datetime as dt

import pytest

from tdapp.actions.audit import undo_entry
from tdapp.actions.entries import enter_players
from tdapp.actions.ordering import move_tournament, rate_as_one, rate_separately
from tdapp.actions.players import add_player, adjust_rating, change_player, delete_ledger_line, remove_from_lists
from tdapp.actions.previews import apply, rating_effects
from tdapp.actions.tournaments import change_tournament, create_tournament, delete_tournament
from tdapp.domain.careers import ListEntry, PublishedResult
from tdapp.domain.tournaments import Tournament
from tdapp.errors import Cancelled, Refusal
from tdapp.reports.audit import audit_report, details_table, entries_matching
from tdapp.store.careers import ledger_of
from tdapp.store.replay import watching
from tests.officer.histories import APRIL, MARCH, MAY, facts, march_and_april, ratings, reversing, rows, seven_games
from tests.support import Desk


def test_a_correction_carries_forward_and_the_report_lists_every_change(db):
    march, april = march_and_april(db)
    ana, correction, before = march.ids["Ana"], reversing(march.game(5, "Ana").id), facts(db)
    assert ratings(db, ana) == [1500, 1534, 1541]

    latest, each = rating_effects(db, correction).tables
    assert (facts(db), ratings(db, ana)) == (before, [1500, 1534, 1541])
    assert rows(latest)[:2] == [["March E", 1489, 1511, 22, ""], ["Ana", 1541, 1521, -20, ""]]
    assert [row for row in rows(each) if row[2] == "Ana"] == [
        [MARCH, "March", "Ana", 1534, 1511, -23],
        [APRIL, "April", "Ana", 1541, 1521, -20],
    ]

    everyone = {name: ratings(db, id)[-1] for name, id in april.ids.items()}
    apply(db, correction, "The slip was reversed")
    assert ratings(db, ana) == [1500, 1511, 1521]
    moved = {name for name, id in april.ids.items() if ratings(db, id)[-1] != everyone[name]}
    assert {row[0] for row in rows(latest)} == moved and "April G" in moved
    entry = db.journal.next_undo()
    assert (entry.label, entry.reason) == ("correction, round 5, table 1", "The slip was reversed")


def test_the_preview_says_where_a_published_figure_stops_a_correction(db):
    march, _ = march_and_april(db)
    ana, loser = march.ids["Ana"], march.ids["March E"]
    with db.change("list"):
        db.insert(ListEntry(ana, dt.date(2026, 3, 31), 1540))
        db.insert(PublishedResult(create_tournament(db, "May", MAY, finished=True).id, loser, 7, 3, 1480))
    report = rating_effects(db, reversing(march.game(5, "Ana").id))
    assert [(row[0], *row[3:]) for row in rows(report.tables[0])] == [
        ("Ana", 0, "stopped by the list entry of 31 March 2026"),
        ("March E", 0, "stopped by the published result of 7 May 2026"),
    ]


def test_a_change_that_moves_no_rating_has_an_empty_preview_and_replays_nothing(db):
    march, _ = march_and_april(db)
    assert not rating_effects(db, lambda db: march.play(1, "Ana", 410, "March A", 350, correct=True)).sections
    with watching(lambda _: pytest.fail("replayed")):
        change_tournament(db, march.id, name="Autumn")


def test_correcting_the_latest_tournament_leaves_earlier_ones_alone(db):
    _, april = march_and_april(db)
    shares = []
    with watching(shares.append) as watch:
        reversing(april.game(1, "Ana").id)(db)
    assert (watch.start, len(shares)) == (APRIL, 1)


def test_a_stale_or_cancelled_correction_changes_nothing(db):
    march, _ = march_and_april(db)
    correction, seen = reversing(march.game(5, "Ana").id), db.revision
    add_player(db, "Zed")
    before = facts(db)

    def cancel(share):
        raise Cancelled

    with pytest.raises(Refusal, match="changed while you were looking"):
        apply(db, correction, revision=seen)
    with pytest.raises(Cancelled):
        apply(db, correction, progress=cancel)
    assert (facts(db), ratings(db, march.ids["Ana"])) == (before, [1500, 1534, 1541])


def test_reordering_one_days_tournaments(db):
    first = seven_games(db, "Morning", MARCH, "Ana", 5)
    second = seven_games(db, "Evening", MARCH, "Ana", 4, first.ids)
    move_tournament(db, second.id, later=False)
    # 1500 + 22.5 x 0.5 = 1511.25; then 1511 + 22.335 x (5 - 7 x 0.50879) = 1543.13
    assert ratings(db, first.ids["Ana"]) == [1500, 1511, 1543]
    with pytest.raises(Refusal, match="already the first of its day"):
        move_tournament(db, second.id, later=False)


def test_two_tournaments_rated_as_one(db):
    march, april = march_and_april(db)
    ana = march.ids["Ana"]
    rate_as_one(db, [march.id, april.id])
    assert ratings(db, ana) == [1500, 1545]  # 22.5 x (9 - 7)
    reversing(march.game(5, "Ana").id)(db)
    assert ratings(db, ana) == [1500, 1523]
    rate_separately(db, april.id)
    assert ratings(db, ana) == [1500, 1511, 1521]
    assert not db.get(Tournament, march.id).joined


def test_a_joined_tournament_is_still_rated_when_its_partner_gets_published_figures(db):
    march, april = march_and_april(db)
    rate_as_one(db, [march.id, april.id])
    with db.change("publish"):
        db.insert(PublishedResult(april.id, march.ids["Ana"], 7, 4, 1600))
    assert ratings(db, march.ids["Ana"]) == [1500, 1534, 1600]
    with pytest.raises(Refusal, match="April has published figures"):
        rate_as_one(db, [march.id, april.id])


def test_an_adjustment_is_a_ledger_line_that_later_tournaments_start_from(db):
    march, _ = march_and_april(db)
    ana, before = march.ids["Ana"], facts(db)
    adjust_rating(db, ana, 1400, MARCH)
    adjust_rating(db, ana, 1500, MARCH)
    assert ratings(db, ana) == [1500, 1534, 1500, 1511]
    assert ledger_of(db, ana)[-1].after.games == 114
    delete_ledger_line(db, ledger_of(db, ana)[2])
    assert facts(db) == before


@pytest.mark.parametrize(
    ("rating", "date", "words"),
    [
        (3000, MARCH, "cannot be a rating"),
        (None, MARCH, "Type the new rating"),
        (1500, dt.date(2001, 1, 1), "no rating to adjust"),
        (1500, MARCH - dt.timedelta(days=30), "would overrule"),
        (1500, MAY, "would overwrite Ana's result in May"),
    ],
)
def test_adjustments_that_are_refused(db, rating, date, words):
    ana = seven_games(db, "March", MARCH, "Ana", 5).ids["Ana"]
    enter_players(db, create_tournament(db, "May", MAY).id, [ana])
    with pytest.raises(Refusal, match=words):
        adjust_rating(db, ana, rating, date)


def test_the_audit_trail_gives_old_and_new_values_in_words(db):
    march, _ = march_and_april(db)

    def latest():
        return rows(details_table(db, db.journal.entries()[0]))

    apply(db, reversing(march.game(5, "Ana").id), "Reversed")
    assert latest() == [["March, round 5, table 1", "Ana 400, March E 350", "Ana 350, March E 400"]]
    db.undo()
    assert latest() == [["March, round 5, table 1", "Ana 350, March E 400", "Ana 400, March E 350"]]
    change_player(db, march.ids["Ana"], "Ana Tan", "")
    assert sorted(latest()) == [["Alias: Ana, Ana Tan", "", "added"], ["Player: Ana Tan (name)", "Ana", "Ana Tan"]]
    remove_from_lists(db, march.ids["Ana"], MAY)
    assert latest() == [["Player: Ana Tan (off the lists from)", "none", "7 May 2026"]]
    delete_tournament(db, march.id)
    assert ["March, round 1, table 1", "Ana Tan 400, March A 350", "deleted"] in latest()
    (row,) = rows(audit_report(db, entries_matching(db, "reversed")).tables[0])
    assert row[2:4] == ["Correction, round 5, table 1 (undone)", "Reversed"]
    assert not entries_matching(db, since=dt.date.today() + dt.timedelta(days=1))


def test_every_entry_of_the_demo_can_be_put_into_words(demo):
    table = audit_report(demo, entries_matching(demo)).tables[0]
    assert {row[0] for row in rows(table)} == {entry.id for entry in demo.journal.entries()}
    assert any(row[4].endswith(" games") and row[6] == "added" for row in table.rows)


def test_undoing_an_old_entry_keeps_later_changes(db):
    march, april = march_and_april(db)
    reversing(march.game(5, "Ana").id)(db)
    old = db.revision
    reversing(april.game(5, "Ana").id)(db)
    undo_entry(db, old, "It was right after all")
    assert ratings(db, march.ids["Ana"]) == [1500, 1534, 1563]  # 1534 + 21.99 x (5 - 7 x 0.52713)
    assert db.journal.entries()[0].reason == "It was right after all"
    for id, words in [(old, "already been undone"), (db.revision, "records an undo"), (9999, "no entry")]:
        with pytest.raises(Refusal, match=words):
            undo_entry(db, id)


def test_an_old_entry_that_later_changes_rest_on_is_not_undone(db):
    march, _ = march_and_april(db)
    first_result = next(entry for entry in reversed(db.journal.entries()) if entry.label.startswith("result"))
    desk = Desk(db, {"Ben": 1500, "Cal": 1500}, date=MAY, known=march.ids)
    with db.change("late entry"):
        db.insert(desk.entry("Ben")._replace(player=march.ids["Ana"]))
    late_entry = db.revision
    desk.play(1, "Ana", 400, "Ben", 300)
    before = facts(db)
    for id in (first_result.id, late_entry):
        with pytest.raises(Refusal, match="later changes depend on it"):
            undo_entry(db, id)
    assert facts(db) == before
