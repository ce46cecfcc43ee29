"""What came of reading a table: its shots, and a record of all else."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import SupportsInt

import polars as pl

from goalmouth.data import names, schema
from goalmouth.data.dataset import Dataset
from goalmouth.data.deduplicate import combine
from goalmouth.data.notices import Notice, notice
from goalmouth.errors import ReadError
from goalmouth.readers.tables.table import Origin

_TABLE = "\0table"


@dataclass
class Reading:
    """Filled in as a table is read."""

    origin: Origin
    title: str = "a Goalmouth shot table"
    data: Dataset = field(default_factory=lambda: Dataset(schema.conform(None, schema.SHOTS)))
    log: list[Notice] = field(default_factory=list)
    # What will stop the reading, gathered so that one message can name it all.
    problems: list[str] = field(default_factory=list)
    # The rows that each kind of notice is about.
    noted_rows: dict[str, pl.Series] = field(default_factory=dict)

    def note(self, kind: str, count: SupportsInt = 1, **details: object) -> None:
        self.log += notice(kind, count, self.origin.name, **details)

    def note_rows(self, kind: str, rows: pl.Series) -> None:
        """Note something about the rows with some numbers, if there are any."""
        self.noted_rows[kind] = rows
        self.note(kind, len(rows), rows=self.origin.rows(rows))

    def forget(self, copies: pl.Series) -> None:
        """Take back what was noted about some rows, or about the table if they are all its shots."""
        if len(copies) == len(self.data):
            self.log = [each for each in self.log if each.category == "detail"]
            return
        self.log = [each for each in self.log if each.kind not in self.noted_rows]
        for kind, rows in self.noted_rows.items():
            self.note_rows(kind, rows.filter(~rows.is_in(copies.implode())))

    def keep(self, columns: pl.DataFrame) -> None:
        """Add the user's own columns, which have a row for each of the table's, to the shots."""
        if columns.width:
            self.data = replace(
                self.data, shots=self.data.shots.hstack(columns[self.data.shots["source_row"]])
            )

    @contextmanager
    def on_error(self) -> Iterator[None]:
        """Let a refusal carry what had been understood by then."""
        try:
            yield
        except ReadError as error:
            error.log = self.log
            raise


def combined(readings: Sequence[Reading]) -> Dataset:
    """The readings' shots, each once. Their notices no longer count the copies."""
    if len(readings) == 1:
        return readings[0].data
    data = combine(
        [
            replace(each.data, shots=each.data.shots.with_columns(pl.lit(at).alias(_TABLE)))
            for at, each in enumerate(readings)
        ]
    )
    if len(data) < sum(len(each.data) for each in readings):
        left = dict(data.shots.group_by(_TABLE).agg("source_row").iter_rows())
        for at, reading in enumerate(readings):
            rows = reading.data.shots["source_row"]
            if len(left.get(at, ())) < len(rows):
                reading.forget(rows.filter(~rows.is_in(left.get(at, []))))
    return replace(data, shots=data.shots.drop(_TABLE))


def summarise(readings: Sequence[Reading], data: Dataset) -> list[Notice]:
    """What was recognised and read, and then each reading's notices. ``data`` is all the readings."""
    name = readings[0].origin.name if len(readings) == 1 else f"{len(readings)} tables"
    layout = " and ".join(dict.fromkeys(reading.title for reading in readings))
    unknown = data.shots["is_goal"].null_count()
    goals = names.counted(int(data.shots["is_goal"].sum()), "goal") if unknown < len(data) else "no outcomes"
    if 0 < unknown < len(data):
        goals += f", {unknown:,} with no outcome"
    where = f" in {names.counted(data.matches.height, 'match', 'matches')}" if data.matches.height else ""
    return [
        Notice("read_tables", len(data), name, {"layout": layout, "goals": goals, "where": where}),
        *notice("shoot_out_kick", data.shoot_outs.height),
        *(each for reading in readings for each in reading.log),
    ]
