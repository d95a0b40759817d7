"""Prizes as they stand, in reading order, and the statistics behind them."""

from tdapp.actions.prizes import delete_prize, save_prize, set_place_prizes
from tdapp.actions.results import remove_high_word
from tdapp.domain.names import plain
from tdapp.domain.prizes import KINDS, Prize
from tdapp.errors import Refusal
from tdapp.gui.forms import Form
from tdapp.gui.pages import TournamentTab
from tdapp.gui.report_view import ReportView
from tdapp.gui.session import Session
from tdapp.gui.widgets import (
    Choice,
    Notice,
    NumberField,
    TextField,
    Toolbar,
    button,
    column,
    counter,
    tick_box,
    whole_numbers,
)
from tdapp.reports.model import Report
from tdapp.reports.prizes import high_words_report, prize_list, statistics_report
from tdapp.reports.sheets import grade_title


class PrizesTab(TournamentTab):
    def __init__(self, session: Session, tournament: int) -> None:
        super().__init__(session, tournament)
        self._kind = Choice("Show", [(name, name) for name in ("Prizes", "Statistics", "High words")], self.invalidate)
        self.notice = Notice()
        self.view = ReportView()
        self.view.opened.connect(self._on_change)
        self._change, self._remove = button("Change…", self._on_change), button("Remove", self._on_remove)
        tools = Toolbar(
            self._kind,
            button("Prizes for every grade…", self._ask_usual),
            button(
                "Add a prize…", lambda: self._ask(Prize(tournament, next((g.id for g in self.current.grades), None)))
            ),
            self._change,
            self._remove,
        )
        self.setLayout(column(tools, self.notice, self.view))

    def refresh(self) -> None:
        event, kind = self.current, self._kind.value()
        prizes = self.session.db.select(Prize, tournament=self.tournament)
        self._change.setEnabled(kind == "Prizes")
        self._remove.setEnabled(kind != "Statistics")
        if kind == "Prizes":
            self.view.show_report(prize_list(event, prizes))
        else:
            self.view.show_report(statistics_report(event) if kind == "Statistics" else high_words_report(event))
        start = "Start with Prizes for every grade, then add any others. The winners follow the results."
        self.notice.say(start if kind == "Prizes" and not prizes else "")

    def report(self) -> Report | None:
        return self.view.report

    def _selected(self) -> int:
        if (key := self.view.selected_key()) is None:
            raise Refusal("Choose a row in the list first.")
        return key

    def _on_change(self) -> None:
        if self._kind.value() == "Prizes":
            self.notice.attempt(lambda: self._ask(self.session.db.get(Prize, self._selected())))

    def _on_remove(self) -> None:
        remove = delete_prize if self._kind.value() == "Prizes" else remove_high_word
        self.notice.attempt(lambda: remove(self.session.db, self._selected()))

    def _ask_usual(self) -> None:
        form = Form(self, "Prizes for every grade", "This replaces each grade's prizes for places.")
        amounts = TextField("Amounts", "0 0 0")
        form.add(
            "cents", "Amounts", amounts, "One for each place, such as 100 60 40. Type 0 for a prize with no money."
        )
        extras = {kind: tick_box(KINDS[kind]) for kind in ("high-game", "high-word", "bonus-words", "expectancy")}
        for kind, box in extras.items():
            form.add(kind, " ", box)

        def save() -> None:
            cents = [100 * amount for amount in whole_numbers(amounts.text(), "cents")]
            set_place_prizes(
                self.session.db, self.tournament, cents, [k for k, box in extras.items() if box.isChecked()]
            )

        form.ask(save)

    def _ask(self, prize: Prize) -> None:
        event = self.current
        form = Form(self, "Change the prize" if prize.id else "Add a prize")

        def choice(field: str, caption: str, options: list[tuple[str, object]]) -> Choice:
            box = form.add(field, caption, Choice(caption, options))
            box.choose(getattr(prize, field))
            return box

        kind = choice("kind", "For", [(title, name) for name, title in KINDS.items()])
        grade = choice("grade", "In", [*((grade_title(g), g.id) for g in event.grades), ("The whole tournament", None)])
        place = form.add("place", "Place", counter("Place", prize.place, 1, 999))
        spellings = ["", *(entry.prize_class for entry in event.entries), prize.prize_class]
        classes = sorted({plain(name): name for name in spellings}.values())
        prize_class = choice("prize_class", "Class", [(name or "Everyone", name) for name in classes])
        amount = form.add("cents", "Amount", NumberField("Amount", "cents", prize.cents / 100 or None, "none"))
        title = form.add("title", "Title", TextField("Title", prize.title, "the usual one"))
        first, last = (
            form.add(field, caption, NumberField(caption, field, getattr(prize, field), hint))
            for field, caption, hint in [
                ("first_round", "From round", "the first"),
                ("last_round", "To round", "the last"),
            ]
        )
        exclusive = tick_box("One prize each", prize.exclusive)
        form.add("exclusive", " ", exclusive, "Nobody takes two prizes with this tick. They get the larger.")
        players = sorted((event.names[entry.player], entry.player) for entry in event.entries)
        winner = choice("winner", "Winner", [("As the results give", None), *players])
        note = form.add("note", "Note", TextField("Note", prize.note))

        def save() -> None:
            changed = prize._replace(
                grade=grade.value(),
                kind=kind.value(),
                place=place.value(),
                prize_class=prize_class.value(),
                cents=round(100 * (amount.number() or 0)),
                title=title.text(),
                exclusive=exclusive.isChecked(),
                first_round=first.whole(),
                last_round=last.whole(),
                winner=winner.value(),
                note=note.text(),
            )
            save_prize(self.session.db, changed)

        form.ask(save)
