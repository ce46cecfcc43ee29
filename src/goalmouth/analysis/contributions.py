"""What each player did in each match, as rows to be summed: appearances, shots, key passes and build-up."""

from collections.abc import Sequence

import polars as pl

from goalmouth.analysis import inputs
from goalmouth.analysis.chains import builders, matches_with_chains
from goalmouth.analysis.exposure import OF_A_SIDE, SIDE, sides
from goalmouth.analysis.involvement import TEAM_SEASON, passers_known, unidentified_passers
from goalmouth.analysis.notes import note
from goalmouth.analysis.sums import total_or_null
from goalmouth.data import names
from goalmouth.data.dataset import Dataset, Wanted, as_list
from goalmouth.data.notices import notice
from goalmouth.data.schema import LINE_UP_POSITION, MATCH_KEY, is_penalty

PLAYER = ["provider", "player_id"]
COUNTS = ("shots", "goals", "np_goals", "key_passes", "assists")
# In the order in which they are shown.
TOTALS = (
    *("shots", "goals", "np_goals", "xg", "npxg"),
    *("key_passes", "assists", "xg_assisted", "xg_chain", "xg_buildup", "value"),
)
FROM_ACTIONS = ("xg_chain", "xg_buildup", "value")


def contributions(
    data: Dataset, labels: Sequence[str] = (), *, chains: bool = True, values: pl.DataFrame | None = None
) -> pl.DataFrame:
    """Rows whose sums are players' `TOTALS`, from a dataset that `inputs.everyone` gave.

    Each names a player and has the columns `OF_A_SIDE`. It is an appearance, which is ``listed`` and has
    ``minutes``, or a part in one shot, with that shot's ``labels``. A figure is 0 in a row that adds nothing
    to it, and null where the source cannot support it, so that no sum that includes the row is known.
    ``values`` are the players' possession values in each match that has them.
    """
    shots = data.with_labels("venue", "date", *labels).shots
    kept = list(dict.fromkeys([*OF_A_SIDE, *labels]))
    xg, goal = pl.col("xg"), pl.col("is_goal")
    in_play, typed = ~is_penalty(), shots["shot_type"].count() > 0
    npxg = xg * in_play
    parts = [
        data.appearances.drop("team")
        .join(sides(data.matches), on=SIDE, how="left")
        .select(*OF_A_SIDE, "player_id", "player", "position", "minutes", listed=True),
        shots.select(
            *(*kept, "player_id", "player", "xg"),
            pl.col("position").cast(LINE_UP_POSITION, strict=False),
            shots=1,
            goals=goal,
            np_goals=goal & in_play,
            npxg=npxg,
            xg_chain=npxg,
        ),
        shots.select(
            *kept,
            player_id="assist_player_id",
            player="assist_player",
            key_passes=1,
            assists=goal,
            xg_assisted=xg,
            xg_chain=npxg,
        ),
    ]
    if chains:
        built = builders(shots, data.actions)
        parts.append(
            shots.select(*kept, xg_buildup=npxg, xg_chain=npxg)[built["shot"]].hstack(built.drop("shot"))
        )
    if values is not None:
        parts.append(
            values.join(sides(data.matches), on=SIDE).select(*OF_A_SIDE, "player_id", "player", "value")
        )
    rows = pl.concat(
        (
            part.drop_nulls("player_id").with_columns(
                pl.col(name).cast(pl.Float64) if name in part else pl.lit(0.0).alias(name) for name in TOTALS
            )
            for part in parts
        ),
        how="diagonal_relaxed",
    )
    note(notice("no_shooter", shots["player_id"].null_count()))
    note(notice("no_shot_types", not typed))
    rows = rows.with_columns(
        pl.col("listed").fill_null(False),
        pl.when(typed).then(pl.col("npxg", "np_goals", "xg_chain", "xg_buildup")),
    )
    rows = _without_unknown_passes(rows, data.league)
    valued = (rows.clear() if values is None else values).select(MATCH_KEY).unique().with_columns(valued=True)
    rows = rows.join(valued, on=MATCH_KEY, how="left", maintain_order="left")
    rows = rows.with_columns(pl.when("valued").then("value")).drop("valued")
    if not chains:
        return rows.with_columns(xg_chain=None, xg_buildup=None)
    whole = matches_with_chains(data.league).with_columns(chained=True)
    rows = rows.join(whole, on=MATCH_KEY, how="left", maintain_order="left")
    known = pl.when("chained", pl.col("key_passes").is_not_null())
    return rows.with_columns(known.then(pl.col("xg_chain", "xg_buildup"))).drop("chained")


def totals() -> list[pl.Expr]:
    """The sums of some `contributions`."""
    return [total_or_null(name).cast(pl.Int64 if name in COUNTS else pl.Float64) for name in TOTALS]


def chosen_players(rows: pl.DataFrame, data: Dataset, wanted: Wanted) -> pl.DataFrame | None:
    """The keys of the players who are ``wanted`` or whom ``data`` was filtered to, if there are any."""
    if as_list(wanted):
        known = known_players(rows, data)
        found = pl.concat(names.find("player", each, known) for each in as_list(wanted))
        return found.select("provider", player_id="id")
    if not inputs.filtered_by(data) & {"player", "keeper"}:
        return None
    return inputs.of_chosen(rows.select(PLAYER).unique(), data, "player_id", ("player", "keeper"))


def known_players(rows: pl.DataFrame, data: Dataset) -> pl.DataFrame:
    """The players among some `contributions`, as `names.find` takes them."""
    legal = data.league.appearances.select(*PLAYER, "full_name").unique(PLAYER)
    known = rows.select(*PLAYER, name="player").unique(PLAYER).join(legal, on=PLAYER, how="left")
    return known.rename({"player_id": "id"}).sort("name", "id")


def _without_unknown_passes(rows: pl.DataFrame, league: Dataset) -> pl.DataFrame:
    unsure = unidentified_passers(league.shots)
    rows = rows.join(
        passers_known(league), on=TEAM_SEASON, how="left", nulls_equal=True, maintain_order="left"
    )
    rows = rows.join(unsure, on=["provider", "player"], how="left", maintain_order="left")
    # A name that several players share is no player of its own.
    shared = pl.col("by_name").is_not_null() & (pl.col("player_id").n_unique().over("provider", "player") > 1)
    rows = rows.with_columns(shared=shared).remove(
        pl.col("shared") & pl.col("by_name").eq_missing(pl.col("player_id"))
    )
    lacking = rows.filter(~pl.col("complete").fill_null(False))["team"].drop_nulls().unique().sort()
    namesakes = rows.filter("shared")["player"].unique().sort()
    note(
        notice(
            "no_passers",
            not rows["complete"].fill_null(False).all(),
            teams=names.listing(lacking) or "these teams",
        )
    )
    note(notice("shared_passer", len(namesakes), names=names.listing(namesakes)))
    known = pl.when("complete", ~pl.col("shared"))
    return rows.with_columns(known.then(pl.col("key_passes", "assists", "xg_assisted"))).drop(
        "complete", "by_name", "shared"
    )
