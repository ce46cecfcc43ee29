"""What is particular to each kind, and that scoring from saved arrays matches the training library."""

from functools import partial

import lightgbm
import numpy as np
import polars as pl
import pytest
import torch
from scipy.stats import binomtest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

import goalmouth as gm
from goalmouth.data import schema
from goalmouth.evaluation.probes import described
from goalmouth.feature.arrays import ShotArrays
from goalmouth.feature.detail import LEVELS, mask
from goalmouth.feature.placement import placed_on_target
from goalmouth.feature.table import smooth_features
from goalmouth.models.kinds import boosted, forest, graph, sequence
from goalmouth.models.loading import shipped
from goalmouth.models.neural import perceptron
from goalmouth.models.neural.layers import Layers
from goalmouth.models.neural.training import Schedule, TorchLayers
from goalmouth.models.preprocessing import fit_scaling, standardise
from goalmouth.models.protocol import TrainingData
from goalmouth.models.regression import ridge_logistic
from goalmouth.models.trees import pack_trees, tree_predictor


@pytest.fixture(scope="module")
def matrix(unseen):
    shots = unseen.head(2000)
    shots = pl.concat([shots.head(-200), mask(shots.tail(200), LEVELS["context"])])
    features = smooth_features(ShotArrays(shots))
    return standardise(features, fit_scaling(features, features)), shots["is_goal"].to_numpy()


@pytest.fixture(scope="module")
def graphs(league, with_effect):
    """With and without mirroring, trained on a league in which only shots from the left tend to score."""
    data = with_effect(league.shots, pl.col("y") > 34)
    return {mirror: gm.train(data, "graph", mirror=mirror, epochs=10) for mirror in (True, False)}


def with_two_passes(shots, reverse):
    """Every build-up has the same two passes, down the left and then the right, or in reverse."""
    passes = [{"x": 70.0, "y": y, "end_x": 80.0, "end_y": 34.0, "seconds": 3.0} for y in (60.0, 8.0)]
    forward = pl.lit(passes, schema.PRE_SHOT["build_up"])
    return shots.with_columns(build_up=pl.when(reverse).then(forward.list.reverse()).otherwise(forward))


@pytest.fixture(scope="module")
def sequence_model(league, with_effect):
    """Trained without volleys, on a league in which the order of the passes decides the chance."""
    reverse = pl.col("minute") % 2 == 0
    shots = with_two_passes(league.shots.filter(pl.col("technique") != "volley"), reverse)
    return gm.train(with_effect(shots, reverse), "sequence")


def test_boosted_trees_score_as_lightgbm_does(matrix):
    inputs, goals = matrix
    booster = lightgbm.train(boosted.PARAMETERS, lightgbm.Dataset(inputs, goals), 200)
    ours = tree_predictor(pack_trees(boosted.export_trees(booster)), inputs.shape[1])(inputs)
    assert ours == pytest.approx(booster.predict(inputs, raw_score=True), abs=1e-5)


def test_a_forest_scores_as_scikit_learn_does_by_leaves_and_by_votes(matrix):
    inputs, goals = matrix
    grown = RandomForestClassifier(30, min_samples_leaf=3, random_state=0).fit(inputs[::2], goals[::2])
    by_leaves, by_votes = (
        tree_predictor(pack_trees(forest.export_trees(grown, votes)), inputs.shape[1])(inputs)
        for votes in (False, True)
    )
    assert by_leaves == pytest.approx(grown.predict_proba(inputs)[:, 1], abs=1e-5)
    assert by_votes == pytest.approx(
        np.mean([tree.predict(inputs) for tree in grown.estimators_], 0), abs=1e-5
    )


def test_our_logistic_regression_matches_scikit_learn_s(matrix):
    inputs, goals = matrix[0][:, :20].astype(float), matrix[1]
    theirs = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-10).fit(inputs, goals)
    assert ridge_logistic(inputs, goals, 1.0) == pytest.approx(theirs.coef_[0], abs=1e-5)


