"""What commands print and write: the same each time, whole, and never over someone's file."""

import os
import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import goalmouth as gm
from goalmouth.cli import app


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "shots.parquet"
    gm.write(gm.score(gm.demo(teams=6), model="provider"), path)
    return path


def invoke(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_columns_chooses_what_is_printed(source):
    assert invoke("table", source, "--columns", "team, xpts", "--columns", "won").stdout.startswith(
        "team,xpts,won\n"
    )
    with pytest.raises(gm.GoalmouthError, match=r"no column 'luck'\. Choose from name, team"):
        invoke("finishing", source, "--columns", "name,luck")


def test_a_terminal_of_eighty_columns_shows_the_team_and_the_q_value(source, monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    app(["finishing", str(source)], standalone_mode=False)
    header = re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out).splitlines()[0].split()
    assert {"name", "team", "goe", "q_value", "finishing"} <= set(header)


def test_a_team_keeps_its_place_in_the_table(source):
    header, *rows = invoke("table", source).stdout.splitlines()
    assert invoke("table", source, "--team", "Team E").stdout.splitlines() == [
        header,
        *(row for row in rows if "Team E" in row),
    ]


def test_the_same_input_gives_the_same_bytes(source, tmp_path):
    script = (
        "import sys; from goalmouth.cli import app\n"
        "for command in ('finishing', 'table', 'form'): app([command, sys.argv[1]], standalone_mode=False)\n"
        "app(['report', sys.argv[1], '--team', 'Team B', '-o', 'b.html'], standalone_mode=False)"
    )
    outputs = set()
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed, "POLARS_MAX_THREADS": seed}
        command = [sys.executable, "-c", script, source]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=True)
        outputs.add((done.stdout, done.stderr, (tmp_path / "b.html").read_bytes()))
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["demo", "-o", "."], "shots.csv"),
        (["demo", "-o", "."], "finishing.csv"),
        (["demo", "-o", "."], "league.parquet"),
        (["demo", "-o", "."], "report.html"),
        (["report", "SOURCE"], "report.html"),
        (["plot", "chances", "SOURCE"], "chances.png"),
    ],
)
def test_a_name_that_the_user_did_not_choose_never_replaces_their_file(
    source, tmp_path, monkeypatch, command, name
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text("x,y\n90,30\n")
    with pytest.raises(gm.GoalmouthError, match="is left alone"):
        invoke(*(source if each == "SOURCE" else each for each in command))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["x,y\n90,30\n"]


@pytest.mark.parametrize("command", [["plot", "chances"], ["report", "--player", "Player C1"]])
def test_a_command_replaces_what_it_wrote_before(source, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    assert [invoke(*command, source).exit_code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("unbuffered", ["1", ""])
@pytest.mark.parametrize("command", [["finishing", "SOURCE"], ["finishing", "--help"]])
def test_a_short_write_is_an_error(source, tmp_path, command, unbuffered):
    resource = pytest.importorskip("resource")
    with (tmp_path / "out").open("wb") as file:
        done = subprocess.run(
            [sys.executable, "-m", "goalmouth", *(source if each == "SOURCE" else each for each in command)],
            stdout=file,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
            check=False,
        )
    assert done.returncode == 1
    assert done.stderr.decode().splitlines()[-1].startswith("Error: ")
    assert b"File too large" in done.stderr
    assert b"Traceback" not in done.stderr
