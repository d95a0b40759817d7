"""The forms behind the Entries tab."""

from PySide6.QtWidgets import QSpinBox

from tdapp.actions.entries import change_entry, enter_new_player, known_as
from tdapp.actions.field import come_back, first_seat, join_late, next_round_of, substitute, withdraw
from tdapp.actions.grades import NeedsRegrading, grade_by_rating
from tdapp.actions.mix_ups import record_wrong_opponents
from tdapp.actions.tournaments import MOST_ROUNDS
from tdapp.domain.tournaments import Entry
from tdapp.errors import Refusal
from tdapp.gui.forms import Form
from tdapp.gui.messages import tell
from tdapp.gui.pages import TournamentTab
from tdapp.gui.picker import PlayerPicker
from tdapp.gui.tournaments.settings import club_box
from tdapp.gui.widgets import Choice, NumberField, TextField, counter, tick_box
from tdapp.reports.sheets import grade_title
from tdapp.store.plans import load_plan

_MISSED = [("Forfeits", "forfeit"), ("Excused: no win, no spread", "excused"), ("Byes", "bye")]


def _round_field(form: Form, caption: str, round: int) -> QSpinBox:
    return form.add("round", caption, counter(caption, round, 1, MOST_ROUNDS))


def _grade_of(tab: TournamentTab, entry: Entry) -> int:
    if entry.grade is None:
        raise Refusal(f"{tab.current.names[entry.player]} is not in a grade yet.")
    return entry.grade


def ask_newcomer(tab: TournamentTab, typed: str) -> None:
    form = Form(tab, "Newcomer", "Someone who is not in the database yet.", "Enter")
    name = form.add("name", "Name", TextField("Name", typed))
    club = form.add("club", "Club", club_box(tab.session, tab.current.tournament.club))
    hint = "Only if they have one under these rules. An overseas rating is an estimate, under Details."
    rating = form.add("rating", "Rating", NumberField("Rating", "rating", hint="none"), hint)
    games = form.add("games", "Rated games", NumberField("Rated games", "games", hint="not known"))
    queried: set[str] = set()

    def enter() -> None:
        figures = rating.number(), games.whole()
        if name.text() not in queried and (known := known_as(tab.session.db, name.text())):
            queried.add(name.text())
            raise Refusal(f"The database already has {known}. Press Enter again if this is someone else.", "name")
        enter_new_player(tab.session.db, tab.tournament, name.text(), club.currentText(), *figures)

    form.ask(enter)


def ask_details(tab: TournamentTab, entry: Entry) -> None:
    form = Form(tab, tab.current.names[entry.player])
    estimate = NumberField("Estimated rating", "estimate", entry.estimate)
    if tab.current.before[entry.player].rating is None:
        form.add("estimate", "Estimated rating", estimate, "For seeding and expectancies. It never enters a rating.")
    texts = {
        field: form.add(field, caption, TextField(caption, getattr(entry, field)), hint)
        for field, caption, hint in [
            ("team", "Team", ""),
            ("prize_class", "Prize class", "Such as Junior, or Under 1200."),
            ("household", "Household", "Give the same word to people whom the draw should keep apart."),
        ]
    }
    table = NumberField("Fixed table", "fixed_table", entry.fixed_table, "none")
    form.add("fixed_table", "Fixed table", table, "For someone who cannot move between games.")
    ruling = counter("Tie-break", entry.tie_break, -99, 99)
    form.add("tie_break", "Tie-break", ruling, "Your ruling on an exact tie: the higher number is placed first.")

    def save() -> None:
        numbers = {"estimate": estimate.number(), "fixed_table": table.whole(), "tie_break": ruling.value()}
        change_entry(tab.session.db, entry.id, **numbers, **{field: text.text() for field, text in texts.items()})

    form.ask(save)


