"""Charts of teams: xG by zone, xG for and against, and simulated final positions."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.patches import Rectangle

from goalmouth.analysis import inputs, league, locations
from goalmouth.analysis.competitions import TieBreak
from goalmouth.analysis.levels import SEASON
from goalmouth.analysis.notes import collecting, note
from goalmouth.analysis.replay import replay
from goalmouth.data.dataset import Dataset, Wanted
from goalmouth.data.schema import is_penalty
from goalmouth.errors import DataError
from goalmouth.plots import scope, wording, words
from goalmouth.plots.caption import caption
from goalmouth.plots.heatmap import annotated_heatmap, rows_height
from goalmouth.plots.labels import label_points
from goalmouth.plots.layout import is_narrow, short_label, styled_axes
from goalmouth.plots.pitch import attacking_end
from goalmouth.plots.style import chart, current_style, legend_marker
from goalmouth.plots.theme import ThemeLike
from goalmouth.plots.words import say
from goalmouth.readers.options import Source

_REPLAYS = 10_000
_MAX_LABELS = 24


@chart
def zones(data: Source, team: Wanted = None, *, theme: ThemeLike = None, ax: Axes | None = None) -> Axes:
    """The non-penalty xG created from each of the pitch's 80 zones.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        team: Keep these teams' shots, by id or name.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    data = inputs.scored(data).filter(team=team)
    return _zones(ax, data, say("zones.title", name=scope.subject(data)), conceded=False)


@chart
def zones_conceded(
    data: Source, team: Wanted = None, *, theme: ThemeLike = None, ax: Axes | None = None
) -> Axes:
    """The non-penalty xG that one team or keeper allowed from each of the pitch's 80 zones.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        team: The defending team, if the data holds more than one.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    data = inputs.scored(data).filter(team=team, side="against")
    opponent = wording.single_name(data.shots, "opponent")
    if not (name := scope.defence(data) or (opponent and wording.team_name(opponent))):
        raise DataError("The zones conceded are for one defence. Choose it with --team.")
    return _zones(ax, data, say("zones_conceded.title", name=name), conceded=True)


@chart
def for_and_against(
    data: Source, team: Wanted = None, *, theme: ThemeLike = None, ax: Axes | None = None
) -> Axes:
    """Each team's xG for and against per match.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        team: The teams to highlight, by id or name.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    given = inputs.with_league(data).filter(team=team, side="both")
    data = given if inputs.filtered_by(given) & {"player", "keeper", "condition"} else inputs.peers(given)
    # What the table says of positions does not concern this chart.
    with collecting() as notes:
        table = league.table(data).drop_nulls(["xg_for_per_match", "xg_against_per_match"])
    note(each for each in notes if each.kind == "unrated_matches")
    table = table.join(given.matches, on=SEASON, how="semi", nulls_equal=True, maintain_order="left")
    if table.height < 3:
        raise DataError("Comparing xG for and against needs the shots of both sides for three or more teams.")
    picked = inputs.of_chosen_teams(table, given)["team_id"].implode()
    several_seasons = table["team_id"].is_duplicated().any()
    season = pl.col("season").str.replace(r"^(\d{4})/\d\d(\d\d)$", "$1/$2")
    teams = table.select(
        x="xg_for_per_match",
        y="xg_against_per_match",
        name=pl.concat_str(
            pl.Series(map(wording.team_name, table["team"])),
            *[season] * several_seasons,
            separator=" ",
            ignore_nulls=True,
        ),
        chosen=pl.col("team_id").is_in(picked) & (len(given) < len(data)),
        team="team",
    ).sort("chosen", (pl.col("x") - pl.col("y")).abs(), descending=True, maintain_order=True)
    # Names with seasons are long, and too many labels cross one another.
    crowded = several_seasons or table.height > _MAX_LABELS
    room = _MAX_LABELS // (2 if crowded or is_narrow() else 1)
    room = room // 2 if crowded and is_narrow() else room
    ax = styled_axes(ax, height=360, grid="")
    colours = [
        style.team(name, style.second if chosen else style.first)
        for name, chosen in teams.select("team", "chosen").rows()
    ]
    ax.scatter(teams["x"], teams["y"], 55, colours, edgecolors=style.background, zorder=3)
    average = float(np.average(table["xg_for_per_match"], weights=table["played"]))
    for line in (ax.axvline, ax.axhline):
        line(average, color=style.grey, linewidth=0.8, linestyle=(0, (4, 3)))
    ax.margins(0.12, 0.08)
    ax.invert_yaxis()
    ax.set(xlabel=say("for_and_against.x"), ylabel=say("for_and_against.y"))
    for x, y, text in (
        (0.995, 0.975, say("for_and_against.best")),
        (0.005, 0.015, say("for_and_against.worst")),
    ):
        align = "right" if x > 0.5 else "left"
        ax.text(
            x,
            y,
            text,
            transform=ax.transAxes,
            ha=align,
            size=style.small_font,
            style="italic",
            color=style.muted,
        )
    subtitle = wording.sentences(
        say("for_and_against.subtitle", average=average),
        say("for_and_against.some_named") * (room < teams.height),
    )
    shown = data.matches.join(table, on=SEASON, how="semi", nulls_equal=True)
    caption(ax, say("for_and_against.title"), subtitle, scope.source_line(data.only_matches(shown)))
    named = [(x, y, short_label(name)) for x, y, name, *_ in teams.head(room).rows()]
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    dashes = np.linspace([(left, average), (average, bottom)], [(right, average), (average, top)], 20)
    # Each team's point is repeated, so that covering it costs far more than covering a line.
    label_points(
        ax, named, np.r_[teams.select("x", "y").to_numpy().repeat(20, axis=0), dashes.reshape(-1, 2)]
    )
    return ax


