import polars as pl
import pytest
from typer.testing import CliRunner

import goalmouth as gm
from goalmouth import scoring
from goalmouth.cli import app


@pytest.fixture(scope="module")
def league():
    return gm.demo(teams=4, actions=True)


@pytest.fixture(scope="module")
def command(league, tmp_path_factory):
    path = tmp_path_factory.mktemp("league") / "shots.parquet"
    gm.write(league, path)

    def command(name, *options):
        done = CliRunner().invoke(
            app, [name, str(path), "--model", "provider", *options], catch_exceptions=False
        )
        return pl.read_csv(done.stdout_bytes)

    return command


def test_a_shortlist_is_one_command(command):
    table = command("players", "--position", "forward", "--sort", "xg_chain_per_90", "--top", "3")
    assert table["position"].to_list() == ["forward"] * 3
    assert table["xg_chain_per_90"].is_sorted(descending=True)


def test_a_player_who_never_shot_has_a_row_and_form(command):
    assert command("players", "--player", "Player A1")["shots"].to_list() == [0]
    assert command("form", "--player", "Player A1")["played"].to_list() == [1, 2, 3, 4, 5, 6]


def test_chances_take_the_filters(command, league):
    table = command(
        "chances", "--team", "Team A", "--by", "flank", "--side", "against", "--game-state", "level"
    )
    assert table["shots"].sum() == league.shots.filter(opponent="Team A", lead=0).height


def test_the_post_shot_model_runs_only_for_verdicts_that_use_it(command, monkeypatch):
    loaded, shipped = [], scoring.shipped
    monkeypatch.setattr(scoring, "shipped", lambda name: loaded.append(name) or shipped(name))
    for name in ("finishing", "table", "chances", "players"):
        command(name)
    assert loaded == []
    assert command("finishing", "--by", "keeper")["goals_prevented"].count()
    assert loaded == ["post_shot"]
