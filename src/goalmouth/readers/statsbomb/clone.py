"""StatsBomb files on disk: an open-data clone, whole or partial, or loose events files."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import polars as pl

from goalmouth.data import names, schema
from goalmouth.data.dataset import Dataset
from goalmouth.data.deduplicate import combine
from goalmouth.data.notices import Notice, notice
from goalmouth.errors import DataError, ReadError
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.statsbomb import index, three_sixty
from goalmouth.readers.statsbomb.extract import match_id_of
from goalmouth.readers.statsbomb.reader import read_events

# Flattened tables have this key too, but with a name in place of the object.
_SIGNATURE = re.compile(rb'\W*?\[.*?"possession_team"\s*:\s*\{', re.DOTALL)
# Line-ups, a match list, the list of competitions, and 360 frames.
_OTHER_PART = re.compile(rb'"(lineup"\s*:\s*\[|home_team"\s*:\s*\{|match_updated"|visible_area")')


def clone_root(folder: Path) -> Path | None:
    """The folder that holds ``events/``, if this is a clone or its ``data`` folder."""
    return next((root for root in (folder, folder / "data") if any(root.glob("events/*.json"))), None)


def by_match(folder: Path) -> dict[str, str]:
    """The path of each file in a folder of a clone, by match id. There are thousands, so they stay text."""
    try:
        with os.scandir(folder) as entries:
            found = {each.name[:-5]: each.path for each in entries if each.name.endswith(".json")}
    except OSError:
        return {}
    return {key: found[key] for key in sorted(found) if not key.startswith(".")}


def lists_of(root: Path) -> list[str]:
    catalogue = root / index.CATALOGUE
    return [str(path) for path in (*index.match_lists(root), *([catalogue] if catalogue.is_file() else []))]


def files_of(root: Path, options: ReadOptions) -> list[str]:
    """Every file that reading the clone may depend on. Each will be looked up, so ids narrow them down."""
    wanted, asked = list(options.match), _lists_asked_for(root, options)
    if not wanted and asked and asked[0].parent.name in options.competition:
        with suppress(ReadError):
            wanted = index.match_ids(asked)
    events = by_match(root / "events")
    files = (events, *(by_match(root / part) for part in _parts(options)))
    return [*lists_of(root), *(each[key] for each in files for key in wanted or events if key in each)]


def _parts(options: ReadOptions) -> list[str]:
    return ["lineups", *[three_sixty.FOLDER] * options.three_sixty]


def beside(events: Sequence[Path], options: ReadOptions) -> list[list[str]]:
    """The line-ups of some events files, as a clone lays them out, then their 360 files if wanted."""
    places = [os.path.split(os.path.abspath(path)) for path in events]  # noqa: PTH100
    stems = [(folder.removesuffix("events"), name) for folder, name in places if folder.endswith("events")]
    return [
        list(filter(os.path.isfile, (f"{root}{part}{os.sep}{name}" for root, name in stems)))
        for part in _parts(options)
    ]


def roots_of(paths: Sequence[Path]) -> list[Path]:
    """The clones that some events files lie in."""
    folders = {folder.resolve() for folder in {path.parent for path in paths}}
    return sorted(folder.parent for folder in folders if folder.name == "events")


def events_files(heads: Mapping[Path, bytes]) -> list[Path]:
    """The events files among some files, given the first bytes of each."""
    sound = {path for path, head in heads.items() if _SIGNATURE.match(head)}
    # One that is too damaged to recognise is known by its name and its neighbours.
    folders = {path.parent for path in sound}
    numbered = (
        path for path in heads if path.parent in folders and path.suffix == ".json" and path.stem.isdigit()
    )
    chosen = sound | {path for path in numbered if path not in sound and not is_other_part(path, heads[path])}
    return [path for path in heads if path in chosen]


def is_other_part(path: Path, head: bytes) -> bool:
    """Whether a file that is not known as an events file is some other part of StatsBomb's data."""
    return path.parent.name in ("lineups", three_sixty.FOLDER) or bool(
        path.suffix == ".json" and _OTHER_PART.search(head)
    )


def missing_files(present: int, listed: int) -> list[Notice]:
    missing = max(listed - present, 0)
    return notice("missing_files", missing, listed=f"{listed:,}", verb="has" if missing == 1 else "have")


def _lists_asked_for(root: Path, options: ReadOptions) -> list[Path]:
    """Competitions asked for by id need only their own match lists."""
    every = index.match_lists(root)
    asked = [path for path in every if path.parent.name in options.competition]
    return asked if asked and {path.parent.name for path in asked} == set(options.competition) else every


def read_clone(root: Path, options: ReadOptions, *, alone: bool = True) -> Dataset:
    """Read the listed matches that the options ask for, without opening the others.

    When the clone is not ``alone``, a filter that fits nothing in it may still fit another source.
    """
    files = by_match(root / "events")
    fixtures = index.read_fixtures(root, _lists_asked_for(root, options))
    chosen = fixtures
    if fixtures.height:
        try:
            empty = Dataset(schema.conform(None, schema.SHOTS), fixtures)
            chosen = empty.filter(competition=options.competition, season=options.season).matches
        except DataError:
            if alone:
                raise
    listed = list(dict.fromkeys(options.match)) or chosen["match_id"].to_list()
    unfiltered = not (options.competition or options.season or options.match)
    if not listed or (unfiltered and files.keys().isdisjoint(listed)):
        listed = list(files)
    present = [Path(files[key]) for key in listed if key in files]
    if alone and not present:
        raise ReadError(f"{root / 'events'} has no file for the matches asked for: {names.listing(listed)}.")
    log = [] if options.match else missing_files(len(present), len(listed))
    orphans = sorted(files.keys() - set(listed)) if unfiltered else []
    log += notice("unlisted_files", len(orphans), ids=names.listing(orphans))
    return read_events(present, fixtures, options, *beside(present, options)).noting(log)


def read_loose(paths: Sequence[Path], options: ReadOptions) -> Dataset:
    """Read events files by path. Those inside a clone get their fixture from its match lists."""
    fixtures = pl.concat([schema.conform(None, schema.MATCHES), *map(index.read_fixtures, roots_of(paths))])
    fixtures = fixtures.unique("match_id", keep="first")
    # Files with one name may or may not hold one match, so they are read apart and compared.
    by_name = defaultdict(list)
    for path in paths:
        by_name[match_id_of(path)].append(path)
    rounds = ([path for path in each if path] for each in zip_longest(*by_name.values()))
    options = replace(options, skip_broken=options.skip_broken and len(paths) > 1)
    return combine([read_events(each, fixtures, options, *beside(each, options)) for each in rounds])