@chart
def positions(
    data: Source,
    *,
    seed: int = 0,
    tie_break: TieBreak | None = None,
    theme: ThemeLike = None,
    ax: Axes | None = None,
) -> Axes:
    """The chance of each final position, if every shot of a league season were taken again.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        seed: The seed of the simulation.
        tie_break: What separates teams that are level on points, as in `goalmouth.table`.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    data = inputs.with_league(data)
    table = replay(data, _REPLAYS, seed=seed, tie_break=tie_break)
    numbers = [name.removeprefix("p_") for name in table.columns if name.startswith("p_")]
    if len(numbers) < 3:
        raise DataError("Final positions need a league of three or more teams.")
    names = [short_label(wording.team_name(name)) for name in table["team"]]
    ax = styled_axes(ax, height=max(rows_height(names), min(200, 50 * len(names))), grid="")
    chances = table.select(f"p_{number}" for number in numbers).to_numpy()
    sparse = len(numbers) > (12 if is_narrow() else 20)
    annotated_heatmap(ax, chances, names, numbers, percent_sign=False, sparse=sparse)
    for row, position in enumerate(table["position"]):
        if position is not None:
            outline = Rectangle(
                (position - 1, row), 1, 1, fill=False, ec=style.second, lw=1.5, clip_on=False, zorder=2.5
            )
            ax.add_patch(outline)
    ax.invert_yaxis()
    whole = not table["missing_in_season"].fill_null(1).sum()
    ax.set_xlabel(say("positions.x" if whole else "positions.x_partial"))
    subtitle = wording.sentences(
        say("positions.subtitle_sparse" if sparse else "positions.subtitle", replays=_REPLAYS),
        say("positions.no_forecast"),
        say(f"positions.{table['tie_break'][0]}"),
    )
    real = legend_marker(say("positions.real"), style.second, size=10, filled=False, marker="s")
    return caption(
        ax,
        say("positions.title" if whole else "positions.title_partial"),
        subtitle,
        scope.source_line(data),
        [real] if table["position"].count() else [],
        warnings=[] if whole else [say("positions.missing")],
    )


def _zones(ax: Axes | None, data: Dataset, title: str, *, conceded: bool) -> Axes:
    style = current_style()
    team = wording.single_name(data.shots, "opponent" if conceded else "team")
    table, colormap = (
        locations.zones(data),
        style.shades(style.team(team, style.second if conceded else style.first)),
    )
    table = table.with_columns(share=pl.col("xg") / pl.sum("xg")).fill_nan(0)
    written = pl.col("share") >= 0.005
    shown = table.filter(written)
    length, width = locations.ZONE_LENGTH, locations.ZONE_WIDTH
    ax = attacking_end(ax, min([73.5, *(shown["x"] - length / 2)]))
    most = table["share"].to_numpy().max() or 1
    table = table.with_columns(shade=(pl.col("share") / most) ** 0.6 * 0.85)
    cells = [
        Rectangle((y - width / 2, x - length / 2), width, length) for x, y in table.select("x", "y").rows()
    ]
    colours = colormap(table["shade"].to_numpy())
    ax.add_collection(PatchCollection(cells, facecolors=colours, edgecolors=style.background), autolim=False)
    for x, y, share, shade in table.filter(written).select("x", "y", "share", "shade").rows():
        backing = {"facecolor": colormap(shade), "linewidth": 0, "pad": 1.5}
        figure = words.language().percent(share)
        text = ax.text(y, x + 2.2, figure, ha="center", va="center", weight="bold", bbox=backing)
        text.set_color(style.text_on(colormap(shade)))
    totals = wording.totals_phrase(locations.with_location(locations.without_penalties(data.shots)))
    if data.shots.select(is_penalty().any()).item():
        totals = say("totals.no_penalties", totals=totals)
    subtitle = wording.sentences(totals, say("zones_conceded.subtitle" if conceded else "zones.subtitle"))
    return caption(ax, title, subtitle, scope.source_line(data, pitch=True))
