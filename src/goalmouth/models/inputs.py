"""From shots to the matrix that a model reads: mirrored, scaled, and with its gaps marked."""

from collections.abc import Callable, Iterable
from typing import TypedDict

import numpy as np
import polars as pl

from goalmouth.data.pitch import CENTRE_Y
from goalmouth.errors import DataError
from goalmouth.feature.matrix import stack
from goalmouth.feature.strike import Features, Floats, Strike

# Within this many metres of the centre line, a shot is scored from both sides and the two are blended.
BLEND_METRES = 1.0
_MOST_SPREADS = 6.0
_FAINT = (
    *(
        f"assist_{how}"
        for how in ("length", "time", "speed", "forward", "across", "depth", "swing", "width", "pace")
    ),
    *("previous", "carry", "time_on_ball", "run_after_pass", "possession", "passes", "recent_passes"),
    *("ground_gained", "lead", "position", "teammates_ahead", "defenders_ahead", "crowd"),
)
_FAINT_WEIGHT = 0.35


class Scaling(TypedDict):
    """Learned from the training shots alone. ``gaps`` names one feature for each pattern of unknowns."""

    features: list[str]
    centre: list[float]
    spread: list[float]
    gaps: list[str]


def learn_scaling(features: Features, names: Iterable[str]) -> Scaling:
    """Features that never vary are left out."""
    scaling = Scaling(features=[], centre=[], spread=[], gaps=[])
    patterns = set()
    for name in names:
        unknown = np.isnan(features[name])
        known = features[name][~unknown]
        if known.size and unknown.any() and unknown.tobytes() not in patterns:
            patterns.add(unknown.tobytes())
            scaling["gaps"].append(name)
        if known.size and known.min() < known.max():
            scaling["features"].append(name)
            scaling["centre"].append(float(np.median(known)))
            # Scaling a rare flag by its own spread would make it shout.
            scaling["spread"].append(1.0 if np.isin(known, (0, 1)).all() else float(known.std()))
    if not scaling["features"]:
        raise DataError(
            "All the shots are alike, in place and in all else, so there is nothing to learn from."
        )
    return scaling


def scaled(features: Features, scaling: Scaling) -> Floats:
    """An unknown value becomes the typical one, and a further column says that it was unknown."""
    count = len(scaling["features"])
    matrix = stack(features, scaling["features"] + scaling["gaps"])
    values = matrix[:, :count]
    values -= np.array(scaling["centre"], np.float32)
    values /= np.array(scaling["spread"], np.float32)
    unknown = np.isnan(matrix)
    np.clip(values, -_MOST_SPREADS, _MOST_SPREADS, out=values)
    np.copyto(values, 0, where=unknown[:, :count])
    matrix[:, count:] = unknown[:, count:]
    return matrix


def weighed(matrix: Floats, scaling: Scaling) -> Floats:
    """Turn down the many features that say little, so that weight decay holds a network back most on them."""
    for column, name in enumerate(scaling["features"]):
        if name.startswith(_FAINT):
            matrix[:, column] *= _FAINT_WEIGHT
    return matrix


def from_either_side(log_odds: Callable[[Strike], Floats], shots: pl.DataFrame) -> Floats:
    """Score with a model that learned on the left half: mirror images get one xG, with no seam between."""
    aside = shots["y"].to_numpy() - CENTRE_Y
    central = np.flatnonzero(np.abs(aside) < BLEND_METRES)
    flip = aside < 0
    both = log_odds(Strike(pl.concat([shots, shots[central]]), np.concatenate([flip, ~flip[central]])))
    result, other_side = both[: shots.height].astype(np.float64), both[shots.height :]
    result[central] += (other_side - result[central]) * (1 - np.abs(aside[central]) / BLEND_METRES) / 2
    return result
