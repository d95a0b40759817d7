"""Build the Debian package, then install, test and remove it in a minimal Debian.

Needs Debian's dpkg-dev and Qt's libraries; the test also needs root, debootstrap and xvfb.
"""

import os
import shutil
import sys
from pathlib import Path

from building import DIST, PROJECT, ROOT, VERSION, WORK, announce, freeze, native_python, run, virtual_screen
from smoke import expect, smoke_test

FOLDER = WORK / "debian"
SUITE = "bookworm"

DESKTOP_ENTRY = """\
[Desktop Entry]
Type=Application
Name=tdapp
Comment=Run and rate Scrabble tournaments
Exec=tdapp %f
Icon=tdapp
Categories=Office;Database;
MimeType=application/x-tdapp;
"""
FILE_TYPE = """\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tdapp">
    <comment>tdapp database</comment>
    <icon name="tdapp"/>
    <glob pattern="*.tdapp"/>
  </mime-type>
</mime-info>
"""


def place(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def dependencies(program: Path) -> str:
    """The packages that hold the libraries which the bundle links to."""
    place(FOLDER / "debian/control").touch()
    binaries = [path for path in program.rglob("*.so*") if not path.is_symlink()]
    own = {f"-l{path.parent}" for path in binaries}
    found = run("dpkg-shlibdeps", "-O", "--ignore-missing-info", "--warnings=0", *own, *binaries, cwd=FOLDER)
    return found.strip().removeprefix("shlibs:Depends=")


def build() -> Path:
    tree = FOLDER / "package"
    shutil.rmtree(tree, ignore_errors=True)
    program = (freeze(FOLDER, native_python(FOLDER)) / "tdapp").rename(place(tree / "usr/lib/tdapp"))
    share = tree / "usr/share"
    place(tree / "usr/bin/tdapp").symlink_to("../lib/tdapp/tdapp")
    place(share / "doc/tdapp/licences").symlink_to("../../../lib/tdapp/_internal/licences")
    place(share / "applications/tdapp.desktop").write_text(DESKTOP_ENTRY)
    place(share / "mime/packages/tdapp.xml").write_text(FILE_TYPE)
    shutil.copy(ROOT / "resources/icon.svg", place(share / "icons/hicolor/scalable/apps/tdapp.svg"))
    shutil.copy(ROOT / "resources/icon.png", place(share / "icons/hicolor/256x256/apps/tdapp.png"))
    control = {
        "Package": "tdapp",
        "Version": VERSION,
        "Architecture": run("dpkg", "--print-architecture").strip(),
        "Maintainer": "The tdapp developers",
        "Installed-Size": run("du", "-sk", tree).split()[0],
        "Depends": f"{dependencies(program)}, fonts-dejavu-core",
        "Section": "games",
        "Priority": "optional",
        "Description": PROJECT["description"],
    }
    place(tree / "DEBIAN/control").write_text("".join(f"{field}: {value}\n" for field, value in control.items()))
    package = DIST / f"tdapp_{VERSION}_{control['Architecture']}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z15", "--build", tree, package)
    return package


def try_out(package: Path) -> None:
    minimal, system = FOLDER / SUITE, FOLDER / "system"
    shutil.rmtree(system, ignore_errors=True)
    if not minimal.exists():
        run("debootstrap", "--variant=minbase", SUITE, system)
        system.rename(minimal)
    run("cp", "-a", minimal, system)
    shutil.copy(package, system / "tmp")
    (folder := system / "tmp/smoke").mkdir()
    inside = ["unshare", "--mount-proc", f"--root={system}", "--wd=/tmp/smoke"]
    os.environ |= {"DEBIAN_FRONTEND": "noninteractive", "LC_ALL": "C.UTF-8"}
    run(*inside, "apt-get", "-qq", "update")
    run(*inside, "apt-get", "-qq", "install", "--no-install-recommends", f"/tmp/{package.name}")
    with virtual_screen():
        smoke_test([*inside, "/usr/bin/tdapp"], folder)
    run(*inside, "dpkg", "--remove", "tdapp")
    expect(not (system / "usr/lib/tdapp").exists(), "removing the package left files behind")


def main() -> None:
    os.umask(0o022)
    FOLDER.mkdir(parents=True, exist_ok=True)
    package = build()
    if os.geteuid() != 0:
        sys.exit(f"{package} is built, but only root can test it in a minimal system.")
    try_out(package)
    announce(package)


if __name__ == "__main__":
    main()
