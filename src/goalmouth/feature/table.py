"""`features`: every feature as a table."""

import numpy as np
import polars as pl

from goalmouth.data import schema
from goalmouth.data.dataset import Dataset
from goalmouth.feature.classic import classic, in_statsbomb_units
from goalmouth.feature.detail import forget_penalty_frames
from goalmouth.feature.lead_up import zone
from goalmouth.feature.matrix import smooth_features
from goalmouth.feature.strike import BATCH, Strike

_SHOWN = ("match_id", "shot_id", "team", "player", "is_goal")
_KEPT_AS_THEY_ARE = [
    name
    for name, dtype in schema.PRE_SHOT.items()
    if isinstance(dtype, pl.Enum | pl.Boolean) or name == "lead"
]


def features(data: Dataset) -> pl.DataFrame:
    """A row per shot with all its pre-shot features, and ``post_shot_speed``, which no model may use."""
    shots = data.shots
    with np.errstate(divide="ignore", invalid="ignore"):
        speed = (
            np.abs(in_statsbomb_units(shots, "end_") - in_statsbomb_units(shots))
            / shots["duration"].to_numpy()
        )
    speed = pl.Series("post_shot_speed", np.where(np.isfinite(speed), speed, np.nan), nan_to_null=True)
    return shots.select(_SHOWN).hstack(pre_shot_table(shots)).with_columns(speed)


def pre_shot_table(shots: pl.DataFrame) -> pl.DataFrame:
    """Categories and flags as they are, then the numeric features."""
    return pl.concat(map(_batch, list(forget_penalty_frames(shots).iter_slices(BATCH)) or [shots]))


def _batch(shots: pl.DataFrame) -> pl.DataFrame:
    strike = Strike(shots)
    one_hot = tuple(f"{name}_" for name in _KEPT_AS_THEY_ARE)
    numbers = {
        name: values
        for name, values in (classic(strike) | smooth_features(strike)).items()
        if name not in _KEPT_AS_THEY_ARE and not name.startswith(one_hot)
    }
    passes = pl.lit(pl.Series(zone(strike.passes[0]))).arr.to_list()
    count = pl.lit(strike.known["build_up"].list.len())
    return (
        strike.known.select(_KEPT_AS_THEY_ARE)
        .hstack(pl.DataFrame(numbers, nan_to_null=True).cast(pl.Float64))
        .with_columns(
            zone=zone(strike.ball),
            zone_sequence=pl.when(count.is_not_null()).then(passes.list.head(count.fill_null(0))),
        )
    )
