"""Logistic regression on distance, angle, body part and simple freeze-frame geometry."""

import numpy as np

from goalmouth.feature.matrix import smooth_features
from goalmouth.feature.strike import Floats, Strike
from goalmouth.models.inputs import Scaling, from_either_side, learn_scaling, scaled
from goalmouth.models.protocol import Fitted, Lesson, Scorer, measure_then_refit
from goalmouth.models.regression import ridge_logistic

FEATURES = (
    *("distance", "log_distance", "goal_angle", "log_goal_angle"),
    *("header", "header_distance", "body_part_other", "shot_type_free_kick"),
    *("log_keeper_distance", "keeper_advance", "keeper_displacement", "keeper_open_angle", "keeper_unseen"),
    *("lane_defenders", "nearest_defender", "open_angle"),
)
_SHRINKAGE = 3.0


def fit(lesson: Lesson) -> tuple[Fitted, Floats]:
    return measure_then_refit(lesson, learn)


def learn(lesson: Lesson) -> Fitted:
    features = smooth_features(Strike.from_the_left(lesson.shots))
    scaling = learn_scaling(features, FEATURES)
    inputs = np.column_stack([scaled(features, scaling), np.ones(lesson.shots.height)])
    penalty = np.append(np.full(inputs.shape[1] - 1, _SHRINKAGE), 0.01)
    return Fitted(
        "logistic", {"scaling": scaling}, {"weights": ridge_logistic(inputs, lesson.goals, penalty)}
    )


def scorer(fitted: Fitted) -> Scorer:
    scaling: Scaling = fitted.facts["scaling"]
    weights = fitted.arrays["weights"]

    def log_odds(strike: Strike) -> Floats:
        return np.asarray(scaled(smooth_features(strike), scaling) @ weights[:-1] + weights[-1])

    return lambda shots: from_either_side(log_odds, shots)
