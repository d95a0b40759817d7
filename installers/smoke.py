"""Put an installed tdapp through its main jobs: `python3 installers/smoke.py PROGRAM`."""

import csv
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Sequence
from pathlib import Path

from building import run

RATINGS = "Name,Rating,Games\nMāia Pōtae,1500,100\nBasil Inkpen,1500,100\n"
RESULTS = "Round,Player,Score,Opponent,Opponent score\n" + "".join(
    f"{round},Māia Pōtae,{420 if round <= 5 else 360},Basil Inkpen,390\n" for round in range(1, 8)
)
# Five wins of seven is 1.5 over expectancy, and at 1500 a win is worth 22.5 points in a tournament of that length.
NEW_RATINGS = {"Māia Pōtae": "1534", "Basil Inkpen": "1466"}
PATIENCE = 180  # seconds


def expect(holds: object, failure: str) -> None:
    if not holds:
        sys.exit(f"The smoke test failed: {failure}.")


def smoke_test(program: Sequence[object], folder: Path, window: Sequence[object] = ()) -> None:
    """`folder` is empty, and is where the program starts. `window` opens the window, if `program` does not."""
    options = {"cwd": folder, "env": os.environ | {"TDAPP_HOME": "home"}}
    options["env"].pop("QT_QPA_PLATFORM", None)

    def tdapp(line: str) -> None:
        run(*program, *line.split(), **options, timeout=PATIENCE)

    (folder / "list.csv").write_text(RATINGS, "utf-8")
    (folder / "results.csv").write_text(RESULTS, "utf-8")
    for suffix in ("csv", "xlsx", "pdf"):
        tdapp(f"rate results.csv --ratings list.csv --rules nz-2022 -o rated.{suffix}")
    rows = csv.DictReader((folder / "rated.csv").read_text("utf-8-sig").splitlines())
    expect({row["Name"]: row["New rating"] for row in rows} == NEW_RATINGS, "the new ratings are wrong")
    with zipfile.ZipFile(folder / "rated.xlsx") as workbook:
        expect(b">1534<" in workbook.read("xl/worksheets/sheet1.xml"), "the workbook lacks the new rating")
    expect(b"DejaVuSans" in (folder / "rated.pdf").read_bytes(), "the PDF lacks its font")

    # Between them, these load SQLite, rustworkx, NumPy and SciPy.
    tdapp("demo demo --no-window")
    tdapp("pair results.csv --ratings list.csv --method koth")
    tdapp("estimate demo/demo.tdapp --model whole-history")
    tdapp("forecast tournament demo/demo.tdapp --tournament Bay --runs 200")

    # The window backs a database up once it is showing it.
    def opened() -> bool:
        return any((folder / "home").rglob("* on opening.tdapp"))

    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)  # as in `run`
    with subprocess.Popen([*map(str, window or program), "demo/demo.tdapp"], **options, **pipes) as process:
        deadline = time.monotonic() + PATIENCE
        while process.poll() is None and not opened() and time.monotonic() < deadline:
            time.sleep(0.2)
        time.sleep(3)
        stayed = process.poll() is None
        process.kill()
    for log in (folder / "home").glob("errors.log"):
        expect(False, log.read_text("utf-8"))
    expect(opened() and stayed, "the window did not open")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as empty:
        smoke_test(sys.argv[1:], Path(empty))
    print("The smoke test passed.")
