"""The forms that add and change players and clubs."""

import datetime as dt
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from tdapp.actions import players
from tdapp.domain.names import listed, name_key
from tdapp.domain.players import Player
from tdapp.errors import Refusal
from tdapp.gui.dates import DateField
from tdapp.gui.forms import Form
from tdapp.gui.officer.previews import apply_correction
from tdapp.gui.session import Session
from tdapp.gui.tournaments.settings import club_box
from tdapp.gui.widgets import NumberField, TextField


def _namesake_query(session: Session, form: Form, own: Player | None = None) -> Callable[[str], None]:
    """Refuses a name that someone else has, the first time that it is offered."""
    queried = {name_key(own.name)} if own else set()

    def query(name: str) -> None:
        others = [player for player in players.known_as(session.db, name) if player != own]
        if others and name_key(name) not in queried:
            queried.add(name_key(name))
            names = listed([player.name + f" of {player.club}" * bool(player.club) for player in others])
            again = form.confirm.text()
            raise Refusal(f"The database already has {names}. If this is someone else, press {again} again.", "name")

    return query


def ask_new_player(
    parent: QWidget, session: Session, club: str = "", done: Callable[[int], object] | None = None
) -> None:
    form = Form(parent, "Add a player", confirm="Add")
    name = form.add("name", "Name", TextField("Name"))
    box = form.add("club", "Club", club_box(session, club))
    rating = form.add("rating", "Rating", NumberField("Rating", "rating"), "Leave it empty for a newcomer.")
    hint = "A rating with no count of games is taken as established."
    games = form.add("games", "Rated games so far", NumberField("Rated games so far", "games"), hint)
    wins = form.add("wins", "Wins so far", NumberField("Wins so far", "wins"))
    yesterday = DateField("Rating as at", dt.date.today() - dt.timedelta(days=1))
    as_at = form.add("as_at", "Rating as at", yesterday, "Tournaments after this day start from the rating.")
    query = _namesake_query(session, form)

    def add() -> None:
        figures = rating.number(), games.whole(), wins.number()
        query(name.text())
        player = players.add_player(session.db, name.text(), box.currentText(), *figures, as_at.value())
        session.said.emit(f"Added {player.name}.")
        if done:
            done(player.id)

    form.ask(add)


def ask_details(parent: QWidget, session: Session, player: Player) -> None:
    form = Form(parent, "Name and club")
    name = form.add("name", "Name", TextField("Name", player.name), "An old name is kept as an alias.")
    box = form.add("club", "Club", club_box(session, player.club))
    query = _namesake_query(session, form, player)

    def save() -> None:
        query(name.text())
        players.change_player(session.db, player.id, name.text(), box.currentText())

    form.ask(save)


def ask_alias(parent: QWidget, session: Session, player: Player) -> None:
    form = Form(parent, "Add an alias", f"Files that use this name will be taken to mean {player.name}.", "Add")
    name = form.add("name", "Alias", TextField("Alias"))
    form.ask(lambda: players.add_alias(session.db, player.id, name.text()))


def ask_removal(parent: QWidget, session: Session, player: Player) -> None:
    intro = f"{player.name} keeps their history, and stays on the lists of earlier dates."
    form = Form(parent, "Remove from the lists", intro, "Remove")
    date = form.add("date", "From", DateField("From"))
    reason = form.add("reason", "Reason", TextField("Reason", hint="For the audit trail"))
    form.ask(lambda: players.remove_from_lists(session.db, player.id, date.value(), reason.text().strip()))


def ask_adjustment(parent: QWidget, session: Session, player: Player) -> None:
    intro = f"This adds a line to the ledger of {player.name}. Later tournaments start from the new rating."
    form = Form(parent, "Adjust the rating", intro, "Preview")
    rating = form.add("rating", "New rating", NumberField("New rating", "rating"))
    date = form.add("date", "At the end of", DateField("At the end of"))

    def preview() -> None:
        figure, day, title = rating.number(), date.value(), f"Adjust the rating of {player.name}"
        apply_correction(parent, session, title, lambda db: players.adjust_rating(db, player.id, figure, day))

    form.ask(preview)


def ask_new_club(parent: QWidget, session: Session) -> None:
    form = Form(parent, "Add a club", confirm="Add")
    name = form.add("name", "Name", TextField("Name"))
    form.ask(lambda: session.said.emit(f"Added {players.add_club(session.db, name.text()).name}."))


def ask_club_name(parent: QWidget, session: Session, club: str, done: Callable[[str], object]) -> None:
    form = Form(parent, "Rename the club", "Its members and events follow. Another club's name joins the two.")
    name = form.add("name", "Name", TextField("Name", club))
    form.ask(lambda: done(players.rename_club(session.db, club, name.text())))
