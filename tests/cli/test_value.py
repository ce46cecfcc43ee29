import polars as pl
import pytest

import goalmouth as gm


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    gm.write(gm.demo(teams=4, actions=True), path := tmp_path_factory.mktemp("value") / "league.parquet")
    return path


def test_the_command_gives_what_the_library_gives(run, league):
    done = run("value", league, "--by", "action", "--team", "Team A", "--sort", "value", "--top", 5)
    expected = gm.value(league, "action").filter(team="Team A")["value"].top_k(5).sort(descending=True)
    assert pl.read_csv(done.stdout.encode())["value"].to_list() == pytest.approx(expected.to_list(), abs=1e-6)


def test_a_trained_grid_can_be_used_and_compared(run, league, tmp_path):
    gm.write(gm.demo(teams=2, seed=5, actions=True), tmp_path / "other.parquet")
    assert (
        "completed passes" in run("train-value", league, "--kind", "xt", "-o", tmp_path / "mine.gmx").stderr
    )
    done = run("value", league, "--by", "team", "--model", tmp_path / "mine.gmx")
    assert pl.read_csv(done.stdout.encode())["defending"].to_list() == [0] * 4
    done = run("compare-value", tmp_path / "other.parquet", "--model", "default", "--model", "xt")
    assert pl.read_csv(done.stdout.encode())["model"].to_list() == ["default", "xt"]


def test_shots_alone_get_one_error_and_no_file(run, tmp_path):
    gm.write(gm.demo(teams=2), tmp_path / "shots.csv")
    done = run("value", tmp_path / "shots.csv", "-o", tmp_path / "out.csv")
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("Error: Value needs every action")
    assert not (tmp_path / "out.csv").exists()
