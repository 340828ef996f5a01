"""The timeline page in headless Chromium. CI must have it; elsewhere these may be skipped."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from hspeak.cli.main import main

GAMES = Path(__file__).parents[2] / "testgames"
MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if program is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("the page's tests need chromium on the PATH, or named by CHROMIUM")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a target's timeline. The page must raise no error, and ask for no other file."""
    page, troubles = browser.new_page(offline=True), []
    path = tmp_path / "run.html"
    page.on("pageerror", troubles.append)
    page.on("console", troubles.append)
    page.on("request", lambda each: each.url == path.as_uri() or troubles.append(each.url))

    def open_page(target, *options, status=0):
        assert main(["timeline", str(target), "-o", str(path), *options]) == status
        page.goto(path.as_uri())
        page.wait_for_selector("#status:not(:empty)")
        return page

    yield open_page
    page.close()
    assert troubles == []


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_the_keyboard_finds_a_kill_and_its_line(show):
    page = show(GAMES / "split-up")
    press(page, "ArrowDown ArrowDown")
    expect(page.locator("#status")).to_have_text("main:19 #3: starts in tick 9")
    press(page, "n n")
    expect(page.locator("#status")).to_have_text("main:19 #3: is killed by main #1")
    expect(page.locator("#source .here")).to_contain_text("kill script(toms walk)")
    expect(page.locator("#tick")).to_have_value("24")
    press(page, "p ArrowRight")
    expect(page.locator("#status")).to_contain_text("waiting for NPC 2")


def test_a_click_shows_the_line_and_the_order_of_turns(show):
    page = show(GAMES / "split-up")
    canvas = page.locator(".lanes canvas")
    tick_width = (canvas.bounding_box()["width"] - 170) / 60
    canvas.click(position={"x": 170 + 19.5 * tick_width, "y": 80})
    expect(page.locator("#source .here")).to_contain_text("13    wait for npc(npc:Sarah)")
    turns = page.locator("#happenings button", has_text="runs")
    expect(turns).to_have_text(["1.main:9 #2runs", "2.main #1runs"])
    page.get_by_text("traces: count = 1").click()
    expect(page.locator("#source .here")).to_contain_text("trace value(count)")


def test_the_slider_replays_the_map(show):
    page = show(GAMES / "split-up")
    expect(page.locator(".box")).to_contain_text("Let's split up.")
    page.locator("#slider").fill("18")
    expect(page.locator(".box")).to_be_hidden()
    expect(page.get_by_role("img")).to_have_accessible_name("NPC Sarah at 4,1; NPC Tom at 8,3")
    page.get_by_text("Play", exact=True).first.click()
    expect(page.locator("#tick")).to_have_value("59", timeout=60_000)


def test_both_modes_share_the_tick(show):
    page = show(GAMES / "half-converted", "--both")
    press(page, "ArrowRight")
    expect(page.locator("#status")).to_contain_text("main #1: is held by torch #2")
    press(page, "Tab")
    expect(page.locator("#status")).to_have_text("main #1: waiting 12 ticks")
    press(page, "End")
    expect(page.locator("#status")).to_have_text("main #1: this run is over")


def test_branches_share_the_rows_under_their_script(show, tmp_path):
    (tmp_path / "main.hss").write_text(
        "plotscript, main, i (new script(wait), for (i, 1, 2) do (\n"
        "first of(do(finally(noop), wait(9)), wait(2)), wait(3)))"
    )
    page = show(tmp_path / "main.hss")
    expect(page.locator(".run h2")).to_contain_text("4 scripts")
    for keys, status in [
        ("ArrowDown n", "main #1.1: is stopped: another branch ended first; runs its `finally`"),
        ("ArrowDown", "main #1.2: runs; wins, by ending first; ends"),
        ("ArrowRight", "main #1.2: ended in tick 2"),
        ("n ArrowRight", "main #1.2: waiting 2 ticks"),
        ("ArrowDown", "main:1 #2: ended in tick 1"),
    ]:
        press(page, keys)
        expect(page.locator("#status")).to_have_text(status)


def test_what_scripts_and_games_say_stays_text(show, tmp_path):
    (tmp_path / "game.toml").write_text(
        f'[maps.0]\nname = "{MARKUP}"\n[boxes.1]\ntext = "{MARKUP}"'
    )
    (tmp_path / "main.hss").write_text(
        f'plotscript, main, begin\nshow text box(1), wait(2)\nscript error($0="{MARKUP}")\nend'
    )
    page = show(tmp_path, status=1)
    press(page, "e")
    for part in ("#status", "#source .here", "#happenings", "figcaption", ".box"):
        expect(page.locator(part)).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_a_thousand_scripts_over_ten_thousand_ticks(show, tmp_path):
    (source := tmp_path / "main.hss").write_text(
        """plotscript, main, (variable(i), for (i, 1, 1000) do (new script(worker)))
        script, worker, (while (true) do (wait(500)))"""
    )
    page = show(source)
    expect(page.locator(".run h2")).to_contain_text("1,001 scripts in 10,000 ticks")
    press(page, "/")
    page.keyboard.type("#1001")
    press(page, "Enter End p")
    expect(page.locator("#tick")).to_have_value("9500")
    expect(page.locator("#happenings .chosen").first).to_have_text("1000.worker #1001runs")


def test_scripts_that_crowd_out_the_rest_can_be_hidden(show, tmp_path):
    (source := tmp_path / "main.hss").write_text(
        """plotscript, main, (new script(rain), new script(each tick), new script(boss))
        script, rain, (), script, each tick, (), script, boss, ()"""
    )
    page = show(source)
    page.fill("#filter", "-rain, -each tick")
    press(page, "Enter ArrowDown")
    expect(page.locator("#status")).to_contain_text("boss #4")
