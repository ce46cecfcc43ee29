"""Cells as people and libraries write them, read as numbers, names, ids, times and points."""

import ast
import re
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

import msgspec
import polars as pl

from goalmouth.data.export import as_json_text
from goalmouth.readers.tables.headers import LENGTHS, words
from goalmouth.readers.tables.table import Column

MAX_CELL_CHARACTERS = 100_000
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"

_UNIT = r"(\d)\s*([A-Za-z]+|%)\.?\s*$"
_MISSING = ["", "-", "--", "---", "\u2013", "\u2014", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaT"]
_MISSING += ["NaN", "nan", "NULL", "null", "None"]
FILLERS = ["0", "0.0", "False", "false", "FALSE"]


def text(column: Column) -> pl.Series:
    """Trimmed text, null where a cell is empty or says that it is. Lists and records become JSON."""
    cells = column.cells
    if cells.dtype.is_nested():
        cells = cells.to_frame("cell").select(as_json_text("cell")).to_series()
    elif cells.dtype in (pl.Binary, pl.Duration, pl.Object):
        cells = pl.Series([None if cell is None else str(cell) for cell in cells], dtype=pl.String)
    cells = cells.cast(pl.String)
    column.refuse(
        cells.str.len_bytes() > MAX_CELL_CHARACTERS,
        f"is over the limit of {MAX_CELL_CHARACTERS:,} characters in a cell.",
    )
    if cells.str.contains(r"^\s|\s$").any():
        cells = cells.str.strip_chars()
    missing = cells.is_in(_MISSING)
    return cells.set(missing, None) if missing.any() else cells


def blank(cells: pl.Series) -> pl.Series:
    """Where a cell is empty, or says that it is."""
    if cells.dtype == pl.String:
        return cells.str.strip_chars().is_in(_MISSING).fill_null(True)
    return (cells.fill_nan(None) if cells.dtype.is_float() else cells).is_null()


def name_in(cell: str) -> str:
    """One cell as `name` reads it."""
    return _member(cell, "name") or cell


def without_fillers(column: Column) -> Column:
    """For names, places and records, where 0 or false can only be what someone filled the gaps with."""
    filler = text(column).is_in(FILLERS)
    return (
        replace(column, cells=column.cells.zip_with(~filler, column.cells.clear(len(filler))))
        if filler.any()
        else column
    )


def name(column: Column) -> pl.Series:
    """Text, or the ``name`` of a record such as ``{'id': 7, 'name': 'Player 7'}``."""
    cells = _from_records(text(column), "name")
    return each_once(cells, lambda some: some.str.normalize("NFC").str.replace_all(r"\s+", " "))


def identifier(column: Column) -> pl.Series:
    """Text, or the ``id`` of a record. Whole numbers lose the separators that a spreadsheet gave them."""
    cells = _from_records(text(column), "id")
    if not cells.str.contains(r"^\d+[.,\s]\d").any():
        return cells
    cell = pl.first()
    grouped = cell.str.contains(r"^\d{1,3}([.,\s]\d{3})+([.,]0)?$")
    digits = cell.str.replace(r"[.,]0$", "").str.replace_all(r"\D", "")
    whole = pl.when(grouped).then(digits).otherwise(cell.str.replace(r"^(\d+)[.,]0+$", "$1"))
    return cells.to_frame().select(whole).to_series()


def number(column: Column) -> pl.Series:
    """No number in a shot table runs to thousands, so a comma can only be a decimal comma."""
    if column.cells.dtype.is_numeric():
        numbers = column.cells.cast(pl.Float64)
    else:
        cells = text(column)
        numbers = cells.cast(pl.Float64, strict=False)
        if numbers.null_count() > cells.null_count():
            plain = cells.str.normalize("NFKC").str.replace_many([",", "\u2212"], [".", "-"])
            numbers = plain.cast(pl.Float64, strict=False)
            column.refuse(numbers.is_null() & cells.is_not_null(), "is not a number. Correct or empty it.")
    column.refuse(numbers.abs().fill_nan(None) > 1e9, "is too large. Correct or empty it.")
    return numbers.fill_nan(None)


def whole_number(column: Column, dtype: pl.DataType) -> pl.Series:
    numbers = number(column)
    whole = numbers.cast(dtype, strict=False)
    column.refuse(whole.ne_missing(numbers), "is not a whole number of a likely size. Correct or empty it.")
    return whole


def measure(column: Column, units: Mapping[str, float]) -> tuple[pl.Series, pl.Series]:
    """Numbers that may each end in one of some ``units``, and the size of that unit."""
    if column.cells.dtype != pl.String or not column.cells.str.contains(_UNIT).any():
        return number(column), pl.Series(dtype=pl.Float64).clear(len(column.cells))
    unit = column.cells.str.extract(_UNIT, 2).str.to_lowercase()
    size = unit.replace_strict(units, default=None, return_dtype=pl.Float64)
    bare = column.cells.str.replace(_UNIT, "$1").zip_with(size.is_not_null(), column.cells)
    return number(replace(column, cells=bare)), size


def coordinate(column: Column) -> pl.Series:
    """The pitch gives a position its scale, so a unit has only to be the same all the way down."""
    numbers, size = measure(column, LENGTHS | {"%": 0.01})
    if size.count():
        column.refuse(size != size.drop_nulls()[0], "is not in the unit of the cells above. Use one unit.")
    return numbers


def length(column: Column, usual: float | None) -> pl.DataFrame:
    """A ``distance``, and its ``unit`` in metres: the cell's, the header's, the ``usual`` or the others'."""
    numbers, size = measure(column, LENGTHS)
    said = [LENGTHS[word] for word in words(column.cells.name) if word in LENGTHS]
    stated = size.drop_nulls().unique()
    if fallback := next(filter(None, (*said, usual, stated[0] if len(stated) == 1 else None)), None):
        size = size.fill_null(fallback)
    column.refuse(size.is_null() & numbers.is_not_null() & (len(stated) > 1), "has no unit. Add one.")
    return pl.DataFrame({"distance": numbers, "unit": size})


def probability(column: Column) -> pl.Series:
    """Where the header or some cells say per cent, bare numbers are that too, unless none is over 1."""
    numbers, size = measure(column, {"%": 0.01})
    percent = size.is_not_null()
    if percent.any() or re.search(r"(?i)%|pct|percent", column.cells.name):
        percent |= (numbers.filter(~percent) > 1).any()
    numbers = (numbers / 100).round(15).zip_with(percent, numbers)
    column.refuse(~numbers.is_between(0, 1), "is not between 0 and 1. Correct it, or leave the column out.")
    return numbers


def clock(column: Column) -> pl.DataFrame:
    """The minute, any second and any added time, from ``67``, ``67'``, ``45+2``, ``67:30`` or ``1:07:30``."""

    def in_seconds(cells: pl.Series) -> pl.Series:
        form = r"^(?:(?:(\d+):)?(\d+):(\d\d(?:\.\d+)?)|(\d+\.?\d*(?:[eE][+-]?\d\d?)?)(?:\+(\d+))?)$"
        plain = cells.str.normalize("NFKC").str.replace_all(r"(?i)^1899-12-3\d|['\u2019\u2032\s]|mins?", "")
        parts = plain.str.replace(",", ".").str.extract_groups(form).struct.unnest()
        hours, minutes, seconds, alone, added = parts.cast(pl.Float64, strict=False)
        on_clock = hours.fill_null(0) * 3600 + minutes * 60 + seconds
        return on_clock.fill_null((alone + added.fill_null(0)) * 60)

    cells = text(column)
    seconds = each_once(cells, in_seconds)
    wrong = cells.is_not_null() & (seconds.is_null() | (seconds >= 200 * 60))
    column.refuse(wrong, "is not a minute of a match. Write it like 67, 45+2 or 67:30.")
    times = pl.DataFrame({"minute": (seconds // 60).cast(pl.Int16)})
    if (added := cells.str.extract(r"\d\W*\+\s*(\d+)").cast(pl.Int8, strict=False)).count():
        times = times.with_columns(pl.col("minute") - added.fill_null(0), added_time=added)
    timed = (seconds % 60 > 0).any() or cells.str.contains(":", literal=True).any()
    return times.with_columns(second=(seconds % 60).round(3)) if timed else times


def point(column: Column) -> pl.DataFrame:
    """``x``, ``y`` and ``z`` from ``[1, 2]``, ``1, 2``, ``c(1, 2)`` or ``{'x': 1, 'y': 2}``."""
    cells = text(column).str.replace_all(r"np\.float\d+|array|^c", "")
    cells = cells.set(cells.str.contains(r"(?i)^[\[({\s]*((nan?|null|none)[,\s]*)*[\])}\s]*$"), None)
    number = rf"[\[(\s]*({NUMBER})[\])\s]*"
    listed = rf"^{number}[,;|\s]{number}(?:[,;|\s](?:{number}|\s*(?:null|nan|NA|None)[\])]))?$"
    # Two numbers with decimal commas need a separator that is not a bare comma.
    commas = r"^([\[(]?\d+),(\d+[,;|]?\s*[\s;|]\d+),(\d+[\])]?)$"
    parts = cells.str.replace(commas, "${1}.${2}.${3}").str.extract_groups(listed).struct.unnest()
    place = pl.DataFrame(
        part.fill_null(cells.str.extract(member(axis, f"({NUMBER})")))
        .cast(pl.Float64, strict=False)
        .alias(axis)
        for axis, part in zip("xyz", parts, strict=True)
    )
    placed = (place["x"].is_finite() & place["y"].is_finite()).fill_null(False)
    column.refuse(cells.is_not_null() & ~placed, "is not a position. Write it like [102.5, 40].")
    return place


def member(name: str, value: str) -> str:
    """A pattern for one member of a record, written as JSON or as Python prints it."""
    return rf"""['"]{name}['"]\s*:\s*(?:[\w.]+\()?{value}"""


def typed(column: pl.Series) -> pl.Series:
    """A column of text as numbers, if that is plainly all that it holds."""
    whole = r"^-?(0|[1-9][0-9]{0,14})"
    for pattern, dtype in ((rf"{whole}$", pl.Int64), (rf"{whole}(\.[0-9]+)?([eE]-[0-9]+)?$", pl.Float64)):
        if column.dtype == pl.String and column.str.contains(pattern).all():
            return column.cast(dtype)
    return column


def each_once(cells: pl.Series, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Change each distinct cell once. Equal cells then share their text, which halves a large table."""
    distinct = cells.unique()
    changed = change(distinct)
    return cells.replace_strict(distinct, changed, return_dtype=changed.dtype).cast(changed.dtype)


def _from_records(cells: pl.Series, member: str) -> pl.Series:
    if not cells.str.starts_with("{").any():
        return cells
    return each_once(cells, lambda some: pl.Series([_member(cell, member) for cell in some], dtype=pl.String))


def _member(cell: str | None, member: str) -> str | None:
    record = literal(cell) if cell and cell.startswith("{") else None
    if not isinstance(record, dict):
        return cell
    return None if record.get(member) is None else str(record[member]).encode(errors="replace").decode()


def literal(cell: str) -> object:
    """The value that JSON or Python text spells, or None. Both parsers take data alone, and run nothing."""
    for parse in (msgspec.json.decode, ast.literal_eval):
        with (
            suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError, msgspec.DecodeError),
            warnings.catch_warnings(action="ignore"),
        ):
            return parse(cell)
    return None
