"""Each case that is hard for a lowered game: it agrees, or a run or a warning says it cannot."""

import re
from pathlib import Path

import pytest

import hspeak
from compat.rules.triggers import Trigger
from hspeak.api.game import Game
from hspeak.language.catalogue import entries_of, topics
from scheduler.limits import Limits
from tests.compiler.support import compile_text
from tests.lowering.support import MEANT, Both, main
from tests.support import Played, run_compiled, setup_of

TWO_MAPS = "[maps.0.npcs.0]\nat = [3, 3]\n[maps.1]\n"


def ticks_of(both, **options):
    """The ticks of the original's traces, and of the lowered game's."""
    return [[tick for tick, _ in run.timed] for run in both.play(**{"faults": True} | options)]


def test_with_no_new_game_script_the_first_scripts_start_a_tick_late_once():
    both = Both("plotscript, key (trace value(1))" + MEANT, '[triggers]\non-keypress = "key"')
    assert both.warnings == [("late-start", 1)]
    assert ticks_of(both, keys="5 press a\n9 press a") == [[5, 9], [6, 9]]
    assert both.differences(keys="5 press a\n9 press a") == [(5, 1)]


def test_the_first_map_s_autorun_script_does_as_well_as_a_new_game_script():
    both = Both("plotscript, enter (wait, trace value(1))" + MEANT, '[maps.0]\nautorun = "enter"')
    assert (both.warnings, both.agreed()) == ([], [(1, "1 = 1")])


def test_a_late_start_does_not_starve_the_script_that_replaces_the_starting_box():
    toml = '[start]\nbox = 1\n[triggers]\nadd-hero = "a"\n[boxes.1]\ninstead-script = "b"'
    original, lowered = Both(
        "plotscript, a (trace value(1)), plotscript, b (trace value(2))", toml
    ).play()
    assert lowered.traces == original.traces == ["1 = 1", "2 = 2"]


def test_with_no_load_game_script_the_first_scripts_start_a_tick_late():
    rest = "plotscript, enter (if (last save slot) then (trace value(1), wait(2), trace value(2)))"
    both = Both(
        main("save in slot(1)\nload from slot(1)", rest + MEANT), '[maps.0]\nautorun = "enter"'
    )
    assert both.warnings == [("late-start", 2)]
    assert ticks_of(both) == [[1, 3], [2, 4]]
    assert both.differences() == [(1, 5)]


def test_one_want_is_served_in_each_tick():
    asker = "new script(fight formation(0), trace value({}))"
    both = Both(main("\n".join(asker.format(number) for number in (1, 2, 3)), MEANT))
    assert both.differences() == [(0, 3), (0, 4)]
    original, lowered = both.play(faults=True)
    assert lowered.traces == original.traces
    assert ticks_of(both) == [[1, 1, 1], [1, 2, 3]]


def test_wants_in_different_ticks_are_no_error():
    both = Both(main("new script(fight formation(0))\nwait, fight formation(0)", MEANT))
    assert (both.warnings, both.differences()) == ([], [])


def test_only_a_game_that_is_meant_for_the_engine_is_told():
    source = main("new script(fight formation(0))\nfight formation(0)")
    assert Both(source).differences(legacy=False) == []
    machine = hspeak.Machine()
    listeners = len(machine._run.core.listeners)
    machine.load_string(main("new script(wait)", MEANT))
    machine.start("main")
    assert len(machine._run.core.listeners) == listeners


@pytest.mark.parametrize("ending", ["game over", "if (not(again)) then (reset game(1))"])
def test_a_want_is_served_in_the_tick_in_which_the_game_ends(ending):
    both = Both(f"plotscript, main, again (new script(fight formation(again)), {ending})" + MEANT)
    original, lowered = both.play()
    assert lowered.told("battle") == original.told("battle")
    assert lowered.told("battle")[0][0] == 0


