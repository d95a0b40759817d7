"""Build the Windows setup program on Debian, then install, test and remove it under Wine.

Needs micromamba, and Debian's wine, wine64, nsis, xvfb and binutils-mingw-w64-x86-64.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from building import DIST, HERE, PROJECT, REQUIREMENTS, ROOT, VERSION, WORK, announce, freeze, run, virtual_screen
from smoke import expect, smoke_test

PYTHON_VERSION = "3.12"
FOLDER = WORK / "windows"
PYTHON, PREFIX = FOLDER / "python", FOLDER / "wine"
PACKAGES = PYTHON / "Lib/site-packages"
TOOL = "x86_64-w64-mingw32-"


def conda(folder: Path, package: str) -> None:
    if not folder.exists():
        run("micromamba", "create", "-qy", "-p", folder, "--platform", "win-64", "-c", "conda-forge", package)


def get_python() -> None:
    conda(PYTHON, f"python={PYTHON_VERSION}")
    shutil.rmtree(PYTHON / "lib", ignore_errors=True)  # laid out for Linux, and Wine would take it for Lib
    stamp, wanted = PACKAGES / "wanted.txt", f"{PROJECT['dependencies']}{(ROOT / 'constraints.txt').read_text()}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    shutil.rmtree(PACKAGES, ignore_errors=True)
    target = ["--target", PACKAGES, "--platform", "win_amd64", "--python-version", PYTHON_VERSION]
    windows_only = ["colorama", "pefile", "pywin32-ctypes", "tzdata"]  # pip picks these by the system it runs on
    run(sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--only-binary", ":all:", *target,
        *REQUIREMENTS, *windows_only)  # fmt: skip
    stamp.write_text(wanted)


def stand_in(name: str, form: str) -> None:
    """Put a DLL in Wine that exports whatever Qt or rustworkx takes from it, each function as `form` says."""
    qt = PACKAGES / "PySide6"
    users = [*qt.glob("Qt6[CGW]*.dll"), qt / "plugins/platforms/qwindows.dll", *PACKAGES.glob("rustworkx/*.pyd")]
    tables = run(f"{TOOL}objdump", "-p", *users)
    wanted = "".join(re.findall(rf"(?is)DLL Name: {name}\.dll\n.*?\n(.*?\n)\n", tables))
    exports = [form.format(function) for function in sorted(set(re.findall(r"(\w+)$", wanted, re.MULTILINE)))]
    (FOLDER / "stub.def").write_text("\n".join([f"LIBRARY {name}.dll", "EXPORTS", *exports, ""]))
    (FOLDER / "stub.s").write_text(".globl nothing\nnothing: xor %eax, %eax\nret\n")
    run(f"{TOOL}as", "stub.s", "-o", "stub.o", cwd=FOLDER)
    dll = PREFIX / f"drive_c/windows/system32/{name}.dll"
    run(f"{TOOL}ld", "--shared", "-e", "0", "stub.o", "stub.def", "-o", dll, cwd=FOLDER)


def prepare_wine() -> None:
    """Give Wine 8 the parts of Windows 10 that it lacks. None of them goes into the bundle."""
    os.environ["WINEPREFIX"], os.environ["WINEDEBUG"] = str(PREFIX), "-all"
    os.environ["WINEDLLOVERRIDES"] = "mscoree,mshtml,winemenubuilder.exe,wbemprox=d;mscms,ucrtbase=n,b"
    if not PREFIX.exists():
        run("wine", "winecfg", "-v", "win10")
    conda(FOLDER / "icu", "icu=78")
    for name in ("icuuc78.dll", "icudt78.dll"):
        shutil.copy(FOLDER / "icu/Library/bin" / name, PREFIX / "drive_c/windows/system32")
    stand_in("icuuc", "{0} = icuuc78.{0}_78")
    stand_in("mscms", "{0} = nothing")
    stand_in("bcryptprimitives", "{0} = advapi32.SystemFunction036")  # random bytes, by their older name


def try_out(setup: Path) -> None:
    run("wine", setup, "/S")
    user = next(path.parents[3] for path in PREFIX.glob("drive_c/users/*/AppData/Local/Programs/tdapp"))
    installed = user / "AppData/Local/Programs/tdapp"
    shortcut = user / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/tdapp.lnk"
    expect(shortcut.exists(), "there is no Start-menu entry")
    opener = run("wine", "reg", "query", r"HKCU\Software\Classes\tdapp.database\shell\open\command")
    expect('tdappw.exe" "%1"' in opener, "a double click would not open a database")
    shutil.copy(PYTHON / "ucrtbase.dll", installed)  # Wine's own lacks a function that NumPy calls
    with tempfile.TemporaryDirectory() as folder:
        smoke_test(["wine", installed / "tdapp.exe"], Path(folder), ["wine", installed / "tdappw.exe"])
        database = Path(shutil.copy(Path(folder, "demo/demo.tdapp"), installed))
    (installed / "ucrtbase.dll").unlink()
    run("wine", installed / "uninstall.exe", "/S")
    run("wineserver", "--wait")
    expect(list(installed.iterdir()) == [database], "uninstalling did not leave the database, and only that")
    expect(not shortcut.exists(), "uninstalling left the Start-menu entry")
    shutil.rmtree(installed)


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    setup = DIST / f"tdapp-{VERSION}-setup.exe"
    get_python()
    with virtual_screen():
        try:
            prepare_wine()
            frozen = freeze(FOLDER, "env", f"WINEPATH=Z:{PYTHON}/Library/bin", "wine", PYTHON / "python.exe")
            names = {"VERSION": VERSION, "FOLDER": frozen / "tdapp", "ICON": ROOT / "resources/icon.ico", "OUT": setup}
            run("makensis", "-V2", *(f"-D{name}={value}" for name, value in names.items()), HERE / "windows.nsi")
            try_out(setup)
        finally:
            subprocess.call(["wineserver", "--kill"])  # of this prefix alone
    announce(setup)


if __name__ == "__main__":
    main()
