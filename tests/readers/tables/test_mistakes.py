"""Ordinary oddities of sheets that people keep. All the data is made up."""

import datetime

import polars as pl
import pytest
import xlsxwriter

import goalmouth as gm
from goalmouth.analysis.inputs import scored
from goalmouth.errors import ReadError
from goalmouth.readers.tables.dates import dates


def kinds(data):
    return {each.kind: each for each in data.log}


@pytest.fixture(scope="module")
def league():
    return gm.demo(teams=6, rounds=1)


@pytest.mark.parametrize(("marks", "goals"), [("✓xX", [True, False, False]), ("x  ", [True, False, False])])
def test_an_x_is_a_miss_beside_a_tick_and_a_goal_beside_blanks(table, marks, goals):
    rows = "".join(f"9{at},30,{mark}\n" for at, mark in enumerate(marks))
    assert table("x,y,goal\n" + rows).shots["is_goal"].to_list() == goals


@pytest.mark.parametrize(
    ("header", "rows", "kept"),
    [
        ("id,player", ["1,Ann", "2,Bo", "1,Ann"], 2),
        ("minute,player", ["5,Ann", "9,Bo", "30,Cy", "5,Ann", "9,Bo"], 3),
        ("minute,player", ["5,Ann", "5,Ann", "9,Bo"], 3),
        ("team,player", ["Red,Ann"] * 5 + ["Red,Bo"], 6),
        ("team,player", [f"Red,{name}" for name in "ABCDABCD"], 4),
    ],
)
def test_repeated_rows_count_once_and_look_alikes_stay(table, header, rows, kept):
    assert len(table(f"{header},x,y\n" + "".join(f"{row},90,30\n" for row in rows))) == kept


def test_a_scored_frame_keeps_an_xg_for_each_repeated_row():
    frame = pl.DataFrame({"id": [1, 2, 1], "x": [90, 80, 90], "y": 30})
    assert gm.score(frame, pitch="metres")["xg"].null_count() == 0
    assert len(gm.read(frame, pitch="metres")) == 2


def test_cumulative_exports_and_a_sheet_of_all_matches_count_each_shot_once(league, tmp_path):
    shots = league.shots.select("team", "player", "x", "y", "is_goal")
    for week in (1, 2, 3):
        shots.head(80 * week).write_csv(tmp_path / f"week {week}.csv")
    assert len(gm.read(tmp_path)) == 240
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        for name, rows in (("All", shots.head(160)), ("First", shots.head(80)), ("Second", shots[80:160])):
            rows.write_excel(book, name)
    assert len(gm.read(tmp_path / "book.xlsx")) == 160


