"""The schedule, the suspended weeks and the rule sets."""

import datetime as dt
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QTabWidget, QWidget

from tdapp.actions import rules as actions
from tdapp.actions.previews import Action
from tdapp.domain.names import tidy
from tdapp.domain.rules import RulePeriod, RuleSet, Suspension
from tdapp.errors import Refusal
from tdapp.gui.dates import DateField
from tdapp.gui.forms import Form
from tdapp.gui.officer.dialogs import Sheet, chosen
from tdapp.gui.officer.previews import apply_correction
from tdapp.gui.session import Session
from tdapp.gui.tables import TableView
from tdapp.gui.widgets import (
    Choice,
    Handler,
    Notice,
    NumberField,
    TextField,
    Toolbar,
    button,
    column,
    counter,
    label,
    labelled,
    panel,
)
from tdapp.rating.rule_fields import SETTINGS
from tdapp.reports.model import long_date
from tdapp.reports.rules import rules_report
from tdapp.store.careers import load_rulebook


def edit_rules(parent: QWidget, session: Session) -> None:
    RulesEditor(parent, session)


def ask_rule_set(parent: QWidget, session: Session, rules: RuleSet, copy: bool, done: Callable[[str], object]) -> None:
    """`done` is given the name that it was saved under."""
    form = Form(parent, f"{'Copy' if copy else 'Change'} {rules.name}")
    name = form.add("name", "Name", TextField("Name", f"{rules.name} copy" if copy else rules.name))
    readers: dict[str, Callable[[], Any]] = {"name": name.text}
    for field, setting in SETTINGS.items():
        value, caption = getattr(rules, field), setting.caption
        if setting.limits:
            box = form.add(field, caption, NumberField(caption, field, value, setting.blank), setting.hint)
            readers[field] = partial(_typed, box, box.text(), value)
        else:
            choice = form.add(field, caption, Choice(caption, [(text, key) for key, text in setting.choices.items()]))
            choice.choose(value)
            readers[field] = choice.value

    def save() -> None:
        new = rules._replace(id=0 if copy else rules.id, **{field: read() for field, read in readers.items()})
        action = partial(actions.save_rule_set, rules=new)
        apply_correction(parent, session, form.windowTitle(), action, lambda: done(tidy(new.name)))

    form.ask(save, letters_wide=100)


def _typed(box: NumberField, shown: str, exact: float | None) -> float | None:
    """A number that was left alone keeps the digits that its box could not show."""
    return exact if box.text() == shown else box.number()


class RulesEditor(Sheet):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Rating rules")
        self._session, self._notice, self.tabs = session, Notice(), QTabWidget()
        self.tabs.setAccessibleName("Rating rules")
        self.tabs.tabBar().setAccessibleName("Rating rules")
        self.tabs.currentChanged.connect(lambda: self._notice.say(""))
        self._set = Choice("Rule set")
        self._views = self._schedule, self._weeks, _ = [
            TableView(n) for n in ("Schedule", "Suspended weeks", "Rule sets")
        ]
        self._refresh()
        tools = [
            self._buttons(
                {
                    "Add a change of rules…": lambda: self._ask_period(RulePeriod(dt.date.today(), "")),
                    "Change…": lambda: self._ask_period(session.db.get(RulePeriod, self._period())),
                    "Delete": lambda: self._apply(
                        "Shorten the schedule", partial(actions.delete_period, id=self._period())
                    ),
                    "Use New Zealand's schedule": lambda: self._apply("Use New Zealand's schedule", actions.use_nzasp),
                }
            ),
            self._buttons(
                {
                    "Add a suspension…": lambda: self._ask_suspension(Suspension(dt.date.today(), 1)),
                    "Change…": lambda: self._ask_suspension(session.db.get(Suspension, self._suspension())),
                    "Delete": lambda: self._apply(
                        "Delete a suspension", partial(actions.delete_suspension, id=self._suspension())
                    ),
                }
            ),
            [
                labelled("Rule set", self._set),
                *self._buttons(
                    {
                        "Copy…": lambda: self._ask_rules(self._rulebook.rule_sets[self._set.value()], copy=True),
                        "Change…": lambda: self._ask_rules(self._own(), copy=False),
                        "Delete": lambda: actions.delete_rule_set(session.db, self._own().id),
                    }
                ),
            ],
        ]
        for view, widgets in zip(self._views, tools, strict=True):
            page = column(label(view.table.lead, "quiet"), Toolbar(*widgets), view)
            page.setContentsMargins(0, 10, 0, 0)
            self.tabs.addTab(panel(page), view.table.heading)
        session.changed.connect(self._refresh)
        self.present(self._notice, self.tabs, report=lambda use: use(rules_report(self._rulebook)))

    def _refresh(self) -> None:
        self._rulebook = load_rulebook(self._session.db)
        self._set.offer((name, name) for name in self._rulebook.rule_sets)
        self._notice.say("")
        for view, table in zip(self._views, rules_report(self._rulebook).tables, strict=True):
            view.show_table(table)
            if table.keys and view.selected_key() is None:
                view.select_keys(table.keys[-1:])

    def _buttons(self, commands: dict[str, Handler]) -> list[QWidget]:
        return [button(text, partial(self._notice.attempt, handler)) for text, handler in commands.items()]

    def _apply(self, title: str, action: Action) -> None:
        apply_correction(self, self._session, title, action)

    def _period(self) -> int:
        return chosen(self._schedule, "a line of the schedule")

    def _suspension(self) -> int:
        return chosen(self._weeks, "a suspension")

    def _own(self) -> RuleSet:
        rules = self._rulebook.rule_sets[self._set.value()]
        if not rules.id:
            raise Refusal(f"{rules.name} is one of the fixed rule sets. Copy it, and change the copy.")
        return rules

    def _ask_rules(self, rules: RuleSet, copy: bool) -> None:
        ask_rule_set(self, self._session, rules, copy, self._set.choose)

    def _ask_period(self, period: RulePeriod) -> None:
        form = Form(self, "Change of rules", "The first line of the schedule also covers every earlier date.")
        rules = form.add("rules", "Rules", Choice("Rules", [(name, name) for name in self._rulebook.rule_sets]))
        rules.choose(period.rules or self._rulebook.schedule[-1].rules)
        start = form.add("start", "From", DateField("From", period.start))

        def save() -> None:
            new = RulePeriod(start.value(), rules.value(), period.id)
            self._apply(f"Use {new.rules} from {long_date(new.start)}", partial(actions.save_period, period=new))

        form.ask(save)

    def _ask_suspension(self, suspension: Suspension) -> None:
        form = Form(self, "Suspended weeks")
        resumed = form.add("resumed", "Play resumed on", DateField("Play resumed on", suspension.resumed))
        weeks = form.add("weeks", "Weeks without play", counter("Weeks", suspension.weeks, 1, actions.MOST_WEEKS))

        def save() -> None:
            new = Suspension(resumed.value(), weeks.value(), suspension.id)
            self._apply("Change the suspended weeks", partial(actions.save_suspension, suspension=new))

        form.ask(save)
