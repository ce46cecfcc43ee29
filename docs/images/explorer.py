"""Take the explorer's picture: a simulated shot, with the keeper moved aside. Needs chromium on PATH."""

import shutil
from pathlib import Path

import polars as pl
from playwright.sync_api import expect, sync_playwright

import goalmouth as gm
from goalmouth.app.lists import shot_ids
from goalmouth.app.server import serving

league = gm.demo()
crowded = (pl.col("freeze_frame").list.len() > 9) & pl.col("assist_x").is_between(80, 100)
shots = league.shots.filter(crowded, pl.col("x").is_between(91, 95), match_id="1")

with serving(league) as address, sync_playwright() as playwright:
    offline = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.goto(f"{address}#match=simulated:1&shot={shot_ids(shots)[0]}")
    page.locator("#players .keeper").press("Shift+ArrowLeft")
    expect(page.locator("#change")).to_contain_text("from")
    page.screenshot(path=Path(__file__).with_suffix(".png"))