def test_a_sheet_that_is_not_read_is_named(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        pl.DataFrame({"x": [90], "y": [30]}).write_excel(book, "One")
        pl.DataFrame({"X co-ordinates": [91], "Y co-ordinates": [30]}).write_excel(book, "Two")
        book.add_worksheet("Three").write_row(0, 0, ["Red", 92, 30])
    data = gm.read(tmp_path / "book.xlsx", pitch="metres")
    assert data.shots["x"].to_list() == [90, 91]
    assert kinds(data)["other_tables"].details["names"].endswith("sheet Three")


def test_our_own_output_in_the_folder_is_not_counted_again(league, tmp_path):
    for (match,), shots in league.shots.group_by("match_id"):
        opta = shots.select("team", "player", "minute", "is_goal", x=pl.col("x") / 1.05, y=pl.col("y") / 0.68)
        opta.write_csv(tmp_path / f"match {match}.csv")
    scored = gm.score(tmp_path)
    gm.write(scored, tmp_path / "all.csv")
    gm.write(gm.ranked_shots(scored), tmp_path / "ranked.csv")
    gm.write(gm.finishing(scored), tmp_path / "finishing.csv")
    assert gm.read(tmp_path).shots["x"].equals(scored.shots["x"])
    assert gm.read(tmp_path / "ranked.csv").shots["x"].sum() == pytest.approx(scored.shots["x"].sum())


@pytest.mark.parametrize("dated", [True, False])
def test_one_match_from_two_providers_counts_once(league, dated):
    theirs = league.shots.join(league.matches.select("match_id", "date"), on="match_id").select(
        *["date"] * dated,
        match=pl.lit("g") + pl.col("match_id"),
        team=pl.col("team").str.replace("Team", "FC"),
        minute=pl.col("minute") + 1,
        x=(pl.col("x") - 1.5).round(),
        y=pl.col("y").round(),
        goal="is_goal",
    )
    data = gm.read(league.filter(match=list(range(1, 11))), theirs, pitch="metres")
    assert (len(data), data.matches.height, kinds(data)["same_match"].count) == (len(league), 15, 10)


@pytest.mark.parametrize(
    ("rows", "shots"),
    [
        ("Good,Ann,92,30\nAverage,Bo,88,30\nPoor,Cy,80,30\nAverage,Di,95,30", 4),
        ("Reds,Ann,90,30\nReds,Bo,80,40\nReds Total,,170,70\nMean,,85,35", 2),
        ("Total Football,Ann,90,30\nReds,Sum,80,40", 2),
    ],
)
def test_a_total_is_told_from_a_label_by_the_rest_of_its_row(table, rows, shots):
    assert len(table("team,player,x,y\n" + rows)) == shots


@pytest.mark.parametrize(
    ("columns", "cells", "body_part", "shot_type"),
    [
        ("foot,shot type", "right,header", "head", None),
        ("Set piece,Foot/Head", "Penalty,Foot", "foot", "penalty"),
        ("How,notes", "Right footed shot,penalty", "right_foot", "penalty"),
        ("player,What", "Ann (pen),Header - volley", "head", "penalty"),
        ("pass body part,flank", "Head,Left", None, None),
    ],
)
def test_a_column_is_used_for_what_it_says_whatever_it_is_called(table, columns, cells, body_part, shot_type):
    shots = table(f"x,y,{columns}\n95,35,{cells}").shots
    assert shots.select("body_part", "shot_type").row(0) == (body_part, shot_type)


def test_a_playing_position_is_not_a_place(table):
    shots = table("position,start location x,start location y\nRight Wing,90,30").shots
    assert shots.select("position", "x").row(0) == ("winger", 90)


def test_a_column_that_only_goals_have_is_not_used(table):
    rows = "".join(f"{80 + at},30,{'goal,Header' if at < 3 else 'miss,'}\n" for at in range(20))
    data = table("x,y,result,kind of finish\n" + rows)
    assert (data.shots["body_part"].count(), kinds(data)["stated_for_goals"].count) == (0, 3)


def test_outcomes_and_events_are_found_by_their_labels(table):
    data = table("a,b,x,y\nShot,Goal,95,30\nPass,,20,9\nLob forward,,40,9\nShot,Wide,85,30\nCorner,,105,0")
    assert (data.shots["is_goal"].to_list(), kinds(data)["not_a_shot"].count) == ([True, False], 3)


def test_every_unknown_label_is_named_at_once(table):
    with pytest.raises(ReadError, match=r"'kanske'.*'Mål', 'Bom'.*'Knä'"):
        table("x,y,result,body,penalty\n90,30,Mål,Knä,kanske\n80,30,Bom,Head,no")


def test_spellings_of_a_name_are_one_name_across_files(tmp_path):
    (tmp_path / "a.csv").write_text("team,x,y\nAtlético,90,30\nSt. Pauli,91,30\nAtletico,92,30", "utf-8")
    (tmp_path / "b.csv").write_text("team,x,y\nST PAULI,80,30\nReds,81,30\nATLETICO,82,30", "utf-8")
    assert gm.read(tmp_path, pitch="metres").shots["team_id"].n_unique() == 3


def test_namesakes_that_were_joined_are_pointed_out(table):
    data = table("match,team,player,x,y\n1,Reds,Smith,90,30\n2,Greens,Smith,90,31")
    assert kinds(data)["namesakes"].details["names"] == "Smith"


@pytest.mark.parametrize("row", ["Reds,Own Goal,102,34", "Reds,Cy (OG),102,34", "Blues,Cy,3,34"])
def test_an_own_goal_is_nobodys_shot_and_the_credited_team_is_named(table, row):
    misses = "".join(f"1,{team},Ann,{90 + at},30,miss\n" for at, team in enumerate(["Reds", "Blues"] * 3))
    data = table(f"match,team,player,x,y,result\n{misses}1,{row},goal")
    assert (len(data), kinds(data)["own_goals_credited"].details["teams"]) == (6, "Reds in match 1")


@pytest.mark.parametrize(("minutes", "kicks"), [([121] * 3, 3), ([92, 93, 94, 95], 4), ([20, 88, 91], 0)])
def test_a_shoot_out_is_a_run_of_penalties_at_the_end(table, minutes, kicks):
    rows = "".join(f"1,{minute},P{at},94,34,penalty\n" for at, minute in enumerate(minutes))
    assert (
        table("match,minute,player,x,y,situation\n1,80,A,90,30,open play\n" + rows).shoot_outs.height == kicks
    )


def test_penalties_are_found_on_the_spot_and_otherwise_the_result_says_so(league):
    plain = league.shots.select(pl.col("x", "y").round(2), "is_goal")
    penalties = league.shots["shot_type"] == "penalty"
    assert penalties.sum() > 1
    assert gm.read(plain).shots["shot_type"].eq_missing("penalty").equals(penalties)
    assert "penalties_unmarked" in kinds(gm.read(plain.filter(~penalties)))


def test_a_grid_of_places_has_no_penalty():
    grid = pl.DataFrame([{"x": x / 2, "y": y / 2} for x in range(170, 206) for y in range(50, 86)])
    assert gm.score(grid, pitch="metres").filter(x=94, y=34)["xg"].item() < 0.4


def test_added_time_belongs_to_its_half(table):
    shots = table("minute,x,y\n45+3,92,30\n46,80,30\n90+1,85,30").shots
    assert shots.select("period", "minute").rows() == [(1, 48), (2, 46), (2, 91)]


@pytest.mark.parametrize(
    "text", ["Sat 23 Mar 2024", "23rd March 2024", "March 23, 2024 7:45 PM", "23.03.2024", "3/23/24", "45374"]
)
def test_dates_are_read_however_they_are_spelt(text):
    assert dates(pl.Series([text])).item() == datetime.date(2024, 3, 23)


@pytest.mark.parametrize("texts", [["24-03-23", "24-04-06"], ["01/02/2024"], ["23 March"], ["Round 3"]])
def test_a_date_that_is_ambiguous_or_incomplete_is_unknown(texts):
    assert dates(pl.Series(texts)) is None


def test_a_quote_inside_a_cell_is_only_a_quote(table):
    assert len(table('x,y,notes\n90,30,6" wide\n91,30,\n92,30,12" over\n93,30,"far, far"')) == 4


def test_a_clubs_own_columns_are_turned_round_for_its_opponents_shots(table):
    rows = [
        f"{match},{team},{rival},home,Kim,90,3{at}"
        for match, rival in ((1, "Blues"), (2, "Greens"))
        for at, team in enumerate(["Us", "Opponent"])
    ]
    data = table("\n".join(["match,team,opponent,h_a,gk,x,y", *rows]))
    assert data.matches.select("home", "away").rows() == [("Us", "Blues"), ("Us", "Greens")]
    assert data.shots["keeper"].to_list() == [None, "Kim", None, "Kim"]


def test_one_match_needs_no_id_and_two_strikers_seasons_are_not_one(table):
    assert table("team,x,y\nRed,90,30\nBlue,80,30").matches["match_id"].to_list() == ["Blue v Red"]
    rows = "".join(f"{team},{team} 9,{80 + at},30\n" for at in range(20) for team in ("Red", "Blue"))
    assert table("team,player,x,y\n" + rows).matches.is_empty()


def test_scoring_a_scored_frame_again_leaves_it_readable():
    frame = pl.DataFrame({"x": [90, 80], "y": 30, "xg": [0.5, 0.25]})
    twice = gm.score(gm.score(frame, pitch="metres"), pitch="metres")
    assert twice.columns == ["x", "y", "source_xg", "xg"]
    assert gm.read(twice, pitch="metres").shots["provider_xg"].to_list() == [0.5, 0.25]


def test_a_distance_gives_about_the_xg_of_shots_from_that_far(league):
    shots = league.shots.filter(shot_type="open_play").select("x", "y", "body_part")
    far = shots.select("body_part", dist=((105 - pl.col("x")) ** 2 + (pl.col("y") - 34) ** 2).sqrt())
    scored = gm.score(far)
    assert scored["xg"].sum() == pytest.approx(gm.score(shots, pitch="metres")["xg"].sum(), rel=0.07)
    in_yards = gm.score(far.select("body_part", (pl.col("dist") / 0.9144).alias("Distance (yds)")))
    assert in_yards["xg"].to_list() == pytest.approx(scored["xg"].to_list())


def test_a_table_with_only_its_own_xg_can_be_judged_but_not_scored(tmp_path):
    pl.DataFrame({"player": ["Ann", "Ann", "Bo"], "xG": [0.5, 0.25, 0.1], "goal": [1, 1, 0]}).write_csv(
        path := tmp_path / "a.csv"
    )
    assert gm.finishing(path).select("name", "goe").row(0) == ("Ann", 1.25)
    with pytest.raises(gm.GoalmouthError, match="no position or distance"):
        gm.score(path)


def test_own_columns_stay_with_their_shots_and_are_saved(table, tmp_path):
    data = table("x,y,result,wind\n3,30,own goal,1\n90,30,goal,2\n80,30,wide,3", keep=["wind"])
    gm.write(gm.score(data), tmp_path / "out.csv")
    assert gm.read(tmp_path / "out.csv").shots["wind"].to_list() == data.shots["wind"].to_list() == [2, 3]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"match": 1}, "match '1' would have 3.. shots"),
        ({"goal": False}, "none of 3.. shots would be a goal"),
        ({"x": pl.col("x") - 22}, "from 3. m on average"),
    ],
)
def test_what_cannot_be_football_is_refused(league, change, cause):
    shots = league.shots.select("x", "y", match="match_id", goal="is_goal").with_columns(**change)
    with pytest.raises(ReadError, match=cause):
        gm.read(shots.with_columns(pl.col("y") * 0.2 + 27), pitch="metres")


