import pytest

from tdapp.actions.awards import confirm_awards, give_award, suggest_awards
from tdapp.actions.lists import list_rows
from tdapp.errors import Refusal
from tdapp.rating.awards import top_rankings
from tdapp.rating.rule_sets import rulebook_named
from tdapp.store.careers import ledger_lines, load_rulebook
from tdapp.store.database import Database
from tests.lists.ledgers import day, player, results, table
from tests.national import fill_national


@pytest.fixture
def field(db):
    """Twenty ranked players, from 2000 down to 1810, who do not play again."""
    results(db, "2023-01-01", **{f"P{n}": (40, 2000 - 10 * n) for n in range(20)})
    return db


@pytest.mark.parametrize(
    ("rating", "last_day", "awards"),
    [
        (1915, "2024-02-01", ["Grand Master"]),  # 10th
        (1905, "2024-02-01", ["Expert"]),
        (1815, "2024-02-01", ["Expert"]),  # 20th
        (1805, "2024-02-01", []),
        (1915, "2024-02-02", []),
    ],
)
def test_three_rankings_within_twelve_months(field, rating, last_day, awards):
    for date in ("2023-02-01", "2023-06-01", last_day):
        results(field, date, Ana=(40, rating))
    assert table(field, "suggested-awards", "2025-01-01", "Award") == awards


def test_a_confirmed_award_shows_from_the_years_end_and_is_not_suggested_again(field):
    for date in ("2023-02-01", "2023-03-01", "2023-04-01"):
        results(field, date, Ana=(40, 2100))
    assert suggest_awards(field, day("2023-03-31")) == []
    confirm_awards(field, suggest_awards(field))
    assert [table(field, "rankings", date, "Award")[0] for date in ("2023-12-30", "2023-12-31")] == ["", "GM"]
    assert suggest_awards(field) == []
    with pytest.raises(Refusal, match="already has"):
        give_award(field, player(field, "Ana").id, "GM", day("2024-01-01"))


def test_post_tournament_rankings_are_those_of_each_days_list():
    with Database.in_memory(rulebook_named("nzasp")) as db:
        fill_national(db, 0.1, today=day("2027-01-01"))
        lines = ledger_lines(db)
        played = {(line.player, line.date) for line in lines if line.games}
        expected = {
            (row.player, date, row.rank)
            for date in {date for _, date in played}
            for row in list_rows(db, date)
            if row.rank and row.rank <= 20 and (row.player, date) in played
        }
        assert len(expected) > 100
        assert set(top_rankings(lines, load_rulebook(db).suspensions, {})) == expected
