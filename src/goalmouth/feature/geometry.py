"""Where the shot is taken from, and how."""

import numpy as np

from goalmouth.data.pitch import GOAL_WIDTH
from goalmouth.feature.strike import Features, Floats, Places, Strike

POST = GOAL_WIDTH / 2 * 1j

_FLAGS = (
    "first_time",
    "aerial_won",
    "follows_dribble",
    "under_pressure",
    "one_on_one",
    "open_goal",
    "rebound",
)
_CATEGORIES = ("body_part", "shot_type", "technique", "play_pattern", "position")


def goal_angle(ball: Places) -> Floats:
    """The angle between the posts as the shooter sees them, in radians."""
    return np.abs(np.angle((POST - ball) * (-POST - ball).conj()))


def location(strike: Strike) -> Features:
    distance, angle = np.abs(strike.ball), goal_angle(strike.ball)
    return {
        "distance": distance,
        "log_distance": np.log(distance + 1),
        "goal_angle": angle,
        "log_goal_angle": np.log(angle + 0.02),
        "depth": strike.ball.real,
        "width": strike.ball.imag,
        "bearing": np.angle(strike.ball),
    }


def manner(strike: Strike) -> Features:
    """What the collector noted about the shot, and the state of the match."""
    features = {flag: strike.number(flag) for flag in _FLAGS}
    for column in _CATEGORIES:
        features |= strike.one_hot(column)
    header = features["body_part_head"] + features["body_part_head_or_other"]
    return features | {
        "header": header,
        "header_distance": header * np.minimum(np.abs(strike.ball), 25),
        "female": strike.one_hot("gender")["gender_female"],
        "lead": np.clip(strike.number("lead"), -3, 3),
    }
