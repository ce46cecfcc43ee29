import base64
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
