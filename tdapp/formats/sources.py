"""Tell what kind of file something is, and read it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Literal, NamedTuple

from tdapp.errors import Refusal
from tdapp.formats import tsh
from tdapp.formats.contents import Contents, FileEvent
from tdapp.formats.grids import numbered_lines
from tdapp.formats.headings import Columns
from tdapp.formats.lists import read_history, read_list
from tdapp.formats.nzasp import read_nzasp
from tdapp.formats.results import read_results
from tdapp.formats.sheets import Sheet, read_sheets
from tdapp.formats.text import LARGEST_GRID, opening, read_text
from tdapp.formats.tou import read_tou

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".json", ".tou", ".t", ".tsh", ".tdapp")
SheetKind = Literal["list", "results", "history"]
_NONE: Mapping = MappingProxyType({})  # type: ignore[type-arg]


class Reading(NamedTuple):
    """What the user has said about how to read the files. Mappings go by source."""

    day_first: bool | None = None
    dated: bool = False  # they have given a date, so a file need not
    columns: Mapping[str, Columns] = _NONE
    mends: Mapping[str, Mapping[int, list[str]]] = _NONE
    kind: SheetKind | None = None  # what spreadsheets are known to hold


def files_in(paths: Sequence[Path]) -> Iterator[Path]:
    """A folder stands for its tsh tournament or, failing that, for each file in it that could be imported."""
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        try:
            inside = sorted(each for each in path.iterdir() if not each.name.startswith((".", "~$")))
        except OSError as error:
            raise Refusal(f"The folder {path} could not be read: {error.strerror}.") from error
        found = [each for each in inside if each.name.lower() == tsh.CONFIG]
        if not (found := found or [each for each in inside if each.suffix.lower() in SUFFIXES and each.is_file()]):
            raise Refusal(f"The folder {path} has no {tsh.CONFIG}, and no other file that can be imported.")
        yield from found


def read_file(path: Path, reading: Reading) -> Contents:
    """Any file but a `.tdapp`."""
    contents, suffix = Contents(path.name), path.suffix.lower()

    def lines(file: Path) -> tuple[str, tsh.Lines]:
        text = contents.texts[file.name] = read_text(file, LARGEST_GRID)
        return file.name, list(numbered_lines(file.name, text, reading.mends.get(file.name, {})))

    def beside(name: str) -> tuple[str, tsh.Lines]:
        # Only a file in the same folder, in any letter case, whatever path the configuration gives.
        with opening(path):
            found = [each for each in path.parent.iterdir() if each.name.lower() == name.lower()]
        if not found:
            raise Refusal(f"{path.name} has a grade in {name[:80]}, but that file is not in the same folder.")
        return lines(found[0])

    if suffix == ".tou":
        text = contents.texts[path.name] = read_text(path, LARGEST_GRID)
        read_tou(contents, text, reading.mends.get(path.name, {}), reading.dated)
    elif suffix == ".t":
        tsh.read_grades(contents, FileEvent(path.name, path.stem), [(path.stem, *lines(path))])
    elif suffix == ".tsh":
        name = path.resolve().parent.name if path.name.lower() == tsh.CONFIG else path.stem
        tsh.read_config(contents, name or path.stem, lines(path)[1], beside, reading.day_first, reading.dated)
    elif suffix == ".json":
        read_nzasp(contents, read_text(path), reading.day_first, reading.dated)
    else:
        return read_cells(path.name, read_sheets(path), reading, path.stem)
    return contents


def read_cells(source: str, sheets: Sequence[Sheet], reading: Reading, name: str) -> Contents:
    """`name` is for a tournament that has none of its own."""
    contents = Contents(source, sheets=list(sheets))
    kinds: dict[SheetKind, list[Sheet]] = {}
    for sheet in sheets:
        sheet.chosen, sheet.mends = reading.columns.get(sheet.source), reading.mends.get(sheet.source, {})
        kinds.setdefault(sheet_kind(sheet), []).append(sheet)
    if reading.kind:
        wanted = {kind: found for kind, found in kinds.items() if kind in (reading.kind, "list")}
        kinds = wanted if reading.kind in wanted else {reading.kind: list(sheets)}
    # Beside results, a sheet of names with no ratings is the standings or the like.
    if rated := [sheet for sheet in kinds.get("list", []) if "rating" in sheet.columns or len(kinds) == 1]:
        read_list(contents, rated, reading.day_first)
    if "results" in kinds:
        read_results(contents, kinds["results"], name, reading.day_first)
    elif "history" in kinds:
        read_history(contents, kinds["history"], name, reading.day_first)
    return contents


def sheet_kind(sheet: Sheet) -> SheetKind:
    fields = sheet.columns.keys()
    if fields & {"opponent", "opponent_score"} or (fields & {"score", "round"} and not fields & {"rating", "wins"}):
        return "results"
    return "history" if "new_rating" in fields and fields & {"date", "tournament", "games"} else "list"
