"""Charts of how chances arise: the key passes, and a team's chances beside its league's."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from goalmouth.analysis import inputs
from goalmouth.analysis.chances import chances
from goalmouth.analysis.key_passes import key_passes as passes_to_shots
from goalmouth.analysis.notes import collecting, note
from goalmouth.data.dataset import Dataset, Wanted, as_list
from goalmouth.data.names import listing
from goalmouth.data.pitch import PITCH_LENGTH
from goalmouth.errors import DataError
from goalmouth.plots import scope, wording
from goalmouth.plots.caption import caption
from goalmouth.plots.layout import is_narrow, short_label, styled_axes
from goalmouth.plots.pitch import attacking_end, pitch
from goalmouth.plots.style import chart, current_style, legend_marker
from goalmouth.plots.theme import ThemeLike
from goalmouth.plots.words import number, say, term
from goalmouth.readers.options import Source

# Past this many passes the lines hide one another, so a heat map takes the place of all but the best.
_MAX_PASSES, _BEST_PASSES = 80, 12
_MAX_ROWS = 10


@chart
def key_passes(
    data: Source,
    player: Wanted = None,
    team: Wanted = None,
    *,
    theme: ThemeLike = None,
    ax: Axes | None = None,
) -> Axes:
    """The passes that led to shots. Over 80 are drawn as a heat map of where they began, and the best 12.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        player: The passers, by id or name. Data that is filtered to a player gives the passes to them.
        team: Keep these teams' passes, by id or name.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    data = inputs.scored(data).filter(team=team)
    with collecting() as notes:
        passes = passes_to_shots(data, player=player)
    note(notes)
    to_shot = passes["end_x"].has_nulls()
    passes = passes.with_columns(pl.coalesce(f"end_{axis}", f"shot_{axis}") for axis in "xy")
    drawn = passes.drop_nulls(["end_x", "end_y"]).sort("xg", descending=True, maintain_order=True)
    crowd = drawn.height > _MAX_PASSES
    drawn = drawn.head(_BEST_PASSES) if crowd else drawn
    ax = attacking_end(ax, min([PITCH_LENGTH / 2 if crowd else 70, *drawn["x"], *drawn["end_x"]]))
    field, club = pitch(vertical=True), passes["team"][0] if passes["team"].n_unique() == 1 else None
    colour = style.team(club, style.first)
    legend: list[Line2D | Patch] = []
    if crowd:
        cells = field.bin_statistic(passes["x"], passes["y"], passes["xg"], statistic="sum", bins=(10, 5))
        shades = style.shades(colour)
        field.heatmap(cells, ax=ax, cmap=shades, vmin=0, vmax=cells["statistic"].max() * 1.9, zorder=0.5)
        legend.append(Patch(color=shades(0.45), label=say("key_passes.origin")))
    area, assist = 110 if is_narrow() else 240, style.apart_from(colour, style.second)
    other = style.tint(0.6) if crowd else colour
    for scored, ink in ((False, other), (True, assist)):
        some = drawn.filter(pl.col("is_goal").fill_null(False) == scored)
        if some.height:
            ends = (some[name].to_numpy() for name in ("x", "y", "end_x", "end_y"))
            line = style.blend(ink, 1 if scored else 0.55)
            field.lines(*ends, ax=ax, color=line, comet=True, lw=2.8, n_segments=12, zorder=2 + scored)
            face, edge = (ink, style.background) if scored else (style.background, ink)
            sizes = (some["xg"] * area).clip(12)
            ax.scatter(some["end_y"], some["end_x"], sizes, face, edgecolors=edge, zorder=4 + scored)
            name = say("key_passes.assist" if scored else "key_passes.other")
            legend.insert(0, legend_marker(name, ink, filled=scored))
    totals = say("key_passes.totals", passes=passes.height, xg=number(float(passes["xg"].sum()), 1))
    if not passes["is_goal"].has_nulls():
        totals = say("key_passes.with_assists", totals=totals, assists=passes["is_goal"].sum())
    subtitle = wording.sentences(
        totals, say("key_passes.best", count=_BEST_PASSES) * crowd, say("key_passes.size")
    )
    title = say("key_passes.title", name=scope.subject(data))
    if as_list(player):
        passers = passes["passer"].drop_nulls().unique(maintain_order=True)
        title = say("key_passes.title", name=listing(str(wording.player_name(each)) for each in passers))
    elif defence := scope.defence(data):
        title = say("key_passes.title_conceded", name=defence)
    elif shooter := scope.chosen(data, "player"):
        title = say("key_passes.title_received", name=shooter)
    unplaced = sum(each.count for each in notes if each.kind == "unplaced_passes")
    warnings = [wording.not_drawn(passes=unplaced), say("key_passes.to_shot") * to_shot]
    return caption(ax, title, subtitle, scope.source_line(data, pitch=True), legend, warnings=warnings)


