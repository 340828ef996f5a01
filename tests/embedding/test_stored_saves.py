"""Saves that a release wrote carry on just as they did in that release.

If one of these fails, players' saves would be harmed. docs/saving.md says what to do.
"""

import json
import re
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from typing import Any

import pytest

import hspeak
from compat.commands.table import commands
from compat.core.waits import TESTS
from hspeak.api.objects import FIRST_HANDLE
from hspeak.api.saving.contents import classes
from hspeak.api.saving.envelope import VERSION, seal
from hspeak.api.saving.migrations import MIGRATIONS
from hspeak.language.compiler.symbols import Command, Effect
from hspeak.language.syntax.source import Source
from tests.embedding.samples import SAMPLES, SAVES, stored, stored_trace
from tests.support import project_of

VERSIONS = range(1, VERSION + 1)
STORED = [(name, at) for name, each in SAMPLES.items() for at in VERSIONS if at >= each.since]


def restored(name, data):
    sample = SAMPLES[name]()
    lost = sample.restore(data)
    assert tuple((each.message, each.line, each.column) for each in lost) == sample.lost
    return sample


def body_of(name, version):
    return json.loads(stored(name, version))["body"]


@pytest.mark.parametrize(("name", "version"), STORED)
def test_a_stored_save_carries_on_as_it_did(name, version):
    assert restored(name, stored(name, version)).carry_on() == stored_trace(name)


def stash(_: Any):
    pass


def stashing(make, name="gold"):
    """As the machine that wrote `stashed.json`, whose host kept the handles that it was given."""
    machine = make()
    machine.command(stash), machine.command(lambda: 0, "forge")
    steps = f"{name} := 5, stash(forge), stash(create array(2)), wait(9)"
    machine.load_string(f"global variable(1, {name})\nscript, main ({steps})")
    return machine, machine.restore((SAVES / "1" / "stashed.json").read_text(), frozenset)


def test_the_host_may_have_kept_any_handle_of_a_version_1_save(make):
    machine, problems = stashing(make)
    machine.restore(machine.save(min), frozenset)
    kept = [machine.lookup(FIRST_HANDLE + each) for each in range(2)]
    assert (kept, problems) == ([{"a"}, [0, 0]], [])


def test_a_global_of_a_version_1_save_can_be_renamed(make):
    machine, _ = stashing(make, "money")
    assert dict(machine.globals) == {"money": 5}


def test_each_version_has_a_migration_to_the_next():
    assert len(MIGRATIONS) == VERSION - 1


@pytest.fixture
def later_release(monkeypatch):
    """Its library scripts are written differently, and its commands are declared differently."""
    rewritten = {
        "then (wait for key)": "then (wait for key, hsd:x := 0)",
        "(menu is open(hsd:menu)) do (wait)": "(menu is open(hsd:menu) > 0) do (wait)",
        "  swap by position(": "  hsd:one += 0, swap by position(",
        "(write preference bit(0, hsd:on))": "(write preference bit(0, hsd:on <> 0))",
        # It takes the place of a command.
        "script, set battle wait mode": "script, walk npc, a, b, c = 1 (walks(a, b, c))\n\\g<0>",
    }

    def symbol(each):
        if not isinstance(each, Command):
            return each
        if each.spelling in ("close menu", "wait for hero"):
            each = replace(each, defaults=[*each.defaults, 7])
        if each.spelling == "walk npc":
            each = replace(each, spelling="walks")
        # A Python function that is marked as able to stop must give a number.
        may_stop = commands()[each.id].gives_int and not each.effect
        return replace(each, effect=Effect.STOPS) if may_stop else each

    def library(game):
        today, texts, changes = todays(game), [], 0
        for source in today.sources.texts:
            text = source.text
            for old, new in rewritten.items():
                text, count = re.subn(re.escape(old), new, text)
                changes += count
            texts.append(Source(source.name, text, library=True))
        assert changes == len(rewritten)
        sources = replace(today.sources, texts=texts)
        return replace(today, sources=sources, symbols=list(map(symbol, today.symbols)))

    todays = hspeak.Game._library
    monkeypatch.setattr(hspeak.Game, "_library", library)


