"""Build the macOS app and its disk image, on a Mac, for that Mac's kind of processor. It has never been run.

With TDAPP_IDENTITY set to a Developer ID, the app is signed. With TDAPP_NOTARY_PROFILE set to a profile from
`xcrun notarytool store-credentials` as well, Apple notarises the image.
"""

import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from building import DIST, REQUIREMENTS, VERSION, WORK, announce, freeze, native_python, run
from smoke import smoke_test

FOLDER = WORK / "macos"


def wheels_for_macos_12() -> Path:
    """Left to itself, pip takes builds that need a system as new as this one."""
    wheels = FOLDER / "wheels"
    shutil.rmtree(wheels, ignore_errors=True)
    oldest = ["--platform", f"macosx_12_0_{platform.machine()}", "--only-binary", ":all:"]
    run(sys.executable, "-m", "pip", "download", "--quiet", "--dest", wheels, *oldest, *REQUIREMENTS)
    return wheels


def main() -> None:
    if sys.platform != "darwin":
        sys.exit("The macOS app can be built only on a Mac.")
    FOLDER.mkdir(parents=True, exist_ok=True)
    app = freeze(FOLDER, native_python(FOLDER, "--no-index", f"--find-links={wheels_for_macos_12()}")) / "tdapp.app"
    if identity := os.environ.get("TDAPP_IDENTITY"):
        run("codesign", "--force", "--deep", "--timestamp", "--options", "runtime", "--sign", identity, app)

    image = DIST / f"tdapp-{VERSION}-{platform.machine()}.dmg"
    with tempfile.TemporaryDirectory() as contents:
        run("ditto", app, Path(contents, app.name))
        Path(contents, "Applications").symlink_to("/Applications")
        run("hdiutil", "create", "-ov", "-volname", "tdapp", "-format", "ULFO", "-srcfolder", contents, image)
    if identity and (profile := os.environ.get("TDAPP_NOTARY_PROFILE")):
        run("codesign", "--timestamp", "--sign", identity, image)
        run("xcrun", "notarytool", "submit", image, "--keychain-profile", profile, "--wait")
        run("xcrun", "stapler", "staple", image)

    with tempfile.TemporaryDirectory() as volume, tempfile.TemporaryDirectory() as folder:
        run("hdiutil", "attach", "-nobrowse", "-mountpoint", volume, image)
        try:
            smoke_test([Path(volume, "tdapp.app/Contents/MacOS/tdapp")], Path(folder))
        finally:
            run("hdiutil", "detach", "-force", volume)
    announce(image)


if __name__ == "__main__":
    main()
