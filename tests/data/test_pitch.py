import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goalmouth.data import pitch

# The penalty spot, and the left post, as each provider documents them.
MARKS = [
    (pitch.STATSBOMB, (108, 40), (120, 36)),
    (pitch.WYSCOUT, (90, 50), (100, 44)),
    (pitch.OPTA, (88.5, 50), (100, 54.8)),
    (pitch.UNDERSTAT, (0.885, 0.5), (1, 0.548)),
    (pitch.Pitch.of_size(110, 70), (99, 35), (110, 38.66)),
]
SYSTEMS = st.sampled_from([marks[0] for marks in MARKS])


def metres(system, x, y):
    return pl.select(x=system.x_to_metres(pl.lit(x)), y=system.y_to_metres(pl.lit(y))).row(0)


@pytest.mark.parametrize(("system", "spot", "left_post"), MARKS)
def test_markings_land_on_markings(system, spot, left_post):
    assert metres(system, *spot) == (94, 34)
    assert metres(system, *left_post) == (105, 37.66)


@given(SYSTEMS, st.floats(-2, 107), st.floats(-2, 70))
def test_there_and_back_is_the_same_place(system, x, y):
    there = pl.select(x=system.x_from_metres(pl.lit(x)), y=system.y_from_metres(pl.lit(y))).row(0)
    assert metres(system, *there) == pytest.approx((x, y), abs=1e-3)
