"""Set a tournament's prizes."""

from collections.abc import Sequence

from tdapp.domain.names import tidy
from tdapp.domain.prizes import KINDS, Prize, prize_title
from tdapp.domain.tournaments import Grade
from tdapp.errors import Refusal
from tdapp.store.database import Database


def save_prize(db: Database, prize: Prize) -> None:
    """Add it or, if it has an id, change it."""
    prize = prize._replace(title=tidy(prize.title), prize_class=tidy(prize.prize_class), note=tidy(prize.note))
    if prize.kind not in KINDS or prize.place < 1:
        raise Refusal("Choose what the prize is for.", "kind")
    if prize.cents < 0:
        raise Refusal("An amount cannot be less than 0.", "cents")
    if prize.kind == "spot" and not prize.title:
        raise Refusal("Say what the spot prize is for.", "title")
    if prize.first_round and prize.last_round and prize.first_round > prize.last_round:
        raise Refusal("The first round comes after the last.", "first_round")
    with db.change(f"prize: {prize_title(prize)}"):
        others = [other for other in db.select(Prize, tournament=prize.tournament) if other.id != prize.id]
        if any((other.contest, other.place) == (prize.contest, prize.place) for other in others):
            raise Refusal("That prize is already on the list. Change that one instead.", "place")
        if prize.id:
            db.update(prize)
        else:
            db.insert(prize)


def set_place_prizes(db: Database, tournament: int, cents: Sequence[int], extras: Sequence[str] = ()) -> None:
    """The same prizes in every grade: an amount for each place, and the kinds in `extras` where it lacks them."""
    with db.change("prizes for every grade"):
        grades = db.select(Grade, tournament=tournament)
        if not grades:
            raise Refusal("Cut the field into grades first.")
        for grade in grades:
            usual = {"prize_class": "", "first_round": None, "last_round": None}
            db.delete(*db.select(Prize, grade=grade.id, kind="place", **usual))
            for place, amount in enumerate(cents, 1):
                save_prize(db, Prize(tournament, grade.id, place=place, cents=amount, exclusive=True))
            for kind in extras:
                if not db.count(Prize, grade=grade.id, kind=kind):
                    save_prize(db, Prize(tournament, grade.id, kind))


def delete_prize(db: Database, id: int) -> None:
    with db.change("removal of a prize") as change:
        prize = db.get(Prize, id)
        db.delete(prize)
        change.label = f"removal of prize: {prize_title(prize)}"
