"""History under other rules, beside the official figures."""

import datetime as dt

from PySide6.QtWidgets import QWidget

from tdapp.gui.jobs import JobBar
from tdapp.gui.officer.dialogs import Sheet
from tdapp.gui.officer.rules import ask_rule_set
from tdapp.gui.report_dialog import ReportDialog
from tdapp.gui.report_view import ReportView
from tdapp.gui.session import Session
from tdapp.gui.widgets import Choice, Toolbar, button, labelled
from tdapp.rating.rule_sets import rulebook_named
from tdapp.reports.what_if import WhatIf
from tdapp.store.careers import load_rulebook
from tdapp.store.lists import past_years


def what_if(parent: QWidget, session: Session) -> None:
    WhatIfDialog(parent, session)


class WhatIfDialog(Sheet):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "What if the rules had been different?")
        self._session = session
        self._outcome: WhatIf | None = None
        starts = [(str(year), dt.date(year, 1, 1)) for year in (dt.date.today().year, *past_years(session.db))]
        self._rules = Choice("Rules", on_change=self._rerate)
        self._since = Choice("From", [("the beginning", None), *starts], self._rerate)
        lists = [("Keep every list entry", True), ("Only first list entries", False)]
        self._lists = Choice("List entries", lists, self._rerate)
        self._who = Choice("Players", [("Current players", False), ("Everyone", True)], self._show)
        self.job, self.view = JobBar(session), ReportView()
        self.view.opened.connect(self._on_open)
        tools = Toolbar(
            labelled("Rules", self._rules),
            button("Other numbers…", self._on_copy),
            labelled("From", self._since),
            self._lists,
            self._who,
        )
        self.present(tools, self.job, self.view, report=lambda use: self.view.report and use(self.view.report))
        official = load_rulebook(session.db).in_force(dt.date.today()).name
        self._try("nz-1999" if official == "nz-2022" else "nz-2022")

    def _try(self, name: str) -> None:
        self._sets = load_rulebook(self._session.db).rule_sets
        self._rules.offer((each, each) for each in [*self._sets, "nzasp"])
        self._rules.choose(name)
        self._rerate()

    def _rerate(self) -> None:
        rulebook = rulebook_named(self._rules.value(), self._sets)
        since, later_lists = self._since.value(), self._lists.value()
        self._on_done(None)
        self.job.start(
            "Re-rating…", lambda db, progress: WhatIf(db, rulebook, since, later_lists, progress), self._on_done
        )

    def _on_done(self, outcome: WhatIf | None) -> None:
        self._outcome = outcome
        self._show()

    def _show(self) -> None:
        self.view.show_report(self._outcome.report(self._who.value()) if self._outcome else None)

    def _on_copy(self) -> None:
        rules = rulebook_named(self._rules.value(), self._sets).in_force(dt.date.today())
        # Trying numbers must never touch a rule set that the schedule uses.
        in_use = any(period.rules == rules.name for period in load_rulebook(self._session.db).schedule)
        ask_rule_set(self, self._session, rules, in_use or not rules.id, self._try)

    def _on_open(self, player: int) -> None:
        if self._outcome:
            ReportDialog(self, self._outcome.player_report(self._session.db, player))
