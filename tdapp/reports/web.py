"""A report as one web page that needs no other file, no script and no network."""

import html
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from tdapp.reports.figures.marks import DARK_INKS, LIGHT_INKS
from tdapp.reports.model import Report, Section, Table, printable, text_of

Link = Callable[[str, int], str | None]
"""The address of a row's page, from its table's `opens` and its key."""

_PROSE = 32  # letters in a cell, beyond which it may wrap


def _inks(inks: Mapping[str, str], stripe: str) -> str:
    return ":root{" + "".join(f"--{name}:{code};" for name, code in inks.items()) + f"--stripe:{stripe}}}"


_STYLE = (
    _inks(LIGHT_INKS, "#f4f4f0")
    + f"@media screen and (prefers-color-scheme:dark){{{_inks(DARK_INKS, '#202625')}}}"
    + """
html{color-scheme:light dark;-webkit-text-size-adjust:100%}
body{font:1rem/1.4 system-ui,sans-serif;color:var(--text);background:var(--paper);
max-width:72rem;margin:auto;padding:1rem}
h1,h2,p,nav{overflow-wrap:anywhere}h1{font-size:1.7rem;margin:.3rem 0 0}h2{font-size:1.2rem;margin:1.8rem 0 .3rem}
p{margin:.35rem 0}.note{color:var(--quiet);font-size:.9rem}a{color:var(--0)}
nav{display:flex;flex-wrap:wrap;gap:.4rem;margin-bottom:1rem}
nav a{padding:.5rem .8rem;border:1px solid var(--line);border-radius:.4rem;text-decoration:none}
.scroll{overflow-x:auto;margin:.5rem 0}
table{border-spacing:0;min-width:min(100%,36rem);font-variant-numeric:tabular-nums}
th,td{padding:.35rem .6rem;text-align:right;background:var(--paper)}td{white-space:pre}
th{font-size:.85rem;vertical-align:bottom;border-bottom:2px solid var(--quiet)}
tr:nth-child(even) td{background:var(--stripe)}.t{text-align:left}.who{position:sticky;left:0}
.long{white-space:pre-line;overflow-wrap:anywhere;min-width:12rem}.wall table{font-size:1.4rem}
.form table{width:100%;border-collapse:collapse}.form td{height:1.8rem;border:1px solid var(--quiet)}
.form{break-inside:avoid}
svg{display:block;overflow:visible}polyline{fill:none;stroke-linejoin:round}circle{fill:transparent}
.desk{max-width:100%}.phone{display:none;width:100%}
@media screen and (max-width:40rem){body{padding:.6rem}th,td{padding:.4rem .3rem}table,.wall table{font-size:.9rem}
th{font-size:.75rem}td.t{white-space:normal}td.who{overflow-wrap:anywhere;min-width:6.5rem}nav a{padding:.4rem .6rem}
.desk{display:none}.phone{display:block}}
@media print{nav{display:none}body{font-size:10pt;padding:0}.scroll{overflow:visible}svg{max-width:100%}
td{white-space:pre-line}h2{break-after:avoid}tr{break-inside:avoid}section+.page{break-before:page}}
"""
)


def web_page(
    report: Report, nav: Sequence[tuple[str, str]] = (), link: Link | None = None, refresh_seconds: int = 0
) -> str:
    """`nav` is the (text, address) of each link along the top."""
    links = "".join(f'<a href="{_safe(address)}">{_safe(text)}</a>' for text, address in nav)
    lines = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="refresh" content="{refresh_seconds}">' if refresh_seconds else "",
        f"<title>{_safe(' · '.join(filter(None, [report.title, report.subtitle])))}</title>",
        f'<link rel="icon" href="data:,">\n<style>{_STYLE}</style>\n</head>\n<body>',
        links and f"<nav>{links}</nav>",
        f"<main>\n<h1>{_safe(report.title)}</h1>",
        *_paragraphs([report.subtitle]),
        *_paragraphs(report.notes, "note"),
        *(line for section in report.sections for line in _section(section, report.title, link)),
        "</main>\n</body>\n</html>\n",
    ]
    return "\n".join(filter(None, lines))


def _safe(text: str) -> str:
    return html.escape(printable(text))


def _classes(*names: str) -> str:
    return f' class="{" ".join(filter(None, names))}"' if any(names) else ""


def _paragraphs(texts: Iterable[str], kind: str = "") -> list[str]:
    return [f"<p{_classes(kind)}>{_safe(text)}</p>" for text in texts if text]


def _section(section: Section, title: str, link: Link | None) -> Iterator[str]:
    if isinstance(section, Table):
        yield f"<section{_classes(section.look, 'page' * section.new_page)}>"
        body = "\n".join(_table(section, link)) if section.rows else ""
    else:
        from tdapp.reports.figures.svg import as_svg

        yield "<section>"
        body = as_svg(section)
    yield section.heading and f"<h2>{_safe(section.heading)}</h2>"
    yield from _paragraphs([section.lead])
    name = _safe(section.heading or title)
    yield body and f'<div class="scroll" role="group" aria-label="{name}" tabindex="0">{body}</div>'
    yield from _paragraphs(section.notes, "note")
    yield "</section>"


def _table(table: Table, link: Link | None) -> Iterator[str]:
    shown, who = [(n, table.columns[n]) for n in table.readable()], table.naming() - 1
    kinds = [("t" * (column.style == "text"), "who" * (at == who)) for at, (_, column) in enumerate(shown)]
    usual, long = [_classes(*kind) for kind in kinds], [_classes(*kind, "long") for kind in kinds]
    headings = "".join(f'<th scope="col"{usual[at]}>{_safe(c.heading)}</th>' for at, (_, c) in enumerate(shown))
    yield f"<table>\n<thead><tr>{headings}</tr></thead>\n<tbody>"
    # The link goes on the name of whatever the row opens.
    named = ("Tournament", "Event") if table.opens == "tournament" else ("Name", "Player", "Opponent")
    linked = next((at for at, (_, column) in enumerate(shown) if column.heading in named), who)
    for number, row in enumerate(table.rows):
        texts = [text_of(row[n], column) for n, column in shown]
        cells = list(map(_safe, texts))
        opens = link and table.opens and number < len(table.keys) and texts[linked]
        if link and opens and (address := link(table.opens, table.keys[number])):
            cells[linked] = f'<a href="{_safe(address)}">{cells[linked]}</a>'
        tags = [(long if len(text) > _PROSE else usual)[at] for at, text in enumerate(texts)]
        yield "<tr>" + "".join([f"<td{tag}>{cell}</td>" for tag, cell in zip(tags, cells, strict=True)]) + "</tr>"
    yield "</tbody>\n</table>"
