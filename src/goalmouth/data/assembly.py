"""Turning a reader's frames into a `Dataset`."""

from collections.abc import Iterable, Iterator

import polars as pl

from goalmouth.data import names, schema
from goalmouth.data.dataset import Dataset
from goalmouth.data.notices import Notice
from goalmouth.data.phases import with_stated_phases
from goalmouth.data.pitch import STATSBOMB
from goalmouth.data.schema import MATCH_KEY, Frames

# Starts an id that stands in for one the source does not give.
BY_NAME = "name:"
_MIN_WHOLE_YARD_SHOTS = 5

# For each kind of thing with an id, the name columns of each frame that mention it.
_MENTIONS = {
    "team": {"shots": ["team", "opponent"], "matches": ["home", "away"]},
    "player": {"shots": ["player", "keeper", "assist_player"]},
}


def assemble(
    shots: pl.DataFrame,
    matches: pl.DataFrame | None = None,
    appearances: pl.DataFrame | None = None,
    actions: pl.DataFrame | None = None,
    *,
    log: Iterable[Notice] = (),
) -> Dataset:
    """Complete a reader's frames, which need only hold the columns that their source knows.

    Shots must be in metres and hold no own goals. Their order is kept. This fills in what follows from the
    rest: ids from names and names from ids, a match row for every match id, the opponent, the match's
    competition, season and gender, ``is_goal`` from the outcome, the keeper's place from the frame, and the
    set-piece phase from the play pattern. Shoot-out kicks are set apart.
    """
    shots = _with_ids(
        schema.conform(shots, schema.SHOTS), "team", "opponent", "player", "keeper", "assist_player"
    )
    appearances = _with_ids(schema.conform(appearances, schema.APPEARANCES), "team", "player")
    actions = _with_ids(schema.conform(actions, schema.ACTIONS), "team", "player")
    matches = _cover(schema.conform(matches, schema.MATCHES), shots)
    matches = _with_ids(matches, "home", "away").with_columns(
        *(pl.coalesce(f"{kind}_id", kind) for kind in ("competition", "season")),
        *(pl.coalesce(kind, f"{kind}_id") for kind in ("competition", "season")),
    )
    shots = _with_keeper_place(_with_only_keeper(_with_fixture(shots, matches)))
    shots = _with_whole_yards(with_stated_phases(shots))
    shots = shots.with_columns(pl.coalesce("is_goal", pl.col("outcome") == "goal"))
    in_shoot_out = shots["period"].eq_missing(schema.SHOOT_OUT_PERIOD)
    kicks = shots.filter(in_shoot_out)
    shots = shots.filter(~in_shoot_out) if kicks.height else shots
    return Dataset.of(one_name_each(Dataset(shots, matches, appearances, kicks, actions).frames), log)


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
    return pl.concat([matches, schema.conform(added.with_columns(home_known=False), schema.MATCHES)])


