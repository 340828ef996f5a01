"""Values on their way between a Python game and its scripts."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum
from typing import Any

import pytest

import hspeak
from hspeak import CompileError, Done, Record, UsageError
from tests.values.support import ENEMY, Host, in_main


class Mood(StrEnum):
    GLAD = "glad"


class Actor:
    pass


def played(body, *commands, rest=""):
    host = Host()
    for command in commands:
        host.command(command, "command" if len(commands) == 1 else None)
    host.load_string(in_main(body, rest))
    host.finish("main")
    return host.lines


@pytest.mark.parametrize(
    ("annotation", "result", "shown"),
    [
        (str, "雪", '"雪"'),
        (str | None, None, '""'),
        (Mood, Mood.GLAD, '"glad"'),
        (float, 2.5, "2.5"),
        (float, 2, "2.0"),
        (float, Decimal("0.25"), "0.25"),
        (int | float, 1, "1.0"),
        (list, [1, True], "[1, 1]"),
        (list[str], ("a",), '["a"]'),
        (Sequence[list[float]], [[1], []], "[[1.0], []]"),
        ("list[OnlyForTypeCheckers] | None", None, "[]"),
        (Any, 2.0, "2"),
    ],
)
def test_a_result_has_the_kind_that_it_is_annotated_with(annotation, result, shown):
    def command():
        return result

    command.__annotations__["return"] = annotation
    assert played("x := command, trace value(x)", command) == [f"x = {shown}"]


@pytest.mark.parametrize("result", ["a", 0.5, [1]])
def test_a_result_that_is_not_annotated_is_a_number(result):
    [line] = played("command, trace(0)", lambda: result)
    assert "the result of `command` is a number" in line
    assert "annotate it, as `-> str`" in line


@pytest.mark.parametrize(
    ("annotation", "argument", "given"),
    [
        (str, '"a" + 1', "a1"),
        (str, '$5 = "b"', "b"),
        (int | str, '"a" + 1', "a1"),
        (Mood, '"gl" + "ad"', Mood.GLAD),
        (float, "1 / 4.0", 0.25),
        (list[float], "[1]", [1.0]),
        (list[list[str]], '[["a"], []]', [["a"], []]),
        (list[str], "a", []),
        (list[int] | None, "none", None),
        (list, '["a"]', ["a"]),
        (Any, "[0.5]", [0.5]),
        (Record | None, "none", None),
    ],
)
def test_an_argument_arrives_as_it_is_annotated(annotation, argument, given):
    def command(it):
        seen.append(it)

    seen, command.__annotations__["it"] = [], annotation
    assert (played(f"command({argument})", command), repr(seen)) == ([], repr([given]))


def test_lists_are_copied_and_hold_the_host_s_objects():
    actors = [Actor(), Actor()]

    def cast() -> list[Actor]:
        return actors

    def drop_first(some: list[Actor]) -> bool:
        return some.pop(0) is actors[1]

    body = "a := cast, remove at(a, 0), trace value(drop first(a), length(a), length(cast))"
    assert played(body, cast, drop_first) == ["drop first(a) = 1, length(a) = 1, length(cast) = 2"]


def test_a_record_has_its_fields_as_attributes_and_is_shared():
    def heal(foe: Record) -> None:
        kept.append(foe)
        foe.max_hp += len(foe.bag)
        foe.bag.append("lost")

    kept = []
    rest = 'define record(foe, max hp = 1, bag = ["a"])'
    assert played("e := foe, command(e), trace value(e)", heal, rest=rest) == [
        'e = foe(max hp = 2, bag = ["a"])'
    ]
    assert (repr(kept[0]), dir(kept[0])) == ('foe(max hp = 2, bag = ["a"])', ["bag", "max_hp"])
    with pytest.raises(AttributeError, match="no field `mp`"):
        kept[0].mp = 1
    with pytest.raises(UsageError, match="`max hp` is a number, so it cannot hold text"):
        kept[0].max_hp = "full"


def test_a_record_can_be_handed_back_but_only_to_its_own_machine():
    source = ENEMY + "script, make (return(enemy))\nscript, hit, e (e.hp -= 1)"
    host = Host(source)
    foe = host.finish("make")
    host.finish("hit", foe)
    assert foe.hp == 9
    with pytest.raises(UsageError, match="another machine"):
        Host(source).start("hit", foe)


def test_a_wait_gives_the_kind_that_it_is_annotated_with():
    @hspeak.WaitCommand
    def ask(choices: list[str]) -> Done[str] | None:
        return Done(choices[-1])

    @hspeak.WaitCommand
    def listen() -> list[float] | None:
        return [1]

    body = 'x := ask(["a", ""]) + ask(["b"]) + listen[0], trace value(x)'
    assert played(body, ask, listen) == ['x = "b1.0"']


def test_a_result_outlasts_a_script_that_the_command_starts():
    host = Host()

    @host.command
    def name() -> str:
        host.start("other")
        return "Al"

    host.load_string("script, main (trace(name))\nscript, other (wait)")
    host.finish("main")
    assert host.lines == ["Al"]


def test_start_takes_and_gives_values_and_chooses_among_a_script_s_kinds():
    host = Host("""script, first, all (return(all[0]))
        script, uses (first([1]), first(["a"]), first([[0.5]]))
        script, greet, who = "you", times = 1.5 (return([who + times]))""")
    assert [host.finish("first", it) for it in ([7], ["b"], [[2.5]], [[1]])] == [
        7,
        "b",
        [2.5],
        [1.0],
    ]
    assert (host.finish("greet"), host.finish("greet", "Al", 2)) == (["you1.5"], ["Al2.0"])
    assert [it.default for it in host.scripts["greet"]] == ["you", 1.5]


def test_a_host_that_passes_the_wrong_kind_is_told_to_write_a_default():
    host = Host('script, greet, who (trace("Hi " + who))')
    with pytest.raises(UsageError, match='give it a default, such as `who = ""`'):
        host.start("greet", "Al")
    assert not host.running


def test_globals_hold_copies_and_use_up_no_string():
    host, bag = Host(), [1]
    for name, value in {"title": "Hi", "speed": 1.0, "bag": bag, "log": []}.items():
        host.declare_global(name, value)
    host.declare_constant("gravity", 9.5), host.declare_constant("motto", "Go")
    host.load_string("script, main (append(bag, 2))")
    host.load_string("script, more (append(log, title + motto), speed := speed * gravity)")
    host.globals["title"] += "!"
    host.finish("main"), host.finish("more")
    host.globals["bag"].clear()
    assert dict(host.globals) == {"title": "Hi!", "speed": 9.5, "bag": [1, 2], "log": ["Hi!Go"]}
    assert (bag, {host.strings[at] for at in range(256)}) == ([1], {""})
    with pytest.raises(UsageError, match="list of texts, so it cannot hold a list of numbers"):
        host.globals["log"] = [1]
    with pytest.raises(UsageError, match=r"use `globals\['title'\]`"):
        host.strings["title"]


NOTICE = """script, notice, words = "", tags = [], begin
    subscript, on write, more = "", size = 1.0 (words += more + size, append(tags, more))
    subscript, on fill, list = [""] (append(list, "filled"))
    subscript, on poke, n ()
