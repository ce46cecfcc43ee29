"""Whether a match's actions are all there. Values of some of them would look like those of the whole."""

from dataclasses import replace

import polars as pl

from goalmouth.data import schema
from goalmouth.data.dataset import Dataset
from goalmouth.data.names import counted, listing
from goalmouth.data.notices import notice
from goalmouth.data.schema import MATCH_KEY
from goalmouth.errors import DataError

# Of 3,471 whole StatsBomb and Wyscout matches, only one passes any limit: a listed player has no action.
MIN_ACTIONS_A_MINUTE, MAX_GAP_MINUTES, MIN_HALF_MINUTES = 9, 15, 20
MAX_HALF_SHORTFALL, MIN_TEAM_SHARE, MAX_IDLE_MINUTES = 7, 0.1, 60
JUMP_METRES, MAX_JUMP_SHARE = 15, 0.04
# Other feeds leave out the run between receiving the ball and playing it.
_JOINED_UP, _MAX_JUMP_SHARE_OF_OTHERS = ("statsbomb", "wyscout", "simulated"), 0.16
# Up to this share of matches can be left out, with a notice. More, and the source is refused.
MAX_LEFT_OUT = 0.1

_TYPE, _TIME, _TEAM = pl.col("type"), pl.col("time_seconds"), pl.col("team_id")
_DEFENDING = ("tackle", "duel", "interception", "recovery", "clearance")


def cut_matches(actions: pl.DataFrame) -> pl.DataFrame:
    """The ``provider`` and ``match_id`` of each match that lacks actions, with the ``reason`` to think so."""
    is_pass, period = _TYPE == "pass", pl.col("period")
    same_period = ~schema.starts_match() & (period.diff() == 0)
    step = sum((pl.col(f"end_{axis}") - pl.col(axis).shift(-1)) ** 2 for axis in "xy")
    received = is_pass & (pl.col("result") == "success") & (_TEAM.shift(-1) == _TEAM)
    marked = actions.select(
        *(*MATCH_KEY, "team_id", "period"),
        gap=(_TIME - pl.when(same_period).then(_TIME.shift()).otherwise(0)) / 60,
        jump=pl.when(received).then(step > JUMP_METRES**2),
        first=pl.when(period == 1).then(_TIME / 60),
        second=pl.when(period == 2).then(_TIME / 60),
        shots=_TYPE == "shot",
        completed=received,
        failed=is_pass & (pl.col("result") == "fail"),
        restarts=_TYPE.is_in(["throw_in", "free_kick", "goal_kick"]),
        defending=_TYPE.is_in(_DEFENDING),
    )
    matches = marked.group_by(MATCH_KEY, maintain_order=True).agg(
        pl.col("gap", "first", "second").max().fill_null(0),
        pl.col("shots", "completed", "failed", "restarts", "defending").any(),
        pl.col("jump").mean(),
        pl.max("period"),
        periods=pl.n_unique("period"),
        count=pl.len(),
        share=(_TEAM.drop_nulls().first() == _TEAM).mean().fill_null(1),
    )
    shorter, longer = pl.min_horizontal("first", "second"), pl.max_horizontal("first", "second")
    joined_up = pl.col("provider").is_in(_JOINED_UP)
    most_jumps = pl.when(joined_up).then(MAX_JUMP_SHARE).otherwise(_MAX_JUMP_SHARE_OF_OTHERS)
    reasons = {
        "no times": longer == 0,
        "one team's actions missing": ~pl.col("share").is_between(MIN_TEAM_SHARE, 1 - MIN_TEAM_SHARE),
        "no completed passes": ~pl.col("completed"),
        "too few actions for the time played": pl.col("count") < MIN_ACTIONS_A_MINUTE * (shorter + longer),
        "a half missing or cut short": (shorter < MIN_HALF_MINUTES)
        | (shorter < longer.clip(0, 45) - MAX_HALF_SHORTFALL)
        | (pl.col("periods") < pl.col("period")),
        f"over {MAX_GAP_MINUTES} minutes with no action": pl.col("gap") > MAX_GAP_MINUTES,
        "no shots": ~pl.col("shots"),
        "no failed passes": ~pl.col("failed"),
        "no restarts": ~pl.col("restarts"),
        "no defensive actions": ~pl.col("defending"),
        "a ball that keeps jumping between actions": pl.col("jump") > most_jumps,
    }
    return matches.select(*MATCH_KEY, reason=schema.first_that_fits(reasons, schema.TEXT)).drop_nulls(
        "reason"
    )


def whole_play(data: Dataset) -> Dataset:
    """The matches that have every action, without shoot-outs. A notice names the few that do not."""
    actions = _without_shoot_outs(data.actions)
    if actions.is_empty():
        raise DataError(
            "Value needs every action of a match, and only shots were read. Use whole event files, from "
            "StatsBomb, Wyscout, WhoScored or SPADL, or a kloppy dataset; in Python, read with actions=True. "
            "A table that has lost rows, kloppy's to_df() and Metrica's CSV give only shots."
        )
    acted = actions.select(*MATCH_KEY, "player_id").unique()
    bare = data.matches.join(acted, MATCH_KEY, "anti", maintain_order="left")
    idle = data.appearances.filter(pl.col("minutes") > MAX_IDLE_MINUTES).join(
        acted, acted.columns, "anti", maintain_order="left"
    )
    lacking = {"only shots": bare, "a player's actions missing": idle}
    found = [
        cut_matches(actions),
        *(rows.select(*MATCH_KEY, reason=pl.lit(why)) for why, rows in lacking.items()),
    ]
    cut = pl.concat(found).unique(MATCH_KEY, keep="first", maintain_order=True)
    if cut.is_empty():
        return replace(data, actions=actions)
    kept = data.matches.join(cut, MATCH_KEY, "anti", maintain_order="left")
    by_reason = cut.group_by("reason", maintain_order=True).agg("match_id").iter_rows()
    examples = "; ".join(f"{reason} in {listing(ids)}" for reason, ids in by_reason)
    if cut.height > MAX_LEFT_OUT * data.matches.height:
        raise DataError(
            f"Value needs every action of a match, and events are cut out of {cut.height:,} of "
            f"{counted(data.matches.height, 'match', 'matches')}: {examples}. {_advice(data, kept, cut)}"
        )
    frames = replace(data, actions=actions).only_matches(kept).frames
    return Dataset.of(frames, [*data.log, *notice("cut_matches", cut.height, matches=examples)], data.model)


def _without_shoot_outs(actions: pl.DataFrame) -> pl.DataFrame:
    """Slices share the table's memory, where a filter would copy it all."""
    runs = actions["period"].ne_missing(schema.SHOOT_OUT_PERIOD).rle().struct.unnest()
    kept = runs.with_columns(start=pl.col("len").cum_sum() - pl.col("len")).filter("value")
    return pl.concat([actions.clear(), *(actions.slice(*run) for run in kept.select("start", "len").rows())])


def _advice(data: Dataset, kept: pl.DataFrame, cut: pl.DataFrame) -> str:
    if kept.is_empty():
        return "Use the whole event files."
    season = ["competition", "season"]
    whole = kept.join(data.matches.join(cut, MATCH_KEY), season, "anti").select(season).drop_nulls()
    if whole.is_empty():
        return f"Choose whole ones with --match: {listing(kept['match_id'])}."
    seasons = whole.select(pl.concat_str(season, separator=" ")).to_series().unique().sort()
    return f"Choose a whole season with --competition and --season: {listing(seasons)}."
