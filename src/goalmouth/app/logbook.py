"""The one file that the tagger reads and writes.

The file is the only record. It is compared with what was last read before every use, and again just before
it is replaced, so a change made elsewhere is built on and never written over.
"""

import csv
import hashlib
import io
import os
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from goalmouth.app.changes import Change, Entry, changed
from goalmouth.data import export, schema
from goalmouth.errors import DataError, ReadError, WriteError
from goalmouth.files import StrPath, locked, release_source, replacing
from goalmouth.readers.tables import loading
from goalmouth.readers.tables.providers.tagged_format import (
    COLUMNS,
    MADE_ID,
    VERSION_COLUMN,
    Sheet,
    entries_of,
    is_tagged,
    repeats,
)
from goalmouth.readers.tables.table import Origin, Table, Wanted, header_key

MAX_ROWS, MAX_BYTES = 50_000, 20_000_000

_WANTED = Wanted(
    frozenset(map(header_key, COLUMNS)), frozenset([header_key(VERSION_COLUMN)]), everything=True
)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The file at one moment. ``table`` has its separator and title."""

    content: bytes
    table: Table
    sheet: Sheet
    entries: pl.DataFrame

    @property
    def version(self) -> str:
        return hashlib.sha256(self.content).hexdigest()[:16]

    def stored_ids(self) -> set[str]:
        """An id that was made for a typed row changes with the row, until a save puts it in the file."""
        return {
            key for key in self.entries["id"] if not key.startswith(MADE_ID) or key.encode() in self.content
        }

    def records(self, ids: Iterable[str] | None = None) -> dict[str, Entry]:
        """Some entries or all, by id, with the cells of the user's own columns."""
        rows = self.entries if ids is None else self.entries.filter(pl.col("id").is_in(list(ids)))
        own = self.sheet.cells.drop(*COLUMNS)
        rows = rows.hstack(own[rows["source_row"]]) if own.width else rows
        return {
            row["id"]: {name: value for name, value in row.items() if value not in (None, "")}
            for row in rows.drop("source_row", VERSION_COLUMN).iter_rows(named=True)
        }

    def with_changes(self, changes: Sequence[Change], *, force: bool) -> "Snapshot":
        """Whatever this gives, the reader has accepted."""
        sheet = changed(self.sheet, self.records(each.id for each in changes), changes, force=force)
        entries = entries_of(sheet)
        text = io.StringIO()
        csv.writer(text, delimiter=self.table.separator, lineterminator="\n").writerows(self.table.title)
        # Without the byte-order mark, Excel takes UTF-8 for the local code page.
        file = io.BytesIO()
        file.write(text.getvalue().encode("utf-8-sig"))
        export.write_csv(sheet.cells.rename(sheet.headers), file, self.table.separator)
        if sheet.cells.height > MAX_ROWS or file.tell() > MAX_BYTES:
            raise DataError(_too_large(sheet.origin.name))
        return Snapshot(file.getvalue(), self.table, sheet, entries)


class Logbook:
    """A tagged file, which need not exist until there is something to put in it.

    Attributes:
        lost: The entries that another program took out of the file, by id, in case that was a mistake.
    """

    def __init__(self, path: StrPath) -> None:
        self.path = Path(os.path.realpath(Path(path).expanduser()))
        if Path(path).suffix.lower() != ".csv" or self.path.suffix.lower() != ".csv":
            raise WriteError(f"{path}: end the name with .csv.")
        if not self.path.parent.is_dir() or (self.path.exists() and not self.path.is_file()):
            raise WriteError(f"{path}: is not a file in a folder that exists.")
        self.lost: dict[str, Entry] = {}
        self._turn = threading.RLock()
        self.last = self._parsed(self._content())

    def read(self) -> Snapshot:
        """The file as it is now."""
        with self._turn:
            # Reading again shows whether the file changed while it was being parsed.
            while (content := self._content()) != self.last.content:
                found = self._parsed(content)
                if content == self._content():
                    self.lost |= self.last.records(self.last.stored_ids() - set(found.entries["id"]))
                    self._remember(found)
            return self.last

    def save(self, changes: Sequence[Change], *, force: bool = False) -> tuple[Snapshot, Snapshot]:
        """Make all of the changes or none. Gives the file before and after, once it is on the disk."""
        with self._turn, locked(self.path):
            try:
                before = self.read()
            except ReadError as error:
                raise WriteError(str(error)) from error
            after = before.with_changes(changes, force=force)
            release_source(self.path)
            with replacing(self.path, durable=True, unless_changed_from=before.content) as draft:
                draft.write_bytes(after.content)
            self._remember(after)
            return before, after

    def _remember(self, snapshot: Snapshot) -> None:
        self.last = snapshot
        if self.lost:
            present = set(snapshot.entries["id"])
            self.lost = {key: entry for key, entry in self.lost.items() if key not in present}

    def _content(self) -> bytes:
        try:
            if self.path.stat().st_size > MAX_BYTES:
                raise ReadError(_too_large(self.path.name))
            return self.path.read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise ReadError(f"{self.path.name}: cannot be opened ({error.strerror}).") from error

    def _parsed(self, content: bytes) -> Snapshot:
        table = Table(Origin("", 2), list(COLUMNS), schema.conform(None, dict.fromkeys(COLUMNS, schema.TEXT)))
        table.separator = ","
        if content:
            [table] = loading.load(self.path, _WANTED)
        if not is_tagged(table):
            raise ReadError(
                f"{self.path.name}: has no {VERSION_COLUMN} column, so it is not a file of goalmouth tag's, "
                "and is left alone. Name a new file."
            )
        if table.columns.height > MAX_ROWS:
            raise ReadError(_too_large(self.path.name))
        sheet = Sheet.of(replace(table, origin=replace(table.origin, name=self.path.name)))
        entries = entries_of(sheet)
        # The next save keeps the ids made for typed rows, and drops the rows that were pasted twice.
        ids = sheet.cells["id"].clone().scatter(entries["source_row"], entries["id"])
        sheet = replace(sheet, cells=sheet.cells.with_columns(ids).filter(~repeats(sheet, entries)))
        return Snapshot(content, table, sheet, entries_of(sheet))


def _too_large(name: str) -> str:
    return f"{name}: the limit is {MAX_ROWS:,} rows and {MAX_BYTES // 10**6} MB. Start another file."