end
"""


def test_instances_have_values_of_their_own():
    host = Host(NOTICE)
    one, other = host.place("notice", words="a"), host.place("notice", tags=["t"])
    one.send("write", "b"), host.broadcast("write", "c", 2)
    host.finish()
    other["words"] += "!"
    assert [dict(one), dict(other)] == [
        {"words": "ab1.0c2.0", "tags": ["b", "c"]},
        {"words": "c2.0!", "tags": ["t", "c"]},
    ]


def test_a_message_is_checked_against_its_handler_when_it_is_sent():
    host = Host(
        NOTICE
        + """script, main, to (variable(texts, numbers), texts := ["a"], numbers := [1]
        remove at(numbers, 0), send message(to, "fill", texts), send message(to, "write", "x", 2)
        send message(to, "fill", numbers)
        broadcast message("poke", "text")
        trace value(texts, numbers))"""
    )
    notice = host.place("notice")
    host.finish("main", notice)
    assert notice["words"] == "x2.0"
    assert host.lines == [
        "8: the message was not sent: `list` of `on fill` is a list of texts, "
        "so it cannot hold a list of numbers",
        "9: the message was not sent: `n` of `on poke` is a number, so it cannot hold text: "
        'give it a default, such as `n = ""` or `n = []`',
        'texts = ["a", "filled"], numbers = []',
    ]
    with pytest.raises(UsageError, match="`more` of `on write` is text"):
        notice.send("write", 5)


def test_an_array_is_a_list_of_numbers():
    body = """a := create array(1), append to array(a, 4), write array(a, 0, 3), resize array(a, 3)
        free array(a), trace value(a, read array(a, 1), array length(a))"""
    assert played(body) == ["a = [3, 4, 0], read array(a, 1) = 4, array length(a) = 3"]


@pytest.mark.parametrize(
    ("body", "step"),
    [
        ("a := create array(1)\nfree array(a), a := 0", "write `[]` for no array"),
        ("a := create array(1)\nif (a) then (wait)", "`length(a) > 0`"),
        ("a := create array(1)\nwrite array(a, 0, create array(1))", "`list of(count, [])`"),
        ("read array(plain, 0)", "`-> list[int]`"),
        ("a := plain\nread array(a, 0)", "`-> list[int]`"),
        ("plain(create array(1))", "annotate its parameter"),
        ("wait(ratio)", "`round(...)`"),
        ('$title = "x"', '`title := "text"`'),
        ("append number(title, 5)", "`+=`"),
    ],
)
def test_a_script_that_must_change_is_told_how(body, step):
    def ratio() -> float:
        return 0.5

    host = Host()
    host.command(ratio), host.command(lambda it=0: 0, "plain"), host.declare_global("title", "")
    with pytest.raises(CompileError) as caught:
        host.load_string(in_main(body))
    assert step in str(caught.value)


@pytest.mark.parametrize(
    "value", ["create array(50000)", "many", "list of(50000, 0), wait seconds(1)"]
)
def test_a_game_that_needs_python_is_not_held_to_the_engine_s_room(value):
    def many() -> list[int]:
        return [0] * 50000

    game = hspeak.Game()
    game.command(many)
    game.load_string(f"plotscript, main (variable(a), write global(20000, 1), a := {value})")
    game.play(3)
    assert game.problems == []
