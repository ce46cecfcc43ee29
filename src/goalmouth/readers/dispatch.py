"""Deciding which reader each source goes to. Readers are imported only when they are needed."""

import glob
import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

from goalmouth.data import names
from goalmouth.data.dataset import Dataset
from goalmouth.data.notices import Notice, notice
from goalmouth.errors import ReadError
from goalmouth.files import StrPath
from goalmouth.readers import archives
from goalmouth.readers.decoding import skippable
from goalmouth.readers.kloppy import files as kloppy
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.statsbomb import clone
from goalmouth.readers.tables.frames import library_of
from goalmouth.readers.wyscout import files as wyscout

OPEN_DATA = "statsbomb:"
TABLES, DATASET = "tables", "dataset"
_HEAD_BYTES = 8192
# Some feeds list their teams and players before their first event.
_LONG_HEAD_BYTES = 400_000
_MATCH_CENTRE_KEYS = ("matchCentreData", "playerIdNameDictionary")
_MATCH_CENTRE = re.compile(rb'"(matchCentreData|playerIdNameDictionary|incidentEvents)"\s*:')


@dataclass(frozen=True)
class Job:
    """One call of one reader. Its result depends on ``files`` alone, unless some data is ``in_memory``."""

    name: str
    read: Callable[[], Dataset]
    files: Sequence[StrPath] = ()
    in_memory: bool = False


@dataclass(frozen=True)
class Plan:
    """The ``jobs`` that read some sources, and notices of what they leave out.

    Attributes:
        packed: If there are archives, they and every file that may belong with theirs. The jobs then only
            identify the request, and `unpacked` gives those to run.
    """

    jobs: list[Job]
    log: list[Notice]
    packed: Sequence[Path] = ()


def fetch(
    sources: list[object], options: ReadOptions, cleanup: ExitStack
) -> tuple[list[object], list[Notice]]:
    """The sources, with a job in place of each that had to be downloaded."""
    if not sources:
        raise ReadError("There is no source to read: the list is empty.")
    fetched, log = [], []
    for source in sources:
        if isinstance(source, str) and source.lower().startswith(OPEN_DATA):
            from goalmouth.readers.statsbomb.download import download

            season = download(source, options, cleanup, alone=len(sources) == 1)
            source = Job(source, partial(season.read, options), season.files)
            log += season.log
        fetched.append(source)
    return fetched, log


def unpacked(sources: list[object], options: ReadOptions, cleanup: ExitStack) -> Plan:
    """The plan once the archives are opened. Its messages name them, and not what they became."""
    opened = archives.Archives(cleanup)

    def read(job: Job) -> Dataset:
        with opened.in_errors():
            data = job.read()
        return replace(data, log=tuple(map(opened.renamed, data.log)))

    with opened.in_errors():
        inner = plan(sources, options, opened)
    return Plan([replace(job, read=partial(read, job)) for job in inner.jobs], inner.log)


