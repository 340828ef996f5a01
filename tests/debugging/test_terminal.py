"""`hspeak debug`, with its commands on a pipe."""

import io
import re
import signal
import sys
from pathlib import Path

import pytest

from hspeak.tools.debugging.commands import HELP
from hspeak.tools.debugging.terminal import PROMPT
from hspeak.tools.debugging.views import Narrator
from scheduler.limits import Limits

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/debugging.md").read_text(encoding="utf-8")
SOURCE = """global variable(1, Party Gold)
plotscript, main, begin
  variable(Lamp Count, guard)
  guard := new script(patrol(3))
  for (Lamp Count, 1, 3) do, begin
    Party Gold += Price Of(Lamp Count)
    wait(2)
  end
  wait for script(guard)
  trace value(Party Gold)
end
script, Price Of, Item, begin
  subscript, doubled, (return(Item * 2))
  return(doubled)
end
script, patrol, rounds, begin
  while (rounds > 0) do, begin
    rounds -= 1
    wait(5)
  end
end
"""


class Keyboard(io.StringIO):
    """A test can make this pass for a terminal."""


@pytest.fixture
def debug(hspeak, monkeypatch):
    """Gives what was said in answer to each of the commands, which `;` separates."""

    def call(commands, source=SOURCE, *options, target="main.hss"):
        monkeypatch.setattr("sys.stdin", Keyboard(commands.replace(";", "\n")))
        outcome = hspeak("debug", target, "--quiet", *options, main_hss=source)
        assert (outcome.status, outcome.err) == (0, "")
        return [each.partition("\n")[2].rstrip() for each in outcome.out.split(PROMPT)[1:]]

    return call


def in_main(body):
    return f"plotscript, main, begin\n{body}\nend"


def stops(answers):
    """The tick, the handle and the line of each answer that is a stop."""
    headings = (line.split(", ") for each in answers for line in each.splitlines())
    return [
        (int(it[0][5:]), int(it[1].rpartition("#")[2]), int(it[-1].split(":")[1]))
        for it in headings
        if it[0].startswith("Tick ")
    ]


def test_step_goes_into_children_calls_and_subscripts(debug):
    assert stops(debug("s; s; switch main; s; s; s; s; s")) == [
        *[(0, 1, 4), (0, 2, 17), (0, 1, 4)],
        *[(0, 1, 5), (0, 1, 6), (0, 1, 14), (0, 1, 13), (0, 1, 7)],
    ]


def test_next_stays_with_its_script_across_a_wait(debug):
    answers = debug("break patrol; continue; next; next; next; next")
    assert stops(answers) == [(0, 2, 17), (0, 2, 18), (0, 2, 19), (5, 2, 17), (5, 2, 18)]


def test_next_passes_over_calls_and_finish_leaves_one(debug):
    assert stops(debug("b 6; c; delete 1; n; n; n; s; finish")) == [
        *[(0, 1, 6), (0, 1, 7), (2, 1, 5), (2, 1, 6), (2, 1, 14), (2, 1, 7)]
    ]


def test_stepping_off_the_end_of_a_script_says_so(debug):
    answer = debug("b 19 if rounds == 0; c; finish")[-1]
    assert answer.startswith("patrol #2 has ended\nTick 15, main #1")


def test_a_continue_statement_comes_back_to_its_loop(debug):
    source = in_main("variable(i)\nfor (i, 1, 2) do, begin\ncontinue\nend\ni := 0")
    assert [line for *_, line in stops(debug("s;" * 6, source))] == [3, 4, 3, 4, 3, 6]


def test_breakpoints_take_lines_files_scripts_and_conditions(debug):
    answers = debug(
        "b 3; b MAIN.hss:7 if lampcount == 3; b price of if Item == 2; delete 1; c; c; b"
    )
    assert answers[0] == "Breakpoint 1 is at main.hss:4, in main"
    assert stops(answers) == [(2, 1, 14), (4, 1, 7)]
    assert answers[-1].splitlines()[1] == "  3  break at main.hss:14, in Price Of, if Item == 2"


def test_a_script_s_name_may_have_if_in_it(debug):
    source = in_main("see if dead(1)\nsee if dead(2)") + "\nscript, see if dead, who, (wait)"
    assert debug("b see if dead if who == 2; c; p who", source)[-1] == "2"


