"""Several datasets as one: true copies count once, and matches that merely share an id stay apart."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import Any

import polars as pl

from goalmouth.data import names
from goalmouth.data.assembly import one_name_each
from goalmouth.data.dataset import Dataset
from goalmouth.data.schema import MATCH_KEY

_FRAMES = ("shots", "matches", "appearances", "shoot_outs")
_UUID_LENGTH = 36
# A match as one of the datasets holds it.
_RECORD = ["part", *MATCH_KEY]

_OWN = pl.col("provider") == "unknown"
# A provider's id tells a repeated shot from a similar one. People's own ids may all count from 1.
_TRACEABLE = ~_OWN & pl.col("shot_id").is_not_null()
_MARK = pl.struct(
    "provider", "shot_id", "x", "y", pl.when(~_TRACEABLE).then(pl.col("team", "player", "minute", "is_goal"))
).hash()

Frames = dict[str, pl.DataFrame]
Record = dict[str, Any]


def combine(datasets: Sequence[Dataset]) -> Dataset:
    """One dataset from several.

    A provider's match is taken from the first dataset to hold it whole, because revisions change its shots.
    Any other shot is left out only if it came before. A different match whose id is taken becomes ``1 (2)``.
    """
    if len(datasets) == 1:
        return datasets[0]
    frames = {
        name: pl.concat(
            (getattr(data, name).with_columns(part=part) for part, data in enumerate(datasets)),
            how="diagonal",
        )
        for name in _FRAMES
    }
    frames = _renamed(frames, _aliases(frames["shots"]))
    namesakes = _namesakes(frames)
    frames = _renamed(frames, namesakes)
    first_whole = pl.col("part").filter(pl.col("whole").fill_null(True) & ~_OWN).min().over(MATCH_KEY)
    spare = frames["matches"].filter(pl.col("part") != first_whole).select(_RECORD)
    if spare.height:
        frames = {
            name: frame.join(spare, on=_RECORD, how="anti", maintain_order="left")
            for name, frame in frames.items()
        }
    shared = frames["matches"].select(MATCH_KEY).is_duplicated().any()
    shots, kicks = (_each_once(frames[name], shared=shared) for name in ("shots", "shoot_outs"))
    matches, appearances = frames["matches"], frames["appearances"]
    if shared:
        matches = _merged(matches)
        appearances = appearances.unique([*MATCH_KEY, "player_id"], keep="first", maintain_order=True)
    notices = [notice for data in datasets for notice in data.notices]
    if repeated := sum(map(len, datasets)) - shots.height:
        notices.append(f"Left out {names.counted(repeated, 'shot')} given more than once.")
    if namesakes.height:
        notices.append(numbering(namesakes))
    models = {data.model for data in datasets}
    model = models.pop() if len(models) == 1 else None
    shots, matches, appearances, kicks = (each.drop("part") for each in (shots, matches, appearances, kicks))
    return one_name_each(Dataset(shots, matches, appearances, kicks, tuple(notices), model))


def numbering(changes: pl.DataFrame) -> str:
    """The notice for some ``match_id`` that each became a ``new_id``."""
    shared = names.listing(changes["match_id"].unique(maintain_order=True))
    example = changes["new_id"][0]
    return f"Different matches share an id ({shared}), so later ones are numbered, as in '{example}'."


def _renamed(frames: Frames, changes: pl.DataFrame) -> Frames:
    def renamed(frame: pl.DataFrame) -> pl.DataFrame:
        new = frame.select(_RECORD).join(changes, on=_RECORD, how="left", maintain_order="left")
        return frame.with_columns(match_id=pl.coalesce(new["new_id"], "match_id"))

    return {name: renamed(frame) for name, frame in frames.items()} if changes.height else frames


def _aliases(shots: pl.DataFrame) -> pl.DataFrame:
    """A StatsBomb match is named after its file, but the ids of its shots occur in no other match."""
    return (
        shots.select(*_RECORD, "shot_id")
        .filter(pl.col("shot_id").str.len_bytes() == _UUID_LENGTH, provider="statsbomb")
        .drop_nulls("match_id")
        .select(*_RECORD, new_id=pl.first("match_id").over("shot_id"))
        .filter(pl.col("new_id") != pl.col("match_id"))
        .unique(_RECORD, keep="first")
    )


def _namesakes(frames: Frames) -> pl.DataFrame:
    """A new id for each match that is not the one that first went by its id."""
    records = frames["matches"].filter(pl.struct(MATCH_KEY).is_duplicated())
    shots = (
        frames["shots"]
        .lazy()
        .join(records.lazy(), on=_RECORD, how="semi")
        .group_by(_RECORD)
        .agg(marks=_MARK, places=pl.struct("x", "y").hash(), ids=pl.col("shot_id").drop_nulls().hash())
    )
    taken = set(frames["matches"]["match_id"])
    seen: dict[tuple[str, str], list[Record]] = {}
    changes = []
    for match in records.join(shots.collect(), on=_RECORD, how="left", maintain_order="left").to_dicts():
        match |= {name: Counter(match[name]) for name in ("marks", "places", "ids")}
        key = match["match_id"]
        earlier = seen.setdefault((match["provider"], key), [])
        new_id = next((other["new_id"] for other in earlier if _same_match(match, other)), None)
        if new_id is None:
            numbered = (f"{key} ({number})" for number in count(2))
            new_id = next(each for each in numbered if each not in taken) if earlier else key
            taken.add(new_id)
        earlier.append(match | {"new_id": new_id})
        if new_id != key:
            changes.append([*map(match.get, _RECORD), new_id])
    return pl.DataFrame(changes, {**records.select(_RECORD).schema, "new_id": pl.String}, orient="row")


def _same_match(one: Record, other: Record) -> bool:
    """Whether two records with one id are of one match."""
    partial = False in (one["whole"], other["whole"])
    dated = one["date"] is not None and one["date"] == other["date"]
    if one["provider"] != "unknown":
        # However a provider revises a match, its date stays, and so do many shots' places or ids.
        shots = min(one["marks"].total(), other["marks"].total())
        kept = max((one[sign] & other[sign]).total() for sign in ("places", "ids"))
        return partial or dated or 4 * kept >= shots
    sides = [{match["home"], match["away"]} - {None} for match in (one, other)]
    if len(sides[0] | sides[1]) > 2 or any(
        len({one[fact], other[fact]} - {None}) > 1 for fact in ("date", "season")
    ):
        return False
    fewer, more = sorted((one["marks"], other["marks"]), key=Counter.total)
    same_fixture = len(sides[0] & sides[1]) == 2
    if partial:
        return same_fixture or fewer <= more
    return fewer == more or (same_fixture and dated)


def _each_once(shots: pl.DataFrame, *, shared: bool) -> pl.DataFrame:
    """Leave out the shots that an earlier dataset has. Look-alikes within one dataset all stay."""
    if not (shared or shots["match_id"].has_nulls()):
        return shots
    marks = shots.select("part", "match_id", mark=_MARK, adrift=pl.col("match_id").is_null() & ~_TRACEABLE)
    # With neither a match nor an id, a shot is a copy only if all such shots around it are too.
    company = pl.when("adrift").then((pl.col("mark") // 2**24).sum().over("part", "adrift"))
    return shots.filter(
        _is_new(marks.select("part", mark=pl.struct("match_id", "mark", company.alias("all")).hash()))
    )


def _is_new(marks: pl.DataFrame) -> pl.Series:
    """Where a ``mark`` comes more often in its ``part`` than in any earlier one."""
    turn = pl.col("part").rank("ordinal").over("part", "mark")
    return marks.select(pl.struct("mark", turn).is_first_distinct()).to_series()


def _merged(records: pl.DataFrame) -> pl.DataFrame:
    """A row for each match, from a whole record if there is one, with the own goals of them all."""
    goals = (
        records.filter(pl.col("own_goals").list.len() > 0).select(*_RECORD, "own_goals").explode("own_goals")
    )
    goals = goals.filter(_is_new(goals.select("part", mark=pl.struct(*MATCH_KEY, "own_goals").hash())))
    goals = goals.group_by(MATCH_KEY).agg(every="own_goals")
    partial = pl.col("whole").eq_missing(False)
    matches = records.filter(~partial | partial.all().over(MATCH_KEY)).unique(
        MATCH_KEY, keep="first", maintain_order=True
    )
    matches = matches.join(goals, on=MATCH_KEY, how="left", maintain_order="left")
    return matches.with_columns(own_goals=pl.coalesce("every", "own_goals")).drop("every")
