"""Changes to a tagged file's entries, merged cell by cell with whatever else has changed them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from goalmouth.errors import DataError
from goalmouth.readers.tables.providers.tagged_format import COLUMNS, VERSION, VERSION_COLUMN, Sheet, cell_of

# The values of an entry's filled cells, by column. Those in the user's own columns start with "own:".
Entry = dict[str, Any]
_Cells = dict[str, str | None]


class ConflictError(DataError):
    """Somebody else changed the same cell, or deleted the entry."""


@dataclass(frozen=True)
class Change:
    """An entry as its editor last saw it, and as it should be. None stands for no such entry."""

    id: str
    before: Entry | None = None
    after: Entry | None = None


def changed(sheet: Sheet, current: Mapping[str, Entry], changes: Sequence[Change], *, force: bool) -> Sheet:
    """The sheet with only the changed cells written again. A change that it already has is no conflict.

    Args:
        current: Those of the changed entries that the sheet holds, by id.
        force: Let the changes win any conflict.
    """
    if len({change.id for change in changes}) < len(changes):
        raise DataError("An entry is changed twice at once.")
    updates = {change.id: _update(change, current.get(change.id), force) for change in changes}
    cells, ids = sheet.cells, sheet.cells["id"]
    place = {key: at for at, key in enumerate(ids) if key in updates}
    edits = {place[key]: update for key, update in updates.items() if update and key in current}
    # A column of the user's that has since been deleted stays deleted.
    for name in {name for update in edits.values() for name in update} & set(cells.columns):
        rows = [at for at, update in edits.items() if name in update]
        values = pl.Series([edits[at][name] for at in rows], dtype=pl.String)
        cells = cells.with_columns(cells[name].clone().scatter(rows, values))
    cells = cells.filter(
        ~ids.is_in([key for key, update in updates.items() if update is None]).fill_null(False)
    )
    added = [
        update | {"id": key, VERSION_COLUMN: str(VERSION)}
        for key, update in updates.items()
        if update and key not in current
    ]
    return replace(sheet, cells=pl.concat([cells, pl.DataFrame(added, cells.schema)], rechunk=True))


def _update(change: Change, current: Entry | None, force: bool) -> _Cells | None:
    """The cells to write, or None to delete the row."""
    before, after, now = (_cells(entry or {}) for entry in (change.before, change.after, current))
    if change.after is None:
        # What is deleted must be what the editor saw.
        if current and not force and any(before.get(name) != now.get(name) for name in before | now):
            raise ConflictError(f"{_named(current)} was changed elsewhere after you last saw it.")
        return None
    if not after.get("entry"):
        raise DataError("An entry must say what kind it is.")
    if current is None:
        if change.before is not None and not force:
            raise ConflictError(f"{_named(change.before)} was deleted elsewhere.")
        return after
    update = {
        name: after.get(name)
        for name in before | after
        if after.get(name) not in (before.get(name), now.get(name))
    }
    for name in update:
        if now.get(name) != before.get(name) and not force:
            raise ConflictError(
                f"{_named(current)} was changed elsewhere too: its {name.replace('_', ' ')} is "
                f"{now.get(name) or 'empty'} in the file, and {update[name] or 'empty'} here."
            )
    return update


def _cells(entry: Entry) -> _Cells:
    kept = (name for name in entry if name.startswith("own:") or name in COLUMNS)
    try:
        return {name: cell_of(name, entry[name]) for name in kept if name not in ("id", VERSION_COLUMN)}
    except (TypeError, ValueError) as error:
        raise DataError(f"{_named(entry)} holds a value that cannot be stored: {error}.") from error


def _named(entry: Entry) -> str:
    kind, who = str(entry.get("entry")).replace("_", " "), entry.get("player") or entry.get("team")
    who = f"{entry.get('home')} v {entry.get('away')}" if kind == "match" else who
    return f"The {kind} ({who})" if who else f"The {kind}"
