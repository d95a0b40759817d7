"""Lifetime awards: confirm those that are suggested, or give and take back by hand."""

from tdapp.actions.awards import confirm_awards, give_award, remove_awards, suggest_awards
from tdapp.domain.lists import AWARDS
from tdapp.domain.names import counted
from tdapp.domain.players import Award
from tdapp.errors import Refusal
from tdapp.gui.dates import DateField
from tdapp.gui.forms import Form
from tdapp.gui.jobs import JobBar
from tdapp.gui.pages import Page
from tdapp.gui.picker import PlayerPicker
from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.widgets import Choice, Notice, Toolbar, button, column, label
from tdapp.rating.awards import Suggestion
from tdapp.reports.awards import RULE, awards_report, suggestions_report
from tdapp.reports.model import Report


class AwardsTab(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._suggested: list[Suggestion] | None = None  # None while they are being worked out
        self._jobs, self._notice = JobBar(session), Notice()
        self._show = Choice("Show", [("Suggested awards", True), ("Awards held", False)], self._present)
        self.table = TableView("Awards", several=True)
        self._confirm = button("Confirm", lambda: self._notice.attempt(self._confirm_selected), primary=True)
        self._remove = button("Remove", lambda: self._notice.attempt(self._remove_selected))
        tools = Toolbar(self._show, self._confirm, self._remove, button("Give an award…", self._ask_award))
        self.setLayout(layout := column(tools, self._jobs, self._notice, self.table, label(RULE, "quiet")))
        layout.setStretch(3, 1)

    def refresh(self) -> None:
        self._take(None)
        self._jobs.start("Reading past rankings", lambda db, _: suggest_awards(db), self._take)

    def report(self) -> Report:
        db = self.session.db
        return (
            suggestions_report(db, self._suggested or []) if self._show.value() else awards_report(db, db.select(Award))
        )

    def _take(self, suggested: list[Suggestion] | None) -> None:
        self._suggested = suggested
        self._present()

    def _present(self) -> None:
        suggesting, table = self._show.value(), self.report().tables[0]
        self.table.show_table(table)
        self._confirm.setVisible(suggesting)
        self._remove.setVisible(not suggesting)
        if not suggesting:
            self._notice.say("" if table.rows else "Nobody has an award yet.")
        elif self._suggested:
            self._notice.say(
                f"{counted(len(self._suggested), 'award')} suggested. Select any that are due, then Confirm."
            )
        else:
            self._notice.say("" if self._suggested is None else "The rankings suggest no award that is not yet held.")

    def _selected(self) -> list[int]:
        if not (keys := self.table.selected_keys()):
            raise Refusal("First select one or more rows. Ctrl+A selects them all.")
        return keys

    def _confirm_selected(self) -> None:
        players = self._selected()
        confirm_awards(self.session.db, [each for each in self._suggested or () if each.player in players])
        self.session.said.emit(f"Confirmed {counted(len(players), 'award')}.")

    def _remove_selected(self) -> None:
        remove_awards(self.session.db, self._selected())

    def _ask_award(self) -> None:
        form = Form(self, "Give an award", confirm="Give")
        picker = form.add("player", "Player", PlayerPicker(self.session, "Player"))
        title = form.add("title", "Award", Choice("Award", [(name, title) for title, name in AWARDS.items()]))
        date = form.add("date", "Shown from", DateField("Shown from"), "Lists of earlier dates do not show it.")

        def give() -> None:
            if (player := picker.value()) is None:
                raise Refusal("Type a few letters of the name, and choose the player.", "player")
            give_award(self.session.db, player, title.value(), date.value())
            self._show.choose(False)
            self._present()

        form.ask(give)
