"""The look that all plots share, and their way into a page as SVG."""

import io
import re
import warnings
from threading import Lock
from typing import TYPE_CHECKING, Any, TypeAlias

from pbntools.report.document import Plot

if TYPE_CHECKING:
    import matplotlib.axes
    import matplotlib.figure

# These are named in quotes so that matplotlib need not be loaded until something is drawn.
Canvas: TypeAlias = "matplotlib.figure.Figure"
Axes: TypeAlias = "matplotlib.axes.Axes"

INK, MUTED, GREY, RULE = "#1c2430", "#5f6b7a", "#c3cad4", "#e6e9ee"
BLUE, ORANGE = "#1a56b8", "#c2570c"
# Most colour-blind readers can tell these apart too.
SERIES = (BLUE, ORANGE, "#0f8a7a", "#8a4fb8", "#b08900", "#c23a6b", "#4aa3df", INK)

NARROW = 3.9  # Inches that fill a phone's screen with the lettering at its natural size.

# matplotlib's style belongs to the whole process.
_ONE_AT_A_TIME = Lock()
_STYLE: dict[Any, Any] = {
    "font.size": 9.5,
    "text.color": INK,
    "text.parse_math": False,  # A dollar sign in an event's name is only a dollar sign.
    "axes.edgecolor": GREY,
    "axes.labelcolor": MUTED,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "grid.color": RULE,
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": MUTED,
    "ytick.left": False,
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "svg.fonttype": "none",
}


def is_narrow(canvas: Canvas) -> bool:
    """Return whether this is the drawing for phones."""
    return canvas.get_figwidth() <= NARROW


def svg(figure: Plot, *, narrow: bool, salt: str) -> str:
    """Draw a plot as an element of a page. `salt` keeps its ids apart from other plots'."""
    import matplotlib.figure
    import matplotlib.style
    from matplotlib.rcsetup import cycler

    size = (NARROW, figure.narrow_height or figure.size[1]) if narrow else figure.size
    style = _STYLE | {"svg.hashsalt": salt, "axes.prop_cycle": cycler(color=SERIES)}
    drawing = io.StringIO()
    with _ONE_AT_A_TIME, matplotlib.style.context(["default", style]), warnings.catch_warnings():
        # The browser does the lettering, with fonts that matplotlib may lack.
        warnings.filterwarnings("ignore", message="Glyph .* missing")
        canvas = matplotlib.figure.Figure(figsize=size, layout="constrained")
        figure.draw(canvas)
        canvas.savefig(drawing, format="svg", transparent=True)
    return _for_a_page(drawing.getvalue())


def _for_a_page(document: str) -> str:
    """Strip an SVG file of what a page has already: a prologue, namespaces, styles and fonts."""
    element = document[document.index("<svg") :]
    element = re.sub(r"<metadata>.*?</metadata>|<style.*?</style>", "", element, flags=re.DOTALL)

    def tidy(tag: re.Match[str]) -> str:
        text = re.sub(r' xmlns(:\w+)?="[^"]*"|(?<=<g) id="[^"]*"', "", tag[0])
        text = re.sub(r"font-family: [^;\"]*;? ?", "", text)
        text = re.sub(r"(\.\d\d)\d+(?=[ \n\"])", r"\1", text) if text.startswith("<path") else text
        return re.sub(r"\s+", " ", text.replace("xlink:href", "href"))

    return re.sub(r">\s+<", "><", re.sub(r"<[^>]*>", tidy, element))
