"""A script can neither freeze its host nor use up its memory, and an honest one leaks nothing."""

import sys
import tracemalloc
from itertools import count

import pytest

from compat.core import faults
from hspeak import Game, Limits, Machine
from scheduler import Runner, spawn

LONG = '$0 = "a", for (i, 1, 16) do (0 $+ 0)'
WIDE = "s := create container, for (i, 1, 2000) do (set parent(create container, s))"


def play(make, body, ticks=3, rest="", kind=Game, **limits):
    options = {"multitasking": True} if kind is Game else {}
    machine = make(kind=kind, limits=Limits(**limits), **options)
    machine.load_string(
        f"global variable(1, n)\nplotscript, main, begin\nvariable(i, s)\n{body}\nend\n{rest}"
    )
    if kind is Machine:
        machine.start("main")
    for _ in range(ticks):
        machine.tick()
    return machine


@pytest.mark.parametrize(
    ("before", "work", "most"),
    [
        ("s := create container, resize extra(s, 2000000)", "find extra(s, 7)", 25),
        ("s := create container, resize extra(s, 2000000)", "insert extra(s, 0, 7)", 100),
        ("noop", "save in slot(1)", 500),
        ("noop", "free array(create array(2000000))", 50),
        (WIDE, "sort children(s)", 200),
        (WIDE, "lookup slice(123)", 1000),
        (WIDE, "clone slice(s)", 30),
        (f'{LONG}, $1 = "A"', "replace substring(0, 1, 1, -1, true)", 30),
    ],
)
def test_a_loop_of_slow_commands_is_stopped_at_its_line(make, before, work, most):
    body = f"{before}, wait\nwhile (true) do (n += 1, {work})"
    game = play(make, body, budget=250_000, memory=1 << 30)
    assert [(each.code, each.line) for each in game.problems] == [("runaway", 5)]
    assert 1 < game.globals["n"] <= most


LONG_BODY = ", ".join(["s += i * 3"] * 200)


@pytest.mark.parametrize(
    "body",
    [
        f"while (true) do (n += 1, {LONG_BODY})",
        f"for (i, 0, 1, 0) do (n += 1, if (n) then ({LONG_BODY}))",
        f"while (true) do (n += 1, wait(0), {LONG_BODY})",
        "while (true) do (n += 1, long)",
        "while (true) do (n += 1" + ", check tag(5)" * 100 + ")",
    ],
    ids=["loop", "branch", "might wait", "call", "cheap commands"],
)
def test_a_long_pass_counts_for_more_than_a_short_one(make, body):
    rest = f"script, long (variable(i, s), {LONG_BODY})"
    game = play(make, body, rest=rest, tick_budget=100_000)
    assert [each.code for each in game.problems] == ["runaway"]
    assert 200 < game.globals["n"] < 1000


@pytest.mark.parametrize("skip", ["if (i) then (continue), {}", "if (i == 0) then ({})", "long(i)"])
def test_what_a_pass_skips_is_not_counted(make, skip):
    rest = f"script, long, i (variable(s), if (i) then (exit script), {LONG_BODY})"
    body = f"for (i, 1, 20000) do ({skip.format(LONG_BODY)}), n := 1"
    game = play(make, body, rest=rest, tick_budget=100_000)
    assert (game.problems, game.globals["n"]) == ([], 1)


@pytest.mark.parametrize(
    ("work", "blamed"),
    [
        ("sort children(s)", "`sort children` (<string 1>:6)"),
        ("lookup slice(123)", "`lookup slice` (<string 1>:6)"),
        (LONG_BODY, ""),
    ],
    ids=["sort", "search", "no command"],
)
def test_a_runaway_error_names_the_command_that_did_most_of_the_work(make, work, blamed):
    body = f"{WIDE}\nwhile (true) do (check tag(2),\n{work})"
    [problem] = play(make, body, budget=250_000).problems
    assert problem.message.partition("; most of the work was done by ")[2] == blamed


def test_sums_that_overflow_cost_more_and_are_never_left_unwrapped(make):
    body = "while (true) do (" + "n := n * 31 + 7, " * 50 + "passes += 1)"
    game = play(make, body, rest="global variable(2, passes)", tick_budget=100_000)
    assert [each.code for each in game.problems] == ["runaway"]
    assert 400 < game.globals["passes"] < 700
    assert -(1 << 31) <= game.globals["n"] < 1 << 31


def test_one_command_that_would_take_too_long_is_stopped_before_it_ends(make):
    body = "write gmap(5, 1)\ncheck wall collision x(0, 0, 2^30, 2^30, 2^30, 2^30), n := 1"
    game = play(make, body, budget=100_000)
    assert [(each.code, each.line) for each in game.problems] == [("runaway", 5)]
    assert game.globals["n"] == 0


