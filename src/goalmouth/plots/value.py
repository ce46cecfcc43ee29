"""Charts of possession value: a match's momentum, the most valuable actions, and the value of each place."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from goalmouth.analysis import inputs, threat
from goalmouth.analysis.notes import collecting, note
from goalmouth.analysis.timeline import single_match, timeline
from goalmouth.analysis.value import value
from goalmouth.data.dataset import Dataset, Wanted, as_list
from goalmouth.data.names import listing
from goalmouth.data.notices import Notice
from goalmouth.data.pitch import PITCH_LENGTH
from goalmouth.data.schema import MATCH_KEY, PASSES, first_that_fits
from goalmouth.errors import DataError
from goalmouth.models.possession.model import ValueModelLike
from goalmouth.plots import scope, wording, words
from goalmouth.plots.caption import caption
from goalmouth.plots.layout import is_narrow, short_label, styled_axes
from goalmouth.plots.match import draw_clock
from goalmouth.plots.pitch import attacking_end, pitch, whole_pitch
from goalmouth.plots.style import chart, current_style, legend_marker
from goalmouth.plots.theme import ThemeLike
from goalmouth.plots.words import number, say
from goalmouth.readers.options import Source
from goalmouth.scoring import AUTO

_TOP_ACTIONS = 15
_OWN_THIRD = PITCH_LENGTH / 3
# Five lanes and ten bands: about 10 by 14 metres.
_CELLS = (10, 5)
_FEWEST_IN_CELL = 10


@chart
def momentum(
    data: Source, *, value_model: ValueModelLike = AUTO, theme: ThemeLike = None, ax: Axes | None = None
) -> Axes:
    """Which side was nearer to scoring, minute by minute, in one match.

    Args:
        data: Anything that `goalmouth.read` takes, with every action of the match.
        value_model: The possession-value model, as in `goalmouth.value`.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    data, match = single_match(inputs.with_league(data, actions=True))
    actions, credit = _valued(data, value_model)
    history = timeline(data, also=actions.select("period", threat.match_clock()))
    bars = threat.momentum(actions, match["home_id"], history.periods)
    ax = styled_axes(ax, height=200, grid="")
    top = max(float(np.abs(bars["threat"].to_numpy()).max()), 0.02) * 1.22
    legend: list[Patch | Line2D] = []
    goals = history.events.filter("is_goal")
    for end, sign, colour in zip(
        ("home", "away"), (1, -1), style.sides(match["home"], match["away"]), strict=True
    ):
        some, scored = (
            bars.filter(pl.col("threat") * sign > 0),
            goals.filter(at_home=end == "home")["elapsed"],
        )
        ax.bar(some["elapsed"], some["threat"], 0.86, color=colour, linewidth=0)
        ax.vlines(scored, 0, sign * top * 0.92, color=colour, linewidth=0.8, linestyle=":")
        ax.plot(
            scored,
            [sign * top * 0.92] * len(scored),
            "o",
            ms=9,
            mfc=colour,
            mec=style.background,
            clip_on=False,
        )
        legend.append(Patch(color=colour, label=short_label(wording.team_name(match[end]))))
    legend += [legend_marker(say("legend.goal"), style.muted)] * (goals.height > 0)
    draw_clock(ax, history)
    ax.axhline(0, color=style.muted, linewidth=0.8)
    ax.set(ylim=(-top, top), yticks=[])
    subtitle = wording.sentences(say("momentum.subtitle"), say("timeline.stoppage") * history.has_stoppage)
    source = wording.sentences(scope.source_line(data), credit)
    return caption(ax, wording.score_line(match), subtitle, source, legend, warnings=scope.match_doubts(data))


