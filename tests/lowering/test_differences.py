"""Each case in which the real engine cannot agree: its warning, and what happens."""

import re
from pathlib import Path

import pytest

from hspeak.language.catalogue import entries_of, topics
from scheduler.limits import Limits
from tests.compiler.support import compile_text
from tests.lowering.support import Both, main
from tests.support import run_compiled

TWO_MAPS = "[maps.0.npcs.0]\nat = [3, 3]\n[maps.1]\n"


def ticks_of(both, **options):
    """The ticks of the original's traces, and of the lowered game's."""
    return [[tick for tick, _ in run.timed] for run in both.play(**options)]


def test_with_no_new_game_script_the_first_scripts_start_a_tick_late_once():
    both = Both("plotscript, key (trace value(1))", '[triggers]\non-keypress = "key"')
    assert both.warnings == [("late-start", 1)]
    assert ticks_of(both, keys="5 press a\n9 press a") == [[5, 9], [6, 9]]


def test_the_first_map_s_autorun_script_does_as_well_as_a_new_game_script():
    both = Both("plotscript, enter (wait, trace value(1))", '[maps.0]\nautorun = "enter"')
    assert (both.warnings, both.agreed()) == ([], [(1, "1 = 1")])


def test_a_late_start_does_not_starve_the_script_that_replaces_the_starting_box():
    toml = '[start]\nbox = 1\n[triggers]\nadd-hero = "a"\n[boxes.1]\ninstead-script = "b"'
    original, lowered = Both(
        "plotscript, a (trace value(1)), plotscript, b (trace value(2))", toml
    ).play()
    assert lowered.traces == original.traces == ["1 = 1", "2 = 2"]


def test_with_no_load_game_script_the_first_scripts_start_a_tick_late():
    rest = "plotscript, enter (if (last save slot) then (trace value(1), wait(2), trace value(2)))"
    both = Both(main("save in slot(1)\nload from slot(1)", rest), '[maps.0]\nautorun = "enter"')
    assert both.warnings == [("late-start", 2)]
    assert ticks_of(both) == [[1, 3], [2, 4]]


def test_one_want_is_served_in_each_tick():
    asker = "new script(fight formation(0), trace value({}))"
    both = Both(main("\n".join(asker.format(number) for number in (1, 2, 3))))
    assert both.warnings == [("several-wants", line) for line in (2, 3, 4)]
    original, lowered = both.play()
    assert lowered.traces == original.traces
    assert ticks_of(both) == [[1, 1, 1], [1, 2, 3]]


def test_a_script_that_cannot_wait_has_three_fewer_frames():
    rest = "script, dive, n (deepest := n, dive(n + 1)), global variable(1, deepest)"
    both = Both(main("new script(), dive(1), trace value(deepest)", rest))
    assert both.warnings == [("less-depth", 4)]
    assert [run.traces for run in both.play(faults=True)] == [["deepest = 127"], ["deepest = 124"]]


def test_free_scripts_see_the_old_map_after_a_blocking_teleport():
    body = "new script(blocking script, teleport to map(1))\ntrace value(current map)"
    both = Both(main(body + ", wait, trace value(current map)"), TWO_MAPS)
    assert both.warnings == [("blocking-teleport", 2)]
    maps = [[line[-1] for line in run.traces] for run in both.play()]
    assert maps == [["1", "1"], ["0", "1"]]


def test_a_script_with_two_roles_gets_one():
    toml = '[triggers]\ngame-over = "both"\non-keypress = "both"'
    both = Both(main("", "plotscript, both (trace value(1), wait(9))"), toml)
    assert both.warnings == [("two-roles", 4)]
    assert ticks_of(both, keys="2 hold a for 2") == [[2], [2, 3]]


def test_the_engine_s_own_check_applies_in_the_first_tick():
    both = Both("plotscript, main (trace value(1))", '[maps.0]\nautorun = "main"')
    assert both.warnings == [("first-tick", 1)]
    assert ticks_of(both) == [[0, 0], [0]]


def test_fading_in_is_done_in_place():
    both = Both(main("tweak palette(1)\nnew script(fade screen in, trace value(1))"))
    assert both.warnings == [("slow-fade", 3)]
    assert "\n  fade screen in()\n" in both.text
    assert both.agreed() == [(0, "1 = 1")]


def test_any_key_gives_the_keyboard_s_codes():
    both = Both(main("wait for key\ntrace value(wait for key)"))
    assert both.warnings == [("any-key", 3)]
    assert both.agreed(keys="2 press a\n4 press b") == [(4, "wait for key = 48")]


def test_waiting_for_an_npc_that_no_map_has_takes_a_tick():
    both = Both(main("wait for npc(7), trace value(1)"), TWO_MAPS)
    assert both.warnings == [("no-such-npc", 2)]
    assert ticks_of(both) == [[0], [1]]


def test_a_handle_from_before_a_reset_can_name_a_new_script():
    first = "old := new script(wait(9)), export globals(1, 1, 1), reset game(true)"
    second = "new script(wait(9)), trace value(script is running(import globals(1, 1)))"
    body = f"if (again) then (\n{second}) else ({first})"
    both = Both(f"global variable(1, old)\nplotscript, main, again ({body})")
    assert both.warnings == [("old-handles", 3)]
    assert [run.traces[0][-1] for run in both.play()] == ["0", "1"]


