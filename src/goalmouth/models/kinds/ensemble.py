"""Other kinds, combined in log-odds and calibrated on held-out folds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from goalmouth.data.splits import match_folds, validation_matches
from goalmouth.errors import ModelError
from goalmouth.feature.strike import Floats
from goalmouth.models.protocol import Fitted, Lesson, Scorer, kind_named
from goalmouth.models.regression import ridge_logistic

FOLDS = 3
# How firmly the weights are held to a plain average, and the level to no shift.
_TO_AVERAGE, _TO_LEVEL = 50.0, 5.0


def fit(lesson: Lesson, *, members: Sequence[str] = ("boosted", "logistic")) -> tuple[Fitted, Floats]:
    """Weigh the members by how they score folds they did not learn from, then fit each to everything."""
    members = [members] if isinstance(members, str) else list(dict.fromkeys(members))
    if not members or "ensemble" in members:
        raise ModelError("An ensemble needs members, and they must be of other kinds.")
    taught = lesson.only(~lesson.validation)
    folds = match_folds(taught.shots, FOLDS, f"ensemble {lesson.seed}")
    opinions = np.empty((len(folds), len(members)))
    for fold in np.unique(folds):
        rest = taught.only(folds != fold)
        rest = replace(rest, validation=validation_matches(rest.shots, lesson.seed))
        if len(set(rest.goals[~rest.validation])) < 2:
            raise ModelError(
                "An ensemble needs more matches: one of its folds is left with no goals to learn from."
            )
        for column, member in enumerate(members):
            fitted, _ = _fit_member(member, rest, f"fold {fold + 1} of {FOLDS}")
            opinions[folds == fold, column] = fitted.scorer(taught.shots.filter(folds == fold))
    average = np.append(np.full(len(members), 1 / len(members)), 0)
    inputs = np.column_stack([opinions, np.ones(len(folds))])
    firmness = np.append(np.full(len(members), _TO_AVERAGE), _TO_LEVEL)
    weights = average + ridge_logistic(inputs, taught.goals, firmness, inputs @ average)
    parts, held_out = zip(*(_fit_member(member, lesson, "all matches") for member in members), strict=True)
    return Fitted("ensemble", {}, {"weights": weights}, parts), weights[:-1] @ np.array(held_out) + weights[
        -1
    ]


def _fit_member(kind: str, lesson: Lesson, stage: str) -> tuple[Fitted, Floats]:
    return kind_named(kind).fit(lesson.staged(f"{stage}, {kind}"))


def scorer(fitted: Fitted) -> Scorer:
    weights, members = fitted.arrays["weights"], [part.scorer for part in fitted.parts]
    return lambda shots: np.asarray(
        weights[:-1] @ np.array([member(shots) for member in members]) + weights[-1]
    )
