"""Several datasets as one: true copies count once, and matches that merely share an id stay apart."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import Any

import polars as pl

from goalmouth.data import names, schema
from goalmouth.data.assembly import one_name_each
from goalmouth.data.dataset import Dataset, frames_of_actions
from goalmouth.data.notices import Notice, notice
from goalmouth.data.overlap import RECORD, TRACEABLE, contained_shots, same_fixtures
from goalmouth.data.schema import MATCH_KEY, Frames

_UUID_LENGTH = 36

_FINGERPRINT = pl.struct(
    "provider", "shot_id", "x", "y", pl.when(~TRACEABLE).then(pl.col("team", "player", "minute", "is_goal"))
).hash()

Record = dict[str, Any]


def combine(datasets: Sequence[Dataset]) -> Dataset:
    """One dataset from several.

    A match is taken from the first dataset to hold it whole, because revisions and providers differ.
    Any other shot is left out only if it came before. A different match whose id is taken becomes ``1 (2)``.
    """
    if len(datasets) == 1:
        return datasets[0]
    frames = {
        name: pl.concat(
            (getattr(data, name).with_columns(part=part) for part, data in enumerate(datasets)),
            how="diagonal_relaxed",
        )
        for name in schema.FRAMES
    }
    frames = _without_shots(one_name_each(frames, one_spelling=True), contained_shots(frames["shots"]))
    frames = _renamed(frames, _aliases(frames["shots"]))
    id_clashes = _id_clashes(frames)
    frames = _renamed(frames, id_clashes)
    frames = _without_revisions(frames)
    elsewhere = same_fixtures(frames["shots"], frames["matches"])
    before = frames["shots"].height
    frames = _without(frames, elsewhere)
    from_others = before - frames["shots"].height
    shared = frames["matches"].select(MATCH_KEY).is_duplicated().any()
    frames |= {name: _each_once(frames[name], shared=shared) for name in ("shots", "shoot_outs")}
    if shared:
        frames["matches"] = _merged(frames["matches"])
        played = pl.struct(*MATCH_KEY, "player_id").is_first_distinct()
        frames["appearances"] = frames["appearances"].filter(played)
        frames["actions"] = _merged_actions(frames["actions"])
    once = frames["three_sixty"].filter(pl.struct(*MATCH_KEY, "event_id", "moment").is_first_distinct())
    frames["three_sixty"] = frames_of_actions(once, frames["actions"])
    log = [each for data in datasets for each in data.log] + numbering(id_clashes)
    log += notice("repeated_shots", sum(map(len, datasets)) - frames["shots"].height - from_others)
    for later, first, matches in elsewhere.group_by("provider", "first").len().sort("provider").rows():
        log += notice(
            "repeated_matches" if later == first else "same_match",
            matches,
            later=schema.CREDITS.get(later, later),
            first=schema.CREDITS.get(first, first),
        )
    models = {datasets[part].model for part in frames["shots"]["part"].unique()}
    frames = {name: frame.drop("part") for name, frame in frames.items()}
    return Dataset.of(frames, log, models.pop() if len(models) == 1 else None)


def _without(frames: Frames, records: pl.DataFrame) -> Frames:
    if records.is_empty():
        return frames
    return {
        name: frame.join(records, on=RECORD, how="anti", maintain_order="left")
        for name, frame in frames.items()
    }


def _without_shots(frames: Frames, copies: pl.Series) -> Frames:
    """A match that is left with no shots goes too."""
    if not copies.any():
        return frames
    emptied = frames["shots"].select(*RECORD, copy=copies).group_by(RECORD).agg(pl.all("copy")).filter("copy")
    return _without(frames | {"shots": frames["shots"].filter(~copies)}, emptied)


def _without_revisions(frames: Frames) -> Frames:
    """Leave out a provider's match that covers the same minutes as an earlier, whole record of it."""
    whole = pl.col("whole").fill_null(True) & (pl.col("provider") != "unknown")
    records = frames["matches"].select(*RECORD, first=pl.col("part").filter(whole).min().over(MATCH_KEY))
    records = records.filter(pl.col("part") != pl.col("first"))
    if records.is_empty():
        return frames
    spans = (
        frames["shots"]
        .group_by(RECORD)
        .agg(start=pl.min("minute"), end=pl.max("minute"), periods=pl.col("period").drop_nulls().unique())
    )
    records = records.join(spans, on=RECORD, how="left").join(
        spans.rename({"part": "first"}), on=["first", *MATCH_KEY], how="left"
    )
    other_period = pl.col("periods").list.set_difference("periods_right").list.len() > 0
    other_minutes = (pl.col("start") > pl.col("end_right")) | (pl.col("end") < pl.col("start_right"))
    revisions = records.filter(~(other_period | other_minutes).fill_null(False))
    # A revision's actions and 360 frames are better than none.
    with_actions = frames["actions"].group_by(MATCH_KEY).agg(earliest=pl.min("part"))
    repeated = revisions.join(with_actions, on=MATCH_KEY).filter(pl.col("part") != pl.col("earliest"))
    kept = _without({"actions": frames["actions"]}, repeated) | {"three_sixty": frames["three_sixty"]}
    return _without(frames, revisions) | kept


