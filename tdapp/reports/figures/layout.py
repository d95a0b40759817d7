"""Either kind of figure, as a scene."""

from tdapp.reports.figures.charts import chart_scene
from tdapp.reports.figures.diagrams import diagram_scene
from tdapp.reports.figures.marks import Measure, Scene
from tdapp.reports.model import Chart, Diagram

Figure = Chart | Diagram


def scene_of(figure: Figure, width: float, size: float, measure: Measure, height: float | None = None) -> Scene:
    """The figure in type of this size. It is wider or taller than asked only where its text needs the room."""
    if isinstance(figure, Diagram):
        return diagram_scene(figure, width, size, measure)
    return chart_scene(figure, width, height or min(max(width * 0.44, 21 * size), 26 * size), size, measure)
