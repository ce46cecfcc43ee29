"""Gradient-boosted trees from LightGBM, on every smooth feature."""

from typing import Any

import numpy as np

from goalmouth.errors import needs_extra
from goalmouth.feature.matrix import smooth_features
from goalmouth.feature.strike import Floats, Strike
from goalmouth.models.inputs import Scaling, from_either_side, learn_scaling, scaled
from goalmouth.models.protocol import Fitted, Lesson, Scorer
from goalmouth.models.trees import LEAF, Tree, pack, summed

SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.03,
    "num_leaves": 12,
    "extra_trees": True,
    "min_data_in_leaf": 40,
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
    with needs_extra("train"):
        import lightgbm

    features = smooth_features(Strike.from_the_left(lesson.shots))
    scaling = learn_scaling({name: values[~lesson.validation] for name, values in features.items()}, features)
    inputs, settings = scaled(features, scaling), SETTINGS | {"seed": lesson.seed}
    taught, checked = (
        lightgbm.Dataset(inputs[rows], lesson.goals[rows]) for rows in (~lesson.validation, lesson.validation)
    )

    def report(state: Any) -> None:
        lesson.report(f"round {state.iteration + 1}")

    stop = lightgbm.early_stopping(PATIENCE, verbose=False)
    trial = lightgbm.train(settings, taught, MOST_ROUNDS, [checked], callbacks=[stop, report])
    booster = lightgbm.train(
        settings, lightgbm.Dataset(inputs, lesson.goals), trial.best_iteration, callbacks=[report]
    )
    held_out = np.asarray(trial.predict(inputs[lesson.validation], raw_score=True))
    return Fitted("boosted", {"scaling": scaling}, pack(trees_of(booster))), held_out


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
    return lambda shots: from_either_side(
        lambda strike: total(scaled(smooth_features(strike), scaling)), shots
    )
