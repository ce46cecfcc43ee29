from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import goalmouth as gm
from goalmouth.data import schema
from goalmouth.errors import ReadError

VERSION_1 = Path(__file__).parents[2] / "fixtures" / "simulated-shots-v1.parquet"
SHOT_COLUMNS = [name for name in schema.SHOTS if name != "source_row"]


@pytest.fixture(scope="module")
def league():
    return gm.demo(teams=4, rounds=1)


@pytest.mark.parametrize("suffix", [".parquet", ".csv", ".tsv", ".json", ".jsonl", ".xlsx"])
def test_our_own_table_reads_back_as_the_same_shots_and_matches(league, tmp_path, suffix):
    gm.write(league, tmp_path / f"shots{suffix}")
    back = gm.read(tmp_path / f"shots{suffix}")
    exact = suffix != ".xlsx"
    assert_frame_equal(back.shots[SHOT_COLUMNS], league.shots[SHOT_COLUMNS], check_exact=exact)
    assert_frame_equal(back.matches, league.matches)
    assert "xg" not in back.shots


def test_parquet_holds_a_real_tournament_whole(real_data, tmp_path):
    cup = gm.read(real_data / "statsbomb", competition=72, season=30)
    gm.write(cup, tmp_path / "cup.parquet")
    gm.write(cup, tmp_path / "cup.csv")
    back = gm.read(tmp_path / "cup.parquet")
    assert back.shoot_outs.height == 7
    for name in ("matches", "appearances", "shoot_outs"):
        assert_frame_equal(getattr(back, name), getattr(cup, name), check_exact=True)
    for each in (back, gm.read(tmp_path / "cup.csv")):
        assert_frame_equal(each.shots[SHOT_COLUMNS], cup.shots[SHOT_COLUMNS], check_exact=True)
        assert each.mismatches().is_empty()


def test_our_xg_is_never_taken_for_the_providers(league, tmp_path):
    shots = league.shots.with_columns(xg=0.5, provider_xg=pl.lit(None, pl.Float64))
    gm.write(gm.Dataset(shots, league.matches, model="mine"), tmp_path / "shots.csv")
    back = gm.read(tmp_path / "shots.csv")
    assert back.shots.select("xg", "provider_xg").unique().rows() == [(0.5, None)]
    assert back.model == "mine"


def test_a_match_that_lost_rows_in_a_spreadsheet_is_no_longer_whole(league, tmp_path):
    gm.write(league, tmp_path / "all.csv")
    pl.read_csv(tmp_path / "all.csv", infer_schema=False).slice(1).write_csv(tmp_path / "cut.csv")
    assert gm.read(tmp_path / "cut.csv").matches["whole"].to_list() == [False, *[True] * 5]


def test_a_newer_format_is_refused(tmp_path):
    assert pl.read_parquet_metadata(VERSION_1)["goalmouth.format_version"] == "1"
    pl.DataFrame({"anything": [1]}).write_parquet(
        tmp_path / "new.parquet", metadata={"goalmouth.format_version": "2"}
    )
    with pytest.raises(ReadError, match=r"format version '2'.*Upgrade"):
        gm.read(tmp_path / "new.parquet")


def test_the_simulated_table_of_format_version_1_always_opens_the_same():
    data = gm.read(VERSION_1)
    assert (len(data), data.matches.height, data.appearances.height) == (71, 3, 82)
    assert (data.shots["is_goal"].sum(), data.matches["own_goals"].list.len().sum()) == (12, 1)
    assert data.shots.select(pl.sum("xg", "x", "y")).row(0) == pytest.approx(
        (8.475974, 6505.189053, 2309.474636)
    )
    assert data.shots.select(pl.col("freeze_frame", "build_up").list.len().sum()).row(0) == (949, 150)
    assert data.appearances["minutes"].sum() == pytest.approx(6443.5496)
    assert data.mismatches().is_empty()


def test_the_column_reference_names_every_column_and_word():
    page = (Path(__file__).parents[3] / "docs" / "columns.md").read_text(encoding="utf-8")
    columns = schema.SHOTS | schema.SCORES | schema.MATCHES | schema.APPEARANCES
    words = [word for dtype in columns.values() if dtype == pl.Enum for word in dtype.categories]
    assert [name for name in (*columns, *words, *schema.CREDITS) if f"`{name}`" not in page] == []