def assert_numpy_matches_pytorch(network, weights, batch):
    net = TorchLayers(weights)
    tensors = {name: torch.tensor(values) for name, values in batch.items()}
    in_numpy = network(Layers(weights), batch)
    in_pytorch = network(net, tensors | {"nuisance": torch.zeros(len(in_numpy.scored))})
    assert net.weights.keys() == weights.keys()
    assert in_numpy.scored.sum(1).std() > 0.01
    for ours, theirs in zip(in_numpy, in_pytorch, strict=True):
        np.testing.assert_allclose(ours, theirs.detach().numpy(), atol=1e-5)


def test_the_graph_network_scores_in_numpy_as_it_does_in_pytorch(graphs, league):
    fitted = graphs[True].fitted
    batch = graph._inputs(ShotArrays(league.shots), fitted.params["scaling"])
    assert_numpy_matches_pytorch(graph._network, fitted.arrays, batch)


def test_the_sequence_network_scores_in_numpy_as_it_does_in_pytorch(sequence_model, league):
    fitted = sequence_model.fitted
    network = partial(sequence._network, fitted.params["vocabularies"])
    assert_numpy_matches_pytorch(network, fitted.arrays, sequence._inputs(league.shots, fitted.params))


@pytest.mark.parametrize("feature_set", ["lanes", "event", "placement"])
def test_the_shipped_networks_score_in_numpy_as_they_do_in_pytorch(feature_set, league):
    fitted = {
        "lanes": shipped("default").fitted.parts[0],
        "event": shipped("open").fitted,
        "placement": shipped("post_shot").fitted,
    }[feature_set]
    assert fitted.params["feature_set"] == feature_set
    batch = perceptron._inputs(ShotArrays(league.shots.filter(placed_on_target())), fitted.params)
    assert_numpy_matches_pytorch(partial(perceptron._network, fitted.params), fitted.parts[0].arrays, batch)


class TestBinned:
    def test_raw_bins_are_the_plain_averages(self, real_data):
        data = gm.read(real_data / "statsbomb", competition=[53, 72], season=[106, 30])
        bins = gm.train(data, "binned", by="body_part", raw=True).bins()
        known = {"head": (53, 432), "left_foot": (64, 592), "right_foot": (110, 1153), "other": (2, 11)}
        for row in bins.iter_rows(named=True):
            goals, shots = known.pop(row["body_part"])
            assert (row["goals"], row["shots"], row["xg"]) == (goals, shots, pytest.approx(goals / shots))
            assert (row["low"], row["high"]) == pytest.approx(
                tuple(binomtest(goals, shots).proportion_ci(method="wilson")), abs=1e-6
            )
        assert not known

    def test_small_bins_shrink_to_their_parent_and_unseen_ones_take_its_value(self, league):
        lob = pl.lit("lob", schema.TECHNIQUE)
        shots = league.shots.filter(pl.col("technique") == "normal")
        lucky = (
            shots.filter("is_goal", body_part="left_foot", shot_type="open_play")
            .head(1)
            .with_columns(technique=lob)
        )
        data = gm.Dataset(pl.concat([shots, lucky]))
        fine, coarse = (gm.train(data, "binned", by=by) for by in (["body_part", "technique"], ["body_part"]))
        assert coarse.predict(lucky) < fine.predict(lucky) < coarse.predict(lucky) + 0.05
        unseen = lucky.with_columns(body_part=pl.lit("head", schema.BODY_PART))
        assert fine.predict(unseen) == pytest.approx(coarse.predict(unseen))

    @pytest.mark.parametrize("column", ["outcome", "end_x", "post_shot_speed", "provider_xg", "player"])
    def test_only_pre_shot_columns_can_be_binned(self, league, column):
        with pytest.raises(gm.GoalmouthError, match="not a pre-shot column"):
            gm.train(league, "binned", by=column)


