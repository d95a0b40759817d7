"""What the check of a file found."""

from tdapp.domain.names import counted, plain
from tdapp.domain.players import Player, distinct_names
from tdapp.reports.model import Column, Report, Table
from tdapp.store.checking import Findings
from tdapp.store.database import Database

SOUND = "All is well. The file is sound, and every rating in it equals a full replay of its history."
STALE = "The results are sound, but the ratings held in the file differ from a full replay. Rebuilding them mends that."


def check_report(db: Database, findings: Findings) -> Report:
    rows = [
        ["Players, entries, games and other facts", counted(findings.facts, "record"), "Sound"],
        ["Audit trail", counted(findings.changes, "change"), "Sound"],
        [
            "Ratings against a full replay",
            counted(findings.lines, "rating"),
            "Equal" if findings.ratings_agree else "Different",
        ],
    ]
    tables = [Table([Column("Part"), Column("Checked"), Column("Finding")], rows)]
    names = distinct_names(db.select(Player, id=set(findings.wrong)))
    if players := sorted(names, key=lambda player: plain(names[player])):
        columns = [Column("Name"), Column("Rating held", "number", 1), Column("Right rating", "number", 1)]
        tables.append(
            Table(columns, [[names[id], *findings.wrong[id]] for id in players], "Ratings that are wrong today")
        )
    return Report("Check of the file", db.name, tables, [SOUND if findings.ratings_agree else STALE])
