"""Every numeric feature that models choose from, by name."""

from collections.abc import Sequence

import numpy as np

from goalmouth.feature.geometry import location, manner
from goalmouth.feature.lead_up import lead_up
from goalmouth.feature.occlusion import keeper_and_defence
from goalmouth.feature.strike import Features, Floats, Strike


def smooth_features(strike: Strike) -> Features:
    return location(strike) | manner(strike) | keeper_and_defence(strike) | lead_up(strike)


def stack(features: Features, names: Sequence[str]) -> Floats:
    """The named features as a (shots, features) matrix."""
    return np.array([features[name] for name in names], np.float32).T
