"""The entry point, and the only module that knows both front ends."""

import sys
from pathlib import Path


def open_window(path: Path | None) -> None:
    from tdapp.gui.app import run

    run(path)


def main() -> None:
    if len(sys.argv) == 1:
        open_window(None)
        return
    from tdapp.cli.main import tdapp

    tdapp(prog_name="tdapp", obj=open_window)


if __name__ == "__main__":
    main()