def numbering(changes: pl.DataFrame, source: str | None = None) -> list[Notice]:
    """The notice for some ``match_id`` that each became a ``new_id``."""
    shared = changes["match_id"].unique(maintain_order=True)
    example = changes["new_id"].first()
    return notice("shared_match_id", len(shared), source, ids=names.listing(shared), example=example)


def _renamed(frames: Frames, changes: pl.DataFrame) -> Frames:
    def renamed(frame: pl.DataFrame) -> pl.DataFrame:
        new = frame.select(RECORD).join(changes, on=RECORD, how="left", maintain_order="left")
        return frame.with_columns(match_id=pl.coalesce(new["new_id"], "match_id"))

    return {name: renamed(frame) for name, frame in frames.items()} if changes.height else frames


def _aliases(shots: pl.DataFrame) -> pl.DataFrame:
    """A StatsBomb match is named after its file, but the ids of its shots occur in no other match."""
    return (
        shots.select(*RECORD, "shot_id")
        .filter(pl.col("shot_id").str.len_bytes() == _UUID_LENGTH, provider="statsbomb")
        .drop_nulls("match_id")
        .select(*RECORD, new_id=pl.first("match_id").over("shot_id"))
        .filter(pl.col("new_id") != pl.col("match_id"))
        .unique(RECORD, keep="first")
    )


def _id_clashes(frames: Frames) -> pl.DataFrame:
    """A new id for each match that is not the one that first went by its id."""
    records = frames["matches"].filter(pl.struct(MATCH_KEY).is_duplicated())
    shots = (
        frames["shots"]
        .lazy()
        .join(records.lazy(), on=RECORD, how="semi")
        .group_by(RECORD)
        .agg(
            fingerprints=_FINGERPRINT,
            places=pl.struct("x", "y").hash(),
            ids=pl.col("shot_id").drop_nulls().hash(),
            periods=pl.col("period").drop_nulls(),
        )
    )
    taken = set(frames["matches"]["match_id"])
    seen: dict[tuple[str, str], list[Record]] = {}
    changes = []
    for match in records.join(shots.collect(), on=RECORD, how="left", maintain_order="left").to_dicts():
        match |= {name: Counter(match[name]) for name in ("fingerprints", "places", "ids", "periods")}
        key = match["match_id"]
        earlier = seen.setdefault((match["provider"], key), [])
        new_id = next((other["new_id"] for other in earlier if _same_match(match, other)), None)
        if new_id is None:
            numbered = (f"{key} ({number})" for number in count(2))
            new_id = next(each for each in numbered if each not in taken) if earlier else key
            taken.add(new_id)
        earlier.append(match | {"new_id": new_id})
        if new_id != key:
            changes.append([*map(match.get, RECORD), new_id])
    return pl.DataFrame(changes, {**records.select(RECORD).schema, "new_id": pl.String}, orient="row")


