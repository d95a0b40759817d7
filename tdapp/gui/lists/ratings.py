"""The rating lists as they stand at a date, and as they were published."""

import datetime as dt
from collections import Counter
from functools import lru_cache, partial

from tdapp.actions.lists import publish_list
from tdapp.actions.players import clubs
from tdapp.domain.lists import PublishedList
from tdapp.domain.names import plain
from tdapp.gui.lists.tab import ListTab
from tdapp.gui.session import Session
from tdapp.gui.widgets import Choice, button
from tdapp.reports.lists import View, list_report, published_rows, report_of, reprint, year_end
from tdapp.reports.model import Report, long_date
from tdapp.store.lists import RatingList, past_years, publications


class RatingsTab(ListTab):
    def __init__(self, session: Session) -> None:
        # Connected before the page's own refresh is, which would otherwise find the old list.
        self._read = lru_cache(maxsize=4)(partial(RatingList, session.db))
        session.changed.connect(self._read.cache_clear)
        super().__init__(session)
        self._kind, self._order = self.list_choices()
        self._year, self._date = Choice("When", on_change=self.invalidate), self.date_field("As at")
        publish = button("Publish this list", lambda: self.notice.attempt(self._publish), primary=True)
        self.lay_out(self._kind, self._year, self._date, self.club, self._order, publish, button("Send…", self._send))

    def build(self) -> Report:
        db = self.session.db
        self._year.offer([("As at", None), *((f"End of {year}", year) for year in past_years(db))])
        self._date.setVisible(self._year.value() is None)
        self.offer_clubs(clubs(db))
        found = self._read(*self._dates())
        report = report_of(found, self._view(), lazily=True)
        if not found.lists.everyone:
            self.notice.say("Nobody has a rating at this date. Import a rating list, or finish a rated tournament.")
        elif not report.tables[0].rows:
            self.notice.say("Nobody has enough recent games for this list. Choose All ratings, or an earlier date.")
        return report

    def report(self) -> Report | None:
        return self.view.report and list_report(self.session.db, self._view(), *self._dates())

    def _view(self) -> View:
        return View(self._kind.value(), self.club.value(), self._order.value())

    def _dates(self) -> tuple[dt.date, dt.date | None]:
        return year_end(self._year.value()) if self._year.value() else (self._date.value(), None)

    def _send(self) -> None:
        from tdapp.gui.importing.sending import send_list

        self.notice.attempt(lambda: send_list(self, self.session, self._dates()[0]))

    def _publish(self) -> None:
        date = long_date(publish_list(self.session.db, *self._dates()).date)
        self.notice.say(f"The lists of {date} are published. The Published tab keeps them exactly as they are now.")


class PublishedTab(ListTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._issue = Choice("Published list", on_change=self.invalidate)
        self._kind, self._order = self.list_choices()
        self.lay_out(self._issue, self._kind, self.club, self._order)

    def build(self) -> Report | None:
        issues, options = Counter[dt.date](), []
        for id, date in reversed(publications(self.session.db)):
            issues[date] += 1
            options.append((long_date(date) + f", issue {issues[date]}" * (issues[date] > 1), id))
        self._issue.offer(reversed(options))
        for control in (self._issue, self._kind, self.club, self._order):
            control.setVisible(bool(options))
        if not options:
            self.notice.say(
                "No list has been published yet. Publish one under Rating lists, and it can be printed again from "
                "here exactly as it went out, whatever is corrected later."
            )
            return None
        published = self.session.db.get(PublishedList, self._issue.value())
        club = self.offer_clubs(sorted({row.club for row in published_rows(published) if row.club}, key=plain))
        return reprint(published, View(self._kind.value(), club, self._order.value()))
