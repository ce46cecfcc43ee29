import json
from collections import Counter, defaultdict
from dataclasses import replace
from typing import TypedDict

import msgspec
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.stats import percentileofscore

import goalmouth as gm
from goalmouth.analysis.contributions import TOTALS
from goalmouth.analysis.exposure import OF_A_SIDE
from goalmouth.data.dataset import as_list


class Event(TypedDict, total=False):
    id: str
    period: int
    possession: int
    type: dict
    team: dict
    player: dict
    shot: dict


@pytest.fixture(scope="module")
def wsl(real_data):
    return gm.players(
        gm.score(real_data / "statsbomb", competition=37, season=90, actions=True, model="provider")
    )


@pytest.fixture(scope="module")
def played():
    return gm.score(gm.demo(teams=6, actions=True), model="provider")


@pytest.fixture(scope="module")
def no_line_ups(league):
    return replace(league, appearances=league.appearances.clear())


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Chloe Kelly", ("winger", 54, 11, 8.0129)),
        ("Katie McCabe", ("full_back", 53, 11, 6.9314)),
        ("Vivianne Miedema", ("forward", 23, 5, 3.9443)),
    ],
)
def test_chances_created_in_the_wsl(wsl, name, expected):
    row = wsl.filter(name=name).select("position", "key_passes", "assists", "xg_assisted").row(0)
    assert row == pytest.approx(expected, abs=1e-4)


def test_chains_agree_with_a_plain_count_of_the_files(wsl, real_data):
    chain, buildup, root = Counter(), Counter(), real_data / "statsbomb"
    files = (
        root / f"events/{each['match_id']}.json"
        for each in json.loads((root / "matches/37/90.json").read_bytes())
    )
    for path in (path for path in files if path.exists()):
        touched, passers = defaultdict(set), {}
        for event in msgspec.json.decode(path.read_bytes(), type=list[Event]):
            if event["type"]["name"] not in ("Pass", "Carry", "Dribble", "Shot"):
                continue
            involved = touched[event["period"], event["possession"], event["team"]["id"]]
            involved.add(player := str(event["player"]["id"]))
            passers[event["id"]] = player
            if (shot := event.get("shot")) and shot["type"]["name"] != "Penalty":
                last = {player, passers.get(shot.get("key_pass_id"), player)}
                chain.update(dict.fromkeys(involved | last, shot["statsbomb_xg"]))
                buildup.update(dict.fromkeys(involved - last, shot["statsbomb_xg"]))
    assert set(chain) <= set(wsl["id"])
    assert wsl["xg_chain"].to_list() == pytest.approx([chain[key] for key in wsl["id"]], abs=1e-9)
    assert wsl["xg_buildup"].to_list() == pytest.approx([buildup[key] for key in wsl["id"]], abs=1e-9)


def test_everyone_who_played_has_a_row_and_a_position(played):
    table = gm.players(played)
    assert set(table["id"]) == set(played.appearances["player_id"])
    assert set(table.filter(position="keeper")["shots"]) == {0}
    assert table["position"].null_count() == 0
    assert table["xg_buildup"].sum() > 0
    assert table["xg"].sum() == pytest.approx(played.shots["xg"].sum())


@pytest.mark.parametrize("split", ["situation", "game_state", "venue", ["season", "team", "flank"]])
def test_splits_add_up_to_their_totals(played, split):
    summed = gm.players(played, split=split).group_by("id").agg(pl.sum(*TOTALS))
    whole = gm.players(played).select("id", *TOTALS).join(summed, on="id", how="left", suffix=" summed")
    # Possession value has no such parts as a shot's situation.
    for name in TOTALS if set(as_list(split)) <= set(OF_A_SIDE) else set(TOTALS) - {"value"}:
        assert whole[f"{name} summed"].fill_null(0).to_list() == pytest.approx(whole[name].to_list())


