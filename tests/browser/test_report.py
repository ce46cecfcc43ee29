import base64
import re
from dataclasses import replace
from xml.etree import ElementTree

import polars as pl
import pytest

import goalmouth as gm

NAMES = {"Player A9": "<script>alert(1)</script>", "Player D9": "$x_1$"}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    data = gm.score(gm.demo(teams=4), model="provider")
    data = replace(data, shots=data.shots.with_columns(pl.col("player").replace(NAMES)))
    folder = tmp_path_factory.mktemp("reports")
    gm.write_report(data, folder / "league.html")
    gm.write_report(data, folder / "player.html", player="A9")
    return {name: (folder / f"{name}.html").as_uri() for name in ("league", "player")}


def test_a_table_sorts_by_value_in_both_directions(page, reports):
    page.goto(reports["league"])
    table = page.get_by_role("region", name="Players")
    heading = table.get_by_role("button", name="Over xG")

    def column():
        cells = table.locator("td:nth-child(5)").all_text_contents()
        return [float(cell.replace("\N{MINUS SIGN}", "-")) for cell in cells]

    before = column()
    assert before != sorted(before, reverse=True)
    heading.click()
    assert column() == sorted(before, reverse=True)
    heading.press("Enter")
    assert column() == sorted(before)


def test_names_are_shown_as_typed(page, reports):
    page.goto(reports["league"])
    charts = [image.get_attribute("src").partition(",")[2] for image in page.locator("img").all()]
    drawn = {text for chart in charts for text in ElementTree.fromstring(base64.b64decode(chart)).itertext()}
    assert set(NAMES.values()) <= set(page.locator("td").all_text_contents()) & drawn
    page.goto(reports["player"])
    assert page.locator("h1").text_content() == NAMES["Player A9"]
    assert page.title().startswith(NAMES["Player A9"])
    assert page.locator("script").count() == 1


@pytest.mark.parametrize("kind", ["league", "player"])
def test_the_page_fits_a_phone_and_fetches_nothing(page, reports, kind):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(reports[kind])
    assert page.locator("html").evaluate("root => root.scrollWidth") == 360
    assert min(page.locator("img").evaluate_all("images => images.map(image => image.naturalWidth)")) > 0
    assert [url for url in fetched if not url.startswith("data:")] == [reports[kind]]


@pytest.mark.parametrize("kind", ["league", "player"])
def test_no_text_in_a_chart_is_under_eleven_pixels_on_a_phone(page, reports, kind):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(reports[kind])
    for image in page.locator("img").all():
        chart = base64.b64decode(image.get_attribute("src").partition(",")[2]).decode()
        scale = image.bounding_box()["width"] / float(re.search(r'viewBox="0 0 ([\d.]+)', chart)[1])
        assert min(map(float, re.findall(r"font(?:-size)?: (?:\d+ )?([\d.]+)px", chart))) * scale >= 11


def test_gaps_in_the_data_are_there_to_be_read_in_print(page, tmp_path):
    shots = pl.DataFrame({"player": "P", "xg": [0.1, 0.2, 0.3], "is_goal": [True, None, False]})
    gm.write_report(shots, tmp_path / "gaps.html")
    page.goto((tmp_path / "gaps.html").as_uri())
    page.emulate_media(media="print")
    assert page.get_by_text("1 shot whose outcome is not known").is_visible()
    assert page.get_by_text("cannot be placed on a pitch").is_visible()