def plan(sources: list[object], options: ReadOptions, opened: archives.Archives | None = None) -> Plan:
    """Which reader takes each fetched source. Archives stay shut, unless they can go into ``opened``."""
    jobs: list[Job] = []
    log: list[Notice] = []
    named: list[Path] = []
    found: list[Path] = []
    shut: list[Path] = []
    frames: list[object] = []

    def add(path: Path, *, asked: bool, alone: bool) -> None:
        """A folder's subfolders are not entered, but those in a zip are."""
        zipped = False
        if path.suffix.lower() in archives.SUFFIXES and path.is_file():
            archive = path
            if opened is None:
                shut.append(archive)
                jobs.append(Job(f"archive {archive}, {asked=}, {alone=}", _not_run, [archive]))
                return
            with skippable(log, allowed=options.skip_broken, alone=alone):
                path = opened.unpack(archive)
            if path is archive:
                return
            zipped = path.is_dir()
        if not path.is_dir():
            (named if asked else found).append(path)
        elif root := next(filter(None, map(_clone_root, [path, *(path.glob("*/") if zipped else ())])), None):
            read = partial(clone.read_clone, root, options, alone=alone)
            jobs.append(Job(f"clone {root}", read, clone.files_of(root, options)))
        elif zipped:
            found.extend(sorted(filter(Path.is_file, path.rglob("*"))))
        else:
            entries = _inside(path)
            # Beside files that can be read, a zip is most often a backup of them.
            backed_up = any(_may_be_table(each) and not wyscout.is_other_part(each) for each in entries)
            for entry in entries:
                if entry.is_dir() or (backed_up and entry.suffix.lower() == ".zip"):
                    found.append(entry)
                else:
                    add(entry, asked=False, alone=False)

    for source in sources:
        if isinstance(source, Job):
            jobs.append(source)
        elif isinstance(source, str | os.PathLike):
            paths, by_pattern = _expand(os.fsdecode(source))
            for path in paths:
                add(path, asked=not by_pattern, alone=len(sources) == len(paths) == 1)
        elif _is_match_centre(source):
            from goalmouth.readers.opta.match_centre import read_matches

            jobs.append(Job("whoscored", partial(read_matches, [source], options), in_memory=True))
        elif library_of(source) or isinstance(source, list | dict):
            frames.append(source)
        else:
            jobs.append(_in_memory(source, options))
    file_jobs, sheets, unread = _file_jobs(named, found, options)
    if frames or sheets:
        from goalmouth.readers.tables.reader import read_tables

        file_jobs.append(Job(TABLES, partial(read_tables, frames, sheets, options), sheets, bool(frames)))
    listed = names.listing(path.name + "/" * path.is_dir() for path in unread)
    if not (jobs or file_jobs):
        only = f", only {listed}" if unread else ""
        if any(path.is_dir() for path in unread):
            only += ". Name a subfolder, or enter them all with a glob such as 'FOLDER/**/*.json'"
        raise ReadError(f"{names.listing(map(str, sources))}: found no events file or shot table{only}.")
    packed = [*shut, *filter(Path.is_file, (*named, *found))] if shut else []
    return Plan([*jobs, *file_jobs], log + notice("other_files", len(unread), names=listed), packed)


def _not_run() -> Dataset:
    raise AssertionError("an archive must be unpacked before it is read")


def _may_be_table(path: Path) -> bool:
    from goalmouth.readers.tables.loading import LOADERS

    return path.suffix.lower() in LOADERS


def _is_match_centre(source: object) -> bool:
    first = source[0] if isinstance(source, list) and source else source
    return isinstance(first, dict) and any(key in first for key in _MATCH_CENTRE_KEYS)


def _in_memory(source: object, options: ReadOptions) -> Job:
    if isinstance(source, Dataset):
        return Job(DATASET, lambda: source, in_memory=True)
    if any(kind.__module__.startswith("kloppy.") for kind in type(source).__mro__):
        from goalmouth.readers.kloppy.reader import read_kloppy

        return Job("kloppy", partial(read_kloppy, source, options), in_memory=True)
    raise ReadError(
        f"A source of type {type(source).__name__} cannot be read. Give a path, "
        "statsbomb:COMPETITION/SEASON, a pandas, Polars or Arrow frame, records, or a kloppy event dataset."
    )


def _expand(text: str) -> tuple[list[Path], bool]:
    """The paths that the text stands for, and whether it is a pattern."""
    if not text.strip():
        raise ReadError("The source is blank. Give a file, a folder, a glob or statsbomb:COMPETITION/SEASON.")
    if "://" in text:
        raise ReadError(f"{text}: an address cannot be read. Save the file first, and give its path.")
    try:
        path = Path(text).expanduser()
        if path.exists():
            return [path], False
        matched = sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    except (OSError, ValueError, RuntimeError) as error:
        raise ReadError(f"{text}: cannot be opened ({getattr(error, 'strerror', error)}).") from error
    if not matched:
        raise ReadError(f"{text}: no such file or folder.")
    return matched, True


