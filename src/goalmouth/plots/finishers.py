"""Charts of finishing: one player's goals against their xG, and all players compared."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from goalmouth.analysis import inputs
from goalmouth.analysis.distribution import funnel_limits
from goalmouth.analysis.finishing import check_grouping, finishing
from goalmouth.analysis.verdicts import TAIL, Tally, Verdicts, distributions
from goalmouth.data.dataset import Dataset, Wanted
from goalmouth.errors import DataError
from goalmouth.plots import scope, wording, words
from goalmouth.plots.caption import caption
from goalmouth.plots.heatmap import rows_height
from goalmouth.plots.labels import label_points
from goalmouth.plots.layout import Percentages, is_narrow, short_label, styled_axes
from goalmouth.plots.style import MAX_VECTOR_MARKS, chart, current_style, legend_marker
from goalmouth.plots.theme import ThemeLike
from goalmouth.plots.words import number, say, term
from goalmouth.readers.options import Source

_MAX_RANKED, _MAX_LABELS = 18, 5


@chart
def chances(data: Source, *, theme: ThemeLike = None, ax: Axes | None = None) -> Axes:
    """A histogram of the shots' xG, with the goals picked out.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    data = inputs.scored(data)
    goal, xg = data.shots["is_goal"].fill_null(False).to_numpy(), data.shots["xg"].to_numpy()
    ax = styled_axes(ax)
    bins = np.linspace(0, 1, 21).tolist()
    goals = style.team(wording.single_name(data.shots, "team"), style.second)
    others = style.first if goals == style.second else style.apart_from(goals, style.first)
    ax.hist([xg[goal], xg[~goal]], bins, stacked=True, color=[goals, others], rwidth=0.9)
    ax.set(xlim=(0, 1), xlabel=say("chances.x"), ylabel=say("chances.y"))
    ax.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    legend = (
        [Patch(color=goals, label=say("legend.goals")), Patch(color=others, label=say("legend.other_shots"))]
        if goal.any()
        else []
    )
    subtitle = wording.sentences(
        wording.totals_phrase(data.shots), say("chances.median", xg=float(np.median(xg)))
    )
    return caption(
        ax, say("chances.title", name=scope.subject(data)), subtitle, scope.source_line(data), legend
    )


@chart
def goal_distribution(data: Source, *, theme: ThemeLike = None, ax: Axes | None = None) -> Axes:
    """The goals that an average finisher would score from these shots, with the observed tail marked.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    data = inputs.with_league(data)
    tally = Tally.of(data)
    expected, scored = tally.as_given, tally.goals
    low, high = expected.likely_range(0.999)
    goals = np.arange(max(min(low, scored - 1), 0), min(max(high, scored + 1), len(expected.xg)) + 1)
    ahead = tally.ahead
    tail = goals >= scored if ahead else goals <= scored
    heights = expected.probabilities[goals]
    ax = styled_axes(ax)
    marked = style.team(wording.single_name(data.shots, "team"), style.second)
    for part, colour in ((~tail, style.grey), (tail, marked)):
        if len(goals) <= 80:
            ax.bar(goals[part], heights[part], 0.86, color=colour)
        else:
            ax.fill_between(goals, heights * part, step="mid", color=colour, linewidth=0)
    top = heights.max() * 1.16
    ax.vlines(scored, 0, top * 0.91, color=marked, linewidth=1.2, linestyle=":")
    share = (scored - goals[0] + 0.5) / len(goals)
    align = "left" if share < 0.1 else "right" if share > 0.9 else "center"
    ax.text(
        scored,
        top * 0.94,
        say("goal_distribution.scored", goals=scored),
        color=style.legible(marked, 3),
        weight="bold",
        ha=align,
        backgroundcolor=style.background,
    )
    ax.set(ylim=(0, top), xlim=(goals[0] - 0.6, goals[-1] + 0.6), xlabel=say("goal_distribution.x"))
    ax.xaxis.set_major_locator(MaxNLocator(8 if goals[-1] < 100 else 5, integer=True, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_formatter(Percentages(0 if top > 0.06 else 1))
    outcome = say(
        f"goal_distribution.{'or_more' if ahead else 'or_fewer' if scored else 'none'}", goals=scored
    )
    as_given, at_level = tally.tails(upper=ahead)
    verdict = say("goal_distribution.chance", outcome=outcome, chance=wording.percent(as_given))
    if wording.percent(at_level) != wording.percent(as_given):
        verdict = say("goal_distribution.at_level", verdict=verdict, chance=wording.percent(at_level))
    subtitle = wording.sentences(wording.totals_phrase(tally.shots), verdict)
    return caption(
        ax, say("goal_distribution.title", name=scope.subject(data)), subtitle, scope.source_line(data)
    )


@chart
def ranking(data: Source, *, theme: ThemeLike = None, ax: Axes | None = None) -> Axes:
    """The top scorers, ranked by the chance that an average player would score as many from their shots.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    data = inputs.with_league(data)
    scorers = finishing(data, min_goals=1, sort="goals").drop_nulls("id")
    if scorers.height < 2:
        raise DataError("A ranking needs at least two named players who scored.")
    # Players tied on goals are all shown or all left out, unless the tie is for the most goals.
    above_cut = scorers.filter(pl.col("goals") > pl.col("goals").slice(_MAX_RANKED, 1).sum())
    shown = above_cut if above_cut.height > 1 else scorers.head(_MAX_RANKED)
    shown = shown.sort("league_p_at_least", "name", maintain_order=True)
    names = [short_label(wording.player_name(name)) for name in shown["name"]]
    ax = styled_axes(ax, height=rows_height(names) + 10, grid="x")
    rows, tails, edge = np.arange(shown.height), shown["league_p_at_least"], 2.25 if is_narrow() else 1.6
    bars = ax.barh(
        rows,
        tails,
        0.68,
        color=np.where(shown["goals"] > shown["league_xg"], style.second, style.grey).tolist(),
    )
    ax.bar_label(bars, list(map(wording.percent, tails)), padding=4, size=style.small_font)
    ax.set_yticks(rows, names, color=style.text, size=style.small_font, linespacing=1)
    for row, (goals, xg) in enumerate(shown.select("goals", "league_xg").iter_rows()):
        tally = say("ranking.tally", goals=goals, xg=number(xg, 1))
        ax.text(edge, row, tally, ha="right", va="center", size=style.small_font, color=style.muted)
    ax.set(xlim=(0, edge), ylim=(shown.height - 0.4, -0.6))
    ax.set_xticks([0, 0.5, 1], list(map(wording.percent, [0, 0.5, 1])))
    ax.spines["bottom"].set_bounds(0, 1)
    at_level = shown["league_level"].count() > 0
    average = say("ranking.league_average" if at_level else "ranking.average")
    subtitle = wording.sentences(say("ranking.subtitle", average=average, count=shown.height))
    legend = [
        Patch(color=style.second, label=say("ranking.above")),
        Patch(color=style.grey, label=say("ranking.not_above")),
    ]
    return caption(
        ax,
        say("ranking.title"),
        subtitle,
        scope.source_line(data),
        legend,
        warnings=[say("ranking.at_level") * at_level],
    )


