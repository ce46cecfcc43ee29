import polars as pl
import pytest

import goalmouth as gm
from goalmouth.data import schema


@pytest.fixture(scope="session")
def league():
    return gm.demo(teams=6)


@pytest.fixture(scope="session")
def mirrored():
    """Reflect shots from left to right, with everyone around them, and swap the feet."""

    def reflect(shots):
        def inside(column, *fields):
            return pl.col(column).list.eval(
                pl.element().struct.with_fields((68 - pl.field(name)).alias(name) for name in fields)
            )

        feet = pl.col("body_part", "assist_body_part").cast(pl.String)
        return shots.with_columns(
            *(
                (68 - pl.col(name)).alias(name)
                for name in schema.PRE_SHOT
                if name == "y" or name.endswith("_y")
            ),
            inside("freeze_frame", "y"),
            inside("build_up", "y", "end_y"),
            feet.replace({"left_foot": "right_foot", "right_foot": "left_foot"}).cast(schema.BODY_PART),
        )

    return reflect
