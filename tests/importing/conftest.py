import pytest

from tdapp.actions.importing.applying import import_contents
from tdapp.actions.importing.choices import Choices
from tdapp.actions.importing.reading import read_sources


@pytest.fixture
def write(tmp_path):
    """Write lines to a file of this name, and give its path."""

    def write(name, *lines, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n".join([*lines, ""]), encoding=encoding)
        return path

    return write


@pytest.fixture
def bring():
    """Import files into a database."""

    def bring(db, *paths, **choices):
        return import_contents(db, read_sources(paths, Choices(**choices)), Choices(**choices))

    return bring
