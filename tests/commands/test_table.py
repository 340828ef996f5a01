"""The commands and library scripts are the engine's, and none of them can crash."""

import csv
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compat.base.resources import read_table
from compat.base.text import fold
from compat.commands.declare import ENGINE, HIDDEN_IDS, Support
from compat.commands.table import UNMODELLED, commands
from tests.support import project_of, run_body

ROOT = Path(__file__).parents[2]


def table(name):
    lines = (ROOT / "tests/data" / name).read_text().splitlines()
    return list(csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t"))


def by_name():
    return {fold(name): each for each in commands().values() for name in each.names}


def test_names_ids_and_defaults_are_the_engine_s():
    ours = {
        name: (each.id, None if each.defaults is None else ",".join(map(str, each.defaults)))
        for name, each in by_name().items()
    }
    theirs = {
        fold(row["name"]): (int(row["id"]), row["defaults"] if row["max_args"].isdigit() else None)
        for row in table("commands.tsv")
    }
    assert {name: ours.get(name) for name in theirs} == theirs


def test_whatever_three_games_call_is_modelled_or_recorded():
    declared = by_name()
    common = [fold(row["name"]) for row in table("command-usage.tsv") if int(row["games"]) >= 3]
    support = {name: declared[name].support for name in common if name in declared}
    assert len(support) > 150
    assert [name for name, each in support.items() if each is Support.UNMODELLED] == []


def test_every_library_script_is_there_with_its_defaults():
    ours = {fold(each.spelling): each.defaults for each in project_of("").compile().scripts}
    theirs = {}
    for row in table("library-scripts.tsv"):
        defaults = [int(each) for each in row["defaults"].split(",") if each]
        theirs[row["name"]] = [None] * (int(row["arguments"]) - len(defaults)) + defaults
    assert {name: ours.get(name) for name in theirs} == theirs


def test_no_modelled_command_is_also_listed_as_unmodelled():
    assert len(commands()) > 800
    assert [row for row in read_table(UNMODELLED) if int(row[0]) in ENGINE.declarations] == []


def test_every_modelled_command_is_named_by_a_test():
    files = [*ROOT.glob("tests/**/test_*.py"), *ROOT.glob("tests/**/*.hss")]
    text = "\n".join(each.read_text(encoding="utf-8") for each in files)
    # A name counts only if it is all that stands between two marks of punctuation.
    named = set(map(fold, set(re.findall(r"[\w :]+", text))))
    modelled = [each for each in commands().values() if each.support is Support.MODELLED]
    modelled = [each for each in modelled if each.id not in HIDDEN_IDS]
    assert [each.names[0] for each in modelled if named.isdisjoint(map(fold, each.names))] == []


WORLD = "maps.0.npcs.0 = { at = [1, 1], vehicle = 0 }\nvehicles.0 = {}\nboxes.1.text = 'Hi'"
HANDLES = """
variable(a, b, c, d, e, f)
a := create text, b := load hero sprite(0), c := create panel, d := get npc slice(0)
e := create menu, f := add menu item(e)
"""
ARGUMENTS = st.sampled_from([*"abcdef", *map(str, [0, 1, 2, 3, -1, -2, 255, 2**31 - 1, -(2**31)])])
# These end the run, or stop the script that is making the calls.
ENDINGS = {"game over", "reset game", "exit thread", "kill script", "pause script"}
ENDINGS |= {"exit all scripts"}


@pytest.mark.parametrize("group", range(6))
@settings(max_examples=settings().max_examples // 20)
@given(st.randoms(use_true_random=True), st.lists(ARGUMENTS, min_size=8, max_size=8))
def test_no_arguments_can_make_a_command_raise(group, random, pool):
    chosen = [
        each
        for each in commands().values()
        if each.id % 6 == group and each.function and each.names[0] not in ENDINGS
        if each.id not in HIDDEN_IDS
    ]
    calls = [
        f"new script({each.names[0]}({', '.join(random.choices(pool, k=len(each.defaults)))}))"
        for each in random.sample(chosen, len(chosen))
        if each.defaults is not None
    ]
    played = run_body(HANDLES + "\n".join(calls), WORLD, faults=True, ticks=12)
    assert [(each.calls[0].text, each.cause) for each in played.faults if each.cause] == []
