import csv
import io
import random
import re
from datetime import date

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import goalmouth as gm
from goalmouth.analysis.timeline import timeline
from goalmouth.app.changes import Change
from goalmouth.app.logbook import Logbook

HOME, AWAY = "Rød, 1. Lag", "1-2"
MATCH = {"entry": "match", "match_id": "m", "home": HOME, "away": AWAY, "date": "2031-03-04"}
SHOT = {"entry": "shot", "match_id": "m", "team": HOME, "out_cm": 1250, "left_cm": -310, "period": 1}
ENTRIES = {
    "m": MATCH | {"pitch": "91x55", "gender": "female"},
    "p": {"entry": "player", "team": HOME, "player": "007", "shirt": 7},
    "k": {"entry": "kick_off", "match_id": "m", "period": 1, "video": "1.mp4", "video_ms": 12_400},
    "s-a": SHOT | {"minute": 3, "second": 5, "player": "007", "outcome": "saved", "situation": "corner"},
    "s-b": SHOT | {"minute": 3, "second": 8, "player": "=1+1", "outcome": "goal", "assist": "rebound"},
    "s-c": SHOT
    | {"minute": 9, "player": "TRUE", "outcome": "post", "keeper_out_cm": 150, "keeper_left_cm": 20},
    "s-d": SHOT
    | {"minute": 20, "player": "Mar 5", "outcome": "blocked", "defenders": [[420, 110], [900, -200]]},
    "s-e": SHOT | {"minute": 30, "team": AWAY, "player": "NA", "outcome": "goal", "defenders": []},
    "s-f": SHOT | {"minute": 40, "player": 'A "B"', "outcome": "goal", "situation": "penalty"},
    "s-g": {"entry": "own_goal", "match_id": "m", "team": AWAY, "period": 2, "minute": 50},
}


def write(path, entries):
    Logbook(path).save([Change(key, after=entry) for key, entry in entries.items()])
    return path


@pytest.fixture
def season(tmp_path):
    return write(tmp_path / "season.csv", ENTRIES)


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))


def save_as(path, rows, separator=",", encoding="utf-8"):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=separator).writerows(rows)


def retyped(path, key, column, text):
    rows = rows_of(path)
    next(row for row in rows if row[-2] == key)[rows[0].index(column)] = text
    save_as(path, rows)
    return path


def test_the_shots_and_the_match_are_as_logged(season):
    data = gm.read(season)
    assert data.shots["player"].to_list() == ["007", "=1+1", "TRUE", "Mar 5", "NA", 'A "B"']
    assert data.shots.select("shot_type", "play_pattern", "gender").row(0) == (
        "open_play",
        "corner",
        "female",
    )
    assert data.shots["move"].to_list()[:3] == [0, 0, 2]
    assert data.shots.select("x", "y", "shot_type").row(-1) == (94, 34, "penalty")
    result = gm.matches(data).select("date", "home", "away", "home_score", "away_score")
    assert result.row(0) == (date(2031, 3, 4), HOME, AWAY, 3, 1)


def test_marked_players_are_a_partial_frame_and_the_unmarked_are_unknown(season):
    shots = gm.score(season).shots
    assert shots["detail"].to_list() == ["context", "context", "keeper", "partial", "partial", "penalty"]
    assert shots["partial_frame"].to_list() == [None, None, None, True, True, None]
    assert shots["keeper_x"].to_list() == [None, None, 103.5, None, None, None]
    assert not shots["keeper_absent"].any()
    assert [(each["x"], each["y"]) for each in shots["freeze_frame"][3]] == [(100.8, 35.1), (96, 32)]


def test_a_small_pitch_keeps_distances_as_it_does_in_any_table(season):
    plain = gm.read(pl.DataFrame({"x": [91 - 12.5], "y": [55 / 2 - 3.1]}), pitch="91x55")
    assert (
        gm.read(season).shots.select("x", "y").row(0) == plain.shots.select("x", "y").row(0) == (92.5, 30.9)
    )


def test_a_match_not_yet_logged_is_no_draw_and_a_shotless_one_counts(season):
    write(
        season,
        {"n": MATCH | {"match_id": "n"}, "o": MATCH | {"match_id": "o", "home_score": 0, "away_score": 0}},
    )
    assert dict(gm.matches(season).select("match_id", "home_score").rows()) == {"m": 3, "o": 0}
    assert "1 match with no shots or score yet" in gm.read(season).notices[0]


def test_a_club_that_logs_only_its_own_shots_gets_no_chances_of_winning(tmp_path):
    match = MATCH | {"logged": "home", "home_score": 1, "away_score": 4}
    result = gm.matches(
        write(tmp_path / "own.csv", {"m": match, "s": ENTRIES["s-b"], "t": ENTRIES["s-c"]})
    ).row(0, named=True)
    assert [result[name] for name in ("home_shots", "away_xg", "p_home", "away_score")] == [2, None, None, 4]


