"""A user's own columns as features."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

import numpy as np
import polars as pl

from goalmouth.data import schema
from goalmouth.data.dataset import Dataset
from goalmouth.data.names import fold
from goalmouth.errors import DataError, OptionError
from goalmouth.feature.arrays import Features, ShotArrays
from goalmouth.readers.options import Source
from goalmouth.readers.sources import as_dataset, read

# The categories of each column of labels, or None for a column of numbers.
ExtraColumns = dict[str, list[str] | None]

Name = TypeVar("Name", bound=str)

# Keeps a user's names apart from those of Goalmouth's features.
PREFIX = "extra:"
MAX_CATEGORIES = 30


def as_names(names: Name | Iterable[Name]) -> list[Name]:
    """One name or several, as a list without repeats."""
    return [names] if isinstance(names, str) else list(dict.fromkeys(names))


def own_names(names: Iterable[str]) -> list[str]:
    """Those that are not columns of every shot table, and so must be kept as a table is read."""
    return [name for name in names if name not in schema.SHOTS]


def read_keeping(source: Source, names: Iterable[str]) -> Dataset:
    """A `Dataset` as it is; any other source is read, and keeps these columns."""
    own = own_names(names)
    return read(source, keep=own) if own and not isinstance(source, Dataset) else as_dataset(source)


def check_feature_names(names: Iterable[str]) -> None:
    for name in names:
        if name in schema.POST_SHOT | schema.SCORES:
            raise OptionError(f"'{name}' is not known when the ball is struck, so it cannot be a feature.")
        if name in schema.PRE_SHOT:
            raise OptionError(f"'{name}' is an input already. Name only columns of your own as features.")


def check_feature_sources(data: Dataset, names: Iterable[str]) -> None:
    """Refuse a kept column that the reader itself took for something known only after the strike."""
    after = {*schema.POST_SHOT, *schema.SCORES, "end_location", "blocked", "event"}
    wanted = set(map(fold, names))
    for each in (each.details for each in data.log if each.kind == "column"):
        if fold(each["header"]) in wanted and after & set(each["taken_as"].split(", ")):
            raise OptionError(
                f"'{each['header']}' holds {each['taken_as']}, which is not known when the ball is struck, "
                "so it cannot be a feature."
            )


def _as_labels(column: pl.Series) -> pl.Series:
    """pandas turns the code 1 into 1.0 as soon as one cell is empty."""
    return column.cast(pl.String).str.replace(r"^(-?\d+)\.0$", "$1")


def own_column(shots: pl.DataFrame, name: str) -> pl.Series:
    if name not in shots.columns:
        raise DataError(f"The shots have no column '{name}'. Read their table with --keep {name} (keep=).")
    if shots[name].dtype.is_nested() or shots[name].dtype.is_temporal():
        raise DataError(
            f"The column '{name}' must hold numbers, flags or labels, and holds {shots[name].dtype}."
        )
    return shots[name]


def as_numbers(column: pl.Series) -> pl.Series:
    """Null for whatever is not a finite number."""
    plain = column if column.dtype.is_numeric() or column.dtype == pl.Boolean else column.cast(pl.String)
    numbers = plain.cast(pl.Float64, strict=False)
    return numbers.set(~numbers.is_finite().fill_null(False), None)


def describe_columns(shots: pl.DataFrame, names: Iterable[str]) -> ExtraColumns:
    """Labels beyond the `MAX_CATEGORIES` commonest count as unknown."""
    found: ExtraColumns = {}
    for name in names:
        column = own_column(shots, name).drop_nulls()
        if column.is_empty():
            raise DataError(f"The column '{name}' is empty, so there is nothing to learn from it.")
        counts = _as_labels(column).rename("label").value_counts()
        labels = counts.sort("count", "label", descending=[True, False])["label"].head(MAX_CATEGORIES)
        numeric = column.dtype.is_numeric() or not as_numbers(column).has_nulls()
        found[name] = None if numeric else labels.to_list()
    return found


def encoded_columns(shots: pl.DataFrame, columns: Mapping[str, list[str] | None]) -> list[pl.Series]:
    """Each column as numbers or an enum, named with the `PREFIX`."""
    encoded = []
    for name, categories in columns.items():
        column = own_column(shots, name).rename(PREFIX + name)
        if categories is not None:
            encoded.append(_as_labels(column).cast(pl.Enum(categories), strict=False))
        elif column.dtype.is_float() or (numbers := as_numbers(column)).count() == column.count():
            encoded.append(as_numbers(column))
        else:
            example = column.filter(numbers.is_null()).drop_nulls()[0]
            raise DataError(
                f"The model learned from numbers in the column '{name}', and '{example}' is not one."
            )
    return encoded


def extra_features(arrays: ShotArrays) -> Features:
    """The features of `encoded_columns`, with labels one-hot encoded."""
    features: Features = {}
    for column in (arrays.shots[name] for name in arrays.shots.columns if name.startswith(PREFIX)):
        values = column.to_physical().cast(pl.Float32).to_numpy()
        if isinstance(column.dtype, pl.Enum):
            for code, label in enumerate(column.dtype.categories):
                features[f"{column.name}={label}"] = np.where(np.isnan(values), values, values == code)
        else:
            features[column.name] = values
    return features
