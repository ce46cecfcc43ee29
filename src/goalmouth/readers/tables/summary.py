"""What came of reading a table, and the one line that tells the user."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import SupportsInt

from goalmouth.data import names, schema
from goalmouth.data.dataset import Dataset
from goalmouth.readers.tables.table import Origin

NOT_A_SHOT = ("row that is not a shot", "rows that are not shots")


@dataclass
class Reading:
    """Filled in as a table is read. ``aside`` counts rows by what they are, in the singular and plural."""

    origin: Origin
    title: str
    data: Dataset = field(default_factory=lambda: Dataset(schema.conform(None, schema.SHOTS)))
    aside: Counter[tuple[str, str | None]] = field(default_factory=Counter)
    notices: list[str] = field(default_factory=list)

    def set_aside(self, count: SupportsInt, thing: str, things: str | None = None) -> None:
        self.aside[thing, things] += int(count)

    def note(self, text: str) -> None:
        self.notices.append(f"{self.origin.name}: {text}")


def summarise(readings: Sequence[Reading], data: Dataset) -> str:
    """What was recognised, what was read, and what was set aside and why. ``data`` is all the readings."""
    name = readings[0].origin.name if len(readings) == 1 else f"{len(readings)} tables"
    titles = " and ".join(dict.fromkeys(reading.title for reading in readings))
    unknown = data.shots["is_goal"].null_count()
    found = names.counted(int(data.shots["is_goal"].sum()), "goal") if unknown < len(data) else "no outcomes"
    if 0 < unknown < len(data):
        found += f", {unknown:,} with no outcome"
    played = f" in {names.counted(data.matches.height, 'match', 'matches')}" if data.matches.height else ""
    aside = sum(
        (each.aside for each in readings), Counter({("shoot-out kick", None): data.shoot_outs.height})
    )
    listed = ", ".join(names.counted(count, *thing) for thing, count in aside.items())
    ending = f"; set aside {listed}" if listed else ""
    return f"{name}: {titles}; {names.counted(len(data), 'shot')} ({found}){played}{ending}."
