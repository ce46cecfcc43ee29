"""A random forest on the classic shot features, and a single small tree to read."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from goalmouth.errors import needs_extra
from goalmouth.feature.classic import classic
from goalmouth.feature.geometry import location, manner
from goalmouth.feature.strike import Features, Floats, Strike
from goalmouth.models.inputs import Scaling, learn_scaling, scaled
from goalmouth.models.protocol import Fitted, Lesson, Scorer, measure_then_refit
from goalmouth.models.regression import logit
from goalmouth.models.trees import LEAF, Tree, pack, summed

TREES = 150


def _features(shots: pl.DataFrame) -> Features:
    strike = Strike(shots)
    described = {name: values for name, values in manner(strike).items() if not name.startswith("position")}
    return classic(strike) | {"goal_angle": location(strike)["goal_angle"]} | described


def fit(lesson: Lesson, *, votes: bool = False) -> tuple[Fitted, Floats]:
    """With ``votes``, xG is the share of trees that vote goal; without, the mean of their leaves' rates."""
    return measure_then_refit(lesson, lambda part: _learn(part, votes))


def _learn(lesson: Lesson, votes: bool) -> Fitted:
    with needs_extra("train"):
        from sklearn.ensemble import RandomForestClassifier

    lesson.report(f"growing {TREES} trees")
    features = _features(lesson.shots)
    scaling = learn_scaling(features, features)
    # A large leaf hardly ever has a majority of goals, so voting needs trees grown to the end.
    leaf = 1 if votes else 20
    forest = RandomForestClassifier(
        TREES,
        criterion="log_loss",
        min_samples_leaf=leaf,
        max_samples=0.6,
        n_jobs=-1,
        random_state=lesson.seed,
    ).fit(scaled(features, scaling), lesson.goals)
    return Fitted("forest", {"scaling": scaling, "votes": votes}, pack(trees_of(forest, votes)))


def trees_of(forest: Any, votes: bool) -> Iterator[Tree]:
    for grown in (each.tree_ for each in forest.estimators_):
        rate = grown.value[:, 0, 1]
        value = ((rate > 0.5) if votes else rate) / len(forest.estimators_)
        yield Tree(grown.feature, grown.threshold, grown.children_left, grown.children_right, value)


def scorer(fitted: Fitted) -> Scorer:
    scaling: Scaling = fitted.facts["scaling"]
    total = summed(fitted.arrays, len(scaling["features"]) + len(scaling["gaps"]))
    return lambda shots: logit(total(scaled(_features(shots), scaling)))


def tree_rules(shots: pl.DataFrame, leaves: int) -> list[str]:
    """One small tree, as an IF ... THEN rule for each leaf."""
    with needs_extra("train"):
        from sklearn.tree import DecisionTreeClassifier

    features = {name: values for name, values in _features(shots).items() if not np.isnan(values).all()}
    tree = DecisionTreeClassifier(
        criterion="log_loss", max_leaf_nodes=leaves, min_samples_leaf=20, random_state=0
    )
    grown = tree.fit(np.column_stack(list(features.values())), shots["is_goal"].to_numpy()).tree_
    return list(_rules(grown, features, 0, {}))


def _rules(tree: Any, features: Features, node: int, path: dict[tuple[str, str], str]) -> Iterator[str]:
    if tree.children_left[node] == LEAF:
        rate, count = tree.value[node, 0, 1], tree.n_node_samples[node]
        yield f"IF {' AND '.join(path.values()) or 'any shot'} THEN xG = {rate:.3f} ({count:,} shots)"
        return
    name = list(features)[tree.feature[node]]
    gappy = np.isnan(features[name]).any()
    for child, sign, left in (
        (tree.children_left[node], "<=", True),
        (tree.children_right[node], ">", False),
    ):
        unknown = " or unknown" if gappy and tree.missing_go_to_left[node] == left else ""
        # A later cut on the same side of the same feature is tighter, and replaces the earlier one.
        test = f"({name} {sign} {tree.threshold[node]:.4g}{unknown})"
        yield from _rules(tree, features, child, path | {(name, sign): test})
