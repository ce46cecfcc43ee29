"""Rolling form, of a team or of a player."""

import math

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from goalmouth.analysis import inputs
from goalmouth.analysis.form import form as rolling_form
from goalmouth.data.dataset import Dataset, Wanted
from goalmouth.errors import DataError
from goalmouth.plots import scope, wording, words
from goalmouth.plots.caption import caption
from goalmouth.plots.layout import is_narrow, styled_axes
from goalmouth.plots.style import chart, current_style, legend_marker
from goalmouth.plots.theme import ThemeLike
from goalmouth.plots.words import say
from goalmouth.readers.options import Source

# A rate over fewer minutes than this is one shot's doing.
_FEWEST_MINUTES = 90


@chart
def form(
    data: Source,
    team: Wanted = None,
    *,
    player: Wanted = None,
    window: int = 5,
    theme: ThemeLike = None,
    ax: Axes | None = None,
) -> Axes:
    """A team's xG for and against, or a player's xG and xG assisted, averaged over ``window`` matches.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        team: The team, by id or name.
        player: The player to show in place of a team, by id or name.
        window: How many matches each average covers.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    data = inputs.with_league(data).filter(team=team, side="both")
    rows = rolling_form(data, player=player, window=window)
    whose, key, draw = ("player", "id", _of_player) if "id" in rows else ("team", "team_id", _of_team)
    if rows[key].n_unique() > 1:
        raise DataError(f"Form is for one {whose}. Choose it with --{whose}.")
    if rows.height < 3:
        raise DataError(f"Form needs three or more matches, not {rows.height}.")
    ax = styled_axes(ax)
    ticks = np.arange(rows.height)[:: math.ceil(rows.height / (5 if is_narrow() else 6))]
    ax.set_xticks(ticks, [words.date(day, "format.date_tick") for day in rows["date"].gather(ticks)])
    return draw(ax, data, rows.with_row_index(), window)


def _of_team(ax: Axes, data: Dataset, rows: pl.DataFrame, window: int) -> Axes:
    style = current_style()
    made, allowed = (rows[f"rolling_xg_{side}"].cast(pl.Float64).to_numpy() for side in ("for", "against"))
    legend: list[Line2D] = []
    colours = style.sides(rows["team"][0], None)
    for side, own, other, colour, dashes in (
        ("for", made, allowed, colours[0], "-"),
        ("against", allowed, made, colours[1], "--"),
    ):
        for at in _seasons(rows):
            ax.plot(at, own[at], dashes, color=colour, linewidth=2.2)
            ax.fill_between(at, own[at], other[at], own[at] > other[at], True, color=colour, alpha=0.12, lw=0)
        ax.plot(rows[f"xg_{side}"].to_numpy(), "o", ms=4.5, color=colour, alpha=0.5, mew=0, clip_on=False)
        if not np.isnan(own).all():
            legend.append(Line2D([], [], ls=dashes, color=colour, linewidth=2.2, label=say(f"form.{side}")))
    ax.set_ylim(bottom=0)
    legend.append(legend_marker(say("form.match"), style.grey, size=4))
    title = say("form.title", name=wording.team_name(rows["team"][0]))
    subtitle = wording.sentences(say("form.subtitle", window=window))
    return caption(ax, title, subtitle, scope.source_line(data), legend)


def _of_player(ax: Axes, data: Dataset, rows: pl.DataFrame, window: int) -> Axes:
    style = current_style()
    timed = not rows["minutes"].has_nulls()
    covered = pl.col("minutes").rolling_sum(window, min_samples=1).over("competition", "season")
    shooting = "npxg" if rows["npxg"].count() else "xg"
    lines = rows.select(
        (
            pl.when(covered >= _FEWEST_MINUTES).then(f"rolling_{name}_per_90")
            if timed
            else pl.col(f"rolling_{name}")
        ).alias(name)
        for name in (shooting, "xg_assisted")
    )
    top = float(np.nanmax(lines.to_numpy().astype(float), initial=0))
    if not top:
        raise DataError("The player has too few shots, key passes or minutes for a trend.")
    legend: list[Line2D] = []
    colours = style.sides(rows["team"][-1], None)
    for line, colour, dashes in zip(lines, colours, ("-", "--"), strict=True):
        if line.count():
            for at in _seasons(rows):
                ax.plot(at, line.to_numpy()[at], dashes, color=colour, linewidth=2.2, clip_on=False)
            legend.append(Line2D([], [], ls=dashes, color=colour, lw=2.2, label=say(f"figure.{line.name}")))
    # Each goal and assist is a mark, stacked above the lines.
    stacked, step = np.zeros(rows.height), top * 0.055
    for name, colour, marker in zip(("goals", "assists"), colours, "oD", strict=True):
        at = np.repeat(np.arange(rows.height), counts := rows[name].fill_null(0).to_numpy())
        if len(at):
            height = stacked[at] + np.arange(len(at)) - at.searchsorted(at)
            ax.plot(
                at, top * 1.1 + height * step, marker, ms=5.5, color=colour, mec=style.background, mew=0.4
            )
            legend.append(legend_marker(say(f"form.{name}"), colour, size=5.5, marker=marker))
        stacked += counts
    ax.set(ylim=(0, top * 1.12 + stacked.max() * step), xlim=(-0.6, rows.height - 0.4))
    title = say("form.title", name=wording.player_name(rows["name"][0]))
    subtitle = wording.sentences(say("form.per_90" if timed else "form.per_match", window=window))
    warnings = [say("form.unlisted") * (not timed and "game_state" not in inputs.filtered_by(data))]
    return caption(ax, title, subtitle, scope.source_line(data), legend, warnings=warnings)


def _seasons(rows: pl.DataFrame) -> list[np.ndarray]:
    """The places of each season's matches. The averages start again with each, so the lines do too."""
    return [season["index"].to_numpy() for season in rows.partition_by("competition", "season")]
