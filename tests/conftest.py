import datetime as dt
import os
import shutil
import threading

import pytest
from hypothesis import HealthCheck, settings

from tdapp.actions.databases import create_database, open_database
from tdapp.actions.demo import fill_demo
from tdapp.rating.rule_sets import rulebook_named
from tdapp.store.database import Database

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_home(tmp_path_factory, monkeypatch):
    """Backups, logs and preferences never reach the real user's folder."""
    monkeypatch.setenv("TDAPP_HOME", str(tmp_path_factory.mktemp("home")))
    yield
    for thread in threading.enumerate():
        if thread.name == "tdapp job":
            thread.join(30)


@pytest.fixture
def db():
    """An empty database in memory, under nz-2022."""
    with Database.in_memory(rulebook_named("nz-2022")) as db:
        yield db


@pytest.fixture
def file_db(tmp_path):
    """An empty database on disk, under nz-2022."""
    with create_database(tmp_path / "test.tdapp", "nz-2022") as db:
        yield db


@pytest.fixture(scope="session")
def _demo_original(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "demo.tdapp"
    with Database.in_memory(rulebook_named("nz-1999")) as db:
        fill_demo(db, dt.date.today())
        db.copy_to(path)
    return path


@pytest.fixture
def demo_path(_demo_original, tmp_path):
    return shutil.copy(_demo_original, tmp_path / "demo.tdapp")


@pytest.fixture
def demo(demo_path):
    with open_database(demo_path) as db:
        yield db


@pytest.fixture
def open_window(qtbot):
    """Shows the main window on a database, or on none."""
    from tdapp.gui.theme import apply_theme
    from tdapp.gui.window import MainWindow

    def show(db=None):
        apply_theme()
        window = MainWindow()
        qtbot.addWidget(window)
        window.show()
        if db is not None:
            window.show_database(open_database(db.path))
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return window

    return show
