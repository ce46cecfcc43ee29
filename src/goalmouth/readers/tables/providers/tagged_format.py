"""The columns of the file that ``goalmouth tag`` keeps, and the way between its cells and their values.

A row is an entry: a match, a kick-off, a player, a shot or an own goal. Nothing depends on the order of
rows or columns. No cell holds what a spreadsheet would spell again in its own locale: there are no
decimals, flags or clock times, ids start with a letter, and a date has its weekday after it.
"""

import csv
import datetime
import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Any

import polars as pl

from goalmouth.data import names, schema
from goalmouth.data.export import unescaped
from goalmouth.errors import ReadError
from goalmouth.readers.tables.dates import dates
from goalmouth.readers.tables.systems import System
from goalmouth.readers.tables.table import Origin, Table, key

VERSION, VERSION_COLUMN = 1, "goalmouth_format"
MAX_MARKED = 11
# Starts the id of a row that has none of its own.
MADE_ID = "r-"

# Each situation's `shot_type` and `play_pattern`.
SITUATIONS = {
    "open_play": ("open_play", "regular"),
    "counter": ("open_play", "counter"),
    "corner": ("open_play", "corner"),
    "indirect_free_kick": ("open_play", "free_kick"),
    "direct_free_kick": ("free_kick", "free_kick"),
    "throw_in": ("open_play", "throw_in"),
    "penalty": ("penalty", None),
}
PASSES = ("pass", "cross", "cut_back", "through_ball")
ASSISTS = (*PASSES, "rebound", "solo")

_NOBODY = "nobody"
_PLACE = r"\[\s*\d{1,5}\s+-?\d{1,4}\s*\]"
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
# A spreadsheet may take such a name for a number, date or flag, unless an apostrophe comes first.
_FRAGILE = (
    r"(?i:[\W\d]*\d[\W\d]*[^\W\d]*[\W\d]*|\W*[^\W\d]+\W*\d[\W\d]*|'*(?:true|false|wahr|falsch|vrai|faux))"
)


class Text:
    """How one column's cells are read and written. ``read`` gives null for a cell that it cannot read."""

    expected = ""

    def read(self, cell: pl.Expr) -> pl.Expr:
        return cell

    def write(self, value: Any) -> str:
        return " ".join(unicodedata.normalize("NFC", str(value)).split())


class Name(Text):
    def read(self, cell: pl.Expr) -> pl.Expr:
        return cell.str.replace(f"^'({_FRAGILE})$", "$1").str.normalize("NFC").str.replace_all(r"\s+", " ")

    def write(self, value: Any) -> str:
        name = super().write(value)
        return f"'{name}" if pl.Series([name]).str.contains(f"^{_FRAGILE}$")[0] else name


class Word(Text):
    def __init__(self, *words: str) -> None:
        self.words, self.expected = words, f"one of {', '.join(words)}"

    def read(self, cell: pl.Expr) -> pl.Expr:
        word = cell.str.to_lowercase().str.replace_all(r"[\s-]+", "_")
        return pl.when(word.is_in(self.words)).then(word)


class Whole(Text):
    def __init__(self, least: int, most: int) -> None:
        self.range, self.expected = (least, most), f"a whole number from {least} to {most}"

    def read(self, cell: pl.Expr) -> pl.Expr:
        """A spreadsheet's number format may have grouped the thousands, or added decimals that are zero."""
        plain = cell.str.replace(r"[.,]00?$", "").str.replace_all(r"[.,'\s](\d{3})\b", "$1")
        number = plain.str.replace("\u2212", "-", literal=True).cast(pl.Int64, strict=False)
        return pl.when(number.is_between(*self.range)).then(number)


class Places(Text):
    expected = f"'{_NOBODY}', or up to {MAX_MARKED} places like [420 -110] [300 50]"

    def read(self, cell: pl.Expr) -> pl.Expr:
        sound = cell.str.contains(rf"^(?i:{_NOBODY}|(?:{_PLACE}\s*){{1,{MAX_MARKED}}})$")
        pair = pl.element().str.extract_all(r"-?\d+").cast(pl.List(pl.Int64))
        return pl.when(sound).then(cell.str.extract_all(_PLACE).list.eval(pair))

    def write(self, value: Any) -> str:
        return " ".join(f"[{out} {left}]" for out, left in value) or _NOBODY


class Day(Text):
    expected = "a date that can be read in only one way. Write it like 2025-03-04 (Tue)"

    def read(self, cell: pl.Expr) -> pl.Expr:
        return cell.str.replace(r"\s*\(\w*\)$", "").map_batches(_iso_dates, pl.String)

    def write(self, value: Any) -> str:
        day = datetime.date.fromisoformat(value)
        return f"{day} ({_WEEKDAYS[day.weekday()]})"


def _iso_dates(written: pl.Series) -> pl.Series:
    """Dates that were typed again in a spreadsheet are spelt in its way, and the rest still in ours."""
    ours = written.str.contains(r"^\d{4}-\d\d-\d\d$")
    days = written.set(~ours, None).str.to_date("%Y-%m-%d", strict=False)
    if not ours.all() and (theirs := dates(written.set(ours, None))) is not None:
        days = days.fill_null(theirs)
    return days.cast(pl.String)


