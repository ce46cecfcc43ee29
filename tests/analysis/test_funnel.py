import numpy as np
import pytest

from goalmouth.analysis.funnel import funnel_limits


@pytest.mark.parametrize("shots", [40, 150, 600])
def test_the_limits_lie_within_a_goal_of_simulated_ones(shots):
    rng = np.random.default_rng(0)
    xg = rng.beta(0.8, 6, shots)
    over = (rng.random((10_000, shots)) < xg).sum(axis=1) - xg.sum()
    (low,), (high,) = funnel_limits(xg, np.array([xg.sum()]), 0.95)
    assert (low + 0.5, high - 0.5) == pytest.approx(np.quantile(over, [0.025, 0.975]), abs=1)
    assert ((over < low) | (over > high)).mean() <= 0.05
