"""Ticking whoever has come."""

from PySide6.QtWidgets import QWidget

from tdapp.actions.meetings import change_attendance, start_meeting
from tdapp.domain.names import counted, listed
from tdapp.domain.seasons import ClubSeason, Night
from tdapp.gui.dates import DateField
from tdapp.gui.forms import Form
from tdapp.gui.lists.ticks import TickList
from tdapp.gui.seasons.members import MemberAdder
from tdapp.gui.session import Session
from tdapp.gui.widgets import Choice, button, label, panel, row
from tdapp.pairing.grading import grade_name
from tdapp.store.seasons import load_season


def ask_attendance(parent: QWidget, session: Session, state: ClubSeason, night: Night | None = None) -> None:
    """Start a meeting or, given its `night`, let people arrive and leave."""
    db, season = session.db, state.season.id
    form = Form(parent, "Who is here?", confirm="Change the draw" if night else "Make the draw")
    ticks, tally = form.add("present", "", TickList("Who is here", lines=10)), label(role="quiet")
    members = state.members()

    def show(player: int, ticked: bool) -> None:
        ticks.put(player, f"{state.names[player]}  ·  grade {grade_name(members[player])}", ticked)

    def count() -> None:
        grades = [members[player] for player in ticks.ticked()]
        each = [f"{grades.count(grade)} in {grade_name(grade)}" for grade in sorted(set(grades))]
        tally.setText(f"{counted(len(grades), 'player')}: {listed(each, 26)}." if each else "Click a name to tick it.")

    def added(player: int) -> None:
        nonlocal state, members
        state = load_season(db, season)
        members = state.members()
        show(player, True)
        ticks.go_to(player)

    here = (
        {player for game in night.games if game.round == night.tournament.rounds for player in game.players}
        if night
        else set()
    )
    for player in members:
        show(player, player in here)
    ticks.ticks_moved.connect(count)
    count()
    form.add("tally", "", panel(line := row(tally, button("Tick everyone", ticks.tick_all))))
    line.setStretch(0, 1)
    adder = form.add("newcomer", "", MemberAdder(session, form.notice, added))
    adder.offer(state.season)

    def present() -> list[int]:
        adder.check_done()
        return ticks.ticked()

    if night is None:
        date = form.add("date", "Date", DateField("Date"))
        form.ask(lambda: session.tournament_wanted.emit(start_meeting(db, season, date.value(), present()).id))
        return
    meeting = night.tournament
    game = Choice("From", [(f"game {n}", n) for n in range(1, meeting.rounds + 1)])
    game.choose(min(max((g.round for g in night.games if g.kind == "played"), default=0) + 1, meeting.rounds))
    form.add("from_game", "From", game, "The first game that has not begun. Grades with no change keep their draw.")

    def change() -> None:
        grades = change_attendance(db, meeting.id, present(), game.value())
        session.said.emit(f"A new draw from game {game.value()} in {listed(grades)}." if grades else "Nothing changed.")
        session.tournament_wanted.emit(meeting.id)

    form.ask(change)
