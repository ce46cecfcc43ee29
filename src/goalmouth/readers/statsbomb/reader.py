"""StatsBomb events files as a `Dataset`."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl

from goalmouth.data import names, schema
from goalmouth.data.actions import derive
from goalmouth.data.dataset import Dataset
from goalmouth.data.notices import Notice, notice
from goalmouth.data.pitch import STATSBOMB, YARD
from goalmouth.errors import ReadError
from goalmouth.files import StrPath
from goalmouth.readers.decoding import BATCH_MATCHES, dataset_of, in_metres, skippable
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.statsbomb import vocabulary as sb
from goalmouth.readers.statsbomb.extract import FIELDS, Extract
from goalmouth.readers.statsbomb.mapping import actions_of, changes_of, decode
from goalmouth.readers.statsbomb.nicknames import read_nicknames
from goalmouth.readers.statsbomb.three_sixty import with_frames
from goalmouth.readers.statsbomb.workers import extracting

_SHOT_CODES = {"outcome": sb.OUTCOMES, "subtype": sb.SHOT_TYPES, "body_part": sb.BODY_PARTS}
_SHOT_CODES |= {"technique": sb.TECHNIQUES, "play_pattern": sb.PLAY_PATTERNS, "position": sb.POSITIONS}
_SIDES = ("home_id", "home", "away_id", "away")


def read_events(
    paths: Sequence[Path],
    fixtures: pl.DataFrame,
    options: ReadOptions,
    line_ups: Sequence[StrPath],
    three_sixty: Sequence[StrPath] = (),
) -> Dataset:
    """Read files with different match ids. ``fixtures`` holds whatever a match list says about them."""
    batches = [paths[first : first + BATCH_MATCHES] for first in range(0, max(len(paths), 1), BATCH_MATCHES)]
    alone = len(paths) == 1 and not options.skip_broken
    with extracting(batches, options.actions) as decoded:
        nicknames, log = read_nicknames(line_ups)
        data = from_extracts(decoded, nicknames, fixtures, options, alone=alone).noting(log)
    return with_frames(data, paths, three_sixty) if three_sixty else data


def from_extracts(
    batches: Iterable[dict[Path, Extract]],
    nicknames: Mapping[int, str],
    fixtures: pl.DataFrame,
    options: ReadOptions,
    *,
    alone: bool = True,
) -> Dataset:
    """As `read_events`, for files that are already decoded. A match under a second name counts once."""
    parts: list[schema.Frames] = []
    log: list[Notice] = []
    seen: dict[str, Path] = {}
    for batch in batches:
        usable = []
        for path, extract in batch.items():
            with skippable(log, allowed=options.skip_broken, alone=alone):
                if extract.problem:
                    raise ReadError(extract.problem)
                if seen.setdefault(extract.first_event, path) == path:
                    usable.append(extract)
                else:
                    log += notice("repeated_matches", source=path)
        frames, unknown = _frames(usable, nicknames, fixtures, options)
        parts.append(frames)
        log += unknown
    return dataset_of(parts, log)


def _frames(
    batch: list[Extract], nicknames: Mapping[int, str], fixtures: pl.DataFrame, options: ReadOptions
) -> tuple[schema.Frames, list[Notice]]:
    # These are many small Polars steps, each too short to keep more than one core busy.
    with ThreadPoolExecutor(1) as pool:
        changes = pool.submit(lambda: changes_of(_with_people(batch, "changes", nicknames)))
        details = pool.submit(_shot_details, batch)
        events = _with_ids(_with_people(batch, "actions", nicknames), batch)
        actions, matches = actions_of(events), _matches(batch, fixtures)
        frames = derive(actions, changes.result(), matches, keep_actions=options.actions)
    shots = events.filter(type=sb.SHOT).with_columns(details.result())
    coded = [
        decode(name, _SHOT_CODES[name], schema.SHOTS[name]) for name in ("outcome", "technique", "position")
    ]
    frames["shots"] = frames["shots"].with_columns(details.result()).with_columns(shots.select(coded))
    legal = {str(person.id): person.name for each in batch for person in each.players if person}
    full_name = pl.col("player_id").replace_strict(legal, default=None, return_dtype=pl.String)
    frames["appearances"] = frames["appearances"].with_columns(full_name=full_name)
    return frames, _unknown_codes(shots)


def _unpacked(extracts: list[Extract], kind: str) -> tuple[pl.DataFrame, pl.Series]:
    """The rows of one kind, and the place of each row's extract."""
    layout = np.dtype(
        [(name, code) for code, names in FIELDS[kind].items() for name in names.split()], align=True
    )
    packed = [each.rows[kind] for each in extracts]
    rows = np.frombuffer(b"".join(packed), layout)
    owners = np.arange(len(packed), dtype=np.uint32).repeat([len(each) // layout.itemsize for each in packed])
    columns = {name: np.ascontiguousarray(rows[name]) for name in layout.names or ()}
    return pl.DataFrame(columns, nan_to_null=True), pl.Series(owners)


def _offsets(lengths: list[int], owners: pl.Series) -> pl.Series:
    """Where the items of each row's extract start, once all the extracts' are end to end."""
    return pl.Series([0, *lengths], dtype=pl.Int32).cum_sum().gather(owners)


def _with_people(extracts: list[Extract], kind: str, nicknames: Mapping[int, str]) -> pl.DataFrame:
    """The rows of one kind, with their match and with ids and names for people."""
    rows, owners = _unpacked(extracts, kind)
    teams, players = [each.teams for each in extracts], [each.players for each in extracts]
    for role, lists in (("team", teams), ("player", players), ("replacement", players)):
        if role in rows:
            people = [person for listed in lists for person in listed]
            ids = pl.Series(f"{role}_id", [person and str(person.id) for person in people], pl.String)
            known = {} if role == "team" else nicknames
            spelt = pl.Series(role, [each and known.get(each.id, each.name) for each in people], pl.String)
            at = rows[role] + _offsets(list(map(len, lists)), owners)
            rows = rows.with_columns(ids.gather(at), spelt.gather(at))
    return rows.with_columns(
        pl.Series("match_id", [each.match_id for each in extracts], pl.String).gather(owners)
    )


def _with_ids(events: pl.DataFrame, extracts: list[Extract]) -> pl.DataFrame:
    lines = pl.Series([each.event_ids for each in extracts if each.rows["actions"]], dtype=pl.String)
    key_passes = pl.Series([key for each in extracts for key in each.key_pass_ids], dtype=pl.String)
    is_shot = events["type"] == sb.SHOT
    return events.with_columns(
        event_id=lines.str.split("\n").explode(),
        key_pass_id=key_passes.gather((is_shot.cum_sum() - 1).set(~is_shot, None)),
    )


def _matches(extracts: list[Extract], fixtures: pl.DataFrame) -> pl.DataFrame:
    """Someone may have cut a file down to its shots, or to one team's events."""
    rows = [
        {"provider": "statsbomb", "match_id": each.match_id}
        | dict(zip(_SIDES, (text for team in each.teams for text in (str(team.id), team.name)), strict=False))
        | {"whole": len(each.teams) == 2, "complete": len(each.teams) == 2 and each.has_passes}
        for each in extracts
    ]
    columns = {name: schema.MATCHES[name] for name in (*schema.MATCH_KEY, *_SIDES, "whole")}
    played = pl.DataFrame(rows, columns | {"complete": schema.FLAG})
    listed = played.select("match_id", "complete").join(fixtures, "match_id", "left", maintain_order="left")
    return listed.with_columns(pl.coalesce(name, played[name]) for name in columns)


def _shot_details(extracts: list[Extract]) -> pl.DataFrame:
    """The columns that only a shot has, in the order of the shots."""
    shots, _ = _unpacked(extracts, "shots")
    players, owners = _unpacked(extracts, "frames")
    frames = (
        in_metres(players, STATSBOMB)
        .with_columns(
            decode("position", sb.POSITIONS, schema.POSITION),
            shot=pl.col("shot") + _offsets([len(each.key_pass_ids) for each in extracts], owners),
        )
        .group_by("shot")
        .agg(freeze_frame=pl.struct(*schema.FRAME_PLAYER.to_schema()))
    )
    return (
        shots.with_columns(pl.col("end_z") * YARD, shot=pl.int_range(pl.len(), dtype=pl.Int32))
        .join(frames, on="shot", how="left", maintain_order="left")
        .with_columns(freeze_frame=pl.when("has_frame").then(pl.col("freeze_frame").fill_null([])))
    )


def _unknown_codes(shots: pl.DataFrame) -> list[Notice]:
    log = []
    for column, codes in _SHOT_CODES.items():
        if strange := set(shots[column].unique()) - {*codes} - ({0} if column != "outcome" else set()):
            matches = shots["match_id"].filter(shots[column].is_in(strange))
            ids = names.listing(map(str, sorted(strange)))
            if column == "outcome":
                raise ReadError(f"Found an unknown outcome id ({ids}), first in match {matches[0]}.")
            log += notice(
                "unknown_code", len(matches), column=column.replace("subtype", "shot_type"), ids=ids
            )
    return log
