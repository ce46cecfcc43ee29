"""Turning a reader's frames into a `Dataset`, and several datasets into one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import polars as pl

from goalmouth.data import names, schema
from goalmouth.data.dataset import Dataset
from goalmouth.data.identity import with_agreed_ids
from goalmouth.data.schema import MATCH_KEY

# Starts an id that stands in for one the source does not give.
BY_NAME = "name:"

# For each kind of thing with an id: the (frame, name column) pairs that mention it.
_MENTIONS = {
    "team": [
        ("shots", "team"),
        ("shots", "opponent"),
        ("matches", "home"),
        ("matches", "away"),
        ("appearances", "team"),
    ],
    "player": [
        ("shots", "player"),
        ("shots", "keeper"),
        ("shots", "assist_player"),
        ("appearances", "player"),
    ],
}


def assemble(
    shots: pl.DataFrame,
    matches: pl.DataFrame | None = None,
    appearances: pl.DataFrame | None = None,
    *,
    notices: Iterable[str] = (),
) -> Dataset:
    """Complete a reader's frames, which need only hold the columns that their source knows.

    Shots must be in metres and hold no own goals. Their order is kept. This fills in what follows from the
    rest: ids from names and names from ids, a match row for every match id, the opponent, the match's
    competition, season and gender, ``is_goal`` from the outcome, and the keeper's place from the frame.
    Shoot-out kicks are set apart.
    """
    shots = _with_ids(
        schema.conform(shots, schema.SHOTS), "team", "opponent", "player", "keeper", "assist_player"
    )
    appearances = _with_ids(schema.conform(appearances, schema.APPEARANCES), "team", "player")
    matches = _cover(schema.conform(matches, schema.MATCHES), shots)
    matches = _with_ids(matches, "home", "away").with_columns(
        *(pl.coalesce(f"{kind}_id", kind) for kind in ("competition", "season")),
        *(pl.coalesce(kind, f"{kind}_id") for kind in ("competition", "season")),
    )
    shots = _with_keeper_place(_with_fixture(shots, matches))
    shots = shots.with_columns(pl.coalesce("is_goal", pl.col("outcome") == "goal"))
    in_shoot_out = shots["period"].eq_missing(schema.SHOOT_OUT_PERIOD)
    kicks = shots.filter(in_shoot_out)
    shots = shots.filter(~in_shoot_out) if kicks.height else shots
    return _one_name_each(Dataset(shots, matches, appearances, kicks, tuple(notices)))


def combine(datasets: Sequence[Dataset]) -> Dataset:
    """One dataset from several. A match that comes twice is taken from the first to hold it whole."""
    if len(datasets) == 1:
        return datasets[0]
    datasets = with_agreed_ids(datasets)
    every = pl.concat(data.matches.with_columns(part=index) for index, data in enumerate(datasets))
    # Copies that each hold part of a match, such as two players' files, are all kept, less repeated shots.
    whole = pl.col("whole").fill_null(True)
    first_whole = pl.col("part").filter(whole).min().over(MATCH_KEY)
    used = every.filter(first_whole.is_null() | (pl.col("part") == first_whole))
    parts = []
    for index, data in enumerate(datasets):
        kept = used.filter(part=index)
        if kept.height < data.matches.height:
            loose = data.shots.filter(pl.col("match_id").is_null())
            data = data.only_matches(kept)
            data = replace(data, shots=pl.concat([data.shots, loose]))
        parts.append(data)
    shots = pl.concat([part.shots for part in parts], how="diagonal")
    matches = used.drop("part").unique(MATCH_KEY, keep="first", maintain_order=True)
    notices = [notice for data in datasets for notice in data.notices]
    if matches.height < used.height:
        part = pl.concat(pl.repeat(index, len(data), eager=True) for index, data in enumerate(parts))
        again = pl.col("part") > pl.col("part").min().over(*MATCH_KEY, "shot_id", "x", "y")
        again &= pl.all_horizontal(pl.col("match_id", "shot_id").is_not_null())
        shots = shots.with_columns(part=part).filter(~again).drop("part")
    if repeated := sum(map(len, datasets)) - shots.height:
        notices.append(f"Left out {names.counted(repeated, 'shot')} given more than once.")
    appearances = pl.concat(part.appearances for part in parts)
    kicks = pl.concat([part.shoot_outs for part in parts], how="diagonal")
    if matches.height < used.height:
        appearances = appearances.unique([*MATCH_KEY, "player_id"], keep="first", maintain_order=True)
        kicks = kicks.filter(
            pl.col("shot_id").is_null() | pl.struct(*MATCH_KEY, "shot_id").is_first_distinct()
        )
    models = {data.model for data in datasets}
    combined = Dataset(
        shots, matches, appearances, kicks, tuple(notices), models.pop() if len(models) == 1 else None
    )
    return _one_name_each(combined)


def _with_ids(frame: pl.DataFrame, *roles: str) -> pl.DataFrame:
    changes = []
    for role in roles:
        name, key = frame[role], frame[f"{role}_id"]
        if (name.is_null() != key.is_null()).any():
            changes += [key.fill_null(BY_NAME + name), name.fill_null(key)]
    return frame.with_columns(changes)


def _cover(matches: pl.DataFrame, shots: pl.DataFrame) -> pl.DataFrame:
    """Add a row for each match that only the shots mention. Its home side is the first team to shoot."""
    facts = shots.select(
        *MATCH_KEY, "competition", "season", "gender", "team_id", "team", "opponent_id", "opponent"
    )
    if shots["match_id"].null_count() == shots.height:
        return matches
    unlisted = facts.drop_nulls("match_id").join(matches, on=MATCH_KEY, how="anti", maintain_order="left")
    if unlisted.is_empty():
        return matches
    other = pl.col("team_id") != pl.col("team_id").first()
    added = unlisted.group_by(MATCH_KEY, maintain_order=True).agg(
        pl.col("competition", "season", "gender").first(),
        home_id=pl.first("team_id"),
        home=pl.first("team"),
        away_id=pl.coalesce(pl.first("opponent_id"), pl.col("team_id").filter(other).first()),
        away=pl.coalesce(pl.first("opponent"), pl.col("team").filter(other).first()),
    )
    return pl.concat([matches, schema.conform(added, schema.MATCHES)])


def _with_fixture(shots: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    if matches.is_empty():
        return shots
    fixture = (
        shots.select(*MATCH_KEY, "team_id")
        .join(
            matches.select(
                *MATCH_KEY, "competition", "season", "gender", "home_id", "home", "away_id", "away"
            ),
            on=MATCH_KEY,
            how="left",
            maintain_order="left",
        )
        .select(
            "competition",
            "season",
            "gender",
            *(
                pl.when(team_id=pl.col("home_id"))
                .then(f"away{suffix}")
                .when(team_id=pl.col("away_id"))
                .then(f"home{suffix}")
                .alias(f"opponent{suffix}")
                for suffix in ("_id", "")
            ),
        )
    )
    return shots.with_columns(pl.coalesce(column.name, column) for column in fixture)


def _with_keeper_place(shots: pl.DataFrame) -> pl.DataFrame:
    if shots["freeze_frame"].null_count() == shots.height:
        return shots
    player = pl.element().struct
    keeper = (
        pl.col("freeze_frame")
        .list.filter((player["position"] == "keeper") & ~player["teammate"])
        .list.first()
    )
    place = shots.select(keeper.struct.field("x", "y"))
    return shots.with_columns(pl.coalesce(f"keeper_{axis.name}", axis) for axis in place)


def _one_name_each(data: Dataset) -> Dataset:
    """Give each id its most used name, and each bare name the one id that goes by it."""
    frames = {"shots": data.shots, "matches": data.matches, "appearances": data.appearances}
    for mentions in _MENTIONS.values():
        used = (
            pl.concat(
                frames[frame].lazy().select("provider", id=f"{role}_id", name=role)
                for frame, role in mentions
            )
            .drop_nulls("id")
            .group_by("provider", "id", "name")
            .len()
            .collect()
        )
        real = ~pl.col("id").str.starts_with(BY_NAME)
        only_id = pl.col("id").filter(real).first().over("provider", "name")
        adopts = ~real & (real.sum().over("provider", "name") == 1)
        changes = (
            used.with_columns(new_id=pl.when(adopts).then(only_id).otherwise("id"))
            .sort("len", "name", descending=[True, False])
            .with_columns(new_name=pl.first("name").over("provider", "new_id"))
            .filter((pl.col("id") != pl.col("new_id")) | (pl.col("name") != pl.col("new_name")))
            .unique(["provider", "id"])
            .select("provider", "id", "new_id", "new_name")
        )
        if changes.is_empty():
            continue
        for frame, role in mentions:
            new = frames[frame].select("provider", id=f"{role}_id")
            new = new.join(changes, on=["provider", "id"], how="left", maintain_order="left")
            frames[frame] = frames[frame].with_columns(
                pl.coalesce(new["new_id"], f"{role}_id").alias(f"{role}_id"),
                pl.coalesce(new["new_name"], role).alias(role),
            )
        frames["matches"] = (
            _recredit_own_goals(frames["matches"], changes)
            if mentions is _MENTIONS["team"]
            else frames["matches"]
        )
    return replace(data, shots=frames["shots"], matches=frames["matches"], appearances=frames["appearances"])


def _recredit_own_goals(matches: pl.DataFrame, changes: pl.DataFrame) -> pl.DataFrame:
    own_goals = pl.col("own_goals")
    for (provider,), ids in changes.group_by("provider"):
        team = pl.field("team_id").replace(ids["id"], ids["new_id"])
        renamed = own_goals.list.eval(pl.element().struct.with_fields(team))
        matches = matches.with_columns(pl.when(provider=provider).then(renamed).otherwise(own_goals))
    return matches
