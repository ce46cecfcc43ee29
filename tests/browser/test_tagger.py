import io
import subprocess
import sys
from contextlib import contextmanager

import polars as pl
import pytest
from playwright.sync_api import expect

import goalmouth as gm
from goalmouth.app.changes import Change
from goalmouth.app.logbook import Logbook
from goalmouth.app.server import tagging

FORMULA, TAG = "=1+1", "<b>"
TABLET, PHONE = {"width": 820, "height": 1100}, {"width": 360, "height": 740}


@pytest.fixture
def season(tmp_path):
    """A match with no shots, on a pitch of 100 x 64. Reds attack to the right."""
    entries = {"m": {"entry": "match", "match_id": "m", "home": "Reds", "away": "Blues", "pitch": "100x64"}}
    for team, shirt, name in (("Reds", 9, "Nine"), ("Reds", 14, "Fourteen"), ("Blues", 7, "Seven")):
        entries[f"p-{name}"] = {"entry": "player", "team": team, "shirt": shirt, "player": name}
    Logbook(tmp_path / "season.csv").save([Change(key, after=entry) for key, entry in entries.items()])
    return tmp_path / "season.csv"


@pytest.fixture
def tagger(page, season):
    with tagging(season, port=0) as address:
        yield opened(page, address)
        page.close()


def opened(page, address):
    page.goto(address)
    expect(page.locator("#status")).to_have_text("Saved")
    return page