def test_a_loop_with_no_wait_stops_every_script():
    both = Both(main("new script(wait, while (true) do ())\nwait(2), trace value(1)"))
    assert both.warnings == [("endless-loop", 2)]
    assert ticks_of(both, faults=True, limits=Limits(budget=5000)) == [[2], []]


def test_an_error_names_a_generated_script_at_the_source_s_line():
    [fault] = Both(main("wait\nscript error")).play(faults=True)[1].faults
    assert (fault.calls[0].script, fault.calls[0].line) == ("mt:step:main", 3)


def test_a_box_is_lost_with_its_instead_script_while_triggers_are_paused():
    source = main(
        "pause script triggers\nshow text box(1), trace value(current text box)",
        "plotscript, other ()",
    )
    both = Both(source, '[boxes.1]\ninstead-script = "other"')
    assert both.warnings == [("lost-box", 2)]
    assert [run.traces for run in both.play()] == [
        ["current text box = 1"],
        ["current text box = -1"],
    ]


def test_a_box_is_late_if_an_npc_s_box_was_expected_in_its_place():
    toml = '[bits]\n34 = false\n[boxes.1]\ninstead-script = "other"\n[boxes.2]\n'
    body = "new script(use npc(0))\nshow text box(2), wait, trace value(current text box)"
    both = Both(main(body, "plotscript, other ()"), toml + "[maps.0.npcs.0]\nat = [3, 3]\nbox = 1")
    assert both.warnings == [("late-box", 2)]
    assert [run.told("box")[0][0] for run in both.play()] == [0, 1]
    assert both.agreed() == [(1, "current text box = 2")]


@pytest.mark.parametrize("saves_omit_scripts", ["true", "false"])
def test_otherwise_paused_triggers_act_as_if_they_had_no_scripts(saves_omit_scripts):
    toml = f'[bits]\n18 = {saves_omit_scripts}\n[triggers]\nmenu-key = "key"\ngame-over = "over"'
    body = "pause script triggers, wait(4), trace value(top menu <> 0)"
    body += ", fight formation(0), trace value(2)"
    source = main(body, "plotscript, key (trace value(3)), plotscript, over (trace value(4))")
    both = Both(source, toml + "\n[menus.0]\nallow-gameplay = true")
    for run in both.play(keys="2 press menu\nbattle lose"):
        assert (run.traces, bool(run.game.ending)) == (["top menu <> 0 = 1"], True)


@pytest.mark.parametrize(("timers", "all_run"), [(100, True), (130, False)])
def test_only_so_many_scripts_can_be_triggered_in_a_tick(timers, all_run):
    body = (
        f"allocate timers(130), variable(n), for (n, 1, {timers}) do (set timer(n -- 1, 0, 1, @t))"
    )
    both = Both(main(body, "script, t (trace value(1))"))
    assert both.warnings == [("many-triggers", 2)]
    original, lowered = both.play(faults=True, ticks=3)
    assert len(original.traces) == timers
    assert (lowered.timed == original.timed, not lowered.faults) == (all_run, all_run)


def test_when_the_heap_is_full_scripts_are_refused_until_others_end():
    body = "variable(n), while (new script(wait)) do (n += 1), trace value(n), wait(2)"
    both = Both(main(body + ", trace value(new script() <> 0)"))
    # The real limit takes a minute to reach here.
    small = compile_text(both.text.replace("4000000, mt:last address", "3000, mt:last address"))
    run = run_compiled(both.data, small, faults=True)
    assert 50 < int(run.traces[0].removeprefix("n = ")) < 3000 / 40
    assert run.traces[1:] == ["new script() <> 0 = 1"]
    assert ["too many are running" in each.message for each in run.faults] == [True]


def test_records_are_reused():
    rest = (
        "script, relay, n (variable(kept), new script(kept += 1), wait, new script(relay(n + 1)))"
    )
    both = Both(main("relay(0)", rest))
    heaps = [run_compiled(both.data, both.lowered, ticks=ticks).game.world for ticks in (20, 200)]
    assert len({tuple(map(len, world.extra_arrays())) for world in heaps}) == 1


def test_a_harmless_game_gets_no_warnings():
    body = "new script(walk npc(0), wait for npc(0)), wait for key, fade screen in, use door(0)"
    assert Both(main(body + ", while (true) do (wait)"), TWO_MAPS).warnings == []


def test_every_warning_is_tested_and_documented():
    lowering = entries_of(topics()["lowering"])
    codes = {code for code in lowering if "in the OHRRPGCE, " in lowering[code]["message"]}
    page = (Path(__file__).parents[2] / "docs" / "shipping.md").read_text(encoding="utf-8")
    assert codes == set(
        re.findall(r'\[\("([a-z-]+)", ', Path(__file__).read_text(encoding="utf-8"))
    )
    assert codes == set(re.findall(r"^\| `([a-z-]+)` \|", page, re.MULTILINE))