def test_a_door_and_then_a_battle_fit_in_one_tick():
    asker = "new script({}, trace value(current map))\n"
    door, battle = asker.format("use door(0)"), asker.format("fight formation(0)")
    toml = "[maps.0.doors.0]\nat = [9, 9]\n[[maps.0.doors.0.to]]\nmap = 1\ndoor = 0\n"
    toml += "[maps.1.doors.0]\nat = [9, 9]"
    assert Both(main(door + battle, MEANT), toml).agreed() == [(1, "current map = 1")] * 2
    assert Both(main(battle + door, MEANT), toml).differences() == [(0, 3)]


@pytest.mark.parametrize(("slot", "last"), [(1, "2 = 2"), (-1, "1 = 1")])
def test_the_other_scripts_have_their_turn_after_the_load_menu(slot, last):
    body = "save in slot(1), new script(load menu, trace value(0)), trace value(1), wait(9)"
    both = Both(
        main(body, "plotscript, loaded (trace value(2))"), '[triggers]\nload-game = "loaded"'
    )
    # A run always cancels the menu, so the player's choice is written in.
    chosen = compile_text(both.text.replace("load menu(false, mt:offers new game)", str(slot)))
    run = run_compiled(both.data, chosen, legacy=True)
    assert run.traces == list(dict.fromkeys(["1 = 1", last]))


def test_a_lost_battle_closes_the_box_that_should_have_followed_it():
    source = main(
        "new script(fight formation(0))\nshow text box(1), wait(3)", "plotscript, over ()"
    )
    toml = '[bits]\n34 = false\n[boxes.1]\n[triggers]\ngame-over = "over"'
    both = Both(source + MEANT, toml)
    assert both.differences(keys="battle lose") == [(0, 3)]
    assert both.differences(keys="battle win") == []


@pytest.mark.parametrize(
    "dive",
    [
        "dive(n + 1)",
        "wait(0), dive(n + 1)",
        "run script by id(@dive, n + 1)",
        "run script by id(@dive + 0 * n, n + 1)",
        "subscript, inner (deepest := n + 1, dive(n + 2)), inner",
    ],
)
def test_calls_go_as_deep(dive):
    rest = f"script, dive, n (deepest := n, {dive}, return(n)), global variable(1, deepest)"
    both = Both(main("new script(), trace value(dive(1), deepest)", rest))
    original, lowered = both.play(faults=True)
    assert lowered.timed == original.timed == [(0, "dive(1) = 1, deepest = 127")]
    assert len(lowered.faults) == len(original.faults) == 1


def test_a_long_chain_of_different_scripts_goes_as_deep():
    rest = "\n".join(f"script, s{n} (return(s{n + 1} + 1))" for n in range(126))
    both = Both(main("new script(), trace value(s0)", rest + "\nscript, s126 ()"))
    assert both.agreed() == [(0, "s0 = 126")]


def test_blocking_scripts_share_the_depth():
    rest = """global variable(1, deepest)
        script, dive, n (if (n) then (dive(n -- 1)) else (new script(blocking script, other(1))))
        script, other, n (wait(0), deepest := n, other(n + 1))"""
    both = Both(main("blocking script, dive(110), wait, trace value(deepest)", rest))
    assert both.agreed(faults=True) == [(1, "deepest = 15")]


def test_free_scripts_see_where_a_blocking_script_has_teleported_to():
    look = "trace value(current map, hero x, hero y, hero pixel x, hero pixel y, hero x(1))"
    body = f"new script(blocking script, teleport to map(1, 4, 5))\n{look}, wait, {look}"
    [(_, during), _] = Both(main(body, MEANT), TWO_MAPS).agreed()
    assert re.findall(r"= (\d+)", during) == ["1", "4", "5", "80", "100", "0"]


def during_a_teleport(command, to=1, before=""):
    """Line 3 runs `command` in the tick of the teleport on line 2."""
    body = f"{before}new script(blocking script, teleport to map({to}, 0, 0))\n{command}"
    toml = "[start]\nat = [5, 5]\n[maps.0]\nsize = [20, 20]\n[maps.0.npcs.0]\nat = [3, 3]\n"
    return Both(main(body, MEANT), toml + "[maps.1]\nsize = [30, 20]")


