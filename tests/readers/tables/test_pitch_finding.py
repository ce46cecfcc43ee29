"""Finding the pitch from the shots, on simulated shots in random layouts."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import goalmouth as gm
from goalmouth.errors import ReadError
from goalmouth.readers.tables.systems import SYSTEMS

SHOTS = gm.demo(teams=8, rounds=1).shots
USUAL_SIZES = [(105, 68), (120, 80), (100, 100), (1, 1)]
# One match's shots on an unusual pitch now and then look just like shots on a usual one.
SIZES = [*USUAL_SIZES, (110, 70), (90, 60), (130, 90), (680, 440)]
HEADERS = [
    ("x", "y", "outcome", "body part"),
    ("Shot X", "Shot Y", "Result", "Foot/Head"),
    ("startX", "startY", "What happened", "How"),
    ("X co-ordinate", "Y co-ordinate", "resultado", "parte"),
]
LABELS = [
    ("Goal", "Missed", "Head", "Foot"),
    ("scored", "WIDE", "header", "right foot"),
    ("Gol", "Fuera", "Cabeza", "Pie derecho"),
]


def laid_out(shots, size=(105, 68), turned=False, swapped=False, centred=False):
    x, y = shots["x"].to_numpy() / 105, shots["y"].to_numpy() / 68
    x, y = (np.where(turned, 1 - axis, axis) - centred / 2 for axis in (x, y))
    return (y * size[1], x * size[0]) if swapped else (x * size[0], y * size[1])


def metres_apart(found, shots):
    aside = (found["y"] - 34).abs() - (shots["y"] - 34).abs()
    return np.hypot(found["x"] - shots["x"], aside).mean()


@settings(max_examples=80)
@given(st.data())
def test_a_table_in_any_layout_reads_back_the_same_or_is_refused(tmp_path_factory, data):
    def pick(*choices):
        return data.draw(st.sampled_from(choices))

    count, seed = pick(3, 10, 25, 100, 400), data.draw(st.integers(0, 999))
    shots = SHOTS.sample(count, seed=seed)
    turned = pick(False, True, np.random.default_rng(seed).random(count) < 0.5)
    size = pick(*(SIZES if count >= 100 else USUAL_SIZES))
    x, y = laid_out(shots, size, turned, swapped=pick(False, True), centred=pick(False, False, True))
    (goal, miss, head, foot), headed = pick(*LABELS), shots["body_part"] == "head"
    cells = [x.round(4), y.round(4), np.where(shots["is_goal"], goal, miss), np.where(headed, head, foot)]
    separator = pick(",", ";", "\t")
    text = pl.DataFrame(dict(zip(pick(*HEADERS), cells, strict=True))).write_csv(separator=separator)
    text = text.replace(".", ",") if separator == ";" else text
    path = tmp_path_factory.mktemp("layout") / "shots.csv"
    path.write_text(pick("", "Shots so far\n\n") + text + pick("", "\n\n", separator * 3 + "\n"), "utf-8")
    try:
        found = gm.read(path).shots
    except ReadError as error:
        assert "--pitch" in str(error)  # noqa: PT017 (either result is allowed)
        return
    assert metres_apart(found, shots) < 3
    too_little_to_tell = count == 3 or not shots["is_goal"].any()
    assert found["is_goal"].equals(shots["is_goal"]) or (too_little_to_tell and not found["is_goal"].count())
    assert (found["body_part"] == "head").fill_null(False).equals(headed)


@pytest.mark.parametrize("size", SIZES[:4])
@pytest.mark.parametrize(
    "turn", [{}, {"turned": True}, {"swapped": True}, {"turned": np.arange(100) % 2 == 0}]
)
def test_a_hundred_shots_show_a_usual_pitch(size, turn):
    x, y = laid_out(SHOTS.head(100), size, **turn)
    assert metres_apart(gm.read(pl.DataFrame({"x": x, "y": y})).shots, SHOTS.head(100)) < 1.5


def test_small_files_show_their_pitch_together(tmp_path):
    for at in range(20):
        SHOTS.select("x", "y")[3 * at : 3 * at + 3].write_csv(tmp_path / f"{at:02}.csv")
    assert metres_apart(gm.read(tmp_path).shots, SHOTS.head(60)) < 0.01


def test_with_flanks_unknown_the_foot_does_not_matter():
    shots = SHOTS.head(100).select("x", "y")
    left, right = (gm.score(shots.with_columns(foot=pl.lit(foot)))["xg"] for foot in ("left", "right"))
    assert left.equals(right)
    assert not left.equals(gm.score(shots.with_columns(foot=pl.lit("left")), pitch="metres")["xg"])


def test_a_pitch_that_the_shots_contradict_is_refused_unless_forced():
    with pytest.raises(ReadError, match="Likeliest first: --pitch metres") as refusal:
        gm.read(SHOTS.select("x", "y"), pitch="110x70")
    assert "force" not in str(refusal.value)
    assert len(gm.read(SHOTS.select("x", "y"), pitch="110x70,force")) == SHOTS.height


@pytest.mark.parametrize(
    ("pitch", "x", "y"),
    [("91x55", 66, 27.5), ("80x50yd", 80 - 25 / 0.9144, 25), ("91x55,both-ends", 25, 27.5)],
)
def test_real_distances_survive_on_a_small_pitch(pitch, x, y):
    assert gm.read([{"x": x, "y": y}], pitch=pitch).shots.select("x", "y").row(0) == pytest.approx((80, 34))


@pytest.mark.parametrize(
    ("provider", "labels", "size"),
    [
        ("understat", ("MissedShots", "BlockedShot"), (1, 1)),
        ("fotmob", ("Miss", "AttemptSaved"), (105, 68)),
        ("statsbomb", ("Off T", "Saved"), (120, 80)),
    ],
)
def test_a_provider_is_known_by_its_labels(provider, labels, size):
    x, y = laid_out(SHOTS.head(4), size)
    shots = gm.read(pl.DataFrame({"x": x, "y": y, "how it went": [*labels, *labels]})).shots
    assert shots.select("provider", "flank_unknown", "is_goal").unique().rows() == [(provider, None, False)]


@pytest.mark.parametrize(
    ("pitch", "x", "y"),
    [
        ("percent,half", (pl.col("x") - 52.5) / 0.525, pl.col("y") / 0.68),
        ("percent,flip-x,half", (105 - pl.col("x")) / 0.525, pl.col("y") / 0.68),
        ("metres,half", pl.col("x") - 52.5, pl.col("y")),
    ],
)
def test_half_a_pitch_is_named_and_never_read_as_a_whole_one(pitch, x, y):
    half = SHOTS.head(100).select(x=x, y=y)
    for named in (None, pitch.removesuffix(",half")):
        with pytest.raises(ReadError, match=f"first: --pitch {pitch}"):
            gm.read(half, pitch=named)
    assert metres_apart(gm.read(half, pitch=pitch).shots, SHOTS.head(100)) < 0.01


def test_a_pitch_may_be_in_feet():
    assert gm.read([{"x": 300, "y": 100}], pitch="330x200ft").shots["x"][0] == pytest.approx(105 - 9.144)


def test_tenths_of_a_yard_are_not_optas_places_multiplied_up():
    shots = gm.demo().shots.filter(pl.col("shot_type") != "penalty")
    stretched = SYSTEMS["opta-120x80"]
    places = shots.select(x=stretched.x_from_metres(pl.col("x")), y=stretched.y_from_metres(pl.col("y")))
    spot = pl.DataFrame({"x": [106.2] * 200, "y": 40.0, "penalty": True})
    fine = pl.concat([places, spot], how="diagonal")
    for rows, system in ((fine, "opta-120x80"), (fine.with_columns(pl.col("x", "y").round(1)), "statsbomb")):
        assert gm.inspect(rows).filter(what="pitch")["name"].item() == system
