"""Shrunken estimates of finishing: the ratio of goals to xG that a player would keep up in the long run.

Ratios vary between players as a gamma distribution, and goals given a ratio are nearly Poisson. Big chances
make goals steadier than Poisson, so each player's goals and xG are scaled to have the right variance.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaincinv, gammaln

from goalmouth.analysis.distribution import Floats

# The spreads between players that are weighed against each other. Averaging over them, rather than taking
# the likeliest, keeps a small table from concluding that everyone is alike, with intervals of no width.
_SPREADS = np.geomspace(0.01, 1.0, 40)[:, None]
# Vague beliefs about the spread and the mean, which matter only when a table has few rows.
_USUAL_SPREAD = 0.25
_USUAL_BIAS = 0.1


@dataclass(frozen=True, eq=False)
class Tallies:
    """For each player: goals, xG, and the variance of goals, which is the sum of xG * (1 - xG)."""

    goals: Floats
    xg: Floats
    variance: Floats

    def as_poisson(self) -> tuple[Floats, Floats]:
        steadiness = np.divide(self.variance, self.xg, out=np.ones_like(self.xg), where=self.xg > 0)
        steadiness = steadiness.clip(min=0.1)
        return self.goals / steadiness, self.xg / steadiness


@dataclass(frozen=True, eq=False)
class Prior:
    """For each candidate spread: how well it fits, the mean ratio, and the variance of that mean."""

    weight: Floats
    mean: Floats
    doubt: Floats

    @classmethod
    def fit(cls, tallies: Tallies) -> "Prior":
        goals, xg = tallies.as_poisson()
        trust = 1 / (1 + _SPREADS**2 * xg)
        doubt = 1 / (trust @ xg + _USUAL_BIAS**-2)[:, None]
        mean = doubt * (trust @ goals + _USUAL_BIAS**-2)[:, None]
        shape = _SPREADS**-2
        rate = shape / mean
        fits = (
            gammaln(shape + goals) - gammaln(shape) - shape * np.log1p(xg / rate) - goals * np.log(rate + xg)
        )
        belief = np.log(_SPREADS) - ((_SPREADS / _USUAL_SPREAD) ** 2 + ((mean - 1) / _USUAL_BIAS) ** 2) / 2
        evidence = fits.sum(axis=1) + (belief + np.log(doubt) / 2)[:, 0]
        weight = np.exp(evidence - evidence.max())
        return cls(weight / weight.sum(), mean, doubt)

    def estimate(self, tallies: Tallies, level: float = 0.9) -> tuple[Floats, Floats, Floats]:
        """Each player's ratio, with the low and high ends of its interval."""
        goals, xg = tallies.as_poisson()
        shape = _SPREADS**-2
        rate = shape / self.mean
        means = (shape + goals) / (rate + xg)
        variances = means / (rate + xg) + self.doubt * (rate / (rate + xg)) ** 2
        mean = self.weight @ means
        scale = self.weight @ (variances + (means - mean) ** 2) / mean
        low, high = (scale * gammaincinv(mean / scale, (1 + sign * level) / 2) for sign in (-1, 1))
        return mean, low, high
