"""A figure for a web page, in the page's own light or dark inks."""

from html import escape

from tdapp.reports.figures.layout import Figure, scene_of
from tdapp.reports.figures.marks import Line, Mark, Scene, Text
from tdapp.reports.model import Chart, printable
from tdapp.reports.typeface import regular  # wider than browsers' usual fonts, so their text fits too

_MOST_TIPS = 400


def as_svg(figure: Figure) -> str:
    """A chart is laid out twice, for a desk and for a phone, since shrinking it would shrink its text."""
    name = escape(printable(figure.heading))
    wide = scene_of(figure, 860, 13, regular)
    if not isinstance(figure, Chart):
        return _svg(wide, name, "diagram", "")
    spots = [spot for group in wide.spots for spot in group]
    tips = "".join(
        f'<circle cx="{x:.0f}" cy="{y:.0f}" r="7"><title>{escape(printable(words()))}</title></circle>'
        for x, y, words in (spots if len(spots) <= _MOST_TIPS else ())
    )
    return _svg(wide, name, "desk", tips) + _svg(scene_of(figure, 360, 12, regular), name, "phone", "")


def _svg(scene: Scene, name: str, kind: str, tips: str) -> str:
    size = f'width="{scene.width:.0f}" viewBox="0 0 {scene.width:.0f} {scene.height:.0f}"'
    return f'<svg class="{kind}" role="img" aria-label="{name}" {size}>{"".join(map(_mark, scene.marks))}{tips}</svg>'


def _mark(mark: Mark) -> str:
    ink = f"var(--{mark.ink})"
    if isinstance(mark, Text):
        place = f'x="{mark.x:.1f}" y="{mark.y:.1f}" text-anchor="{mark.anchor}"'
        return f'<text {place} font-size="{mark.size:g}" fill="{ink}">{escape(mark.text)}</text>'
    points = " ".join([f"{x:.1f},{y:.1f}" for x, y in mark.points])
    if isinstance(mark, Line):
        dashes = " ".join(f"{length * mark.width:.1f}" for length in mark.dashes)
        dashes = dashes and f' stroke-dasharray="{dashes}"'
        return f'<polyline points="{points}" stroke="{ink}" stroke-width="{mark.width:.1f}"{dashes}/>'
    return f'<polygon points="{points}" fill="{ink}" opacity="{mark.opacity:.2f}"/>'
