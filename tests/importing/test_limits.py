"""Input past each limit is refused by a program that has little memory and time to spend."""

import subprocess
import sys
from zipfile import ZipFile

import pytest

from tests.importing.looking import RESULTS

resource = pytest.importorskip("resource", reason="the caps are set with setrlimit")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")


def hollow(size):
    def make(path):
        with path.open("wb") as file:
            file.truncate(size)

    return make


def swelling(path):
    with ZipFile(path, "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "<sst/>")
        archive.infolist()[0].file_size = 301_000_000


def lines(*first, each, count):
    return lambda path: path.write_text("\n".join([*first, *map(each.format, range(count))]))


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (250 << 20, 250 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))


CASES = {
    "large.csv": (hollow(300_000_001), "300 MB"),
    "large.json": (hollow(300_000_001), "300 MB"),
    "large.tdapp": (hollow(300_000_001), "300 MB"),
    "large.tou": (hollow(100_000_001), "5,000,000 games"),
    "swelling.xlsx": (swelling, "300 MB"),
    "long.csv": (lambda path: path.write_text(RESULTS + "\n1,A,4,B,3" * 5_000_200), "5,000,000 games"),
    "crowded.csv": (lines(RESULTS, each="1,A{0},400,B{0},300", count=2501), "5,000"),
    "crowded.tou": (lines("*M07.03.2026 Open", "*A", "0", each="P{} 2001 0", count=5001), "5,000"),
    "crowded.t": (lines(each="P{} 0 0; 50", count=5001), "5,000"),
    "wide.tou": (lines("*M07.03.2026 Open", "*A", "0", each="P{}" + " 2001 0" * 501, count=2), "500 rounds"),
    "wide.t": (lines(each="P{} 0" + " 0" * 1_000_000, count=2), "500 rounds"),
}


@pytest.mark.parametrize("name", CASES)
def test_past_a_limit(name, file_db, tmp_path):
    make, limit = CASES[name]
    make(path := tmp_path / name)
    command = [sys.executable, "-m", "tdapp", "import", file_db.path, path]
    result = subprocess.run(command, preexec_fn=cap, capture_output=True, text=True, timeout=120)
    path.unlink()
    assert result.returncode == 1
    assert result.stderr.startswith(f"Error: {name}")
    assert limit in result.stderr
