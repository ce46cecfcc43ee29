"""What every chart promises, whatever it shows."""

import re
import subprocess
import sys
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import matplotlib.style
import polars as pl
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

import goalmouth as gm
from goalmouth.cli.charts import CHARTS, MODEL_CHARTS
from goalmouth.plots.layout import narrow
from goalmouth.plots.style import contrast

OF_A_MATCH = ("match_card", "match_map", "timeline", "scorelines", "momentum")
OF_A_TEAM = ("zones", "zones_conceded", "form", "chances_by")
OF_PLAYERS = {"percentiles": 1, "compare_players": 2}
OF_ACTIONS = ("momentum", "top_actions", "value_map")
OF_A_MODEL = ("angle_sweep", "distance_sweep", "surface")
EVERY = [name for name in gm.plot.__all__ if name != "save"]
SPECIAL_NAMES = ["<script>alert(1)</script>", "$x_1$", "_Şükrü Ødegård", r"$\oops{$"]


def draw(name, data, **options):
    match = data.filter(match=data.matches["match_id"][0])
    if name in OF_A_MODEL:
        return getattr(gm.plot, name)(**options)
    if name in OF_PLAYERS:
        regulars = gm.players(data, position=["winger", "forward"]).drop_nulls("peers")
        options["player"] = regulars["id"].head(OF_PLAYERS[name]).to_list()
    team = [match.matches["home_id"][0]] * (name in OF_A_TEAM)
    return getattr(gm.plot, name)(match if name in OF_A_MATCH else data, *team, **options)


def text_boxes(ax):
    """Each piece of text that is drawn, with its box."""
    ax.figure.draw_without_rendering()
    return [found for panel in (ax, *ax.child_axes) for found in panel_boxes(panel)]


def panel_boxes(ax):
    texts = [ax.title, *ax.texts, *(ax.get_legend().get_texts() if ax.get_legend() else [])]
    for axis in (ax.xaxis, ax.yaxis) if ax.axison else ():
        low, high = sorted(axis.get_view_interval())
        texts += [
            axis.label,
            *(tick.label1 for tick in axis.get_major_ticks() if low <= tick.get_loc() <= high),
        ]
    return [(text.get_text(), Text.get_window_extent(text)) for text in texts if text.get_text()]


def assert_no_overlap_or_cropping(ax):
    written = text_boxes(ax)
    assert [text for text, box in written if ax.figure.bbox.count_contains(box.corners()) < 4] == []
    assert [(a, b) for (a, one), (b, two) in combinations(written, 2) if one.padded(-1).overlaps(two)] == []


def renamed(data, role, name):
    """Everyone in a role gets the same name, and keeps their id."""
    columns = {"player": ["player", "keeper"], "team": ["team", "opponent", "home", "away"]}[role]
    shots, matches = (
        frame.with_columns(pl.lit(name).alias(column) for column in columns if column in frame.columns)
        for frame in (data.shots, data.matches)
    )
    return replace(data, shots=shots, matches=matches)


def test_the_command_offers_every_chart():
    assert sorted(name.replace("-", "_") for name in (*CHARTS, *MODEL_CHARTS)) == EVERY


@pytest.mark.parametrize("name", EVERY)
def test_a_chart_is_tidy_and_names_its_data_and_model(season, name):
    ax = draw(name, season)
    assert_no_overlap_or_cropping(ax)
    (source,) = (text.get_text() for text in ax.texts if text.get_gid() == "source")
    assert "default model" in source
    assert ("what-if shots" if name in OF_A_MODEL else "simulated matches") in source


@pytest.mark.parametrize("name", sorted(set(EVERY) - set(OF_A_MODEL)))
def test_a_chart_is_tidy_at_the_width_of_a_phone(season, name):
    with narrow():
        assert_no_overlap_or_cropping(draw(name, season))


