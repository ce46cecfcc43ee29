"""Writing tables, in the format that the file's extension names, whole or not at all."""

import io
from collections.abc import Callable, Mapping
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import IO, cast

import polars as pl

from goalmouth.errors import WriteError
from goalmouth.files import StrPath, replacing

Frame = pl.DataFrame | pl.LazyFrame

MAX_SHEET_ROWS, MAX_SHEET_CELL = 1_048_575, 32_767

# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first. Text that already
# starts with apostrophes gains one too, so that taking one away always gives back what was written.
_FORMULA = r"'*[=+\-@\t\r]"
_HARMLESS = r"^(-|[-+]?[\d.,]+([eE][-+]?\d+)?)$"
_BATCH_ROWS = 100_000
# A workbook must say when it was made. The real time would give the same table different bytes.
_FIXED_DATE = datetime(2000, 1, 1)


def check_target(path: StrPath) -> None:
    """Refuse a name that no table can be written to, before any work is done."""
    if Path(path).suffix.lower() not in SUFFIXES:
        raise WriteError(f"{path}: end the name with one of {', '.join(SUFFIXES)}.")


def write_table(table: Frame, path: StrPath, metadata: Mapping[str, str] | None = None) -> None:
    """Write CSV, TSV, Parquet, JSON, JSON Lines or xlsx. Only Parquet can hold ``metadata``."""
    check_target(path)
    rows, suffix = table.lazy(), Path(path).suffix.lower()
    with replacing(path) as draft, draft.open("wb") as file:
        try:
            if suffix == ".parquet":
                rows.sink_parquet(file, metadata=dict(metadata or {}), row_group_size=_BATCH_ROWS)
            else:
                _WRITERS[suffix](rows, file)
        except (pl.exceptions.PolarsError, WriteError) as error:
            raise WriteError(f"{path}: cannot be written: {str(error).partition(chr(10))[0]}") from error


def write_csv(table: Frame, file: IO[bytes], separator: str = ",") -> None:
    """Lists and records are written as JSON, and text that looks like a formula after an apostrophe."""
    rows = _flat(table.lazy())
    try:
        # Written by Python, batch by batch: Polars' own errors do not tell a closed pipe from a full disk.
        for start in range(0, max(_height(table.lazy()), 1), _BATCH_ROWS):
            batch = rows.slice(start, _BATCH_ROWS).collect()
            batch = batch.with_columns(
                _escaped(each.alias("")).alias(each.name) for each in batch if each.dtype == pl.String
            )
            batch.columns = _escaped(pl.Series(batch.columns, dtype=pl.String)).to_list()
            text = io.BytesIO()
            batch.write_csv(text, separator=separator, include_header=not start)
            rest = text.getbuffer()
            # An unbuffered file may take only a part. Writing the rest then succeeds, or gives the reason.
            while rest:
                rest = rest[file.write(rest) :]
        file.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WriteError(f"{error.strerror or error}.") from error


def unescaped(cells: pl.Series) -> pl.Series:
    """Text from a CSV file, without the apostrophes that keep a spreadsheet from running it."""
    # Polars would take a name such as ^x$ for a pattern.
    text = cells.alias("")
    return (
        text.str.replace(f"^'({_FORMULA})", "$1").alias(cells.name)
        if text.str.starts_with("'").any()
        else cells
    )


def as_json_text(column: str) -> pl.Expr:
    """A column of lists or records as JSON, keeping its nulls."""
    values = pl.selectors.by_name(column).as_expr()
    encoded = pl.struct(values.alias("v")).struct.json_encode().str.slice(len('{"v":')).str.strip_suffix("}")
    return pl.when(values.is_not_null()).then(encoded).alias(column)


def _escaped(cells: pl.Series) -> pl.Series:
    risky = cells.str.contains(f"^{_FORMULA}")
    if not risky.any():
        return cells
    return cells.str.replace("^", "'").zip_with(risky & ~cells.str.contains(_HARMLESS), cells)


def _flat(rows: pl.LazyFrame) -> pl.LazyFrame:
    return rows.with_columns(
        *(as_json_text(name) for name, dtype in rows.collect_schema().items() if dtype.is_nested()),
        (pl.selectors.categorical() | pl.selectors.enum()).cast(pl.String),
        pl.selectors.duration().dt.to_string(),
    )


def _write_json(rows: pl.LazyFrame, file: IO[bytes]) -> None:
    rows.collect().write_json(cast(io.IOBase, file))


def _write_workbook(rows: pl.LazyFrame, file: IO[bytes]) -> None:
    import xlsxwriter

    if _height(rows) > MAX_SHEET_ROWS:
        raise WriteError(f"a sheet holds {MAX_SHEET_ROWS:,} rows at most. Use .csv or .parquet.")
    table = _flat(rows).with_columns(pl.selectors.float().fill_nan(None)).collect()
    table = table.with_columns((pl.selectors.datetime() | pl.selectors.time()).cast(pl.String))
    options = {"constant_memory": True, "nan_inf_to_errors": True, "default_date_format": "yyyy-mm-dd"}
    # Zipped in memory, so that a full disk fails in our own write and leaves no half-closed archive.
    packed = io.BytesIO()
    try:
        with xlsxwriter.Workbook(packed, options) as book:
            book.set_properties({"created": _FIXED_DATE})
            sheet = book.add_worksheet()
            sheet.add_write_handler(str, xlsxwriter.worksheet.Worksheet.write_string)
            sheet.freeze_panes(1, 0)
            for at, row in enumerate(chain([table.columns], table.iter_rows())):
                if sheet.write_row(at, 0, row):
                    raise WriteError(f"row {at + 1} has more than {MAX_SHEET_CELL:,} characters in a cell.")
    except xlsxwriter.exceptions.XlsxFileError as error:
        raise WriteError(f"{error}.") from error
    file.write(packed.getbuffer())


def _height(rows: pl.LazyFrame) -> int:
    return int(rows.select(pl.len()).collect().item())


_WRITERS: dict[str, Callable[[pl.LazyFrame, IO[bytes]], None]] = {
    ".csv": write_csv,
    ".tsv": lambda rows, file: write_csv(rows, file, "\t"),
    ".json": _write_json,
    ".jsonl": lambda rows, file: rows.sink_ndjson(file),
    ".xlsx": _write_workbook,
}
SUFFIXES = (*_WRITERS, ".parquet")