@pytest.mark.parametrize(
    ("command", "to"),
    [
        ("trace value(map height, map width(0), door exists(0), check hero wall(0, 2))", 1),
        ("write map block(1, 1, 9), trace value(read map block(1, 1), npc x(0))", 1),
        ("save map state(255, 3), delete map state, wait, trace value(npc copy count(0))", 1),
        ("reset map state, load map state, trace value(npc copy count(0))", 1),
        ("set hero position(1, 7, 7), wait, trace value(hero x(1))", 1),
        ("wait, set hero position(0, 7, 7), save map state, trace value(map width, hero x)", 1),
        ("save map state, trace value(map width)", 0),
        ("trace value(map width, check hero wall(0, 0), forward x(0))", 1),
        ("save map state, wait, trace value(npc copy count(0))", 1),
        ("set hero position(0, 7, 7), wait, trace value(hero x)", 1),
        ("trace value(pathfind into extra as npc(create container, 0, 3, 0, 0, 0))", 1),
        ("trace value(camera pixel x), wait, trace value(camera pixel x)", 1),
    ],
)
def test_commands_in_the_tick_of_a_blocking_teleport_see_what_they_do_in_a_run(command, to):
    both = during_a_teleport(command, to)
    assert both.differences() == []
    assert both.agreed()


@pytest.mark.parametrize("command", ["load map state", "delete map state, wait"])
def test_the_state_of_the_map_being_left_is_loaded_or_deleted(command):
    look = "trace value(read map block(1, 1))"
    both = during_a_teleport(
        f"{command}, {look}, wait, teleport to map(0), {look}",
        before="write map block(1, 1, 9), save map state, ",
    )
    assert len(both.agreed()) == 2


def test_a_call_that_cannot_wait_is_made_at_the_limit():
    rest = """script, leaf (trace value(1))
        script, dive, n (if (n) then (dive(n -- 1)) else (wait(0), leaf))"""
    original, lowered = Both(main("new script(), dive(126)", rest)).play(faults=True)
    assert (original.traces, [each.code for each in original.faults]) == ([], ["too-deep"])
    assert (lowered.traces, lowered.faults) == (["1 = 1"], [])


def test_a_script_with_two_roles_gets_one():
    toml = '[triggers]\ngame-over = "both"\non-keypress = "both"'
    both = Both(main("", "plotscript, both (trace value(1), wait(9))" + MEANT), toml)
    assert ticks_of(both, keys="2 hold a for 2") == [[2], [2, 3]]
    assert both.differences(keys="2 hold a for 2") == [(3, None)]
    assert both.differences(keys="2 press a") == []


def test_a_key_script_with_two_roles_is_not_held_back():
    toml = '[triggers]\ngame-over = "both"\non-keypress = "both"'
    both = Both(main("blocking script, wait for key", "plotscript, both ()" + MEANT), toml)
    assert both.differences(keys="2 press a") == [(2, None)]


def test_the_engine_s_own_check_applies_in_the_first_tick():
    both = Both("plotscript, main (trace value(1))" + MEANT, '[maps.0]\nautorun = "main"')
    assert ticks_of(both) == [[0, 0], [0]]
    assert both.differences() == [(0, 1)]


def test_a_game_of_blocking_scripts_needs_no_dispatcher_and_cannot_differ():
    source = "plotscript, key (blocking script, trace value(1), wait(2), trace value(2))" + MEANT
    both = Both(source, '[bits]\n33 = true\n[triggers]\non-keypress = "key"')
    assert both.warnings == []
    assert both.agreed(keys="5 press a") == [(5, "1 = 1"), (7, "2 = 2")]
    assert "mt:heap" not in both.text
    assert "mt:heap" in Both(source + "\nscript, f (read preference bit(33))", full=True).text


@pytest.mark.parametrize("is_32_bit", [0, 1])
def test_fading_in_holds_no_script_up(is_32_bit):
    body = f"write general(235, {is_32_bit}), tweak palette(1)\n"
    both = Both(main(body + "new script(fade screen in, trace value(1), wait, trace value(2))"))
    assert (both.warnings, both.agreed()) == ([], [(0, "1 = 1"), (1, "2 = 2")])
    assert "mt:fade in()" in both.text


