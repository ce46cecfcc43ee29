"""Files as tables, wherever in them the header row is. Nothing here knows what the columns mean."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import msgspec
import polars as pl

from goalmouth.data.export import unescaped
from goalmouth.errors import ReadError
from goalmouth.readers.tables.cells import NUMBER
from goalmouth.readers.tables.frames import series_of
from goalmouth.readers.tables.providers.documents import unwrapped
from goalmouth.readers.tables.table import Origin, Table, Wanted, header_key

MAX_BYTES = 4_000_000_000
# JSON and workbooks are held in memory several times over.
MAX_UNPACKED_BYTES = 250_000_000
# Larger text is read straight from the disk, and so must be UTF-8.
MAX_RECODED_BYTES = 50_000_000
MAX_ROWS, MAX_COLUMNS, MAX_SHEET_CELLS = 10_000_000, 2_000, 20_000_000
MAX_TITLE_ROWS, MAX_DEPTH = 50, 6

_HEAD_CHARACTERS = 120_000


def load(path: Path, wanted: Wanted) -> list[Table]:
    """The table in a file, or one for each sheet of a workbook. A hidden sheet's has no columns."""
    loader = LOADERS.get(path.suffix.lower())
    if loader is None:
        raise ReadError(f"{path}: is not a kind of table that can be read. Use one of {', '.join(LOADERS)}.")
    try:
        size = path.stat().st_size
        if not size:
            raise ReadError(f"{path}: is empty.")
        _within(path, size, MAX_BYTES if loader in (_delimited, _parquet) else MAX_UNPACKED_BYTES, "bytes")
        return loader(path, wanted)
    except OSError as error:
        raise ReadError(f"{path}: cannot be opened ({error.strerror or error}).") from error
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, csv.Error, msgspec.DecodeError) as error:
        raise _damaged(path, error) from error
    except RecursionError as error:
        raise ReadError(f"{path}: is nested far too deeply to be a table.") from error


def _damaged(path: Path, error: BaseException) -> ReadError:
    cause = "".join(filter(str.isprintable, str(error).strip().partition("\n")[0][:150]))
    return ReadError(f"{path}: is cut short, damaged or not a {path.suffix} file ({cause}). Save it again.")


