"""Lists about a period: biggest gains, most games and qualification."""

from PySide6.QtWidgets import QSpinBox, QWidget

from tdapp.actions.lists import mark_majors, set_available
from tdapp.actions.players import clubs
from tdapp.domain.lists import Decline
from tdapp.errors import Refusal
from tdapp.gui.forms import Form
from tdapp.gui.lists.tab import ListTab
from tdapp.gui.lists.ticks import TickList
from tdapp.gui.session import Session
from tdapp.gui.widgets import Choice, button, counter, labelled, tick_box
from tdapp.rating.lists import twelve_months_to
from tdapp.rating.qualification import Criteria
from tdapp.reports.model import Report, long_date
from tdapp.reports.period_lists import gains_report, most_games_report, qualification_report
from tdapp.store.lists import tournaments_between


class _OverPeriod(ListTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._start, self._end = self.date_field("From"), self.date_field("To")
        self._start.set_value(twelve_months_to(self._end.value()))
        self._games = self._counter("Least games", 9999)

    def _counter(self, name: str, most: int) -> QSpinBox:
        box = counter(name, 0, 0, most)
        box.valueChanged.connect(self.invalidate)
        return box

    def _period_controls(self) -> list[QWidget]:
        return [
            labelled("From", self._start),
            labelled("to", self._end),
            self.club,
            labelled("Least games", self._games),
        ]


class PeriodTab(_OverPeriod):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._kind = Choice(
            "List", [("Biggest gains", gains_report), ("Most games", most_games_report)], self.invalidate
        )
        self.lay_out(self._kind, *self._period_controls())

    def build(self) -> Report | None:
        db = self.session.db
        club = self.offer_clubs(clubs(db))
        report: Report = self._kind.value()(db, self._start.value(), self._end.value(), club, self._games.value())
        return report


class QualificationTab(_OverPeriod):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._majors, self._places = self._counter("Least majors", 99), self._counter("Places", 999)
        self._places.setSpecialValueText("any")
        self._ranked = tick_box("Must be ranked")
        self._ranked.toggled.connect(self.invalidate)
        self.lay_out(
            *self._period_controls(),
            labelled("Least majors", self._majors),
            labelled("Places", self._places),
            self._ranked,
            button("Choose the majors…", lambda: self.notice.attempt(self._choose_majors)),
            button("Change availability", lambda: self.notice.attempt(self._turn_availability)),
        )

    def build(self) -> Report:
        needs = self._games.value(), self._majors.value(), self._ranked.isChecked(), self._places.value()
        db, criteria = self.session.db, Criteria(self._start.value(), self._end.value(), *needs)
        return qualification_report(db, criteria, self.offer_clubs(clubs(db)))

    def _turn_availability(self) -> None:
        db, date = self.session.db, self._end.value()
        player = next((table.selected_key() for table in self.view.tables), None)
        if player is None:
            raise Refusal("First select the player who cannot take a place, or who now can.")
        set_available(db, player, date, available=db.count(Decline, player=player, date=date) > 0)

    def _choose_majors(self) -> None:
        held = tournaments_between(self.session.db, self._start.value(), self._end.value())
        if not held:
            raise Refusal("No tournament was finished in this period.")
        form = Form(self, "Choose the majors", "Tick each of the period's tournaments that counts as a major.")
        ticks = form.add("majors", "", TickList("Tournaments"))
        for tournament in held:
            ticks.put(tournament.id, f"{tournament.name}, {long_date(tournament.date)}", tournament.major)
        form.ask(lambda: mark_majors(self.session.db, {t.id: t.id in ticks.ticked() for t in held}))
