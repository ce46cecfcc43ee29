"""Take the tagger's picture: a simulated match, with a drawn video. Needs chromium and ffmpeg on PATH."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import polars as pl
from mplsoccer import Pitch
from playwright.sync_api import Page, expect, sync_playwright

import goalmouth as gm
from goalmouth.app.changes import Change
from goalmouth.app.logbook import Logbook
from goalmouth.app.server import tagging

TEAMS = ("Team A", "Team B")
# The open shot, and those near it, in metres out from the goal line and to the left of the goal's middle.
SHOOTER, KEEPER, DEFENDERS = (12, 6), (2, 1.2), [(8.5, 2.5), (11, 7.5)]


def log_a_match(path: Path) -> None:
    match = {"entry": "match", "match_id": "m", "home": TEAMS[0], "away": TEAMS[1], "date": "2030-08-03"}
    entries = {"m": match | {"pitch": "100x64"}}
    for team in TEAMS:
        for shirt in range(1, 15):
            entries[f"p-{team}-{shirt}"] = {
                "entry": "player",
                "team": team,
                "shirt": shirt,
                "player": f"Player {team[-1]}{shirt}",
            }
    for period, seconds in ((1, 0), (2, 2700)):
        entries[f"k-{period}"] = {
            "entry": "kick_off",
            "match_id": "m",
            "period": period,
            "video": "match.webm",
            "video_ms": 1000 * seconds,
        }
    shots = gm.demo(teams=2).shots.filter(pl.col("minute") < 70, match_id="1")
    for at, shot in enumerate(shots.iter_rows(named=True)):
        entries[f"s-{at}"] = {
            **{name: shot[name] for name in ("team", "player", "period", "minute", "body_part", "outcome")},
            "entry": "shot",
            "match_id": "m",
            "out_cm": round(100 * (105 - shot["x"])),
            "left_cm": round(100 * (shot["y"] - 34)),
        }
    Logbook(path).save([Change(key, after=entry) for key, entry in entries.items()])


def draw_a_video(path: Path) -> None:
    pitch = Pitch(
        "custom", pitch_length=105, pitch_width=68, pitch_color="#4c8a52", line_color="white", goal_type="box"
    )
    figure, ax = pitch.draw(figsize=(9.6, 5.4), tight_layout=False)
    for places, colour in (
        ([SHOOTER, (14, -7)], "#0072b2"),
        ([KEEPER], "#f0e442"),
        ([*DEFENDERS, (17, -3)], "#d55e00"),
    ):
        ax.scatter(
            [105 - out for out, _ in places],
            [34 + left for _, left in places],
            260,
            colour,
            edgecolor="white",
            zorder=3,
        )
    ax.set(xlim=(44, 112), ylim=(15, 53.25), position=(0, 0, 1, 1))
    ax.text(54, 49, "Simulated video", color="white", size=22)
    figure.savefig(still := path.with_suffix(".png"), dpi=100)
    command = ["ffmpeg", "-v", "error", "-loop", "1", "-framerate", "1/60", "-i", still, "-t", "5400"]
    subprocess.run([*command, "-pix_fmt", "yuv420p", "-c:v", "libvpx", path], check=True)


def click(page: Page, out: float, left: float) -> None:
    page.locator("#pitch").scroll_into_view_if_needed()
    where = (
        "p => { const { x, y } = new DOMPoint(...p).matrixTransform(turned.getScreenCTM()); return [x, y] }"
    )
    page.mouse.click(*page.evaluate(where, [-left, out]))


def mark_a_shot(page: Page, video: Path) -> None:
    expect(page.locator("#shots a").first).to_be_visible()
    page.set_input_files("#video-input", video)
    page.wait_for_function("() => video.readyState > 1")
    page.locator("#kick-off-2").click()
    page.evaluate("video.currentTime = 71 * 60 + 20")
    expect(page.locator("#clock")).to_contain_text("72")
    page.click("#swap-ends")
    for place in (SHOOTER, KEEPER, *DEFENDERS):
        click(page, *place)
    page.keyboard.type("9r")
    expect(page.locator("#xg")).to_contain_text("0.")
    page.wait_for_load_state("networkidle")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        log_a_match(season := Path(folder, "season.csv"))
        draw_a_video(video := Path(folder, "match.webm"))
        offline = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        page = browser.new_page(viewport={"width": 1360, "height": 850})
        with tagging(season, port=0) as address:
            page.goto(address)
            mark_a_shot(page, video)
            page.screenshot(path=Path(__file__).with_suffix(".png"))
