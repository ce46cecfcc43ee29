"""The story of one match."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from goalmouth.analysis import inputs
from goalmouth.analysis import timeline as clock
from goalmouth.analysis.matches import scoreline_grid
from goalmouth.plots import wording
from goalmouth.plots.canvas import canvas, caption
from goalmouth.plots.grid import shaded_grid
from goalmouth.plots.labels import name_points
from goalmouth.plots.theme import BLUE, FAINT, GREY, MUTED, ORANGE, PAPER, dot, themed


@themed()
def timeline(data: object, *, ax: Axes | None = None) -> Axes:
    """Each side's xG as it built up, with the goals. Stoppage time gets room of its own."""
    data = inputs.scored(data)
    course, match = clock.timeline(data), clock.only_match(data).row(0, named=True)
    ax = canvas(ax, height=250)
    key, traced = [], []
    for end, colour in (("home", BLUE), ("away", ORANGE)):
        side = course.events.filter(at_home=end == "home")
        minutes, totals = [0, *side["elapsed"], course.length], [0, *side["total"], match[f"{end}_xg"]]
        name = f"{wording.label(match[end])}, {totals[-1]:.2f} xG"
        key += ax.step(minutes, totals, where="post", color=colour, linewidth=2.2, label=name)
        corners = np.c_[np.repeat(minutes, 2)[1:], np.repeat(totals, 2)[:-1]]
        traced.append(np.linspace(corners[:-1], corners[1:], 16).reshape(-1, 2))
        for own_goal, marker, size in ((False, "o", 9.5), (True, "X", 11)):
            goals = side.filter("is_goal", own_goal=own_goal)
            ax.plot(goals["elapsed"], goals["total"], marker, ms=size, mfc=colour, mec=PAPER, clip_on=False)
    goals = course.events.filter("is_goal")
    key += [dot("Goal", MUTED)] * (not goals["own_goal"].all())
    key += [dot("Own goal", MUTED, marker="X")] * goals["own_goal"].any()

    ticks = {0.0: "0'"}
    for period in course.periods:
        marks = range(int(period.start // 15 + 1) * 15, int(period.regular_end) + 1, 15)
        ticks |= {period.elapsed(minute): f"{minute}'" for minute in marks}
        ax.axvspan(
            *map(period.elapsed, (period.regular_end, period.end)),
            color=FAINT,
            alpha=0.7,
            linewidth=0,
            zorder=0,
        )
        if period.before:
            ax.axvline(period.before, color=GREY, linewidth=0.8, zorder=1)
    ax.set_xticks(list(ticks), list(ticks.values()))
    top = max(match["home_xg"], match["away_xg"], 0.5) * 1.15
    # A goal scored on little xG needs room for its name below the lines.
    ax.set(xlim=(0, course.length + 1), ylim=(-0.09 * top * (goals["total"] < 0.15 * top).any(), top))
    stoppage = any(period.end > period.regular_end for period in course.periods)
    subtitle = wording.sentences("xG so far, shot by shot", "Grey bands are stoppage time" * stoppage)
    caption(ax, wording.score_line(match), subtitle, wording.source(data), key)
    scorers = [(goal["elapsed"], goal["total"], _scorer(goal)) for goal in goals.iter_rows(named=True)]
    name_points(ax, scorers, np.concatenate(traced).repeat(5, axis=0))
    return ax


@themed()
def scorelines(data: object, *, ax: Axes | None = None) -> Axes:
    """The chance of each score, if every shot of one match were taken again."""
    data = inputs.scored(data)
    match, grid = clock.only_match(data).row(0, named=True), scoreline_grid(data)
    real = match["home_score"], match["away_score"]
    rows, columns = (
        max(int(np.searchsorted(grid.sum(axis).cumsum(), 0.995)), goals or 0, 3) + 1
        for axis, goals in zip((1, 0), real, strict=True)
    )
    shown = np.pad(grid, (0, max(rows, columns)))[:rows, :columns]
    ax = canvas(ax, height=max(220, 26 * rows), grid="")
    shaded_grid(ax, shown, list(map(str, range(rows))), list(map(str, range(columns))), "%")
    home, away = wording.label(match["home"]), wording.label(match["away"])
    ax.set(ylabel=f"Goals for {home}", xlabel=f"Goals for {away}")
    key: list[Line2D] = []
    if None not in real:
        corner = real[1] + 0.03, real[0] + 0.03
        ax.add_patch(Rectangle(corner, 0.94, 0.94, fill=False, edgecolor=ORANGE, linewidth=2.4))
        key.append(dot("The real score", ORANGE, size=10, filled=False, marker="s"))
    wins, draws, loses = (wording.percent(match[name]) for name in ("p_home", "p_draw", "p_away"))
    subtitle = f"The chance of each score, from the shots taken. {home} {wins}, draw {draws}, {away} {loses}."
    return caption(ax, wording.score_line(match), subtitle, wording.source(data), key)


def _scorer(goal: wording.Row) -> str:
    name = goal["player"] and wording.label(goal["player"])
    return " ".join(filter(None, [name, "(o.g.)" * goal["own_goal"], f"{goal['minute_label']}'"]))
