"""Gradient-boosted trees from LightGBM, on every smooth feature."""

import sys
from typing import Any

import numpy as np

from goalmouth.errors import needs_extra
from goalmouth.feature.arrays import Floats, ShotArrays
from goalmouth.feature.table import smooth_features
from goalmouth.models.preprocessing import Scaling, fit_scaling, standardise, symmetric_log_odds
from goalmouth.models.protocol import Fitted, Scorer, TrainingData
from goalmouth.models.regression import logit
from goalmouth.models.trees import LEAF, Tree, pack_trees, tree_predictor

PARAMETERS = {
    "objective": "cross_entropy",
    "extra_trees": True,
    "feature_fraction": 0.4,
    "bagging_fraction": 0.8,
    "bagging_freq": 1,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
    # On macOS, LightGBM and PyTorch each load an OpenMP of their own, whose threads crash in one process.
    "num_threads": 1 if sys.platform == "darwin" else 0,
}
PATIENCE = 150


def fit(
    data: TrainingData,
    *,
    trees: int = 2000,
    leaves: int = 12,
    min_leaf: int | None = None,
    learning_rate: float = 0.03,
    l2: float = 20.0,
) -> Fitted:
    """Stop early on the validation matches, at ``trees`` at most, then boost as many on everything."""
    parameters = PARAMETERS | {
        "num_leaves": leaves,
        "min_data_in_leaf": min_leaf or int(np.clip(data.shots.height // 50, 10, 100)),
        "learning_rate": learning_rate,
        "lambda_l2": l2,
        "seed": data.seed,
    }
    early_stopped = _fit_trees(data, trees, parameters)
    return _fit_trees(data.without_validation(), len(early_stopped.arrays["size"]), parameters)


def _fit_trees(data: TrainingData, rounds: int, parameters: dict[str, Any]) -> Fitted:
    with needs_extra("train"):
        import lightgbm

    features = smooth_features(ShotArrays.mirrored_left(data.shots))
    scaling = fit_scaling({name: values[~data.validation] for name, values in features.items()}, features)
    inputs, base_log_odds = standardise(features, scaling), float(logit(data.goals[~data.validation].mean()))
    init_score = np.full(len(inputs), base_log_odds)
    train, *validation = (
        lightgbm.Dataset(inputs[rows], data.targets[rows], init_score=init_score[rows])
        for rows in (~data.validation, data.validation)
        if rows.any()
    )
    callbacks: list[Any] = [lambda state: data.progress(f"round {state.iteration + 1}")]
    callbacks += [lightgbm.early_stopping(PATIENCE, verbose=False)] if validation else []
    booster = lightgbm.train(parameters, train, rounds, validation, callbacks=callbacks)
    return Fitted("boosted", {"scaling": scaling, "start": base_log_odds}, pack_trees(export_trees(booster)))


def export_trees(booster: Any) -> list[Tree]:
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
    scaling: Scaling = fitted.params["scaling"]
    predict = tree_predictor(fitted.arrays, len(scaling["features"]) + len(scaling["missing_indicators"]))

    def log_odds(arrays: ShotArrays) -> Floats:
        return predict(standardise(smooth_features(arrays), scaling)) + float(fitted.params["start"])

    return lambda shots: symmetric_log_odds(log_odds, shots)