def test_any_key_gives_the_keyboard_s_codes():
    both = Both(main("wait for key\ntrace value(wait for key)"))
    assert both.agreed(keys="2 press a\n4 press b") == [(4, "wait for key = 48")]


@pytest.mark.parametrize(("id", "tick"), [(0, 1), (1, 1), (2, 1), (3, 0)])
def test_waiting_for_an_npc_takes_a_tick_only_if_the_map_has_its_type(id, tick):
    toml = "[maps.0.npcs.0]\nat = [3, 3]\n[maps.0.npcs.2]\nat = [4, 4]"
    both = Both(main(f"wait for npc({id}), trace value(npc copy count({id}))"), toml)
    assert [each for each, _ in both.agreed()] == [tick]


@pytest.mark.parametrize(
    ("leaving", "old"),
    [
        ("reset game(h)", "given"),
        ("export globals(3, 1, 1), reset game(1)", "import globals(3, 1)"),
    ],
)
def test_a_handle_from_before_a_reset_names_no_script(leaving, old):
    second = f"h := new script(wait(2), trace value(current script)), kill script({old})"
    body = f"if (given) then ({second}) else (h := new script(wait(9)), {leaving})"
    both = Both(f"global variable(1, h)\nplotscript, main, given ({body})")
    assert both.agreed() == [(3, "current script = 4")]


def test_loading_never_lowers_the_handles():
    source = main(
        "save in slot(1), new script(), load from slot(1, new script(wait(9)))",
        "plotscript, loaded, slot, h (trace value(h, new script(wait), script is running(h)))",
    )
    [(_, line)] = Both(source, '[triggers]\nload-game = "loaded"').agreed()
    assert re.findall(r"= (\d+)", line) == ["3", "5", "0"]


def test_a_handle_from_a_game_that_was_lost_names_no_script_in_the_next():
    first = "h := new script(wait(9)), export globals(2, 1, 1), import globals(1)"
    second = "new script(wait), trace value(script is running(import globals(2, 1)))"
    body = f"if (import globals(2, 1)) then ({second}) else ({first}, wait(9))"
    both = Both(main(body, "global variable(1, h)"))
    game = Game.from_setup(setup_of(both.data, both.lowered), None, run := Played())
    game.play(2)
    game.engine.world.restart(())
    game.play(5)
    assert run.traces == ["script is running(import globals(2, 1)) = 0"]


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
        "plotscript, other ()" + MEANT,
    )
    both = Both(source, '[boxes.1]\ninstead-script = "other"')
    assert both.differences() == [(0, 3)]
    assert [run.traces for run in both.play(faults=True)] == [
        ["current text box = 1"],
        ["current text box = -1"],
    ]


def test_a_box_is_late_if_an_npc_s_box_was_expected_in_its_place():
    toml = '[bits]\n34 = false\n[boxes.1]\ninstead-script = "other"\n[boxes.2]\n'
    body = "new script(use npc(0))\nshow text box(2), wait, trace value(current text box)"
    both = Both(
        main(body, "plotscript, other ()" + MEANT), toml + "[maps.0.npcs.0]\nat = [3, 3]\nbox = 1"
    )
    assert both.differences() == [(0, 3)]
    assert [run.told("box")[0][0] for run in both.play(faults=True)] == [0, 1]
    assert both.agreed(faults=True) == [(1, "current text box = 2")]


@pytest.mark.parametrize("saves_omit_scripts", ["true", "false"])
def test_otherwise_paused_triggers_act_as_if_they_had_no_scripts(saves_omit_scripts):
    toml = f'[bits]\n18 = {saves_omit_scripts}\n[triggers]\nmenu-key = "key"\ngame-over = "over"'
    body = "pause script triggers, wait(4), trace value(top menu <> 0)"
    body += ", fight formation(0), trace value(2)"
    source = main(body, "plotscript, key (trace value(3)), plotscript, over (trace value(4))")
    both = Both(source, toml + "\n[menus.0]\nallow-gameplay = true")
    for run in both.play(keys="2 press menu\nbattle lose"):
        assert (run.traces, bool(run.game.ending)) == (["top menu <> 0 = 1"], True)


