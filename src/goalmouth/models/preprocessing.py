"""Preprocessing of model inputs: standardisation, imputation, missing indicators and mirroring."""

from collections.abc import Callable, Iterable
from typing import TypedDict

import numpy as np
import polars as pl

from goalmouth.data.pitch import CENTRE_Y
from goalmouth.errors import DataError
from goalmouth.feature.arrays import Features, Floats, ShotArrays

# Within this many metres of the centre line, a shot is scored from both sides and the two are blended.
BLEND_METRES = 1.0
_MAX_Z_SCORE = 6.0
_WEAK_FEATURES = (
    *(
        f"assist_{how}"
        for how in ("length", "time", "speed", "forward", "across", "depth", "swing", "width", "pace")
    ),
    *("previous", "carry", "time_on_ball", "run_after_pass", "possession", "passes", "recent_passes"),
    *("ground_gained", "lead", "position", "teammates_ahead", "defenders_ahead", "crowd"),
)
_WEAK_FEATURE_WEIGHT = 0.35


class Scaling(TypedDict):
    """Fitted on the training shots alone. ``missing_indicators`` names a feature per pattern of nulls."""

    features: list[str]
    centre: list[float]
    scale: list[float]
    missing_indicators: list[str]


def fit_scaling(features: Features, names: Iterable[str]) -> Scaling:
    """Features that never vary are left out."""
    scaling = Scaling(features=[], centre=[], scale=[], missing_indicators=[])
    patterns = set()
    for name in names:
        unknown = np.isnan(features[name])
        known = features[name][~unknown].astype(np.result_type(features[name], np.float32))
        if known.size and unknown.any() and unknown.tobytes() not in patterns:
            patterns.add(unknown.tobytes())
            scaling["missing_indicators"].append(name)
        if known.size and known.min() < known.max():
            scaling["features"].append(name)
            scaling["centre"].append(float(np.median(known)))
            # Scaling a rare flag by its standard deviation would give it a huge weight.
            scaling["scale"].append(1.0 if np.isin(known, (0, 1)).all() else float(known.std()))
    if not scaling["features"]:
        raise DataError(
            "All the shots are alike, in place and in all else, so there is nothing to learn from."
        )
    return scaling


def standardise(features: Features, scaling: Scaling) -> Floats:
    """A (shots, features) matrix of clipped z-scores, with medians imputed, then the missing indicators."""
    count = len(scaling["features"])
    names = scaling["features"] + scaling["missing_indicators"]
    matrix: Floats = np.array([features[name] for name in names], np.float32).T
    values = matrix[:, :count]
    values -= np.array(scaling["centre"], np.float32)
    values /= np.array(scaling["scale"], np.float32)
    unknown = np.isnan(matrix)
    np.clip(values, -_MAX_Z_SCORE, _MAX_Z_SCORE, out=values)
    np.copyto(values, 0, where=unknown[:, :count])
    matrix[:, count:] = unknown[:, count:]
    return matrix


def downweight(matrix: Floats, scaling: Scaling) -> Floats:
    """Scale down the weakly predictive features, so that weight decay regularises them most."""
    for column, name in enumerate(scaling["features"]):
        if name.startswith(_WEAK_FEATURES):
            matrix[:, column] *= _WEAK_FEATURE_WEIGHT
    return matrix


def symmetric_log_odds(log_odds: Callable[[ShotArrays], Floats], shots: pl.DataFrame) -> Floats:
    """Score with a model fitted on the left half. Mirror images get one xG, continuous across the centre."""
    aside = shots["y"].to_numpy() - CENTRE_Y
    central = np.flatnonzero(np.abs(aside) < BLEND_METRES)
    flip = aside < 0
    both = log_odds(ShotArrays(pl.concat([shots, shots[central]]), np.concatenate([flip, ~flip[central]])))
    result, other_side = both[: shots.height].astype(np.float64), both[shots.height :]
    result[central] += (other_side - result[central]) * (1 - np.abs(aside[central]) / BLEND_METRES) / 2
    return result
