"""Pitch markings in Goalmouth's metres."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import NDArray

from goalmouth.data.pitch import CENTRE_Y, METRES, PITCH_LENGTH, PITCH_WIDTH
from goalmouth.plots.layout import styled_axes
from goalmouth.plots.style import current_style

_EDGE = 1.5
_CIRCLE_RADIUS, _SPOT_RADIUS, _GOAL_DEPTH = 9.15, 0.1, 2.0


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


def _draw_pitch(ax: Axes | None, *, vertical: bool) -> Axes:
    style, ax = current_style(), styled_axes(ax, height=280, grid="")
    lines = [Path(np.column_stack((z.imag, z.real) if vertical else (z.real, z.imag))) for z in _markings()]
    ax.add_artist(
        PathPatch(Path.make_compound_path(*lines), fill=False, color=style.grey, linewidth=0.9, zorder=1.5)
    )
    ax.set_axis_off()
    ax.set_aspect("equal")
    return ax


def _markings() -> list[NDArray[np.complex128]]:
    """Each line's points, as x + iy. One half of the pitch is the other turned round."""
    _, six_yards, spot, box = METRES.along[:4]
    goal, centre = CENTRE_Y * 1j, PITCH_LENGTH / 2 + CENTRE_Y * 1j
    # The touchlines and goal line, half the halfway line, then the penalty area, the goal area and the goal.
    outline = np.array([centre.real, 0, 2 * goal, centre + goal])
    half = [outline, np.array([centre, centre.real])]
    half += [
        np.array([0, depth, depth, 0]) + 1j * np.repeat([y, PITCH_WIDTH - y], 2)
        for depth, y in zip((box, six_yards, -_GOAL_DEPTH), METRES.across[1:4], strict=True)
    ]
    arcs = [
        (centre, _CIRCLE_RADIUS, np.pi / 2),
        (goal + spot, _CIRCLE_RADIUS, np.arccos((box - spot) / _CIRCLE_RADIUS)),
        (goal + spot, _SPOT_RADIUS, np.pi),
        (centre, _SPOT_RADIUS, np.pi / 2),
    ]
    half += [middle + radius * np.exp(1j * np.linspace(-angle, angle, 60)) for middle, radius, angle in arcs]
    return [*half, *(2 * centre - line for line in half)]
