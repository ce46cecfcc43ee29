import polars as pl
import pytest
from playwright.sync_api import expect

from goalmouth.app.server import serving
from goalmouth.data import schema
from goalmouth.data.assembly import assemble

SCRIPT, MATHS = "<script>alert(1)</script>", "$x_1$"
FRAMED, BARE, PENALTY = (f"#match=simulated:1&shot=simulated:1:{name}" for name in "abc")
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def address():
    """Three made-up shots. The first is from the attacker's left, with the keeper well placed."""
    frame = [
        {"x": 103.0, "y": 35.0, "teammate": False, "position": "keeper"},
        {"x": 90.0, "y": 28.0, "teammate": False, "position": "centre_back"},
    ]
    shots = {
        "provider": "simulated",
        "match_id": "1",
        "shot_id": list("abc"),
        "technique": ["volley", None, None],
        "assist_x": [80, None, None],
        "assist_y": [50, None, None],
        "assist_end_x": [85, None, None],
        "assist_end_y": [45, None, None],
        "team": [MATHS, SCRIPT, SCRIPT],
        "player": [SCRIPT, MATHS, "Player " + "W" * 60],
        "minute": [10, 20, 30],
        "x": [93, 90, 94],
        "y": [39, 28, 34],
        "body_part": "right_foot",
        "shot_type": ["open_play", "open_play", "penalty"],
        "is_goal": [True, False, True],
        "freeze_frame": pl.Series([frame, None, None], dtype=schema.SHOTS["freeze_frame"]),
    }
    with serving(assemble(pl.DataFrame(shots))) as address:
        yield address


def opened(page, address):
    page.goto(address)
    expect(page.locator("#parts tr")).to_have_count(7)
    return shown(page)


def shown(page):
    return float(page.inner_text("#xg"))


def centre(page, selector):
    box = page.locator(selector).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def await_xg(page, condition):
    page.wait_for_function(
        f"() => {{ const xg = Number(document.getElementById('xg').textContent); return {condition} }}"
    )


def test_dragging_the_keeper_out_of_the_goal_raises_the_xg(page, address):
    page.goto(address)
    page.locator("#marks circle", has_text=SCRIPT).click()
    before = opened(page, page.url)
    x, y = centre(page, "#players .keeper")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 200, y + 30, steps=8)
    page.mouse.up()
    await_xg(page, f"xg > {before + 0.1}")
    assert centre(page, "#players .keeper") == pytest.approx((x + 200, y + 30), abs=2)
    *parts, total = (
        float(text.replace("\N{MINUS SIGN}", "-"))
        for text in page.locator("#parts .figure").all_inner_texts()
    )
    assert sum(parts) == pytest.approx(total, abs=0.004)
    page.click("#reset")
    await_xg(page, f"xg == {before}")


def test_a_finger_drags_the_keeper_on_a_phone_without_scrolling(page, address):
    page.set_viewport_size(PHONE)
    before = opened(page, address + FRAMED)
    x, y = centre(page, "#players .keeper")
    screen = page.context.new_cdp_session(page)
    for kind, step in (("touchStart", 0), ("touchMove", 1), ("touchMove", 2), ("touchMove", 3)):
        finger = {"x": x + 10 + 35 * step, "y": y + 60 * (step == 1)}
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    await_xg(page, f"xg > {before + 0.1}")
    assert centre(page, "#players .keeper") == pytest.approx((x + 105, y), abs=2)


def test_the_keyboard_moves_and_removes_players(page, address):
    page.goto(address)
    page.locator("#shots a").first.press("Enter")
    before = opened(page, page.url)
    expect(page.locator("#title")).to_be_focused()
    page.focus("#zoom")
    for key in ("Tab", "Enter", "Delete"):
        page.keyboard.press(key)
    expect(page.locator("#players .defender")).to_have_count(0)
    expect(page.locator("#players .shooter")).to_be_focused()
    for _ in range(5):
        page.keyboard.press("Shift+ArrowDown")
    await_xg(page, f"xg < {before / 2}")


def test_a_header_is_a_worse_chance_than_a_kick_from_the_same_place(page, address):
    before = opened(page, address + FRAMED)
    page.click("#body-parts [value=head]")
    await_xg(page, f"xg < {before}")


def test_the_attackers_left_is_on_the_left_with_the_goal_at_the_top(page, address):
    opened(page, address + FRAMED)
    shooter, goal = centre(page, "#players .shooter"), centre(page, ".net")
    assert shooter[0] < goal[0]
    assert shooter[1] > goal[1]


def test_a_shot_without_a_frame_can_be_given_a_defence(page, address):
    before = opened(page, address + BARE)
    page.click("text=+ Defender")
    expect(page.locator("#players circle")).to_have_class(["defender selected", "shooter"])
    await_xg(page, f"xg != {before}")


def test_a_penalty_says_why_it_cannot_be_changed(page, address):
    page.goto(address + PENALTY)
    expect(page.locator("#note")).to_contain_text("fixed value")
    expect(page.locator("#editing")).to_be_hidden()


def test_names_are_shown_as_typed(page, address):
    page.goto(address)
    for place in ("#title", "#groups", "#shots", "#map-legend", "#marks", "#list-title"):
        for name in (SCRIPT, MATHS):
            expect(page.locator(place)).to_contain_text(name)
    page.click("#tabs [value=players]")
    page.fill("#search", "<script>alert(1)</script> $x_1$ ")
    expect(page.locator("#groups small")).to_have_count(2)
    page.locator("#groups b").get_by_text(SCRIPT, exact=True).click()
    expect(page.locator("#shots a")).to_have_count(1)
    page.click("#shots a")
    expect(page.locator("#subtitle")).to_contain_text(f"{MATHS} v {SCRIPT}")
    expect(page.locator("#title")).to_have_text(SCRIPT)
    expect(page).to_have_title(f"{SCRIPT} · Goalmouth")


