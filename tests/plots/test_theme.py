"""A theme does what it says, or is refused with the reason."""

import base64
import datetime
import re
import shutil
from pathlib import Path

import polars as pl
import pytest
from matplotlib.font_manager import findfont

import goalmouth as gm
from goalmouth.data import notices
from goalmouth.plots import scope, wording, words
from goalmouth.plots.style import contrast

MATCH = pl.DataFrame(
    {"match_id": "1", "team": ["Arsenal WFC", "Leeds"], "xg": 0.3, "is_goal": True, "minute": [10, 60]}
)
LANGUAGES = [path.stem for path in words.language_file("en").parent.glob("*.toml")]


def line_colours(**settings):
    return [
        each.get_color()
        for each in gm.plot.timeline(MATCH, theme=gm.Theme(**settings)).get_legend().get_lines()[:2]
    ]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"team_colours": {"Leeds": "whiet"}}, "'whiet' is not a colour"),
        ({"background": "none"}, "'none' is not a colour"),
        ({"colours": ["#12345"]}, "not a colour"),
        ({"colours": [3]}, "not a colour"),
        ({"colours": "red"}, "a list of colours"),
        ({"font": "DejaVu Snas"}, "no font called 'DejaVu Snas'.*DejaVu Sans"),
        ({"font": "missing.ttf"}, "missing.ttf: the font cannot be read: No such file"),
        ({"font_size": 60}, "from 6 to 16"),
        ({"logo": "missing.png"}, "missing.png: the logo cannot be read: No such file"),
        ({"logo": __file__}, "the logo cannot be read: .*not a PNG"),
        ({"size": (8, 6)}, "in pixels"),
        ({"size": "90000x90000"}, "to 8000"),
        ({"size": "big"}, "like 1080x1350"),
        ({"dark": "no"}, "true or false"),
        ({"language": "xx"}, "Choose from en, es"),
        ({"words": {"legend.gaol": "Tor"}}, "key 'legend.gaol'. Did you mean 'legend.goal'"),
        ({"words": {"legend.goal": 1}}, "must be text"),
        ({"words": {"form.title": "{equipo}"}}, "cannot be filled in"),
        ({"words": {"form.title": "{name.__class__}"}}, "cannot be filled in"),
        ({"words": {"credit.data": "By me"}}, "gives credit"),
        ({"words": {"credit.simulated": ""}}, "gives credit"),
        ({"words": {"format.sentence": ""}}, "needs every field"),
        ({"words": {"format.months": "Jan, Feb"}}, "twelve months"),
        ({"color": "red"}, "no setting 'color'"),
    ],
)
def test_bad_input_is_refused_with_its_cause(settings, cause):
    with pytest.raises(gm.GoalmouthError, match=cause):
        gm.Theme().replace(**settings)


def test_a_file_that_is_cut_short_is_no_logo_or_font(logo, tmp_path):
    logo.write_bytes(logo.read_bytes()[:80])
    for setting, path in {"logo": logo, "font": shutil.copy(logo, tmp_path / "font.ttf")}.items():
        with pytest.raises(gm.GoalmouthError, match=f"the {setting} cannot be read"):
            gm.Theme(**{setting: path})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"dark = yes", "not valid TOML.*line 1"),
        ("title = 'Año'".encode("cp1252"), "UTF-8"),
        (b"background = 'nevy'", "'nevy' is not a colour"),
        (b"[team_colours]\ndark = true", "pair text with text"),
    ],
)
def test_a_bad_theme_file_is_named(tmp_path, content, cause):
    (tmp_path / "club.toml").write_bytes(content)
    with pytest.raises(gm.GoalmouthError, match=rf"club\.toml: .*{cause}"):
        gm.Theme.read(tmp_path / "club.toml")


