"""The colours and fonts of the chart being drawn: from its theme, else matplotlib's style, else Goalmouth's.

The default colours are Okabe and Ito's, which colour-blind readers can tell apart.
"""

import functools
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, ParamSpec

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap, to_hex, to_rgb, to_rgba
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType

from goalmouth.data.names import fold
from goalmouth.plots.theme import Theme, ThemeLike, as_theme, hex_colour
from goalmouth.plots.words import speaking

# Past this many marks, an SVG file holds them as one image.
MAX_VECTOR_MARKS = 1500
_FONT_SIZE = 10.5
_WHITE, _DARK, _DARK_TEXT, _LIGHT_TEXT = "#ffffff", "#121a23", "#1b2530", "#f1f4f7"
_ON_LIGHT = ("#0072b2", "#d55e00", "#009e73", "#e69f00")
_ON_DARK = ("#56b4e9", "#f08a3c", "#2fc79c", "#f0e442")
# For scripts that the chosen font lacks.
_FALLBACK_FONTS = ("DejaVu Sans", "Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic")
# The least contrast with the background for a mark, and the least distance in RGB between two teams.
_MARK_CONTRAST, _TEAM_DISTANCE = 2.0, 0.45


@dataclass(frozen=True)
class Style:
    """What a chart draws with.

    Attributes:
        page: The colour around the axes.
        background: The colour inside the axes.
        first: Blue by default, for the home side and for ordinary marks.
        second: Orange by default, for the away side, goals and whatever is picked out.
        scale: The size of text, as a multiple of the default. Room for text grows with it.
    """

    theme: Theme
    page: str
    background: str
    text: str
    grid: str
    first: str
    second: str
    third: str
    fourth: str
    scale: float

    @property
    def muted(self) -> str:
        return self.tint(0.72)

    @property
    def grey(self) -> str:
        return self.tint(0.4)

    @property
    def faint(self) -> str:
        return self.tint(0.11)

    @property
    def small_font(self) -> float:
        return 10 * self.scale

    def tint(self, share: float) -> str:
        """The colour this far from the background to the text."""
        return _mix(self.background, self.text, share)

    def blend(self, colour: str, share: float) -> str:
        """The colour this far from the background to another."""
        return _mix(self.background, colour, share)

    def shades(self, colour: str) -> Colormap:
        """From the background, through the colour, towards the text."""
        steps = [self.background, _mix(self.background, colour, 0.45), colour, _mix(colour, self.text, 0.6)]
        return LinearSegmentedColormap.from_list("shades", steps)

    def text_on(self, colour: ColorType) -> str:
        """The colour of text that can be read on this one."""
        return max(self.text, self.background, key=lambda text: contrast(text, colour))

    def legible(self, colour: str, least: float = 4.0) -> str:
        """The colour, moved towards that of the text until it has this contrast with the background."""
        steps = (_mix(colour, self.text, share / 20) for share in range(21))
        return next((step for step in steps if contrast(step, self.background) >= least), self.text)

    def team(self, name: str | None, otherwise: str) -> str:
        """The theme's colour for a team. "Arsenal" also serves for "Arsenal WFC", unless that has its own."""
        whole = f" {fold(name or '')} "
        found = [key for key in self.theme.team_colours if f" {fold(key)} " in whole]
        if not found:
            return otherwise
        return self.legible(hex_colour(self.theme.team_colours[max(found, key=len)]), _MARK_CONTRAST)

    def sides(self, home: str | None, away: str | None) -> tuple[str, str]:
        """The colours of two teams. If they clash, the one with no colour changes, or else the away side."""
        own = self.team(home, ""), self.team(away, "")
        if not any(own):
            return self.first, self.second
        if not own[0]:
            return self.apart_from(own[1], self.first), own[1]
        return own[0], self.apart_from(own[0], own[1] or self.second)

    def apart_from(self, taken: str, wanted: str) -> str:
        """The wanted colour, or another if it could be mistaken for the one that is taken."""
        choices = (wanted, self.second, self.first)
        return next(
            (each for each in choices if math.dist(to_rgb(each), to_rgb(taken)) > _TEAM_DISTANCE), self.text
        )


_style: ContextVar[Style] = ContextVar("style")
_default_theme: ContextVar[Theme | None] = ContextVar("default_theme", default=None)
_P = ParamSpec("_P")


def current_style() -> Style:
    """The style of the chart being drawn."""
    return _style.get()


