import subprocess
import sys

import pytest

import goalmouth as gm

TABLE = "note,x,y,result,xG\n007,90,30,Goal,0.30\n=A1,3,30,Own goal,0\n"
OPTIONS = ("--pitch", "metres", "--model", "provider")


@pytest.fixture
def shots(tmp_path):
    (tmp_path / "shots.csv").write_text(TABLE)
    return tmp_path / "shots.csv"


def test_a_pipe_gets_the_documented_columns_first(run, shots):
    done = run("score", shots, *OPTIONS)
    header, row = done.stdout.splitlines()
    assert header.startswith(
        "match_id,shot_id,team,player,period,minute,x,y,body_part,shot_type,is_goal,xg,provider_xg,detail"
    )
    assert row.startswith(",,,,,,90.0,30.0,,,true,0.3,0.3,")
    assert "1 shot (1 goal); set aside 1 own goal" in done.stderr


def test_keep_columns_keeps_every_cell_and_may_replace_its_source(run, shots):
    assert run("score", shots, *OPTIONS, "--keep-columns", "-o", shots).returncode == 0
    assert (
        shots.read_text()
        == "note,x,y,result,xG,xg_model,xg\n007,90,30,Goal,0.30,provider,0.3\n'=A1,3,30,Own goal,0,,\n"
    )


@pytest.mark.parametrize(("title", "more"), [("", ()), ("Week 3\n", ("--keep-columns",))])
def test_a_source_is_never_replaced_by_less(run, shots, title, more):
    shots.write_text(title + TABLE)
    done = run("score", shots, *OPTIONS, *more, "-o", shots)
    assert (done.returncode, shots.read_text()) == (1, title + TABLE)
    assert "is a source" in done.stderr


def test_a_reader_that_stops_early_causes_no_traceback(shots):
    shots.write_text("x,y,xG\n" + "90,30,0.1\n" * 20_000)
    command = [sys.executable, "-m", "goalmouth", "score", shots, *OPTIONS]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"match_id,")
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


def test_a_bad_extension_is_refused_before_anything_is_read(run, tmp_path):
    assert "end the name with" in run("score", tmp_path / "missing.csv", "-o", "out.doc").stderr


@pytest.mark.parametrize(
    ("command", "source", "output"),
    [
        ("finishing", "shots.csv", "shots.csv"),
        ("score", "*.csv", "shots.csv"),
        ("matches", ".", "../link.csv"),
    ],
)
def test_a_source_is_safe_when_its_shots_come_from_the_cache(
    run, tmp_path, monkeypatch, command, source, output
):
    monkeypatch.setenv("GOALMOUTH_CACHE", str(tmp_path / "cache"))
    shots, text = (
        tmp_path / "data/shots.csv",
        "match,team,player,x,y,goal,xG\n1,Red,A,90,30,1,0.3\n1,Blue,B,90,30,0,0.3\n",
    )
    shots.parent.mkdir()
    shots.write_text(text)
    (tmp_path / "link.csv").symlink_to(shots)
    for _ in range(2):
        done = run(command, source, *OPTIONS, "-o", output, cwd=shots.parent)
        assert "is a source" in done.stderr
        assert (done.returncode, shots.read_text()) == (1, text)
        assert any(tmp_path.glob("cache/parsed/*.zip"))


def test_a_table_scored_in_place_keeps_its_xg_until_a_shot_is_added(run, tmp_path):
    path = tmp_path / "own.csv"
    gm.demo(teams=2).shots.select(
        "player", "x", "y", "is_goal", "outcome", "end_x", "end_y", "end_z"
    ).write_csv(path)
    for model in ("default", "open"):
        assert (
            run("score", path, "--pitch", "metres", "--keep-columns", "--model", model, "-o", path).returncode
            == 0
        )
        kept, fresh = (gm.score(path, pitch="metres", model=name) for name in ("auto", model))
        assert (kept.model, kept.shots["provider_xg"].count()) == (model, 0)
        for name in ("xg", "post_shot_xg"):
            assert kept.shots[name].to_list() == pytest.approx(fresh.shots[name].to_list())
    assert path.read_text().startswith("player,x,y,is_goal,outcome,end_x,end_y,end_z,xg_model,xg\n")
    path.write_text(path.read_text() + "Ann,90,30,false\n")
    assert gm.score(path, pitch="metres", model="auto").model == "default"
