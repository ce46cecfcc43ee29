"""The freeze frame of one shot."""

import polars as pl
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from goalmouth.analysis import inputs
from goalmouth.analysis.timeline import minute_label
from goalmouth.data import names
from goalmouth.data.pitch import CENTRE_Y, LEFT_POST_Y, PITCH_LENGTH, RIGHT_POST_Y
from goalmouth.data.schema import is_penalty
from goalmouth.errors import DataError
from goalmouth.plots import scope, wording
from goalmouth.plots.caption import caption
from goalmouth.plots.pitch import attacking_end
from goalmouth.plots.style import chart, current_style, legend_marker
from goalmouth.plots.theme import ThemeLike
from goalmouth.plots.words import say, term
from goalmouth.readers.options import Source


@chart
def freeze_frame(
    data: Source, shot: str | int | None = None, *, theme: ThemeLike = None, ax: Axes | None = None
) -> Axes:
    """The players as the ball was struck, the cone from the ball to the posts, and each model's xG.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        shot: A ``shot_id``. Without one, the best chance that has a freeze frame, penalties aside.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    data = inputs.scored(data)
    row = _select_shot(data.shots.with_columns(minute=minute_label()), shot)
    x, y, frame = row["x"], row["y"], row["freeze_frame"] or []
    outfield = [each for each in frame if each["teammate"] or each["position"] != "keeper"]
    keeper = [] if row["keeper_x"] is None else [{"x": row["keeper_x"], "y": row["keeper_y"]}]
    attack, defence = style.sides(row["team"], row["opponent"])
    groups = [
        ("shooter", [row], attack, "*", 19),
        ("teammate", [each for each in outfield if each["teammate"]], attack, "o", 10),
        ("defender", [each for each in outfield if not each["teammate"]], defence, "s", 9),
        ("keeper", keeper, style.third, "D", 9),
    ]
    everyone = [row, *frame, *keeper]
    half_width = max(20, *(abs(each["y"] - CENTRE_Y) + 1 for each in everyone))
    ax = attacking_end(ax, min(85.5, *(each["x"] - 1 for each in everyone)), half_width)
    cone = [y, LEFT_POST_Y, RIGHT_POST_Y], [x, PITCH_LENGTH, PITCH_LENGTH]
    ax.fill(*cone, color=style.fourth, alpha=0.25, linewidth=0)
    legend, zoom = [], (20 / half_width) ** 0.6
    for name, players, colour, marker, size in groups:
        if players:
            across, up = ([each[axis] for each in players] for axis in "yx")
            ax.plot(
                across,
                up,
                marker,
                ms=size * zoom,
                mfc=colour,
                mec=style.background,
                zorder=4 + (marker == "*"),
            )
            legend.append(legend_marker(say(f"freeze_frame.{name}"), colour, size=size * 0.75, marker=marker))
    if row["end_x"] is not None and row["end_y"] is not None:
        ax.plot([y, row["end_y"]], [x, row["end_x"]], "--", color=style.text, linewidth=1.1, zorder=3)
        legend.append(
            Line2D([], [], ls="--", color=style.muted, linewidth=1.1, label=say("freeze_frame.shot"))
        )

    values = say("freeze_frame.xg", xg=row["xg"])
    if wording.has_two_opinions(data) and row["provider_xg"] is not None:
        provider = wording.provider_name(data)
        values = say("freeze_frame.both", xg=row["xg"], provider=provider, provider_xg=row["provider_xg"])
    how = [term(row[name]) for name in ("body_part", "outcome") if row[name]]
    when = [] if row["minute"] is None else [say("freeze_frame.minute", minute=row["minute"])]
    team = row["team"] and wording.team_name(row["team"])
    title = wording.player_name(row["player"]) or team or say("freeze_frame.unnamed")
    if row["opponent"]:
        title = say("freeze_frame.title", name=title, opponent=wording.team_name(row["opponent"]))
    subtitle = wording.sentences(wording.capitalised(", ".join(when + how)), values)
    return caption(ax, title, subtitle, scope.source_line(data, pitch=True), legend)


def _select_shot(shots: pl.DataFrame, shot: str | int | None) -> wording.Row:
    if shot is not None:
        shots = shots.filter(pl.col("shot_id") == str(shot))
        if shots.height != 1:
            raise DataError(
                f"{names.counted(shots.height, 'shot')} have the id '{shot}'. `goalmouth shots` lists the "
                "ids, and --match narrows them to one match."
            )
    seen = shots.drop_nulls(["x", "y"]).filter(
        pl.col("freeze_frame").is_not_null() | pl.col("keeper_x").is_not_null()
    )
    if seen.is_empty():
        raise DataError("No shot here has a freeze frame or a keeper's position to draw.")
    order = [~is_penalty(), pl.col("freeze_frame").is_not_null(), pl.col("xg")]
    return seen.sort(order, descending=True, maintain_order=True).row(0, named=True)
