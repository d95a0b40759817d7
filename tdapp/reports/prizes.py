"""The prize list, statistics and team totals."""

from collections.abc import Sequence
from itertools import groupby

from tdapp.domain.events import Event
from tdapp.domain.prizes import Awarded, Prize, award, prize_title
from tdapp.domain.standings import standings
from tdapp.domain.statistics import CONTESTS, Field, Mark, ranked, team_totals
from tdapp.rating.events import expected_so_far
from tdapp.reports.model import Cell, Column, Report, Table, halves
from tdapp.reports.sheets import GRADE, PLACE, WHOLE, Part, grade_title, progress_note, sheet
from tdapp.reports.standings import SPREAD, WINS

_PRIZE_COLUMNS = (
    GRADE,
    Column("Prize"),
    Column("Winner"),
    Column("With"),
    Column("Amount", "number", 2),
    Column("Notes"),
)


def _who(event: Event, *marks: Mark) -> str:
    return "; ".join(" and ".join(event.names[player] for player in mark.players) for mark in marks)


def _figure(kind: str, mark: Mark) -> str:
    if kind == "place":
        return f"{halves(mark.figure)} {'win' if mark.figure == 1 else 'wins'}, {mark.detail}"
    return f"{mark.figure:z.{CONTESTS[kind].places}f}" + (f" ({mark.detail})" if mark.detail else "")


def _prize_rows(event: Event, grade: str, awarded: Awarded) -> list[list[Cell]]:
    prize, title = awarded.prizes[0], prize_title(*awarded.prizes)
    ruled = any(mark.players == (prize.winner,) for mark in awarded.winners)
    notes = [
        ruled and prize.kind != "spot" and "Director's ruling.",
        prize.note,
        awarded.passed_over and f"Passed over for another prize: {_who(event, *awarded.passed_over)}.",
        awarded.runners_up and f"Next: {_who(event, *awarded.runners_up[:3])}.",
    ]
    note = " ".join(each for each in notes if isinstance(each, str) and each)
    if not awarded.winners:
        return [[grade, title, None, "not yet won", prize.cents / 100 or None, note]]
    title += ", shared" * (len(awarded.winners) > 1)
    winners = {player: mark for mark in awarded.winners for player in mark.players}
    rows: list[list[Cell]] = []
    for player, mark in winners.items():
        figure = "" if ruled else _figure(prize.kind, mark)
        rows.append([grade, title, event.names[player], figure, awarded.shares[player] / 100 or None, ""])
    rows[-1][-1] = note
    return rows


def prize_list(event: Event, prizes: Sequence[Prize], part: Part = WHOLE) -> Report:
    """In reading order. The keys are prizes."""
    tables = []
    awards = [
        each for each in award(event, prizes, expected_so_far(event)) if part.grade in (None, each.prizes[0].grade)
    ]
    for id, own in groupby(awards, key=lambda awarded: awarded.prizes[0].grade):
        grade = event.grade(id) if id else None
        rows = [(a.prizes[0].id, row) for a in own for row in _prize_rows(event, grade.name if grade else "", a)]
        heading = grade_title(grade) if grade else "Whole tournament"
        tables.append(Table(_PRIZE_COLUMNS, [row for _, row in rows], heading, keys=[key for key, _ in rows]))
    notes = ["In reading order." if prizes else "No prizes have been set."]
    if not event.tournament.finished:
        notes.append("As the results stand: the tournament is not finished.")
    if total := sum(prize.cents for prize in prizes):
        notes.append(f"The prizes come to {total / 100:,.2f}.")
    return sheet(event, "Prizes", tables, notes, data=None if tables else Table(_PRIZE_COLUMNS, []))


def statistics_report(event: Event, part: Part = WHOLE) -> Report:
    columns = [GRADE, Column("Statistic"), Column("Holder"), Column("Figure"), Column("Runner-up")]
    expected, tables = expected_so_far(event, part.round), []
    for grade in part.grades(event):
        field = Field(event, standings(event, grade.id, part.round), expected)
        rows: list[list[Cell]] = []
        for kind, contest in CONTESTS.items():
            levels = iter(ranked(contest, field))
            best, second = next(levels, []), next(levels, [])
            after = f"{_who(event, *second[:3])}, {second[0].figure:z.{contest.places}f}" if second else ""
            rows += [[grade.name, contest.title, _who(event, mark), _figure(kind, mark), after] for mark in best]
        tables.append(Table(columns, rows, f"{grade_title(grade)}, {progress_note(event, grade, part.round)}"))
    return sheet(event, "Statistics", tables, ["Only played games count."])


def teams_report(event: Event, part: Part = WHOLE) -> Report:
    table = [standing for grade in part.grades(event) for standing in standings(event, grade.id, part.round)]
    last = max((side.game.round for standing in table for side in standing.record), default=0)
    in_round = {total.team: total for total in team_totals(event, table, last)}
    totals = team_totals(event, table)
    figures = [(total.wins, total.spread) for total in totals]
    rows: list[list[Cell]] = [
        [figures.index(figure) + 1, t.team, len(t.players), t.games, t.wins, t.spread, in_round[t.team].wins]
        for t, figure in zip(totals, figures, strict=True)
    ]
    counts = [Column("Players", "number"), Column("Games", "number")]
    columns = [PLACE, Column("Team"), *counts, WINS, SPREAD, Column(f"Wins in round {last}", "wins")]
    notes = [] if rows else ["Nobody is in a team. Set teams on the Entries tab, under Details."]
    return sheet(event, "Team totals", [Table(columns, rows, f"After round {last}" if rows else "")], notes)


def high_words_report(event: Event, part: Part = WHOLE) -> Report:
    words = sorted((word for word in event.high_words if part.grade in (None, word.grade)), key=lambda w: -w.score)
    rows = [[w.word, w.score, event.names[w.player], event.grade(w.grade).name, w.round] for w in words]
    columns = [Column("Word"), Column("Score", "number"), Column("Player"), Column("Grade"), Column("Round", "number")]
    notes = [] if rows else ["None yet. Add one on the Results tab, under More."]
    return sheet(event, "High words", [Table(columns, rows, keys=[word.id for word in words])], notes)