def test_inspect_names_every_column_and_goes_as_far_as_it_can(run, tmp_path):
    (tmp_path / "a.csv").write_text("X,Y,How,Wind\n90,50,Header,3\n80,40,Foot,4")
    found = gm.inspect(tmp_path / "a.csv")
    assert found.filter(what="column").select("name", "reading").rows() == [
        ("X", "x, by its header"),
        ("Y", "y, by its header"),
        ("How", "description, by its values"),
        ("Wind", "not read"),
    ]
    assert "--pitch percent" in found.filter(what="error")["reading"].item()
    done = run("inspect", tmp_path / "a.csv", "--pitch", "opta")
    assert (done.returncode, "pitch,opta" in done.stdout) == (0, True)


def test_what_holds_for_many_files_is_said_once(tmp_path):
    for at in range(9):
        (tmp_path / f"{at}.csv").write_text(f"x,y,situation\n106,3{at},open play")
    assert gm.read(tmp_path, pitch="metres").notices[1:] == (
        "9 files: moved 9 shots from just off the pitch onto it.",
    )


def test_a_column_of_yes_and_no_is_read_by_its_header(table):
    data = table("x,y,shot_type_Penalty,LeftFoot,Left,BigChance\n94,34,1,0,1,1\n90,30,0,1,0,0\n")
    assert data.shots.select("shot_type", "body_part").rows() == [("penalty", None), (None, "left_foot")]


