"""Whether a team's share of some xG is more than chance, and allowing for how many things were tested."""

from typing import Literal

import numpy as np
from scipy.special import betainc

from goalmouth.analysis.distribution import Floats

# A corrected p-value below this marks a difference.
MARKED = 0.05


def q_values(p_values: Floats, method: Literal["bh", "by"] = "bh") -> Floats:
    """The lowest false-discovery rate at which each row is flagged.

    Benjamini and Yekutieli's method, ``"by"``, is stricter than Benjamini and Hochberg's, and holds
    however the rows depend on one another.
    """
    from scipy.stats import false_discovery_control

    return np.asarray(false_discovery_control(p_values, method=method))


def share_p_values(share: Floats, fair: Floats, size: Floats) -> Floats:
    """The two-sided chance of a ``share`` of a league's xG so far from the ``fair`` one, for equal teams.

    That xG varies as much as ``size`` chances of equal worth would, so a team's share of it is binomial.
    A few big chances make high shares likelier than that, so the upper tail is the longer of the binomial's
    and that of a beta distribution with the same variance.
    """
    held, rest = share * size, (1 - share) * size
    low = betainc(rest, held + 1, 1 - fair)
    high = np.maximum(betainc(held, rest + 1, fair), betainc((1 - fair) * size, fair * size, 1 - share))
    return np.asarray((2 * np.where(share < fair, low, high)).clip(0, 1))
