"""A waiting script outlasts an edit whenever its place is beyond doubt, and never otherwise."""

import json
import random
from itertools import count

import pytest

import hspeak

SCENE = """global variable(1, total)
script, scene, gold, begin
  variable(i, n)
  finally(trace("tidy"))
  n := 5
  for (i, 1, 2) do (
    trace("Helo")
    wait(9)
    new script(wait(3), n += i)
  )
  together(do(wait(2), trace("left")), do(wait(4), trace("right")))
  total := gold + n
end
"""


def edited(text, *changes):
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text


def begun(make, ticks=1, text=SCENE):
    machine = make(text)
    machine.start("scene", 100)
    for _ in range(ticks):
        machine.tick()
    return machine


def finish(machine):
    while machine.busy:
        machine.tick()
    return machine.globals["total"]


PATCH = [
    ("Helo", "Hello"),
    ("wait(9)", "wait(4)"),
    ("gold, begin", "gold, bonus = 1000, begin"),
    ("variable(i, n)", 'variable(fresh, n, i)\n  trace("before")'),
    ("n += i", "n += i + fresh"),
    ('"left"', '"port"'),
    ("gold + n", "gold + n + bonus"),
]


@pytest.mark.parametrize(
    ("ticks", "told"), [(1, "Hello port right"), (11, "port right"), (20, "port right")]
)
@pytest.mark.parametrize("way", ["restore", "move", "restore after a reload"])
def test_a_scene_goes_on_in_its_patch(make, lines, ticks, told, way):
    machine, patch = begun(make, ticks), edited(SCENE, *PATCH)
    if way == "move":
        machine.reload(patch, move_running=True)
    else:
        machine.reload(patch if way != "restore" else None)
        data, machine = machine.save(), make()
        machine.load_string(patch, "another file")
        assert machine.restore(data) == []
    lines.clear()
    # Both children find that the loop is past their pass.
    assert (finish(machine), lines) == (1110, [*told.split(), "tidy"])


def test_a_script_that_cannot_move_stays_in_its_old_code(make, lines):
    machine = begun(make, 11)
    machine.reload(edited(SCENE, ("wait(9)", "noop"), ("n += i", "n += 50")), move_running=True)
    # Its child could have moved, but for sharing its variables.
    assert finish(machine) == 110


def test_a_variable_that_has_gone_does_not_come_back_as_another(make):
    text = "global variable(1, total)\nscript, scene, a (variable(b), b := 7, new script({}))"
    first = begun(make, 1, text.format("wait(9), total := a + b"))
    second = make(text.format("wait(9), total := a"))
    third = make(text.format("wait(9), total := a + c").replace("(b)", "(b, c)"))
    assert second.restore(first.save()) == third.restore(second.save()) == []
    assert finish(third) == 100


def test_one_set_of_branches_is_not_taken_for_another(make, lines):
    one, two, three = (f'together(do(wait(3), trace("{it}")))' for it in "123")
    machine = begun(make, 5, f"script, scene, a ({one}, {two})")
    patched = make(f"script, scene, a ({two}, {three})")
    assert patched.restore(machine.save()) == []
    for _ in range(9):
        patched.tick()
    assert lines == ["1", "2", "3"]


def test_the_host_can_restart_a_lost_script(make, lines):
    text = """global variable(1, total)
        script, scene, gold (gold += 1, wait(9))
        script, other (wait(9))
        script, lamp, watts (subscript, on poke, n (wait(9)))"""
    first = begun(make, 0, text)
    first.start("other"), first.place("lamp", watts=40).send("poke", 2)
    first.tick()
    patch = ("1, wait(9)", "1, total := gold"), ("n (wait(9)", "n (trace value(watts + n)")
    second = make(edited(text, *patch, ("wait(9)", 'trace("again")')))
    problems = second.restore(first.save(), restart=lambda it: it.script != "other")
    assert {it.script: it.message.endswith("begins again") for it in problems} == {
        "scene": True,
        "other": False,
        "lamp: on poke": True,
    }
    assert (finish(second), lines) == (102, ["watts + n = 42"])


# Random edits. Each statement has a line to itself, so the line says where a script is waiting.


class Statement:
    def __init__(self, luck, numbers, depth=0):
        heads = ["wait({})", "wait({})", "wait seconds({})", "note({})", "x += {}"]
        heads += ["if (x < 999{}) then (", f"for (i{depth}, 1, 1{{}}) do (", "together(do("] * (
            depth < 2
        )
        self.head, self.number = luck.choice(heads), next(numbers)
        size = luck.randint(1, 3) * self.head.endswith("(")
        self.body = [Statement(luck, numbers, depth + 1) for _ in range(size)]

    def lines(self):
        yield self.head.format(self.number), self
        yield from lines_of(self.body)
        if self.head.endswith("("):
            yield "))" if self.head.startswith("together") else ")", None


def lines_of(body):
    return [line for each in body for line in each.lines()]


def blocks_in(body, depth=0):
    yield body, depth
    for each in body:
        yield from blocks_in(each.body, depth + 1) if each.head.endswith("(") else ()


def edit(luck, body, numbers):
    block, depth = luck.choice(list(blocks_in(body)))
    at = luck.randrange(len(block) + 1)
    if at == len(block) or (choice := luck.random()) < 0.4:
        block.insert(at, Statement(luck, numbers, depth))
    elif choice < 0.7:
        del block[at]
    else:
        block[at].number = next(numbers)


def machine_for(body):
    machine = hspeak.Machine(on_problem=id)
    machine.command(lambda number: None, "note")
    text = "\n".join(text for text, _ in lines_of(body))
    machine.load_string(f"script, main (variable(x, i0, i1)\n{text}\n)")
    return machine


def waiting_in(machine, body):
    """The innermost statement, and its text."""
    places = json.loads(machine.save())["body"]["places"]
    return lines_of(body)[max(each["source"][1] for each in places) - 2][::-1] if places else None


def patched(seed, edits, numbers):
    """Where a script was waiting, where it is after some edits, and the lines before and after."""
    luck = random.Random(seed)
    body = [Statement(luck, numbers) for _ in range(luck.randint(2, 6))]
    (first := machine_for(body)).start("main")
    for _ in range(luck.randint(1, 25)):
        first.update(1)
    was, before = waiting_in(first, body), [text for text, _ in lines_of(body)]
    for _ in range(edits):
        edit(luck, body, numbers)
    second = machine_for(body)
    is_lost = bool(second.restore(first.save()))
    return was, None if is_lost else waiting_in(second, body), before, lines_of(body)


def test_after_one_edit_among_lines_that_repeat_no_script_is_at_a_wrong_place():
    carried_on = 0
    for seed in range(100):
        numbers = iter(lambda luck=random.Random(seed): luck.randint(1, 2), None)  # noqa: B008
        was, now, _, _ = patched(seed, 1, numbers)
        if was and now:
            assert now[0] is was[0], seed
            carried_on += 1
    assert carried_on > 25


def test_after_one_edit_a_script_carries_on_unless_its_line_has_gone():
    for seed in range(100):
        was, now, _, after = patched(seed, 1, count(1))
        is_there = was and any(each is was[0] for _, each in after)
        assert (now and now[0]) is (was[0] if is_there else None), seed


def test_after_many_edits_a_script_is_at_its_own_line_or_one_that_took_its_place():
    for seed in range(100):
        was, now, before, after = patched(seed, 4, count(1))
        if was and now and now[0] is not was[0]:
            # Nothing could tell this from an edit of that line.
            assert was[1] not in dict(after) and now[1] not in before, seed
