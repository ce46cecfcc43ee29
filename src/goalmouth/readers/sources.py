"""`read`: from whatever the user points at to one `Dataset`."""

import glob
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from goalmouth.data import names
from goalmouth.data.assembly import combine
from goalmouth.data.dataset import Dataset, Wanted, as_list
from goalmouth.errors import ReadError
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.statsbomb import clone

_HEAD_BYTES = 8192


def read(
    source: object,
    *more: object,
    competition: Wanted = None,
    season: Wanted = None,
    match: Wanted = None,
    pitch: str | None = None,
    columns: Mapping[str, str] | None = None,
    labels: Mapping[str, Mapping[str, str]] | None = None,
    skip_broken: bool = False,
    refresh: bool = False,
    commit: str | None = None,
    base_url: str | None = None,
) -> Dataset:
    """Read shots from one source or several. A match given twice counts once."""
    options = ReadOptions(
        tuple(map(str, as_list(competition))),
        tuple(map(str, as_list(season))),
        tuple(map(str, as_list(match))),
        pitch,
        columns or {},
        labels or {},
        skip_broken,
        refresh,
        commit,
        base_url,
    )
    sources = [*(source if isinstance(source, list | tuple) else [source]), *more]
    datasets: list[Dataset] = []
    files: list[Path] = []
    for each in sources:
        if isinstance(each, Dataset):
            datasets.append(each)
        elif isinstance(each, str | os.PathLike):
            for path in _expand(os.fspath(each)):
                if not path.is_dir():
                    files.append(path)
                elif root := clone.clone_root(path):
                    datasets.append(clone.read_clone(root, options, alone=len(sources) == 1))
                else:
                    files += sorted(path.glob("*.json"))
    if files:
        datasets.append(clone.read_loose(files, options))
    data = combine(datasets).filter(competition=competition, season=season, match=match)
    return replace(data, notices=(*data.notices, *_reconciliation(data)))


def _expand(text: str) -> list[Path]:
    path = Path(text).expanduser()
    found = [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    if not found:
        raise ReadError(f"{text}: no such file or folder.")
    return found


def _reconciliation(data: Dataset) -> list[str]:
    wrong = data.mismatches()["match_id"]
    return [
        f"Goals do not add up to the official score in {len(wrong):,} matches: {names.listing(wrong)}."
    ] * bool(len(wrong))
