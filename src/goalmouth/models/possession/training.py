"""Fitting a possession-value model to whole matches."""

from collections.abc import Mapping
from typing import Any, TypedDict

import msgspec
import numpy as np
import polars as pl

from goalmouth.data.dataset import Dataset
from goalmouth.data.schema import MATCH_KEY
from goalmouth.data.splits import validation_matches
from goalmouth.errors import DataError
from goalmouth.models.options import check_values
from goalmouth.models.possession.accuracy import goals_after_passes, pass_scores
from goalmouth.models.possession.model import KINDS, ValueKind, ValueModel
from goalmouth.models.possession.play import actions_with_xg, batches
from goalmouth.models.protocol import Fitted, ProgressCallback, with_stage
from goalmouth.models.training import build_manifest, check_seed

MIN_MATCHES = 10
# One in this many of the matches from a detailed feed is learned from again, as a plainer feed gives it.
_PLAINER_EVERY = 4
# Each batch is made plainer in one way, so small ones give more variety.
_BATCH_ACTIONS = 16_000


class ValueOptions(TypedDict, total=False):
    """The options of `goalmouth.train_value` for the network."""

    epochs: int
    width: int
    learning_rate: float
    weight_decay: float


def fit_value(
    data: Dataset, kind: ValueKind, options: Mapping[str, Any], seed: int, progress: ProgressCallback
) -> ValueModel:
    """Fit to scored, whole matches. The manifest's scores come from another fit, without a tenth of them."""
    check_seed(seed)
    check_values(kind, options, set(ValueOptions.__annotations__) if kind == "value" else set())
    if data.matches.height < MIN_MATCHES:
        raise DataError(f"Training needs {MIN_MATCHES} whole matches, and has {data.matches.height}.")
    actions = actions_with_xg(data)

    def fit(part: pl.DataFrame, report: ProgressCallback) -> Fitted:
        whole = batches(part, _BATCH_ACTIONS)
        plainer = _plainer(whole, np.random.default_rng(seed)) if kind == "value" else []
        fitted: Fitted = KINDS[kind].fit([*whole, *plainer], seed, report, **options)
        return fitted

    manifest = build_manifest(
        data.shots, kind, seed, penalty=None, target="possession_value", actions=actions.height
    )
    held_out = validation_matches(actions.select(MATCH_KEY), seed)
    test = actions.filter(held_out)
    trial = ValueModel(
        kind, manifest, fit(actions.filter(~held_out), with_stage(progress, "held-out scores"))
    )
    passes = trial.valued(test).select("p_score", goals_after_passes(test)).drop_nulls()
    manifest = msgspec.structs.replace(manifest, held_out_passes=pass_scores(*passes.to_numpy().T))
    return ValueModel(kind, manifest, fit(actions, progress))


def _plainer(whole: list[pl.DataFrame], rng: np.random.Generator) -> list[pl.DataFrame]:
    """Data augmentation: Opta's feed and SPADL's tables lack durations, pressure, and some of the rest."""
    copies = []
    for actions in whole[::_PLAINER_EVERY]:
        timed = pl.col("duration").is_not_null().any().over(MATCH_KEY)
        dropped = [name for name, share in (("carry", 0.65), ("recovery", 0.3)) if rng.random() < share]
        unknown = ["duration", "under_pressure", "cut_back"]
        unknown += ["pass_height", "through_ball"] * (rng.random() < 0.3)
        plain = actions.filter(timed, ~pl.col("type").is_in(dropped)).with_columns(
            pl.when(False).then(pl.col(unknown))
        )
        if plain.height:
            copies.append(plain.with_columns(pl.col("time_seconds").floor()) if rng.random() < 0.7 else plain)
    return copies
