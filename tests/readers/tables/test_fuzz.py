"""Whatever a table holds, the result is shots on the pitch or one of Goalmouth's own errors."""

import os
from contextlib import suppress

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import goalmouth as gm
from goalmouth.data.saving import FIRST_COLUMNS
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.tables import saved
from goalmouth.readers.tables.reader import LAYOUTS, SUFFIXES, read_tables
from goalmouth.readers.tables.synonyms import HEADERS

many = settings(max_examples=int(os.environ.get("GOALMOUTH_FUZZ_EXAMPLES", "100")))

FRAME = "[{'location': [118.5, 38], 'player': {'name': 'K'}, 'position': {'id': 1}, 'teammate': False}]"
WORDS = [
    "1",
    "0",
    "2",
    "5",
    "90",
    "0.9",
    "-1",
    "1e400",
    "nan",
    "Goal",
    "Own Goal",
    "Penalty",
    "Shot",
    "Pass",
    "h",
]
WORDS += ["a", "True", "2-1", "2024-02-30", "45+2", "[90, 30]", "{'name': 1}", "[101]", "\u0663", FRAME, None]
CELLS = st.sampled_from(WORDS) | st.sampled_from(["1", None]) | st.text(max_size=6)
GOOD = {"x": "0.9", "y": "0.5", "location": "[0.9, 0.5]", "provider": "unknown", "subeventid": "100"}


def on_the_pitch_or_refused(source, pitch=None):
    frames, paths = ([source], []) if isinstance(source, pl.DataFrame) else ([], [source])
    with suppress(gm.GoalmouthError):
        shots = read_tables(frames, paths, ReadOptions(pitch=pitch)).shots
        assert (shots["x"].is_between(0, 105) & shots["y"].is_between(0, 68)).fill_null(False).all()


@st.composite
def mangled(draw, text):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        put = draw(st.text("[]{}(),:;'\"\\\n\0 .-e19", max_size=4) | st.text(max_size=2))
        text = text[:start] + put + text[start + draw(st.integers(0, 9)) :]
    return text


@many
@given(
    mangled(FRAME) | mangled('list(location = list(c(1, 2)), teammate = TRUE, position.name = "Left Back")')
)
def test_text_freeze_frames(text):
    on_the_pitch_or_refused(pl.DataFrame({"location": ["[100, 40]"], "shot_freeze_frame": [text]}))


@many
@given(st.data())
def test_cells_of_any_layout(data):
    layout = data.draw(st.sampled_from([None, None, "ours", *LAYOUTS]))
    if layout in (None, "ours"):
        headers, more = (FIRST_COLUMNS, list(saved.COLUMNS)) if layout else (["x", "y"], list(HEADERS))
        columns = {header: [GOOD.get(header)] * 2 for header in headers}
    else:
        spellings = layout.spellings()
        columns = {header: [GOOD.get(header.lower())] * 2 for header in layout.signs[0].split()}
        columns |= {header: ["0.9", "0.5"] for header in ("location_x", "location_y") if header in columns}
        columns |= {"playerCoordinates": [GOOD["location"]] * 2} if layout.provider == "sofascore" else {}
        columns |= {} if {"X", "x", "location_x"} & set(columns) else {"x": ["0.9"] * 2, "y": ["0.5"] * 2}
        more = [keys[0] for keys in spellings.values() if keys]
    usual = ["match_id", "team", "outcome", "home", "away", "minute", "period", "second", "own_goal", "date"]
    for header in data.draw(st.lists(st.sampled_from(usual) | st.sampled_from(more), max_size=7)):
        columns[header] = data.draw(st.lists(CELLS, min_size=2, max_size=2))
    frame = pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
    on_the_pitch_or_refused(frame, "fraction")


SOUND = {"match_id": "1 2", "team": "Red Blue Green", "team_id": "1 2", "opponent": "Red Blue", "home": "Red"}
SOUND |= {
    "away": "Blue",
    "home_id": "1",
    "h_a": "h a",
    "home_score": "0 1",
    "away_score": "0",
    "score": "1-0",
}
SOUND |= {"outcome": "Goal Saved OG", "goal": "1", "own_goal": "0 1", "period": "1 5", "minute": "3 45+2"}
SOUND |= {"date": "2024-01-02", "situation": "Penalty FK Corner", "event": "Shot Pass", "player": "A a"}
SOUND |= {"keeper_x": "1", "end_y": "0.5", "end_z": "1", "season": "2020", "added_time": "2", "second": "7"}
SOUND |= {
    "id": "1",
    "lastAction": "Rebound Pass",
    "shot_statsbomb_xg": "0.1",
    "body_part": "Head",
    "blocked": "1",
}


@many
@given(st.data())
def test_any_choice_of_sound_columns_with_gaps(data):
    def cells(words):
        return data.draw(st.lists(st.sampled_from([*words.split(), None]), min_size=3, max_size=3))

    headers = data.draw(st.lists(st.sampled_from(list(SOUND)), unique=True, min_size=5))
    columns = {"x": cells("0.9 0.8 1"), "y": ["0.5"] * 3} | {
        header: cells(SOUND[header]) for header in headers
    }
    on_the_pitch_or_refused(pl.DataFrame(columns, dict.fromkeys(columns, pl.String)), "fraction")


@many
@given(
    suffix=st.sampled_from(SUFFIXES),
    content=st.binary(max_size=40)
    | mangled('match,team,x,y,outcome\n1,"Red, FC",90,30,Goal\n1,Blue,80,40,Saved\n').map(str.encode)
    | mangled('[{"x": 90, "y": 30, "team": {"name": "Red"}}, {"x": 80.5, "y": "40"}]').map(str.encode),
)
def test_the_bytes_of_a_file(tmp_path_factory, suffix, content):
    path = tmp_path_factory.getbasetemp() / f"fuzzed{suffix}"
    path.write_bytes(content)
    on_the_pitch_or_refused(path, "metres")


@pytest.mark.parametrize(
    "cell", [b"1", [1], {"a": 1}, 1.5, True, None, object()], ids=lambda cell: type(cell).__name__
)
def test_columns_of_any_type(cell):
    for header in (
        "team",
        "match_id",
        "minute",
        "date",
        "outcome",
        "keeper_x",
        "gk_location",
        "freeze_frame",
    ):
        on_the_pitch_or_refused(pl.DataFrame({"x": [90], "y": [30], header: [cell]}), "metres")
