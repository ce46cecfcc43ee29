import polars as pl
import pytest
from polars import col
from polars.testing import assert_frame_equal

import goalmouth as gm
from goalmouth.data import schema
from goalmouth.data.context import shot_context

HALF = ("match_id", "period")
TYPE = col("type")


@pytest.fixture(scope="module", params=[0, 1, 2])
def league(request):
    return gm.demo(request.param, teams=8, actions=True)


def with_next(actions):
    """Each action beside the next of its half, whose place is turned to this action's side."""
    pairs = actions.with_columns(pl.all().shift(-1).over(HALF).name.prefix("next_")).drop_nulls("next_type")
    ours = col("team_id") == col("next_team_id")
    return pairs.with_columns(
        ours=ours,
        next_x=pl.when(ours).then("next_x").otherwise(105 - col("next_x")),
        next_y=pl.when(ours).then("next_y").otherwise(68 - col("next_y")),
    )


def always(frame, fact):
    assert frame.height
    assert frame.filter(~fact.fill_null(False)).is_empty()


def test_actions_change_nothing_else_and_follow_from_the_seed():
    plain, played, again = (gm.demo(3, teams=3, actions=wanted) for wanted in (False, True, True))
    assert plain.actions.is_empty()
    for name in ("shots", "matches", "appearances"):
        assert_frame_equal(plain.frames[name], played.frames[name])
    assert_frame_equal(played.actions, again.actions)
    assert played.actions.schema == pl.Schema(schema.ACTIONS)
    assert played.actions["provider"].unique().to_list() == ["simulated"]


def test_matches_are_whole_and_in_order(league):
    actions = league.actions
    always(actions.group_by("match_id").len(), col("len").is_between(1200, 1800))
    assert actions["event_id"].is_unique().all()
    always(actions, col("x").is_between(0, 105) & col("y").is_between(0, 68))
    halves = actions.group_by(HALF).agg(pl.first("type", "time_seconds"), last=pl.last("time_seconds"))
    always(halves, (TYPE == "kick_off") & (col("time_seconds") < 1e-6) & (col("last") > 45 * 60))
    pairs = with_next(actions)
    always(pairs, col("time_seconds") + col("duration") <= col("next_time_seconds") + 1e-6)
    always(pairs, (col("next_possession") - col("possession")).is_in([0, 1]))


@pytest.mark.parametrize(
    ("kind", "fewest", "most"),
    [
        *(("pass", 700, 1100), ("carry", 250, 800), ("throw_in", 25, 55), ("corner", 6, 14)),
        *(("goal_kick", 10, 25), ("foul", 15, 32), ("tackle", 15, 45), ("interception", 15, 50)),
        *(("clearance", 20, 60), ("recovery", 50, 130), ("keeper_save", 3, 9)),
    ],
)
def test_a_match_has_about_as_many_of_each_action_as_a_real_one(league, kind, fewest, most):
    assert fewest <= league.actions.filter(type=kind).height / league.matches.height <= most


def test_the_ball_goes_on_from_where_it_was_left(league):
    pairs = with_next(league.actions)
    placed = col("next_type").is_in(["corner", "goal_kick", "kick_off"]) | (
        col("next_shot_type") != "open_play"
    ).fill_null(False)
    rebound = col("next_event_id").is_in(league.shots.filter("rebound")["shot_id"].implode())
    gap = sum((pl.coalesce(f"end_{axis}", axis) - col(f"next_{axis}")).abs() for axis in "xy")
    always(pairs.filter(~placed, ~rebound), gap < 1e-6)
    same_player = col("player_id") == col("next_player_id")
    always(pairs.filter(TYPE.is_in(schema.PASSES), result="success"), col("ours") & ~same_player)
    always(pairs.filter(TYPE.is_in(schema.PASSES), result="fail"), ~col("ours"))
    moved = league.actions.filter(TYPE.is_in(schema.PASSES))
    speed = ((col("end_x") - col("x")) ** 2 + (col("end_y") - col("y")) ** 2).sqrt() / col("duration")
    assert moved.select((speed > 35).mean()).item() < 0.02


