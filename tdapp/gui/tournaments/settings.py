"""The forms that create a tournament and change its settings."""

import datetime as dt
from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QComboBox, QWidget

from tdapp.actions.players import clubs
from tdapp.actions.tournaments import MOST_ROUNDS, change_tournament, create_tournament
from tdapp.domain.names import required, tidy
from tdapp.domain.tournaments import Tournament
from tdapp.gui.dates import DateField
from tdapp.gui.forms import Form
from tdapp.gui.session import Session
from tdapp.gui.widgets import Choice, TextField, counter, tick_box, whole_numbers

_TIE_BREAKS = [
    ("spread",),
    ("spread", "head to head"),
    ("spread", "head to head", "points scored"),
    ("spread", "points scored"),
    ("head to head", "spread"),
    ("fewer losses", "spread"),
]
Readers = dict[str, Callable[[], Any]]


def club_box(session: Session, club: str = "") -> QComboBox:
    """Choose a club, or type a new one."""
    box = QComboBox(editable=True)
    box.setAccessibleName("Club")
    box.addItems(["", *clubs(session.db)])
    box.setCurrentText(club)
    return box


def _tick(form: Form, tournament: Tournament, field: str, text: str, hint: str = "") -> Readers:
    return {field: form.add(field, " ", tick_box(text, getattr(tournament, field)), hint).isChecked}


def _basics(form: Form, session: Session, tournament: Tournament, club_event: bool) -> Readers:
    readers: Readers = {"name": form.add("name", "Name", TextField("Name", tournament.name)).text}
    if club_event:
        club = form.add("club", "Club", club_box(session, tournament.club))
        readers["club"] = lambda: required(tidy(club.currentText()), "club", "club")
    readers["date"] = form.add("date", "Last day", DateField("Last day", tournament.date)).value
    readers["rounds"] = form.add("rounds", "Games each", counter("Games each", tournament.rounds, 1, MOST_ROUNDS)).value
    readers |= _tick(form, tournament, "rated", "Rated")
    return readers | _tick(
        form,
        tournament,
        "fixed_grades",
        "Fixed grades",
        "Players stay in one grade throughout, and in a rated event the grades go by rating.",
    )


def ask_new_tournament(parent: QWidget, session: Session, club_event: bool = False) -> None:
    form = Form(parent, "New club event" if club_event else "New tournament", confirm="Create")
    blank = Tournament("", "", dt.date.today(), rated=not club_event, rounds=3 if club_event else 7)
    readers = _basics(form, session, blank, club_event)

    def create() -> None:
        tournament = create_tournament(session.db, **{field: read() for field, read in readers.items()})
        session.tournament_wanted.emit(tournament.id)

    form.ask(create)


def ask_settings(parent: QWidget, session: Session, tournament: Tournament) -> None:
    from tdapp.gui.officer.previews import apply_correction

    form = Form(parent, "Tournament settings")
    readers = _basics(form, session, tournament, bool(tournament.club))
    readers |= _tick(form, tournament, "major", "A major, for qualification lists")
    bye = form.add("bye_wins", "A bye is", Choice("A bye is", [("a win", 1.0), ("a tie", 0.5), ("no win", 0.0)]))
    bye.choose(tournament.bye_wins)
    readers["bye_wins"] = bye.value
    for field, caption in [("bye_spread", "Spread for a bye"), ("forfeit_spread", "Spread lost by a forfeit")]:
        readers[field] = form.add(field, caption, counter(caption, getattr(tournament, field), 0, 1000)).value
    caps = TextField("Spread cap", " ".join(map(str, tournament.spread_caps)), "none")
    form.add("spread_caps", "Spread cap", caps, "One number, or one a round with the last repeating. 0 is no cap.")
    readers["spread_caps"] = lambda: tuple(whole_numbers(caps.text(), "spread_caps"))
    orders = dict.fromkeys([*_TIE_BREAKS, tournament.tie_breaks])
    places = Choice("Places go by", [(", ".join(["wins", *order]), order) for order in orders])
    places.choose(tournament.tie_breaks)
    readers["tie_breaks"] = form.add("tie_breaks", "Places go by", places).value
    readers |= _tick(form, tournament, "check_spread", "Check the spread written on each slip")
    readers |= _tick(form, tournament, "count_bonus_words", "Count bonus words")

    def save() -> None:
        settings = {field: read() for field, read in readers.items()}
        if tournament.finished and (settings["date"], settings["rated"]) != (tournament.date, tournament.rated):
            title = f"Change {tournament.name}"
            apply_correction(parent, session, title, lambda db: change_tournament(db, tournament.id, **settings))
        else:
            change_tournament(session.db, tournament.id, **settings)

    form.ask(save, letters_wide=80)
