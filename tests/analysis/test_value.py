from dataclasses import replace

import polars as pl
import pytest

import goalmouth as gm
from goalmouth.analysis.notes import collecting
from goalmouth.analysis.value import SUMS

TYPE, TIME = pl.col("type"), pl.col("time_seconds")


@pytest.fixture(scope="module")
def league():
    return gm.score(gm.demo(teams=4, actions=True))


@pytest.fixture(scope="module")
def by_action(league):
    return gm.value(league, "action")


def test_every_action_has_a_row_with_the_columns_that_scripts_rely_on(league, by_action):
    promised = "match_id event_id team player type x y end_x end_y p_score p_concede value"
    assert set(promised.split()) <= set(by_action.columns)
    assert by_action["event_id"].equals(league.actions["event_id"])
    assert by_action.select(pl.col("p_score", "p_concede", "value").is_finite().all()).row(0) == (True,) * 3


@pytest.mark.parametrize("by", ["player", "team"])
@pytest.mark.parametrize("split", [(), "venue", ["match_id", "team"]])
def test_the_totals_are_those_of_the_actions(league, by_action, by, split):
    table = gm.value(league, by, split=split)
    assert table.select(pl.sum(*SUMS)).row(0) == pytest.approx(by_action.select(pl.sum(*SUMS)).row(0))
    assert table["actions"].sum() == by_action.height
    assert (table["value_per_90"] * table["minutes"] / 90).to_list() == pytest.approx(
        table["value"].to_list()
    )


def test_the_finish_is_goals_less_xg(league):
    assert gm.value(league, "team")["finish"].sum() == pytest.approx(
        league.shots["is_goal"].sum() - league.shots["xg"].sum()
    )


def test_a_filter_changes_nobodys_value(league):
    everyone, teams = gm.value(league), gm.value(league, "team")
    unscored = gm.demo(teams=4, actions=True)
    for table in (
        gm.value(league, player="Player A9"),
        gm.value(gm.score(unscored.filter(player="Player A9"))),
    ):
        assert table["value"].to_list() == pytest.approx(
            everyone.filter(name="Player A9")["value"].to_list(), abs=1e-4
        )
    ours = teams.filter(team="Team B")
    for table in (gm.value(league, "team", team="Team B"), gm.value(unscored.filter(team="Team B"), "team")):
        assert table.select("value", "value_against").row(0) == pytest.approx(
            ours.select("value", "value_against").row(0), abs=1e-4
        )
    against = gm.value(league.filter(team="Team B", side="against"), "team")
    assert against["value"].sum() == pytest.approx(ours["value_against"].item(), abs=1e-4)
    at_home = gm.value(league, "team", split="venue").filter(venue="home")
    assert gm.value(league.filter(venue="home"), "team")["value"].to_list() == pytest.approx(
        at_home["value"].to_list()
    )


def test_players_has_the_same_value_or_says_why_not(league):
    table = gm.players(league).join(gm.value(league), left_on="id", right_on="player_id")
    assert table["value"].to_list() == pytest.approx(table["value_right"].to_list())
    for data, options, reason in (
        (gm.demo(teams=4), {}, "only shots"),
        (league, {"split": "situation"}, "split by 'situation'"),
        (league.filter(body_part="head"), {}, "no filter of shots"),
    ):
        with collecting() as notes:
            assert gm.players(data, **options)["value"].count() == 0
        assert any(reason in str(each) for each in notes)


def test_the_open_model_uses_no_xg_that_came_from_statsbombs_data(league):
    opened = gm.score(league, model="open")
    assert gm.value(league, "action", model="open")["xg"].sum() == pytest.approx(opened.shots["xg"].sum())
    assert gm.value(opened, "action").equals(gm.value(league, "action", model="open"))


def test_shots_are_found_without_event_ids(league, by_action):
    nameless = replace(league, actions=league.actions.with_columns(event_id=pl.lit(None, pl.String)))
    assert gm.value(nameless, "action")["value"].equals(by_action["value"])


CUTS = {
    "too few actions": (TYPE == "shot").reverse().cast(int).rolling_max(8, min_samples=1).reverse() > 0,
    "one team's actions": pl.col("team_id") == pl.first("team_id").over("match_id"),
    "a half missing": pl.col("period") == 1,
    "cut short": (pl.col("period") == 1) | (TIME < 2100),
    "minutes with no action": (pl.col("period") == 1) | ~TIME.is_between(600, 1600),
    "no shots": TYPE != "shot",
    "no failed passes": (TYPE != "pass") | (pl.col("result") == "success"),
    "no defensive actions": TYPE.is_in(["pass", "carry", "shot", "throw_in"]),
    "jumping|too few": pl.int_range(pl.len()).shuffle(0) % 5 < 3,
}


