"""What has been imported, so that it is recognised if it comes again."""

import datetime as dt
from typing import NamedTuple


class Imported(NamedTuple):
    fingerprint: str  # of what the file said, whatever has been corrected or merged since
    date: dt.date
    source: str
    tournament: int | None = None  # None for a list
    written: int = 0  # when one of our own files was last changed, in Unix time
    id: int = 0
