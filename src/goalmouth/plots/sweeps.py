"""A model's xG for synthetic shots: sweeps of angle and distance, and the xG surface."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.colors import to_hex

from goalmouth.data.dataset import BodyPart
from goalmouth.data.pitch import PITCH_LENGTH
from goalmouth.evaluation import probes
from goalmouth.models.loading import ModelLike, load_model
from goalmouth.models.model import Model
from goalmouth.plots import wording
from goalmouth.plots.caption import caption
from goalmouth.plots.layout import styled_axes
from goalmouth.plots.pitch import attacking_end
from goalmouth.plots.style import chart, current_style, legend_marker
from goalmouth.plots.theme import ThemeLike
from goalmouth.plots.words import number, say, term

_LEVELS = [0.02, 0.05, 0.1, 0.2, 0.3, 0.5]


@chart
def angle_sweep(model: ModelLike = "default", *, theme: ThemeLike = None, ax: Axes | None = None) -> Axes:
    """xG along an arc around the goal, for each body part.

    Args:
        model: A shipped model's name, a model file or a `Model`.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    model = load_model(model)
    ax = _sweep(ax, probes.angle_sweep(model), "angle")
    ax.set_xticks(range(30, 151, 30), [f"{angle}°" for angle in range(30, 151, 30)])
    ax.set_xlabel(say("angle_sweep.x"))
    subtitle = wording.sentences(say("angle_sweep.subtitle"))
    return caption(ax, say("angle_sweep.title"), subtitle, _source(model), list(ax.lines))


@chart
def distance_sweep(model: ModelLike = "default", *, theme: ThemeLike = None, ax: Axes | None = None) -> Axes:
    """xG straight out from the goal, for each body part.

    Args:
        model: A shipped model's name, a model file or a `Model`.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    model = load_model(model)
    ax = _sweep(ax, probes.distance_sweep(model), "distance")
    ax.set_xlabel(say("distance_sweep.x"))
    subtitle = wording.sentences(say("distance_sweep.subtitle"))
    return caption(ax, say("distance_sweep.title"), subtitle, _source(model), list(ax.lines))


@chart
def surface(
    model: ModelLike = "default",
    *,
    body_part: BodyPart = "right_foot",
    theme: ThemeLike = None,
    ax: Axes | None = None,
) -> Axes:
    """The xG of a shot from everywhere near the goal.

    Args:
        model: A shipped model's name, a model file or a `Model`.
        body_part: What the ball is struck with.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    model = load_model(model)
    grid = probes.surface(model, body_part=body_part).sort("x", "y")
    along, across = (grid[axis].unique().sort().to_numpy() for axis in "xy")
    xg = grid["xg"].to_numpy().reshape(len(along), len(across))
    # The last row of samples is repeated, so that the contours reach the goal line.
    along, xg = np.r_[along, PITCH_LENGTH], np.r_[xg, xg[-1:]]
    ax = attacking_end(ax, 70)
    colormap = style.shades(style.first)
    shades = [colormap((band + 1) / len(_LEVELS) * 0.95 - 0.05) for band in range(len(_LEVELS))]
    ax.contourf(across, along, xg, [*_LEVELS, 1], colors=shades)
    names = [*map(number, _LEVELS[:-1]), say("surface.highest", xg=number(_LEVELS[-1]))]
    legend = [
        legend_marker(name, to_hex(shade), size=11, marker="s")
        for name, shade in zip(names, shades, strict=True)
    ]
    subtitle = wording.sentences(say("surface.subtitle", body_part=term(body_part)))
    return caption(ax, say("surface.title"), subtitle, _source(model), legend)


def _sweep(ax: Axes | None, table: pl.DataFrame, along: str) -> Axes:
    style = current_style()
    ax = styled_axes(ax)
    parts = table.partition_by("body_part")
    lines = [(style.first, "-"), (style.second, "--"), (style.third, "-."), (style.muted, ":")]
    for part, (colour, dashes) in zip(parts, lines, strict=False):
        name = wording.capitalised(term(part["body_part"][0]))
        ax.plot(part[along], part["xg"], dashes, color=colour, linewidth=2.2, label=name)
    ax.margins(x=0)
    ax.set(ylim=(0, None), ylabel=term("xg"))
    return ax


def _source(model: Model) -> str:
    return wording.credit(say("credit.what_if"), model.name)
