"""Set tdapp up in .venv, then run its demo or its tests. It needs nothing but Python 3.11 or later.

python3 installers/start.py demo [FOLDER] [--no-window]
python3 installers/start.py test [arguments for pytest]
"""

from __future__ import annotations

import ctypes
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# What Qt loads from a Linux system, with the Debian package that holds each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
SCREEN_LIBRARIES = {
    "libcups.so.2": "libcups2",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
FONT, VENV_MODULE = "a font", "Python's venv"
DEBIAN = {
    **QT_LIBRARIES,
    **SCREEN_LIBRARIES,
    FONT: "fonts-dejavu-core",
    VENV_MODULE: f"python3.{sys.version_info.minor}-venv",
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_from_linux() -> list[str]:
    missing = [library for library in (*QT_LIBRARIES, *SCREEN_LIBRARIES) if not _loads(library)]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing.append(FONT)
    if importlib.util.find_spec("ensurepip") is None:
        missing.append(VENV_MODULE)
    return missing


def install_commands(missing: list[str]) -> list[list[str]]:
    """For this system's package manager, if it is one that we know."""
    if shutil.which("apt-get"):
        return [["apt-get", "update"], ["apt-get", "install", "-y", *(DEBIAN[need] for need in missing)]]
    for manager, font in [("dnf", "dejavu-sans-fonts"), ("zypper", "dejavu-fonts")]:
        if shutil.which(manager):
            return [[manager, "install", "-y", *(font if need == FONT else f"{need}()(64bit)" for need in missing)]]
    return []


def prepare_linux(opens_window: bool) -> None:
    if not (missing := missing_from_linux()):
        return
    commands = install_commands(missing)
    if os.geteuid() == 0 or shutil.which("sudo"):
        print(f"Installing what this system lacks: {', '.join(missing)}.", flush=True)
        sudo = [] if os.geteuid() == 0 else ["sudo"] if sys.stdin.isatty() else ["sudo", "--non-interactive"]
        for command in commands:
            subprocess.run([*sudo, "env", "DEBIAN_FRONTEND=noninteractive", *command], check=False)
        missing = missing_from_linux()
    if any(opens_window or need not in SCREEN_LIBRARIES for need in missing):
        line = " && ".join(shlex.join(["sudo", *command]) for command in commands)
        how = f"Run this line, then try again:\n\n    {line}\n" if line else "Install them, then try again."
        sys.exit(f"This system lacks {', '.join(missing)}. {how}")


def install(requirement: str) -> None:
    """Nothing is fetched when the last installation still stands, so later starts need no internet."""
    stamp = VENV / "installed.txt"
    basis = str(ROOT) + "".join((ROOT / name).read_text("utf-8") for name in ("pyproject.toml", "constraints.txt"))
    if PYTHON.exists() and stamp.exists() and stamp.read_text("utf-8") in (requirement + basis, ".[test]" + basis):
        return
    print(f"Installing tdapp in {VENV}. The first time takes a minute or two.", flush=True)
    pip = [str(PYTHON), "-m", "pip", "--disable-pip-version-check"]
    for command in (
        [sys.executable, "-m", "venv", str(VENV)],
        [*pip, "install", "--quiet", "--prefer-binary", "--constraint", "constraints.txt", "--editable", requirement],
    ):
        if subprocess.run(command, cwd=ROOT, check=False).returncode:
            sys.exit("tdapp could not be installed: the reason is above. The first start needs the internet.")
    stamp.write_text(requirement + basis, "utf-8")


def main(job: str = "", *arguments: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"tdapp needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if job not in ("demo", "test"):
        sys.exit(__doc__)
    if sys.platform == "linux":
        has_screen = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
        prepare_linux(opens_window=job == "demo" and has_screen)
    install(".[test]" if job == "test" else ".")
    if job == "test":
        return subprocess.call([str(PYTHON), "-m", "pytest", "-n", "auto", "--maxprocesses", "8", *arguments], cwd=ROOT)
    return subprocess.call([str(PYTHON), "-m", "tdapp", "demo", *arguments])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