@chart
def funnel(
    data: Source,
    player: Wanted = None,
    team: Wanted = None,
    *,
    theme: ThemeLike = None,
    ax: Axes | None = None,
) -> Axes:
    """Every player's goals over expected against their xG, with the limits that chance alone gives.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        player: The players to label, in place of the most surprising.
        team: The teams whose players to label.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    given = inputs.with_league(data)
    # One team's or one player's shots are picked out among everyone's.
    data = given if "condition" in inputs.filtered_by(given) else inputs.peers(given)
    check_grouping(data.shots, "player")
    verdicts = Verdicts.of(data, "player")
    players = verdicts.rows.drop_nulls("id").with_columns(
        xg="league_xg", goe=pl.col("goals") - pl.col("league_xg")
    )
    players = players.sort("goe", descending=True, maintain_order=True)
    if players.height < 5:
        raise DataError(f"A funnel compares five or more named players, and there are {players.height}.")
    ax = styled_axes(ax, height=290)
    totals = np.linspace(0, 1, 120) ** 2 * players["xg"].to_numpy().max(initial=0.1) * 1.08
    bands = []
    for level, colour in ((0.998, style.tint(0.05)), (1 - 2 * TAIL, style.faint)):
        limits = funnel_limits(verdicts.shots["league_xg"].to_numpy(), totals, level)
        name = say("funnel.band", share=words.language().percent(level, None))
        bands.append(ax.fill_between(totals, *limits, color=colour, linewidth=0, zorder=0, label=name))
    ax.grid(False)
    ax.axhline(0, color=style.muted, linewidth=0.8, zorder=1)
    above, below = pl.col("league_p_at_least") < TAIL, pl.col("league_p_at_most") < TAIL
    for who, colour, marker, size in (
        (~above & ~below, style.tint(0.5), "o", 22),
        (above, style.second, "^", 48),
        (below, style.first, "v", 48),
    ):
        some = players.filter(who)
        marks = ax.scatter(some["xg"], some["goe"], size, colour, marker=marker, linewidths=0.4, zorder=3)
        marks.set(edgecolor=style.background, clip_on=False, rasterized=some.height > MAX_VECTOR_MARKS)
    named = _players_to_label(given.filter(team=team, player=player), data, players)
    ordinary = named.filter(~above & ~below)
    ax.scatter(
        ordinary["xg"], ordinary["goe"], 34, style.text, edgecolors=style.background, linewidths=0.4, zorder=4
    )
    measure = say("funnel.at_level") if players["fixed"].any() else term("xg")
    ax.set(xlim=(0, totals[-1]), xlabel=measure, ylabel=say("funnel.y", measure=measure))
    by_chance = distributions(players["league_chances"]).chance_of_tail(TAIL).sum()
    outside = players.filter(above | below).height
    figures = {"share": wording.percent(1 - 2 * TAIL), "expected": number(by_chance, 1)}
    subtitle = wording.sentences(say("funnel.subtitle", outside=outside, players=players.height, **figures))
    legend = [
        legend_marker(say("funnel.above"), style.second, marker="^"),
        legend_marker(say("funnel.below"), style.first, marker="v"),
        *bands[::-1],
    ]
    caption(ax, say("funnel.title"), subtitle, scope.source_line(data), legend)
    labels = [
        (xg, goe, short_label(wording.player_name(name)))
        for xg, goe, name in named.select("xg", "goe", "name").rows()
    ]
    label_points(ax, labels, players.select("xg", "goe").to_numpy().repeat(3, axis=0))
    return ax


def _players_to_label(chosen: Dataset, everyone: Dataset, players: pl.DataFrame) -> pl.DataFrame:
    by_xg = players.sort("xg", descending=True, maintain_order=True)
    if len(chosen) < len(everyone):
        ids = chosen.shots.select("provider", id="player_id")
        return by_xg.join(ids, on=["provider", "id"], how="semi", maintain_order="left").head(_MAX_LABELS)
    ends = [players.head(3 if is_narrow() else 4), players.tail(2), by_xg.head(1 if is_narrow() else 2)]
    return pl.concat(ends).unique(["provider", "id"], maintain_order=True)
