import datetime as dt
import errno
import html
import re
from collections import Counter
from pathlib import Path

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from tdapp.errors import Cancelled, Refusal
from tdapp.reports.figures.marks import Text, left_edge
from tdapp.reports.model import Chart, Column, Diagram, Node, Report, Series, Shown, Table
from tdapp.reports.pdf.document import as_pdf
from tdapp.reports.pdf.pages import MARGIN, Pages
from tdapp.reports.typeface import bold, regular
from tdapp.reports.web import web_page
from tdapp.reports.writing import FORMATS, write_report
from tests.reports.reading import pdf_lines, pdf_pages, xlsx_rows
from tests.support import read_csv

COLUMNS = [Column("Place", "number"), Column("Name"), Column("Rating", "number")]
ODD_NAMES = ["=1+1", "<b>Bold</b> & co", "#N/A", "<img src='x.png'/>", "&P of &N", 'Tāne "T" Pōtae', "+64", "(a\\b)"]


def players(count, heading="Grade A"):
    return Table(COLUMNS, [[n, f"Māia {n}", 2000 - n] for n in range(1, count + 1)], heading)


def report_of(*sections):
    return Report("Ratings", "Test Open", sections)


def written(tmp_path, report, suffix, paper="A4"):
    write_report(report, path := tmp_path / f"report{suffix}", paper)
    return path


def test_every_page_has_the_headings_its_number_and_the_time_and_every_row_reads_back():
    pages = pdf_pages(as_pdf(report_of(players(120))).content)
    assert len(pages) == 3
    for number, page in enumerate(pages, 1):
        assert "Place Name Rating" in page
        assert re.search(rf"Ratings · Test Open Printed \d+ \w+ \d+, \d\d:\d\d · Page {number} of 3", page[-1])
    assert pages[1][0] == "Grade A (continued)"
    rows = [line for page in pages for line in page if "Māia" in line]
    assert rows == [f"{n} Māia {n} {2000 - n}" for n in range(1, 121)]


@pytest.mark.parametrize(("paper", "size"), [("A4", (595, 842)), ("Letter", (612, 792))])
def test_paper_sizes(paper, size):
    with pypdfium2.PdfDocument(as_pdf(report_of(players(3)), paper).content) as document:
        assert tuple(map(round, document.get_page_size(0))) == size


def test_short_tables_are_kept_whole():
    pages = pdf_pages(as_pdf(report_of(*(players(16, f"Grade {name}") for name in "ABCDE"))).content)
    assert [sum("Māia" in line for line in page) for page in pages] == [32, 32, 16]


def test_a_table_too_wide_for_landscape_is_continued_with_its_names():
    columns = [*COLUMNS, *(Column(f"Round {n}") for n in range(1, 31))]
    content = as_pdf(report_of(Table(columns, [[1, "Hēmi", 1800, *(f"W 4{n:02}–388 v12" for n in range(30))]]))).content
    with pypdfium2.PdfDocument(content) as document:
        assert document[0].get_width() > document[0].get_height()
    rows = [line for line in pdf_lines(content) if "v12" in line]
    assert len(rows) > 1 and all(row.startswith("1 Hēmi ") for row in rows)
    assert re.findall(r"W 4(\d\d)", " ".join(rows)) == [f"{n:02}" for n in range(30)]


_texts = st.one_of(st.text("aW ā", max_size=12), st.text("aW ā", max_size=90).map(lambda text: text * 9))


@settings(max_examples=60)
@given(
    st.integers(1, 24).flatmap(lambda n: st.lists(st.lists(_texts, min_size=n, max_size=n), min_size=1, max_size=4)),
    st.sampled_from(["", "wall", "form"]),
    st.sampled_from(["A4", "Letter"]),
)
def test_nothing_is_lost_overprinted_or_off_the_page(rows, look, paper):
    table = Table([Column(f"Column {n}") for n in range(len(rows[0]))], rows, "Heading", ["Notes"], look=look)
    laid = Pages(Report("Title", "", [table]), paper, lambda: None)
    printed = Counter()
    for page in laid.pages:
        ends = {}
        for text in (mark for mark in page if isinstance(mark, Text)):
            measure = bold if text.bold else regular
            left = left_edge(text, measure)
            assert left >= ends.get(text.y, MARGIN) - 0.01
            ends[text.y] = left + measure(text.text) * text.size
            assert ends[text.y] <= laid.width - MARGIN + 0.01 and MARGIN < text.y < laid.height - MARGIN - 12
            assert text.size >= 5.9
            printed.update(text.text)
    assert printed >= Counter("".join(cell for row in rows for cell in row).replace(" ", ""))


def test_letters_that_cannot_be_printed_are_named(tmp_path):
    table = Table([Column("Name")], [["Tāne Pōtae"], ["Jose\u0301 Ωμέγα"], ["李 Wei"], ["שרה Levi"]])
    [warning] = write_report(report_of(table), tmp_path / "list.pdf")
    assert re.findall("“(.*?)”", warning) == ["李", "שרה"]
    assert {"Tāne Pōtae", "José Ωμέγα"} <= set(pdf_lines(tmp_path / "list.pdf"))
    assert write_report(report_of(players(2)), tmp_path / "list.pdf") == []


