"""Set-piece phases, from actions and from the labels of a shot table."""

import polars as pl
import pytest

import goalmouth as gm
from goalmouth.data import schema
from goalmouth.data.assembly import assemble
from goalmouth.data.phases import phases_from_actions

CORNER = (0, "A", "corner", 105)


@pytest.mark.parametrize(
    ("play", "seconds", "phase"),
    [
        ([CORNER], 2, "corner"),
        ([CORNER, (2, "B", "clearance", 5), (6, "A", "cross", 85)], 15, "corner"),
        ([CORNER, (2, "B", "clearance", 5), (6, "A", "cross", 85)], 16, "none"),
        ([CORNER, (2, "A", "shot", 98)], 4, "corner"),
        ([CORNER, (3, "B", "pass", 10), (6, "A", "interception", 80)], 9, "none"),
        ([CORNER, (3, "B", "carry", 10)], 9, "none"),
        ([CORNER, (9, "A", "throw_in", 90)], 12, "throw_in"),
        ([(0, "A", "throw_in", 90)], 120, "none"),
        ([(0, "A", "free_kick", 80)], 9, "free_kick"),
        ([(0, "A", "free_kick", 20), (3, "A", "pass", 30)], 9, "none"),
        ([(0, "B", "free_kick", 80)], 9, "none"),
    ],
)
def test_a_set_piece_ends_when_its_phase_does(play, seconds, phase):
    rows = pl.DataFrame(
        [*play, (seconds, "A", "shot", 95)], ["time_seconds", "team_id", "type", "x"], orient="row"
    )
    shot_type = pl.when(type="shot").then(pl.lit("open_play"))
    rows = rows.with_columns(match_id=1, period=1, result=pl.lit("success"), shot_type=shot_type)
    assert phases_from_actions(schema.conform(rows, schema.ACTIONS))[-1] == phase


@pytest.mark.parametrize(
    ("provider", "facts", "situation"),
    [
        ("fotmob", {"play_pattern": "corner"}, "corner"),
        ("understat", {"play_pattern": "set_piece"}, "set_piece"),
        ("statsbomb", {"play_pattern": "throw_in"}, None),
        ("statsbomb", {"play_pattern": "throw_in", "possession_seconds": 120}, "open_play"),
        ("statsbomb", {"play_pattern": "corner", "assist_type": "corner"}, "corner"),
        ("statsbomb", {"play_pattern": "counter"}, "counter"),
        ("unknown", {"shot_type": "free_kick"}, "direct_free_kick"),
        ("unknown", {}, None),
    ],
)
def test_a_table_of_shots_gives_the_situation_that_it_can_support(provider, facts, situation):
    data = assemble(pl.DataFrame([{"provider": provider, "shot_type": "open_play"} | facts]))
    assert data.with_labels("situation").shots["situation"].item() == situation


def test_phases_agree_with_optas_own_labels(real_data):
    shots = gm.read(real_data / "wild-files/whoscored_match_centre.json").shots
    stated = shots["play_pattern"].cast(pl.String).replace(["regular", "counter", "other"], "none")
    in_play = shots["shot_type"] == "open_play"
    assert (
        shots["set_piece_phase"].cast(pl.String).filter(in_play).to_list() == stated.filter(in_play).to_list()
    )
