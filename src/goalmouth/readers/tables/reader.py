"""The way in: files and frames of any layout, as a `Dataset`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from goalmouth.data import names
from goalmouth.data.assembly import combine
from goalmouth.data.dataset import Dataset
from goalmouth.errors import ReadError
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.tables import frames, loading
from goalmouth.readers.tables.layout import Layout
from goalmouth.readers.tables.providers import plain, statsbomb, understat
from goalmouth.readers.tables.shots import read_shots
from goalmouth.readers.tables.table import Table, Wanted, header_key, shown

SUFFIXES = tuple(loading.LOADERS)
# The first that fits is used.
LAYOUTS = (statsbomb.LAYOUT, understat.LAYOUT, understat.SOCCERDATA, plain.STATSBOMB_CODES)


def is_frame(source: object) -> bool:
    """Whether this is a pandas, Polars or Arrow frame."""
    return frames.library_of(source) is not None


def read_frame(frame: object, options: ReadOptions) -> Dataset:
    """Every shot in a frame, with its row in ``source_row``."""
    return _read(frames.table_of(frame, wanted(options)), options, drop_repeats=False)


def read_tables(paths: Sequence[Path], options: ReadOptions) -> Dataset:
    """The shots in some files. A file or match that comes twice counts once."""
    parts, skipped = [], []
    for path in paths:
        try:
            tables = loading.load(path, wanted(options))
            parts += [_read(table, options, alone=len(paths) == 1) for table in tables]
        except ReadError as error:
            if not options.skip_broken or len(paths) == 1:
                raise
            skipped.append(f"Skipped {error}")
    if not parts:
        raise ReadError(f"None of the {len(paths)} files could be read. {skipped[0]}")
    data = combine(parts)
    return replace(data, notices=(*data.notices, *skipped))


def wanted(options: ReadOptions) -> Wanted:
    """The headers that some layout, or the user, has a use for."""
    usual = _usual_headers()
    mapped = {name: header_key(header) for name, header in options.columns.items()}
    placing = {mapped[name] for name in ("x", "location") if name in mapped}
    return Wanted(usual.known | set(mapped.values()), usual.positions | placing)


@cache
def _usual_headers() -> Wanted:
    spellings = [layout.spellings() for layout in (*LAYOUTS, plain.PLAIN)]
    return Wanted(
        frozenset(each for columns in spellings for keys in columns.values() for each in keys),
        frozenset(each for columns in spellings for each in columns["x"] + columns["location"])
        - {"position"},
    )


def _read(table: Table, options: ReadOptions, *, alone: bool = True, drop_repeats: bool = True) -> Dataset:
    keys = set(map(header_key, table.headers))
    layout: Layout = next((each for each in LAYOUTS if each.fits(keys)), plain.PLAIN)
    absent = {
        name: header for name, header in options.columns.items() if header and header_key(header) not in keys
    }
    # Among several files, the options that describe a table are meant for those that nothing else describes.
    if not alone and layout.pitch:
        columns = {name: header for name, header in options.columns.items() if name not in absent}
        options = replace(options, pitch=None, columns=columns)
    elif absent:
        raise ReadError(
            f"{table.origin.name}: has no column {names.listing(map(shown, absent.values()))}. "
            f"Its headers are {names.listing(map(shown, table.headers))}."
        )
    return read_shots(table, layout, options, drop_repeats=drop_repeats)
