"""`score`: from any source to an xG for every shot."""

import logging
from collections.abc import Sequence
from typing import Any, TypeVar, overload

import polars as pl

from goalmouth.data.dataset import Dataset
from goalmouth.files import StrPath
from goalmouth.models.application import with_xg
from goalmouth.models.catalogue import ModelLike
from goalmouth.readers.sources import read
from goalmouth.readers.tables.frames import library_of

Frame = TypeVar("Frame", pl.DataFrame, pl.LazyFrame)

_log = logging.getLogger("goalmouth")


@overload
def score(
    source: Dataset | StrPath | Sequence[object], *, model: ModelLike = ..., **options: Any
) -> Dataset: ...
@overload
def score(source: Frame, *, model: ModelLike = ..., **options: Any) -> Frame: ...
@overload
def score(source: object, *, model: ModelLike = ..., **options: Any) -> Any: ...
def score(source: object, *, model: ModelLike = "default", **options: Any) -> Any:
    """Give every shot an xG.

    Args:
        source: Anything that `goalmouth.read` takes.
        model: A shipped model's name, a model file, a `Model`, or ``"provider"`` for the source's own xG.
        options: The keyword arguments of `goalmouth.read`, such as ``pitch`` and ``columns``.

    Returns:
        For a pandas, Polars or Arrow frame, a frame of that type with every row, column and index kept, plus
        ``xg``, which is null in rows that are not shots, own goals and shoot-out kicks among them. A column
        already called ``xg`` becomes ``source_xg``. The notices go to the ``goalmouth`` logger.
        For anything else, a `Dataset` whose shots have ``xg``, ``detail`` and ``post_shot_xg``.
    """
    if isinstance(source, pl.LazyFrame):
        return score(source.collect(), model=model, **options).lazy()
    data = with_xg(source if isinstance(source, Dataset) and not options else read(source, **options), model)
    if library_of(source) is None:
        return data
    frame, notices = add_xg(source, data)
    for notice in (*data.notices, *notices):
        _log.warning("%s", notice)
    return frame


def add_xg(frame: Any, data: Dataset) -> tuple[Any, list[str]]:
    """The frame that scored shots were read from, plus their ``xg``; and a notice if a column made way."""
    xg = pl.repeat(None, len(frame), dtype=pl.Float64, eager=True)
    xg = xg.scatter(data.shots["source_row"], data.shots["xg"]).alias("xg")
    library = library_of(frame)
    headers = list(frame.column_names if library == "pyarrow" else frame.columns)
    spare = "source_xg"
    while spare in headers:
        spare += "_"
    renamed = {"xg": spare} if "xg" in headers else {}
    notices = [f"The table's own xg column is kept as {spare}."] if renamed else []
    if library == "polars":
        return frame.rename(renamed).with_columns(xg), notices
    if library == "pandas":
        return frame.rename(columns=renamed).assign(xg=xg.to_numpy()), notices
    if renamed:
        metadata = frame.schema.metadata
        frame = frame.rename_columns([renamed.get(name, name) for name in headers])
        frame = frame.replace_schema_metadata(metadata)
    return frame.append_column("xg", xg.to_arrow()), notices
