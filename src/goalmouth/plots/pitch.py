"""mplsoccer's pitches, in Goalmouth's metres. It is slow to import, so only drawing one loads it."""

from functools import lru_cache
from typing import Any

from matplotlib.axes import Axes

from goalmouth.data.pitch import CENTRE_Y, PITCH_LENGTH, PITCH_WIDTH
from goalmouth.plots.layout import styled_axes
from goalmouth.plots.style import current_style

_EDGE = 1.5


def attacking_end(ax: Axes | None, nearest_x: float, half_width: float = CENTRE_Y) -> Axes:
    """The pitch from ``nearest_x`` on, with the goal at the top. Draw on it at ``(y, x)``.

    The horizontal axis runs backwards, which puts the attacker's left on the reader's left.
    """
    ax = _draw_pitch(ax, vertical=True)
    ax.set_xlim(CENTRE_Y + half_width + _EDGE, CENTRE_Y - half_width - _EDGE)
    ax.set_ylim(nearest_x - _EDGE, PITCH_LENGTH + 2.5)
    return ax


def whole_pitch(ax: Axes | None) -> Axes:
    """The pitch from the side. Draw on it at ``(x, y)``."""
    ax = _draw_pitch(ax, vertical=False)
    ax.set(xlim=(-2.5, PITCH_LENGTH + 2.5), ylim=(-_EDGE, PITCH_WIDTH + _EDGE))
    return ax


def pitch(*, vertical: bool) -> Any:
    """The pitch behind `attacking_end` or `whole_pitch`. Its methods take ``(x, y)`` either way."""
    style = current_style()
    return _pitch(vertical, style.background, style.grey)


@lru_cache(8)
def _pitch(vertical: bool, background: str, lines: str) -> Any:
    from mplsoccer import Pitch, VerticalPitch

    return (VerticalPitch if vertical else Pitch)(
        pitch_type="custom",
        pitch_length=PITCH_LENGTH,
        pitch_width=PITCH_WIDTH,
        pitch_color=background,
        line_color=lines,
        linewidth=0.9,
        line_zorder=1.5,
        goal_type="box",
        spot_scale=0.001,
    )


def _draw_pitch(ax: Axes | None, *, vertical: bool) -> Axes:
    ax = styled_axes(ax, height=280, grid="")
    pitch(vertical=vertical).draw(ax=ax)
    ax.set_axis_off()
    ax.set_aspect("equal")
    return ax