def test_the_breakpoint_command_stops(debug):
    assert stops(debug("c", in_main("wait\nbreakpoint\nwait"))) == [(1, 1, 3)]


def test_a_watch_names_the_line_that_changed_it(debug):
    answers = debug("b patrol; c; watch rounds; c; delete all; watch Party Gold; c")
    assert answers[3].startswith(
        "Watch 2: rounds went from 3 to 2, after patrol #2 ran main.hss:18"
    )
    assert answers[6].startswith("Watch 3: Party Gold went from 0 to 2, after main #1")


def test_a_watch_blames_no_script_for_what_the_world_did(debug):
    source = in_main("walk hero(0, right, 1)\nwhile (true) do (wait)")
    assert debug("watch hero x; c", source)[1] == "Watch 1: hero x went from 0 to 1\nBefore tick 5"


def test_names_are_as_the_author_spelt_them(debug):
    answers = debug("b 13; c; c; bt; up; up; variables; list")
    assert answers[3].splitlines() == [
        "> doubled, at main.hss:13",
        "  Price Of(Item = 2), at main.hss:14",
        "  main, at main.hss:6",
    ]
    assert answers[6] == "Lamp Count = 2\nguard = 2\nParty Gold = 2 (global)"
    assert " >   6 |     Party Gold += Price Of(Lamp Count)" in answers[7].splitlines()


def test_print_takes_any_expression_in_the_chosen_call(debug):
    typed = 'b 14; c; p doubled + Price Of(10); up; p guard * 7; p $2="hi"; p $2; switch 2'
    answers = debug(f"{typed}; p rounds; p current script")
    assert [answers[at] for at in (2, 4, 6, 8, 9)] == ["22", "14", '"hi"', "2", "2"]


def test_set_reaches_a_running_call_its_caller_and_a_waiting_script(debug):
    typed = "b 14; c; set Item = 50; up; set Lamp Count := 3; switch 2; set rounds -= 2; delete 1"
    assert debug(f"{typed}; c")[-1].startswith("Party Gold = 100\nStopped after 6 ticks")


def test_set_reaches_tags_and_strings(debug):
    source = in_main("trace value(check tag(7))\ntrace(3)")
    answers = debug('set tag:7 = on; set $3 = "a = b"; c', source)
    assert answers[2].splitlines()[:2] == ["check tag(7) = 1", "a = b"]


def test_scripts_says_who_waits_for_what(debug):
    assert debug("tick 8; pause patrol; scripts")[-1].splitlines() == [
        "> patrol #2, at main.hss:19: waiting 3 more ticks, and paused by the game",
        "  main #1, at main.hss:9: waiting for patrol #2 to end",
    ]


def test_the_running_script_stops_at_once_when_it_is_killed_or_paused(debug):
    assert debug("b 10; c; kill; c")[-1].startswith("Stopped after 16 ticks")
    answers = debug("b 10; c; pause; tick 30; resume main; c")
    assert answers[3] == "Before tick 30"
    assert answers[5].startswith("Party Gold = 12\nStopped after 31 ticks")


@pytest.mark.parametrize("command", ["kill", "print exit thread"])
def test_a_script_killed_at_an_error_does_not_finish_its_line(debug, command):
    source = in_main("trace value(1 / hero x), new script(wait)")
    assert debug(f"c; {command}; step", source)[-1].startswith("Stopped after 1 tick")


def test_keys_can_be_pressed(debug):
    source = in_main("trace value(wait for key)\nwait(9)\ntrace value(hero x)")
    answers = debug("c; press a; hold right for 3; c", source, "--manual", "--legacy")
    assert "main #1, at main.hss:2: waiting for" in answers[0]
    assert answers[3].splitlines()[:2] == ["wait for key = 30", "hero x = 1"]


def test_back_keeps_earlier_changes_and_forgets_later_ones(debug):
    typed = "tick; set Party Gold = 100; tick 4; set Party Gold = 500; c; back 3"
    answers = debug(f"{typed}; p Party Gold; back; back -2; p Party Gold")
    assert answers[5:] == ["Before tick 3", "104", "Before tick 2", "Before tick 0", "0"]


