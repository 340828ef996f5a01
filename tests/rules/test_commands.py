"""Section 4: the commands that manage scripts."""

import pytest

from compat.commands.table import commands
from tests.rules.support import VILLAGE, by_tick, messages, play, story


@pytest.mark.parametrize("resume", ["resume script", "unpause script"])
def test_one_resume_undoes_any_pauses_and_runs_nothing_itself(resume):
    body = f"""
        h := new script(wait, "child")
        pause script(h), pause script(h), say(script is paused(h)), wait(3)
        {resume}(h), say(script is paused(h))
    """
    assert story(body) == "0: 1 | 3: 0 | 4: child"


def test_pause_all_spares_the_caller_and_later_scripts():
    body = """
        new script(wait, "old"), pause all scripts, new script(wait, "new")
        wait(2), "main", resume all scripts
    """
    assert story(body) == "1: new | 2: main | 3: old"


@pytest.mark.parametrize(("descendants", "expected"), [("", "1: grandchild"), (", true", "")])
def test_kill_script_ends_all_of_its_calls(descendants, expected):
    body = 'h := new script(new script(wait, "grandchild"), nap, "child")\n'
    body += f"kill script(h{descendants})"
    assert story(body, rest='script, nap (wait, "nap")') == expected


@pytest.mark.parametrize("command", ["exit thread", "kill script"])
def test_exit_thread_ends_the_caller_from_any_depth(command):
    body = 'new script(leave, "child"), "main"'
    assert story(body, rest=f'script, leave ({command}, "leave")') == "0: main"


def test_waiting_for_scripts_that_have_ended_costs_no_tick():
    assert story('wait for script(new script(g := 1)), wait for child scripts, "on"') == "0: on"


def test_paused_triggers_are_lost_while_timers_count_on():
    body = """
        set timer(1, 3, 1, @ring), soon(@ring), pause script triggers
        wait(2), resume script triggers
    """
    assert story(body, rest="plotscript, ring, timer (say(timer))") == "4: 1"


def test_with_triggers_paused_the_engine_acts_as_if_there_were_no_script():
    body = "pause script triggers, show text box(1), say(current text box)"
    assert story(body, 'boxes.1.instead-script = "say"') == "0: 1"


@pytest.mark.parametrize("command", ["reset game(1)", "save in slot(1), load from slot(1, 1)"])
def test_resetting_and_loading_resume_triggers(command):
    toml = 'triggers = { new-game = "begins", load-game = "loads" }'
    rest = f"""
        plotscript, begins, again (if (again) then ("on") else (pause script triggers, {command}))
        plotscript, loads ("on")"""
    assert story("", toml, rest=rest) == "1: on"


def test_a_script_can_ask_about_itself_and_others():
    body = """
        say(parent script(current script)), g := current script
        h := new script(wait), say(parent script(h) == g), say(script id(g) == @main)
        say(script is running(h)), wait, say(script is running(h))
    """
    assert story(body) == "0: 0 1 1 1 | 1: 0"


@pytest.mark.parametrize(
    ("move", "order"), [("move script before(1, 2)", "1 2 3"), ("move script after(2, 3)", "3 2 1")]
)
def test_the_list_is_reordered_once_the_walk_is_over(move, order):
    rest = "script, list (h := first script, while (h) do (say(h), h := next script(h)))"
    body = f"new script(wait(5)), new script(wait(5)), {move}, list, wait, list"
    assert story(body, rest=rest) == f"0: 2 3 1 | 1: {order}"


@pytest.mark.parametrize(
    ("deed", "expected"),
    [
        ("kill script(g)", "0: child"),
        ("pause script(g), wait(2), resume script(g)", "2: child main"),
        ("pause script(g), resume script(g)", "0: child main"),
        ("blocking script, wait(2)", "2: child main"),
        ("blocking script", "0: child main"),
    ],
)
def test_4_1_a_script_stopped_in_its_own_turn_goes_on_only_if_it_is_free_again(deed, expected):
    body = f'blocking script, g := current script, new script({deed}, "child"), "main"'
    assert story(body) == expected


def test_4_1_a_script_that_pauses_itself_stops_at_that_point():
    body = (
        'h := new script(say(1 + pause script(current script))), "main", wait(2), resume script(h)'
    )
    assert story(body) == "0: main | 3: 1"


def test_4_2_descendants_are_counted_through_scripts_that_have_ended():
    body = """
        new script(new script(new script(wait(5))), wait(2))
        wait for child scripts, "children", wait for child scripts(true), "descendants"
    """
    assert story(body) == "2: children | 5: descendants"


def test_4_2_children_outlive_their_parent():
    assert story('new script(wait(2), "child"), exit thread') == "2: child"


def test_4_3_what_a_killed_script_set_moving_keeps_moving():
    body = (
        "kill script(new script(walk npc(0, right, 2), wait(99))), wait for npc(0), say(npc x(0))"
    )
    assert story(body, VILLAGE) == "10: 2"


def test_4_4_waiting_for_oneself_is_reported_and_does_not_wait():
    run = play('wait for script(current script), "on"', faults=True)
    assert by_tick(run.timed) == "0: on"
    assert messages(run) == ["a script cannot wait for itself to end"]


@pytest.mark.parametrize(
    "body",
    [
        "g := current script\nnew script(wait for script(g))\nwait for child scripts",
        "g := current script, blocking script\n"
        "new script(wait, blocking script, wait for script(g))\nwait(9)",
    ],
    ids=["waiting", "held"],
)
def test_4_4_a_cycle_gets_one_warning_that_names_each_script_with_its_line(body):
    run = play(body, faults=True)
    [fault] = run.faults
    assert (fault.code, fault.is_error, fault.count) == ("deadlock", True, 1)
    for name, line in (("main #1", 4), ("main:3 #2", 3)):
        assert f"main.hss:{line}" in fault.message.partition(f"{name} (")[2].partition(")")[0]


def test_4_5_no_command_runs_another_script_out_of_turn():
    ours = [each for id, each in commands().items() if id >= 10_000 and "script" in each.names[0]]
    harmless = [each for each in ours if not each.waits and each.defaults]
    calls = [f"{each.names[0]}({', '.join('h' * len(each.defaults))})" for each in harmless]
    assert len(calls) > 8
    assert (
        story(f'h := new script(wait, "child"), {", ".join(reversed(calls))}, "main"') == "0: main"
    )


def test_4_6_a_game_keeps_its_own_meaning_for_a_new_name():
    rest = """script, pause script, n (say(n))
        define constant(5, first script)
        global variable(9, current script)"""
    body = "variable(next script), next script := 6, current script := 7\n"
    body += "pause script(first script), say(next script), say(current script)"
    assert story(body, rest=rest) == "0: 5 6 7"
