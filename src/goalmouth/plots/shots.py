"""Shots on the pitch and in the goal mouth."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from goalmouth.analysis import inputs, locations
from goalmouth.analysis.timeline import single_match
from goalmouth.data.pitch import CENTRE_Y, GOAL_HEIGHT, GOAL_WIDTH, PITCH_LENGTH, PITCH_WIDTH
from goalmouth.data.schema import is_penalty
from goalmouth.feature.placement import on_target
from goalmouth.plots import scope, wording
from goalmouth.plots.caption import caption
from goalmouth.plots.layout import is_narrow, page_width, short_label, styled_axes
from goalmouth.plots.pitch import attacking_end, whole_pitch
from goalmouth.plots.style import MAX_VECTOR_MARKS, chart, current_style, legend_marker
from goalmouth.plots.theme import ThemeLike
from goalmouth.plots.words import number, say, term
from goalmouth.readers.options import Source

# Shots from further back are marked at the edge, so that one outlier does not shrink the whole map.
_FARTHEST = PITCH_LENGTH - 35
# Penalties are set side by side, as many as fit across the six-yard box.
_MAX_PENALTIES = 8


@chart
def shot_map(data: Source, *, theme: ThemeLike = None, ax: Axes | None = None) -> Axes:
    """Every shot where it was taken, with an area in proportion to its xG.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.

    Example:
        >>> import goalmouth as gm
        >>> ax = gm.plot.shot_map(gm.demo(teams=2).filter(player="Player A9"))
        >>> gm.plot.save(ax, "shots.png")
    """
    style = current_style()
    data = inputs.scored(data)
    shots = locations.with_location(data.shots)
    nearest, widest = shots.select(pl.min("x").clip(_FARTHEST, 79), (pl.col("y") - CENTRE_Y).abs().max()).row(
        0
    )
    ax = attacking_end(ax, nearest - 1, CENTRE_Y if widest > 25 else 26)
    area, far = _marker_area(shots.height), shots.filter(pl.col("x") < _FARTHEST)
    goal, miss = _goal_and_miss_colours(shots, "team")
    near, penalties = _apart(shots.filter(pl.col("x") >= _FARTHEST).with_columns(across="y", up="x"))
    _scatter_shots(ax, near, area, goal, miss)
    crowd = penalties.height > _MAX_PENALTIES
    if not crowd:
        _mark_penalties(ax, penalties.with_columns(across=_side_by_side(2.6)), goal, miss)
    colours = [goal if scored else miss for scored in far["is_goal"]]
    ax.scatter(far["y"], [_FARTHEST - 1.2] * far.height, 22, colours, marker="v", linewidths=0)
    unknown = shots["is_goal"].has_nulls()
    legend = []
    if shots["is_goal"].any() or not unknown:
        others = say("legend.other_shot" if unknown else "legend.no_goal")
        legend = [legend_marker(say("legend.goal"), goal), legend_marker(others, miss, filled=False)]
    legend += [_penalty_key()] * (penalties.height > 0 and not crowd) + _size_legend(area)
    if far.height:
        beyond = say("legend.far", metres=number(PITCH_LENGTH - _FARTHEST))
        legend.append(legend_marker(beyond, style.muted, size=5, marker="v"))
    return caption(
        ax,
        scope.subject(data),
        wording.sentences(wording.totals_phrase(data.shots)),
        scope.source_line(data, pitch=True),
        legend,
        warnings=[
            wording.not_drawn(no_position=len(data) - shots.height, penalties=penalties.height * crowd)
        ],
    )


@chart
def match_map(data: Source, *, theme: ThemeLike = None, ax: Axes | None = None) -> Axes:
    """Both teams' shots in one match. The home side attacks the goal on the left.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    data, match = single_match(data)
    shots = locations.with_location(data.shots)
    ax = whole_pitch(ax)
    legend = draw_both_teams(ax, shots, match, 300 if is_narrow() else 520)
    line = 1650 / page_width() * style.scale
    for end, colour, x in zip(
        ("home", "away"), style.sides(match["home"], match["away"]), (0.25, 0.75), strict=True
    ):
        figures = say("match.figures", shots=match[f"{end}_shots"], xg=match[f"{end}_xg"])
        for text, y, weight in (
            (short_label(wording.team_name(match[end])), 69.5 + line, "bold"),
            (figures, 69.5, "normal"),
        ):
            ax.text(x * PITCH_LENGTH, y, text, color=style.legible(colour), ha="center", weight=weight)
    ax.set_ylim(top=69.5 + line * (3 if any("\n" in text.get_text() for text in ax.texts) else 2))
    own_goals = int(data.matches["own_goals"].list.len().sum())
    return caption(
        ax,
        wording.score_line(match),
        wording.sentences(say("match_map.subtitle")),
        scope.source_line(data, pitch=True),
        legend,
        warnings=[
            wording.not_drawn(own_goals=own_goals, no_position=len(data) - shots.height),
            *scope.match_doubts(data),
        ],
    )


def draw_both_teams(ax: Axes, shots: pl.DataFrame, match: wording.Row, area: float) -> list[Line2D]:
    """Draw a match's shots on a whole pitch, where a certain goal has this area, and return the legend."""
    style = current_style()
    at_home = pl.col("team_id") == match["home_id"]
    turned = {"across": PITCH_LENGTH - pl.col("x"), "up": PITCH_WIDTH - pl.col("y")}
    sides = (
        shots.filter(at_home).with_columns(**turned),
        shots.filter(~at_home).with_columns(across="x", up="y"),
    )
    for side, colour in zip(sides, style.sides(match["home"], match["away"]), strict=True):
        others, penalties = _apart(side)
        _scatter_shots(ax, others, area, colour, colour)
        _mark_penalties(ax, penalties.with_columns(up=_side_by_side(5)), colour, colour)
    kinds = [
        legend_marker(say("legend.goal"), style.muted),
        legend_marker(say("legend.no_goal"), style.muted, filled=False),
    ]
    penalty = [_penalty_key()] * (_apart(shots)[1].height > 0)
    return kinds * shots["is_goal"].any() + penalty + _size_legend(area)