@contextmanager
def command(path, *options):
    """The command in a process of its own, which is killed at the end."""
    arguments = [sys.executable, "-m", "goalmouth", "tag", path, *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


def spot(page, out, left):
    """The pixel some metres from the goal in view. On the map, that is the one that the home team attacks."""
    where = (
        "p => { const { x, y } = new DOMPoint(...p).matrixTransform(turned.getScreenCTM()); return [x, y] }"
    )
    return page.evaluate(where, [-left, out])


def log(page, keys, *places):
    for place in places or [(10, 0)]:
        page.mouse.click(*spot(page, *place))
    page.keyboard.type(keys)


def saved(page, path):
    expect(page.locator("#status")).to_have_text("Saved")
    return gm.score(path).shots


def come_back(page):
    """The page looks at the file as soon as the user returns to it, and otherwise every two seconds."""
    page.evaluate("dispatchEvent(new Event('focus'))")


def seek(page, seconds):
    page.wait_for_function("() => video.readyState > 0")
    page.evaluate(
        "seconds => new Promise(done => { video.onseeked = done; video.currentTime = seconds })", seconds
    )


def test_a_match_is_logged_from_video_edited_and_read_by_every_command(page, tmp_path, video, run):
    path, sent = tmp_path / "season.csv", []
    page.on(
        "request",
        lambda request: request.url.startswith("http") and sent.append(len(request.post_data or "")),
    )
    with command(path) as address:
        opened(page, address).click("#first-match")
        fields = {"home": FORMULA, "away": TAG, "date": "2031-03-04", "length": "100", "width": "64"}
        for name, value in (
            fields | {"home-players": f"9 {TAG}\n10 Ten", "away-players": f"7 {FORMULA}"}
        ).items():
            page.fill(f"#{name}", value)
        page.select_option("#gender", "female")
        page.click("#save-match")
        page.set_input_files("#video-input", video)
        # The first shot is logged before its kick-off is marked, and takes its minute afterwards.
        seek(page, 100 + 12 * 60 + 30)
        log(page, "9rg", (12, 3), (2, 0.5), (8, 3), (6, -1))
        for period, start in ((1, 100), (2, 3000)):
            seek(page, start)
            page.click(f"#kick-off-{period}")
        seek(page, 3000 + 5 * 60)
        page.keyboard.press("ArrowRight")
        expect(page.locator("#period")).to_have_value("2")
        log(page, "7hs", (100 - 6, -2))
        page.keyboard.type("p")
        page.keyboard.type("tg")
        page.keyboard.type("o7")
        expect(page.locator("#goals")).to_have_text("3\N{EN DASH}0")

        page.locator("#shots a", has_text="13\N{PRIME}").click()
        assert page.evaluate("video.currentTime") == 850
        page.keyboard.type("lm")
        page.keyboard.press("Control+z")
        page.locator("#shots a", has_text="head").click()
        page.click("#discard")
        expect(page.locator("#shots a")).to_have_count(3)
        page.click("#undo")
        saved(page, path)
    log(page, "0rb", (20, 0))
    expect(page.locator("#trouble")).to_contain_text("Goalmouth has stopped")
    expect(page.locator("#shots")).to_contain_text("not saved yet")
    with command(path) as again:
        assert again == address
        saved(page, path)
        page.reload()
        expect(page.locator("#shots a")).to_have_count(5)
        on_page = sorted(filter(None, page.locator("#shots .figure").all_inner_texts()))
        totals = [page.inner_text(f"#{side}-xg").split()[0] for side in ("home", "away")]
        expect(page.locator("#score b")).to_have_text([FORMULA, TAG])
        with page.expect_popup() as popup:
            page.click("#match-report")
        expect(popup.value.locator("h1")).to_contain_text(f"{FORMULA} 3\N{EN DASH}0 {TAG}")
        reported = popup.value.locator("table").last.inner_text()

    assert (list(tmp_path.iterdir()), max(sent) < 2000 < video.stat().st_size) == ([path], True)
    shots = pl.read_csv(io.StringIO(run("score", path).stdout)).sort("minute", "x")
    assert shots.select("team", "player", "minute", "second", "body_part", "outcome", "detail").rows() == [
        (f"'{FORMULA}", TAG, 12, 30, "left_foot", "goal", "partial"),
        (f"'{FORMULA}", None, 50, 5, "right_foot", "blocked", "context"),
        (f"'{FORMULA}", "Ten", 50, 5, None, "goal", "penalty"),
        (TAG, f"'{FORMULA}", 50, 5, "head", "saved", "context"),
    ]
    assert shots["x"].to_list() == pytest.approx([93, 85, 94, 99], abs=0.3)
    assert shots["y"].to_list() == pytest.approx([37, 34, 34, 36], abs=0.3)
    assert sorted(f"{xg:.2f}" for xg in shots["xg"]) == on_page
    [match] = pl.read_csv(io.StringIO(run("matches", path).stdout)).to_dicts()
    assert (match["date"], match["home_score"], match["away_score"]) == ("2031-03-04", 3, 0)
    assert [f"{match[f'{side}_xg']:.2f}" for side in ("home", "away")] == totals
    assert run("report", path, "-o", tmp_path / "report.html").returncode == 0
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("table").last.inner_text() == reported
    assert all(xg in reported for xg in on_page)


def count_inputs(page):
    page.evaluate("""() => { window.inputs = 0; for (const kind of ["keydown", "pointerdown"])
        addEventListener(kind, ({ key = "" }) => { inputs += !key.match(/Arrow|Shift/) }, true) }""")


def test_a_plain_shot_is_four_inputs_and_one_with_a_keeper_and_two_defenders_seven(tagger, season):
    count_inputs(tagger)
    log(tagger, "frs")
    assert tagger.evaluate("inputs") == 4
    log(tagger, "9lg", (12, 0), (2, 0), (8, 1), (11, -1))
    assert tagger.evaluate("inputs") == 4 + 7
    shots = saved(tagger, season).sort("x")
    assert shots.select("player", pl.col("freeze_frame").list.len()).rows() == [
        ("Nine", 3),
        ("Fourteen", None),
    ]


def tab_to(page, selector):
    for _ in range(70):
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {selector}")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_it_all_works_by_keyboard_alone(page, tmp_path):
    with tagging(path := tmp_path / "new.csv", port=0) as address:
        tab_to(opened(page, address), "#first-match")
        press(page, "Enter")
        for field, text in (("#home", "Reds"), ("#home-players", "9 Nine"), ("#away", "Blues\n")):
            tab_to(page, field)
            page.keyboard.type(text)
        expect(page.locator("#pitch")).to_be_visible()
        # The goal is on the right, so that is towards it, and up is the attacker's left.
        press(page, "ArrowUp ArrowRight ArrowRight ArrowUp Enter Enter Enter Enter 9 r i 4 5 + 2 Enter g e")
        for part, keys in (
            ("#situation", "ArrowDown ArrowDown"),
            ("#goal", "ArrowLeft"),
            (".shooter", "Enter Delete"),
        ):
            tab_to(page, part)
            press(page, keys)
        press(page, "Escape")
        [shot] = saved(page, path).to_dicts()
        facts = [shot[name] for name in ("x", "y", "period", "minute", "play_pattern", "end_y")]
        assert (facts, len(shot["freeze_frame"])) == ([91, 35, 1, 47, "counter", 34.4], 2)
        expect(page.locator("#shots")).to_contain_text("45+2")


def test_it_works_by_touch_on_a_tablet(tagger, season):
    tagger.set_viewport_size(TABLET)
    count_inputs(tagger)
    for place in ((100 - 12, 0), (2, 0), (8, 1), (6, -2)):
        tagger.touchscreen.tap(*spot(tagger, *place))
    for value in ("Seven", "head", "goal"):
        tagger.tap(f"#form [value={value}]")
    assert tagger.evaluate("inputs") == 7
    before = saved(tagger, season)
    tagger.tap("#shots a")
    screen = tagger.context.new_cdp_session(tagger)
    for kind, left in (("touchStart", 0), ("touchMove", 3), ("touchMove", 6), ("touchEnd", None)):
        points = [] if left is None else [dict(zip("xy", spot(tagger, 2, left), strict=True))]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    tagger.wait_for_function("before => Number(xg.textContent) > before + 0.02", arg=before["xg"][0])
    expect(tagger.locator("#away-xg")).not_to_contain_text(f"{before['xg'][0]:.2f}")
    after = saved(tagger, season)
    assert (after["team"][0], after["keeper_y"][0]) == ("Blues", pytest.approx(40, abs=0.3))
    expect(tagger.locator("#xg")).to_have_text(f"{after['xg'][0]:.2f}")


@pytest.mark.parametrize(("turns", "across", "down"), [(0, 0.9, 0.4), (1, 0.56, 0.9), (3, 0.44, 0.1)])
def test_left_stays_left_however_the_pitch_is_turned(tagger, season, turns, across, down):
    for _ in range(turns):
        tagger.click("#turn")
    box = tagger.locator("#markings rect").bounding_box()
    tagger.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])
    tagger.keyboard.type("9rs")
    [shot] = saved(tagger, season).to_dicts()
    assert (shot["team"], shot["x"], shot["y"] > 37) == ("Reds", pytest.approx(95, abs=0.5), True)


