"""A table as it was found, and how to point a person at one of its cells."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from goalmouth.data import names
from goalmouth.errors import ReadError

_SHOWN_CHARACTERS, _SPARE_CELLS = 60, 15_000_000
_UNIT = re.compile(r"\s*[(\[][^()\[\]]{1,12}[)\]]$")


def key(text: object) -> str:
    """A label without its case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]", "", names.fold(str(text)))


def header_key(header: object) -> str:
    """The `key` of a header, less any unit in brackets."""
    return key(_UNIT.sub("", str(header).strip()))


def shown(value: object) -> str:
    text = "".join(c if c.isprintable() else " " for c in str(value)[: _SHOWN_CHARACTERS + 1])
    return f"'{text[:_SHOWN_CHARACTERS]}...'" if len(text) > _SHOWN_CHARACTERS else f"'{text}'"


@dataclass(frozen=True)
class Wanted:
    """The header keys that a reader may use, and those among them that give a shot's position."""

    known: frozenset[str]
    positions: frozenset[str]
    everything: bool = False

    def among(self, headers: Sequence[str], rows: int) -> list[str]:
        """The headers worth loading: all that have a use, and as many others as memory allows."""
        others = [header for header in headers if header_key(header) not in self.known]
        room = len(others) if self.everything else max(_SPARE_CELLS // max(rows, 1), 1)
        left_out = set(others[room:])
        return [header for header in headers if header not in left_out]

    def places_shots(self, headers: Iterable[object]) -> bool:
        return any(header_key(header) in self.positions for header in headers)


@dataclass(frozen=True)
class Origin:
    """Where a table came from. ``first_row`` is the number by which a person knows its first row of data."""

    name: str
    first_row: int = 0
    # For tables that were stacked, the row at which each starts.
    parts: "tuple[tuple[int, Origin], ...]" = ()

    def _numbered(self, row: int) -> tuple[str, int]:
        start, part = next((each for each in reversed(self.parts) if each[0] <= row), (0, self))
        return part.name, row - start + part.first_row

    def error(self, row: int, header: str, value: object, problem: str) -> ReadError:
        name, number = self._numbered(row)
        return ReadError(f"{name}, row {number}, column '{header}': {shown(value)} {problem}")

    def rows(self, rows: pl.Series) -> str:
        listed = ", ".join(
            f"{number} of {name.removeprefix(f'{self.name}, ')}" if self.parts else str(number)
            for name, number in map(self._numbered, rows.head(5))
        )
        return f"row{'s' * (len(rows) > 1)} {listed}{', ...' * (len(rows) > 5)}"


@dataclass
class Table:
    """The loaded columns of a table, and all its headers. Reading uses the columns up, to save memory."""

    origin: Origin
    headers: list[str]
    columns: pl.DataFrame
    metadata: Mapping[str, str] = field(default_factory=dict)
    # Whether the file holds nothing else: no title, other sheet or attached frame.
    bare: bool = False
    # Its name, if it is one of a workbook's several sheets, and so may hold something other than shots.
    sheet: str = ""
    # Of a text file, what parts its cells and the rows above its header, for writing it back as it was.
    separator: str = ""
    title: Sequence[Sequence[str]] = ()


@dataclass(frozen=True)
class Column:
    """Some cells of one column, with the row of each."""

    origin: Origin
    cells: pl.Series
    rows: pl.Series

    def refuse(self, wrong: pl.Series, problem: str) -> None:
        """Raise an error about the first wrong cell, if there is one."""
        if wrong.any():
            at = wrong.arg_true()[0]
            raise self.origin.error(self.rows[at], self.cells.name, self.cells[at], problem)
