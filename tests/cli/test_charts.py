import polars as pl
import pytest
from typer.testing import CliRunner

import goalmouth as gm
from goalmouth.cli import app
from goalmouth.cli.start import _is_simulated_league, _is_simulated_table


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "shots.parquet"
    gm.write(gm.demo(teams=4), path)
    return path


def invoke(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_the_demo_judges_finishers_writes_its_files_and_points_on(run, tmp_path):
    done = run("demo", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "Simulated" in done.stdout
    assert "Player A9" in done.stdout
    assert done.stdout.rstrip().endswith("goalmouth finishing statsbomb:53/106")
    folder = tmp_path / "goalmouth-demo"
    shots, players = pl.read_csv(folder / "shots.csv"), pl.read_csv(folder / "finishing.csv")
    assert players["xg"].sum() == pytest.approx(shots["xg"].sum())
    assert all(_is_simulated_table((folder / name).read_bytes()) for name in ("shots.csv", "finishing.csv"))
    assert _is_simulated_league((folder / "league.parquet").read_bytes())
    assert gm.read(folder / "league.parquet", actions=True).actions.equals(gm.demo(actions=True).actions)
    assert "simulated" in (folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "texts"),
    [
        (["shot-map", "--team", "Team B"], ["Team B"]),
        (["goal-mouth", "--player", "Player C1"], ["Player C1: shots faced"]),
        (["zones_conceded", "--team", "Team B"], ["Team B: where xG is conceded"]),
        (["for-and-against", "--team", "Team B"], ["Team A", "Team D"]),
        (["form", "--team", "Team B", "--window", 3], ["Team B: form", "last 3 matches"]),
        (["timeline", "--match", 2], ["xG so far"]),
    ],
)
def test_filters_mean_what_each_chart_needs(source, tmp_path, arguments, texts):
    invoke("plot", arguments[0], source, *arguments[1:], "-o", tmp_path / "chart.svg")
    chart = (tmp_path / "chart.svg").read_text(encoding="utf-8")
    assert [text for text in texts if text not in chart] == []


def test_a_model_is_drawn_without_a_source_to_a_file_of_the_charts_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    invoke("plot", "surface", "--body-part", "head")
    assert (tmp_path / "surface.png").read_bytes().startswith(b"\x89PNG")


def test_a_team_report_still_sees_the_other_teams(source, tmp_path):
    invoke("report", source, "--team", "team b", "-o", tmp_path / "b.html")
    page = (tmp_path / "b.html").read_text(encoding="utf-8")
    assert "<h1>Team B</h1>" in page
    assert 'alt="xG for and against' in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["plot", "pie"], "no chart called 'pie'"),
        (["plot", "surface"], "takes no source"),
        (["plot", "timeline"], "Choose one with --match"),
        (["plot", "form"], "Choose it with --team"),
        (["plot", "freeze-frame", "--shot", "none"], "0 shots have the id"),
        (["plot", "funnel", "-o", "chart.csv"], r"\.png or \.svg"),
        (["report", "-o", "report.csv"], r"with \.html"),
    ],
)
def test_bad_requests_get_one_message_and_write_nothing(source, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(gm.GoalmouthError, match=message):
        invoke(*arguments, source)
    assert list(tmp_path.iterdir()) == []
