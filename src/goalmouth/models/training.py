"""`train`: fit a model of any kind to a dataset."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import polars as pl

from goalmouth.data import schema
from goalmouth.data.names import counted
from goalmouth.data.schema import is_penalty
from goalmouth.data.splits import match_numbers, validation_matches
from goalmouth.errors import DataError, ModelError
from goalmouth.feature.arrays import Flags
from goalmouth.feature.extra import (
    ExtraColumns,
    as_names,
    check_feature_names,
    check_feature_sources,
    describe_columns,
    encoded_columns,
    read_keeping,
)
from goalmouth.feature.preparation import prepared
from goalmouth.models.fallback import fit_fallback, has_inputs, needed_inputs
from goalmouth.models.file import INPUTS_VERSION, Manifest
from goalmouth.models.metrics import held_out_scores
from goalmouth.models.model import Model, placed
from goalmouth.models.options import KindOptions, check_options
from goalmouth.models.protocol import (
    Fitted,
    Kind,
    ProgressCallback,
    TrainingData,
    either_scorer,
    kind_module,
)
from goalmouth.models.provenance import training_record
from goalmouth.models.regression import expit
from goalmouth.readers.options import Source

MIN_SHOTS, MIN_GOALS, MIN_MATCHES = 100, 5, 3
# The long-run share of penalties scored, and how many penalties' worth of evidence it counts as.
PENALTY_RATE, PENALTY_EVIDENCE = 0.76, 50

_REQUIRED = {"graph": ("freeze_frame", "freeze frames"), "sequence": ("build_up", "build-up passes")}
_LABELS = ("is_goal", "outcome", "end_x", "end_y", "end_z", "duration")


def train(
    data: Source,
    kind: Kind = "boosted",
    *,
    features: str | Sequence[str] = (),
    seed: int = 0,
    report: ProgressCallback | None = None,
    **options: Unpack[KindOptions],
) -> Model:
    """Fit a model to every match. The manifest's scores come from another fit, without a tenth of them.

    Args:
        data: Anything that `goalmouth.read` takes. Every shot needs an outcome.
        kind: binned, logistic, forest, boosted, sequence, graph, mlp or ensemble.
        features: Columns of your own to learn from too: numbers, flags or labels known at the strike.
        seed: The same data, kind and seed give the same model.
        report: A progress callback, called with a short text at each stage of training.
        by: For binned, the columns of `goalmouth.features` to bin by, coarsest first.
        raw: For binned, use each bin's plain average, with no shrinkage.
        votes: For forest, use the share of trees that vote goal, not the mean of their leaves.
        mirror: For graph, treat left and right alike, as it does by default.
        members: For ensemble, the kinds to combine.
        trees: For forest, how many. For boosted, the most, as it stops early.
        leaves: For boosted, the most leaves of a tree.
        min_leaf: For forest and boosted, the fewest shots in a leaf.
        l2: For logistic and boosted, the L2 penalty.
        learning_rate: For boosted and the networks: sequence, graph and mlp.
        weight_decay: For the networks, the decay per epoch at the peak learning rate.
        epochs: For the networks.
        width: For mlp, the units of a hidden layer.
        networks: For mlp, how many to average.

    Example:
        >>> import goalmouth as gm
        >>> model = gm.train(gm.demo(teams=6), "logistic")
        >>> gm.probe(99, 34, model=model) > gm.probe(80, 34, model=model)
        True
    """
    check_options(kind, options)
    check_feature_names(features := as_names(features))
    check_feature_sources(given := read_keeping(data, features), features)
    return train_on(given.shots, kind, options, features, seed=seed, progress=report)


def train_on(
    shots: pl.DataFrame,
    kind: Kind,
    options: Mapping[str, Any],
    features: Sequence[str] = (),
    *,
    seed: int,
    progress: ProgressCallback | None = None,
    validation: Flags | None = None,
    only_for: pl.DataFrame | None = None,
) -> Model:
    """`train`, on rows of a shot table and with options that are already checked.

    A model that is ``only_for`` some shots gets no held-out scores, and a fallback only if they need one.
    """
    check_seed(seed)
    # Raw bins are the plain averages of all the shots in them, penalties too.
    raw, extra = bool(options.get("raw")), describe_columns(shots, features)
    data = training_data(shots, seed, progress, validation, penalties=raw, extra=extra)
    for member in (kind, *as_names(options.get("members", ()))):
        if member in _REQUIRED and data.shots[_REQUIRED[member][0]].count() < MIN_SHOTS:
            raise DataError(
                f"A {member} model learns from {_REQUIRED[member][1]}, which this data lacks. Try boosted."
            )
    needs, fit_kind = needed_inputs(kind, data.shots), partial(kind_module(kind).fit, **options)

    def fit(part: TrainingData, to_score: pl.DataFrame | None) -> tuple[Fitted, Fitted | None]:
        fitted = fit_kind(part)
        if not needs or (to_score is not None and has_inputs(to_score, needs).all()):
            return fitted, None
        return fitted, fit_fallback(part, fit_kind)

    fitted, fallback = fit(data, None if only_for is None else prepared(only_for.filter(~is_penalty())))
    scores = None
    if only_for is None:
        test = data.subset(data.validation)
        main, other = fit(data.without(data.validation).with_stage("held-out scores"), test.shots)
        log_odds = either_scorer(test.shots, has_inputs(test.shots, needs), main, other or main)
        scores = held_out_scores("held-out matches", expit(log_odds), test.goals)
    penalty = None if raw else penalty_rate(shots)
    manifest = build_manifest(
        shots, kind, seed, penalty=penalty, held_out=scores, needs=needs, features=extra
    )
    return Model(kind, manifest, fitted, fallback)


def check_seed(seed: int) -> None:
    if not 0 <= seed < 2**31:
        raise ModelError(f"The seed must be from 0 to {2**31 - 1}, and is {seed}.")


def training_data(
    shots: pl.DataFrame,
    seed: int,
    progress: ProgressCallback | None = None,
    validation: Flags | None = None,
    *,
    penalties: bool = False,
    extra: ExtraColumns | None = None,
    prepare: Callable[[pl.DataFrame], pl.DataFrame] = prepared,
) -> TrainingData:
    """Check that there is enough to train on, and choose validation matches unless ``validation`` does."""
    require_outcomes(shots)
    keep = shots.select(~is_penalty()).to_series().to_numpy() | penalties
    # The provider's xG is the baseline in comparisons, so no kind is given that column.
    own = encoded_columns(shots, extra or {})
    kept = shots.select("provider", "match_id", "minute", *schema.PRE_SHOT, *_LABELS, *own).filter(keep)
    kept = prepare(placed(kept))
    if kept.height < MIN_SHOTS:
        raise DataError(f"Training needs {MIN_SHOTS} shots besides penalties, and has {kept.height}.")
    if (matches := match_numbers(kept).max() + 1) < MIN_MATCHES:
        raise DataError(f"Training needs {MIN_MATCHES} matches, to set some aside, and has {matches}.")
    validation = validation_matches(kept, seed) if validation is None else validation[keep]
    is_goal = kept["is_goal"].filter(~validation)
    for name, count in (("goals", is_goal.sum()), ("misses", (~is_goal).sum())):
        if count < MIN_GOALS:
            raise DataError(
                f"Training needs {MIN_GOALS} {name} to learn from, besides penalties, and has {count}."
            )
    data = TrainingData(kept, validation, seed)
    return replace(data, progress=progress) if progress else data


def require_outcomes(shots: pl.DataFrame) -> None:
    if lacking := shots["is_goal"].null_count():
        raise DataError(
            f"{lacking:,} of {counted(shots.height, 'shot')} have no outcome, so there is nothing to "
            "learn from or to judge by. Name the column that holds it, with --column outcome=HEADER."
        )


def penalty_rate(
    shots: pl.DataFrame, expected: float = PENALTY_RATE, evidence: float = PENALTY_EVIDENCE
) -> float:
    scored = shots.select("shot_type", "is_goal").filter(is_penalty())["is_goal"]
    return (float(scored.sum()) + expected * evidence) / (len(scored) + evidence)


def build_manifest(shots: pl.DataFrame, kind: str, seed: int, **fields: Any) -> Manifest:
    """The manifest of a model that was trained on these shots."""
    trained_on, shot_hashes = training_record(shots)
    return Manifest(
        kind=kind,
        shots=shots.height,
        seed=seed,
        average=shots.select(pl.col("is_goal").filter(~is_penalty()).mean()).item(),
        credits=[schema.CREDITS.get(provider, provider) for provider in trained_on],
        trained_on=trained_on,
        shot_hashes=shot_hashes,
        inputs_version=INPUTS_VERSION,
        **fields,
    )