@pytest.mark.parametrize(("other", "shots"), [("SavedShot", 2), ("Miss", 3)])
def test_a_save_is_the_keepers_event_where_a_saved_shot_has_another_name(table, other, shots):
    assert len(table(f"x,y,type\n50,30,Pass\n95,30,Goal\n90,35,{other}\n99,34,Save\n")) == shots


def test_a_kick_off_among_kinds_of_shot_is_a_shot(table):
    data = table("x,y,type,goal\n90,30,Open Play,0\n94,34,Penalty,1\n53,34,Kick Off,0\n")
    assert data.shots["shot_type"].to_list() == ["open_play", "penalty", "kick_off"]


def test_an_unknown_outcome_is_no_error_where_another_column_gives_the_goals(table):
    data = table("x,y,outcome,goal\n90,30,S,0\n95,34,G,1\n")
    assert (data.shots["is_goal"].to_list(), kinds(data)["unknown_label"].count) == ([False, True], 1)
    with pytest.raises(ReadError, match="'S' could not be read"):
        table("x,y,outcome,goal\n90,30,S,\n95,34,G,1\n")


def test_the_one_goal_without_an_xg_is_an_own_goal(table):
    rows = "".join(f"{85 + at},30,{at % 2},0.1\n" for at in range(12))
    assert kinds(table(f"x,y,goal,xg\n{rows}101,33,1,\n"))["own_goal"].count == 1
    assert "own_goal" not in kinds(table(f"x,y,goal,xg\n{rows}101,33,1,\n80,33,0,\n"))