def chart(draw: Callable[_P, Axes]) -> Callable[_P, Axes]:
    """Apply a chart's ``theme`` keyword while it is drawn, and leave matplotlib's settings as they were."""

    @functools.wraps(draw)
    def themed(*arguments: _P.args, **options: _P.kwargs) -> Axes:
        given: dict[str, Any] = options
        theme = as_theme(given.get("theme") or _default_theme.get())
        style = _resolve(theme, given.get("ax"))
        token = _style.set(style)
        try:
            with mpl.rc_context(_rc_params(style)), speaking(theme.all_words(), theme.names):
                return draw(*arguments, **options)
        finally:
            _style.reset(token)

    return themed


@contextmanager
def default_theme(theme: ThemeLike) -> Iterator[None]:
    """Give this theme to the charts that are not passed one."""
    token = _default_theme.set(as_theme(theme))
    try:
        yield
    finally:
        _default_theme.reset(token)


def legend_marker(
    label: str, colour: str, *, size: float = 8, filled: bool = True, marker: str = "o"
) -> Line2D:
    """A legend entry for a kind of point."""
    face = colour if filled else "none"
    return Line2D([], [], ls="", marker=marker, ms=size, mfc=face, mec=colour, label=label)


def contrast(one: ColorType, other: ColorType) -> float:
    """The contrast ratio of the Web Content Accessibility Guidelines, from 1 to 21."""
    rgb = np.array([to_rgb(one), to_rgb(other)])
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    darker, lighter = sorted(linear @ [0.2126, 0.7152, 0.0722] + 0.05)
    return float(lighter / darker)


def _mix(one: str, other: str, share: float) -> str:
    red, green, blue = (a + (b - a) * share for a, b in zip(to_rgb(one), to_rgb(other), strict=True))
    return to_hex((red, green, blue))


def _users(key: Any) -> Any:
    """A setting of matplotlib's, if the user or a style has changed it."""
    return mpl.rcParams[key] if mpl.rcParams[key] != mpl.rcParamsDefault[key] else None


def _solid(colour: ColorType | None) -> str | None:
    return to_hex(colour) if colour is not None and to_rgba(colour)[3] else None


def _resolve(theme: Theme, ax: Axes | None) -> Style:
    text = grid = cycle = None
    if theme.background or theme.dark:
        page = background = hex_colour(theme.background or _DARK)
    else:
        around = _users("figure.facecolor")
        if ax is not None:
            around = _solid(ax.figure.get_facecolor()) or ax.figure.figure.get_facecolor()
        page = _solid(around) or _WHITE
        background = _solid(_users("axes.facecolor") if ax is None else ax.get_facecolor()) or page
        # Text is written both inside and around the axes, so one colour must do for both.
        background = background if contrast(background, page) < 3 else page
        text, grid, cycle = (
            _solid(_users("text.color")),
            _solid(_users("grid.color")),
            _users("axes.prop_cycle"),
        )
    dark = contrast(background, _LIGHT_TEXT) > contrast(background, _DARK_TEXT)
    if theme.text_colour or not text or contrast(text, background) < 3:
        text = hex_colour(theme.text_colour or (_LIGHT_TEXT if dark else _DARK_TEXT))
    others = [*(cycle.by_key().get("color", []) if cycle else []), *(_ON_DARK if dark else _ON_LIGHT)]
    first, second, third, fourth, *_ = (
        *map(hex_colour, theme.colours),
        *map(to_hex, others[len(theme.colours) :]),
    )
    grid = _mix(background, grid, 0.3 if contrast(grid, background) > 3 else 1) if grid else None
    scale = (theme.font_size or _users("font.size") or _FONT_SIZE) / _FONT_SIZE
    return Style(
        theme,
        page,
        background,
        text,
        grid or _mix(background, text, 0.11),
        first,
        second,
        third,
        fourth,
        scale,
    )


def _rc_params(style: Style) -> dict[Any, Any]:
    # A family such as "serif" is looked up now, as the figure may be saved after its style has ended.
    family = style.theme.font_family
    font = get_font(findfont(FontProperties(family=[family] if family else None))).family_name
    installed = {each.name for each in fontManager.ttflist}
    return {
        "font.family": [
            *dict.fromkeys([font, *(name for name in _FALLBACK_FONTS if name in installed)]),
            "sans-serif",
        ],
        "font.size": _FONT_SIZE * style.scale,
        "text.color": style.text,
        "text.parse_math": False,
        "text.usetex": False,
        "axes.formatter.use_mathtext": False,
    }
