"""The match card: one picture with the score, the shots, the timeline and the chances of winning."""

from contextlib import suppress
from functools import partial

import polars as pl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from goalmouth.analysis import locations
from goalmouth.analysis.timeline import single_match, timeline
from goalmouth.data.schema import MATCH_KEY
from goalmouth.errors import DataError
from goalmouth.plots import scope, wording, words
from goalmouth.plots.caption import add_legend, caption, extent, fit_text
from goalmouth.plots.layout import check_room, styled_axes
from goalmouth.plots.match import draw_timeline
from goalmouth.plots.pitch import whole_pitch
from goalmouth.plots.shots import draw_both_teams
from goalmouth.plots.style import chart, current_style
from goalmouth.plots.theme import ThemeLike
from goalmouth.plots.words import say
from goalmouth.readers.options import Source

# Four by five, the usual portrait picture of a social feed.
_PIXELS = (1080, 1350)
# In points, at the default font size.
_SCOREBOARD, _CHANCES, _TICKS, _GAP = 58, 48, 24, 10


@chart
def match_card(data: Source, *, theme: ThemeLike = None, ax: Axes | None = None) -> Axes:
    """One match in one picture for social media: the score, shot map, timeline and chances of winning.

    It is 1080 by 1350 pixels, unless the theme gives a size. In a wide one the map is beside the timeline.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        theme: A `Theme`, or the path of a theme file.
        ax: The axes to draw on. Without them, a new figure is made.
    """
    style = current_style()
    data, match = single_match(data)
    shots, history = data.shots.clear(), None
    with suppress(DataError):
        shots = locations.with_location(data.shots)
    with suppress(DataError):
        history = timeline(data)
    if shots.is_empty() and not history:
        raise DataError("A match card needs the shots' positions or their minutes, and these have neither.")
    width, height = ax.bbox.size if ax else style.theme.pixels or _PIXELS
    side_by_side = width > 1.15 * height
    ax = styled_axes(
        ax, height=290 if side_by_side else 500 if height > width else 450, grid="", pixels=_PIXELS
    )
    ax.set_axis_off()

    # Each panel is put in its place once the captions have taken their room.
    pitch = whole_pitch(ax.inset_axes((0, 0, 1, 1))) if shots.height else None
    lines = styled_axes(ax.inset_axes((0, 0, 1, 1))) if history else None
    legend: list[Artist] = [*draw_both_teams(pitch, shots, match, 300)] if pitch else []
    if lines and history:
        keys, label_scorers = draw_timeline(lines, history, match)
        # The first two keys are the teams, which the scoreboard names.
        legend += [key for key in keys[2:] if key.get_label() not in [each.get_label() for each in legend]]
        if history.has_stoppage:
            legend.append(Patch(color=style.faint, label=say("match_card.stoppage")))
        lines.set_ylabel(words.term("xg"))
        lines.locator_params(axis="y", nbins=4)
    warnings = [
        wording.not_drawn(no_position=len(data) - shots.height) if pitch else say("match_card.no_map"),
        wording.not_drawn(no_minute=history.untimed) if history else say("match_card.no_timeline"),
        None if history else wording.not_drawn(own_goals=int(data.matches["own_goals"].list.len().sum())),
        *scope.match_doubts(data),
    ]
    stage = data.matches["stage"][0]
    when = [stage and words.name(stage), match["date"] and words.date(match["date"])]
    title, subtitle = (
        scope.competition_and_season(data) or say("match_card.title"),
        ", ".join(filter(None, when)),
    )
    source = scope.source_line(data, pitch=True, matches=False)
    caption(ax, title, subtitle, source, warnings=warnings)

    kicks = data.shoot_outs.join(data.matches, on=MATCH_KEY, how="semi")
    _scoreboard(ax, match, kicks)
    _chances(ax, match, "match_card.chances_before_shoot_out" if kicks.height else "match_card.chances")
    _place_panels(ax, pitch, lines, legend, side_by_side)
    if lines:
        label_scorers()
    return ax


def _points(ax: Axes) -> tuple[float, float]:
    """The width and height of the axes, in points at the default font size."""
    scale = 72 / ax.figure.dpi / current_style().scale
    return ax.bbox.width * scale, ax.bbox.height * scale


def _write(ax: Axes, x: float, y: float, text: str, size: float, **look: object) -> Text:
    """``x`` is a share of the width, and ``y`` is in points from the bottom or, if negative, from the top."""
    up = y / _points(ax)[1] + (y < 0)
    written = ax.text(x, up, wording.printable(text), size=size * current_style().scale, va="baseline")
    written.set(transform=ax.transAxes, **look)
    return written


