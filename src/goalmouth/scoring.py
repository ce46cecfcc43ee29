"""`score`: from any source to an xG for every shot."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, Unpack, overload

import numpy as np
import polars as pl

from goalmouth.data import schema
from goalmouth.data.dataset import Dataset
from goalmouth.data.names import counted
from goalmouth.data.notices import Notice, notice
from goalmouth.data.pitch import CENTRE_Y, PITCH_LENGTH, PITCH_WIDTH
from goalmouth.data.shot_density import density
from goalmouth.errors import DataError
from goalmouth.feature.detail import detail
from goalmouth.feature.extra import own_names
from goalmouth.feature.placement import placed_on_target
from goalmouth.files import StrPath
from goalmouth.forks import refuse_if_forked
from goalmouth.models.calibration import POOLED
from goalmouth.models.loading import POST_SHOT, PROVIDER, ModelLike, load_model, shipped
from goalmouth.models.model import Model
from goalmouth.models.protocol import SHIPPED_KIND
from goalmouth.readers.options import DataFrameLike, KloppyDataset, ReadKeywords, ReadOptions, Source
from goalmouth.readers.sources import read, read_with
from goalmouth.readers.tables.frames import library_of

Frame = TypeVar("Frame", bound=DataFrameLike)

AUTO = "auto"
# The model's name where ``auto`` took the provider's xG for some shots and the default model's for others.
MIXED = "provider+default"
# The providers whose own xG predicts goals better than the default model does: see the model card.
BETTER_PROVIDERS = ("understat", "fotmob")

_BEARINGS = np.radians(np.arange(5, 90, 10))
_log = logging.getLogger("goalmouth")


@overload
def score(source: Frame, *, model: ModelLike = ..., **options: Unpack[ReadKeywords]) -> Frame: ...
@overload
def score(
    source: Dataset | StrPath | KloppyDataset | Mapping[str, Any] | Sequence[Source],
    *,
    model: ModelLike = ...,
    **options: Unpack[ReadKeywords],
) -> Dataset: ...
@overload
def score(source: Source, *, model: ModelLike = ..., **options: Unpack[ReadKeywords]) -> Source: ...
def score(source: Source, *, model: ModelLike = "default", **options: Unpack[ReadKeywords]) -> Any:
    """Give every shot an xG.

    Args:
        source: Anything that `goalmouth.read` takes.
        model: A shipped model's name, a model file, a `Model`, or ``"provider"`` for the source's own xG.
            ``"auto"`` picks as the verdicts do: the xG that Goalmouth gave the shots before, or else the
            provider's where that is known to be better, or else the default model's.
        options: The keyword arguments of `goalmouth.read`, such as ``pitch`` and ``columns``.

    Returns:
        For a pandas, Polars or Arrow frame, a frame of that type with every row, column and index kept, plus
        ``xg``, which is null in rows that are not shots, own goals and shoot-out kicks among them. A column
        already called ``xg`` becomes ``source_xg``. The notices go to the ``goalmouth`` logger.
        For anything else, a `Dataset` whose shots have ``xg``, ``detail`` and ``post_shot_xg``.

    Example:
        >>> import goalmouth as gm
        >>> import polars as pl
        >>> gm.score(gm.demo(teams=4)).shots.columns[-3:]
        ['xg', 'detail', 'post_shot_xg']
        >>> shots = pl.DataFrame({"x": [99.0, 80.0], "y": [34.0, 20.0]})
        >>> gm.score(shots, pitch="metres").columns
        ['x', 'y', 'xg']
    """
    if model not in (AUTO, PROVIDER) and not isinstance(source, Dataset):
        model = load_model(model)
        if own := own_names(model.manifest.features):
            options["keep"] = [*ReadOptions.of(options).keep, *own]
    reading = ReadOptions.of(options)
    if isinstance(source, pl.LazyFrame):
        return score(source.collect(), model=model, **options).lazy()
    if library_of(source) is None:
        return with_xg(
            source if isinstance(source, Dataset) and not options else read(source, **options), model
        )
    data = with_xg(read_with([source], replace(reading, keep_repeats=True)), model, post_shot=False)
    frame, notices = add_xg(source, data)
    for line in (*data.notices, *notices):
        _log.warning("%s", line)
    return frame


def add_xg(frame: Any, data: Dataset) -> tuple[Any, list[str]]:
    """The frame that scored shots were read from, plus their ``xg``; and a notice if a column was renamed."""
    xg = pl.repeat(None, len(frame), dtype=pl.Float64, eager=True)
    xg = xg.scatter(data.shots["source_row"], data.shots["xg"]).alias("xg")
    library = library_of(frame)
    headers = list(frame.column_names if library == "pyarrow" else frame.columns)
    # Beside a source_xg, an xg is one that Goalmouth added before.
    renamed = {"xg": "source_xg"} if "xg" in headers and "source_xg" not in headers else {}
    notices = ["The table's own xg column is kept as source_xg."] if renamed else []
    if library == "polars":
        return frame.rename(renamed).with_columns(xg), notices
    if library == "pandas":
        return frame.rename(columns=renamed).assign(xg=xg.to_numpy()), notices
    if "xg" in headers and not renamed:
        frame = frame.drop_columns("xg")
    if renamed:
        metadata = frame.schema.metadata
        frame = frame.rename_columns([renamed.get(name, name) for name in headers])
        frame = frame.replace_schema_metadata(metadata)
    return frame.append_column("xg", xg.to_arrow()), notices


def with_xg(data: Dataset, model: ModelLike, *, post_shot: bool = True) -> Dataset:
    """Add ``xg``, ``detail`` and ``post_shot_xg``, and a notice that says how the shots were scored.

    Without ``post_shot`` that column is left empty, which spares loading and running a second model.
    """
    refuse_if_forked()
    if model == AUTO:
        return _with_chosen_xg(data, post_shot)
    shots = data.shots.drop("scored_by", strict=False)
    if model == PROVIDER:
        if lacking := shots["provider_xg"].null_count():
            raise DataError(
                f"The source gives no xG of its own for {lacking:,} of {counted(len(data), 'shot')}. "
                "Use one of Goalmouth's models in place of 'provider'."
            )
        name, log = PROVIDER, notice("provider_xg", len(data))
        with_post_shot = True
        shots = shots.with_columns(xg=shots["provider_xg"], detail=pl.lit(None, schema.DETAIL))
    else:
        model = load_model(model)
        shots = shots.with_columns(xg=_predicted(model, shots), detail=detail(shots))
        if model.has_stand_in:
            shots = shots.with_columns(model.scored_by(shots))
        name, log = model.name, _summary(model, shots) + model.stand_in_notice(shots)
        # The post-shot model comes from StatsBomb's data, whose terms the open model's users are avoiding.
        sources = model.manifest.trained_on.keys() & {"statsbomb", "wyscout"}
        with_post_shot = model.manifest.kind != SHIPPED_KIND or sources != {"wyscout"}
    after = pl.Series("post_shot_xg", dtype=schema.NUMBER).clear(shots.height)
    placed = shots.select(placed_on_target()).to_series()
    if post_shot and with_post_shot and placed.any():
        after = after.scatter(placed.arg_true(), shipped(POST_SHOT).predict(shots.filter(placed)))
    scorer = None if data.unfiltered is None else partial(with_xg, model=model, post_shot=post_shot)
    return replace(data.noting(log), shots=shots.with_columns(after), model=name, scorer=scorer)


def _predicted(model: Model, shots: pl.DataFrame) -> pl.Series:
    """A shot with only a distance gets the mean over the directions that shots come from at that distance."""
    unplaced = shots["x"].is_null()
    if not unplaced.any():
        return pl.Series(model.predict(shots))
    if (distances := shots["distance"].filter(unplaced)).has_nulls():
        raise DataError(
            f"{counted(distances.null_count(), 'shot')} have no position or distance, so no model can score "
            "them. The verdicts and reports use the table's own xG."
        )
    rows = shots.filter(unplaced).with_columns(flank_unknown=True)
    total, weights = np.zeros((2, len(distances)))
    for bearing in _BEARINGS:
        x = (PITCH_LENGTH - distances * np.cos(bearing)).clip(0)
        y = CENTRE_Y + distances * np.sin(bearing)
        weight = density(x.to_numpy(), y.to_numpy())
        total += weight * model.predict(rows.with_columns(x=x, y=y.clip(0, PITCH_WIDTH)))
        weights += weight
    xg = pl.Series(np.empty(shots.height)).scatter(unplaced.arg_true(), total / weights)
    return xg.scatter((~unplaced).arg_true(), model.predict(shots.filter(~unplaced)))


def _with_chosen_xg(data: Dataset, post_shot: bool) -> Dataset:
    """Each shot's xG is the first that it has of: an earlier score, a better provider's, the default's."""
    shots = data.shots
    earlier = shots["xg"].is_not_null() if "xg" in shots.columns else pl.repeat(False, len(data), eager=True)
    preferred = shots["provider"].is_in(BETTER_PROVIDERS) | shots["x"].is_null()
    theirs = ~earlier & shots["provider_xg"].is_not_null() & preferred
    noted = data.noting(notice("auto", len(data), choice=_choice(data, earlier, theirs)))
    if earlier.all() and len(data):
        return noted

    rows = {PROVIDER: theirs, "default": ~earlier & ~theirs}
    rows = {model: used for model, used in rows.items() if used.any()}
    parts = [with_xg(Dataset(shots.filter(used)), model, post_shot=post_shot) for model, used in rows.items()]
    scored = [shots.filter(earlier), *(part.shots for part in parts)]
    columns = pl.concat(schema.conform(each, schema.SCORES) for each in scored)
    order = pl.concat(used.arg_true() for used in (earlier, *rows.values())).arg_sort()
    models = {*rows, data.model} if earlier.any() else set(rows)
    mixed = MIXED if models == {PROVIDER, "default"} else None
    return replace(
        noted.noting(each for part in parts for each in part.log if each.kind == "pooled_calibration"),
        shots=shots.with_columns(columns[order]),
        model=models.pop() if len(models) == 1 else mixed,
        scorer=None if data.unfiltered is None else partial(_with_chosen_xg, post_shot=post_shot),
    )