def test_a_row_of_labels_is_not_taken_for_the_header(table):
    assert len(table("location_shot,a,b,c\n" + '"[90, 30]",Goal,Penalty,Period\n')) == 1


def test_a_scored_frame_in_its_own_units_is_judged_and_placed_in_metres(league):
    shots = league.shots.select("player", "is_goal", x=pl.col("x") / 1.05, y=pl.col("y") / 0.68)
    frame = gm.score(shots, pitch="percent")
    assert scored(frame).shots["y"].mean() == pytest.approx(league.shots["y"].mean(), abs=0.3)
    few = frame.head(4).select("xg", Player="player", X="x", Y="y", result=pl.lit("Goal"))
    assert gm.finishing(few, min_shots=1)["goals"].sum() == 4


def test_a_table_of_goals_alone_gets_no_verdict(league):
    goals = league.shots.select("player", "x", "y", is_goal=True)
    with pytest.raises(gm.GoalmouthError, match="misses seem to be left out"):
        gm.finishing(gm.read(goals, pitch="metres"))


@pytest.mark.parametrize(
    ("text", "shots", "goals"),
    [
        ("x,y,goal\n90,30,x\n95,33,Goal\n80,30,x\n", 3, 1),
        ("x,y,result\n90,30,\u274c\n95,33,\u26bd\n", 2, 1),
        ("x,y,event\n70,30,Pass\n95,33,Shot\n95,33,Goal\n90,30,Shot\n91,30,Goal\n", 3, 2),
        ("x,y,goal\n0,0,0\n95,33,1\n", 1, 1),
        ("minute,x,y,goal\n3,90,30,0\nHalf time,,,\n50,95,33,1\n", 2, 1),
        ("x,y,result,goals\n90,30,Goal,1\n95,33,Goal,2\n80,30,Wide,2\n99,30,Goal,3\n", 4, 3),
        ("x,y,minute,type,goal\n90,30,7,Open play,0\n94,34,121,Penalty,1\n", 1, 0),
    ],
)
def test_a_hand_kept_sheet_has_the_shots_and_goals_that_a_person_would_count(table, text, shots, goals):
    data = table(text)
    assert (len(data), data.shots["is_goal"].sum()) == (shots, goals)


def test_shots_on_target_are_not_taken_for_goals(league):
    shots = league.shots.select("x", "y", outcome=pl.int_range(pl.len()) % 5 < 2)
    with pytest.raises(ReadError, match="hardly closer"):
        gm.read(shots, pitch="metres")


def test_a_label_that_only_goals_have_is_not_used(league):
    restart = pl.when("is_goal").then(pl.lit("Kick off")).otherwise(pl.lit("Open play"))
    data = gm.read(league.shots.select("x", "y", "is_goal", what=restart), pitch="metres")
    assert "kick_off" not in data.shots["shot_type"].to_list()
    assert "stated_for_goals" in kinds(data)


def test_a_later_export_with_a_correction_counts_each_shot_once(league):
    shots = league.shots.select("team", "player", "minute", "x", "y", "is_goal")
    earlier = shots.head(100).with_columns(pl.col("player").replace(shots["player"][0], "Misspelt"))
    data = gm.read([earlier, shots], pitch="metres")
    assert (len(data), "Misspelt" in data.shots["player"]) == (len(shots), False)


def test_a_header_that_says_metres_is_believed(table):
    assert table("Distance (m),type\n16,Open play\n12,Penalty\n").shots["distance"][0] == 16


def test_a_clubs_sheet_of_us_and_them_needs_no_match_id(table):
    rows = "".join(
        f"2024-03-0{day},{side},Club {day},9{day},30\n" for day in (1, 8) for side in ("Us", "Them")
    )
    assert table("date,side,opponent,x,y\n" + rows).matches.height == 2


