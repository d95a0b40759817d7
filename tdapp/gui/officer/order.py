"""The order in which tournaments are rated."""

from functools import partial

from PySide6.QtWidgets import QWidget

from tdapp.actions.ordering import move_tournament, rate_as_one, rate_separately
from tdapp.actions.previews import Action
from tdapp.actions.tournaments import change_tournament
from tdapp.domain.tournaments import Tournament
from tdapp.gui.dates import DateField
from tdapp.gui.forms import Form
from tdapp.gui.officer.dialogs import Sheet, chosen
from tdapp.gui.officer.previews import apply_correction
from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.widgets import Handler, Notice, Toolbar, button, search_box
from tdapp.reports.rules import order_report

_ADVICE = "Tournaments are rated from the top down: by last day, then in your order. Select two to rate them as one."


def order_tournaments(parent: QWidget, session: Session) -> None:
    TournamentOrder(parent, session)


class TournamentOrder(Sheet):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Order of tournaments")
        self._session = session
        self._search, self._notice = search_box("Find a tournament", "Find by name or year", self._refresh), Notice()
        self.table = TableView("Tournaments", several=True)
        self.table.setSortingEnabled(False)
        commands: dict[str, Handler] = {
            "Move up": partial(self._on_move, False),
            "Move down": partial(self._on_move, True),
            "Change the date…": self._on_date,
            "Rate as one": self._on_join,
            "Rate separately": self._on_part,
        }
        tools = [button(text, partial(self._notice.attempt, handler)) for text, handler in commands.items()]
        session.changed.connect(self._refresh)
        self._refresh()
        self.present(Toolbar(*tools, self._search), self._notice, self.table, report=lambda use: use(self._report))
        self.table.selectRow(len(self.table.table.rows) - 1)
        self.table.scrollToBottom()
        self.table.setFocus()

    def _refresh(self) -> None:
        self._report = order_report(self._session.db, self._search.text())
        self.table.show_table(self._report.tables[0])
        self._notice.say(_ADVICE)

    def _tournament(self) -> Tournament:
        return self._session.db.get(Tournament, chosen(self.table, "a tournament"))

    def _apply(self, title: str, action: Action) -> None:
        apply_correction(self, self._session, title, action)

    def _on_move(self, later: bool) -> None:
        event = self._tournament()
        self._apply(
            f"Rate {event.name} {'later' if later else 'earlier'}", lambda db: move_tournament(db, event.id, later)
        )

    def _on_date(self) -> None:
        event = self._tournament()
        form = Form(self, f"Change the date of {event.name}")
        date = form.add("date", "Last day", DateField("Last day", event.date))
        form.ask(lambda: self._apply(form.windowTitle(), partial(change_tournament, id=event.id, date=date.value())))

    def _on_join(self) -> None:
        self._apply("Rate as one", partial(rate_as_one, ids=self.table.selected_keys()))

    def _on_part(self) -> None:
        event = self._tournament()
        self._apply(f"Rate {event.name} by itself", partial(rate_separately, id=event.id))