def test_it_stops_on_an_error_with_the_variables_in_reach(debug):
    answers = debug("c; p x; c", in_main("variable(x)\nx := 7\ntrace value(x / hero x)"))
    assert answers[0].startswith("Error: division by zero: 7 / 0\nTick 0, main #1, in main, at")
    assert answers[1] == "7"


def test_it_stops_on_a_runaway_before_the_script_is_gone(debug, monkeypatch):
    monkeypatch.setattr("hspeak.play.setup.LIMITS", Limits(budget=500))
    source = in_main("spin") + "\nscript, spin, (variable(x), while (true) do (x += 1))"
    answers = debug("c; bt; p x > 400; c", source)
    assert "is about to be stopped: made over 500 loop passes" in answers[0]
    assert answers[1:3] == ["> spin, at main.hss:4\n  main, at main.hss:2", "1"]
    assert answers[3].startswith("Stopped after 1 tick")


def test_ctrl_c_interrupts_a_game_that_would_never_stop(debug, monkeypatch):
    monkeypatch.setattr(Keyboard, "isatty", lambda _: True)
    monkeypatch.setattr(
        "builtins.input", lambda prompt: print(prompt) or sys.stdin.readline() or "q"
    )
    monkeypatch.setattr(Narrator, "traced", lambda *_: signal.raise_signal(signal.SIGINT))
    source = in_main("wait(3)\ntrace(0)\nwhile (true) do (wait)")
    assert stops(debug("c; next; ;", source)) == [(3, 1, 4), (4, 1, 4), (5, 1, 4)]


def test_a_compiled_game_is_debugged_from_the_source_inside_it(debug, hspeak):
    source = in_main("variable(Lamp)\nLamp := 4\nwait")
    assert hspeak("-ky", "old.hss", "old.hs", old_hss=source).status == 0
    Path("old.hss").unlink()
    answers = debug("b 4; c; p Lamp * right + 1", target="old.hs")
    assert answers[1:] == [
        "Breakpoint 1\nTick 0, main #1, in main, at old.hss:4\n >   4 | wait",
        "5",
    ]


def test_a_game_with_no_source_can_still_be_stopped_by_script(debug, hspeak):
    assert hspeak("-kyn", "old.hss", "old.hs", old_hss=in_main("wait\nwait")).status == 0
    answers = debug("b 3; b main; c; list; next", target="old.hs")
    assert "name a script" in answers[0]
    assert answers[2].endswith("Tick 0, main #1, in main, compiled without its source")
    assert answers[3] == "error: `main` was compiled without its source"
    assert answers[4].startswith("Tick 1, main #1")


def test_what_scripts_say_cannot_control_the_terminal(debug):
    assert debug("s; n; p $0", in_main('trace($0="\\x1b[2J")\nwait'))[2] == '"\ufffd[2J"'


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("contniue", "did you mean `continue`?"),
        ("step 3", "takes nothing after it"),
        ("break 999", "no statement on or after line 999"),
        ("break other.hss:1", "not one of this game's source files"),
        ("break patorl", "did you mean `patrol`?"),
        ("break 6 if", "an expression is needed"),
        ("break 6 if guard := 1", "to compare, write `==`"),
        ("break 18 if guard", "nothing is called `guard`"),
        ("delete 4", "no breakpoint or watch 4"),
        ("print (1", "brackets do not match"),
        ("print 1), trace(0", "brackets do not match"),
        ("print 3 - 1", "write `a -- b`"),
        ("print 1 / hero x", "division by zero"),
        ("print patrol(1)", "as far as a wait"),
        ("print new script(wait)", "cannot start a script"),
        ("print $999", "strings go from 0"),
        ("set guard", "write it like this"),
        ("set 1 = 2", "needs a variable"),
        ("tick 0", "`back` goes to an earlier one"),
        ("back 5", "from 0 to 0"),
        ("back x", "write it like this"),
        ("up", "nothing called this script"),
        ("switch 9", "no running script is called `9`"),
        ("resume", "for a paused script"),
        ("press spcae", "did you mean `space`?"),
        ("list 999", "has no line"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(debug, command, message):
    _, answer, ending = debug(f"step; {command}; continue")
    assert answer.startswith("error: ")
    assert message in answer
    assert ending.startswith("Party Gold = 12\n")


def test_a_command_that_needs_a_caller_is_refused_between_ticks(debug):
    assert "only while a script is running" in debug("print current script")[0]


@pytest.mark.parametrize("command", sorted(HELP.keys() - {"quit"}))
def test_every_command_copes_before_the_game_and_after_it(debug, command):
    answers = debug(f"{command}; continue; {command}; help {command}", in_main("game over"))
    assert answers[-1].startswith(command)


def test_the_manual_lists_every_command():
    assert [usage for usage, _ in HELP.values() if f"`{usage}`" not in MANUAL] == []


def test_the_manual_s_example_goes_as_it_says(hspeak, monkeypatch):
    monkeypatch.chdir(ROOT)
    example = MANUAL.partition("```console\n")[2].partition("```")[0]
    typed = [line.removeprefix(PROMPT) for line in example.splitlines() if PROMPT in line]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(typed)))
    assert hspeak("debug", "testgames/split-up", "--quiet").out.replace("\\", "/").endswith(example)


