"""`inspect` advises only the options that would change something."""

import pytest

import goalmouth as gm


@pytest.fixture
def table(tmp_path):
    rows = [
        "x,y,outcome,period,note",
        "90,50,goal,1,",
        "80,40,saved,2,",
        "3,50,own goal,2,",
        "88.5,50,goal,5,",
    ]
    (tmp_path / "shots.csv").write_text("\n".join(rows))
    return tmp_path / "shots.csv"


@pytest.fixture
def events(real_data):
    """The 2022 World Cup final, which went to a shoot-out."""
    return real_data / "statsbomb" / "events" / "3869685.json"


def advice(source, **options):
    return dict(gm.inspect(source, **options).filter(what="set_aside").select("name", "option").rows())


def test_a_table_is_given_the_options_for_its_rows_set_aside(table):
    assert advice(table, pitch="opta") == {
        "own_goal": "give --label outcome:LABEL=MEANING",
        "shoot_out_kick": "give --column period=HEADER",
    }


def test_event_files_are_given_no_options_for_tables(events):
    assert advice(events) == {"shoot_out_kick": None}


def test_beside_event_files_a_table_keeps_its_own_options(table, events):
    found = gm.inspect([table, events], pitch="opta")
    assert found.filter(name="shoot_out_kick")["option"].to_list() == [None]
    assert found.filter(what="pitch")["option"].to_list() == ["give --pitch SYSTEM"]


def test_saved_shots_are_given_no_options_for_tables(events, run, tmp_path):
    run("score", events, "-o", tmp_path / "final.parquet")
    assert advice(tmp_path / "final.parquet") == {"shoot_out_kick": None}
