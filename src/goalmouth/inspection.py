"""`inspect`: how a source was understood."""

from collections.abc import Sequence
from typing import Unpack

import polars as pl

from goalmouth.data.notices import Notice
from goalmouth.errors import ReadError
from goalmouth.readers.options import ReadKeywords, Source
from goalmouth.readers.sources import read

_COLUMNS = dict.fromkeys(("source", "what", "name", "reading", "option"), pl.String)
# The option that would change what each kind of notice reports.
_OPTIONS = {"unlisted_files": "--match ID"}
_TABLE_OPTIONS = {
    "pitch": "--pitch SYSTEM",
    "flanks_unknown": "--pitch SYSTEM",
    "not_a_shot": "--label event:LABEL=shot",
    "own_goal": "--label outcome:LABEL=MEANING",
    "shoot_out_kick": "--column period=HEADER",
    "unmarked_shoot_out": "--column period=HEADER",
    "no_position": "--column x=HEADER",
    "distance_only": "--column distance=HEADER, or distance_yards=HEADER",
    "xg_only": "--column x=HEADER",
    "unknown_label": "--label COLUMN:LABEL=MEANING",
    "unused_labels": "--label description:LABEL=MEANING",
    "penalties_on_spot": "--column penalty=HEADER",
    "penalties_unmarked": "--column penalty=HEADER",
    "one_match": "--column match_id=HEADER",
    "clock_restarts": "--column match_id=HEADER",
    "sheet_names": "--column team=sheet",
    "unknown_match": "--column match_id=HEADER",
    "home_guessed": "--column home=HEADER",
    "namesakes": "--column player_id=HEADER",
}
_REASONS = {"header": "by its header", "values": "by its values", "--column": "as --column says"}


def inspect(source: Source, **options: Unpack[ReadKeywords]) -> pl.DataFrame:
    """Say how each column of a source was understood, or that it was not; the pitch; and rows set aside.

    A source that would be refused is described as far as it was read, and the last row gives the reason.

    Args:
        source: Anything that `goalmouth.read` takes.
        options: The keyword arguments of `goalmouth.read`, such as ``pitch`` and ``columns``.

    Returns:
        A row for each finding: its ``source``; ``what`` it is, such as ``column``, ``pitch``, ``set_aside``,
        ``guess`` or ``error``; its ``name``; the ``reading``; and the ``option`` that would change it.

    Example:
        >>> import goalmouth as gm
        >>> found = gm.inspect([{"x": 90, "y": 50, "How": "Header", "Wind": 3}], pitch="opta")
        >>> found.filter(what="column")["reading"].to_list()[2:]
        ['description, by its values', 'not read']
    """
    try:
        rows = _rows(read(source, **options).log)
    except ReadError as error:
        rows = [*_rows(error.log), (None, "error", None, str(error), None)]
    found = pl.DataFrame([row for row in rows if row[2] != "unused_columns"], _COLUMNS, orient="row")
    # A spreadsheet takes a cell that starts with a dash for a formula.
    return found.with_columns(option="give " + pl.col("option"))


def _rows(log: Sequence[Notice]) -> list[tuple[str | None, ...]]:
    kinds = {each.kind for each in log}
    # Event files, the tagger's file and saved shots have a fixed layout, which no option changes.
    has_columns = "column" in kinds
    # Beside event files, a notice that names no source is theirs, or a total over all sources.
    return [_row(each, of_table=has_columns and bool(each.source or "read" not in kinds)) for each in log]


def _row(notice: Notice, *, of_table: bool) -> tuple[str | None, ...]:
    said = notice.details
    if notice.kind == "column" and said["why"]:
        role = said["taken_as"].partition(",")[0]
        option = "--column description=" if role in ("description", "mark") else f"--column {role}=HEADER"
        return notice.source, "column", said["header"], f"{said['taken_as']}, {_REASONS[said['why']]}", option
    if notice.kind == "column":
        return notice.source, "column", said["header"], "not read", "--column NAME=HEADER, or --keep HEADER"
    if notice.kind == "pitch":
        return notice.source, "pitch", said["system"], said["why"], _TABLE_OPTIONS["pitch"]
    options = _OPTIONS | _TABLE_OPTIONS if of_table else _OPTIONS
    return notice.source, notice.category, notice.kind, str(notice), options.get(notice.kind)