def test_the_shots_own_position_is_preferred_and_pixels_are_scaled(table):
    data = table("X,Y,Shot X,Shot Y\n700,100,940,340\n", pitch="1050x680")
    assert data.shots.select("x", "y").row(0) == pytest.approx((94, 34))


def test_optas_outcome_of_1_is_no_goal_and_its_numbered_columns_are_qualifiers(table):
    text = "contestantId,typeId,outcome,x,y,9,15\na,13,1,90,50,,true\na,16,1,88.5,50,true,\nb,1,1,50,50,,\n"
    shots = table(text, pitch=None).shots
    assert shots.select("is_goal", "shot_type", "body_part").rows() == [
        (False, None, "head"),
        (True, "penalty", None),
    ]


def test_the_times_of_shots_do_not_split_a_match(table):
    rows = "".join(f"2025-09-07T20:{minute}:00Z,Elm,Ash,Elm,{minute + 70},30\n" for minute in (10, 20))
    assert table("date,home,away,team,x,y\n" + rows).matches.height == 1


@pytest.mark.parametrize(
    ("text", "metres"),
    [
        ("distance\n12 m\n10yd\n30 ft.", [12, 9.144, 9.144]),
        ("distance\n10 yards\n20", [9.144, 18.288]),
        ("Distance (ft)\n30\n12m", [9.144, 12]),
        ("distance_ft\n30", [9.144]),
        ("distance,shot_statsbomb_xg\n10,0.1", [9.144]),
    ],
)
def test_a_distance_is_in_the_unit_of_its_cell_or_header(table, text, metres):
    assert table(text).shots["distance"].to_list() == pytest.approx(metres)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("distance\n12 m\n10yd\n9", "has no unit"),
        ("x,y\n90 m,30\n99 yd,30", "one unit"),
        ("x,y\n9 km,3", "not a number"),
    ],
)
def test_units_in_doubt_are_refused(table, text, cause):
    with pytest.raises(ReadError, match=cause):
        table(text)


@pytest.mark.parametrize(
    ("header", "cells"),
    [("xG %", "12 0.5"), ("xG (%)", "0.12 0.005"), ("xG", "12% 0.5%"), ("xg_pct", "12 0.5%")],
)
def test_an_xg_may_be_in_per_cent(table, header, cells):
    data = table(f"x,y,{header}\n" + "".join(f"90 m,30 m,{cell}\n" for cell in cells.split()))
    assert data.shots.select("x", "provider_xg").rows() == [(90, 0.12), (90, 0.005)]


def test_numbered_columns_of_tags_are_one_list(table):
    rows = ["1,goal,head_shot,corner"] * 6 + ["0,head_shot,opportunity,corner"] * 6
    rows += ["0,opportunity,touch_in_box,free_kick"] * 20
    text = "".join(f"{70 + at / 2},40,{row}\n" for at, row in enumerate(rows))
    shots = table(
        "x,y,goal,SECONDARYTYPE1,SECONDARYTYPE2,POSSESSIONTYPE1\n" + text, pitch="wyscout,force"
    ).shots
    assert shots["body_part"].to_list() == ["head"] * 12 + [None] * 20
    assert "free_kick" not in shots["shot_type"].to_list()


@pytest.mark.parametrize(("misses", "goals"), [(0, 0), (3, 1)])
def test_a_goal_among_misses_at_the_far_end_is_misplaced_and_no_own_goal(table, misses, goals):
    rows = [f"{80 + at / 2},30,0" for at in range(40)] + [f"{5 + at},30,0" for at in range(misses)]
    assert table("\n".join(["x,y,goal", *rows, "3,34,1"])).shots["is_goal"].sum() == goals


def test_a_lone_penalty_shows_by_its_place_and_xg(table):
    shots = table("x,y,xg\n93.9,34.2,0.78\n94.2,33.5,0.3\n101,34,0.78").shots
    assert shots["shot_type"].to_list() == ["penalty", None, None]


def test_halves_may_be_counted_from_zero(table):
    assert table("x,y,half\n90,30,0\n91,30,1").shots["period"].to_list() == [1, 2]


def test_inspect_in_a_pipe_gives_options_as_they_are_typed(run, tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n90,50")
    done = run("inspect", tmp_path / "a.csv", "--pitch", "opta")
    assert ("--pitch SYSTEM" in done.stdout, "'--" in done.stdout) == (True, False)