def _same_match(one: Record, other: Record) -> bool:
    """Whether two records with one id are of one match."""
    partial = False in (one["whole"], other["whole"])
    dated = one["date"] is not None and one["date"] == other["date"]
    if one["provider"] != "unknown":
        # However a provider revises a match, its date stays, and so do many shots' places or ids.
        shots = min(one["fingerprints"].total(), other["fingerprints"].total())
        kept = max((one[sign] & other[sign]).total() for sign in ("places", "ids"))
        halves = one["periods"] and other["periods"] and not one["periods"] & other["periods"]
        return bool(partial or dated or halves or 4 * kept >= shots)
    sides = [{match["home"], match["away"]} - {None} for match in (one, other)]
    if len(sides[0] | sides[1]) > 2 or any(
        len({one[fact], other[fact]} - {None}) > 1 for fact in ("date", "season")
    ):
        return False
    fewer, more = sorted((one["fingerprints"], other["fingerprints"]), key=Counter.total)
    same_fixture = len(sides[0] & sides[1]) == 2
    if partial:
        return same_fixture or fewer <= more
    return (fewer <= more and bool(fewer)) or fewer == more or (same_fixture and dated)


def _each_once(shots: pl.DataFrame, *, shared: bool) -> pl.DataFrame:
    """Leave out the shots that an earlier dataset has. Look-alikes within one dataset all stay."""
    if not (shared or shots["match_id"].has_nulls()):
        return shots
    # With neither a match nor an id, only the shots around it can show that a shot is a copy.
    alone = pl.when(pl.col("match_id").is_null() & ~TRACEABLE).then("part")
    fingerprint = pl.struct("match_id", _FINGERPRINT.alias("shot"), alone).hash()
    return shots.filter(_is_new(shots.select("part", fingerprint=fingerprint)))


def _is_new(fingerprints: pl.DataFrame) -> pl.Series:
    """Where a ``fingerprint`` comes more often in its ``part`` than in any earlier one."""
    occurrence = pl.col("part").rank("ordinal").over("part", "fingerprint")
    return fingerprints.select(pl.struct("fingerprint", occurrence).is_first_distinct()).to_series()


def _merged_actions(actions: pl.DataFrame) -> pl.DataFrame:
    """Parts of a match, such as each team's actions, joined in order of time."""
    event = pl.struct(*MATCH_KEY, "event_id", "period", "time_seconds", "type").hash()
    actions = actions.filter(_is_new(actions.select("part", fingerprint=event)))
    joined = pl.col("part").n_unique().over(MATCH_KEY) > 1
    first_row = pl.int_range(pl.len()).alias("row")
    order = actions.with_columns(first_row).select(
        pl.min("row").over(MATCH_KEY), pl.when(joined).then(pl.col("period", "time_seconds"))
    )
    return actions.sort(list(order), maintain_order=True)


def _merged(records: pl.DataFrame) -> pl.DataFrame:
    """A row for each match, from a whole record if there is one, with the own goals of them all."""
    goals = (
        records.filter(pl.col("own_goals").list.len() > 0).select(*RECORD, "own_goals").explode("own_goals")
    )
    goals = goals.filter(_is_new(goals.select("part", fingerprint=pl.struct(*MATCH_KEY, "own_goals").hash())))
    goals = goals.group_by(MATCH_KEY).agg(every="own_goals")
    partial = pl.col("whole").eq_missing(False)
    matches = records.filter(~partial | partial.all().over(MATCH_KEY)).unique(
        MATCH_KEY, keep="first", maintain_order=True
    )
    matches = matches.join(goals, on=MATCH_KEY, how="left", maintain_order="left")
    return matches.with_columns(own_goals=pl.coalesce("every", "own_goals")).drop("every")
