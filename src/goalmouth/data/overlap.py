"""Shots that two datasets share without saying so: under other ids, or from another provider.

Each function takes frames with a ``part`` column, which says from which dataset a row came.
"""

import polars as pl

from goalmouth.data import names
from goalmouth.data.pitch import CENTRE_Y
from goalmouth.data.schema import MATCH_KEY

RECORD = ["part", *MATCH_KEY]
# A provider's id tells a repeated shot from a similar one. People's own ids may all count from 1.
TRACEABLE = (pl.col("provider") != "unknown") & pl.col("shot_id").is_not_null()

# A shot that is in more tables than this is only a common place to shoot from.
_MOST_TABLES = 40
# Where positions are whole numbers, a few shots of two different seasons look alike.
_CHANCE_OVERLAP = 0.04
# Two providers put most shots within a minute and 5 m of each other; of unrelated matches, under a fifth.
_MINUTES, _METRES, _FEWEST_SHOTS = 1, 5.0, 6
_SHARE_IF_SAME_DAY_AND_GOALS, _SHARE_IF_SAME_DAY, _SHARE_IF_SAME_GOALS = 0.3, 0.45, 0.65
_SHARE_IF_SAME_PROVIDER = 0.95


def contained_shots(shots: pl.DataFrame) -> pl.Series:
    """Where a shot without a provider's id is a copy, as in a cumulative export or a sheet of all matches.

    One table must hold all of another's shots, or many that agree in team, minute and place. The copy
    is then that of the table which is Goalmouth's own, or names no matches, or is smaller, or came later.
    """
    loose = shots.with_row_index("row").filter(~TRACEABLE)
    facts = ["team", "player", "minute", "is_goal", "distance", "provider_xg"]
    parts = loose.group_by("part").agg(
        pl.col(*facts, "match_id").count() > 0,
        pl.len(),
        scored=pl.col("xg").count() > 0 if "xg" in shots else False,
    )
    if parts.height < 2:
        return pl.repeat(False, shots.height, eager=True)
    shared = [name for name in facts if parts[name].all()]
    named = "team" in shared or "player" in shared
    timed = named and "minute" in shared
    if timed:
        # A later export may have a name or an outcome corrected.
        corrected = ("is_goal", "provider_xg", "player" if "team" in shared else "")
        shared = [name for name in shared if name not in corrected or not loose["x"].count()]
    spelt = (names.spelling(pl.col(name)) if name in ("team", "player") else pl.col(name) for name in shared)
    ranks = parts.sort("scored", ~pl.col("match_id"), -pl.col("len").cast(pl.Int64), "part").with_row_index(
        "rank"
    )
    keys = (
        loose.select("row", "part", key=pl.struct(pl.col("x", "y").round(3), *spelt).hash())
        .with_columns(occurrence=pl.int_range(pl.len()).over("part", "key"))
        .filter(pl.len().over("key", "occurrence") <= _MOST_TABLES)
        .join(ranks.select("part", "rank"), on="part")
        .with_columns(size=pl.len().over("part"))
        .filter(pl.struct("key", "occurrence").is_duplicated())
    )
    pairs = keys.join(keys, on=["key", "occurrence"]).filter(pl.col("rank") > pl.col("rank_right"))
    overlap, size, other = pl.len().over("rank", "rank_right"), pl.col("size"), pl.col("size_right")
    whole = (overlap == pl.min_horizontal(size, other)) & ((overlap > 1) | (size == other) | named)
    copies = pairs.filter(
        whole | ((overlap > 1) & (overlap > _CHANCE_OVERLAP * pl.min_horizontal(size, other)) & timed)
    )
    return pl.int_range(shots.height, eager=True, dtype=pl.UInt32).is_in(copies["row"].implode())


def same_fixtures(shots: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """The matches that an earlier dataset has under another id. Its provider is named as ``first``.

    Providers spell teams differently, so a match is known by its shots, and by its date if both give one.
    """
    if matches["part"].n_unique() < 2:
        return matches.select(*RECORD, first="provider").clear()
    timed = shots.select(*RECORD, "minute", "is_goal", "x", aside=(pl.col("y") - CENTRE_Y).abs()).drop_nulls()
    goal_minutes = pl.col("minute").cast(pl.Int32).filter("is_goal").sum()
    records = (
        timed.group_by(RECORD)
        .agg(pl.len(), goals=pl.sum("is_goal"), goal_minutes=goal_minutes)
        .filter(pl.col("len") >= _FEWEST_SHOTS)
        .join(matches.select(*RECORD, "date"), on=RECORD)
        .with_row_index("record")
    )
    dated, undated = records.drop_nulls("date"), records.filter(pl.col("date").is_null())
    nearby = pl.concat(dated.with_columns(pl.col("date") + pl.duration(days=days)) for days in (-1, 0, 1))
    kept = ["record", "part", "provider", "match_id", "len", "goal_minutes"]
    same_goals = (pl.col("goal_minutes") - pl.col("goal_minutes_right")).abs() <= 2 * pl.col("goals")
    telling = same_goals & (pl.col("goals") == pl.col("goals_right")) & (pl.col("goals") > 1)
    if_same_day = pl.when(telling).then(_SHARE_IF_SAME_DAY_AND_GOALS).otherwise(_SHARE_IF_SAME_DAY)
    if_same_goals = pl.lit(_SHARE_IF_SAME_GOALS)
    # A provider's layouts need not all give its id. People's own tables are for `contained_shots`.
    same_provider = pl.col("provider") == pl.col("provider_right")
    renamed = (pl.col("provider") != "unknown") & (pl.col("match_id") != pl.col("match_id_right"))
    renamed &= pl.col("len") == pl.col("len_right")
    candidates = pl.concat(
        pairs.filter(pl.col("part") > pl.col("part_right"), ~same_provider | renamed).select(
            *kept,
            *(f"{name}_right" for name in kept),
            needed=pl.when(same_provider).then(_SHARE_IF_SAME_PROVIDER).otherwise(share),
        )
        for pairs, share in (
            (dated.lazy().join(nearby.lazy(), on="date"), if_same_day),
            (undated.lazy().join(records.lazy(), on="goals").filter(same_goals), if_same_goals),
            (dated.lazy().join(undated.lazy(), on="goals").filter(same_goals), if_same_goals),
        )
    )
    places = timed.join(records, on=RECORD).with_row_index("shot").lazy()
    places = places.select("record", "shot", "minute", "x", "aside")
    shifted = pl.concat(
        places.with_columns(pl.col("minute") + step) for step in range(-_MINUTES, _MINUTES + 1)
    )
    apart = (pl.col("x") - pl.col("x_right")) ** 2 + (pl.col("aside") - pl.col("aside_right")) ** 2
    found = (
        candidates.join(places, on="record")
        .join(shifted, left_on=["record_right", "minute"], right_on=["record", "minute"])
        .filter(apart < _METRES**2)
        .group_by("record", "record_right", first="provider_right")
        .agg(
            same=pl.col("shot").n_unique()
            >= pl.first("needed") * pl.max_horizontal("len", "len_right").first()
        )
        .filter("same")
        .unique("record")
    )
    return records.join(found.collect(), on="record").select(*RECORD, "first")