@pytest.mark.parametrize("name", EVERY)
def test_a_dark_spanish_chart_with_a_logo_is_tidy_readable_and_of_its_size(season, name, logo, tmp_path):
    ax = draw(name, season, theme=gm.Theme(dark=True, language="es", logo=logo, size=(800, 700)))
    assert_no_overlap_or_cropping(ax)
    (box,) = (each.get_window_extent() for each in ax.artists if each.get_gid() == "logo")
    assert ax.figure.bbox.count_contains(box.corners()) == 4
    assert [text for text, other in text_boxes(ax) if other.overlaps(box)] == []
    # A decimal point is followed by one or two digits, and a thousands separator by three.
    assert [text for text, _ in text_boxes(ax) if re.search(r"\d\.\d\d?\b", text)] == []
    assert contrast(ax.title.get_color(), ax.figure.get_facecolor()) > 7
    gm.plot.save(ax, tmp_path / "chart.png")
    with Image.open(tmp_path / "chart.png") as picture:
        assert picture.size == (800, 700)
        assert max(picture.getpixel((0, 0))[:3]) < 50


@pytest.mark.parametrize("name", EVERY)
def test_every_word_can_be_replaced(season, name):
    """With the letters taken out of every word and every name, only Goalmouth's own name is left."""
    words = {
        key: re.sub(r"(\{\w+)|[A-Za-z]+", lambda found: found[1] or "-", text)
        for key, text in gm.Theme().all_words().items()
    }
    in_data = season.shots.select("team", "player", "keeper", "competition", "season").unpivot()["value"]
    names = dict.fromkeys([*in_data.drop_nulls(), *season.matches["stage"].drop_nulls(), "default"], "-")
    ax = draw(name, season, theme=gm.Theme(words=words, names=names))
    left = {word for text, _ in text_boxes(ax) for word in re.findall("[A-Za-z]+", text)}
    assert left <= {"Goalmouth"}


@pytest.mark.parametrize("size", ["1080x1080", "1600x900", "1080x1920"])
def test_a_match_card_is_tidy_in_the_shapes_of_social_media(season, size):
    assert_no_overlap_or_cropping(draw("match_card", season, theme=gm.Theme(size=size)))


@pytest.mark.parametrize("loc", [None, "center", "right"])
def test_set_title_replaces_the_title_and_makes_room_for_it(season, loc):
    ax = draw("timeline", season)
    before, long = ax.get_title(), "From $5 to $6, in a title that runs on and on past the end of one line"
    assert ax.set_title(long, loc=loc, color="red").get_color() == "red"
    assert ax.get_title().split() == long.split()
    assert before not in [text for text, _ in text_boxes(ax)]
    assert_no_overlap_or_cropping(ax)


def test_set_title_keeps_a_size_that_the_user_set(season):
    ax = draw("chances", season)
    ax.figure.set_size_inches(9, 4)
    ax.set(title="Mine")
    assert list(ax.figure.get_size_inches()) == [9, 4]
    assert_no_overlap_or_cropping(ax)


def test_cleared_axes_take_a_title_as_usual(season):
    ax = draw("chances", season)
    ax.clear()
    assert ax.set_title("Mine", loc="left").get_text() == ax.get_title("left") == "Mine"


def test_a_matplotlib_style_is_followed_and_a_theme_comes_before_it(season):
    style = {"font.family": "serif", "axes.prop_cycle": "cycler(color=['#ff00ff', '#00ff00'])"}
    with matplotlib.style.context(["dark_background", style]):
        ax = draw("timeline", season)
        themed = draw("timeline", season, theme=gm.Theme(background="ivory", font="DejaVu Sans Mono"))
    assert (to_hex(ax.figure.get_facecolor()), to_hex(ax.title.get_color())) == ("#000000", "#ffffff")
    assert (ax.lines[0].get_color(), ax.title.get_fontname()) == ("#ff00ff", "DejaVu Serif")
    assert to_hex(themed.figure.get_facecolor()) == "#fffff0"
    assert themed.title.get_fontname() == "DejaVu Sans Mono"
    assert contrast(themed.title.get_color(), "ivory") > 7


