"""Write the ratings web site: a folder of static pages."""

import datetime as dt
from pathlib import Path
from tempfile import TemporaryDirectory

from tdapp.errors import Progress, Refusal, unwatched
from tdapp.reports.site import FOLDERS, Site
from tdapp.store.database import Database

_MARK = ".tdapp-site"


def can_hold_site(folder: Path) -> bool:
    """Whether it is new, empty or an earlier site, so that nobody's own pages would be written over."""
    return (folder / _MARK).exists() or all(path.name.startswith(".") for path in folder.glob("*"))


def write_site(db: Database, folder: Path, progress: Progress = unwatched) -> int:
    """An earlier site in the folder is replaced only once every page is ready. Gives the number of pages."""
    try:
        if not can_hold_site(folder):
            raise Refusal(f"{folder} already holds other files. Choose a new or empty folder for the web site.")
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".draft-", dir=folder) as draft:
            pages = _draft_pages(db, Path(draft), progress)
            (folder / _MARK).touch()
            for part in FOLDERS:
                (folder / part).mkdir(exist_ok=True)
            for n, page in enumerate(pages):
                Path(draft, str(n)).replace(folder / page)
        kept = {folder / page for page in pages}
        for path in (path for part in FOLDERS for path in (folder / part).glob("*.html")):
            if path.stem.isdecimal() and path not in kept:
                path.unlink()
    except OSError as error:
        raise Refusal(f"The web site could not be written in {folder}: {error.strerror or error}.") from error
    return len(pages)


def _draft_pages(db: Database, draft: Path, progress: Progress) -> list[str]:
    # From a copy, so that all pages show one moment without holding up the entry of results. The copy stays out of
    # the site's folder, which may be public.
    with TemporaryDirectory() as private:
        db.copy_to(path := Path(private, db.name))
        with Database.open(path) as copy:
            site = Site(copy, dt.date.today())
            for n, page in enumerate(site.pages):
                progress(n / len(site.pages))
                (draft / str(n)).write_text(site.html(page), encoding="utf-8")
    return [f"{page}.html" for page in site.pages]
