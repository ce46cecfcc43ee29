"""Handing files to kloppy."""

import importlib
import io
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from goalmouth.data.dataset import Dataset
from goalmouth.data.deduplicate import combine
from goalmouth.data.notices import Notice, notice
from goalmouth.errors import ReadError, needs_extra
from goalmouth.readers import json_files
from goalmouth.readers.decoding import skippable
from goalmouth.readers.kloppy import stand_ins
from goalmouth.readers.kloppy.files import METRICA, WYSCOUT, Match
from goalmouth.readers.options import ReadOptions

MAX_FILE_BYTES = 250_000_000
_WYSCOUT_LISTS = ("teams", "players", "formations", "match")

# The bytes for each of a loader's arguments, and whether its lists of players are the provider's own.
_Inputs = tuple[dict[str, bytes], bool]


def read_files(matches: Sequence[Match], options: ReadOptions) -> Dataset:
    with needs_extra("kloppy"):
        importlib.import_module("kloppy")
    from goalmouth.readers.kloppy.reader import read_kloppy

    datasets: list[Dataset] = []
    log: list[Notice] = []
    for match in matches:
        with skippable(log, allowed=options.skip_broken, alone=len(matches) == 1):
            match.check()
            for loaded, listed in _loaded(match):
                data = read_kloppy(loaded, options, line_ups=listed)
                lacking = notice("missing_companions", not listed, match.events, lists="line-ups")
                datasets.append(data.noting(lacking))
    if not datasets:
        raise ReadError(f"None of the {len(matches)} files could be read. {log[0].details['error']}")
    return combine(datasets).noting(log)


def _loaded(match: Match) -> Iterator[tuple[Any, bool]]:
    module, function = match.feed.loader.split(".")
    load = getattr(importlib.import_module(f"kloppy.{module}"), function)
    try:
        for inputs, listed in _inputs(match):
            with warnings.catch_warnings(action="ignore"):
                dataset = load(**{argument: io.BytesIO(text) for argument, text in inputs.items()})
            if not listed:
                dataset.metadata = replace(dataset.metadata, score=None)
            yield dataset, listed
    except ReadError:
        raise
    except Exception as error:  # kloppy lets any error out of a file that it did not expect
        files = " with ".join(map(str, (match.events, *match.companions.values())))
        cause = f"{type(error).__name__}: {str(error).partition(chr(10))[0][:150]}"
        raise ReadError(
            f"{files}: kloppy cannot read this as {match.feed.title} events ({cause})."
        ) from error


def _inputs(match: Match) -> list[_Inputs]:
    files = {match.feed.events[0]: match.events} | match.companions
    inputs = {name: json_files.file_bytes(path, MAX_FILE_BYTES) for name, path in files.items()}
    events = inputs[match.feed.events[0]]
    if match.feed is WYSCOUT:
        return _wyscout_inputs(msgspec.json.decode(events))
    if match.feed is METRICA and not match.companions:
        return [
            (inputs | {"meta_data": stand_ins.metrica_metadata(msgspec.json.decode(events)["data"])}, False)
        ]
    return [(inputs, True)]


def _wyscout_inputs(document: Any) -> list[_Inputs]:
    """A file may be the API's reply, with or without its lists, or only the events of any matches."""
    replies = [{"events": document}] if isinstance(document, list) else document.get("elements", [document])
    inputs = []
    for reply in replies:
        by_match = defaultdict(list)
        for event in reply["events"]:
            by_match[event.get("matchId")].append(event)
        listed = len(by_match) == 1 and all(map(reply.get, _WYSCOUT_LISTS))
        for each in [reply] if listed else map(stand_ins.wyscout_match, by_match.values()):
            inputs.append(({"event_data": msgspec.json.encode(each)}, listed))
    return inputs