def test_votes_are_whole_shares_of_the_trees_and_follow_the_goals(league, unseen, with_effect):
    header = pl.col("body_part") == "head"
    model = gm.train(with_effect(league.shots, header), "forest", votes=True)
    votes = model.predict(unseen) * forest.TREES
    assert votes == pytest.approx(votes.round(), abs=0.02)
    assert model.predict(unseen.filter(header)).mean() > 3 * model.predict(unseen.filter(~header)).mean()


def test_the_graph_learns_that_one_side_is_better_only_if_it_is_not_mirrored(graphs, unseen, mirrored):
    left = unseen.filter(pl.col("y") > 37)
    assert graphs[True].predict(mirrored(left)) == pytest.approx(graphs[True].predict(left), abs=1e-5)
    assert graphs[False].predict(left).mean() > 3 * graphs[False].predict(mirrored(left)).mean()


def test_the_sequence_model_learns_from_the_order_of_the_passes(sequence_model, unseen):
    good, bad = (sequence_model.predict(with_two_passes(unseen, reverse)) for reverse in (True, False))
    assert good.mean() > 3 * bad.mean()


def test_the_sequence_model_takes_an_unseen_category_as_unknown(sequence_model):
    shot = with_two_passes(described(95, 30, body_part="head"), reverse=False)
    unknown, unseen, seen = (
        sequence_model.predict(shot.with_columns(technique=pl.lit(technique, schema.TECHNIQUE)))
        for technique in (None, "volley", "normal")
    )
    assert unknown == unseen != seen


def test_an_ensemble_leans_on_its_better_member(unseen):
    model = gm.train(gm.Dataset(unseen), "ensemble", members=["binned", "logistic"])
    binned, logistic, _ = model.fitted.arrays["weights"]
    assert logistic > 0.55 > 0.45 > binned


def test_an_effect_that_training_controls_for_does_not_reach_the_xg(league, with_effect):
    """The shipped recipes control for one team in this way. Here, that team takes every header."""
    header = pl.col("body_part") == "head"
    shots = with_effect(league.shots, header).shots

    def header_advantage(covariate):
        data = TrainingData(shots.with_columns(nuisance=covariate), np.zeros(shots.height, bool))
        fitted = perceptron.fit_networks(data, "event", width=8, members=1, schedule=Schedule(epochs=6))
        return fitted.scorer(shots.filter(header)).mean() - fitted.scorer(shots.filter(~header)).mean()

    assert header_advantage(20 * header) < header_advantage(0) / 2


def test_trees_credit_the_assist_and_score_shots_that_lack_a_build_up(league, unseen, with_effect):
    cross = pl.col("assist_type").eq_missing("cross")
    model = gm.train(with_effect(league.shots, cross), "boosted")
    assert gm.explain(unseen.filter(cross), model)["assist"].mean() > 0.04
    no_passes = mask(unseen, ["timing"])
    assert not model.has_required_inputs(no_passes).any()
    assert model.predict(no_passes.filter(cross)).mean() > 2 * model.predict(no_passes.filter(~cross)).mean()


@pytest.mark.parametrize(
    ("kind", "options", "measure", "expected"),
    [
        ("forest", {"trees": 7}, lambda fitted: len(fitted.arrays["size"]), 7),
        ("forest", {"trees": 3, "min_leaf": 5000}, lambda fitted: fitted.arrays["size"].max(), 1),
        ("boosted", {"trees": 9, "leaves": 3}, lambda fitted: fitted.arrays["size"].max(), 5),
        ("logistic", {"l2": 1e9}, lambda fitted: np.abs(fitted.arrays["weights"][:-1]).max().round(4), 0),
        (
            "mlp",
            {"networks": 2, "width": 6, "epochs": 1},
            lambda fitted: [part.arrays["shot"].shape[1] for part in fitted.parts[0].parts],
            [6, 6],
        ),
    ],
)
def test_hyperparameters_shape_the_model(league, kind, options, measure, expected):
    assert measure(gm.train(league, kind, **options).fitted) == expected
