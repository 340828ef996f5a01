"""Sections 1 and 7: the two bits, and the new commands in legacy mode."""

import pytest

from compat.data.words import Bit, write_bit
from tests.rules.support import VILLAGE, messages, play, story
from tests.support import project_of, run_compiled

INTERRUPTED = {"body": 'soon(@slow), wait(2), "main"', "rest": 'plotscript, slow (wait(3), "slow")'}
SIDE_BY_SIDE, ONE_AT_A_TIME = "2: main | 4: slow", "4: slow | 5: main"


def test_1_1_a_game_with_the_bit_clear_runs_in_legacy_mode():
    def as_every_old_game(data):
        write_bit(data.general, Bit.MULTITASKING, False)

    assert story(**INTERRUPTED, data=as_every_old_game) == ONE_AT_A_TIME
    assert story(**INTERRUPTED, toml="bits.111 = false") == ONE_AT_A_TIME


def test_1_1_no_implicit_waits_is_ignored_in_legacy_mode():
    assert story('use door(0), "on"', "bits.110 = true" + VILLAGE, legacy=True) == "1: on"


@pytest.mark.parametrize("toml", [None, ""], ids=["no game", "a new game"])
def test_1_2_a_new_game_has_multitasking_and_implicit_waits(toml):
    assert story(**INTERRUPTED, toml=toml) == SIDE_BY_SIDE
    assert story("say(read preference bit(111)), say(read preference bit(110))", toml) == "0: 1 0"


def test_1_3_changing_a_bit_in_play_does_not_change_the_mode():
    body = "write preference bit(111, false), write preference bit(110, true), use door(0)\n"
    assert story(body + 'new script("child")') == "1: child"


def test_1_3_one_compiled_program_runs_in_either_mode():
    main = "plotscript, main (set timer(0, 0, 1, @slow), wait(2), trace(0))"
    project = project_of(f"{main}\nplotscript, slow (wait(3))")
    program = project.compile()
    runs = [run_compiled(project.data, program, legacy=each) for each in (False, True, False)]
    assert [run.timed for run in runs] == [[(2, "")], [(5, "")], [(2, "")]]


def test_7_blocking_script_does_nothing():
    assert story('blocking script, "on"', legacy=True) == "0: on"


@pytest.mark.parametrize("command", ["exit thread", "kill script"])
def test_7_exit_thread_ends_all_scripts(command):
    rest = f'plotscript, other ("other", {command}, "after")'
    assert story('soon(@other), wait(2), "main"', rest=rest, legacy=True) == "1: other"


def test_7_triggers_can_be_paused():
    body = "pause script triggers, soon(@other), wait, resume script triggers, soon(@other)"
    assert story(body, rest='plotscript, other ("other")', legacy=True) == "2: other"


@pytest.mark.parametrize(
    "command",
    [
        'new script("child")',
        "new paused script(say(1))",
        "new script by id(@say, 1)",
        "current script",
        "first script",
        "pause all scripts",
        "resume all scripts",
        "wait for child scripts",
        "do(wait for script(1))",
        "together(say(1))",
        "first of(say(1))",
        *(f"{verb} script(1)" for verb in ("kill", "pause", "resume", "parent", "next")),
        *(f"script {question}(1)" for question in ("is running", "is paused", "id")),
        *(f"move script {where}(1, 1)" for where in ("before", "after")),
    ],
)
def test_7_every_other_new_command_is_skipped_with_an_error_that_names_the_bit(command):
    body = f"{command}, say(0)" if command.startswith("do") else f"say({command})"
    run = play(body, legacy=True, faults=True)
    [message] = messages(run)
    assert run.timed == [(0, "0")]
    assert "was skipped: it needs the `multitasking` bit (111)" in message
