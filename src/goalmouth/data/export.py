"""Writing tables, in the format that the file's extension names."""

from pathlib import Path
from typing import IO

import polars as pl

from goalmouth.errors import WriteError
from goalmouth.files import StrPath, replacing


def write_csv(table: pl.DataFrame, file: Path | IO[bytes]) -> None:
    table.write_csv(file)


def write_table(table: pl.DataFrame, path: StrPath) -> None:
    writers = {".csv": write_csv, ".parquet": pl.DataFrame.write_parquet, ".json": pl.DataFrame.write_json}
    suffix = Path(path).suffix.lower()
    if suffix not in writers:
        raise WriteError(f"{path}: end the name with one of {', '.join(writers)}.")
    with replacing(path) as draft:
        writers[suffix](table, draft)