@chart
def top_actions(
    data: Source,
    player: Wanted = None,
    team: Wanted = None,
    *,
    value_model: ValueModelLike = AUTO,
    theme: ThemeLike = None,
    ax: Axes | None = None,
) -> Axes:
    """The 15 most valuable passes, carries and defensive actions. Shots have the shot map.

    Args:
        data: Anything that `goalmouth.read` takes, with every action of its matches.
        player: Keep these players' actions, by id or name.
        team: Keep these teams' actions, by id or name.
        value_model: The possession-value model, as in `goalmouth.value`.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    data = inputs.with_league(data, actions=True)
    actions, credit = _valued(data, value_model, team, player)
    # A row's value may hold a carry before it that the source does not record, and so cannot be drawn.
    kinds = {
        "defending": pl.col("defending") != 0,
        "passing": pl.col("type").is_in(PASSES),
        "carrying": pl.col("type").is_in(["carry", "take_on"]),
        "won": pl.lit(True),
    }
    # Value counts a foul, duel or loose ball won in attack as carrying.
    worth = pl.coalesce(pl.when(kinds[name]).then(name) for name in ("defending", "passing")).fill_null(
        pl.col("carrying")
    )
    best = (
        actions.filter(pl.col("type") != "shot", pl.col("ball_lost") == 0)
        .drop_nulls(["x", "y"])
        .with_columns(part=first_that_fits(kinds, pl.String()), worth=worth)
        .filter(pl.col("worth") > 0)
        .sort("worth", descending=True, maintain_order=True)
        .head(_TOP_ACTIONS)
    )
    if best.is_empty():
        raise DataError("None of these actions added value, apart from any shots.")
    nearest = best.select(pl.min_horizontal("x", "end_x").min()).item()
    vertical = nearest > _OWN_THIRD
    ax, field = (
        attacking_end(ax, min(nearest - 1, 75)) if vertical else whole_pitch(ax),
        pitch(vertical=vertical),
    )
    own = style.team(actions["team"][0] if actions["team"].n_unique() == 1 else None, style.first)
    second = style.apart_from(own, style.second)
    looks = {
        "passing": (own, "o"),
        "carrying": (second, "s"),
        "won": (second, "^"),
        "defending": (style.third, "X"),
    }
    legend, most = [], best["worth"][0]
    for name, (colour, marker) in looks.items():
        some = best.filter(part=name).with_columns(pl.coalesce(f"end_{axis}", axis) for axis in "xy")
        if some.is_empty():
            continue
        if name in ("passing", "carrying"):
            ends = (some[each].to_numpy() for each in ("x", "y", "end_x", "end_y"))
            field.arrows(
                *ends, ax=ax, color=colour, width=1.2, headwidth=5, headlength=5, headaxislength=4.5, zorder=3
            )
        sizes = (some["worth"] / most * (70 if is_narrow() else 130)).clip(12)
        field.scatter(
            some["x"].to_numpy(),
            some["y"].to_numpy(),
            ax=ax,
            s=sizes,
            color=colour,
            marker=marker,
            edgecolors=style.background,
            linewidths=0.5,
            zorder=4,
            clip_on=False,
        )
        legend.append(legend_marker(say(f"top_actions.{name}"), colour, size=7, marker=marker))
    subtitle = wording.sentences(
        say("top_actions.subtitle", count=best.height, least=float(best["worth"][-1]), most=float(most)),
        say("value.direction") * (not vertical),
    )
    whose = _whose(data, actions, team, player)
    return caption(
        ax, say("top_actions.title", name=whose), subtitle, _source(data, actions, credit, whose), legend
    )


@chart
def value_map(
    data: Source,
    team: Wanted = None,
    *,
    added: bool = False,
    value_model: ValueModelLike = AUTO,
    theme: ThemeLike = None,
    ax: Axes | None = None,
) -> Axes:
    """The value of each place: the chance of scoring soon after a pass or carry arrives there in open play.

    Args:
        data: Anything that `goalmouth.read` takes, with every action of its matches.
        team: Keep these teams' actions, by id or name.
        added: Show instead each place's share of the value gained by the passes and carries that began there.
        value_model: The possession-value model, as in `goalmouth.value`.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    data = inputs.with_league(data, actions=True)
    actions, credit = _valued(data, value_model, team)
    moved, field = threat.ball_moved(actions), pitch(vertical=False)
    if moved.height < _FEWEST_IN_CELL * _CELLS[0]:
        raise DataError(
            f"A map of value needs 100 completed passes and carries, and there are {moved.height}."
        )
    if added:
        gains = moved["value"].clip(0)
        cells = field.bin_statistic(moved["x"], moved["y"], gains / gains.sum(), "sum", _CELLS)
    else:
        x, y = moved["end_x"].clip(0, PITCH_LENGTH).to_numpy(), moved["end_y"].to_numpy()
        cells = field.bin_statistic(x, y, moved["p_score"].to_numpy(), "mean", _CELLS)
        cells["statistic"][field.bin_statistic(x, y, bins=_CELLS)["statistic"] < _FEWEST_IN_CELL] = np.nan
    shares = cells["statistic"]
    known = ~np.isnan(shares)
    shades = (shares / (np.nanmax(shares, initial=0) or 1)) ** (0.8 if added else 0.5) * 0.8
    club = actions["team"][0] if actions["team"].n_unique() == 1 else None
    ax, colormap = whole_pitch(ax), style.shades(style.team(club, style.first))
    field.heatmap(cells | {"statistic": shades}, ax=ax, cmap=colormap, vmin=0, vmax=1, zorder=0.5)
    for across, up, share, shade in zip(
        *(each[known] for each in (cells["cx"], cells["cy"], shares, shades)), strict=True
    ):
        ax.text(
            across,
            up,
            number(100 * share, 0 if added or share >= 0.0995 else 1),
            ha="center",
            va="center_baseline",
            size=style.small_font,
            color=style.text_on(colormap(shade)),
            bbox={"facecolor": colormap(shade), "linewidth": 0, "pad": 1},
        )
    section = "value_added" if added else "value_map"
    subtitle = wording.sentences(say(f"{section}.subtitle"), say("value.direction"))
    whose = _whose(data, actions, team, None)
    title = say(f"{section}.title", name=whose)
    blank = say("value_map.blank", count=_FEWEST_IN_CELL) * (not known.all())
    return caption(ax, title, subtitle, _source(data, actions, credit, whose), warnings=[blank])


def _valued(
    data: Dataset, model: ValueModelLike, team: Wanted = None, player: Wanted = None
) -> tuple[pl.DataFrame, str]:
    """The actions, and the words that credit their model."""
    with collecting() as notes:
        actions = value(data, "action", model=model, team=team, player=player)
    note(notes)
    log: Sequence[Notice] = [*data.log, *notes]
    models = [each.details["model"] for each in log if each.kind == "valued"]
    name = say("credit.model", name=words.name(models[-1])) if models else say("credit.as_given")
    return actions, say("credit.value", model=name)


def _whose(data: Dataset, actions: pl.DataFrame, team: Wanted, player: Wanted) -> str:
    if as_list(player) or scope.chosen(data, "player"):
        return listing(str(wording.player_name(name)) for name in actions["player"].unique().sort())
    if as_list(team) or inputs.filtered_by(data) & set(inputs.TEAM_FILTERS):
        return listing(map(wording.team_name, actions["team"].unique().sort()))
    return scope.one_match(data) or scope.competition_and_season(data) or say("value.all")


def _source(data: Dataset, actions: pl.DataFrame, credit: str, whose: str) -> str:
    """The line under a chart counts only the matches that had these actions."""
    played = data.only_matches(actions.select(MATCH_KEY).unique())
    return wording.sentences(scope.source_line(played, pitch=True, named=whose), credit)