def ask_late_entry(tab: TournamentTab, entry: Entry) -> None:
    event = tab.current
    if not event.grades:
        raise Refusal("There are no grades yet, so nobody is late.")
    intro = "In rounds that are already drawn, they play whoever had the bye. If nobody had, they have it."
    form = Form(tab, f"Late entry of {event.names[entry.player]}", intro, "Add to the grade")
    grades = [(grade_title(grade), grade.id) for grade in event.grades]
    grade: Choice = Choice("Grade", grades, lambda: first.setValue(first_seat(event, grade.value(), entry.player)))
    grade.choose(entry.grade or grade_by_rating(event, entry.player))
    form.add("grade", "Grade", grade)
    first = _round_field(form, "First round", first_seat(event, grade.value(), entry.player))
    missed = form.add("missed", "Missed rounds", Choice("Missed rounds", _MISSED))
    regrade = form.add("regrade", " ", tick_box("They agree to be regraded"))
    regrade.hide()

    def join() -> None:
        try:
            join_late(tab.session.db, entry.id, grade.value(), first.value(), missed.value(), regrade.isChecked())
        except NeedsRegrading:
            regrade.show()
            raise

    form.ask(join)


def ask_withdrawal(tab: TournamentTab, entry: Entry) -> None:
    event, db, grade = tab.current, tab.session.db, _grade_of(tab, entry)
    intro = "Played games stand. A game in the round being played stays on its table, as a forfeit."
    form = Form(tab, f"Withdraw {event.names[entry.player]}", intro, "Withdraw")
    first = _round_field(form, "First round missed", next_round_of(event, entry.player))
    later = form.add("later", "Later rounds", Choice("Later rounds", [("Forfeits", "forfeit"), ("Blank", "excused")]))

    def confirm() -> None:
        until = load_plan(db, grade).rounds_before_finals if later.value() == "forfeit" else 0
        withdraw(db, entry.id, first.value(), later.value(), until)

    form.ask(confirm)


def ask_return(tab: TournamentTab, entry: Entry) -> None:
    event = tab.current
    if entry.withdrawn_from is None:
        raise Refusal(f"{event.names[entry.player]} has not withdrawn.")
    form = Form(tab, f"Return of {event.names[entry.player]}", confirm="Bring back")
    back = max(first_seat(event, _grade_of(tab, entry), entry.player), entry.withdrawn_from)
    first = _round_field(form, "First round back", back)
    missed = form.add("missed", "Rounds left blank", Choice("Rounds left blank", _MISSED[:2]))
    form.ask(lambda: come_back(tab.session.db, entry.id, first.value(), missed.value()))


def ask_substitute(tab: TournamentTab, entry: Entry) -> None:
    event = tab.current
    _grade_of(tab, entry)
    intro = "The substitute takes over the rest of the draw. Each is rated on their own games."
    form = Form(tab, f"Substitute for {event.names[entry.player]}", intro, "Substitute")
    hint = "If they are not in the database, add them as a newcomer first."
    who = form.add("player", "Substitute", PlayerPicker(tab.session, "Name of the substitute"), hint)
    first = _round_field(form, "From round", next_round_of(event, entry.player))

    def confirm() -> None:
        if (player := who.value()) is None:
            raise Refusal("Type a few letters, and choose a name.", "player")
        substitute(tab.session.db, entry.id, player, first.value())

    form.ask(confirm)


def ask_wrong_opponent(tab: TournamentTab, entry: Entry) -> None:
    event, grade = tab.current, _grade_of(tab, entry)
    intro = "Their two proper opponents then meet each other. In a round robin, the later rounds are mended."
    form = Form(tab, f"{event.names[entry.player]} played the wrong opponent", intro, "Correct the draw")
    round = _round_field(form, "Round", event.current_round(grade))
    others = sorted((event.names[e.player], e.player) for e in event.field(grade) if e != entry)
    other = form.add("other", "Really played", Choice("Really played", others))

    def confirm() -> None:
        note = record_wrong_opponents(tab.session.db, tab.tournament, round.value(), entry.player, other.value())
        tell(tab, note, warning=False)

    form.ask(confirm)
