"""The figure and axes that a chart is drawn on."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import Formatter, ScalarFormatter

from goalmouth.errors import OptionError
from goalmouth.plots.style import current_style
from goalmouth.plots.wording import printable
from goalmouth.plots.words import language, say

# Widths in points. Across a phone of 390 px, the smallest type of a narrow chart is over 11 px.
WIDE, NARROW = 486, 340
# About what the title, legend and source line take of a figure's height.
_CAPTIONS = 150
LEAST_ROOM = 40
_LABEL, _NARROW_LABEL = 26, 18
OWN_AXES, FIXED_SIZE = "goalmouth", "goalmouth-fixed-size"
_offscreen = ContextVar("offscreen", default=False)
_width = ContextVar("width", default=WIDE)


def page_width() -> float:
    """The width of a new figure, in points."""
    return _width.get()


def is_narrow() -> bool:
    """Whether there is little room across for text of this size."""
    return _width.get() / current_style().scale < 400


@contextmanager
def narrow() -> Iterator[None]:
    """Lay new figures out for a phone."""
    token = _width.set(NARROW)
    try:
        yield
    finally:
        _width.reset(token)


@contextmanager
def offscreen() -> Iterator[None]:
    """Make new figures without pyplot, so that no backend is chosen and no window opens."""
    token = _offscreen.set(True)
    try:
        yield
    finally:
        _offscreen.reset(token)


def short_label(name: object) -> str:
    """A name narrow enough to label a marker, on two lines if it is long."""
    text, width = printable(name or say("name.unnamed")), _NARROW_LABEL if is_narrow() else _LABEL
    # A single long word is kept whole if a wide chart would keep it so.
    longest = min(max(map(len, text.split()), default=0), _LABEL)
    return textwrap.fill(text, max(width, longest), max_lines=2, placeholder="…")


def styled_axes(
    ax: Axes | None,
    *,
    height: float = 240,
    grid: Literal["x", "y", "both", ""] = "y",
    pixels: tuple[int, int] | None = None,
) -> Axes:
    """The given axes in the chart's style, or new ones with room for ``height`` points at the default font.

    ``pixels`` is the size of a new figure if the theme gives none. Without either, `caption` fits the figure
    around the axes.
    """
    style = current_style()
    if ax is None:
        ax = _new_axes(height, style.theme.pixels or pixels)
    elif style.theme.dark or style.theme.background:
        ax.figure.set_facecolor(style.page)
    ax.set_facecolor(style.background)
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.spines["bottom"].set_color(style.grey)
    fonts = mpl.rcParams["font.family"]
    ax.tick_params(length=0, pad=7, labelcolor=style.muted, labelsize=style.small_font, labelfontfamily=fonts)
    for axis in (ax.xaxis, ax.yaxis):
        axis.label.set(color=style.muted, size=mpl.rcParams["font.size"], family=fonts, parse_math=False)
        axis.labelpad = 6
        axis.set_major_formatter(_Numbers())
    ax.set_axisbelow(True)
    ax.grid(False)
    if grid:
        ax.grid(True, axis=grid, color=style.grid, linewidth=0.8)
    return ax


def check_room(points: float) -> None:
    """Refuse a picture of fixed size in which the words leave the chart only this height."""
    if points < LEAST_ROOM:
        raise OptionError(
            "The words leave no room for the chart. Shorten them, or use a smaller font or a taller size."
        )


def figure_of(ax: Axes) -> Figure:
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure


class Percentages(Formatter):
    """Ticks for shares, in the chart's language."""

    def __init__(self, decimals: int = 0) -> None:
        self._language, self._decimals = language(), decimals

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self._language.percent(x, self._decimals)


class _Numbers(ScalarFormatter):
    """Ticks are written when the figure is shown, so this keeps the language that the chart was drawn in."""

    def __init__(self) -> None:
        super().__init__(useOffset=False, useLocale=False, useMathText=False)
        self._language = language()

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self._language.punctuate(super().__call__(x, pos))


def _new_axes(height: float, pixels: tuple[int, int] | None) -> Axes:
    style, width, dpi = current_style(), float(_width.get()), None
    if pixels:
        # The page takes the picture's shape, and is the smallest that holds the chart at the default font.
        width = max(width, (height + _CAPTIONS) * pixels[0] / pixels[1])
        dpi = 72 * pixels[0] / width
        # The canvas rounds down to whole pixels.
        size = ((pixels[0] + 0.01) / dpi, (pixels[1] + 0.01) / dpi)
    else:
        size = (width / 72, height * style.scale / 72)
    if _offscreen.get():
        figure = FigureCanvasAgg(Figure(size, dpi, facecolor=style.page)).figure
    else:
        from matplotlib import pyplot

        figure = pyplot.figure(figsize=size, dpi=dpi, facecolor=style.page)
    figure.set_layout_engine("none")
    if pixels:
        figure.set_gid(FIXED_SIZE)
    return figure.add_axes((0, 0, 1, 1), gid=OWN_AXES)
