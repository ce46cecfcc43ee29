"""Which match, team and player each row of a table belongs to."""

import polars as pl

from goalmouth.data import names
from goalmouth.data.assembly import BY_NAME
from goalmouth.data.deduplicate import numbering
from goalmouth.readers.tables import cells
from goalmouth.readers.tables.dates import TIME_OF_DAY, dates
from goalmouth.readers.tables.layout import MOST_SHOTS, known, optional
from goalmouth.readers.tables.summary import Reading

_OF_THE_FIXTURE = ("match_id", "date", "season", "competition", "home", "away")
_MOST_UNTIMED, _FEWEST_IN_A_LEG, _LONGEST_HALF = 45, 8, 52
_THE_OTHER_TEAM = r"(?i)^(opp|opponents?|opposition|them|against|rivals?)$"


def filled_down(rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """In a sheet with merged cells, a match is named on its first row alone."""
    headings = [
        column.name
        for column in rows.select(name for name in _OF_THE_FIXTURE if name in rows)
        if column[0] is not None
        and 2 * column.null_count() >= len(column)
        and not (column == column.shift()).any()
    ]
    reading.note("filled_down", len(headings), columns=", ".join(headings))
    return rows.with_columns(pl.col(headings).forward_fill())


def with_teams(rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """Fill in the team and the match from whatever else the table says."""
    for alike in (("team", "opponent", "home", "away"), ("player", "assist_player", "keeper"), ("match_id",)):
        rows = _one_spelling(rows, [name for name in alike if name in rows.columns])
    for column, sign in (("team_id", "team"), ("team", "player")):
        if known(rows, column, sign) and rows[column].has_nulls():
            stated = pl.col(column).drop_nulls()
            elsewhere = pl.when((stated.n_unique() == 1) & pl.first(sign).is_not_null()).then(stated.first())
            rows = rows.with_columns(pl.coalesce(column, elsewhere.over(sign)))
    if known(rows, "is_home") and not (known(rows, "team") or known(rows, "team_id")):
        named = known(rows, "home", "away")
        home, away = (pl.col(side) if named else pl.lit(side.title()) for side in ("home", "away"))
        rows = rows.with_columns(team=pl.when("is_home").then(home).when(~pl.col("is_home")).then(away))
    if not known(rows, "match_id"):
        rows = _with_match_ids(rows, reading)
    return _from_each_teams_side(rows, reading) if known(rows, "match_id", "team") else rows


def _with_match_ids(rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """A match is named after its day and its sides."""
    day = optional(rows, "date" if known(rows, "date") else "season").cast(pl.String)
    # A date may carry the time of the shot.
    day = day.str.replace(TIME_OF_DAY, "")
    team = pl.coalesce(optional(rows, "team"), optional(rows, "team_id")).cast(pl.String)
    legs = None if known(rows, "date") else _legs(rows, team)
    if legs is not None and legs.n_unique() > 1:
        day = pl.concat_str(day, pl.format("Leg {}", pl.lit(legs)), separator=" ", ignore_nulls=True)
        reading.note("clock_restarts", legs.n_unique())
    # It takes a date or a running clock to show that so many shots are not two matches'.
    most = MOST_SHOTS if known(rows, "date") or legs is not None else _MOST_UNTIMED
    if known(rows, "home", "away"):
        sides = pl.format("{} v {}", "home", "away")
    elif known(rows, "date", "team", "opponent") and _is_shared(
        rows.with_columns(match_id="date"), "opponent"
    ):
        sides = pl.format("v {}", "opponent")
    elif known(rows, "date", "team", "opponent") and (rows["team"] != rows["opponent"]).all():
        sides = pl.concat_list("team", "opponent").list.sort().list.join(" v ", ignore_nulls=False)
    elif _are_single_matches(rows, day, team, most):
        sides = team.drop_nulls().unique().sort().str.join(" v ").over(day)
        reading.note("one_match", not known(rows, "date") and (legs is None or legs.n_unique() == 1))
    else:
        return rows
    return rows.with_columns(match_id=pl.coalesce(pl.format("{} {}", day, sides), sides))


def _legs(rows: pl.DataFrame, team: pl.Expr) -> pl.Series | None:
    """For two teams' shots in order of time, the number of each one's match: the clock starts again."""
    if not known(rows, "minute") or rows["minute"].has_nulls() or rows.select(team.n_unique()).item() != 2:
        return None
    step = pl.col("minute").diff().fill_null(0)
    restarts = (step < -_LONGEST_HALF).cum_sum() + 1
    # The shots may be in a list for each team, or in one.
    for order in (team, team.is_null()):
        found = rows.select(leg=restarts.over(order), team=team, step=step.over(order))
        legs = found.group_by("leg").agg(
            (pl.n_unique("team") == 2)
            & (pl.len() >= _FEWEST_IN_A_LEG)
            & ~pl.col("step").is_between(-_LONGEST_HALF, -10).any()
        )
        if legs["team"].all():
            return found["leg"]
    return None


def _are_single_matches(rows: pl.DataFrame, day: pl.Expr, team: pl.Expr, most: int) -> bool:
    """Whether each day's rows, or all if there are no dates, are as one match's would be."""
    if not (known(rows, "team") or known(rows, "team_id")):
        return False
    # Two strikers' seasons also have two teams.
    spread = (optional(rows, "player").n_unique() > 2) | (optional(rows, "player").count() <= 12)
    days = rows.group_by(day.alias("day")).agg(
        teams=team.drop_nulls().n_unique(), fits=(pl.len() <= most) & spread
    )
    return bool(
        days["fits"].all() and (days["teams"] <= 2).all() and (days["teams"] == 2).sum() > days.height / 2
    )


def _from_each_teams_side(rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """In a club's own sheet, the opponent, the venue and the keeper may be the club's on every row."""
    shared = [
        name for name in ("opponent", "is_home", "keeper") if known(rows, name) and _is_shared(rows, name)
    ]
    if not shared:
        return rows
    reading.note("clubs_columns", len(shared), columns=", ".join(shared).replace("is_home", "side"))
    team, ids = pl.col("team"), [f"{name}_id" for name in shared]
    theirs = team.str.contains(_THE_OTHER_TEAM) | team.eq_missing(optional(rows, "opponent"))
    if not rows.select(theirs.any()).item():
        # The club is the one team that plays in every match.
        played = rows.select("match_id", "team").drop_nulls().unique()["team"].value_counts(sort=True)
        if played["count"][0] == played["count"][1]:
            return rows.drop(*shared, *ids, strict=False)
        theirs = team != played["team"][0]
    club = team.filter(~theirs).mode().min()
    changes = {"is_home": pl.col("is_home") != theirs, "keeper": pl.when(theirs).then("keeper")}
    changes["opponent"] = pl.when(theirs).then(club).when(~theirs).then("opponent")
    if "opponent" in shared:
        team = pl.when(theirs).then(pl.coalesce("opponent", team)).otherwise(team)
    return rows.drop(ids, strict=False).with_columns(team=team, **{name: changes[name] for name in shared})


def _is_shared(rows: pl.DataFrame, column: str) -> bool:
    """Whether both teams have the same value of a column, in most matches where each has one."""
    stated = rows.select("match_id", "team", column).drop_nulls().unique()
    matches = stated.group_by("match_id").agg(pl.col("team", column).n_unique()).filter(team=2)
    return 2 * int((matches[column] == 1).sum()) > matches.height


def with_ids(rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """Ids from names, as assembly would make them, but with one copy of each in memory."""
    roles = [
        role for role in ("team", "player", "keeper") if known(rows, role) and not known(rows, f"{role}_id")
    ]
    rows = rows.with_columns(
        cells.each_once(rows[role], lambda some: BY_NAME + some).alias(f"{role}_id") for role in roles
    )
    return _with_namesakes_apart(rows, reading) if "player" in roles and known(rows, "team") else rows


def _one_spelling(rows: pl.DataFrame, columns: list[str]) -> pl.DataFrame:
    """Names that differ only in case, accents or punctuation are one name, spelt as it most often is."""
    if not columns:
        return rows
    used = pl.concat(rows[name].rename("name").value_counts() for name in columns).group_by("name").sum()
    # Matches "1-2" and "12" are not one.
    spelling = (
        pl.col("name").str.to_lowercase() if columns == ["match_id"] else names.spelling(pl.col("name"))
    )
    changes = (
        used.sort("count", "name", descending=True)
        .with_columns(usual=pl.first("name").over(spelling))
        .filter(pl.col("name") != pl.col("usual"))
    )
    if changes.is_empty():
        return rows
    return rows.with_columns(pl.col(columns).replace(changes["name"], changes["usual"]))


def with_matches_apart(rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """People's own match numbers may start again each season, or be those of the round."""
    if not known(rows, "match_id"):
        return rows
    facts = [name for name in (*_OF_THE_FIXTURE, "team", "opponent") if name in rows]
    distinct = rows.lazy().select(facts).drop_nulls("match_id").unique(maintain_order=True)
    found = distinct.collect(engine="streaming")
    found = found.with_columns(_new_ids(found))
    changes = found.filter(pl.col("new_id").ne_missing(pl.col("match_id")))
    reading.log += numbering(changes.drop_nulls("new_id"), reading.origin.name)
    crowded = changes.filter(pl.col("new_id").is_null())["match_id"].unique(maintain_order=True)
    reading.note("crowded_match", len(crowded), ids=names.listing(crowded))
    if changes.height:
        rows = rows.join(found, on=facts, how="left", nulls_equal=True, maintain_order="left")
        rows = rows.with_columns(match_id="new_id").drop("new_id")
    reading.note_rows("unknown_match", rows["source_row"].filter(rows["match_id"].is_null()))
    return rows


def _new_ids(found: pl.DataFrame) -> pl.Series:
    """Number the fixtures that share an id. Among more than two teams, only the opponent can tell."""
    if known(found, "date"):
        days = dates(found["date"])
        found = found.with_columns(date=pl.col("date").str.replace(TIME_OF_DAY, "") if days is None else days)
    stated = pl.col([name for name in _OF_THE_FIXTURE if name in found]).forward_fill().backward_fill()
    team, opponent = (optional(found, name).cast(pl.String) for name in ("team", "opponent"))
    found = found.select(stated.over("match_id"), team, opponent).select(
        "match_id", "team", "opponent", fixture=pl.struct(pl.exclude("team", "opponent")).hash()
    )
    team, opponent = pl.col("team"), pl.col("opponent")
    crowded = team.append(opponent).drop_nulls().n_unique().over("fixture") > 2
    pair = (
        pl.when(team < opponent)
        .then(team + "\n" + opponent)
        .when(team > opponent)
        .then(opponent + "\n" + team)
    )
    found = found.with_columns(pair=pl.when(crowded).then(pair).otherwise(pl.lit(""))).with_row_index("at")
    found = found.with_columns(
        pl.when(pl.col("pair").is_not_null()).then(pl.min("at").over("fixture", "pair"))
    )
    turn = pl.col("at").rank("dense").over("match_id")
    numbered = pl.when(turn > 1).then(pl.format("{} ({})", "match_id", turn)).when(turn == 1).then("match_id")
    return found.select(new_id=numbered).to_series()


def _with_namesakes_apart(rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """A shirt number, or a name on both sides of one match, stands for a different player in each team."""
    pairs = rows.lazy().select("player", "team").drop_nulls().unique().collect(engine="streaming")
    moved = pairs.filter(pl.col("player").is_duplicated())["player"]
    shared = pairs.filter(pl.col("player").str.contains(r"^#?\d\d?$"))["player"]
    if moved.len() and known(rows, "match_id"):
        sides = (
            rows.lazy().select("match_id", "player", "team").filter(pl.col("player").is_in(moved.implode()))
        )
        sides = sides.drop_nulls().group_by("match_id", "player").agg(pl.col("team").n_unique())
        shared = pl.concat([shared, sides.filter(pl.col("team") > 1).collect()["player"]])
    joined = moved.filter(~moved.is_in(shared.implode())).unique().sort()
    reading.note("namesakes", len(joined), names=names.listing(joined))
    if shared.is_empty():
        return rows
    apart = pl.col("player").is_in(shared.implode()) & pl.col("team").is_not_null()
    return rows.with_columns(
        player_id=pl.when(apart).then(pl.format("{} ({})", "player_id", "team")).otherwise("player_id")
    )