def test_any_number_of_timers_can_run_out_together():
    body = """variable(n), allocate timers(70), set timer(69, 1, 1, @ring), allocate timers(300)
        for (n, 0, 299) do (if (n <> 69) then (set timer(n, 1, 1, @ring)))
        set timer args(5, 7, 8), set timer args(205, 9, 10), stop timer(100), set timer(101, 3)
        set timer(102, -1, -1, 0), wait(9), set timer(200, -1, 2), wait(4), trace value(0)"""
    rest = "plotscript, ring, a, b (trace value(a, b), wait)\nplotscript, key (trace value(-1))"
    both = Both(main(body, rest + MEANT), '[triggers]\non-keypress = "key"')
    assert len(both.agreed(keys="2 press a")) == 298 + 3


@pytest.mark.parametrize("count", [118, 119, 127, 140])
def test_too_many_other_triggers_at_once_leave_the_dispatcher_sound(count):
    source = main("wait(3), trace value(0)", "plotscript, item, n (trace value(n))" + MEANT)
    both, runs = Both(source), []
    for program in (both.original, both.lowered):
        game = Game.from_setup(setup_of(both.data, program), None, run := Played())
        game.tick()
        for number in range(1, count + 1):
            game.engine.triggers.fire(Trigger.MENU_ITEM, program.scope.find("item").id, number)
        game.play(9)
        runs.append(run)
    original, lowered = runs
    assert lowered.timed == original.timed[-119:]
    assert {each.code for each in original.faults} == (
        {"differs-in-engine"} if count > 118 else set()
    )
    assert {each.code for each in lowered.faults} == ({"too-deep"} if count > 118 else set())


def test_when_the_heap_is_full_scripts_are_refused_until_others_end():
    body = "variable(n), while (new script(wait)) do (n += 1), trace value(n), wait(2)"
    both = Both(main(body + ", trace value(new script() <> 0)"))
    # The real limit takes a minute to reach here.
    small = compile_text(both.text.replace("4000000, mt:last address", "3000, mt:last address"))
    run = run_compiled(both.data, small, faults=True)
    assert 50 < int(run.traces[0].removeprefix("n = ")) < 3000 / 40
    assert run.traces[1:] == ["new script() <> 0 = 1"]
    assert ["too many are running" in each.message for each in run.faults] == [True]


@pytest.mark.parametrize(
    "asking",
    ["", "wait for child scripts(true)", "wait(9999), kill script(first, true)"],
)
def test_records_are_reused(asking):
    rest = (
        "script, relay, n (variable(kept), new script(kept += 1), wait, new script(relay(n + 1)))"
    )
    both = Both(main(f"variable(first), first := new script(relay(0)), {asking}", rest))
    heaps = [run_compiled(both.data, both.lowered, ticks=ticks).game.world for ticks in (20, 200)]
    assert len({tuple(len(it.extra) for it in w.slices.by_handle.values()) for w in heaps}) == 1


@pytest.mark.parametrize("root", ["first", "middle", "2"])
def test_descendants_are_found_through_scripts_that_were_let_go(root):
    rest = """global variable(1, first, 2, middle)
        script, relay, n, begin
          trace value(n), wait
          if (n == 3) then (middle := parent script(current script))
          new script(relay(n + 1))
        end"""
    body = f"first := new script(relay(0)), wait(8), kill script({root}, true), wait(3)"
    assert Both(main(body, rest)).agreed()[-1] == (8, "n = 8")


@pytest.mark.parametrize(
    ("relay", "is_kept"),
    [
        ("new script(relay)", False),
        ("h := new script(relay)", True),
        ("h := current script, new script(relay)", True),
    ],
)
def test_a_relay_that_takes_every_handle_is_reported_before_it_fills_the_heap(
    relay, is_kept, monkeypatch
):
    monkeypatch.setattr("hspeak.targets.lowering.watcher.MOST_SCRIPTS", 30)
    rest = f"global variable(1, h)\nscript, relay (wait, {relay})"
    both = Both(main("h := new script(relay), wait(99), kill script(h, true)", rest + MEANT))
    assert [tick for tick, _ in both.differences(ticks=40)] == [29] * is_kept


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
