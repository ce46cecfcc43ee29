"""The one look of every chart. The colours are Okabe and Ito's, which colour-blind readers can tell apart."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib as mpl
from matplotlib.colors import Colormap, LinearSegmentedColormap
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D

BLUE, ORANGE, GREEN, YELLOW = "#0072B2", "#D55E00", "#009E73", "#E69F00"
INK, MUTED, GREY, FAINT, PAPER = "#1B2530", "#56626E", "#A3ADB7", "#E4E8EC", "#FFFFFF"
BLUES = LinearSegmentedColormap.from_list("blues", [PAPER, "#8CC3E6", BLUE, "#06395C"])
ORANGES = LinearSegmentedColormap.from_list("oranges", [PAPER, "#F5B987", "#C25200", "#6E2C00"])
SMALL = 9.5
# Past this many marks, an SVG file holds them as one image.
MOST_VECTOR_MARKS = 1500

# For scripts that matplotlib's own font lacks.
_OTHER_FONTS = ("Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic")


@cache
def _settings() -> dict[Any, Any]:
    installed = {font.name for font in fontManager.ttflist}
    return {
        "font.family": ["DejaVu Sans", *(name for name in _OTHER_FONTS if name in installed), "sans-serif"],
        "font.size": 10.5,
        "text.color": INK,
        "text.parse_math": False,
        "text.usetex": False,
        "axes.labelcolor": MUTED,
        "axes.labelsize": 10.5,
        "axes.labelpad": 6,
        "svg.fonttype": "none",
        "svg.hashsalt": "goalmouth",
    }


@contextmanager
def themed() -> Iterator[None]:
    """Apply the theme for the length of one call, and leave matplotlib's settings as they were."""
    with mpl.rc_context(_settings()):
        yield


def dot(label: str, colour: str, *, size: float = 8, filled: bool = True, marker: str = "o") -> Line2D:
    """A legend entry for a kind of point."""
    face = colour if filled else "none"
    return Line2D([], [], ls="", marker=marker, ms=size, mfc=face, mec=colour, label=label)


def ink_on(ramp: Colormap, share: float) -> str:
    """The colour of text that can be read on a shade of the ramp."""
    red, green, blue, _ = ramp(share)
    return PAPER if 0.3 * red + 0.59 * green + 0.11 * blue < 0.52 else INK