def test_next_goes_back_to_the_caller_and_not_into_its_next_call(debug):
    source = in_main("trace value(one + two)\nnoop") + "\nscript, one (noop)\nscript, two (noop)"
    assert stops(debug("break one; c; next", source)) == [(0, 1, 5), (0, 1, 3)]


def test_list_takes_a_file_and_names_the_line_that_is_not_there(debug):
    top, beyond = debug("list main.hss; list 99")
    assert top.startswith("     1 | global variable")
    assert beyond == "error: main.hss has no line 99"


SCENE = """plotscript, main, begin
  variable(x)
  finally(x := 0)
  together, begin
    walk(3)
    do, begin
      x := 5
      first of(walk(9), wait(2))
    end
  end
  trace value(x)
end
script, walk, n, begin
  finally(trace value(n))
  wait(n)
end
"""


def places(answers):
    """The address and the line of each stop."""
    return " ".join(
        f"{address}:{line}"
        for answer in answers
        for address, line in re.findall(r"^Tick .*?#([0-9.]+).* at main.hss:([0-9]+)", answer, re.M)
    )


def test_step_goes_into_each_branch_and_each_finally(debug):
    assert places(debug(";".join("s" * 15), SCENE)) == (
        "1:3 1:4 1:5 1.1:14 1.1:15 1.2:6 1.2:7 1.2:8 1.2.1:14 1.2.1:15 2:14 1.1:14 1:11 1:3"
    )


def test_next_passes_over_branches_but_not_over_its_own_finally(debug):
    assert places(debug("s; n; n; n", SCENE)) == "1:3 1:4 1:11 1:3"


def test_finish_leaves_a_branch_for_its_caller(debug):
    assert places(debug("b 7; c; finish", SCENE)) == "1.2:7 1:11"


def test_branches_are_listed_under_their_script_and_lead_back_to_it(debug):
    commands = (
        "tick 1; switch 1.2.1; scripts; bt; up; set x = 7; back 1; tick 2; switch main; kill 1.1"
    )
    answers = debug(commands, SCENE)
    assert answers[2].splitlines() == [
        "  main #1, at main.hss:4: waiting for all of its branches to end",
        "    main #1.1 (walk), at main.hss:15: waiting 3 more ticks",
        "    main #1.2 (main:6), at main.hss:8: waiting for the first of its branches to end",
        ">     main #1.2.1 (walk), at main.hss:15: waiting 9 more ticks",
        "      main #1.2.2 (main:8), at main.hss:8: waiting 2 more ticks",
    ]
    assert answers[3].splitlines() == [
        "> walk(n = 9), at main.hss:15",
        "  main, at main.hss:8",
        "  main, at main.hss:4",
    ]
    assert (answers[5], answers[9]) == ("x = 7", "main #1 is killed")


@pytest.mark.parametrize("when", ["tick 1", "b 7; c"])
def test_a_script_that_the_user_kills_still_tidies_up(debug, when):
    assert "n = 3" in "".join(debug(f"{when}; kill main; c", SCENE))