def test_keys_play_and_step_the_video_and_a_shot_holds_it_until_it_is_logged(tagger, video):
    tagger.set_input_files("#video-input", video)
    seek(tagger, 60)
    press(tagger, "ArrowRight Shift+ArrowLeft . . ,")
    assert tagger.evaluate("video.currentTime") == pytest.approx(64.04)
    press(tagger, "Space")
    log(tagger, "9h")
    assert tagger.evaluate("video.paused")
    press(tagger, "Control+z")
    expect(tagger.locator("body")).to_have_attribute("data-step", "body_part")
    press(tagger, "r g")
    assert not tagger.evaluate("video.paused")
    for key, count in (("Control+z", 0), ("Control+y", 1)):
        press(tagger, key)
        expect(tagger.locator("#shots a")).to_have_count(count)


def test_squads_are_remembered_and_corrections_reach_the_shots(tagger, season):
    log(tagger, "9rg")
    tagger.click("#edit-match")
    tagger.fill("#home", "Rovers")
    tagger.locator("#home").blur()
    tagger.locator("#home-squad [aria-label=Name]").first.fill("Niner")
    tagger.click("#swap-teams")
    tagger.click("#save-match")
    tagger.click("#new-match")
    tagger.fill("#home", "rovers")
    tagger.fill("#away", "Greens")
    tagger.select_option("#logged", "home")
    tagger.click("#save-match")
    log(tagger, "9hs")
    shots = saved(tagger, season).sort("opponent")
    assert shots.select("team", "player", "opponent").rows() == [
        ("Rovers", "Niner", each) for each in ("Blues", "Greens")
    ]
    expect(tagger.locator("#away-xg")).to_have_text("not logged")
    tagger.click("#edit-match")
    tagger.click("#delete-match")
    assert saved(tagger, season).height == 1
    tagger.click("#undo")
    assert saved(tagger, season).height == 2