@pytest.mark.parametrize("layout", [None, "constrained"])
def test_charts_in_a_users_grid_keep_clear_of_each_other_and_keep_its_titles_and_colour(season, layout):
    figure = Figure((12, 10), layout=layout, facecolor="navy")
    axes = figure.subplots(2, 2, subplot_kw={"facecolor": "navy"}).ravel()
    axes[0].set_title("Mine")
    for ax, name in zip(axes, ["shot_map", "calibration", "form", "chances"], strict=True):
        draw(name, season, ax=ax)
    boxes = [box for ax in axes for _, box in text_boxes(ax)]
    assert all(figure.bbox.count_contains(box.corners()) == 4 for box in boxes)
    assert not any(one.padded(-1).overlaps(two) for one, two in combinations(boxes, 2))
    assert (axes[0].get_title(), to_hex(axes[1].get_facecolor())) == ("Mine", "#000080")
    assert contrast(axes[1].title.get_color(), "navy") > 7


def test_twenty_positions_fit_a_phone():
    with narrow():
        assert_no_overlap_or_cropping(
            gm.plot.positions(gm.score(gm.demo(teams=20, rounds=1), model="provider"))
        )


@pytest.mark.parametrize("name", sorted(set(EVERY) - {"positions", *OF_A_MODEL, *OF_ACTIONS}))
def test_a_chart_of_a_real_tournament_is_tidy(euro, name):
    assert_no_overlap_or_cropping(draw(name, gm.score(euro)))


@pytest.mark.parametrize("name", [*OF_A_MATCH, *OF_A_TEAM, "ranking", "positions", "freeze_frame"])
def test_very_long_names_are_neither_cropped_nor_written_over(season, name):
    data = renamed(season, "team", "Real Club Deportivo de los Simulados Unidos")
    assert_no_overlap_or_cropping(
        draw(name, renamed(data, "player", "Simulated Player With A Name That Runs On And On"))
    )


@pytest.mark.parametrize("typed", SPECIAL_NAMES)
@pytest.mark.parametrize(
    ("name", "role"),
    [("ranking", "player"), ("funnel", "player"), ("timeline", "team"), ("scorelines", "team")],
)
def test_names_are_drawn_as_typed(season, tmp_path, name, role, typed):
    gm.plot.save(draw(name, renamed(season, role, typed)), tmp_path / "chart.svg")
    texts = [each.text or "" for each in ElementTree.parse(tmp_path / "chart.svg").iterfind(".//{*}text")]
    assert sum(typed in text for text in texts) >= 3


@pytest.mark.parametrize("name", ["shot_map", "funnel", "timeline"])
def test_given_axes_are_drawn_on_and_their_figure_is_left_alone(season, name):
    figure = Figure((14, 6))
    left, right = figure.subplots(1, 2)
    assert draw(name, season, ax=right) is right
    assert right.has_data()
    assert not left.has_data()
    assert (list(figure.get_size_inches()), figure.axes) == ([14, 6], [left, right])


def test_drawing_leaves_the_backend_and_settings_as_the_user_had_them():
    script = """
import matplotlib
matplotlib.use("pdf")
matplotlib.rcParams["font.size"] = 17
before = dict(matplotlib.rcParams)
import goalmouth as gm
from matplotlib import pyplot
ax = gm.plot.shot_map(gm.score(gm.demo(teams=2), model="provider"))
assert pyplot.gcf() is ax.figure
assert matplotlib.get_backend() == "pdf" and dict(matplotlib.rcParams) == before
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_saving_twice_gives_the_same_file_and_other_formats_are_refused(season, tmp_path):
    for name in ("a.svg", "b.svg", "c.PNG"):
        gm.plot.save(gm.plot.chances(season), tmp_path / name)
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()
    assert (tmp_path / "c.PNG").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(gm.GoalmouthError, match=r"\.png or \.svg"):
        gm.plot.save(gm.plot.chances(season), tmp_path / "d.csv")
