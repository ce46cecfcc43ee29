from dataclasses import replace

import polars as pl
import pytest

import goalmouth as gm


@pytest.fixture(scope="session")
def league():
    """A simulated season of ten teams, whose xG is the true chance."""
    data = gm.demo(teams=10)
    return replace(data, shots=data.shots.with_columns(xg=pl.col("provider_xg")))