@chart
def goal_mouth(data: Source, *, theme: ThemeLike = None, ax: Axes | None = None) -> Axes:
    """Where shots on target were heading, as the shooter sees the goal.

    For one keeper, pass ``data.filter(player=name, side="against")``.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    data = inputs.scored(data, post_shot=True)
    shots, post = locations.goal_mouth_points(data), GOAL_WIDTH / 2
    measure = "xg" if shots["post_shot_xg"].has_nulls() else "post_shot_xg"
    shots = shots.with_columns(xg=measure)
    ax = styled_axes(ax, grid="")
    ax.vlines(np.linspace(-post, post, 25), 0, GOAL_HEIGHT, color=style.faint, linewidth=0.7, zorder=0)
    ax.hlines(np.linspace(0, GOAL_HEIGHT, 9), -post, post, color=style.faint, linewidth=0.7, zorder=0)
    side, bar = post + 0.06, GOAL_HEIGHT + 0.06
    ax.plot(
        [-side, -side, side, side], [0, bar, bar, 0], color=style.text, linewidth=4, solid_capstyle="butt"
    )
    ax.axhline(0, color=style.grey, linewidth=1, zorder=1)
    ax.set(xlim=(-post - 0.3, post + 0.3), ylim=(-0.25, GOAL_HEIGHT + 0.25), aspect="equal")
    ax.set_axis_off()
    area = _marker_area(shots.height) * 0.6
    defence = scope.defence(data)
    goal, save = _goal_and_miss_colours(shots, "opponent" if defence else "team")
    _scatter_shots(ax, shots, area, goal, save)
    unplaced = data.shots.filter(on_target() | pl.col("is_goal")).height - shots.height
    totals = {
        "goals": shots["is_goal"].sum(),
        "shots": shots.height,
        "xg": number(float(shots["xg"].sum()), 1),
    }
    subtitle = wording.sentences(
        say("goal_mouth.totals", **totals, measure=term(measure)), say("goal_mouth.view")
    )
    title = say(
        "goal_mouth.title_faced" if defence else "goal_mouth.title", name=defence or scope.subject(data)
    )
    legend = [
        legend_marker(say("legend.goal"), goal),
        legend_marker(say("legend.saved"), save, filled=False),
        *_size_legend(area, measure),
    ]
    source = scope.source_line(data, pitch=True)
    return caption(ax, title, subtitle, source, legend, warnings=[wording.not_drawn(no_end=unplaced)])


def _goal_and_miss_colours(shots: pl.DataFrame, role: str) -> tuple[str, str]:
    """Goals are filled and misses are not, so one team's colour can do for both."""
    style = current_style()
    team = wording.single_name(shots, role)
    return style.team(team, style.second), style.team(team, style.first)


def _marker_area(shots: int) -> float:
    """The area, in square points, of a certain goal. Crowded maps get smaller marks."""
    return float(np.clip(750 * (40 / shots) ** 0.42, 50, 750)) * (0.55 if is_narrow() else 1)


def _apart(shots: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The shots other than penalties, and the penalties."""
    return shots.filter(~is_penalty()), shots.filter(is_penalty())


def _side_by_side(gap: float) -> pl.Expr:
    return CENTRE_Y + (pl.int_range(pl.len()) - (pl.len() - 1) / 2) * gap


def _mark_penalties(ax: Axes, penalties: pl.DataFrame, goal: str, miss: str) -> None:
    style = current_style()
    for scored, face, edge in ((False, style.background, miss), (True, goal, style.text)):
        some = penalties.filter(pl.col("is_goal").fill_null(False) == scored)
        if some.height:
            ax.scatter(
                some["across"], some["up"], 55, face, marker="D", edgecolors=edge, linewidths=1, zorder=5
            )


def _penalty_key() -> Line2D:
    style = current_style()
    return legend_marker(say("legend.penalty"), style.muted, size=7, filled=False, marker="D")


def _scatter_shots(ax: Axes, shots: pl.DataFrame, area: float, goal: str, miss: str) -> None:
    style = current_style()
    thin = min(area / 400, 1)
    looks = {
        False: {"facecolors": [(miss, 0.14)], "edgecolors": [(miss, 0.45 + 0.4 * thin)], "zorder": 3},
        True: {"facecolors": [(goal, 0.85)], "edgecolors": style.background, "zorder": 4},
    }
    for scored, look in looks.items():
        some = shots.filter(pl.col("is_goal").fill_null(False) == scored).sort("xg", descending=True)
        # A minimum size keeps goals with a very low xG visible.
        sizes = (some["xg"] * area).clip((22 if scored else 7) * thin)
        marks = ax.scatter(some["across"], some["up"], s=sizes, linewidths=0.25 + 0.65 * thin)
        marks.set(rasterized=shots.height > MAX_VECTOR_MARKS, **look)


def _size_legend(area: float, measure: str = "xg") -> list[Line2D]:
    style = current_style()
    labels = {0.05: number(0.05), 0.2: number(0.2), 0.5: f"{number(0.5)} {term(measure)}"}
    return [
        legend_marker(text, style.muted, size=(xg * area) ** 0.5, filled=False) for xg, text in labels.items()
    ]