def test_restarts_have_their_causes(league):
    pairs = with_next(league.actions)
    scored = ((TYPE == "shot") & (col("result") == "success")) | (col("result") == "own_goal")
    always(pairs, scored == (col("next_type") == "kick_off"))
    always(pairs.filter(scored), col("ours") == (col("result") == "own_goal"))
    awarded = (col("next_type") == "free_kick") | col("next_shot_type").is_in(["free_kick", "penalty"])
    always(pairs.filter(awarded), (TYPE == "foul_won") & col("ours"))
    always(pairs.filter(next_type="foul_won"), (TYPE == "foul") & ~col("ours"))
    in_area = (col("x") >= 88.5) & ((col("y") - 34).abs() <= 20.16)
    always(pairs.filter(type="foul_won"), in_area == col("next_shot_type").eq_missing("penalty"))
    always(pairs.filter(next_type="throw_in"), col("end_y").is_in([0.0, 68.0]) & ~col("ours"))
    always(pairs.filter(next_type="goal_kick"), (col("end_x") == 105) & ~col("ours"))
    always(pairs.filter(next_type="corner"), ~col("ours"))


def test_every_shot_and_own_goal_is_an_action(league):
    shared = [
        "match_id",
        "period",
        "minute",
        "second",
        "team_id",
        "player_id",
        "x",
        "y",
        "end_x",
        "shot_type",
    ]
    struck = league.actions.filter(type="shot")
    assert_frame_equal(
        struck.select(*shared, shot_id="event_id", is_goal=col("result") == "success"),
        league.shots.select(*shared, "shot_id", "is_goal"),
    )
    own_goals = league.matches["own_goals"].explode().drop_nulls().struct.unnest().select("player", "minute")
    assert sorted(league.actions.filter(result="own_goal").select("player", "minute").rows()) == sorted(
        own_goals.rows()
    )
    saves = with_next(league.actions).filter(type="shot", next_type="keeper_save")
    saved = league.shots.filter(outcome="saved")
    assert saves.select("event_id", "next_player_id").rows() == saved.select("shot_id", "keeper_id").rows()


def test_the_context_derived_from_the_actions_is_the_shots_own(league):
    derived, shots = shot_context(league.actions, None), league.shots
    exact = [
        "lead",
        "assisted",
        "assist_player_id",
        "assist_type",
        "assist_height",
        "assist_x",
        "assist_end_y",
    ]
    assert_frame_equal(derived.select(exact), shots.select(exact))
    # A shot that comes just after another has no time for all of its move.
    for name in ("assist_seconds", "carry_seconds"):
        assert ((derived[name] - shots[name]).abs() < 1e-3).mean() > 0.95


def test_players_act_while_on_the_pitch_and_near_their_positions(league):
    first_half = col("time_seconds").filter(col("period") == 1).max().over("match_id")
    played = (col("time_seconds") + (col("period") - 1) * first_half) / 60
    actions = league.actions.with_columns(at=played, shirt=col("player_id").str.slice(1).cast(int))
    spans = actions.group_by("match_id", "team_id", "player_id", "shirt").agg(
        on=pl.min("at"), off=pl.max("at")
    )
    spans = spans.join(league.appearances, on=["match_id", "team_id", "player_id"], how="left")
    always(spans, col("off") - col("on") <= col("minutes") + 0.2)
    always(spans.filter(col("shirt") > 11), col("on") > 56)
    place = {shirt: (x, y) for shirt, x, y in actions.group_by("shirt").agg(pl.mean("x", "y")).rows()}
    assert place[1][0] < 15 < place[4][0] < place[6][0] < place[10][0] < place[9][0]
    assert place[2][1] < 20 < 48 < place[3][1]


def test_better_teams_complete_more_passes(league):
    passes = (
        league.actions.filter(type="pass").group_by("team_id").agg(rate=(col("result") == "success").mean())
    )
    rate = dict(passes.rows())
    assert 0.92 > rate["A"] > rate["D"] > rate["H"] > 0.7