def _within(path: Path | str, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise ReadError(f"{path}: has {count:,} {things}, over the limit of {limit:,}. Split or trim it.")


def _text(path: Path) -> str:
    from charset_normalizer import from_bytes

    found = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    if not found:
        raise ReadError(f"{path}: is not text in a known encoding. Save it as UTF-8.")
    # Nearly any bytes are valid Windows-1252, while they are hardly ever valid UTF-8 by chance.
    return str(max(found, key=lambda reading: "utf_8" in reading.could_be_from_charset))


def _header_row(rows: Sequence[Sequence[str | None]], wanted: Wanted) -> tuple[tuple[int, int], int]:
    """How much like a header the likeliest row is, and which row that is."""

    def rank(row: Sequence[str | None]) -> tuple[int, int]:
        worded = [cell for cell in row if cell and not re.fullmatch(NUMBER, cell)]
        keys = set(map(header_key, worded))
        # Labels such as "Goal" are usual headers too, so they count only beside a position's.
        return len(keys & wanted.known) if keys & wanted.positions else 0, len(worded)

    ranks = list(map(rank, rows))
    return (max(ranks), ranks.index(max(ranks))) if ranks else ((0, 0), 0)


def _distinct(path: Path, cells: Sequence[str | None]) -> list[str]:
    """Headers made distinct by trailing spaces, which leave their meaning alone."""
    _within(path, len(cells), MAX_COLUMNS, "columns")
    seen: Counter[str] = Counter()
    headers = []
    for cell in cells:
        header = (cell or "").strip()
        headers.append(header + " " * seen[header])
        seen[header] += 1
    return headers


def _delimited(path: Path, wanted: Wanted) -> list[Table]:
    small = path.stat().st_size <= MAX_RECODED_BYTES
    if small:
        text = re.sub(r"\r\n?", "\n", _text(path))
    else:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(_HEAD_CHARACTERS)
    head = text[:_HEAD_CHARACTERS]
    grids = {each: list(islice(_records(head, each), MAX_TITLE_ROWS + 1)) for each in ",;\t|"}
    best = {each: _header_row([row for row, _ in grid], wanted) for each, grid in grids.items()}
    separator = max(best, key=lambda each: best[each][0])
    _, above = best[separator]
    if not any(any(row) for row, _ in grids[separator]):
        raise ReadError(f"{path}: is empty.")
    cells, lines = grids[separator][above]
    headers = _distinct(path, unescaped(pl.Series(cells, dtype=pl.String)).to_list())
    source = _requoted(text, separator) if small else path
    origin = Origin(str(path), above + 2)
    # One more column than the header has shows up rows with a cell too many.
    spare = "\0spare"
    scan = pl.scan_csv(
        source,
        has_header=False,
        separator=separator,
        skip_lines=lines,
        schema=dict.fromkeys([*headers, spare], pl.String),
        missing_columns="insert",
        extra_columns="ignore",
        truncate_ragged_lines=True,
        raise_if_empty=False,
        glob=False,
    )
    _within(path, rows := scan.select(pl.len()).collect().item(), MAX_ROWS, "rows")
    overfull = (pl.col(spare).str.strip_chars() != "").alias(spare)
    frame = scan.select(pl.selectors.by_name(wanted.among(headers, rows)), overfull).collect()
    if frame[spare].any():
        raise ReadError(
            f"{path}, {origin.rows(frame[spare].arg_true())}: more cells than the {len(headers)} headers. "
            f"Put quotes round any cell that holds a {separator!r}."
        )
    columns = pl.DataFrame({each.name: unescaped(each) for each in frame.drop(spare)})
    title = [row for row, _ in grids[separator][:above]]
    return [Table(origin, headers, columns, bare=not above, separator=separator, title=title)]


def _requoted(text: str, separator: str) -> bytes:
    """Python's reader takes a quote inside a cell, as in 6" wide, for what it is. Polars' does not."""
    if '"' not in text:
        return text.encode()
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    tidy = io.StringIO()
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=False)
    csv.writer(tidy, delimiter=separator, lineterminator="\n").writerows(rows)
    return tidy.getvalue().encode()


def _records(text: str, separator: str) -> Iterator[tuple[list[str], int]]:
    """Each row's cells, and the number of the line on which it ends."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return ((row[: MAX_COLUMNS + 1], reader.line_num) for row in reader)


def _parquet(path: Path, wanted: Wanted) -> list[Table]:
    scan = pl.scan_parquet(path, glob=False)
    headers = scan.collect_schema().names()
    _within(path, len(headers), MAX_COLUMNS, "columns")
    _within(path, rows := scan.select(pl.len()).collect().item(), MAX_ROWS, "rows")
    frame = scan.select(pl.selectors.by_name(wanted.among(headers, rows))).collect()
    with path.open("rb") as file:
        metadata = pl.read_parquet_metadata(file)
    return [Table(Origin(str(path), 1), headers, frame, metadata, set(metadata) <= {"ARROW:schema"})]


def _workbook(path: Path, wanted: Wanted) -> list[Table]:
    import fastexcel

    try:
        _check_workbook(path)
        book = fastexcel.read_excel(path)
        sheets = [
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in book.sheet_names
        ]
        grids = {sheet.name: sheet.to_polars() for sheet in sheets if sheet.width}
        hidden = {sheet.name for sheet in sheets if sheet.visible != "visible"}
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error) as error:
        raise _damaged(path, error) from error
    tables = []
    for name, grid in grids.items():
        _, above = _header_row(grid.head(MAX_TITLE_ROWS + 1).rows(), wanted)
        headers = grid.columns = _distinct(path, grid.row(above))
        origin = Origin(f"{path}, sheet {name}" if len(grids) > 1 else str(path), above + 2)
        columns = grid[above + 1 :] if name not in hidden else pl.DataFrame()
        tables.append(Table(origin, headers, columns, sheet=name if len(grids) > 1 else ""))
    if not tables:
        raise ReadError(f"{path}: is empty.")
    return tables


def _check_workbook(path: Path) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far away could fill the memory."""
    with zipfile.ZipFile(path) as archive:
        _within(
            path, sum(part.file_size for part in archive.infolist()), MAX_UNPACKED_BYTES, "bytes unpacked"
        )
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4096))
            if corner:
                columns = sum((letter - 64) * 26**at for at, letter in enumerate(corner[1][::-1]))
                _within(path, columns * int(corner[2]), MAX_SHEET_CELLS, "cells in the used range of a sheet")


