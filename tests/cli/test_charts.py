import shlex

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


def test_the_demo_judges_finishers_writes_its_files_and_points_on(run, tmp_path, monkeypatch):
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
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "simulated" in page
    assert "the value of each place" in page
    suggested = [
        shlex.split(line, posix=False)[1:]
        for line in done.stdout.splitlines()
        if line.startswith("  goalmouth")
    ]
    assert len(suggested) == 5
    monkeypatch.chdir(tmp_path)
    for command in suggested:
        assert invoke(*(word.strip('"') for word in command)).exit_code == 0
    assert "could not support" not in (tmp_path / "pack.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "texts"),
    [
        (["shot-map", "--team", "Team B"], ["Team B"]),
        (["goal-mouth", "--player", "Player C1"], ["Player C1: shots faced"]),
        (["zones_conceded", "--team", "Team B"], ["Team B: where xG is conceded"]),
        (["for-and-against", "--team", "Team B"], ["Team A", "Team D"]),
        (["form", "--team", "Team B", "--window", 3], ["Team B: form", "last 3 matches"]),
        (["form", "--player", "Player B9"], ["Player B9: form", "xG assisted"]),
        (["key-passes", "--player", "Player B9"], ["Player B9: key passes"]),
        (
            ["chances-by", "--team", "Team B", "--by", "game_state"],
            ["Team B: chances by game state", "Ahead"],
        ),
        (["compare-players", "--player", "Player B9", "--player", "Player C9"], ["Player B9 and Player C9"]),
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
        (["plot", "chances-by"], "Choose it with --team"),
        (["plot", "percentiles"], "Choose one with --player"),
        (["plot", "compare-players", "--player", "Player A9"], "Give --player twice"),
        (["plot", "value-map"], "action"),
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


def test_options_override_a_theme_file_and_a_translated_word_list_is_one(source, tmp_path):
    invoke("words", "-o", tmp_path / "de.toml")
    listed = (tmp_path / "de.toml").read_text(encoding="utf-8")
    assert listed == invoke("words").stdout
    (tmp_path / "de.toml").write_text('title = "Alt"\n' + listed.replace('"Goal"', '"Tor"'), encoding="utf-8")
    with pytest.raises(gm.GoalmouthError, match="left alone"):
        invoke("words", "-o", tmp_path / "de.toml")
    options = ["--theme", tmp_path / "de.toml", "--title", "$5 or $6", "--colour", "d=800080", "--dark"]
    options += ["--word", "legend.no_goal=Kein Tor", "--rename", "Team D=Die Roten"]
    invoke("plot", "match-card", source, "--match", 1, *options, "-o", tmp_path / "card.svg")
    card = (tmp_path / "card.svg").read_text(encoding="utf-8")
    assert [text for text in (">Tor<", ">Kein Tor<", ">$5 or $6<", ">Die Roten<") if text not in card] == []
    assert ">Alt<" not in card


def test_a_colour_goes_to_the_team_that_the_filter_would_find(source, tmp_path):
    invoke("plot", "timeline", source, "--match", 1, "--colour", "d=800080", "-o", tmp_path / "a.svg")
    assert "#800080" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    with pytest.raises(gm.GoalmouthError, match="No team matches 'Rovers'"):
        invoke("plot", "zones", source, "--colour", "Rovers=red", "-o", tmp_path / "b.svg")
    assert not (tmp_path / "b.svg").exists()


def test_characters_that_no_font_has_are_named_once(source, tmp_path):
    done = invoke("plot", "chances", source, "--title", "\N{CUNEIFORM SIGN A}" * 2, "-o", tmp_path / "a.png")
    assert done.stderr.count("The font lacks \N{CUNEIFORM SIGN A}, so") == 1