# A place is how far out from the goal line it is, and how far to the attacker's left of the goal's middle.
_OUT, _LEFT = Whole(0, 13_000), Whole(-6_500, 6_500)
COLUMNS: dict[str, Text] = {
    "entry": Word("match", "kick_off", "player", "shot", "own_goal"),
    "match_id": Text(),
    "date": Day(),
    **dict.fromkeys(("home", "away", "team", "player"), Name()),
    "shirt": Whole(0, 999),
    "period": Whole(1, 4),
    "minute": Whole(0, 199),
    "second": Whole(0, 59),
    "body_part": Word(*schema.BODY_PART.categories),
    "outcome": Word(*schema.OUTCOME.categories),
    "situation": Word(*SITUATIONS),
    "assist": Word(*ASSISTS),
    "assist_player": Name(),
    "keeper": Name(),
    "out_cm": _OUT,
    "left_cm": _LEFT,
    "keeper_out_cm": _OUT,
    "keeper_left_cm": _LEFT,
    "defenders": Places(),
    "teammates": Places(),
    "goal_left_cm": Whole(-2_000, 2_000),
    "goal_up_cm": Whole(0, 2_000),
    "competition": Name(),
    "gender": Word(*schema.GENDER.categories),
    "pitch": Text(),
    "half_minutes": Whole(5, 60),
    "logged": Word("both", "home", "away"),
    "home_score": Whole(0, 99),
    "away_score": Whole(0, 99),
    "home_attacks": Word("right", "down", "left", "up"),
    "video": Name(),
    "video_ms": Whole(0, 999_999_999),
    "id": Text(),
    VERSION_COLUMN: Whole(1, VERSION),
}
_PAIRS = (("out_cm", "left_cm"), ("keeper_out_cm", "keeper_left_cm"), ("goal_left_cm", "goal_up_cm"))


def is_tagged(table: Table) -> bool:
    return key(VERSION_COLUMN) in map(key, table.headers)


def cell_of(column: str, value: object) -> str | None:
    """The text that a value is stored as. In a column of the user's own, that is the value itself."""
    if value is None:
        return None
    return (COLUMNS[column].write(value) if column in COLUMNS else str(value)) or None


@dataclass(frozen=True)
class Sheet:
    """Every cell of a file, as text.

    Attributes:
        cells: The `COLUMNS` under those names, and the user's own under ``own:`` and their header.
        headers: What the file calls each of them.
    """

    origin: Origin
    cells: pl.DataFrame
    headers: dict[str, str]

    @classmethod
    def of(cls, table: Table) -> "Sheet":
        """Any of our columns that the table lacks are added, empty."""
        present = table.columns.columns
        by_key = {key(header): header for header in reversed(present)}
        ours = {name if name in present else by_key.get(key(name)): name for name in COLUMNS}
        headers = {ours.get(header, f"own:{header}"): header for header in present}
        cells = pl.DataFrame(
            each.cast(pl.String).alias(name) for name, each in zip(headers, table.columns, strict=True)
        )
        # A workbook that was saved from the file still has the apostrophes that kept formulas from running.
        cells = cells if table.separator else pl.DataFrame(map(unescaped, cells))
        headers |= {name: name for name in COLUMNS if name not in headers}
        return cls(
            table.origin, _split_again(schema.conform(cells, dict.fromkeys(headers, schema.TEXT))), headers
        )

    def refuse(self, rows: pl.DataFrame, column: str, problem: str) -> None:
        """Raise an error about the first of some entries, if there are any."""
        if rows.height:
            at = rows["source_row"][0]
            raise self.origin.error(at, self.headers[column], self.cells[column][at] or "", problem)


def _split_again(cells: pl.DataFrame) -> pl.DataFrame:
    """A spreadsheet that expects semicolons shows a line as one cell, and quotes it if it holds a quote."""
    lines = cells.to_series()
    if cells.columns[0] != "entry" or not (whole := lines.str.contains(r"^\w+,")).any():
        return cells
    rows = [
        [cell or None for cell in (*next(csv.reader([line])), *[""] * cells.width)[: cells.width]]
        for line in lines.filter(whole)
    ]
    split = pl.DataFrame(map(unescaped, pl.DataFrame(rows, cells.schema, orient="row")))
    return pl.DataFrame(each.clone().scatter(whole.arg_true(), split[each.name]) for each in cells)


