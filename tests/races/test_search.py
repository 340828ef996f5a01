"""The search that plays the game, from snapshots."""

import re
import shlex
from pathlib import Path

import pytest
from hypothesis import given, settings

from hspeak.play.setup import Options
from hspeak.testing import Move, Playthrough, load
from hspeak.tools.playthroughs.exploring import Explorer
from hspeak.tools.playthroughs.inventing import Controls, invent
from hspeak.tools.playthroughs.search import Length, Search
from hspeak.tools.races.finder import FailureFinder

LIGHTHOUSE = Path(__file__).parents[2] / "testgames" / "lighthouse"
TWO_ROOMS = """
tags.2 = "asked"
boxes.1 = { text = "In?", choices = ["No", "Yes"], choice-tags = [-2, 2] }
maps.0.npcs.0 = { at = [30, 30], box = 1 }
maps.0.doors.0 = { at = [50, 5], to = { map = 1, door = 0, if = "asked" } }
maps.1 = { name = "Far", doors.0.at = [0, 0], npcs.0 = { at = [9, 9], script = "scene" } }
maps.2 = { name = "Lost", doors.0.at = [0, 0], autorun = "unseen" }
"""


def two_rooms(hspeak, scene, *options):
    source = f"plotscript, scene, begin\n{scene}\nend\nplotscript, unseen, begin\nwait\nend"
    return hspeak("races", ".", "--runs", 30, *options, main_hss=source, game_toml=TWO_ROOMS)


def test_the_bug_at_the_far_end_is_found_and_cut_down_the_same_on_any_number_of_cores(hspeak):
    search = ("races", LIGHTHOUSE, "--runs", 150, "--ticks", 100, "--quiet")
    status, out, _ = hspeak(*search)
    lines = Path("assertion.input").read_text().splitlines()
    assert (status, "flames == 1" in out) == (1, True)
    assert lines[:2] == ["talk to Keeper", 'choose "Gladly"']
    assert len(lines) <= 14
    replay = shlex.split(out.partition("Replay it with: hspeak")[2].partition("\n")[0])
    assert "assertion failed: flames == 1" in hspeak(*replay).err
    assert hspeak(*search, "--jobs", 2).out == out


def test_thirty_runs_get_through_a_choice_and_a_door_and_the_rest_is_listed(hspeak):
    status, out, _ = two_rooms(hspeak, "wait", "--coverage")
    assert out.startswith('Never reached:\n  map 2 "Lost", which was not entered: unseen\n')
    assert re.search(r"main.hss +2 +1 +50% +5\n", out)
    assert (status, out.endswith("which ran 1 of its 2 scripts.\n")) == (0, True)


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        ("suspend player, while (check tag(9) == off) do (wait), resume player", "they are"),
        ("suspend box advance, show text box(1)", "text box 1 cannot be advanced"),
    ],
)
def test_a_dead_end_is_reported_with_the_way_to_it(hspeak, scene, cause):
    status, out, _ = two_rooms(hspeak, scene)
    assert (status, f"never gets control back, since {cause}" in out) == (1, True), out
    assert (
        Path("dead-end.input").read_text() == 'talk to 0\nchoose "Yes"\nenter door 0\ntalk to 0\n'
    )
    assert hspeak("races", ".", "--input", "dead-end.input").out.startswith("dead-end in tick")


@pytest.mark.parametrize(
    "wait", ["wait(3000)", "while (key is pressed(key:q) == false) do (wait)", "wait for key"]
)
def test_a_long_scene_or_one_that_reads_keys_is_no_dead_end(hspeak, wait):
    assert two_rooms(hspeak, f"suspend player, {wait}, resume player").status == 0


def test_minutes_lift_the_number_of_runs(hspeak, monkeypatch):
    monkeypatch.setattr("hspeak.cli.races._USUAL_RUNS", 2)
    clock = iter(range(10**6))
    for module in ("cli.races", "tools.playthroughs.search"):
        monkeypatch.setattr(f"hspeak.{module}.monotonic", lambda: next(clock))
    out = hspeak("races", "main.hss", "--minutes", 0.5, main_hss="script, main (wait)").out
    assert 2 < int(re.search("in ([0-9]+) play", out)[1]) <= 30
    assert hspeak("races", "main.hss", "--minutes", "soon").status == 2


def test_every_snapshot_is_where_its_steps_lead_from_a_new_game(tmp_path):
    """Otherwise a finding would not replay. This game asks for everything, and on the way too."""
    (tmp_path / "game.toml").write_text("""
        tags = { 2 = "a", 3 = "b" }
        boxes.1 = { text = "?", choices = ["Yes", "No"], choice-tags = [2, 3] }
        menus.0.items = [{ caption = "Ask", script = "ask", closes = true }, { box = 1 }]
        maps.1 = { size = [3, 3], doors.0.at = [0, 0], on-keypress = "count" }
        [maps.0]
        size = [9, 1]
        npcs.0 = { at = [2, 0], activation = "step on", box = 1 }
        npcs.1 = { at = [4, 0], activation = "step on", script = "ask" }
        npcs.2 = { at = [6, 0], activation = "step on", script = "poll", movement = "wander" }
        doors.0 = { at = [8, 0], to = { map = 1, door = 0 } }""")
    (tmp_path / "main.hss").write_text("""global variable(1, n, 2, m)
        plotscript, ask (suspend player, wait for key, input string(1), resume player, open menu)
        plotscript, poll (suspend player, while (keyval(key:q) == 0) do (wait), resume player)
        plotscript, count (n := random(0, 9), m += 1)""")
    options = Options(str(tmp_path))
    project = options.open()
    finder = FailureFinder(options.set_up(project.data, project.compile()), 60)
    explorer, snapshots = Explorer(finder), []

    def start(task):
        report = explorer.play(task)
        snapshots.extend(leg.end for leg in report.legs if leg.end and leg.end.steps)
        return lambda: report

    variations = (invent(Controls(), 20, seed) for seed in range(999))
    Search(explorer, 1, variations).run(Length(70), print, start)
    assert {"choose", "read", "type", "pick", "now"} <= {
        line.split()[0] for each in snapshots for line in each.steps
    }
    for snapshot in snapshots[::3]:
        saved, replayed = (
            finder.begin(None),
            finder.begin(Playthrough(steps=snapshot.steps).player()),
        )
        saved.restore(snapshot.opened())
        while replayed.ticks < saved.ticks:
            replayed.advance()
        assert state_of(replayed.engine) == state_of(saved.engine), snapshot.steps


def state_of(engine):
    world = engine.world
    walkers = [(each.x, each.y) for each in (world.heroes.leader, *world.map.npcs.values())]
    return walkers, world.tags, engine.globals[:3], engine.random.state, len(engine.player.steps)


GAME = load(LIGHTHOUSE, ticks=30)


def test_steps_are_moves_in_pytest():
    outcome = GAME.play("talk to Keeper", 'choose "Gladly"')
    assert ([box for box, _ in outcome.boxes], outcome.failures) == ([1, 2, 3], [])
    [failure] = GAME.play("walk to 0,0").failures
    assert "cannot reach 0,0" in failure.message
    keys = Playthrough((Move(3, "hold", "right", 10),))
    assert GAME.play("walk to 2,1", keys).machine.hero_tile == (4, 1)


@settings(max_examples=10)
@given(GAME.walkthroughs(6))
def test_every_step_of_a_walkthrough_can_be_done(playthrough):
    assert not GAME.play(playthrough).failures
