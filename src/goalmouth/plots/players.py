"""Charts for scouting: a player's percentiles, two players side by side, and a player's trend."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from goalmouth.analysis import inputs
from goalmouth.analysis.given_minutes import Minutes
from goalmouth.analysis.players import players
from goalmouth.data.dataset import Dataset, Wanted, as_list
from goalmouth.errors import DataError
from goalmouth.plots import scope, wording
from goalmouth.plots.caption import caption
from goalmouth.plots.layout import is_narrow, page_width, short_label, styled_axes
from goalmouth.plots.style import chart, current_style
from goalmouth.plots.theme import ThemeLike
from goalmouth.plots.words import number, say
from goalmouth.readers.options import Source

# The figures of a profile, and the part of the game that each belongs to.
PROFILE = {
    **dict.fromkeys(("np_goals", "npxg", "shots"), "shooting"),
    **dict.fromkeys(("key_passes", "xg_assisted", "assists"), "creating"),
    **dict.fromkeys(("xg_buildup", "xg_chain", "value"), "possession"),
}
_FEWEST_FIGURES = 3


@chart
def percentiles(
    data: Source,
    player: Wanted = None,
    *,
    minutes: Minutes | None = None,
    peer_minutes: float | None = None,
    theme: ThemeLike = None,
    ax: Axes | None = None,
) -> Axes:
    """A pizza chart of one player's rates per 90 minutes, as percentiles within the position.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        player: The player, by id or name.
        minutes: Minutes and positions for a source with no line-ups, as in `goalmouth.players`.
        peer_minutes: How many minutes it takes to have percentiles, as in `goalmouth.players`.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    data = inputs.with_league(data, actions=True)
    rows = players(data, player=player, minutes=minutes, peer_minutes=peer_minutes)
    if rows.height > 1:
        raise DataError("Percentiles are for one player. Choose one with --player.")
    return pizza(data, rows.row(0, named=True), theme=theme, ax=ax)


@chart
def pizza(data: Dataset, row: wording.Row, *, theme: ThemeLike = None, ax: Axes | None = None) -> Axes:
    """As `percentiles`, for a caller that has the player's ``row`` already."""
    figures = [name for name in PROFILE if row.get(f"{name}_percentile") is not None]
    if len(figures) < _FEWEST_FIGURES:
        raise DataError(why_unranked(row))

    from mplsoccer import PyPizza

    style = current_style()
    ax = _round_axes(ax)
    slices = ax.inset_axes((-1, -1, 2, 2), transform=ax.transData, projection="polar", facecolor="none")
    own = style.team(row["team"], style.first)
    parts = {"shooting": own, "creating": style.apart_from(own, style.second), "possession": style.third}
    colours, ranks = (
        [parts[PROFILE[name]] for name in figures],
        [row[f"{name}_percentile"] for name in figures],
    )
    lines = {"straight_line_color": style.background, "straight_line_lw": 1.5, "last_circle_lw": 0}
    baker = PyPizza(
        [""] * len(figures),
        inner_circle_size=18,
        other_circle_color=style.background,
        other_circle_lw=0.8,
        other_circle_ls="-",
        **lines,
    )
    baker.make_pizza(
        ranks,
        ax=slices,
        slice_colors=colours,
        color_blank_space="same",
        blank_alpha=0.16,
        kwargs_slices={"zorder": 2, "edgecolor": style.background, "linewidth": 1.5},
        kwargs_values={"va": "center", "size": style.small_font, "weight": "bold", "zorder": 5},
    )
    for text, rank, colour in zip(baker.get_value_texts(), ranks, colours, strict=True):
        # A short slice has no room for its figure.
        inside = rank >= 50
        text.set(text=number(rank, 0), y=rank - 15 if inside else max(rank + 15, 42))
        text.set_color(style.text_on(colour) if inside else style.text)
    _name_spokes(ax, figures, [number(row[f"{name}_per_90"], 2) for name in figures])
    subtitle = wording.sentences(
        _who(row),
        say("percentiles.subtitle", count=row["peers"], peers=say(f"peers.{row['position']}")),
    )
    legend = [
        Patch(color=colour, label=say(f"percentiles.{part}"))
        for part, colour in parts.items()
        if part in map(PROFILE.get, figures)
    ]
    title, source = str(wording.player_name(row["name"])), scope.source_line(data)
    return caption(ax, title, subtitle, source, legend, warnings=[_left_out(figures, row)])


def why_unranked(row: wording.Row) -> str:
    """The reason that a row of `players` lacks percentiles."""
    name = wording.player_name(row["name"])
    if row["minutes"] is None or row["position"] is None:
        return (
            f"Percentiles need minutes and a position, which the source does not give for {name}. "
            "Give them with --minutes FILE."
        )
    if row["peers"] is None:
        return (
            f"{name} played {row['minutes']:,.0f} minutes, too few for percentiles. "
            "Lower the limit with --peer-minutes."
        )
    if row["shots_percentile"] is None:
        return f"Too few players in the position of {name} have enough minutes for percentiles."
    return "The source supports too few figures for a profile."