@chart
def chances_by(
    data: Source,
    team: Wanted = None,
    by: str = "situation",
    *,
    theme: ThemeLike = None,
    ax: Axes | None = None,
) -> Axes:
    """One team's xG for and against in its latest season, with the league's average and the marked rows.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        team: The team, by id or name.
        by: ``situation``, or any other label that `goalmouth.chances` takes.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    data = latest_season(inputs.with_league(data, also=[by]).filter(team=team, side="both"))
    return chances_table(data, chances(data, by), by, theme=theme, ax=ax)


def latest_season(data: Dataset) -> Dataset:
    """The last season of some matches, and of its competitions the one that has most of them."""
    seasons = data.matches.partition_by("provider", "competition", "season")
    if len(seasons) < 2:
        return data
    latest = max(seasons, key=lambda matches: (matches["season"][0] or "", matches.height))
    return data.filter(competition=latest["competition"][0], season=latest["season"][0])


@chart
def chances_table(
    data: Dataset, table: pl.DataFrame, by: str, *, theme: ThemeLike = None, ax: Axes | None = None
) -> Axes:
    """As `chances_by`, for a caller that has the ``table`` already."""
    style = current_style()
    if table["team_id"].n_unique() > 1:
        raise DataError("This chart is for one team. Choose it with --team.")
    rows = table.drop_nulls(by).with_columns(label=pl.col(by).cast(pl.String))
    if rows.is_empty():
        raise DataError(f"The source does not give the {by.replace('_', ' ')} of these shots.")
    measure = "xg" if rows["xg_per_90"].has_nulls() else "xg_per_90"
    totals = rows.group_by("label", maintain_order=True).agg(pl.sum("xg"))
    labels = totals.filter(pl.col("xg").rank("ordinal", descending=True) <= _MAX_ROWS)["label"].to_list()
    rows, sides = rows.filter(pl.col("label").is_in(labels)), rows["side"].unique(maintain_order=True)
    compared = measure == "xg_per_90" and rows["league_xg_per_90"].count() > 0
    rows = rows.with_columns(own=measure, average=pl.when(compared).then("league_xg_per_90"))
    ax = styled_axes(ax, height=max(120, len(labels) * (14 + 12 * len(sides))), grid="x")
    colours = dict(zip(("for", "against"), style.sides(table["team"][0], None), strict=True))
    legend: list[Line2D | Patch] = []
    thickness = 0.8 / len(sides)
    longest = rows.select(pl.max_horizontal("own", "average").max()).item() or 1
    for at, side in enumerate(sides):
        some, colour = rows.filter(side=side), colours[side]
        places = np.array([labels.index(each) for each in some["label"]]) - 0.4 + (at + 0.5) * thickness
        marks = [compared and mark for mark in some["mark"]]
        fills = [style.blend(colour, 0.5 if compared and not mark else 1) for mark in marks]
        ax.barh(places, some["own"], thickness * 0.9, color=fills)
        average = some["average"].to_numpy()
        ax.vlines(average, places - thickness * 0.45, places + thickness * 0.45, color=style.text, lw=1.6)
        for place, own, mark in zip(places, some["own"], marks, strict=True):
            figure = number(own, 2)
            ax.annotate(
                say(f"chances_by.{mark}", xg=figure) if mark else figure,
                (longest, place),
                (8, 0),
                textcoords="offset points",
                va="center_baseline",
                size=style.small_font,
                color=style.text if mark else style.muted,
                weight="bold" if mark else "normal",
            )
        legend.append(Patch(color=colour, label=say(f"chances_by.{side}")))
    if compared:
        tick = Line2D([], [], ls="", marker="|", ms=11, mew=1.6, color=style.text)
        legend.append(tick)
        tick.set_label(say("chances_by.league"))
    room = (1.85 if is_narrow() else 1.4) if rows["mark"].count() else 1.25
    ax.set(xlim=(0, longest * room), ylim=(len(labels) - 0.45, -0.55), xlabel=say(f"chances_by.{measure}"))
    ticks = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(0, longest)
    ax.set_xticks([tick for tick in ticks if 0 <= tick <= longest])
    ax.spines["bottom"].set_bounds(0, longest)
    names = [short_label(_row_name(each, by)) for each in labels]
    ax.set_yticks(range(len(labels)), names, color=style.text, size=style.small_font, linespacing=1)
    tested = compared and rows["q_value"].count() > 0
    verdict = "marked" if tested and rows["mark"].count() else "unmarked" if tested else "not_compared"
    unknown = table.filter(pl.col(by).is_null())["shots"].sum()
    return caption(
        ax,
        say("chances_by.title", name=wording.team_name(table["team"][0]), label=term(by)),
        wording.sentences(say(f"chances_by.{verdict}")),
        scope.source_line(data, pitch=by == "flank"),
        legend,
        warnings=[wording.not_drawn(unlabelled=int(unknown), rows=totals.height - len(labels))],
    )


def _row_name(label: str, by: str) -> str:
    passer, _, shooter = label.partition(" to ")
    if by == "pair" and shooter:
        return say(
            "chances_by.pair", passer=wording.player_name(passer), shooter=wording.player_name(shooter)
        )
    return wording.capitalised(term(label))
