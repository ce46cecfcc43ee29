"""Other kinds, combined in log-odds and calibrated on held-out folds."""

from collections.abc import Sequence

import numpy as np

from goalmouth.data.splits import match_folds
from goalmouth.errors import ModelError
from goalmouth.feature.extra import as_names
from goalmouth.models.protocol import Fitted, Kind, Scorer, TrainingData, kind_module
from goalmouth.models.regression import ridge_logistic

FOLDS = 3
# Ridge penalties that shrink the weights towards a plain average, and the intercept towards zero.
_WEIGHT_PENALTY, _INTERCEPT_PENALTY = 50.0, 5.0


def fit(data: TrainingData, *, members: Kind | Sequence[Kind] = ("boosted", "logistic")) -> Fitted:
    """Stacking: fit the weights to out-of-fold log-odds, then refit each member on everything."""
    members = as_names(members)
    if not members or "ensemble" in members:
        raise ModelError("An ensemble needs members, and they must be of other kinds.")
    folds = match_folds(data.shots, FOLDS, f"ensemble {data.seed}")
    out_of_fold = np.empty((len(folds), len(members)))
    for fold in np.unique(folds):
        rest = data.without(folds == fold)
        if len(set(rest.goals[~rest.validation])) < 2:
            raise ModelError(
                "An ensemble needs more matches: one of its folds is left with no goals to learn from."
            )
        for column, member in enumerate(members):
            fitted = _fit_member(member, rest, f"fold {fold + 1} of {FOLDS}")
            out_of_fold[folds == fold, column] = fitted.scorer(data.shots.filter(folds == fold))
    average = np.append(np.full(len(members), 1 / len(members)), 0)
    inputs = np.column_stack([out_of_fold, np.ones(len(folds))])
    penalty = np.append(np.full(len(members), _WEIGHT_PENALTY), _INTERCEPT_PENALTY)
    weights = average + ridge_logistic(inputs, data.goals, penalty, inputs @ average)
    parts = tuple(_fit_member(member, data, "all matches") for member in members)
    return Fitted("ensemble", {}, {"weights": weights}, parts)


def _fit_member(kind: str, data: TrainingData, stage: str) -> Fitted:
    return kind_module(kind).fit(data.with_stage(f"{stage}, {kind}"))


def scorer(fitted: Fitted) -> Scorer:
    weights, members = fitted.arrays["weights"], [part.scorer for part in fitted.parts]
    return lambda shots: np.asarray(
        weights[:-1] @ np.array([member(shots) for member in members]) + weights[-1]
    )