def _json(path: Path, wanted: Wanted) -> list[Table]:
    # Python's json module writes an empty cell of a pandas frame as NaN.
    text = re.sub(r'(": ?)NaN\b', r"\1null", _text(path))
    by_line = path.suffix.lower() != ".json" or re.search(r"\}\s*\n\{", text)
    documents = msgspec.json.Decoder().decode_lines(text) if by_line else [msgspec.json.decode(text)]
    whole = len(documents) == 1 and not (by_line and isinstance(documents[0], dict))
    return [table_of_records(documents[0] if whole else documents, str(path), wanted)]


def table_of_records(document: object, path: str, wanted: Wanted) -> Table:
    """The list of shots in a decoded JSON document."""
    document = unwrapped(document, path)
    level = [document]
    outermost = _as_records(document, wanted) if isinstance(document, list) else []
    # A saved web reply holds its shots a few levels down, sometimes in a list for each team.
    for _ in range(MAX_DEPTH + 1):
        lists = (_as_records(each, wanted) for each in level)
        found = [rows for rows in lists if rows and wanted.places_shots(rows[0])]
        if found:
            break
        level = [inner for each in level if isinstance(each, dict) for inner in each.values()]
    records = [record for rows in found for record in rows] or outermost
    if not records:
        raise ReadError(f"{path}: holds no list of shots within {MAX_DEPTH} levels of its top.")
    _within(path, len(records), MAX_ROWS, "rows")
    headers = list(
        dict.fromkeys(header for record in records for header in record if isinstance(header, str))
    )
    _within(path, len(headers), MAX_COLUMNS, "columns")
    columns = {
        name: series_of([record.get(name) for record in records])
        for name in wanted.among(headers, len(records))
    }
    return Table(Origin(path, 1), headers, pl.DataFrame(columns))


def _as_records(value: object, wanted: Wanted) -> list[dict[str, object]]:
    """A list of records, from that or from the ways in which pandas writes a frame by index or column."""
    if isinstance(value, list):
        return value if all(isinstance(each, dict) for each in value) else []
    if not isinstance(value, dict):
        return []
    if isinstance(value.get("columns"), list) and isinstance(rows := value.get("data"), list):
        headers = list(map(str, value["columns"]))
        return [dict(zip(headers, row, strict=False)) for row in rows if isinstance(row, list)]
    if all(isinstance(each, dict) and wanted.places_shots(each) for each in value.values()):
        return list(value.values())
    columns = [list(each.values()) if isinstance(each, dict) else each for each in value.values()]
    if all(isinstance(each, list) and len(each) == len(columns[0]) for each in columns):
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    return []


LOADERS: dict[str, Callable[[Path, Wanted], list[Table]]] = {
    ".csv": _delimited,
    ".tsv": _delimited,
    ".xlsx": _workbook,
    ".xlsm": _workbook,
    ".parquet": _parquet,
    ".json": _json,
    ".jsonl": _json,
    ".ndjson": _json,
}