def _clone_root(folder: Path) -> Path | None:
    root = clone.clone_root(folder)
    # Wyscout's archives unpack into folders of the same names.
    return None if root is None or any(root.glob("events/events_*.json")) else root


def _inside(folder: Path) -> list[Path]:
    try:
        entries = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$")))
    except OSError as error:
        raise ReadError(f"{folder}: cannot be opened ({error.strerror}).") from error
    nested = [path for path in entries if path.name in ("events", "matches") and any(path.glob("*_*.json"))]
    return [
        *(path for path in entries if path not in nested),
        *(file for path in nested for file in _inside(path)),
    ]


def _head(path: Path, size: int = _HEAD_BYTES) -> bytes:
    """The start of a file. If it cannot be opened, its reader will say so."""
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError:
        return b""


def _file_jobs(
    named: list[Path], found: list[Path], options: ReadOptions
) -> tuple[list[Job], list[Path], list[Path]]:
    """A job for each kind of events file; the tables; and the rest of what folders and patterns ``found``."""
    if odd := [path for path in named if not path.is_file()]:
        raise ReadError(f"{odd[0]} is not a regular file. Save its contents to one first.")
    paths = list(dict.fromkeys([*named, *found]))
    heads = {path: _head(path) for path in paths if path.is_file()}
    statsbomb = clone.events_files(heads)
    jobs = []
    if statsbomb:
        lists = [file for root in clone.roots_of(statsbomb) for file in clone.lists_of(root)]
        lists += [file for part in clone.beside(statsbomb, options) for file in part]
        jobs.append(Job("statsbomb", partial(clone.read_loose, statsbomb, options), [*statsbomb, *lists]))
    others = [
        path for path in _unused(heads, jobs) if not (statsbomb and clone.is_other_part(path, heads[path]))
    ]
    long_head = lru_cache(maxsize=1)(partial(_head, size=_LONG_HEAD_BYTES))
    if events := wyscout.events_files(others, long_head):
        from goalmouth.readers.wyscout.reader import read_events

        by_name = {path.name: path for path in heads}
        companions = {path: wyscout.companions(path, by_name) for path in events}
        lists = [str(file) for each in companions.values() for file in each.values()]
        jobs.append(Job("wyscout", partial(read_events, companions, options), [*events, *lists]))
    others = [path for path in _unused(others, jobs) if not (events and wyscout.is_other_part(path))]
    jobs += _feed_jobs(others, long_head, options)
    rest, tables = _unused(paths, jobs), set(filter(_may_be_table, others))
    tables.update(named)
    sheets = [path for path in rest if path in tables]
    return jobs, sheets, sorted(set(rest) - set(sheets))


def _unused(paths: Iterable[Path], jobs: list[Job]) -> list[Path]:
    used = {os.path.abspath(file) for job in jobs for file in job.files}  # noqa: PTH100
    return [path for path in paths if os.path.abspath(path) not in used]  # noqa: PTH100


def _feed_jobs(paths: list[Path], head: Callable[[Path], bytes], options: ReadOptions) -> list[Job]:
    """The jobs for WhoScored's match centres, and for the files that kloppy reads."""
    jobs = []
    if centres := [
        path for path in paths if path.suffix.lower() == ".json" and _MATCH_CENTRE.search(head(path))
    ]:
        from goalmouth.readers.opta.match_centre import read_matches

        jobs.append(Job("whoscored", partial(read_matches, centres, options), centres))
    if matches := kloppy.matches_among(_unused(paths, jobs), head):
        from goalmouth.readers.kloppy.loading import read_files

        files = [file for match in matches for file in (match.events, *match.companions.values())]
        jobs.append(Job("kloppy", partial(read_files, matches, options), files))
    return jobs