def _scoreboard(ax: Axes, match: wording.Row, kicks: pl.DataFrame) -> None:
    style = current_style()
    score = _write(ax, 0.5, -32, wording.score_or_versus(match), 32, ha="center", weight="bold")
    _write(ax, 0.5, -52, _score_note(match, kicks), 10.5, ha="center", color=style.muted)
    room = (_points(ax)[0] * style.scale - extent(score)[0]) / 2 - 2 * _GAP
    colours = style.sides(match["home"], match["away"])
    names = {}
    for x, end, align, colour in zip((0, 1), ("home", "away"), ("left", "right"), colours, strict=True):
        name = _write(
            ax, x, -30, "", 19, ha=align, weight="bold", color=style.legible(colour, 3), linespacing=1
        )
        names[name] = wording.printable(wording.team_name(match[end]))
        figures = say("match.figures", shots=match[f"{end}_shots"], xg=match[f"{end}_xg"])
        _write(ax, x, -52, figures, 11.5, ha=align)
    # Both names get the largest size at which both fit.
    for size, lines in ((19, 1), (16, 1), (14, 2), (12, 2), (10, 3)):
        for name, text in names.items():
            name.set_fontsize(size * style.scale)
            fit_text(name, text, room)
        if all(name.get_text().count("\n") < lines for name in names):
            break


def _score_note(match: wording.Row, kicks: pl.DataFrame) -> str:
    notes = []
    if match["score_from"] not in ("official", "goals") and None not in (
        match["home_goals"],
        match["away_goals"],
    ):
        notes.append(
            say("match_card.goals_from_shots", score=wording.score(match["home_goals"], match["away_goals"]))
        )
    if kicks.height:
        sides = [kicks.filter(team_id=match[f"{end}_id"])["is_goal"] for end in ("home", "away")]
        home, away = (int(side.sum()) for side in sides)
        # Kicks that could not be a whole shoot-out do not give its score.
        whole = home != away and abs(len(sides[0]) - len(sides[1])) <= 1 and min(map(len, sides)) >= 3
        known = whole and not kicks["is_goal"].has_nulls()
        notes.append(
            say(
                "match_card.shoot_out" if known else "match_card.shoot_out_unknown",
                score=wording.score(home, away),
            )
        )
    return " · ".join(notes)


def _chances(ax: Axes, match: wording.Row, heading: str) -> None:
    """A bar in three parts. Its figures are under it, where even a sliver's can be read."""
    style, height = current_style(), _points(ax)[1]
    home, away = style.sides(match["home"], match["away"])
    chances = [match[name] for name in ("p_home", "p_draw", "p_away")]
    bar = ax.inset_axes((0, 15 / height, 1, 13 / height), xlim=(0, 1), ylim=(-0.4, 0.4), gid="chances")
    bar.set_axis_off()
    starts = [0, chances[0], chances[0] + chances[1]]
    bar.barh(0, chances, left=starts, color=[home, style.grey, away], edgecolor=style.page, linewidth=1)
    _write(ax, 0, 34, say(heading), 10, color=style.muted)
    percents = list(map(wording.percent, chances))
    draw = _write(ax, 0.5, 0, say("match_card.draw", chance=percents[1]), 10.5, ha="center")
    width = _points(ax)[0] * style.scale
    sides = []
    for x, end, align, colour in ((0, "home", "left", home), (1, "away", "right", away)):
        named = f"{wording.team_name(match[end])} {percents[2 * x]}"
        sides.append(_write(ax, x, 0, named, 10.5, ha=align, weight="bold", color=style.legible(colour)))
    if sum(extent(text)[0] + _GAP for text in (*sides, draw)) > width:
        for text, figure in zip(sides, percents[::2], strict=True):
            text.set_text(figure)
    left, right = ((extent(text)[0] + _GAP + extent(draw)[0] / 2) / width for text in sides)
    draw.set_x(min(max(chances[0] + chances[1] / 2, left), 1 - right))


def _place_panels(
    ax: Axes, pitch: Axes | None, lines: Axes | None, legend: list[Artist], side_by_side: bool
) -> None:
    width, height = _points(ax)
    bottom, top = _CHANCES + _GAP / 2, height - _SCOREBOARD - _GAP / 2
    if legend:
        keys = add_legend(ax, legend, width * current_style().scale)
        keys.set_loc("lower center")
        keys.set_bbox_to_anchor((0.5, bottom / height))
        bottom += extent(keys)[1] / current_style().scale + _GAP / 2
    check_room((top - bottom) / (1 if side_by_side else 2))
    # The left, bottom, right and top of each.
    for_pitch = for_lines = (0.0, bottom, width, top)
    if pitch and lines and side_by_side:
        edge = min((top - bottom) / pitch.get_data_ratio(), 0.45 * width)
        for_pitch, for_lines = (0, bottom, edge, top), (edge + _GAP, bottom, width, top)
    elif pitch and lines:
        edge = top - min(width * pitch.get_data_ratio(), 0.55 * (top - bottom))
        for_pitch, for_lines = (0, edge, width, top), (0, bottom, width, edge - _GAP / 2)
    for panel, (x0, y0, x1, y1), ticks in ((pitch, for_pitch, 0), (lines, for_lines, _TICKS)):
        if panel:
            x0, y0, x1 = x0 + 1.8 * ticks, y0 + ticks, x1 - 0.3 * ticks
            box = Bbox.from_extents(x0 / width, y0 / height, x1 / width, y1 / height)
            panel.set_axes_locator(partial(_within, ax, box))
            panel.set_anchor("C")
            panel.apply_aspect(_within(ax, box))


def _within(ax: Axes, box: Bbox, *_: object) -> Bbox:
    """Where a part of the axes is in their figure."""
    return box.transformed(ax.transAxes - ax.figure.transSubfigure)