def entries_of(sheet: Sheet) -> pl.DataFrame:
    """The value of each cell of each entry, with its ``source_row`` and an ``id`` that no other has.

    A row that is in no match and names no kind of entry, such as a note or a total, is left out.
    """
    text = sheet.cells.select(pl.col(*COLUMNS).str.strip_chars().replace("", None)).with_row_index(
        "source_row"
    )
    text = text.filter(_is_entry(pl.col("entry")) | (pl.col("match_id") != sheet.headers["match_id"]))
    newer = text.filter(pl.col(VERSION_COLUMN).cast(pl.Int64, strict=False) > VERSION)
    sheet.refuse(newer, VERSION_COLUMN, f"is a later format than {VERSION}. Upgrade Goalmouth to read it.")
    entries = text.select("source_row", *_values())
    for name, each in COLUMNS.items():
        if entries[name].null_count() > text[name].null_count() * (name != "entry"):
            wrong = entries[name].is_null() & (text[name].is_not_null() | (name == "entry"))
            sheet.refuse(entries.filter(wrong), name, f"is not {each.expected}.")
    entries = _with_distinct_ids(entries, sheet)
    _check_matches(sheet, entries.filter(entry="match"))
    _check_events(sheet, entries)
    return entries


@cache
def _values() -> list[pl.Expr]:
    return [each.read(pl.col(name)).alias(name) for name, each in COLUMNS.items()]


def _with_distinct_ids(entries: pl.DataFrame, sheet: Sheet) -> pl.DataFrame:
    """A row that was pasted twice counts once. One that was typed, or copied and changed, gets an id."""
    entries = entries.with_columns(id=pl.when(entry="match").then("match_id").otherwise("id"))
    if entries["id"].n_unique() == entries.height and not entries["id"].has_nulls():
        return entries
    content = sheet.cells[entries["source_row"]].hash_rows().cast(pl.String)
    entries = entries.with_columns(content=content)
    entries = entries.filter(pl.col("id").is_null() | pl.col("content").is_first_distinct())
    made = pl.format(MADE_ID + "{}-{}", "content", "source_row")
    keeps = pl.col("id").is_not_null() & pl.col("id").is_first_distinct()
    return entries.with_columns(id=pl.when(keeps).then("id").otherwise(made)).drop("content")


def repeats(sheet: Sheet, entries: pl.DataFrame) -> pl.Series:
    """Which of the sheet's rows were left out of its entries for being copies."""
    read = pl.int_range(sheet.cells.height, dtype=pl.UInt32, eager=True).is_in(
        entries["source_row"].implode()
    )
    return ~read & sheet.cells.select(_is_entry(pl.col("entry").str.strip_chars())).to_series()


def _is_entry(cell: pl.Expr) -> pl.Expr:
    return COLUMNS["entry"].read(cell).is_not_null()


def _is_pitch(size: str) -> bool:
    """Whether ``--pitch`` would take this for a real size."""
    try:
        return bool(re.fullmatch(r"[\d.]+x[\d.]+(m|yd)?", size)) and System.named(size).along[1] <= 150
    except ReadError:
        return False


def _check_matches(sheet: Sheet, matches: pl.DataFrame) -> None:
    for column in ("match_id", "home", "away"):
        sheet.refuse(matches.filter(matches[column].is_null()), column, "is empty, and a match needs it.")
    again = matches.filter(~matches["match_id"].is_first_distinct())
    sheet.refuse(again, "match_id", "is the id of an earlier match. Give each its own.")
    alone = matches.filter(names.spelling(pl.col("home")) == names.spelling(pl.col("away")))
    sheet.refuse(alone, "away", "is the home team too. Give the teams different names.")
    strange = [size for size in matches["pitch"].drop_nulls().unique() if not _is_pitch(size)]
    problem = "is not the size of a full pitch, at least 41 m wide. Write it like 100x64 or 110x70yd."
    sheet.refuse(matches.filter(pl.col("pitch").is_in(strange)), "pitch", problem)


def with_sides(events: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """Entries with their match's teams and gender, and ``at_home``, which is null for any other team."""
    facts = ("home", "away", "gender")
    events = events.drop(facts).join(
        matches.select("match_id", *facts), on="match_id", how="left", maintain_order="left"
    )
    team, home, away = (names.spelling(pl.col(name)) for name in ("team", "home", "away"))
    return events.with_columns(at_home=pl.when(team == home).then(True).when(team == away).then(False))


def _check_events(sheet: Sheet, entries: pl.DataFrame) -> None:
    kind = pl.col("entry")
    events = entries.filter(~kind.is_in(["match", "player"])).drop("defenders", "teammates")
    events = with_sides(events, entries.filter(entry="match"))
    placed = pl.col("out_cm").is_not_null() | pl.col("situation").eq_missing("penalty")
    checks = [
        (
            "match_id",
            pl.col("home").is_null(),
            "is the id of no match in this file. Correct it, or restore the match's row.",
        ),
        (
            "team",
            (kind != "kick_off") & pl.col("at_home").is_null(),
            "is neither of the teams in that match.",
        ),
        *(
            (one, pl.col(one).is_null() & pl.col(other).is_not_null(), f"is empty, but {other} is not.")
            for pair in _PAIRS
            for one, other in (pair, pair[::-1])
        ),
        ("out_cm", (kind == "shot") & ~placed, "is empty, and a shot needs a place."),
    ]
    wrong = events.select(condition.alias(str(at)) for at, (_, condition, _) in enumerate(checks))
    for (column, _, problem), rows in zip(checks, wrong, strict=True):
        if rows.any():
            sheet.refuse(events.filter(rows), column, problem)
