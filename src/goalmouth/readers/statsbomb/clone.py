"""StatsBomb files on disk: an open-data clone, whole or partial, or loose events files."""

import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from goalmouth.data import names, schema
from goalmouth.data.dataset import Dataset
from goalmouth.errors import DataError, ReadError
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.statsbomb.events import read_events
from goalmouth.readers.statsbomb.index import read_fixtures

# Flattened tables have this key too, but with a name in place of the object.
_SIGNATURE = re.compile(rb'"possession_team"\s*:\s*\{')


def clone_root(folder: Path) -> Path | None:
    """The folder that holds ``events/``, if this is a clone or its ``data`` folder."""
    return next((root for root in (folder, folder / "data") if any(root.glob("events/*.json"))), None)


def is_events_file(head: bytes) -> bool:
    """Whether a JSON file that starts with these bytes holds raw StatsBomb events."""
    return _SIGNATURE.search(head) is not None


def read_clone(root: Path, options: ReadOptions, *, alone: bool = True) -> Dataset:
    """Read the listed matches that the options ask for, without opening the others.

    When the clone is not ``alone``, a filter that fits nothing in it may still fit another source.
    """
    files = {path.stem: path for path in sorted(root.glob("events/*.json"))}
    fixtures = read_fixtures(root)
    if fixtures.is_empty():
        return read_events(list(files.values()), fixtures, skip_broken=options.skip_broken)
    try:
        chosen = Dataset(schema.conform(None, schema.SHOTS), fixtures)
        chosen = chosen.filter(competition=options.competition, season=options.season)
    except DataError:
        if alone:
            raise
        return read_events(list(files.values()), fixtures, skip_broken=options.skip_broken)
    listed = list(options.match) or chosen.matches["match_id"].to_list()
    present = [files[key] for key in listed if key in files]
    notices = []
    if alone and not present:
        raise ReadError(f"{root / 'events'} has no file for the matches asked for: {names.listing(listed)}.")
    if not options.match and len(present) < len(listed):
        notices.append(
            f"{len(listed) - len(present):,} of {len(listed):,} listed matches have no events file."
        )
    orphans = sorted(files.keys() - set(fixtures["match_id"]))
    if orphans and not (options.competition or options.season or options.match):
        notices.append(
            f"Left out events files that no match list names: {names.listing(orphans)}. --match reads one."
        )
    return read_events(present, fixtures, skip_broken=options.skip_broken, notices=notices)


def read_loose(paths: Sequence[Path], options: ReadOptions) -> Dataset:
    """Read events files by path. Those inside a clone get their fixture from its match lists."""
    folders = {path.parent.resolve() for path in paths}
    roots = sorted(folder.parent for folder in folders if folder.name == "events")
    fixtures = pl.concat([schema.conform(None, schema.MATCHES), *map(read_fixtures, roots)])
    return read_events(paths, fixtures.unique("match_id"), skip_broken=options.skip_broken)
