"""A table's positions in metres."""

from collections.abc import Callable, Iterable, Mapping

import polars as pl

from goalmouth.data import schema
from goalmouth.data.pitch import CENTRE_Y, PENALTY_SPOT_X, PITCH_LENGTH, PITCH_WIDTH, YARD
from goalmouth.readers.decoding import OVERSHOOT_METRES
from goalmouth.readers.tables.headers import LENGTHS
from goalmouth.readers.tables.layout import flagged, marked_penalty, optional
from goalmouth.readers.tables.summary import Reading
from goalmouth.readers.tables.systems import System

_UNITS = {LENGTHS[name]: name for name in ("metres", "yards", "feet")}
_POINTS = ("", "end_", "keeper_", "assist_", "assist_end_", "carry_", "previous_")
_LISTS_OF_POINTS = {"freeze_frame": ("",), "build_up": ("", "end_")}


def to_metres(
    rows: pl.DataFrame, system: System, headers: Mapping[str, str], reading: Reading
) -> pl.DataFrame:
    """Convert every position, and refuse a shot that is far off the pitch."""
    shot, moved = ~flagged(rows, "own_goal"), pl.repeat(False, rows.height, eager=True)
    axes = "yx" if "swapped" in system.twists else "xy"
    spans, converters = (system.along, system.across), (system.pitch.x_to_metres, system.pitch.y_to_metres)
    upright = system.upright(pl.col("x"), pl.col("y"))
    for axis, place, span, convert in zip(axes, upright, spans, converters, strict=True):
        outside = rows.select((convert(place) - convert(place.clip(*span))).abs()).to_series() * shot
        if (far := outside > OVERSHOOT_METRES).any():
            row, header = rows.row(far.arg_true()[0], named=True), headers.get(axis) or headers["location"]
            problem = f"is far off the pitch in {system.name} coordinates. Correct it, or check --pitch."
            raise reading.origin.error(row["source_row"], header, f"{row[axis]:g}", problem)
        moved |= (outside > 0).fill_null(False)
    reading.note("moved_onto_pitch", moved.sum())
    rows = converted(rows, system)
    # Penalties are sometimes logged at the wrong end, or with no place at all.
    penalty = marked_penalty(rows)
    to_spot = penalty & (pl.col("y").is_null() | (pl.col("x").fill_null(0) < PITCH_LENGTH / 2))
    rows = rows.with_columns(
        x=pl.when(to_spot).then(PENALTY_SPOT_X).otherwise(pl.col("x").clip(0, PITCH_LENGTH)),
        y=pl.when(to_spot).then(CENTRE_Y).otherwise(pl.col("y").clip(0, PITCH_WIDTH)),
    )
    return _without_stray_keepers(rows, reading)


def with_distances(rows: pl.DataFrame, header: str, reading: Reading, *, yards: bool) -> pl.DataFrame:
    """``distance`` in metres, for a table with no positions. Penalties show its unit if nothing else does."""
    penalties = rows.filter(marked_penalty(rows))["distance"]
    yards |= penalties.is_between(11.7, 12.05).sum() > penalties.is_between(10.6, 11.4).sum()
    size = rows["unit"].fill_null(YARD if yards else 1.0)
    unit = " and ".join(_UNITS[each] for each in size.filter(rows["distance"].is_not_null()).unique().sort())
    rows = rows.with_columns(pl.col("distance") * size)
    if (wrong := rows.filter(~pl.col("distance").is_between(0, PITCH_LENGTH + 10))).height:
        problem = (
            "metres is no distance for a shot. Correct it, or name the positions with --column x=HEADER."
        )
        raise reading.origin.error(wrong["source_row"][0], header, f"{wrong['distance'][0]:g}", problem)
    reading.note("distance_only", rows["distance"].count(), header=header, unit=unit)
    return rows


def with_own_goals(rows: pl.DataFrame, reading: Reading, *, marked: bool) -> pl.DataFrame:
    """Unless they are ``marked``, own goals are goals from the far end, and the rare ones with no xG.

    Where most shots from the far end are misses, they were logged at the wrong end, and so were the goals.
    """
    deep = (pl.col("x") < PITCH_LENGTH / 4) & ~flagged(rows, "own_goal")
    goal, no_xg = (
        flagged(rows, "is_goal"),
        optional(rows, "provider_xg").cast(schema.NUMBER).fill_null(0) == 0,
    )
    lacking = no_xg & ~marked_penalty(rows)
    unrated = lacking & ~(lacking & ~goal).any() & (5 * lacking.sum() <= goal.sum())
    far = deep & ((deep & goal).sum() >= (deep & ~goal).sum()) & (not marked)
    scored = ((far | (unrated & (not flagged(rows, "own_goal").any()))) & goal).fill_null(False)
    reading.note_rows("own_end", rows.select(pl.col("source_row").filter(deep & ~scored)).to_series())
    if (unmarked := rows.select(pl.col("source_row").filter(scored)).to_series()).is_empty():
        return rows
    reading.note_rows("unmarked_own_goals", unmarked)
    return rows.with_columns(own_goal=scored | flagged(rows, "own_goal"))


def _without_stray_keepers(rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    if "keeper_x" not in rows.columns:
        return rows
    near = pl.col("keeper_x").is_between(PITCH_LENGTH / 3, PITCH_LENGTH + OVERSHOOT_METRES)
    near &= pl.col("keeper_y").is_between(-OVERSHOOT_METRES, PITCH_WIDTH + OVERSHOOT_METRES)
    reading.note_rows("stray_keeper", rows.select(pl.col("source_row").filter(~near)).to_series())
    return rows.with_columns(pl.when(near).then(pl.col("keeper_x", "keeper_y")))


def converted(rows: pl.DataFrame, system: System) -> pl.DataFrame:
    halves = [f"{prefix}{axis}" for prefix in _POINTS for axis in "xy"]
    rows = rows.with_columns(
        pl.lit(None, schema.NUMBER).alias(name)
        for name in halves
        if name not in rows.columns and {f"{name[:-1]}x", f"{name[:-1]}y"} & set(rows.columns)
    )
    if "end_z" in rows.columns:
        rows = rows.with_columns(pl.col("end_z") * system.height_unit)
    here = _moved(rows, system.in_metres)
    if "both-ends" not in system.twists:
        return rows.with_columns(here)
    there = _moved(rows, system.other_end.in_metres)
    turn = (there[0] > here[0]).fill_null(False)
    return rows.with_columns(
        *(pl.when(turn).then(turned).otherwise(kept) for kept, turned in zip(here, there, strict=True)),
        # With shots at both ends, the end no longer tells whose goal an own goal went into.
        optional(rows, "for_listed_team").fill_null(False),
    )


def _moved(rows: pl.DataFrame, move: Callable[[pl.Expr, pl.Expr], tuple[pl.Expr, pl.Expr]]) -> list[pl.Expr]:
    """Every point in the rows, moved in the same way. The shot's own x comes first."""

    def pairs(prefixes: Iterable[str], of: Callable[[str], pl.Expr]) -> list[pl.Expr]:
        return [
            moved.alias(prefix + axis)
            for prefix in prefixes
            for axis, moved in zip("xy", move(of(f"{prefix}x"), of(f"{prefix}y")), strict=True)
        ]

    return pairs((prefix for prefix in _POINTS if f"{prefix}x" in rows.columns), pl.col) + [
        pl.col(name).list.eval(pl.element().struct.with_fields(pairs(prefixes, pl.field)))
        for name, prefixes in _LISTS_OF_POINTS.items()
        if name in rows.columns
    ]