def test_a_theme_file_finds_its_logo_and_font_beside_it(logo, tmp_path):
    shutil.copy(findfont("DejaVu Serif"), tmp_path / "club.ttf")
    text = 'logo = "logo.png"\nfont = "club.ttf"\nsize = [900, 600]\n[words]\nlegend.goal = "Tor"'
    (tmp_path / "club.toml").write_text(text, encoding="utf-8-sig")
    ax = gm.plot.timeline(MATCH, theme=tmp_path / "club.toml")
    assert (ax.title.get_fontname(), ax.get_legend().get_texts()[-1].get_text()) == ("DejaVu Serif", "Tor")
    assert [each.get_gid() for each in ax.artists] == ["logo"]
    assert ax.figure.canvas.get_width_height() == (900, 600)


def test_the_manuals_theme_file_opens(logo, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "charts.md").read_text(encoding="utf-8")
    (tmp_path / "club.toml").write_text(
        re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1], encoding="utf-8"
    )
    assert gm.Theme.read(tmp_path / "club.toml").all_words()["legend.penalty"] == "Penal"


def test_the_credit_and_warnings_outlast_a_new_title_and_subtitle():
    ax = gm.plot.timeline(MATCH, theme=gm.Theme(title="", subtitle="Mine"))
    said = " ".join(text.get_text() for text in ax.texts)
    assert (ax.get_title(), ax.get_label()) == ("", "Mine. Own goals are not in the data.")
    assert "Data: the user's own table" in said


@pytest.mark.parametrize(("name", "count"), [("timeline", 900), ("match_card", 500)])
def test_words_that_would_cover_a_picture_of_fixed_size_are_refused(name, count):
    with pytest.raises(gm.GoalmouthError, match="no room for the chart"):
        getattr(gm.plot, name)(MATCH, theme=gm.Theme(subtitle="word " * count, size="1080x1350"))


def test_a_team_keeps_its_colour_when_renamed_and_the_other_gives_way():
    assert line_colours(team_colours={"arsenal": "c00000"}, names={"Arsenal WFC": "Us"}) == [
        "#c00000",
        "#0072b2",
    ]
    assert line_colours(team_colours={"Leeds": "#0072b2"}) == ["#d55e00", "#0072b2"]
    assert line_colours(team_colours={"Arsenal": "red", "Leeds": "#ee0000"}) == ["#ff0000", "#0072b2"]


@pytest.mark.parametrize(("dark", "colour"), [(False, "white"), (True, "#121a23")])
def test_a_teams_colour_shows_on_a_background_of_the_same(dark, colour):
    assert contrast(line_colours(dark=dark, team_colours={"Leeds": colour})[1], colour) >= 2


def test_numbers_plurals_and_dates_follow_the_language_and_then_go_back():
    with words.speaking(gm.Theme(language="es").all_words(), {}):
        assert words.say("match.figures", shots=1, xg=1234.5) == "1 tiro, 1.234,50 xG"
        assert words.say("count.shots", count=2000) == "2.000 tiros"
        assert wording.percent(0.053) == "5,3\N{NO-BREAK SPACE}%"
        assert words.date(datetime.date(2022, 12, 18)) == "18 dic 2022"
    assert words.number(1234.5, 1) == "1,234.5"


def test_a_name_with_braces_is_not_taken_for_a_field():
    assert words.say("freeze_frame.title", name="{opponent}", opponent="{0}") == "{opponent} against {0}"


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_shipped_language_has_every_word_and_is_a_theme(code):
    assert gm.Theme.read(words.language_file(code)).words.keys() == words.shipped("en").keys()


def test_every_kind_of_row_that_a_chart_reports_as_set_aside_has_a_word():
    kinds = set(notices._TEMPLATES["set_aside"]) - set(scope.ROUTINE)
    assert {f"set_aside.{kind}" for kind in kinds} <= words.shipped("en").keys()


def test_a_report_takes_the_title_for_its_page_and_the_rest_for_its_charts(tmp_path):
    gm.write_report(MATCH, tmp_path / "r.html", theme=gm.Theme(title="<b>Derby</b>", language="es"))
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    charts = [base64.b64decode(each).decode() for each in re.findall(r'svg\+xml;base64,([^"]+)', page)]
    assert "<h1>&lt;b&gt;Derby&lt;/b&gt;</h1>" in page
    assert {("Datos:" in chart, "Derby" in chart) for chart in charts} == {(True, False)}
