"""The interval for a share of shots scored."""

import polars as pl

_Z95 = 1.959964


def wilson(rate: pl.Expr, count: pl.Expr) -> dict[str, pl.Expr]:
    """``low`` and ``high`` of Wilson's 95% interval, which stays sensible for few shots or no goals."""
    middle = rate + _Z95**2 / (2 * count)
    half = _Z95 * (rate * (1 - rate) / count + (_Z95 / (2 * count)) ** 2).sqrt()
    ends = {"low": middle - half, "high": middle + half}
    return {name: (end / (1 + _Z95**2 / count)).clip(0, 1) for name, end in ends.items()}