def test_a_reload_keeps_a_half_logged_shot_and_one_that_waits_for_a_locked_file(tagger, season):
    (lock := season.with_name(".~lock.season.csv#")).touch()
    log(tagger, "9rg")
    log(tagger, "fl")
    expect(tagger.locator("#status")).to_have_text("Not saved")
    tagger.reload()
    expect(tagger.locator("#trouble")).to_contain_text("open in a spreadsheet")
    lock.unlink()
    come_back(tagger)
    expect(tagger.locator("#status")).to_have_text("Unfinished")
    tagger.keyboard.type("s")
    assert sorted(saved(tagger, season)["player"]) == ["Fourteen", "Nine"]


def test_a_full_disk_offers_a_copy_and_saves_once_there_is_room(
    tagger, season, monkeypatch, tmp_path_factory
):
    def fail(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", fail)
        log(tagger, "9rg")
        expect(tagger.locator("#trouble")).to_contain_text("No space left")
        with tagger.expect_download() as download:
            tagger.click("text=Download a copy")
        download.value.save_as(copy := tmp_path_factory.mktemp("elsewhere") / "copy.csv")
        assert (len(gm.read(copy)), len(gm.read(season))) == (1, 0)
    come_back(tagger)
    assert saved(tagger, season).height == 1


def test_two_tabs_keep_each_others_shots(tagger, season):
    other = opened(tagger.context.new_page(), tagger.url)
    log(tagger, "9rg")
    log(other, "frs")
    for tab in (tagger, other):
        expect(tab.locator("#shots a")).to_have_count(2)
    assert saved(other, season).height == 2


@pytest.mark.parametrize(("choice", "outcome"), [("Keep my change", "saved"), ("Drop my change", "post")])
def test_the_user_settles_a_cell_that_was_edited_elsewhere_too(tagger, season, choice, outcome):
    log(tagger, "9rg")
    saved(tagger, season)
    (lock := season.with_name("~$season.csv")).touch()
    tagger.keyboard.type("es")
    season.write_bytes(season.read_bytes().replace(b",goal,", b",post,"))
    lock.unlink()
    come_back(tagger)
    expect(tagger.locator("#trouble")).to_contain_text("post in the file, and saved here")
    tagger.click(f"text={choice}")
    assert saved(tagger, season)["outcome"][0] == outcome


def test_a_shot_that_an_old_copy_wiped_out_is_put_back(tagger, season):
    old = season.read_bytes()
    log(tagger, "9rg")
    saved(tagger, season)
    season.write_bytes(old)
    come_back(tagger)
    expect(tagger.locator("#trouble")).to_contain_text("with 1 shot")
    tagger.click("text=Put them back")
    expect(tagger.locator("#shots a")).to_have_count(1)
    assert saved(tagger, season).height == 1


def test_a_page_on_another_port_can_neither_read_nor_write(tagger, season, serving, tmp_path_factory):
    (root := tmp_path_factory.mktemp("site")).joinpath("index.html").write_text(
        "<html><link rel=icon href=data:,><form></form>"
    )
    api, before = f"{tagger.url}api", season.read_bytes()
    with serving(root) as site:
        for path, method in (("file", "get"), ("report", "get"), ("changes", "post")):
            tagger.goto(f"{site.url}/index.html")
            tagger.evaluate(
                "form => Object.assign(document.forms[0], form).submit()",
                {"action": f"{api}/{path}", "method": method},
            )
            expect(tagger.locator("body")).to_contain_text("Only Goalmouth's own page")
    assert season.read_bytes() == before


def test_nothing_is_wider_than_a_phone(tagger):
    tagger.set_viewport_size(PHONE)
    for button in ("#penalty", "#discard", "#edit-match"):
        tagger.click(button)
        assert tagger.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_goals_that_do_not_reach_the_final_score_are_pointed_out(tagger):
    expect(tagger.locator("#final-score")).to_be_hidden()
    tagger.click("#edit-match")
    tagger.get_by_label("Home goals").fill("1")
    tagger.get_by_label("Away goals").fill("0")
    tagger.click("#save-match")
    expect(tagger.locator("#final-score")).to_be_visible()
    expect(tagger.locator("#final-score")).to_contain_text("1\N{EN DASH}0")
    log(tagger, "9rg")
    expect(tagger.locator("#goals")).to_have_text("1\N{EN DASH}0")
    expect(tagger.locator("#final-score")).to_be_hidden()
