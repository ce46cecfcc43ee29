"""Matches that are spread over several tables, and tables that hold several matches."""

import polars as pl
import pytest
import xlsxwriter

import goalmouth as gm
from goalmouth.errors import ReadError

LEAGUE = gm.demo(teams=6)
SHOTS = LEAGUE.shots.join(LEAGUE.matches.select("match_id", "date"), on="match_id", maintain_order="left")
MATCH = SHOTS.filter(match_id="1")
LEGS = SHOTS.filter(pl.col("team_id").is_in(["A", "B"]), pl.col("opponent_id").is_in(["A", "B"]))
COLUMNS = ["team", "player", "minute", "x", "y", "is_goal"]


@pytest.fixture
def book(tmp_path):
    def read(sheets, **options):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx") as workbook:
            for name, rows in sheets.items():
                rows.write_excel(workbook, name)
        return gm.read(tmp_path / "book.xlsx", pitch="metres", **options)

    return read


def split(shots, by, columns):
    return {str(name): rows.select(columns) for (name,), rows in shots.group_by(by, maintain_order=True)}


def counts(data):
    return {each.kind: each.count for each in data.log}


@pytest.mark.parametrize("more", [[], ["date"], ["match_id"]])
@pytest.mark.parametrize("by", ["period", "team"])
def test_a_match_in_two_sheets_is_the_match_in_one(book, by, more):
    parts, whole = book(split(MATCH, by, COLUMNS + more)), book({"All": MATCH.select(COLUMNS + more)})
    assert parts.matches["match_id"].to_list() == whole.matches["match_id"].to_list() != []
    facts = ["match_id", "team", "opponent", "minute", "x"]
    assert parts.shots.select(facts).sort("x").equals(whole.shots.select(facts).sort("x"))


def test_a_sheets_name_gives_the_half_and_rows_are_numbered_in_their_own_sheet(book):
    first, second = split(MATCH, "period", ["team", "player", "x", "y", "shot_id"]).values()
    data = book({"2nd half": second, "First Half": first}, keep=["X"])
    assert (data.matches.height, data.shots["period"].to_list()) == (1, [2] * len(second) + [1] * len(first))
    assert data.shots["X"].to_list() == pytest.approx(data.shots["x"].to_list())
    with pytest.raises(ReadError, match="sheet 2nd half, row 2, column 'y'"):
        book(
            {"1st half": first, "2nd half": second.with_columns(y=pl.Series([99.0]).append(second["y"][1:]))}
        )


@pytest.mark.parametrize(
    ("columns", "options"),
    [(["team", "match_id"], {}), (["date", "opponent"], {}), (["match_id"], {"team": "sheet"})],
)
def test_a_league_with_a_sheet_for_each_team_has_each_match_once(book, columns, options):
    data = book(split(SHOTS, "team", [*columns, "x", "y", "is_goal"]), columns=options)
    assert data.matches.height == 30
    assert sorted(data.shots.select("team", "opponent").rows()) == sorted(
        SHOTS.select("team", "opponent").rows()
    )


def test_sheets_whose_names_may_be_teams_are_pointed_out(book):
    assert "--column team=sheet" in book(split(MATCH, "team", ["x", "y"])).notices[1]


def test_whole_matches_and_two_clubs_files_stay_apart(book, tmp_path):
    assert book(split(LEGS, "match_id", COLUMNS)).matches.height == 2
    for club, rows in split(MATCH, "team", [*COLUMNS, "match_id"]).items():
        rows.write_csv(tmp_path / f"{club}.csv")
    assert gm.read(tmp_path / "*.csv", pitch="metres").matches.height == 2


@pytest.mark.parametrize("order", [["match_id"], ["team", "match_id"]])
def test_two_legs_are_told_apart_by_the_clock_or_a_column(order):
    legs = LEGS.sort(order, maintain_order=True)
    for columns in (COLUMNS, ["team", "player", "x", "y", pl.col("match_id").alias("Leg")]):
        found = gm.read(legs.select(columns), pitch="metres").shots["match_id"]
        assert found.rle_id().equals(legs["match_id"].rle_id())


def test_too_many_untimed_shots_are_not_one_match_and_a_guess_is_said():
    assert gm.read(LEGS.select(COLUMNS).sort("x"), pitch="metres").matches.is_empty()
    assert "read as one match" in gm.read(MATCH.select(COLUMNS).sort("x"), pitch="metres").notices[2]


@pytest.mark.parametrize(
    "second", ["x,y,result", "x.1,y.1,result.1", "X2,Y2,Result2", "Opp x,Opp y,Opp result"]
)
def test_tables_side_by_side_are_refused(table, second):
    with pytest.raises(ReadError, match="side by side"):
        table(f"x,y,result,{second}\n90,30,goal,80,30,wide\n91,30,wide,82,33,goal\n")


@pytest.mark.parametrize("second", ["x2,y2,note2", "prev x,prev y,prev result"])
def test_another_point_of_the_same_shot_is_no_second_table(table, second):
    assert len(table(f"x,y,result,{second}\n90,30,goal,80,30,wide\n91,30,wide,82,33,goal\n")) == 2


def test_notices_do_not_count_the_rows_of_copies():
    shots = SHOTS.select(COLUMNS).with_columns(
        pl.when(pl.int_range(pl.len()) == 60).then(5.0).otherwise("x").alias("x")
    )
    once = counts(gm.read(shots, pitch="metres"))
    for tables in ([shots.head(400), shots], [shots.head(400), shots[50:]]):
        found = counts_of_all(gm.read(tables, pitch="metres"))
        assert (found["own_end"], found["penalties_on_spot"]) == (1, once["penalties_on_spot"])


def counts_of_all(data):
    return {kind: sum(each.count for each in data.log if each.kind == kind) for kind in counts(data)}


def test_a_team_under_two_names_is_pointed_out():
    shots = SHOTS.select(*COLUMNS, "match_id")
    assert "renamed_teams" not in counts(gm.read(shots, pitch="metres"))
    early = pl.col("match_id").cast(int) < 7
    renamed = shots.with_columns(
        team=pl.when(early).then(pl.col("team").replace("Team C", "Old")).otherwise("team")
    )
    assert "'Old' and 'Team C' never meet" in gm.read(renamed, pitch="metres").notices[-1]
