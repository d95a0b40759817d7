# PyInstaller's recipe, for all three systems.
import json
import re
import runpy
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

ROOT = Path(SPECPATH).parent
PACKAGE = ROOT / "tdapp"
VERSION = runpy.run_path(str(PACKAGE / "__init__.py"))["__version__"]

UNUSED_MODULES = [
    "PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk", "PIL._webp", "PIL.ImageQt", "PySide6.QtDBus",
    "PySide6.QtNetwork", "curses", "pip", "readline", "setuptools", "tkinter",
]
UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?(translations|plugins/(egldevice|generic|networkinf|tls|iconengines|xcbgl|wayland-graphics))"
    r"|/(lib)?q(eglfs|linuxfb|minimal|vkkhr|vnc|direct2d|gtk3|virtualkeyboard|pdf|tga|tiff|wbmp|webp|icns|gif)[^/]*$"
    r"|Qt6?(EglFS|EglFs|Network|Pdf|Qml|Quick|VirtualKeyboard)|opengl32sw"
    r"|^(api-ms-win-|ucrtbase|icu\w*\.dll|mscms|bcryptprimitives)"  # parts of Windows 10 and later
)


def licences(analysis):
    """(name, file) for Python and each library that went into the bundle."""
    tops = {re.split(r"[./\\]", name)[0] for name, _, _ in analysis.pure + analysis.binaries}
    for name in {name for top, names in metadata.packages_distributions().items() if top in tops for name in names}:
        files = [file for file in metadata.files(name) if re.search(r"(?i)licen[cs]e|copying|notice", str(file))]
        files = [file for file in files if file.suffix not in (".py", ".pyc")]
        for file in files or [file for file in metadata.files(name) if file.name == "METADATA"]:
            yield "/".join([name, *file.parts[1:]]), file.locate()
    yield from ((f"PyInstaller/{f.name}", f.locate()) for f in metadata.files("pyinstaller") if "COPYING" in f.name)
    for folder in (sys.base_prefix, sysconfig.get_path("stdlib")):
        yield from ((f"Python/{file.name}", file) for file in Path(folder).glob("LICENSE*"))
    # A Python from conda-forge brings its own OpenSSL, SQLite and so on.
    for record in Path(sys.base_prefix).glob("conda-meta/*.json"):
        package = json.loads(record.read_text("utf-8"))
        if any(Path(file).name in {name for name, _, _ in analysis.binaries} for file in package["files"]):
            for file in Path(package["extracted_package_dir"], "info/licenses").rglob("*"):
                yield from [(f"{package['name']}/{file.name}", file)] if file.is_file() else []
    yield "DejaVu/LICENSE.txt", ROOT / "resources/fonts/LICENSE.txt"
    yield from ((file.name, file) for file in Path(SPECPATH, "licences").iterdir())


analysis = Analysis(
    [str(PACKAGE / "__main__.py")],
    pathex=[str(ROOT)],
    # Screens, commands and reports are loaded by name, where PyInstaller cannot see it.
    hiddenimports=[
        ".".join(file.relative_to(ROOT).with_suffix("").parts) for file in PACKAGE.rglob("*.py") if "__" not in file.stem
    ],
    datas=[
        (str(ROOT / "resources"), "tdapp/resources"),
        (str(ROOT / "docs"), "tdapp/docs"),
        (str(PACKAGE / "store/schema"), "tdapp/store/schema"),
    ],
    excludes=UNUSED_MODULES,
)
if sys.platform == "linux":
    analysis.exclude_system_libraries()  # the package depends on them, so they get the system's updates
for files in (analysis.binaries, analysis.datas):
    files[:] = [file for file in files if not UNUSED_FILES.search(file[0].replace("\\", "/"))]
notices = [(f"licences/{name}", str(file), "DATA") for name, file in licences(analysis)]

archive = PYZ(analysis.pure)
# Windows needs one program for the command line, and another that opens the window without a console.
consoles = {"win32": {"tdapp": True, "tdappw": False}, "darwin": {"tdapp": False}}.get(sys.platform, {"tdapp": True})
icon = str(ROOT / "resources/icon.ico") if sys.platform == "win32" else None
programs = [
    EXE(archive, analysis.scripts, name=name, console=console, icon=icon, exclude_binaries=True)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, notices, name="tdapp")

if sys.platform == "darwin":
    KIND = "org.tdapp.database"
    BUNDLE(
        folder,
        name="tdapp.app",
        icon=str(ROOT / "resources/icon.png"),
        bundle_identifier="org.tdapp.tdapp",
        version=VERSION,
        info_plist={
            "LSMinimumSystemVersion": "12.0",
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": "tdapp database", "CFBundleTypeRole": "Editor", "LSItemContentTypes": [KIND]}
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": KIND,
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["tdapp"]},
                }
            ],
        },
    )
