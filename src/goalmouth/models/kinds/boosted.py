"""Gradient-boosted trees from LightGBM, on every smooth feature."""

from dataclasses import replace
from typing import Any

import numpy as np

from goalmouth.errors import needs_extra
from goalmouth.feature.matrix import smooth_features
from goalmouth.feature.strike import Floats, Strike
from goalmouth.models.inputs import Scaling, from_either_side, learn_scaling, scaled
from goalmouth.models.protocol import Fitted, Lesson, Scorer
from goalmouth.models.regression import logit
from goalmouth.models.trees import LEAF, Tree, pack, summed

SETTINGS = {
    "objective": "cross_entropy",
    "learning_rate": 0.03,
    "num_leaves": 12,
    "extra_trees": True,
    "feature_fraction": 0.4,
    "bagging_fraction": 0.8,
    "bagging_freq": 1,
    "lambda_l2": 20.0,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}
MOST_ROUNDS, PATIENCE = 2000, 150


def fit(lesson: Lesson) -> tuple[Fitted, Floats]:
    """Stop early on the validation matches, then boost for that many rounds on everything."""
    trial = learn(lesson, MOST_ROUNDS)
    whole = learn(replace(lesson, validation=np.zeros_like(lesson.validation)), len(trial.arrays["size"]))
    return whole, scorer(trial)(lesson.shots.filter(lesson.validation))


def learn(lesson: Lesson, rounds: int, standout_log_odds: float = 0.0) -> Fitted:
    """``standout_log_odds`` is credited to the lesson's standouts, so that the trees need not explain it."""
    with needs_extra("train"):
        import lightgbm

    features = smooth_features(Strike.from_the_left(lesson.shots))
    scaling = learn_scaling({name: values[~lesson.validation] for name, values in features.items()}, features)
    inputs, usual = scaled(features, scaling), float(logit(lesson.goals[~lesson.validation].mean()))
    start = usual + standout_log_odds * lesson.standouts
    taught, *checked = (
        lightgbm.Dataset(inputs[rows], lesson.targets[rows], init_score=start[rows])
        for rows in (~lesson.validation, lesson.validation)
        if rows.any()
    )
    callbacks: list[Any] = [lambda state: lesson.report(f"round {state.iteration + 1}")]
    callbacks += [lightgbm.early_stopping(PATIENCE, verbose=False)] if checked else []
    settings = SETTINGS | {"seed": lesson.seed, "min_data_in_leaf": int(np.clip(len(inputs) // 50, 10, 100))}
    booster = lightgbm.train(settings, taught, rounds, checked, callbacks=callbacks)
    return Fitted("boosted", {"scaling": scaling, "start": usual}, pack(trees_of(booster)))


def trees_of(booster: Any) -> list[Tree]:
    def add(node: dict[str, Any], rows: list[list[float]]) -> int:
        number = len(rows)
        rows.append([LEAF, 0.0, LEAF, LEAF, node.get("leaf_value", 0.0)])
        if "split_feature" in node:
            children = add(node["left_child"], rows), add(node["right_child"], rows)
            rows[number][:4] = node["split_feature"], node["threshold"], *children
        return number

    trees = []
    for tree in booster.dump_model()["tree_info"]:
        nodes: list[list[float]] = []
        add(tree["tree_structure"], nodes)
        trees.append(Tree(*np.array(nodes).T))
    return trees


def scorer(fitted: Fitted) -> Scorer:
    scaling: Scaling = fitted.facts["scaling"]
    total = summed(fitted.arrays, len(scaling["features"]) + len(scaling["gaps"]))

    def log_odds(strike: Strike) -> Floats:
        return total(scaled(smooth_features(strike), scaling)) + float(fitted.facts["start"])

    return lambda shots: from_either_side(log_odds, shots)