def test_a_long_search_in_any_case_takes_linear_time(make):
    body = f'{LONG}, 1 $= 0, $1 + "B", 0 $+ 0, 0 $+ 0, $0 + "b!", $2 = "é"\n'
    game = play(make, body + "n := replace substring(0, 1, 2, -1, true)")
    assert (game.problems, game.globals["n"], game.strings[0]) == ([], 1, "a" * (3 << 16) + "é!")


@pytest.mark.parametrize("add", ['$0 + "abc"', "append number(0, i)", "append ascii(0, 65)"])
def test_adding_to_a_long_string_does_not_copy_it(make, add):
    loop = f"for (i, 1, 50) do ({add})"
    machine = make(f"script, a (variable(i), {loop}, wait, {LONG}, 0 $+ 0, {loop}, wait, {loop})")
    machine.start("a")
    machine.tick()
    tracemalloc.start()
    try:
        machine.tick()
        tracemalloc.reset_peak()
        machine.tick()
        now, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak - now < 1 << 16 < len(machine.strings[0])


def test_a_string_can_be_exactly_as_long_as_its_limit(make):
    body = '$0 = "a", for (i, 1, 24) do (0 $+ 0), delete char(0), $0 + "b"\n$0 + "c"'
    machine = play(make, body, kind=Machine)
    assert ([each.line for each in machine.problems], len(machine.strings[0])) == ([5], 1 << 24)


def test_a_tick_has_a_budget_and_the_scripts_that_overrun_it_are_named(make):
    body = """for (i, 1, 300) do (new script(wait, spin))
        while (true) do (wait, for (i, 1, 90) do (), n += 1)"""
    rest = "global variable(2, spun)\nscript, spin (while (true) do (spun += 1))"
    game = play(make, body, rest=rest, budget=50_000, tick_budget=100_000)
    alone, together = (each.message for each in game.problems)
    assert alone.startswith("this script was stopped: it made over 50,000")
    assert together.startswith("main:4 #4 was stopped: it did not wait, and all scripts together")
    assert (len(game.running), game.globals["n"]) == (1, 2)
    assert game.globals["spun"] < 100_000 + 300 * 300


def test_any_number_of_scripts_that_do_little_fit_in_a_tick(make):
    body = "for (i, 1, 2000) do (new script(little)), wait, for (i, 1, 9000) do (), n += 1"
    rest = "script, little (variable(i), wait, for (i, 1, 90) do (), n += 1)"
    machine = play(make, body, rest=rest, kind=Machine, tick_budget=10_000)
    assert (machine.problems, machine.globals["n"]) == ([], 2001)


def test_a_flood_of_skipped_triggers_is_looked_into_once(make, monkeypatch):
    looks = []
    monkeypatch.setattr(faults, "calls_of", lambda thread: looks.append(1) or thread.calls())
    body = "allocate timers(300), for (i, 0, 299) do (set timer(i, 0, 1, @ring))"
    game = play(make, body, rest="plotscript, ring (blocking script, wait(9))")
    assert [each.message.split(", and ")[1] for each in game.problems] == ["`ring` is 128 of them"]
    assert len(looks) == 128


def test_a_script_that_starts_itself_twice_is_stopped_early(make):
    rest = "script, split (n += 1, new script(split), new script(split))"
    machine = play(make, "split", rest=rest, kind=Machine)
    assert (machine.problems[-1].code, machine.busy) == ("runaway", False)
    assert machine.globals["n"] < 2000


@pytest.mark.parametrize(
    ("before", "keep"),
    [
        ("noop", "copy string(i, 0)"),
        ("noop", "i $+ 0"),
        ("noop", "set slice text(create text, 0)"),
        ("s := create text, set slice text(s, 0)", "clone slice(s)"),
        (
            "s := create container, set parent(create text, s), set slice text(first child(s), 0)",
            "clone slice(s)",
        ),
        ("s := create menu", "set menu item caption(add menu item(s), 0)"),
        ("noop", "set hero name(0, add hero(0))"),
        ("noop", "save in slot(i)"),
        ("noop", "resize extra(create container, 8192)"),
        ("noop", "resize extra(get zone(i), 8192)"),
        ("resize extra(get zone(1), 8192)", "save map state(255, i)"),
    ],
)
def test_text_and_extra_data_share_one_total(make, before, keep):
    game = play(make, f"{LONG}, {before}\nfor (i, 1, 20) do ({keep})", ticks=1, memory=1 << 20)
    [problem] = game.problems
    assert (problem.line, problem.message[-17:]) == (5, "over 1 MiB in all")
    assert game.run.core.faults.all[0].count in (5, 6, 7)


def test_text_boxes_cannot_queue_up_without_limit(make):
    game = play(make, "for (i, 1, 200) do (new script(show text box(1)))", 1, memory=100_000)
    assert game.problems[-1].message.endswith("over 100,000 bytes in all")
    assert 90 < len(game.engine.wants.box_turns.queue) <= 100


