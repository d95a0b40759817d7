"""The forms that set up a season, and that end a stage of it."""

import datetime as dt
from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QWidget

from tdapp.actions.seasons import MOST_GAMES, MOST_GRADES, MOST_MOVES, promote, save_season, start_season
from tdapp.domain.players import Player
from tdapp.domain.seasons import ClubSeason, Season
from tdapp.errors import Refusal
from tdapp.gui.dates import DateField
from tdapp.gui.forms import Form
from tdapp.gui.lists.ticks import TickList
from tdapp.gui.session import Session
from tdapp.gui.tournaments.settings import club_box
from tdapp.gui.widgets import Choice, TextField, Toolbar, button, column, counter, tick_box
from tdapp.pairing.grading import grade_name
from tdapp.reports.model import long_date

_SHARES = [
    ("any night", 0.0),
    ("a third of the nights", 1 / 3),
    ("half of the nights", 0.5),
    ("two thirds of the nights", 2 / 3),
]
_ODD = [("has byes, shared fairly", False), ("borrows a player from the next grade", True)]
_STAGE = dt.timedelta(weeks=13)


class _Dates(QWidget):
    """Any number of dates. Each new one starts a quarter after the last."""

    def __init__(self, dates: Iterable[dt.date], start: Callable[[], dt.date]) -> None:
        super().__init__()
        self._start, self._fields, self._row = start, list[DateField](), Toolbar()
        self._fewer = button("Remove the last", self._remove)
        self._fewer.setEnabled(False)
        self.setLayout(column(self._row, Toolbar(button("Add a date", self._add), self._fewer)))
        for date in dates:
            self._add(date)

    def value(self) -> list[dt.date]:
        return [field.value() for field in self._fields]

    def _add(self, date: dt.date | None = None) -> None:
        field = DateField(
            f"Promotion date {len(self._fields) + 1}", date or max([self._start(), *self.value()]) + _STAGE
        )
        self._row.addWidget(field)
        QWidget.setTabOrder(self._fields[-1] if self._fields else self._fewer, field)
        self._fields.append(field)
        self._fewer.setEnabled(True)

    def _remove(self) -> None:
        self._row.removeWidget(field := self._fields.pop())
        field.hide()
        field.deleteLater()
        self._fewer.setEnabled(bool(self._fields))


def ask_season(
    parent: QWidget, session: Session, done: Callable[[int], object], state: ClubSeason | None = None
) -> None:
    """A new season, or the settings of `state`."""
    today = dt.date.today()
    old = state.season if state else Season(f"Club grades {today.year}", "", today)
    if not (state or session.db.count(Player)):
        old = old._replace(grades=1)  # there is nothing yet to grade people by
    intro = "" if state else "Members come from the club's last season or else, in rating order, from its players."
    form = Form(parent, "Season settings" if state else "New season", intro, "Save" if state else "Create")

    def number(field: str, caption: str, least: int, most: int) -> Callable[[], int]:
        return form.add(field, caption, counter(caption, getattr(old, field), least, most)).value

    def choice(field: str, caption: str, options: Iterable[tuple[str, object]]) -> Callable[[], object]:
        box = form.add(field, caption, Choice(caption, options))
        box.choose(getattr(old, field))
        return box.value

    def tick(field: str, text: str) -> Callable[[], bool]:
        return form.add(field, " ", tick_box(text, getattr(old, field))).isChecked

    readers = {
        "name": form.add("name", "Name", TextField("Name", old.name)).text,
        "club": form.add("club", "Club", club_box(session, old.club)).currentText,
        "start": (start := form.add("start", "Starts", DateField("Starts", old.start)).value),
        "grades": number("grades", "Grades", 1, MOST_GRADES),
        "games": number("games", "Games a night", 1, MOST_GAMES),
        "even_up": choice("even_up", "An odd grade", _ODD),
        "least_share": choice("least_share", "A place needs", _SHARES),
        "moves": number("moves", "Players up and down", 0, MOST_MOVES),
    }
    planned = [each.date for each in state.promotions if not each.made] if state else [today + _STAGE]
    dates = form.add("dates", "Promotion on", _Dates(planned, start))
    readers["club_ratings"] = tick("club_ratings", "Keep club ratings")
    readers["rated"] = tick("rated", "New meetings count towards the official ratings")

    def save() -> None:
        season = old._replace(**{field: read() for field, read in readers.items()})  # type: ignore[arg-type]
        done((save_season if state else start_season)(session.db, season, dates.value()).id)

    form.ask(save, letters_wide=80)


def ask_promotion(parent: QWidget, session: Session, state: ClubSeason) -> None:
    if (due := state.next_promotion) is None:
        raise Refusal("No date is set for promotion and demotion. Add one under This season, Settings.")
    moves = state.moves()
    intro = "Untick anyone who is to stay where they are." if moves else "Nobody is due to move."
    end = long_date(state.last_day(due, dt.date.today()))
    intro = f"This ends the stage as at {end}, and standings start afresh. {intro}"
    form = Form(parent, "Promote and demote", intro, "End the stage")
    ticks = form.add("moves", "", TickList("Moves", lines=8))
    tied = {record.player for table in state.standings(state.stage).values() for record in table if record.shared}
    for move in moves:
        way = f"{'up' if move.why == 'promoted' else 'down'} to grade {grade_name(move.grade or 0)}"
        ticks.put(
            move.player, f"{state.names[move.player]} goes {way}" + " (place shared)" * (move.player in tied), True
        )
    form.ask(lambda: promote(session.db, state.season.id, {move.player for move in moves} - set(ticks.ticked())))