@chart
def compare_players(
    data: Source,
    player: Wanted = None,
    *,
    minutes: Minutes | None = None,
    peer_minutes: float | None = None,
    theme: ThemeLike = None,
    ax: Axes | None = None,
) -> Axes:
    """A radar of two players' rates per 90 minutes. Its edge is the highest rate in their positions.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        player: The two players, by id or name.
        minutes: Minutes and positions for a source with no line-ups, as in `goalmouth.players`.
        peer_minutes: How many minutes it takes for another player's rate to set the edge.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    data = inputs.with_league(data, actions=True)
    everyone = players(data, minutes=minutes, peer_minutes=peer_minutes)
    found = [scope.find_player(data, each) for each in as_list(player)]
    pair = (
        pl.concat(everyone.join(each, on=["provider", "id"], how="semi") for each in found)
        if found
        else everyone
    )
    if pair.height != 2 or pair.n_unique(["provider", "id"]) != 2:
        raise DataError("This compares two players. Give --player twice.")
    first, second = pair.rows(named=True)
    if untimed := [str(row["name"]) for row in (first, second) if not row["minutes"]]:
        raise DataError(
            f"Rates need minutes, which the source does not give for {' or '.join(untimed)}. "
            "Give them with --minutes FILE."
        )
    figures = [
        name for name in PROFILE if all(row.get(f"{name}_per_90") is not None for row in (first, second))
    ]
    if len(figures) < _FEWEST_FIGURES:
        raise DataError("The source supports too few figures for a profile.")

    from mplsoccer import Radar

    rates = [f"{name}_per_90" for name in figures]
    regulars = everyone.drop_nulls("peers").join(pair, on=["provider", "position"], how="semi")
    scale = pl.concat([pair, regulars]).select(rates).to_numpy()
    lowest = np.nanmin(scale, 0).clip(max=0)
    radar = Radar(
        figures,
        lowest,
        np.fmax(np.nanmax(scale, 0), lowest + 1e-9),
        ring_width=0.225,
        center_circle_radius=0.1,
    )
    ax = _round_axes(ax)
    radar.draw_circles(ax=ax, facecolor=style.tint(0.06), edgecolor=style.faint)
    colours, legend = style.sides(first["team"], second["team"]), []
    for row, colour, dashes in zip((first, second), colours, ("-", "--"), strict=True):
        look = {"facecolor": (colour, 0.22), "edgecolor": colour, "linewidth": 2, "linestyle": dashes}
        radar.draw_radar_solid([row[name] for name in rates], ax=ax, kwargs=look)
        label = short_label(wording.player_name(row["name"]))
        legend.append(Line2D([], [], color=colour, lw=2, ls=dashes, label=label))
    both = [
        say("compare_players.pair", first=float(first[name]), second=float(second[name])) for name in rates
    ]
    _name_spokes(ax, figures, both)
    names = {"first": wording.player_name(first["name"]), "second": wording.player_name(second["name"])}
    subtitle = wording.sentences(
        *(
            say("compare_players.who", name=name, who=_who(row))
            for name, row in zip(names.values(), (first, second), strict=True)
        ),
        say("compare_players.subtitle"),
    )
    few = [
        say("compare_players.few", name=wording.player_name(row["name"]))
        for row in (first, second)
        if row["position"] and row["peers"] is None
    ]
    return caption(
        ax,
        say("compare_players.title", **names),
        subtitle,
        scope.source_line(data),
        legend,
        warnings=[*few, _left_out(figures, first)],
    )


def _round_axes(ax: Axes | None) -> Axes:
    """Axes for a circle of radius 1, with room around it for the names of its spokes."""
    style = current_style()
    ax = styled_axes(ax, height=280, grid="")
    beside, above = 74 * style.scale, 46 * style.scale
    radius = min((page_width() - 20) / 2 - beside, 125)
    across, up = max(1 + beside / radius, (page_width() - 32) / 2 / radius), 1 + above / radius
    ax.set(xlim=(-across, across), ylim=(-up, up), aspect="equal")
    ax.set_axis_off()
    return ax


def _name_spokes(ax: Axes, figures: Sequence[str], values: Sequence[str]) -> None:
    """Clockwise from the top, and level, so that they can be read on a phone."""
    for at, (name, value) in enumerate(zip(figures, values, strict=True)):
        angle = 2 * math.pi * at / len(figures)
        x, y = math.sin(angle), math.cos(angle)
        label = textwrap.fill(say(f"figure.{name}"), 12 if is_narrow() else 16, break_long_words=False)
        ax.text(
            1.05 * x,
            1.05 * y,
            f"{label}\n{value}",
            ha="center" if abs(x) < 0.1 else "left" if x > 0 else "right",
            va="center" if abs(y) < 0.4 else "bottom" if y > 0 else "top",
            size=current_style().small_font,
        )


def _who(row: wording.Row) -> str:
    played = say("count.minutes", count=round(row["minutes"]))
    teams = row["team"] and " / ".join(map(wording.team_name, row["team"].split(" / ")))
    return ", ".join(filter(None, [teams, played]))


def _left_out(figures: Sequence[str], row: wording.Row) -> str | None:
    lacking = [say(f"figure.{name}") for name in PROFILE if name not in figures and name in row]
    return say("warning.unsupported", things=", ".join(lacking)) if lacking else None
