"""The timeline page in headless Chromium. CI must have it; elsewhere these may be skipped."""

import os
import shutil
from base64 import b64decode
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import hspeak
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
    expect(page.locator("#status")).to_contain_text("waiting for Tom")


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


# Long runs

LONG = """
plotscript, main, begin
  variable(i)
  for (i, 1, 120) do (new script(wait(1600)))
  wait(700), latecomer, wait(800)
end
script, latecomer (new script(wait(3), trace value(1 / read global(5))))
"""


@pytest.fixture
def long_run(show, tmp_path):
    def open_page(source=LONG, *options, status=1):
        (tmp_path / "main.hss").write_text(source)
        return show(tmp_path / "main.hss", "--ticks", "1500", *options, status=status)

    return open_page


def point(page, tick, y, nudge=0):
    box = page.locator(".lanes canvas").first.bounding_box()
    return box["x"] + 170 + tick * (box["width"] - 170) / 1500 + nudge, box["y"] + y


def test_clicks_find_scrolled_lanes_small_marks_and_hidden_events(long_run):
    page = long_run()
    page.get_by_text("later events").click()
    expect(page.locator("#happenings button", has_text="main:4 #121").first).to_be_attached()
    page.locator(".lanes").evaluate("lanes => lanes.scrollTop = 24 * 50")
    page.mouse.click(*point(page, 300, 30))
    expect(page.locator("#status")).to_have_text("main:4 #50: waiting 1600 ticks")
    expect(page.locator(".lanes canvas")).to_have_attribute(
        "title", "main:4 #50: waiting 1600 ticks"
    )

    page.locator("#filter").fill("latecomer")
    page.mouse.click(*point(page, 703, 30, nudge=5))
    expect(page.locator("#tick")).to_have_value("703")
    expect(page.locator("#status")).to_contain_text("zero")
    page.locator("#slider").fill("900")
    expect(page.locator("#place")).to_be_empty()
    page.get_by_text("1 problem").click()
    expect(page.locator("#tick")).to_have_value("703")

    press(page, "Home + + + + /")
    page.locator("#filter").fill("main #1")
    press(page, "Enter Home /")
    page.locator("#filter").fill("latecomer")
    press(page, "Enter")
    expect(page.locator("#tick")).to_have_value("700")


def test_n_passes_over_holds_that_end_in_their_tick_and_d_finds_the_parting(long_run):
    source = """plotscript, main (set timer(0, 0, 1, @again), wait(1400), wait(200))
    script, again, id (blocking script, set timer(0, 0, 1, @again))
    define constant(true, multitasking)"""
    page = long_run(source, status=0)
    press(page, "n")
    expect(page.locator("#tick")).to_have_value("1400")

    source = """plotscript, main (set timer(0, 0, 900, @nap), wait(1000), trace("up"), wait(999))
    script, nap, id (wait(300))"""
    page = long_run(source, "--both", status=0)
    expect(page.locator("#difference")).to_have_text("They part in tick 1000")
    press(page, "d")
    expect(page.locator("#tick")).to_have_value("1000")


def test_the_screen_the_map_the_speed_and_the_theme(long_run, tmp_path):
    source = "plotscript, main (put hero(0, 600, 600), walk hero(0, right, 20), wait(1600))"
    page = long_run(source, status=0)
    game = hspeak.Game(tmp_path / "main.hss")
    page.wait_for_function("() => document.querySelector('.screen').width == 320")
    url = page.locator(".screen").evaluate("screen => screen.toDataURL()")
    for tick in (70, 1499):
        game.play(tick + 1)
        page.locator("#slider").fill(str(tick))
        page.wait_for_function(
            "old => document.querySelector('.screen').toDataURL() != old", arg=url
        )
        url = page.locator(".screen").evaluate("screen => screen.toDataURL()")
        shown = Image.open(BytesIO(b64decode(url.partition(",")[2])))
        assert shown.convert("RGB").tobytes() == game.picture().convert("RGB").tobytes()

    def map_picture():
        return page.locator(".map").evaluate("map => map.toDataURL()")

    following = map_picture()
    page.locator(".map").hover()
    page.mouse.down()
    page.locator(".map").hover(position={"x": 20, "y": 20})
    page.mouse.up()
    dragged = map_picture()
    page.locator(".map").dispatch_event("wheel", {"deltaY": -1})
    assert len({following, dragged, map_picture()}) == 3
    page.locator(".map").dblclick()
    assert map_picture() == following

    page.locator("#theme").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 23, 31)")
    page.locator("#slider").fill("1200")
    page.locator("#speed").select_option("16")
    page.locator("#play").click()
    expect(page.locator("#tick")).to_have_value("1499", timeout=12_000)


def test_a_folder_s_own_input_is_offered(show, capsys):
    show(GAMES / "lighthouse")
    assert f"--input {GAMES / 'lighthouse' / 'play.input'}" in capsys.readouterr().err
