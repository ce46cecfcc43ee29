"""Asking a model about shots that never happened."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import polars as pl

from goalmouth.data import schema
from goalmouth.data.pitch import CENTRE_Y, PITCH_LENGTH, PITCH_WIDTH
from goalmouth.errors import DataError
from goalmouth.feature.strike import Floats
from goalmouth.models.catalogue import ModelLike, load_model

Point = tuple[float, float]

SWEPT_BODY_PARTS = ("right_foot", "left_foot", "head")
KEEPER_AT_HOME: Point = (PITCH_LENGTH - 0.5, CENTRE_Y)
_BEHIND_THE_LINES = 3.0


def described(
    x: float | Floats,
    y: float | Floats,
    *,
    keeper: Point | None = None,
    defenders: Sequence[Point] | None = None,
    teammates: Sequence[Point] | None = None,
    **facts: object,
) -> pl.DataFrame:
    """Rows of a shot table for shots that differ only in place. Whatever is not described is unknown."""
    keeper = None if keeper is None else (float(keeper[0]), float(keeper[1]))
    defenders, teammates = (None if group is None else list(group) for group in (defenders, teammates))
    xs, ys = np.broadcast_arrays(np.atleast_1d(x).astype(float), np.atleast_1d(y).astype(float))
    others = [*([keeper] if keeper else []), *(defenders or ()), *(teammates or ())]
    for places, margin in ((zip(xs, ys, strict=True), 0.0), (others, _BEHIND_THE_LINES)):
        for along, across in places:
            if not (-margin <= along <= PITCH_LENGTH + margin and -margin <= across <= PITCH_WIDTH + margin):
                raise DataError(f"({along:g}, {across:g}) is off the pitch, which is 105 by 68 metres.")
    if len(others) > schema.MAX_FRAME_PLAYERS:
        raise DataError(f"A shot can have at most {schema.MAX_FRAME_PLAYERS} other players in view.")
    row = {name: value for name, value in ({"shot_type": "open_play"} | facts).items() if value is not None}
    for name, value in row.items():
        _check(name, value)
    if keeper:
        row |= {"keeper_x": keeper[0], "keeper_y": keeper[1]}
    if defenders is not None or teammates is not None:
        groups = (
            ([keeper] if keeper else [], False, "keeper"),
            (defenders, False, None),
            (teammates, True, None),
        )
        row["freeze_frame"] = [
            {"x": float(along), "y": float(across), "teammate": teammate, "position": position}
            for places, teammate, position in groups
            for along, across in places or ()
        ]
    one = pl.DataFrame([row | {"provider": "unknown"}], schema=schema.SHOTS)
    return one.select(pl.all().gather(np.zeros(len(xs), int))).with_columns(x=xs, y=ys)


def _check(name: str, value: object) -> None:
    dtype = schema.PRE_SHOT.get(name)
    if dtype is None or dtype.is_nested():
        raise DataError(f"'{name}' is not something known about a shot as it is struck.")
    if isinstance(dtype, pl.Enum) and value not in dtype.categories.to_list():
        raise DataError(f"'{value}' is not a {name}. Choose from {', '.join(dtype.categories)}.")
    if not isinstance(dtype, pl.Enum) and not (isinstance(value, int | float) and abs(value) < 128):
        raise DataError(
            f"{name} takes {'True or False' if dtype == schema.FLAG else 'a modest number'}, not '{value}'."
        )


def probe(
    x: float,
    y: float,
    *,
    model: ModelLike = "default",
    keeper: Point | Literal["absent"] | None = None,
    defenders: Sequence[Point] | None = None,
    teammates: Sequence[Point] | None = None,
    **facts: object,
) -> float:
    """The xG of one described shot, in metres on 105 x 68 with the goal at (105, 34).

    Args:
        keeper: Left out, the keeper is at home if any other players are given, and otherwise unknown.
        defenders: ``[]`` says that there are none, and leaving it out that they are unknown.
        facts: Any pre-shot column, such as ``body_part="head"`` or ``first_time=True``.
    """
    if isinstance(keeper, str):
        keeper, defenders = None, [] if defenders is None else defenders
    elif keeper is None and not (defenders is None and teammates is None):
        keeper = KEEPER_AT_HOME
    shot = described(x, y, keeper=keeper, defenders=defenders, teammates=teammates, **facts)
    return float(load_model(model).predict(shot)[0])


def _against_the_keeper(model: ModelLike, steps: pl.Series, x: Floats, y: Floats) -> pl.DataFrame:
    fitted = load_model(model)
    sweeps = [
        described(x, y, keeper=KEEPER_AT_HOME, defenders=[], body_part=part) for part in SWEPT_BODY_PARTS
    ]
    return pl.concat(shots.select(steps, "body_part", "x", "y", xg=fitted.predict(shots)) for shots in sweeps)


def angle_sweep(model: ModelLike = "default") -> pl.DataFrame:
    """Twenty shots from 11 m against a central keeper, from 10 degrees off the line on the left to 170."""
    angle = np.linspace(10, 170, 20)
    x, y = PITCH_LENGTH - 11 * np.sin(np.radians(angle)), CENTRE_Y + 11 * np.cos(np.radians(angle))
    return _against_the_keeper(model, pl.Series("angle", angle), x, y)


def distance_sweep(model: ModelLike = "default") -> pl.DataFrame:
    """Shots from straight in front of a central keeper, from 2 m out to 40."""
    distance = np.arange(2.0, 41)
    return _against_the_keeper(
        model, pl.Series("distance", distance), PITCH_LENGTH - distance, np.full(39, CENTRE_Y)
    )


def surface(model: ModelLike = "default", *, body_part: str = "right_foot") -> pl.DataFrame:
    """The xG of an open-play shot from the middle of each square metre of the attacking half."""
    x, y = np.meshgrid(np.arange(52.5, PITCH_LENGTH), np.arange(0.5, PITCH_WIDTH))
    shots = described(x.ravel(), y.ravel(), body_part=body_part)
    return shots.select("x", "y", xg=load_model(model).predict(shots))
