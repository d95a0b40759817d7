"""The Draw tab: what each grade needs next, and the draw as it will be printed."""

from dataclasses import replace

from tdapp.actions.draws import Drawing, drawing, make_draws
from tdapp.domain.events import Event
from tdapp.domain.names import listed
from tdapp.domain.plans import Pairing
from tdapp.errors import Refusal
from tdapp.gui.draws import forms
from tdapp.gui.draws.apart import ApartDialog
from tdapp.gui.draws.plan import PlanForm
from tdapp.gui.draws.steps import GradeNotice, is_unstarted_schedule, urgency
from tdapp.gui.pages import TournamentTab
from tdapp.gui.report_view import ReportView
from tdapp.gui.session import Session
from tdapp.gui.widgets import Choice, Notice, Toolbar, button, column, label, menu_button
from tdapp.pairing.scheduled import uneven_schedule
from tdapp.reports.draws import Background, draw_by_name, draw_by_table, schedule
from tdapp.reports.model import Report
from tdapp.reports.rating_changes import expectancies_report
from tdapp.reports.sheets import Part, grade_title
from tdapp.store.plans import load_reasons

_VIEWS = ["By table", "By table, with reasons", "By name", "Whole schedule", "Expected wins"]
_MOST_NOTICES = 3


class DrawTab(TournamentTab):
    def __init__(self, session: Session, tournament: int) -> None:
        super().__init__(session, tournament)
        self._show = Choice("Show", [(view, view) for view in _VIEWS], self.invalidate)
        self._grade = Choice("Grade", on_change=self.invalidate)
        self._round = Choice("Round", on_change=self.invalidate)
        self._plan = button("Plan…", self._on_plan)
        changes = {
            "Fix a game…": lambda: forms.ask_fixed_game(self, session, self._drawings()),
            "Swap two players…": lambda: forms.ask_swap(self, session, self._drawings()),
            "Move a game to another table…": lambda: forms.ask_table(self, session, self._drawings()),
            "Keep people apart…": lambda: ApartDialog(self, session, tournament),
            "Type the draw by hand…": lambda: forms.ask_typed_draw(self, session, self._drawings()),
            "Take back a published round…": lambda: forms.ask_take_back(self, session, self._drawings()),
        }
        self._change = menu_button("Change", changes)
        self._about = label(role="quiet")
        self._notice = Notice()
        self._steps = [GradeNotice(self) for _ in range(_MOST_NOTICES)]
        self.view = ReportView(session)
        tools = Toolbar(self._show, self._grade, self._round, self._plan, self._change)
        self.setLayout(column(tools, self._notice, *self._steps, self._about, self.view))
        self.setFocusProxy(self._show)

    def refresh(self) -> None:
        event = self.current
        self._grade.offer([("All grades", None), *((grade_title(grade), grade.id) for grade in event.grades)])
        self._grade.setVisible(len(event.grades) > 1)
        drawings = self._drawings()
        for widget in (self._plan, self._change):
            widget.setEnabled(bool(drawings) and not event.tournament.finished)
        self._say_what_is_next(event, drawings)
        self._about.setText(_plans(drawings) if event.games and not event.tournament.finished else "")
        self._about.setVisible(bool(self._about.text()))
        self.view.show_report(self._sheet(event, drawings))

    def report(self) -> Report | None:
        return self.view.report

    def show_latest(self) -> None:
        """After a draw is made, turn to it."""
        self._round.choose(None)
        self.invalidate()

    def _drawings(self) -> list[Drawing]:
        grades = Part(self._grade.value()).grades(self.current)
        return [drawing(self.session.db, grade.id, self.current) for grade in grades]

    def _say_what_is_next(self, event: Event, drawings: list[Drawing]) -> None:
        waiting = [] if event.tournament.finished else sorted(drawings, key=urgency)
        unplaced = [event.names[entry.player] for entry in event.field(None)]
        if not drawings:
            self._notice.say("Cut the field into grades first.", offers={"Go to Grades": lambda: self.go_to("Grades")})
        elif waiting and all(map(is_unstarted_schedule, drawings)):
            self._offer_whole_draw(drawings, unplaced)
            waiting = []
        elif unplaced and waiting:
            text = f"In no grade, and so in no draw: {listed(unplaced)}."
            self._notice.say(text, "query", {"Go to Entries": lambda: self.go_to("Entries")})
        else:
            self._notice.say("")
        said = 0
        for now in waiting:
            said += said < _MOST_NOTICES and self._steps[said].show_step(now)
        for notice in self._steps[said:]:
            notice.say("")
        if waiting and not said and not unplaced:
            tab = "Results" if event.outstanding() else "Standings"
            text = "The draw is published." if event.outstanding() else "Every round has been played."
            self._notice.say(text, offers={"Print the draw…": self.print_draw, f"Go to {tab}": lambda: self.go_to(tab)})

    def _offer_whole_draw(self, drawings: list[Drawing], unplaced: list[str]) -> None:
        warnings: dict[str, list[str]] = {}
        for now in drawings:
            if warning := uneven_schedule(now.event, now.grade, next(now.plan.spans())):
                warnings.setdefault(warning, []).append(now.event.grade(now.grade).name)
        lines = [_plans(drawings)]
        lines += [
            f"{_grades(names)}: {warning}" if len(drawings) > 1 else warning for warning, names in warnings.items()
        ]
        lines += [f"In no grade, and so left out: {listed(unplaced)}."] * bool(unplaced)
        offers = {"Make the draw": self._on_draw_all, "Choose another plan…": self._on_plan}
        self._notice.say("\n".join(lines), "query" if len(lines) > 1 else "info", offers)

    def _sheet(self, event: Event, drawings: list[Drawing]) -> Report | None:
        drafts: dict[int, Pairing] = {}
        for now in drawings:
            try:
                event = now._replace(event=event).with_draft() if now.draft else event
            except Refusal:  # the grade's notice says why
                continue
            drafts |= {-line.id: line for line in now.draft}
        view, last = self._show.value(), max((event.rounds_drawn(now.grade) for now in drawings), default=0)
        every = [("All rounds", 0)] if view.startswith("By table") else []
        self._round.offer([("This round", None), *every, *((f"Round {n}", n) for n in range(1, last + 1))])
        self._round.setVisible(view.startswith("By") and last > 0)
        part = Part(self._grade.value(), self._round.value() or None)
        if view == "Expected wins":
            return expectancies_report(event, part) if drawings else None
        if not last and not event.play_has_begun():
            return None
        if view == "Whole schedule":
            return schedule(event, part)
        sheets = []
        drafting = sorted(drawings, key=lambda now: not now.draft)  # so that a draft is never out of sight
        for now in drafting:  # each grade is at a round of its own
            round = _this_round(now) if self._round.value() is None else part.round
            lines = load_reasons(self.session.db, [now.grade], round) | drafts
            background = Background(lines, view.endswith("reasons"))
            sheets.append(
                (draw_by_name if view == "By name" else draw_by_table)(event, Part(now.grade, round), background)
            )
        return _joined(sheets)

    def _on_draw_all(self) -> None:
        if self._notice.attempt(lambda: make_draws(self.session.db, [now.grade for now in self._drawings()])):
            self._show.choose("Whole schedule")
            self.show_latest()

    def _on_plan(self) -> None:
        PlanForm(self, self.session, self._drawings())

    def print_draw(self) -> None:
        from tdapp.gui.output import preview

        if self.view.report:
            preview(self, self.view.report)


def _this_round(now: Drawing) -> int:
    """The draft; or a round that was paired while the one before is still in play; or the round in play."""
    if now.draft:
        return now.round
    span = now.plan.span_at(latest := now.event.rounds_drawn(now.grade))
    return latest if span and span.method.on_standings else now.event.current_round(now.grade)


def _joined(sheets: list[Report]) -> Report:
    drawn = [sheet for sheet in sheets if sheet.data] or sheets[:1]
    rows = [row for sheet in drawn if sheet.data for row in sheet.data.rows]
    sections = [section for sheet in drawn for section in sheet.sections]
    return replace(drawn[0], sections=sections, data=drawn[0].data and replace(drawn[0].data, rows=rows))


def _grades(names: list[str]) -> str:
    return f"Grade{'s' * (len(names) > 1)} {listed(names, most=12)}"


def _plans(drawings: list[Drawing]) -> str:
    """Each different plan, with the grades that follow it."""
    grades: dict[str, list[str]] = {}
    for now in drawings:
        grades.setdefault(now.plan.describe(), []).append(now.event.grade(now.grade).name)
    return " ".join(f"{_grades(names) if len(drawings) > 1 else 'Plan'}: {plan}." for plan, names in grades.items())
