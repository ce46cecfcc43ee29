"""How xG compares with what happened, and with the provider's."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from goalmouth.analysis import inputs
from goalmouth.analysis.locations import without_penalties
from goalmouth.errors import DataError
from goalmouth.evaluation.metrics import calibration_table
from goalmouth.plots import scope, wording
from goalmouth.plots.caption import caption
from goalmouth.plots.layout import Percentages, styled_axes
from goalmouth.plots.style import MAX_VECTOR_MARKS, chart, current_style, legend_marker
from goalmouth.plots.theme import ThemeLike
from goalmouth.plots.words import number, say
from goalmouth.readers.options import Source

_SHOTS_PER_BIN = 50


@chart
def against_provider(data: Source, *, theme: ThemeLike = None, ax: Axes | None = None) -> Axes:
    """Each shot's xG against the source's own.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    data = inputs.scored(data)
    shots = without_penalties(data.shots).drop_nulls("provider_xg")
    if not wording.has_two_opinions(data) or shots.height < 3:
        raise DataError("This needs two xG values for each shot: a model's, and the source's own.")
    ax = _diagonal_axes(ax, 1)
    size = float(np.clip(500 / shots.height**0.5, 4, 36))
    for scored, colour, alpha in ((False, style.first, 0.4), (True, style.second, 0.8)):
        some = shots.filter(pl.col("is_goal").fill_null(False) == scored)
        marks = ax.scatter(
            some["provider_xg"], some["xg"], size * (1 + 0.5 * scored), colour, marker="^" if scored else "o"
        )
        marks.set(alpha=alpha, linewidth=0, zorder=3, rasterized=shots.height > MAX_VECTOR_MARKS)
    ax.set(
        xlabel=say("against_provider.axis", name=wording.provider_name(data)),
        ylabel=say("against_provider.axis", name="Goalmouth"),
    )
    ours, theirs, pearson = shots.select(pl.sum("xg", "provider_xg"), r=pl.corr("xg", "provider_xg")).row(0)
    subtitle = wording.sentences(
        say("against_provider.totals", shots=shots.height, xg=number(ours, 1), provider_xg=number(theirs, 1)),
        say("against_provider.correlation", r=pearson) if np.isfinite(pearson) else None,
    )
    legend = (
        [
            legend_marker(say("legend.goal"), style.second, marker="^"),
            legend_marker(say("legend.no_goal"), style.first, size=7),
        ]
        if shots["is_goal"].any()
        else []
    )
    return caption(ax, say("against_provider.title"), subtitle, scope.source_line(data), legend)


@chart
def distributions(data: Source, *, theme: ThemeLike = None, ax: Axes | None = None) -> Axes:
    """The spread of xG over all shots, goals and other shots, beside the source's own where it has one.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    data = inputs.scored(data)
    shots = without_penalties(inputs.with_outcomes(data.shots))
    groups = {
        "filter.all": shots,
        "legend.goals": shots.filter("is_goal"),
        "legend.no_goal": shots.filter(is_goal=False),
    }
    both = wording.has_two_opinions(data) and not shots["provider_xg"].has_nulls()
    edges = np.linspace(0, 1, 26)
    ax = styled_axes(ax, height=270, grid="x")
    for baseline, (name, some) in zip((2, 1, 0), groups.items(), strict=True):
        counts = [np.histogram(some[column], edges)[0] for column in ["xg", "provider_xg"][: 1 + both]]
        heights = baseline + np.array(counts) / max(np.max(counts), 1) * 0.82
        ax.stairs(heights[0], edges, baseline=baseline, fill=True, color=style.first, alpha=0.75, linewidth=0)
        if both:
            ax.stairs(heights[1], edges, baseline=baseline, color=style.second, linewidth=1.6)
        ax.axhline(baseline, color=style.grey, linewidth=0.8)
        ax.text(0.985, baseline + 0.68, say(name), ha="right", weight="bold")
        figures = say("count.shots", count=0)
        if some.height:
            figures = say("distributions.mean", shots=some.height, xg=some["xg"].mean())
        ax.text(
            0.985,
            baseline + 0.5,
            figures,
            ha="right",
            color=style.muted,
            size=style.small_font,
        )
    ax.grid(False)
    ax.set(xlim=(0, 1), ylim=(0, 3), yticks=[], xlabel=say("distributions.x"))
    theirs = wording.capitalised(wording.provider_name(data))
    legend = [
        Patch(color=style.first, alpha=0.75, label="Goalmouth"),
        Line2D([], [], color=style.second, label=theirs),
    ]
    subtitle = wording.sentences(say("distributions.subtitle"))
    return caption(ax, say("distributions.title"), subtitle, scope.source_line(data), legend if both else [])


@chart
def calibration(data: Source, *, theme: ThemeLike = None, ax: Axes | None = None) -> Axes:
    """A reliability diagram: the share of shots scored against their mean xG, in bins of similar xG.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    data = inputs.scored(data)
    shots = without_penalties(inputs.with_outcomes(data.shots))
    bins = min(shots.height // _SHOTS_PER_BIN, 10)
    if bins < 3:
        raise DataError(f"Calibration needs {3 * _SHOTS_PER_BIN} or more shots, not {shots.height}.")
    table = calibration_table(shots["xg"].to_numpy(), shots["is_goal"].to_numpy(), bins=bins)
    ax = _diagonal_axes(ax, min(table.select(pl.max_horizontal("xg", "high").max()).item() * 1.08, 1))
    ax.vlines(table["xg"], table["low"], table["high"], color=style.first, linewidth=1.6, alpha=0.55)
    ax.plot(table["xg"], table["rate"], "o", ms=7.5, mfc=style.first, mec=style.background, clip_on=False)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(Percentages())
    ax.set(xlabel=say("calibration.x"), ylabel=say("calibration.y"))
    subtitle = wording.sentences(say("calibration.subtitle", shots=shots.height, groups=table.height))
    return caption(ax, say("calibration.title"), subtitle, scope.source_line(data))


def _diagonal_axes(ax: Axes | None, limit: float) -> Axes:
    style = current_style()
    ax = styled_axes(ax, height=300, grid="both")
    ax.plot([0, limit], [0, limit], color=style.muted, linewidth=0.9, linestyle=(0, (4, 3)))
    ax.set(xlim=(0, limit), ylim=(0, limit))
    return ax