@pytest.mark.parametrize("view", ["", FRAMED, PENALTY])
def test_nothing_is_wider_than_a_phone(page, address, view):
    page.set_viewport_size(PHONE)
    page.goto(address + view)
    page.click("#browse")
    expect(page.locator("#groups a")).to_be_visible()
    expect(page.locator("#xg")).not_to_be_empty()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_long_lists_come_a_page_at_a_time(page):
    players = [f"Player {number}" for number in range(70)] * 5
    with serving(
        assemble(pl.DataFrame({"provider": "simulated", "player": players, "x": 95, "y": 34}))
    ) as url:
        page.goto(url)
        expect(page.locator("#marks circle")).to_have_count(300)
        page.locator("#shots a").last.click()
        for button, title in (("#next", "Player 20"), ("#next", "Player 21"), ("#previous", "Player 20")):
            page.click(button)
            expect(page.locator("#title")).to_have_text(title)
        page.click("#back")
        page.click("#more-shots")
        expect(page.locator("#marks circle")).to_have_count(350)
        page.click("#tabs [value=players]")
        expect(page.locator("#groups a")).to_have_count(60)
        page.click("#more-groups")
        expect(page.locator("#groups a")).to_have_count(70)


def test_the_arrows_step_through_the_shots_and_back_returns(page, address):
    opened(page, address + FRAMED)
    expect(page.locator("#previous")).to_be_disabled()
    page.click("#next")
    expect(page.locator("#title")).to_have_text(MATHS)
    page.go_back()
    expect(page.locator("#title")).to_have_text(SCRIPT)


def test_remove_and_search_are_a_few_keys_away(page, address):
    opened(page, address + FRAMED)
    page.focus("#players .shooter")
    page.keyboard.press("Enter")
    for _ in range(7):
        page.keyboard.press("Tab")
    expect(page.locator("#remove")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#players .defender")).to_have_count(0)
    expect(page.locator("#shots a[tabindex='0']")).to_have_count(1)
    page.keyboard.press("/")
    expect(page.locator("#search")).to_be_focused()


def test_a_failed_rescore_shows_no_xg_and_reset_needs_no_server(page, address):
    before = opened(page, address + FRAMED)
    page.click("#body-parts [value=head]")
    await_xg(page, f"xg < {before}")
    expect(page.locator("#subtitle")).not_to_contain_text("volley")
    page.route("**/api/**", lambda route: route.abort())
    page.click("#body-parts [value=other]")
    expect(page.locator("#change")).to_have_text("not scored")
    page.click("#reset")
    assert (shown(page), page.locator("#parts tr").count()) == (before, 7)
    expect(page.locator("#subtitle")).to_contain_text("volley")


def test_a_late_reply_does_not_reach_the_next_shot(page, address):
    after = opened(page, address + BARE)
    page.click("#previous")
    expect(page.locator("#title")).to_have_text(SCRIPT)
    held = []
    page.route(
        "**/api/shot?*", lambda route: held.append(route) if route.request.post_data else route.fallback()
    )
    page.click("#body-parts [value=head]")
    page.click("#next")
    expect(page.locator("#title")).to_have_text(MATHS)
    with page.expect_request_finished():
        held[0].fallback()
    expect(page.locator("#parts .figure").last).to_have_text(f"{after:.3f}")


@pytest.mark.parametrize(
    ("dead", "what"), [("#matches/0/7", "match"), ("#player=x", "player"), (FRAMED + "x", "shot")]
)
def test_a_dead_address_says_so_beside_a_working_page(page, address, dead, what):
    page.goto(address + dead)
    expect(page.locator("#gone")).to_contain_text(what)
    page.locator("#shots a").first.click()
    expect(page.locator("#title")).to_have_text(SCRIPT)
    expect(page.locator("#gone")).to_be_hidden()


def test_a_search_outlasts_a_change_of_tab_and_back_restores_its_list(page, address):
    page.goto(address)
    expect(page.locator("#groups a")).to_have_count(1)
    page.fill("#search", "www")
    page.click("#tabs [value=players]")
    page.locator("#groups a", has_text="WWW").click()
    expect(page.locator("#title")).to_contain_text("WWW")
    page.fill("#search", "nobody")
    expect(page.locator("#no-results")).to_be_visible()
    page.go_back()
    expect(page.locator("#search")).to_have_value("www")
    expect(page.locator("#groups a")).to_have_count(1)


def test_a_new_defender_is_always_in_the_cone(page, address):
    page.goto(address)
    outside = page.evaluate("""async () => {
        const { freeSpot } = await import("/shared/placing.js");
        let outside = 0;
        for (let x = 60; x < 105; x += 4) for (let y = 2; y < 68; y += 4) {
            const scene = { x, y, players: [] };
            while (scene.players.length < 8) {
                const spot = freeSpot(scene, "defender");
                const crossing = y + (spot.y - y) * (105 - x) / (spot.x - x);
                outside += !(spot.x > x && spot.x < 105 && Math.abs(crossing - 34) < 3.66);
                scene.players.push(spot);
            }
        }
        return outside;
    }""")
    assert outside == 0


def test_on_a_phone_held_sideways_the_xg_stays_beside_the_pitch(page, address):
    page.set_viewport_size({"width": 740, "height": 360})
    opened(page, address + FRAMED)
    expect(page.locator("#title")).not_to_be_focused()
    page.evaluate("document.getElementById('pitch').scrollIntoView({ block: 'end' })")
    for part in ("#xg", "#run", "#players .keeper"):
        expect(page.locator(part)).to_be_in_viewport()
