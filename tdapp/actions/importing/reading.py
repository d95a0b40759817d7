"""Read the files of one import. Nothing here touches the database that they are bound for."""

from collections.abc import Sequence
from pathlib import Path, PurePath

from tdapp.actions.importing.choices import Choices
from tdapp.domain.names import name_key
from tdapp.errors import Progress, unwatched
from tdapp.formats.contents import Contents, FileEvent
from tdapp.formats.sources import SheetKind, files_in, read_file
from tdapp.store.database import SUFFIX


def read_sources(
    paths: Sequence[Path], choices: Choices, kind: SheetKind | None = None, progress: Progress = unwatched
) -> list[Contents]:
    files, batch = list(dict.fromkeys(files_in(paths))), []
    for n, path in enumerate(files):
        progress(n / len(files))
        if path.suffix.lower() == SUFFIX:
            from tdapp.actions.importing.exchange import read_exchange

            batch.append(read_exchange(path))
        else:
            batch.append(read_file(path, choices.reading(kind)))
    if choices.name:
        _join_grades(batch)
    return batch


def _join_grades(batch: list[Contents]) -> None:
    """Given one name, files with no name of their own and no player in common are the grades of a tournament."""
    parts = [each for each in batch if len(each.events) == 1 and each.events[0].games and not each.events[0].named]
    keys = [(name_key(p.name), p.nth) for each in parts for p in each.events[0].people.values()]
    if len(parts) < 2 or len(set(keys)) < len(keys) or len({each.events[0].date for each in parts}) > 1:
        return
    whole = FileEvent(parts[0].source, "", parts[0].events[0].date)
    for contents in parts:
        part, stem = contents.events.pop(), PurePath(contents.source).stem
        names = {grade.id: grade.name for grade in part.grades.values()}
        clash = any(name.casefold() in whole.grades for name in names.values())
        grades = {
            id: whole.grade(name if not clash else stem if len(names) == 1 else f"{stem} {name}")
            for id, name in names.items()
        }
        ids = {number: whole.player(person, part.rows[number]) for number, person in part.people.items()}
        whole.entries |= {
            ids[n]: entry._replace(player=ids[n], grade=grades[entry.grade or 0]) for n, entry in part.entries.items()
        }
        whole.games += [
            game._replace(grade=grades[game.grade], player=ids[game.player], opponent=ids.get(game.opponent or 0))
            for game in part.games
        ]
        if contents is not parts[0]:
            parts[0].lists += contents.lists
            contents.lists, contents.joined = [], True
    parts[0].events.append(whole)
