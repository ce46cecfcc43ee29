"""From an event reader's actions and line-up changes to the frames of a `Dataset`."""

from concurrent.futures import ThreadPoolExecutor

import polars as pl

from goalmouth.data import line_ups, schema
from goalmouth.data.context import FROM_ALL_ACTIONS, shot_context
from goalmouth.data.schema import Frames

_TYPE = pl.col("type")


def derive(
    actions: pl.DataFrame,
    changes: pl.DataFrame,
    matches: pl.DataFrame,
    *,
    keep_actions: bool,
    look_back: int | None = None,
) -> Frames:
    """The shots with their context and keeper, the appearances, and the matches with their own goals.

    Args:
        actions: One provider's, in order within each match. Those far from any shot may be left out.
            Columns of `schema.SHOTS` that are not among `schema.ACTIONS` are passed on to the shots.
        changes: See `line_ups.CHANGES`.
        matches: Their ids and sides. ``complete`` is false where kinds of event were taken out, and
            ``whole`` where one team's events were.
        keep_actions: Whether the actions are all there, and are to be among the frames.
        look_back: For a provider that marks no possessions or key passes, from how many actions before a
            shot they may be inferred.
    """
    further = [name for name in actions.columns if name in schema.SHOTS and name not in schema.ACTIONS]
    actions = schema.conform(actions, schema.ACTIONS | {name: schema.SHOTS[name] for name in further})
    rows = (actions["type"] == "shot").arg_true()
    shots = _with_opponent(actions[rows], matches).rename({"event_id": "shot_id"})
    # Both are many small Polars steps, each too short to keep more than one core busy.
    with ThreadPoolExecutor(1) as pool:
        deriving = pool.submit(shot_context, actions.drop(further), look_back)
        timeline = line_ups.timeline(changes)
        keepers = _keepers(shots, actions, rows, line_ups.keepers(timeline, shots))
        appearances, context = line_ups.appearances(timeline), deriving.result()
    shots = (
        shots.with_columns(context)
        .with_columns(keepers)
        .with_columns(
            *(pl.when("complete").then(name) for name in FROM_ALL_ACTIONS if name in context),
            pl.when("whole").then("lead"),
            is_goal=pl.col("result") == "success",
        )
    )
    own_goals = (
        _with_opponent(actions.filter(result="own_goal"), matches)
        .with_columns(team_id="opponent_id")
        .group_by("match_id")
        .agg(own_goals=pl.struct(*schema.OWN_GOAL.to_schema()))
    )
    matches = matches.drop("own_goals", strict=False)
    matches = matches.join(own_goals, on="match_id", how="left", maintain_order="left")
    kept_goal = shots.select("match_id", player_id="keeper_id").unique().with_columns(kept_goal=True)
    appearances = appearances.join(kept_goal, on=["match_id", "player_id"], how="left", maintain_order="left")
    actions = actions.drop(further) if keep_actions else schema.conform(None, schema.ACTIONS)
    return {
        "shots": shots.drop("opponent_id"),
        "matches": matches.with_columns(pl.coalesce("own_goals", pl.when("complete").then([]))),
        "appearances": appearances.with_columns(
            provider=pl.lit(matches["provider"].first(), schema.TEXT),
            in_goal=pl.coalesce("kept_goal", "in_goal"),
        ),
        "actions": with_possessions(actions) if look_back else actions,
    }


def _with_opponent(actions: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    sides = matches.select("match_id", "home_id", "away_id", "whole", "complete")
    team = pl.col("team_id")
    return actions.join(sides, on="match_id", how="left", maintain_order="left").with_columns(
        opponent_id=pl.when(team == pl.col("home_id"))
        .then("away_id")
        .when(team == pl.col("away_id"))
        .then("home_id")
    )


def _keepers(
    shots: pl.DataFrame, actions: pl.DataFrame, rows: pl.Series, listed: pl.DataFrame
) -> pl.DataFrame:
    """Whoever tried to save each shot, or else the keeper whom the line-ups put on the pitch."""
    after = actions.select("match_id", "team_id", "type", "player_id", "player").shift(-1)[rows]
    saves = (_TYPE == "keeper_save") & pl.col("player_id").is_not_null()
    saves &= (pl.col("match_id") == shots["match_id"]) & (pl.col("team_id") != shots["team_id"])
    return after.select(
        keeper_id=pl.when(saves).then("player_id").otherwise(listed["keeper_id"]),
        keeper=pl.when(saves).then("player").otherwise(listed["keeper"]),
    )


def with_possessions(actions: pl.DataFrame) -> pl.DataFrame:
    """A possession starts with each period and restart, and when the other team has the ball in control."""
    in_control = pl.when(_TYPE.is_in(schema.IN_CONTROL)).then("team_id")
    turnover = in_control != in_control.forward_fill().shift().over("match_id", "period")
    restart = _TYPE.is_in(schema.RESTARTS) | (pl.col("shot_type") != "open_play")
    starts = turnover | restart | pl.col("period").is_first_distinct().over("match_id")
    return actions.with_columns(possession=starts.fill_null(False)).with_columns(
        pl.col("possession").cum_sum().over("match_id").cast(schema.ACTIONS["possession"])
    )
