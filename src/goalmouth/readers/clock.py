"""The match clock. Worker processes import this, so it stays free of Polars."""

Row = dict[str, object]

# The minute on the match clock at which each period starts.
PERIOD_STARTS = {1: 0, 2: 45, 3: 90, 4: 105, 5: 120}
# How long before a shot an event may be, and still count as leading to it.
LOOK_BACK_SECONDS = 15.0


def match_clock(period: int, seconds: float) -> Row:
    """The time columns of a moment that is ``seconds`` into a period."""
    minute, second = divmod(round(max(seconds, 0.0), 3), 60)
    return {"period": period, "minute": PERIOD_STARTS[period] + int(minute), "second": round(second, 3)}
