"""How far goals stray from xG by luck alone, as a smooth function of total xG."""

from statistics import NormalDist

import numpy as np

from goalmouth.analysis.distribution import Floats, check_level


def funnel_limits(chances: Floats, totals: Floats, level: float) -> tuple[Floats, Floats]:
    """The goals less xG at which a tally becomes rarer than ``level``, for each total of such chances.

    The limits are Cornish and Fisher's quantiles, which allow for the skew of small tallies, moved out by
    half a goal because goals are whole.
    """
    check_level(level)
    z = NormalDist().inv_cdf((1 + level) / 2)
    variances = chances * (1 - chances)
    if not variances.any():
        return np.zeros_like(totals), np.zeros_like(totals)
    reach = z * np.sqrt(totals * variances.sum() / chances.sum()) + 0.5
    skew = (z**2 - 1) / 6 * (variances * (1 - 2 * chances)).sum() / variances.sum()
    return np.maximum(skew - reach, -totals), skew + reach
