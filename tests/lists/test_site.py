import re

import pytest

from tdapp.actions.site import write_site
from tdapp.errors import Cancelled, Refusal
from tests.lists.ledgers import day, player, results
from tests.support import run


def pages(folder):
    return {path: path.read_text(encoding="utf-8") for path in folder.rglob("*.html")}


def test_every_link_leads_to_a_page_and_every_page_is_linked(demo_path, tmp_path):
    assert run("site", demo_path, tmp_path / "site").exit_code == 0
    written = pages(tmp_path / "site")
    links = {
        (path.parent / to).resolve() for path, text in written.items() for to in re.findall('<a href="(.*?)"', text)
    }
    assert links == {path.resolve() for path in written}
    assert {path.parent.name for path in written} == {"site", "players", "tournaments", "clubs", "years"}


def test_names_stay_text_and_a_removed_player_loses_their_page(file_db, tmp_path):
    results(file_db, "2024-01-01", **{"<b>Ana & co": (7, 1500), "Ben": (7, 1400)})
    write_site(file_db, site := tmp_path / "site")
    assert "&lt;b&gt;Ana &amp; co" in pages(site)[site / "all-ratings.html"]
    assert not any("<b>" in text for text in pages(site).values())
    (site / "players" / "about.html").write_text("The webmaster's own")
    with file_db.change("remove"):
        file_db.update(player(file_db, "Ben")._replace(removed_from=day("2024-06-01")))
    write_site(file_db, site)
    assert sorted(path.name for path in (site / "players").iterdir()) == ["1.html", "about.html"]


def test_other_files_and_the_last_site_are_safe(file_db, tmp_path):
    (tmp_path / "index.html").write_text("Mine")
    with pytest.raises(Refusal, match="other files"):
        write_site(file_db, tmp_path)
    with pytest.raises(Refusal, match="could not be written"):
        write_site(file_db, tmp_path / "index.html")
    assert (tmp_path / "index.html").read_text() == "Mine"

    def cancel(share):
        if share > 0.5:
            raise Cancelled

    write_site(file_db, site := tmp_path / "site")
    before = pages(site), set(site.iterdir())
    results(file_db, "2024-01-01", Ana=(7, 1500))
    with pytest.raises(Cancelled):
        write_site(file_db, site, cancel)
    assert (pages(site), set(site.iterdir())) == before