def test_a_final_score_that_the_goals_do_not_reach_is_pointed_out(season):
    retyped(retyped(season, "m", "home_score", "4"), "m", "away_score", "1")
    assert any("do not add up" in notice for notice in gm.read(season).notices)


def as_a_spreadsheet_would(cell):
    """Whatever looks like a number, a date, a flag or a formula comes back spelt another way."""
    if re.fullmatch(r"-?\d+", cell):
        return f"{int(cell):,}".replace(",", ".") + ",00" * (len(cell) > 2)
    if re.fullmatch(r"[\d.:/ -]+|[A-Z][a-z]{2} \d+|=.*|TRUE|FALSE", cell):
        return "01.02.2003"
    return cell


SAVES = {
    "semicolons and Windows-1252": lambda rows: (rows, ";", "cp1252"),
    "tabs and UTF-16": lambda rows: (rows, "\t", "utf-16"),
    "every cell spelt again": lambda rows: ([list(map(as_a_spreadsheet_would, row)) for row in rows], ";"),
    "sorted": lambda rows: ([rows[0], *random.Random(0).sample(rows[1:], len(rows) - 1)],),
    "columns moved": lambda rows: ([row[::-1] for row in rows],),
    "a title, a gap and a total": lambda rows: (
        [["Our season"], [], *rows[:4], [], *rows[4:], ["Total", "", "6"]],
    ),
    "capitals": lambda rows: (
        [[each.title() for each in rows[0]], *([row[0].upper(), *row[1:]] for row in rows[1:])],
    ),
    "a row pasted twice": lambda rows: ([*rows, rows[5]],),
}


@pytest.mark.parametrize("how", [*SAVES, "each line in one cell", "a workbook"])
def test_a_spreadsheets_save_changes_nothing(season, how):
    before, entries = gm.score(season), Logbook(season).last.records()
    if how == "a workbook":
        pl.read_csv(season).write_excel(season.with_suffix(".xlsx"))
    elif how in SAVES:
        save_as(season, *SAVES[how](rows_of(season)))
    else:
        save_as(season, [[line] for line in season.read_text("utf-8-sig").splitlines()], ";")
    after = gm.score(season.with_suffix(".xlsx") if how == "a workbook" else season)
    assert_frame_equal(after.shots.drop("source_row"), before.shots.drop("source_row"))
    assert_frame_equal(after.matches, before.matches)
    assert Logbook(season).last.records() == entries


@given(
    st.text(st.sampled_from("'\"=+-@,;\t 019.:/eEé\u0141漢<>"), max_size=6)
    .map(lambda text: " ".join(text.split()))
    .filter(bool)
)
def test_any_name_comes_back_as_typed(tmp_path_factory, name):
    path = write(tmp_path_factory.mktemp("name") / "a.csv", {"p": ENTRIES["p"] | {"player": name}})
    assert Logbook(path).last.records()["p"]["player"] == name
    assert not re.match("[=+@]|-.", rows_of(path)[1][6])


@pytest.mark.parametrize("typed", ["2031-03-24", "24.03.2031", "3/24/31", "24 March 2031"])
def test_a_date_may_be_typed_again(season, typed):
    assert gm.read(retyped(season, "m", "date", typed)).matches["date"][0] == date(2031, 3, 24)


@pytest.mark.parametrize(
    ("key", "column", "typed", "cause"),
    [
        ("m", "date", "03/04/2031", "only one way"),
        ("m", "away", "rod 1 lag", "different names"),
        ("m", "pitch", "55x37", "full pitch"),
        ("m", "goalmouth_format", "2", "Upgrade"),
        ("s-a", "entry", "shoot", "one of match"),
        ("s-a", "entry", "", "one of match"),
        ("s-a", "team", "Greens", "neither of the teams"),
        ("s-a", "match_id", "x", "no match"),
        ("s-a", "out_cm", "12,5", "whole number"),
        ("s-a", "out_cm", "", "left_cm is not"),
        ("s-a", "defenders", "[1 2", "places like"),
    ],
)
def test_a_wrong_cell_is_named(season, key, column, typed, cause):
    row = list(ENTRIES).index(key) + 2
    with pytest.raises(gm.GoalmouthError, match=f"row {row}, column '{column}'.*{cause}"):
        gm.read(retyped(season, key, column, typed))


def test_a_row_that_is_copied_and_changed_or_typed_is_a_new_shot(season):
    rows = rows_of(season)
    save_as(
        season, [*rows, [each.replace("1250", "800") for each in rows[4]], *[[*rows[4][:-2], "", ""]] * 2]
    )
    assert gm.read(season).shots["shot_id"].n_unique() == 9