def _choice(data: Dataset, earlier: pl.Series, theirs: pl.Series) -> str:
    """Whose xG ``auto`` takes, for how many shots, and why."""
    providers = data.shots["provider"]
    better = theirs & providers.is_in(BETTER_PROVIDERS)
    named = " and ".join(schema.CREDITS[name] for name in providers.filter(better).unique().sort())
    origin = f" (model '{data.model}')" if data.model else ""
    reasons = [
        (earlier, f"the xG that the shots already have{origin}", ""),
        (better, f"the xG of {named}", ", which predicts goals there better than Goalmouth's"),
        (theirs & ~better, "the source's own xG", ", for want of positions"),
        (~earlier & ~theirs, "Goalmouth's default model", ", as the source gives no xG known to be better"),
    ]
    return "; and ".join(
        whose + ("" if used.all() else f" for {counted(int(used.sum()), 'shot')}") + why
        for used, whose, why in reasons
        if used.any()
    )


def _summary(model: Model, shots: pl.DataFrame) -> list[Notice]:
    levels = shots["detail"].value_counts().sort("detail").iter_rows()
    counts = ", ".join(f"{count:,} {level}" for level, count in levels)
    calibration = model.manifest.calibration
    uncalibrated = ~shots["provider"].is_in(list(calibration))
    pooled = uncalibrated.sum() if len(calibration) > 1 and POOLED in calibration else 0
    return notice("scored", shots.height, model=model.name, levels=counts) + notice(
        "pooled_calibration", pooled
    )
