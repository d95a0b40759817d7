"""The set-up script, with the system that it would change replaced by a record of its commands."""

import tomllib
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from installers import start


@pytest.fixture
def commands(monkeypatch, tmp_path):
    ran = []

    def run(command, **_):
        ran.append(command)
        start.PYTHON.touch()
        return SimpleNamespace(returncode=0)

    monkeypatch.setattr(start, "VENV", tmp_path)
    monkeypatch.setattr(start, "PYTHON", tmp_path / "python")
    monkeypatch.setattr(start, "subprocess", SimpleNamespace(run=run))
    return ran


def test_a_second_start_installs_nothing(commands):
    for requirement in (".", ".", ".[test]", ".[test]", "."):
        start.install(requirement)
    assert [command[-1] for command in commands if "pip" in command] == [".", ".[test]"]


def test_without_the_rights_it_gives_the_line_to_run(commands, monkeypatch):
    monkeypatch.setattr(start.os, "geteuid", lambda: 1000, raising=False)
    monkeypatch.setattr(start, "shutil", SimpleNamespace(which=lambda name: name == "apt-get"))
    monkeypatch.setattr(start, "missing_from_linux", lambda: ["libxcb-cursor.so.0"])
    start.prepare_linux(opens_window=False)
    with pytest.raises(SystemExit, match="sudo apt-get update && sudo apt-get install -y libxcb-cursor0\n"):
        start.prepare_linux(opens_window=True)
    assert not commands


def test_everything_that_the_project_asks_for_is_pinned():
    project = tomllib.loads((start.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = (start.ROOT / "constraints.txt").read_text("utf-8").splitlines()
    pinned = {canonicalize_name(Requirement(line).name) for line in lines if line and not line.startswith("#")}
    asked = project["dependencies"] + project["optional-dependencies"]["test"]
    assert {canonicalize_name(Requirement(line).name) for line in asked} <= pinned