@pytest.mark.usefixtures("later_release")
@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("name", ["village", "legacy-village", "unstarted"])
def test_changes_to_the_library_lose_nothing_however_often_it_is_saved_again(name, version):
    again = restored(name, stored(name, version)).machine.save()
    assert restored(name, again).carry_on() == stored_trace(name)


def test_a_field_that_a_save_lacks_has_its_default():
    body = body_of("village", VERSION)

    def leave_out(kind, name):
        column = body["fields"][kind].index(name)
        del body["fields"][kind][column]
        for contents in (contents for each, contents in body["objects"] if each == kind):
            del contents[column]
        return seal(body, "Game")

    leave_out("Npc", "extra")
    assert restored("village", leave_out("Npc", "z")).carry_on() == stored_trace("village")
    with pytest.raises(hspeak.SaveError, match="`want` is missing"):
        SAMPLES["village"]().restore(leave_out("Served", "want"))


@pytest.mark.parametrize("spoilt", ["triggers", "milliseconds"])
def test_a_game_that_lacks_a_part_is_refused_and_changes_nothing(spoilt):
    game = restored("village", stored("village", VERSION)).machine
    good = game.save()
    body = json.loads(good.replace(f'"{spoilt}",', '"other",'))["body"]
    with pytest.raises(hspeak.SaveError, match=spoilt):
        game.restore(seal(body, "Game"))
    assert game.save() == good


# The stored saves leave nothing out


def kinds_in(bodies):
    text = json.dumps(bodies)
    return {*re.findall(r'[\[{]"(\w+)"[,:] ', text)}, {*re.findall(r'{"test": "(.*?)"}', text)}


def test_version_1_s_saves_hold_all_that_its_release_could_save():
    bodies = [body_of(name, 1) for name, version in STORED if version == 1]
    names, (kinds, waits) = json.loads((SAVES / "1" / "names.json").read_text()), kinds_in(bodies)
    waiting = {
        body["routines"][routine["routine"]][0]
        for body in bodies
        for _, _, frames, _ in body["threads"]
        for routine, block, *_ in frames
        if block
    }
    assert set(names["classes"]) <= kinds
    assert set(names["waits"]) == waits
    assert set(names["library scripts"]) <= waiting


def test_this_version_s_saves_hold_all_that_can_be_saved():
    bodies = [body_of(name, VERSION) for name in SAMPLES]
    kinds, waits = kinds_in(bodies)
    library = [each for each in project_of("").compile().scripts if each.effect]
    assert set(classes(True)) <= kinds
    # A script that waits for the first is ended in the same tick, and only tools have the second.
    assert set(TESTS) - {"the game to end", "the player to take step {}"} == waits
    assert {each.spelling.replace(" ", "") for each in library} <= {
        body["scripts"][place["script"]]["name"]
        for body in bodies
        for place in body["places"]
        if place["at"]
    }


def test_the_stored_saves_wait_at_every_call_that_waits_in_every_form_of_the_language():
    waiting, calls = set(), set()
    for body in (body_of("places", VERSION), body_of("rare-places", VERSION)):
        for place in body["places"]:
            outline = body["scripts"][place["script"]]["outline"]
            words = enumerate(outline.split())
            calls |= {(outline, at) for at, word in words if word in ("wait(", "slowly(")}
            waiting.add((outline, place["at"]))
    assert len(calls) > 35
    assert calls - waiting == set()


def attributes_of(kind):
    if issubclass(kind, Enum):
        return set(kind.__members__)
    if issubclass(kind, tuple):
        return set(kind._fields)
    if is_dataclass(kind):
        return {each.name for each in fields(kind)}
    if kind.__dictoffset__:
        return set(vars(kind()))
    return {name for each in kind.__mro__ for name in vars(each).get("__slots__", ())}


@pytest.mark.parametrize("name", classes(True))
def test_the_format_knows_every_attribute_of_a_saved_class(name):
    kind, saved, links = classes(True)[name]
    assert attributes_of(kind) == {*saved.values(), *links}
