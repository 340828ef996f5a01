"""Every command says what it takes and what it does."""

import re
from pathlib import Path

import pytest

import hspeak
from compat.base.text import fold
from compat.data.things import KINDS
from hspeak.language.compiler import strings
from hspeak.language.compiler.strings import APPEND_FROM_TABLE, KEEPS, READS, SET_FROM_TABLE, WRITES
from hspeak.language.compiler.symbols import Callee, Command, Constant, ValueFunction
from hspeak.language.descriptions.kinds import CONSTANTS, Kind, kind_of_constant
from hspeak.language.descriptions.lookup import (
    description_named,
    description_of,
    entry_of,
    standard_scope,
)
from hspeak.language.descriptions.page import page
from hspeak.language.descriptions.reading import TOPICS, Use, entries
from tests.support import project_of

ROOT = Path(__file__).parents[2]
OFFERED = [
    symbol
    for name, symbol in standard_scope().items()
    if isinstance(symbol, Callee | ValueFunction) and not name.startswith(("#", "hsd:"))
]


def test_none_is_left_out():
    assert [each.spelling for each in OFFERED if not entry_of(each)] == []


def test_each_entry_is_read_and_describes_something():
    lines = [it for path in TOPICS.iterdir() for it in path.read_text("utf-8").splitlines()[2:]]
    assert len(lines) == 2 * len(entries())
    assert [it.name for it in entries().values() if not description_named(it.name)] == []


def test_each_has_the_parameters_of_its_declaration():
    def agrees(callee):
        parameters = entry_of(callee).parameters
        if any(each.repeats for each in parameters):
            return callee.defaults is None
        return callee.defaults is not None and len(callee.defaults) == len(parameters)

    assert [it.spelling for it in OFFERED if isinstance(it, Callee) and not agrees(it)] == []


def test_text_is_taken_just_where_a_string_is_described():
    for callee in (it for it in OFFERED if isinstance(it, Callee) and it.spelling[0] != "_"):
        key = callee.id if isinstance(callee, Command) else fold(callee.spelling)
        tables = strings.READS, strings.WRITES, strings.KEEPS
        for at, parameter in enumerate(entry_of(callee).parameters):
            is_listed = any(at in each.get(key, ()) for each in tables)
            assert is_listed == (parameter.kind is Kind.STRING) or parameter.repeats, (
                callee.spelling
            )


def test_help_is_one_sentence_and_names_only_what_exists():
    for entry in entries().values():
        assert re.fullmatch(r"[A-Z][^.|]+\.", entry.help), entry.name
        names = [each.name for each in entry.parameters]
        assert len(set(names)) == len(names), entry.name
        for quoted in re.findall(r"`([a-z][\w :]*\w)`", entry.help):
            assert quoted in names or standard_scope().find(fold(quoted)), entry.name


def test_a_description_has_kinds_uses_and_defaults():
    walk = description_named("Walk Hero")
    assert str(walk) == "walk hero(who: rank = me, direction = down, tiles = 1)"
    assert [each.kind for each in walk.parameters] == [Kind.RANK, Kind.DIRECTION, Kind.NUMBER]
    assert str(description_named("walk npc to x")) == "walk npc to x(who: NPC, x)"
    assert description_named("play music").parameter(0).use is Use.STARTS
    assert description_named("set tag").parameter(0)[:3] == ("tag", Kind.TAG, Use.SETS)
    assert description_named("run script by id").parameter(5).name == "argument"
    assert description_named("wait").parameter(1) is None


def test_a_script_that_takes_a_commands_name_has_no_description():
    program = project_of("script, min, a (return(a))").compile()
    assert description_of(program.scope.find("min")) is None


def test_kinds_agree_with_the_game_and_the_library():
    assert set(KINDS) <= set(Kind)
    assert all(kind_of_constant(f"{it}:x") == kind for kind, it in KINDS.items() if it)
    plain = [name for names in CONSTANTS.values() for name in names if not name.endswith(":")]
    assert all(isinstance(standard_scope().find(fold(name)), Constant) for name in plain)


def test_the_compiler_agrees_on_which_parameters_are_strings():
    for each in (it for it in OFFERED if isinstance(it, Callee) and it.defaults):
        key = each.id if isinstance(each, Command) else fold(each.spelling)
        for at, (_, kind, use, *_) in enumerate(entry_of(each).parameters):
            reads, writes, keeps = (at in it.get(key, ()) for it in (READS, WRITES, KEEPS))
            if key not in (SET_FROM_TABLE, APPEND_FROM_TABLE) and each.spelling != "_asserteq":
                assert (kind is Kind.STRING) == (reads or writes or keeps), each.spelling
                assert (kind is Kind.STRING and use is Use.SETS) == writes, each.spelling


def test_a_hosts_command_is_described_by_its_signature_and_docstring():
    machine = hspeak.Machine()

    @machine.command
    def open_door(door: Path, by: hspeak.Script | None, slowly=False, sound: str = "creak"):
        """Opens a door,
        and plays a sound.

        This is for programmers."""

    @machine.wait_command
    def ask(odds: float, choices: list[str], *rest: int, state: dict): ...

    assert machine.describe("open_door").splitlines() == [
        "open door(door: object, by: running script, slowly: flag = false, sound: text = 'creak')",
        "Opens a door, and plays a sound.",
    ]
    assert machine.describe("ask") == "ask(odds: fraction, choices: list, rest...)"
    assert machine.describe("Wait") == "wait(ticks = 1)\nWaits for a number of ticks."
    with pytest.raises(hspeak.UsageError, match="did you mean `open door`"):
        machine.describe("open dor")


def test_all_that_a_machine_offers_has_help():
    symbols = (each for name, each in hspeak.Machine().loader.library_scope().items())
    offered = [it for it in symbols if isinstance(it, Callee | ValueFunction)]
    bare = [it.spelling for it in offered if not getattr(description_of(it), "help", "")]
    assert [name for name in bare if not name.startswith(("#", "hsd:"))] == []


def test_the_page_is_up_to_date():
    assert (ROOT / "docs/commands.md").read_text(encoding="utf-8") == page()
