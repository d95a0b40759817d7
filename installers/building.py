"""What the three installer builds share."""

import os
import runpy
import shlex
import subprocess
import sys
import textwrap
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
DIST = ROOT / "dist"
WORK = Path(os.environ.get("TDAPP_BUILD") or ROOT / "build").resolve()  # downloads stay here between builds
VERSION: str = runpy.run_path(str(ROOT / "tdapp" / "__init__.py"))["__version__"]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
REQUIREMENTS = ["--constraint", ROOT / "constraints.txt", *PROJECT["dependencies"], "pyinstaller"]


def run(*command: object, **options: Any) -> str:
    """Gives the command's output, and stops the build if it fails. Python under Wine needs all three pipes."""
    words = [str(word) for word in command]
    print("+", textwrap.shorten(shlex.join(words), 200), flush=True)
    done = subprocess.run(words, input="", capture_output=True, text=True, errors="replace", check=False, **options)
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}{words[0]} failed, with exit status {done.returncode}.")
    return done.stdout


def native_python(work: Path, *more: str) -> Path:
    """A virtual environment that holds only what the bundle needs."""
    run(sys.executable, "-m", "venv", work / "venv")
    run(python := work / "venv/bin/python", "-m", "pip", "install", "--quiet", "--prefer-binary", *REQUIREMENTS, *more)
    return python


def freeze(work: Path, *python: object) -> Path:
    """Have PyInstaller make the program's folder, inside the folder that this gives."""
    places = ["--distpath", "frozen", "--workpath", "pyinstaller"]
    run(*python, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", *places, HERE / "tdapp.spec", cwd=work)
    DIST.mkdir(exist_ok=True)
    return work / "frozen"


@contextmanager
def virtual_screen() -> Iterator[None]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"
            yield
        finally:
            server.terminate()


def announce(installer: Path) -> None:
    print(f"{installer} ({installer.stat().st_size / 1e6:.0f} MB) passed its smoke test.")