@pytest.mark.parametrize("reason", CUTS)
def test_play_with_events_cut_out_is_refused(league, reason):
    with pytest.raises(gm.GoalmouthError, match=f"cut out of 12 of 12 matches: .*({reason})"):
        gm.value(replace(league, actions=league.actions.filter(CUTS[reason])))


def test_a_missing_player_or_half_of_extra_time_is_refused(league):
    one = league.filter(match=1)
    keeper = one.appearances.filter("in_goal")["player_id"][0]
    fourth = one.actions.filter(TIME < 900, period=2).with_columns(period=pl.lit(4, pl.Int8))
    for actions, reason in (
        (one.actions.remove(player_id=keeper), "a player's"),
        (one.actions.vstack(fourth), "a half"),
    ):
        with pytest.raises(gm.GoalmouthError, match=reason):
            gm.value(replace(one, actions=actions))


def test_one_match_in_two_of_a_providers_layouts_counts_once(real_data):
    files = [
        real_data / "wild-files" / name
        for name in ("whoscored_match_centre.json", "soccerdata_whoscored.csv")
    ]
    assert len(gm.read(files)) == 29
    assert gm.value(files, "team")["value"].equals(gm.value(files[0], "team")["value"])


def test_a_table_whose_order_is_lost_gives_no_actions(real_data):
    rows = pl.read_csv(real_data / "wild-files/soccerdata_whoscored.csv", infer_schema=False)
    for changed in (rows.sort("team", maintain_order=True), rows.reverse()):
        data = gm.read(changed, actions=True)
        assert (len(data), data.actions.height) == (29, 0)
        assert any("order is lost" in each for each in data.notices)


def test_one_cut_match_among_many_is_left_out_with_its_minutes(league):
    cut = replace(league, actions=league.actions.remove(match_id="3", period=2))
    with collecting() as notes:
        table = gm.value(cut)
    rest = gm.value(league.only_matches(league.matches.remove(match_id="3")))
    assert table["minutes"].to_list() == rest["minutes"].to_list()
    assert any("leaves out 1 match" in str(each) for each in notes)
    players = gm.players(cut).join(
        league.appearances.filter(match_id="3"), left_on="id", right_on="player_id"
    )
    assert players["value"].count() == 0 < gm.players(cut)["value"].count()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sort": "name"}, "sort cannot"),
        ({"by": "action", "split": "season"}, "not for single actions"),
        ({"by": "team", "player": "Player A9"}, "all its players"),
        ({"min_minutes": 9000}, "The most are"),
        ({"model": "best"}, "default, open and xt"),
    ],
)
def test_a_wrong_option_is_refused(league, options, message):
    with pytest.raises(gm.GoalmouthError, match=message):
        gm.value(league, **options)


def test_real_files_with_only_the_events_near_shots_are_refused(real_data):
    with pytest.raises(gm.GoalmouthError, match="cut out of 36 of 36"):
        gm.value(gm.read(real_data / "statsbomb", competition=49, actions=True))
    with pytest.raises(gm.GoalmouthError, match="only shots"):
        gm.value(real_data / "saved-files/statsbombpy_shots.csv")


@pytest.mark.parametrize("model", ["default", "open"])
@pytest.mark.parametrize(
    "name", ["whoscored_match_centre.json", "soccerdata_whoscored.csv", "wyscout_v3.json"]
)
def test_other_providers_matches_are_valued(real_data, name, model):
    data = gm.read(real_data / "wild-files" / name, actions=True)
    table = gm.value(data, "action", model=model)
    assert table["xg"].count() == len(data)
    assert 0.004 < table.filter(type="pass", result="success")["p_score"].mean() < 0.02
    assert table.filter(TYPE.cast(str).str.starts_with("keeper"))["value"].abs().max() < 0.2


def test_the_default_beats_the_grid_on_a_competition_that_neither_saw(real_data):
    euro = gm.read(real_data / "statsbomb", competition=53, season=106, actions=True)
    default, grid = gm.compare_value(euro, ["default", "xt"]).iter_rows(named=True)
    assert default["matches"] == 31
    assert grid["log_loss_low"] > 0
    cut_backs = gm.value(euro, "action").filter(euro.actions["cut_back"], result="success")
    assert (cut_backs["value"] > 0).mean() > 0.85


def test_a_players_value_names_nobody_else_as_lacking_minutes(caplog):
    play = gm.demo(teams=4, actions=True)
    play = replace(play, appearances=play.appearances.filter(pl.col("player") != "Player B4"))
    gm.value(play, player="Player A9")
    assert "Player B4" not in caplog.text
    gm.value(play)
    assert "Player B4" in caplog.text
