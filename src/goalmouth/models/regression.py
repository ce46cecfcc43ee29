"""Logistic regression and its links, in NumPy so that recalibrating needs no training library."""

import numpy as np

from goalmouth.feature.strike import Floats

# No model may call a shot certain or impossible.
LEAST_XG = 1e-4


def logit(chance: Floats) -> Floats:
    chance = np.clip(chance, LEAST_XG, 1 - LEAST_XG)
    return np.log(chance / (1 - chance))


def expit(log_odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -np.asarray(log_odds, np.float64)))


def ridge_logistic(
    inputs: Floats, goals: Floats, penalty: Floats | float, offset: Floats | float = 0.0
) -> Floats:
    """The most probable weights, given normal priors around zero whose precisions are ``penalty``."""
    inputs = inputs.astype(np.float64)
    prior = np.broadcast_to(penalty, inputs.shape[1])

    def loss(weights: Floats) -> float:
        log_odds = inputs @ weights + offset
        return float(np.sum(np.logaddexp(0, log_odds) - goals * log_odds) + prior @ weights**2 / 2)

    weights: Floats = np.zeros(inputs.shape[1])
    for _ in range(50):
        chance = expit(inputs @ weights + offset)
        curvature = (inputs.T * (chance * (1 - chance))) @ inputs + np.diag(prior)
        step = np.linalg.solve(curvature, inputs.T @ (goals - chance) - prior * weights)
        if np.abs(step).max() < 1e-7:
            break
        before = loss(weights)
        while loss(weights + step) > before + 1e-9:
            step /= 2
        weights = weights + step
    return weights