def test_a_figure_that_no_peer_has_ranks_nobody(league):
    keepers = gm.players(league, position="keeper", peer_minutes=1)
    assert (keepers["goals"].sum(), keepers["goals_percentile"].count()) == (0, 0)
    assert keepers["peers"].min() >= 5


def test_percentiles_are_among_regulars_of_the_same_position(league):
    table = gm.players(league, position="striker", peer_minutes=600)
    regulars = table.filter(pl.col("minutes") >= 600)
    rates = 90 * regulars["npxg"] / regulars["minutes"]
    assert regulars["npxg_percentile"].to_list() == pytest.approx(percentileofscore(rates, rates, "mean"))
    assert table["npxg_percentile"].count() == regulars.height == regulars["peers"][0] < table.height


@pytest.mark.parametrize("chosen", [{"team": "Team B"}, {"player": "Player B9"}])
def test_choosing_players_changes_no_figure(played, chosen):
    some = gm.players(played, **chosen)
    assert_frame_equal(some, gm.players(played).filter(pl.col("id").is_in(some["id"].implode())))
    assert_frame_equal(some, gm.players(played.filter(**chosen)))


def test_a_file_is_read_with_its_actions(played, tmp_path):
    gm.write(played, tmp_path / "league.parquet")
    assert gm.players(tmp_path / "league.parquet")["xg_chain"].null_count() == 0


def test_figures_that_the_source_cannot_support_are_empty_and_say_why(no_line_ups, caplog):
    shots = no_line_ups.shots.with_columns(pl.when(False).then(pl.col("^assist.*$")))
    table = gm.players(replace(no_line_ups, shots=shots))
    empty = ["minutes", "key_passes", "xg_assisted", "xg_chain", "xg_buildup", "xg_per_90", "xg_percentile"]
    assert set(table.select(empty).count().row(0)) == {0}
    for reason in ("lacks their passers", "matches with no actions", "no line-ups"):
        assert reason in caplog.text


def test_wyscout_has_chains_only_where_its_files_are_whole(real_data, caplog):
    cut = gm.players(real_data / "wyscout/events_European_Championship.json")
    assert (cut["xg_chain"].count(), cut["xg_assisted"].null_count()) == (0, 0)
    assert "51 matches whose files keep only the events near shots" in caplog.text
    whole = gm.players(real_data / "wyscout/events_World_Cup.json")
    assert whole["xg_chain"].null_count() == 0
    assert whole.filter(name="Marcelo")["position"].item() == "defender"


def test_minutes_can_come_from_a_sheet_as_people_save_it(no_line_ups, tmp_path, caplog):
    path = tmp_path / "minutes.csv"
    path.write_text("Squad list\n\nPlayer;Pos;Mins\nPLAYER a9;GK;1.800\n;;\nPlayer B9;MF;450\nNobody;FW;90\n")
    table = gm.players(no_line_ups, minutes=path, min_minutes=1)
    assert sorted(table.select("name", "position", "minutes").rows()) == [
        ("Player A9", "keeper", 1800),
        ("Player B9", "midfielder", 450),
    ]
    assert "Left out 1 row of the minutes" in caplog.text


def test_a_total_of_minutes_is_not_shared_among_parts_that_it_does_not_name(no_line_ups):
    options = {"player": "Player A9", "minutes": {"A9": 900}}
    assert gm.players(no_line_ups, split="season", **options)["minutes"].to_list() == [900]
    assert gm.players(no_line_ups, split="venue", **options)["minutes"].to_list() == [None, None]


