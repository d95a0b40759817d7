"""Lifetime awards: those held, and those that the rankings suggest."""

from collections.abc import Sequence

from tdapp.domain.lists import AWARDS
from tdapp.domain.names import listed, plain
from tdapp.domain.players import Award, Player
from tdapp.pairing.field import ordinal
from tdapp.rating.awards import AWARD_RANKS, TIMES, Suggestion
from tdapp.reports.model import Cell, Column, Report, Table, text_of
from tdapp.store.database import Database

_COLUMNS = (Column("Name"), Column("Club"), Column("Award"), Column("Shown from", "date"))
RULE = (
    f"Grand Master is suggested for {TIMES} rankings in the top {AWARD_RANKS['GM']} within twelve months, each "
    f"straight after a tournament that the player was in. Expert is the same for the top {AWARD_RANKS['E']}."
)


def awards_report(db: Database, awards: Sequence[Award]) -> Report:
    """Its keys are the awards' own."""
    people = {player.id: player for player in db.select(Player, id=[award.player for award in awards])}
    held = sorted(awards, key=lambda award: (award.title != "GM", award.date, plain(people[award.player].name)))
    rows: list[list[Cell]] = [
        [people[a.player].name, people[a.player].club, AWARDS.get(a.title, a.title), a.date] for a in held
    ]
    return Report("Lifetime awards", sections=[Table(_COLUMNS, rows, keys=[award.id for award in held])])


def suggestions_report(db: Database, suggested: Sequence[Suggestion]) -> Report:
    people = {player.id: player for player in db.select(Player, id=[each.player for each in suggested])}
    rows: list[list[Cell]] = [
        [
            *(people[each.player].name, people[each.player].club, AWARDS[each.title], each.shown_from),
            listed([f"{ordinal(rank)} on {text_of(date, _COLUMNS[-1])}" for _, date, rank in each.rankings]),
        ]
        for each in suggested
    ]
    table = Table([*_COLUMNS, Column("Ranked")], rows, keys=[each.player for each in suggested], opens="player")
    return Report("Suggested awards", sections=[table], notes=[RULE])