def test_excel_keeps_values_and_shows_them_by_format(tmp_path):
    cases = [
        (Column("Place", "number"), Shown(2, "2="), 2, '0"=";-0"="'),
        (Column("Name"), Shown("Kiri", "Kiri (withdrawn)"), "Kiri", '@" (withdrawn)"'),
        (Column("Change", "signed"), -12, -12, "+0;-0;0"),
        (Column("Expected", "number", 2), 3.14159, 3.14159, "0.00"),
        (Column("Wins", "wins"), 3.5, 3.5, "General"),
        (Column("Chance", "percent", 1), 0.25, 0.25, "0.0%"),
        (Column("Slim", "percent"), Shown(0.001, "<1%"), 0.001, '"<1%";"<1%"'),
        (Column("Date", "date"), dt.date(2026, 3, 7), dt.datetime(2026, 3, 7), "d mmm yyyy"),
        (Column("Unknown", "number"), float("nan"), None, "0"),
    ]
    table = Table([Column("Grade", only="csv"), *(case[0] for case in cases)], [["A", *(case[1] for case in cases)]])
    sheet = load_workbook(written(tmp_path, report_of(table), ".xlsx")).active
    assert [cell.value for cell in sheet[3]] == [case[0].heading for case in cases]
    assert [(cell.value, cell.number_format) for cell in sheet[4]] == [case[2:] for case in cases]


def test_excel_has_a_sheet_a_table_frozen_and_set_up_to_print(tmp_path):
    report = report_of(players(3, "Grade A, after round 5, 2 results outstanding"), *[players(2, "B/C: [x]?")] * 2)
    path = written(tmp_path, report, ".xlsx", "Letter")
    book = load_workbook(path)
    assert book.sheetnames == ["Grade A", "B C x", "B C x 2"]
    for sheet in book:
        assert (sheet["B4"].value, sheet.freeze_panes, sheet.print_title_rows) == ("Name", "A5", "$1:$4")
        assert (sheet.page_setup.paperSize, sheet.page_setup.fitToHeight) == (1, 0)
        assert sheet.sheet_properties.pageSetUpPr.fitToPage and "&P" in sheet.oddFooter.right.text
    assert [row["Rating"] for row in xlsx_rows(path)] == [1999, 1998, 1997, 1999, 1998, 1999, 1998]


def test_very_many_tables_share_a_sheet(tmp_path):
    path = written(tmp_path, report_of(*(players(3, f"Player {n}") for n in range(40))), ".xlsx")
    assert load_workbook(path).sheetnames == ["Ratings"]
    assert len(xlsx_rows(path)) == 120


def test_text_stays_text_in_every_format(tmp_path):
    names = [*ODD_NAMES, "Wolfeschlegelsteinhausenbergerdorff" * 3]
    sections = [Table([Column("Name"), Column(name)], [[name, 1]], name, [name], name) for name in names]
    sections += [Chart(name, Column(name), Column(name), [Series(name, [name], [1], "bars")]) for name in names]
    sections += [Diagram("Boxes", names, [Node(n, 0, name) for n, name in enumerate(names)])]
    report = Report(names[0], names[1], sections, names)

    assert set(ODD_NAMES) <= set(pdf_lines(written(tmp_path, report, ".pdf")))
    cells = [cell for sheet in load_workbook(written(tmp_path, report, ".xlsx")) for row in sheet for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"} and set(names) <= {cell.value for cell in cells}
    page = written(tmp_path, report, ".html").read_text(encoding="utf-8")
    assert "<b>" not in page and "<img" not in page
    assert all(f">{html.escape(name)}</td>" in page for name in names)
    rows = read_csv(written(tmp_path, report_of(Table([Column("Name")], [[name] for name in names])), ".csv"))
    assert [row["Name"] for row in rows] == ["'=1+1", *names[1:6], "'+64", *names[7:]]


@pytest.mark.parametrize("suffix", FORMATS)
def test_control_codes_and_broken_letters_spoil_no_file(tmp_path, suffix):
    name = "Ana\0\x0b\ufffe\ud800Bell"
    path = written(tmp_path, Report(name, name, [Table([Column("Name"), Column(name)], [[name, 1]], name)]), suffix)
    read = {".pdf": pdf_lines, ".xlsx": xlsx_rows}.get(suffix, lambda path: path.read_text(encoding="utf-8"))
    assert re.search("Ana +Bell", str(read(path)))


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("sections", [[], [Table([], [])], [players(0)], [Diagram("None", [], [])]])
def test_a_report_with_nothing_in_it_is_still_a_file(tmp_path, suffix, sections):
    assert written(tmp_path, report_of(*sections), suffix).stat().st_size > 0


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(
    ("module", "step", "error", "words"),
    [
        ("pathlib.Path", "replace", PermissionError(errno.EACCES, "In use"), "open in another program, such as Excel"),
        ("os", "fsync", OSError(errno.ENOSPC, "No space"), "the disk is full"),
    ],
)
def test_a_failed_save_says_why_and_leaves_the_old_file(tmp_path, monkeypatch, suffix, module, step, error, words):
    def fail(*_):
        raise error

    (path := tmp_path / f"old{suffix}").write_text("old")
    monkeypatch.setattr(f"{module}.{step}", fail)
    with pytest.raises(Refusal, match=words):
        write_report(report_of(players(3)), path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


@pytest.mark.parametrize("suffix", [".pdf", ".xlsx"])
def test_cancelling_writes_nothing(tmp_path, suffix):
    def cancel(share):
        if share > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        write_report(report_of(players(500)), Path(tmp_path, f"list{suffix}"), progress=cancel)
    assert not list(tmp_path.iterdir())


def test_a_web_page_links_names_and_needs_no_other_file():
    table = Table(COLUMNS, players(2).rows, keys=[7, 8], opens="player")
    page = web_page(report_of(table), [("A & B", 'a".html')], lambda opens, key: f"{opens}-7.html" * (key == 7), 30)
    assert re.findall(r'<a href="(.*?)">(.*?)</a>', page) == [
        ("a&quot;.html", "A &amp; B"),
        ("player-7.html", "Māia 1"),
    ]
    assert '<meta http-equiv="refresh" content="30">' in page
    assert not re.search(r"<script|src=|url\(|https?:|refresh", web_page(report_of(table)))