def test_minutes_by_season_add_up_and_a_missing_season_leaves_the_total_unknown(no_line_ups):
    season = (
        pl.when(pl.col("match_id").cast(int) > 45).then(pl.lit("2031/2032")).otherwise(pl.lit("2030/2031"))
    )
    data = replace(
        no_line_ups,
        **{name: no_line_ups.frames[name].with_columns(season=season) for name in ("shots", "matches")},
    )
    given = pl.DataFrame(
        {
            "player": ["A9", "A9", "B9"],
            "season": ["2030/31", "2031/32", "2030/31"],
            "minutes": [500, 700, 600],
        }
    )
    assert dict(gm.players(data, minutes=given, player=["A9", "B9"]).select("id", "minutes").rows()) == {
        "A9": 1200,
        "B9": None,
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"position": "libero"}, "position cannot be 'libero'"),
        ({"sort": "luck"}, "sort cannot be 'luck'"),
        ({"sort": "xg_chain"}, "cannot support"),
        ({"split": "boots"}, "Cannot group shots by 'boots'"),
        ({"min_minutes": 90}, "--minutes FILE"),
        ({"minutes": {"Nobody": 90}}, "none of its rows fits"),
        ({"minutes": {"A9": "lots"}}, "'lots' is not a number"),
        ({"minutes": {"A9": -5}}, "not a number of minutes"),
        ({"minutes": {"A9": 5, "Player A9": 6}}, "more than one row"),
        ({"minutes": pl.DataFrame({"player": ["A9"]})}, "no column called minutes"),
    ],
)
def test_bad_input_names_its_cause(no_line_ups, options, message):
    with pytest.raises(gm.GoalmouthError, match=message):
        gm.players(no_line_ups, **options)


def test_a_players_form_counts_the_matches_without_a_shot(league):
    form = gm.form(league, player="Player A4", window=3)
    assert form.height == league.appearances.filter(player="Player A4").height > (form["shots"] > 0).sum()
    last = form.tail(3)
    assert form["rolling_xg_per_90"][-1] == pytest.approx(90 * last["xg"].sum() / last["minutes"].sum())
    assert form["xg_assisted"].sum() == pytest.approx(
        league.shots.filter(assist_player="Player A4")["xg"].sum()
    )
    assert_frame_equal(gm.form(league.filter(player="Player A4"), window=3), form)


def test_build_up_is_the_same_where_events_have_no_ids(played):
    bare = replace(
        played,
        shots=played.shots.with_columns(shot_id=pl.lit(None, pl.String)),
        actions=played.actions.with_columns(event_id=pl.lit(None, pl.String)),
    )
    with_ids, without = (gm.players(each).select("id", "xg_chain", "xg_buildup") for each in (played, bare))
    assert with_ids["xg_buildup"].sum() > 0
    assert_frame_equal(with_ids, without)


def test_one_whoscored_match_has_one_build_up_however_it_was_saved(real_data):
    files = ("soccerdata_whoscored.csv", "whoscored_match_centre.json")
    table, page = (gm.players(real_data / "wild-files" / name)["xg_buildup"].sum() for name in files)
    assert table == pytest.approx(page)
    assert page > 0


@pytest.mark.parametrize("options", [{"minutes": {"A9": 900}, "split": "venue"}, {"minutes": {"A9": 0}}])
def test_someone_who_gave_minutes_is_not_told_to_give_them(no_line_ups, options, caplog):
    gm.players(no_line_ups, player="Player A9", **options)
    assert "1 player with no minutes given for the row (Player A9)" in caplog.text
    assert "--minutes FILE" not in caplog.text


def test_a_shot_with_no_player_is_said_to_be_in_no_row(league, caplog):
    shots = league.shots.with_columns(pl.when(pl.int_range(pl.len()) > 0).then(pl.col("player", "player_id")))
    gm.players(replace(league, shots=shots))
    assert "Nobody's row counts 1 shot with no player named." in caplog.text


def test_wyscout_files_that_were_cut_down_are_read_with_a_warning(real_data):
    def sparse(name):
        log = gm.read(real_data / f"wyscout/events_{name}.json").log
        return [each.count for each in log if each.kind == "sparse_events"]

    assert (sparse("European_Championship"), sparse("World_Cup")) == ([51], [])
