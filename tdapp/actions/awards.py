"""Suggest, confirm, give and take back lifetime awards."""

import datetime as dt
from collections.abc import Sequence

from tdapp.domain.lists import AWARDS
from tdapp.domain.names import counted
from tdapp.domain.players import Award, Player
from tdapp.errors import Refusal
from tdapp.rating.awards import Suggestion, suggestions, top_rankings
from tdapp.store.careers import ledger_lines, load_rulebook
from tdapp.store.database import Database
from tdapp.store.lists import check_list_date


def suggest_awards(db: Database, date: dt.date = dt.date.max) -> list[Suggestion]:
    """Each player's highest award that was earned by `date` and is not yet held, newest first."""
    with db.reading():
        lines, suspensions = ledger_lines(db), load_rulebook(db).suspensions
        removed = {player.id: player.removed_from for player in db.select(Player) if player.removed_from}
        held = {(award.player, award.title) for award in db.select(Award)}
    earned = suggestions(top_rankings((line for line in lines if line.date <= date), suspensions, removed))
    masters = {player for player, title, *_ in [*held, *earned] if title == "GM"}
    due = [each for each in earned if each[:2] not in held and (each.title == "GM" or each.player not in masters)]
    return due[::-1]


def give_award(db: Database, player: int, title: str, date: dt.date) -> None:
    """It shows on lists from `date` on."""
    check_list_date(date)
    if title not in AWARDS:
        raise Refusal(f"There is no award called {title}. Choose {' or '.join(AWARDS)}.", "title")
    with db.change("award") as change:
        name = db.get(Player, player).name
        if db.count(Award, player=player, title=title):
            raise Refusal(f"{name} already has the {AWARDS[title]} award.", "title")
        db.insert(Award(player, title, date))
        change.label = f"{AWARDS[title]} award to {name}"


def confirm_awards(db: Database, suggested: Sequence[Suggestion]) -> None:
    with db.change(f"confirm {counted(len(suggested), 'award')}"):
        for each in suggested:
            give_award(db, each.player, each.title, each.shown_from)


def remove_awards(db: Database, ids: list[int]) -> None:
    with db.change(f"remove {counted(len(ids), 'award')}"):
        db.delete(*db.select(Award, id=ids))
