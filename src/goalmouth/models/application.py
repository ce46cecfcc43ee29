"""Filling a dataset's xG columns."""

from dataclasses import replace

import polars as pl

from goalmouth.data import schema
from goalmouth.data.dataset import Dataset
from goalmouth.data.names import counted
from goalmouth.errors import DataError
from goalmouth.feature.detail import detail
from goalmouth.feature.placement import placed_on_target
from goalmouth.models.calibration import POOLED
from goalmouth.models.catalogue import POST_SHOT, PROVIDER, ModelLike, load_model, shipped
from goalmouth.models.model import Model


def with_xg(data: Dataset, model: ModelLike) -> Dataset:
    """Add ``xg``, ``detail`` and ``post_shot_xg``, and a notice that says how the shots were scored."""
    shots = data.shots
    if model == PROVIDER:
        if lacking := shots["provider_xg"].null_count():
            raise DataError(
                f"The source gives no xG of its own for {lacking:,} of {counted(len(data), 'shot')}. "
                "Leave out --model provider to use Goalmouth's."
            )
        name, notice = PROVIDER, "Using the source's own xG."
        with_post_shot = True
        shots = shots.with_columns(xg=shots["provider_xg"], detail=pl.lit(None, schema.DETAIL))
    else:
        model = load_model(model)
        shots = shots.with_columns(xg=model.predict(shots), detail=detail(shots))
        name, notice = model.name, _summary(model, shots)
        # The post-shot model comes from StatsBomb's data, whose terms the open model's users are avoiding.
        with_post_shot = model.manifest.kind != "layered" or "statsbomb" in model.manifest.trained_on
    post_shot = pl.Series("post_shot_xg", dtype=schema.NUMBER).clear(shots.height)
    placed = shots.select(placed_on_target()).to_series()
    if with_post_shot and placed.any():
        post_shot = post_shot.scatter(placed.arg_true(), shipped(POST_SHOT).predict(shots.filter(placed)))
    return replace(data, shots=shots.with_columns(post_shot), model=name, notices=(*data.notices, notice))


def _summary(model: Model, shots: pl.DataFrame) -> str:
    levels = shots["detail"].value_counts().sort("detail").iter_rows()
    counts = ", ".join(f"{count:,} {level}" for level, count in levels)
    text = f"Scored by the model '{model.name}'; detail: {counts or 'none'}"
    calibration = model.manifest.calibration
    if (
        len(calibration) > 1
        and POOLED in calibration
        and not set(shots["provider"].unique()) <= set(calibration)
    ):
        text += "; pooled calibration, as there is none for this source"
    return text + "."
