"""Charts of one match: the xG timeline and the scoreline grid."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from goalmouth.analysis.matches import scoreline_grid
from goalmouth.analysis.timeline import Timeline, single_match
from goalmouth.analysis.timeline import timeline as match_timeline
from goalmouth.plots import scope, wording
from goalmouth.plots.caption import caption
from goalmouth.plots.heatmap import annotated_heatmap
from goalmouth.plots.labels import label_points
from goalmouth.plots.layout import is_narrow, short_label, styled_axes
from goalmouth.plots.style import chart, current_style, legend_marker
from goalmouth.plots.theme import ThemeLike
from goalmouth.plots.words import say
from goalmouth.readers.options import Source


@chart
def timeline(data: Source, *, theme: ThemeLike = None, ax: Axes | None = None) -> Axes:
    """Each side's xG as it built up, with the goals. Stoppage time gets room of its own.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    data, match = single_match(data)
    history = match_timeline(data)
    ax = styled_axes(ax, height=250)
    legend, label_scorers = draw_timeline(ax, history, match)
    subtitle = wording.sentences(say("timeline.subtitle"), say("timeline.stoppage") * history.has_stoppage)
    warnings = [wording.not_drawn(no_minute=history.untimed), *scope.match_doubts(data)]
    caption(ax, wording.score_line(match), subtitle, scope.source_line(data), legend, warnings=warnings)
    label_scorers()
    return ax


def draw_timeline(ax: Axes, history: Timeline, match: wording.Row) -> tuple[list[Line2D], Callable[[], None]]:
    """Draw the lines. Return the legend, and a function to name the scorers once the size is settled."""
    style = current_style()
    legend, line_points = [], []
    for end, colour in zip(("home", "away"), style.sides(match["home"], match["away"]), strict=True):
        side = history.events.filter(at_home=end == "home")
        minutes, totals = [0, *side["elapsed"], history.length], [0, *side["total"], match[f"{end}_xg"]]
        name = say("timeline.team", team=short_label(wording.team_name(match[end])), xg=float(totals[-1]))
        legend += ax.step(minutes, totals, where="post", color=colour, linewidth=2.2, label=name)
        corners = np.c_[np.repeat(minutes, 2)[1:], np.repeat(totals, 2)[:-1]]
        line_points.append(np.linspace(corners[:-1], corners[1:], 16).reshape(-1, 2))
        for own_goal, marker, size in ((False, "o", 9.5), (True, "X", 11)):
            goals = side.filter("is_goal", own_goal=own_goal)
            ax.plot(
                goals["elapsed"],
                goals["total"],
                marker,
                ms=size,
                mfc=colour,
                mec=style.background,
                clip_on=False,
            )
    goals = history.events.filter("is_goal")
    legend += [legend_marker(say("legend.goal"), style.muted)] * (not goals["own_goal"].all())
    legend += [legend_marker(say("legend.own_goal"), style.muted, marker="X")] * goals["own_goal"].any()

    draw_clock(ax, history)
    top = max(match["home_xg"], match["away_xg"], 0.5) * 1.15
    # A goal scored on little xG needs room for its name below the lines.
    ax.set(ylim=(-0.09 * top * (goals["total"] < 0.15 * top).any(), top))
    scorers = [(goal["elapsed"], goal["total"], _scorer(goal)) for goal in goals.iter_rows(named=True)]
    return legend, partial(label_points, ax, scorers, np.concatenate(line_points).repeat(5, axis=0))


def draw_clock(ax: Axes, history: Timeline) -> None:
    """Mark the minutes, the periods and stoppage time along the horizontal axis."""
    style = current_style()
    ticks = {0.0: say("format.minute", minute=0)}
    for period in history.periods:
        marks = range(int(period.start // 15 + 1) * 15, int(period.regular_end) + 1, 15)
        ticks |= {period.elapsed(minute): say("format.minute", minute=minute) for minute in marks}
        ax.axvspan(
            *map(period.elapsed, (period.regular_end, period.end)),
            color=style.faint,
            alpha=0.7,
            linewidth=0,
            zorder=0,
        )
        if period.before:
            ax.axvline(period.before, color=style.grey, linewidth=0.8, zorder=1)
    if is_narrow() and len(ticks) > 7:
        ticks = dict(list(ticks.items())[::2])
    ax.set_xticks(list(ticks), list(ticks.values()))
    ax.set_xlim(0, history.length + 1)


@chart
def scorelines(data: Source, *, theme: ThemeLike = None, ax: Axes | None = None) -> Axes:
    """The chance of each score, if every shot of one match were taken again.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    data, match = single_match(data)
    grid, real = scoreline_grid(data), (match["home_score"], match["away_score"])
    rows, columns = (
        max(int(np.searchsorted(grid.sum(axis).cumsum(), 0.995)), goals or 0, 3) + 1
        for axis, goals in zip((1, 0), real, strict=True)
    )
    shown = np.pad(grid, (0, max(rows, columns)))[:rows, :columns]
    ax = styled_axes(ax, height=max(220, 26 * rows), grid="")
    annotated_heatmap(
        ax, shown, list(map(str, range(rows))), list(map(str, range(columns))), percent_sign=True
    )
    home, away = wording.team_name(match["home"]), wording.team_name(match["away"])
    ax.set(
        ylabel=say("scorelines.axis", team=short_label(home)),
        xlabel=say("scorelines.axis", team=short_label(away)),
    )
    legend: list[Line2D] = []
    if None not in real:
        name = say("scorelines.from_shots" if match["score_from"] == "shots" else "scorelines.real")
        corner = real[1] + 0.03, real[0] + 0.03
        ax.add_patch(Rectangle(corner, 0.94, 0.94, fill=False, edgecolor=style.second, linewidth=2.4))
        legend.append(legend_marker(name, style.second, size=10, filled=False, marker="s"))
    chances = {name: wording.percent(match[name]) for name in ("p_home", "p_draw", "p_away")}
    subtitle = wording.sentences(
        say("scorelines.subtitle"), say("scorelines.results", home=home, away=away, **chances)
    )
    source = scope.source_line(data)
    return caption(ax, wording.score_line(match), subtitle, source, legend, warnings=scope.match_doubts(data))


def _scorer(goal: wording.Row) -> str:
    name = goal["player"] and f"{short_label(wording.player_name(goal['player']))},"
    kind = (
        say("timeline.own_goal") if goal["own_goal"] else say("timeline.penalty") if goal["penalty"] else None
    )
    return " ".join(filter(None, [name, say("format.minute", minute=goal["minute_label"]), kind]))
