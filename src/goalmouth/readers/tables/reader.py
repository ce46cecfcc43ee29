"""The way in: files and frames of any layout, as a `Dataset`."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import polars as pl

from goalmouth.data import names, saving
from goalmouth.data.dataset import Dataset
from goalmouth.data.notices import Notice, notice
from goalmouth.errors import ReadError
from goalmouth.files import release_source
from goalmouth.readers.decoding import skippable
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.tables import frames, loading, parts, plausibility, saved
from goalmouth.readers.tables.cells import typed
from goalmouth.readers.tables.headers import is_result, words
from goalmouth.readers.tables.pitch_finding import Choice, choose_system
from goalmouth.readers.tables.providers import (
    fotmob,
    kloppy,
    metrica,
    mplsoccer_frames,
    plain,
    sofascore,
    spadl,
    statsbomb,
    statsbomb_events,
    stratabet,
    tagged,
    tagged_format,
    understat,
    whoscored,
    wyscout,
)
from goalmouth.readers.tables.providers.by_labels import layout_by_labels
from goalmouth.readers.tables.recognition import labels_of
from goalmouth.readers.tables.shots import Parsed, finish, parse, usual_system
from goalmouth.readers.tables.summary import Reading, combined, summarise
from goalmouth.readers.tables.table import Table, Wanted, header_key, shown

SUFFIXES = tuple(loading.LOADERS)
# The names of sheets whose positions are not those of shots.
_OTHER_EVENTS = re.compile(
    r"(?i)^(?!.*shot).*\b(pass(es)?|assists?|cross(es)?|tackles|fouls|duels|touches)\b"
)
# For --column, the header that stands for the name of each sheet.
_SHEET = "sheet"
# The first that fits is used.
LAYOUTS = (
    statsbomb.MPLSOCCER,
    statsbomb.LAYOUT,
    understat.LAYOUT,
    understat.SOCCERDATA,
    wyscout.LAYOUT,
    fotmob.LAYOUT,
    sofascore.LAYOUT,
    stratabet.LAYOUT,
    whoscored.LAYOUT,
    spadl.LAYOUT,
    kloppy.LAYOUT,
    metrica.LAYOUT,
    plain.STATSBOMB_CODES,
    plain.RANKED,
)


def read_tables(given: Sequence[object], paths: Sequence[Path], options: ReadOptions) -> Dataset:
    """The shots in some frames, records and files. The first notice sums them up."""
    tables: list[Table] = []
    log: list[Notice] = []
    alone, wanted = len(given) + len(paths) == 1, _wanted(options)
    each_table = partial(skippable, log, allowed=options.skip_broken, alone=alone)
    for at, frame in enumerate(given, start=1):
        with each_table():
            number = f" {at}" * (len(given) > 1)
            if isinstance(frame, list | dict):
                tables.append(loading.table_of_records(frame, f"Records{number}", wanted))
            else:
                tables.append(frames.table_of(frame, f"DataFrame{number}", wanted))
    for path in paths:
        with each_table():
            tables += loading.load(path, wanted)
    begun: list[Parsed | Reading] = []
    for table in _tables_of_shots(mplsoccer_frames.with_frames(tables), options, log):
        reading = Reading(table.origin)
        with each_table(), reading.on_error():
            begun.append(_begin(table, options, reading, alone=alone))
    parsed = parts.joined([each for each in begun if isinstance(each, Parsed)])
    expected, readings = _expected_systems(list(filter(None, parsed))), []
    wholes = iter(parsed)
    for each in filter(None, (next(wholes) if isinstance(each, Parsed) else each for each in begun)):
        with each_table(), (each.reading if isinstance(each, Parsed) else each).on_error():
            readings.append(finish(each, expected[id(each)]) if isinstance(each, Parsed) else each)
    if not readings:
        failures = [each.details["error"] for each in log if each.kind == "broken_file"]
        raise ReadError(f"None of the {len(failures)} tables could be read. {failures[0]}")
    data = combined(readings)
    if absent := [name for name in options.keep if name not in data.shots]:
        raise ReadError(f"--keep {absent[0]}: there is no such column in {readings[0].origin.name}.")
    return replace(data, log=(*summarise(readings, data), *data.log, *log, *plausibility.renamed_teams(data)))


def _tables_of_shots(tables: list[Table], options: ReadOptions, log: list[Notice]) -> list[Table]:
    """Beside tables of shots, leave out Goalmouth's own results and the sheets that hold something else."""

    def rank(table: Table) -> int:
        if table.columns.width == 0 or is_result(table.headers):
            return 0
        placed = _wanted(options).places_shots(table.headers) or any(
            "x" in words(each) for each in table.headers
        )
        return 2 if not table.sheet or (placed and not _OTHER_EVENTS.search(table.sheet)) else 1

    best = max(map(rank, tables), default=0)
    chosen = [table for table in tables if rank(table) == best][: None if best == 2 else 1]
    others = [table.origin.name for table in tables if all(table is not each for each in chosen)]
    log += notice("other_tables", len(others), names=names.listing(others))
    return chosen