def _with_fixture(shots: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """Columns are filled one at a time, and only where there is something to add, to spare memory."""
    if matches.is_empty():
        return shots
    at_home, away = pl.col("team_id") == pl.col("home_id"), pl.col("team_id") == pl.col("away_id")
    places = (
        shots.lazy()
        .join(matches.lazy().with_row_index("at"), on=MATCH_KEY, how="left", maintain_order="left")
        .select("at", rival=pl.when(at_home).then(pl.col("at") + matches.height).when(away).then("at"))
        .collect(engine="streaming")
    )
    facts = {name: (matches[name], places["at"]) for name in ("competition", "season", "gender")}
    for suffix in ("_id", ""):
        facts[f"opponent{suffix}"] = (
            pl.concat([matches[f"home{suffix}"], matches[f"away{suffix}"]]),
            places["rival"],
        )
    for name, (values, at) in facts.items():
        given = shots[name]
        if given.has_nulls() and values.count():
            found = values.gather(at).alias(name)
            shots = shots.with_columns(given.fill_null(found) if given.count() else found)
    return shots


def _with_only_keeper(shots: pl.DataFrame) -> pl.DataFrame:
    """Some sources name the keeper on shots on target alone. A side's only keeper faced the rest too."""
    named = shots["keeper_id"].count()
    if not 0 < named < shots.height:
        return shots
    side = [*MATCH_KEY, "team_id"]
    only = pl.col("keeper_id").drop_nulls().n_unique().over(side) == 1
    only &= pl.col("match_id").is_not_null() & pl.col("team_id").is_not_null()
    return shots.with_columns(
        pl.col(name).fill_null(pl.when(only).then(pl.col(name).drop_nulls().first().over(side)))
        for name in ("keeper_id", "keeper")
    )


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


def _with_whole_yards(shots: pl.DataFrame) -> pl.DataFrame:
    """Mark StatsBomb's matches in which every shot is on a whole yard, as a few could be by chance."""
    statsbomb = shots["provider"] == "statsbomb"
    if not statsbomb.any():
        return shots
    yards = pl.col("yards")
    whole = ((yards - yards.round()).abs() < 1e-3).all() & (pl.len() >= _MIN_WHOLE_YARD_SHOTS)
    places = shots.select(*MATCH_KEY, yards=STATSBOMB.y_from_metres(pl.col("y")))
    found = places.select(pl.when(whole.over(MATCH_KEY) & statsbomb).then(True)).to_series()
    return shots.with_columns(shots["whole_yards"].fill_null(found))


def one_name_each(frames: Frames, *, one_spelling: bool = False) -> Frames:
    """Give each id its most used name, and each bare name the one id that goes by it.

    With ``one_spelling``, bare names that differ only in case, accents or punctuation become one.
    """
    frames = dict(frames)
    for kind, roles in _MENTIONS.items():
        roles = roles | {"appearances": [kind], "actions": [kind]}
        mentions = [(frame, role) for frame in roles for role in roles[frame] if frames[frame].height]
        changes = _name_changes(frames, mentions, one_spelling) if mentions else pl.DataFrame()
        if changes.is_empty():
            continue
        for frame, role in mentions:
            frames[frame] = pl.concat(_renamed(rows, role, changes) for rows in _slices(frames[frame]))
        if kind == "team":
            frames["matches"] = _recredit_own_goals(frames["matches"], changes)
    return frames


def _slices(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Joining or grouping millions of rows by text takes more memory than the rows do."""
    return frame.iter_slices(250_000)


def _renamed(rows: pl.DataFrame, role: str, changes: pl.DataFrame) -> pl.DataFrame:
    new = rows.select("provider", id=f"{role}_id")
    new = new.join(changes, on=["provider", "id"], how="left", maintain_order="left")
    changed = {f"{role}_id": new["new_id"], role: new["new_name"]}
    return rows.with_columns(values.fill_null(rows[name]).alias(name) for name, values in changed.items())


def _name_changes(frames: Frames, mentions: list[tuple[str, str]], one_spelling: bool) -> pl.DataFrame:
    # Actions have no vote, so that a name is the same whether or not they were read.
    votes = (
        rows.lazy().group_by("provider", id=f"{role}_id", name=role).agg(pl.len() * (frame != "actions"))
        for frame, role in mentions
        for rows in _slices(frames[frame])
    )
    used = (
        pl.concat(votes, parallel=False)
        .drop_nulls("id")
        .group_by("provider", "id", "name")
        .sum()
        .collect(engine="in-memory")
    )
    alike = names.spelling(pl.col("id")) if one_spelling else pl.col("id")
    usual = pl.col("id").sort_by("len", "id", descending=True).first().over("provider", alike)
    real = ~pl.col("id").str.starts_with(BY_NAME)
    only_id = pl.col("id").filter(real).first().over("provider", "name")
    adopts = ~real & (real.sum().over("provider", "name") == 1)
    return (
        used.with_columns(new_id=pl.when(adopts).then(only_id).when(real).then("id").otherwise(usual))
        .sort("len", "name", descending=[True, False])
        .with_columns(new_name=pl.first("name").over("provider", "new_id"))
        .filter((pl.col("id") != pl.col("new_id")) | (pl.col("name") != pl.col("new_name")))
        .unique(["provider", "id"])
        .select("provider", "id", "new_id", "new_name")
    )


def _recredit_own_goals(matches: pl.DataFrame, changes: pl.DataFrame) -> pl.DataFrame:
    own_goals = pl.col("own_goals")
    for (provider,), ids in changes.group_by("provider"):
        team = pl.field("team_id").replace(ids["id"], ids["new_id"])
        renamed = own_goals.list.eval(pl.element().struct.with_fields(team))
        matches = matches.with_columns(pl.when(provider=provider).then(renamed).otherwise(own_goals))
    return matches