def test_the_users_own_columns_reach_the_shots_and_outlast_scoring(season, run):
    save_as(season, [[*row, "Weather" if not at else f"wet {at}"] for at, row in enumerate(rows_of(season))])
    assert gm.read(season).shots["Weather"][0] == "wet 4"
    before = gm.score(season).shots["xg"]
    assert run("score", season, "--keep-columns", "-o", season).returncode == 0
    assert gm.score(season).shots["xg"].equals(before)


OWN_ONLY = {
    "n": MATCH | {"match_id": "n", "date": "2031-03-11", "logged": "home", "home_score": 1, "away_score": 4},
    "s-n": ENTRIES["s-f"] | {"match_id": "n"},
    "s-o": ENTRIES["s-f"] | {"match_id": "n", "minute": 41, "outcome": "saved"},
}


@pytest.mark.parametrize("others", [{}, ENTRIES], ids=["one shooter", "among two-team matches"])
@pytest.mark.parametrize("saved_as", [None, "scored.csv", "scored.parquet"])
def test_the_logged_side_keeps_its_xg(tmp_path, others, saved_as):
    data = gm.score(write(tmp_path / "season.csv", others | OWN_ONLY))
    penalty = data.shots["xg"][-1]
    if saved_as:
        gm.write(data, data := tmp_path / saved_as)
    result = gm.matches(data).select("home_shots", "home_xg", "away_xg", "p_home").row(-1)
    assert result == (2, pytest.approx(2 * penalty), None, None)


def test_the_logged_side_with_no_shot_has_an_xg_of_nothing(season):
    result = gm.matches(write(season, {"n": OWN_ONLY["n"] | {"home_score": 0}}))
    assert result.select("home_xg", "away_xg").row(-1) == (0, None)


def test_the_logged_side_has_no_xg_once_shots_are_taken_away(season, tmp_path):
    data, path = gm.score(write(season, OWN_ONLY)), tmp_path / "scored.csv"
    assert gm.matches(data.where(pl.col("minute") != 41))["home_xg"][-1] is None
    gm.write(data, path)
    save_as(path, rows_of(path)[:-1])
    assert gm.matches(path)["home_xg"][-1] is None


def short_halves(path, half, *times):
    shots = {
        f"s{at}": SHOT | {"period": period, "minute": minute, "second": 0, "outcome": outcome}
        for at, (period, minute, outcome) in enumerate(times)
    }
    reply = {"t": shots["s0"] | {"team": AWAY, "outcome": "saved"}}
    return gm.score(write(path / "short.csv", {"m": MATCH | {"half_minutes": half}} | shots | reply))


@pytest.mark.parametrize(("half", "period", "minutes"), [(40, 2, 80), (35, 2, 70), (30, 3, 80), (45, 3, 120)])
def test_rates_are_over_the_minutes_that_the_match_lasted(tmp_path, half, period, minutes):
    data = short_halves(tmp_path, half, (period, (period - 1) * half + 2, "goal"))
    row = gm.chances(data, by="shot_type").filter(team=HOME, side="for").row(0, named=True)
    assert (row["minutes"], row["shots_per_90"]) == (minutes, pytest.approx(90 / minutes))
    states = gm.chances(data, by="game_state").filter(team=HOME, side="for")
    level = (period - 1) * half + 2
    assert dict(states.select("game_state", "minutes").rows()) == {"level": level, "ahead": minutes - level}


def test_the_clock_follows_the_length_of_a_half(tmp_path):
    data = short_halves(tmp_path, 40, (1, 41, "saved"), (2, 41, "saved"), (2, 82, "saved"))
    history = timeline(data)
    assert history.events.filter("at_home")["minute_label"].to_list() == ["40+2", "42", "80+3"]
    assert [(each.start, each.regular_end) for each in history.periods] == [(0, 40), (40, 80)]
    assert {"40+2", "42", "80+3"} <= set(gm.ranked_shots(data)["clock"])
    spells = gm.chances(data, by="match_time").filter(pl.col("shots") > 0, team=HOME, side="for")
    assert dict(spells.select("match_time", "shots").rows()) == {"31-45": 2, "76-90": 1}


def test_chances_says_how_to_mark_situations(tmp_path):
    with pytest.raises(gm.GoalmouthError, match="choose its Situation"):
        gm.chances(write(tmp_path / "plain.csv", {"m": MATCH, "s": ENTRIES["s-c"]}))


def test_one_clubs_opponents_are_no_league(season):
    for rival in "ABCDEFGH":
        match = OWN_ONLY["n"] | {"match_id": rival, "away": rival}
        write(season, {rival: match, f"s-{rival}": ENTRIES["s-a"] | {"match_id": rival}})
    assert not gm.chances(season)["league_xg_per_90"].count()