@pytest.mark.parametrize(
    "owner", ["create container", "get zone(1)", "create npc(0)", "add menu item(create menu)"]
)
def test_large_numbers_take_no_more_room_than_they_are_counted_as(make, owner):
    fill = "for (i, 1, 20000) do (append extra(s, 1000000 + i))"
    game = play(make, f"s := {owner}, wait, {fill}, wait, {fill}", ticks=2)
    game.restore(game.save())
    tracemalloc.start()
    try:
        game.tick()
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert game.problems == []
    assert 20000 < held < 8 * 40000


def test_what_is_freed_makes_room_and_what_is_restored_takes_it(make):
    body = f"""{LONG}, for (i, 1, 99) do (set slice text(s := create text, 0), free slice(s))
        for (i, 1, 14) do (i $= 0), wait(9)
        resize extra(create container, 20000)"""
    game, other = (play(make, body, ticks=ticks, memory=1 << 20) for ticks in (1, 0))
    other.restore(game.save())
    other.play(20)
    assert (game.problems, [each.line for each in other.problems]) == ([], [6])


RELAY = """
global variable(1, n, 2, kept, 3, last)
script, a, begin
  wait, n += 1
  if (n == 50) then (kept := current script)
  if (n == 60) then (note)
  last := new script(a)
end
script, other (while (true) do (wait(random(1, 3)), new script(wait)))
script, stop (kill script(kept, true))
script, gather (new script(a), wait for child scripts(true))
"""


@pytest.fixture
def relay(make):
    machine = make()
    machine.noted = []
    machine.command(lambda: machine.noted.append(machine.caller), "note")
    machine.load_string(RELAY)
    return machine


def test_scripts_that_each_start_the_next_leave_no_trail(relay):
    relay.start("a"), relay.start("other")
    most = 0
    for _ in range(3000):
        relay.tick()
        most = max(most, len(relay.run.scheduler.family.ancestors))
    size = len(relay.save())
    relay.play(6000)
    assert most < 150
    assert len(relay.save()) < size + 300


@pytest.mark.parametrize("by", ["a global", "the host", "the first"])
def test_an_ended_script_that_can_be_named_keeps_its_descendants(relay, by):
    gather = relay.start("gather")
    relay.play(500)
    saved = relay.save()
    if by != "the host":
        relay.restore(saved)
    assert gather.alive
    if by == "the host":
        relay.noted[0].kill(descendants=True)
    else:
        relay.globals["kept"] = relay.globals["kept"] if by == "a global" else gather.id + 1
        relay.start("stop")
    relay.play(510)
    assert (relay.busy, gather.result) == (False, 0)


def test_coroutines_that_each_start_the_next_leave_no_trail():
    def link(number):
        yield
        child = yield spawn(link(number + 1))
        kept.extend([child] * (number == 50))

    kept, runner = [], Runner()
    runner.start(link(0))
    for _ in range(2000):
        runner.tick()
    assert len(runner._scheduler.family.ancestors) < 100
    kept[0].kill(descendants=True)
    assert not runner.busy


@pytest.mark.parametrize(
    "tree",
    [
        "s := create rect, for (i, 1, 300) do (set parent(n := create rect, s), s := n, {})",
        "s := create grid(9, 9), for (i, 1, 300) do (set parent(n := create container, s), {})",
    ],
    ids=["deep", "wide"],
)
def test_a_tick_looks_at_each_slice_only_a_few_times(make, tree):
    game = play(make, "wait, " + tree.format("fill parent(n), set slice velocity(n, 1, 1)"), 2)
    game.engine.world.slices.disturbed, lines = True, count()

    def trace(*_):
        next(lines)
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        game.tick()
    finally:
        sys.settrace(before)
    assert (game.problems, len(game.engine.world.slices.moving)) == ([], 300)
    assert next(lines) < 300 * 400


@pytest.mark.parametrize(
    "work",
    [
        '$2="%d and %d", for (i, 1, 60000) do (string sprintf(1, 2, i, i))',
        "s := create container(4, 4), for (i, 1, 20000) do (slice collide(s, s))",
        f"{WIDE.replace('2000', '5000')}, for (i, 0, 4999) do (slice child(s, i))",
        f"{WIDE.replace('2000', '500')}, for (i, 1, 5000) do (lookup slice(7))",
        "append number(0, 1, 50000), for (i, 1, 50000) do (replace char(0, i, 66))",
    ],
)
def test_many_small_steps_fit_in_a_turn(make, lines, work):
    game = make(f"plotscript, main (variable(i, s), {work}, trace value(1))", Game)
    game.tick()
    assert (game.problems, lines) == ([], ["1 = 1"])