def _expected_systems(tables: list[Parsed]) -> dict[int, Choice | None]:
    """Each table's provider's system. Tables of one layout show theirs better together than one by one."""
    expected = {id(table): usual_system(table.layout) for table in tables}
    groups = defaultdict(list)
    for table in tables:
        if table.rows["x"].count() and not (table.layout.pitch or table.options.pitch):
            groups[frozenset(table.headers.values())].append(table)
    for group in (group for group in groups.values() if len(group) > 1):
        with suppress(ReadError):
            rows = pl.concat((table.rows.head(1_000) for table in group), how="diagonal_relaxed")
            expected |= dict.fromkeys(map(id, group), choose_system(rows, "", None, None))
    return expected


def as_saved(path: Path, columns: Mapping[str, str], *, as_text: bool) -> pl.DataFrame:
    """Every column of the one table in a file, in the rows that ``source_row`` counts.

    Unless ``as_text``, columns of plain numbers become numbers. A file that holds nothing but this table
    may then be replaced by one with these rows and columns.
    """
    options = ReadOptions(columns=columns)
    table, *others = _tables_of_shots(
        loading.load(path, replace(_wanted(options), everything=True)), options, []
    )
    if others:
        raise ReadError(f"{path}: has several sheets of shots. Save each as a file to keep its columns.")
    saved.earlier_scores(table)
    frame = table.columns
    if table.bare:
        release_source(path)
    return frame if as_text or path.suffix.lower() == ".parquet" else frame.with_columns(map(typed, frame))


def _wanted(options: ReadOptions) -> Wanted:
    """The headers that some layout, or the user, has a use for."""
    usual = _usual_headers()
    mapped = {name: header_key(header) for name, header in options.columns.items() if header}
    placing = {mapped[name] for name in ("x", "location") if name in mapped}
    return Wanted(usual.known | {*mapped.values(), *map(header_key, options.keep)}, usual.positions | placing)


@cache
def _usual_headers() -> Wanted:
    spellings = [layout.spellings() for layout in (*LAYOUTS, plain.PLAIN)]
    known = {each for columns in spellings for keys in columns.values() for each in keys}
    positions = {
        each for columns in spellings for each in columns["x"] + columns["location"] + columns["distance"]
    }
    known |= set(
        map(
            header_key,
            (*saved.COLUMNS, *saving.ADDED_COLUMNS, *mplsoccer_frames.HEADERS, *statsbomb_events.RECORDS),
        )
    )
    known |= set(map(header_key, tagged_format.COLUMNS))
    return Wanted(frozenset(known), frozenset(positions - {"position"} | {header_key("out_cm")}))


def _begin(table: Table, options: ReadOptions, reading: Reading, *, alone: bool) -> Parsed | Reading:
    if tagged_format.is_tagged(table):
        return tagged.read_tagged(tagged_format.Sheet.of(table), reading)
    if saved.is_ours(table) or (options.own_xg and saved.is_part_of_ours(table)):
        return saved.read_saved(table, reading, needs_places=not options.own_xg)
    if mplsoccer_frames.holds_frames(table):
        raise ReadError(
            f"{table.origin.name}: holds mplsoccer's freeze frames, not shots. Give the file of events too, "
            "or put each shot's players in a freeze_frame column of the events."
        )
    keys = set(map(header_key, table.headers))
    if table.sheet and _SHEET not in keys and _SHEET in map(header_key, options.columns.values()):
        filled = pl.any_horizontal(pl.all().is_not_null())
        table.columns = table.columns.with_columns(pl.when(filled).then(pl.lit(table.sheet)).alias(_SHEET))
        table.headers, keys = [*table.headers, _SHEET], keys | {_SHEET}
    layout = next((each for each in LAYOUTS if each.fits(keys)), None)
    absent = {
        name: header for name, header in options.columns.items() if header and header_key(header) not in keys
    }
    # Among several files, the options that describe a table are meant for those that nothing else describes.
    if not alone and layout:
        columns = {name: header for name, header in options.columns.items() if name not in absent}
        options = replace(options, pitch=None, columns=columns)
    elif absent:
        raise ReadError(
            f"{table.origin.name}: has no column {names.listing(map(shown, absent.values()))}. "
            f"Its headers are {names.listing(map(shown, table.headers))}."
        )
    table = layout.reshape(table) if layout else table
    labels = labels_of(table)
    layout = layout or layout_by_labels(
        [*table.headers, *(label for each in labels.values() for label in each)]
    )
    reading.title = layout.title
    return parse(table, labels, layout, options, reading)
