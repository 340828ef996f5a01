"""The source and the catalogue agree: on every code, every wording and every argument."""

import ast
import re
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

from compat.base.text import read_text
from hspeak.language.catalogue import entries, entries_of, look_up, topics
from hspeak.language.syntax.diagnostics import diagnostic
from hspeak.language.syntax.source import Source, Span

ROOT = Path(__file__).parents[2]
#: The folders whose code words diagnostics.
TELLERS = ("language", "targets/hs", "targets/lowering", "targets/values", "tools/checking")


@cache
def modules():
    paths = [path for layer in TELLERS for path in (ROOT / "hspeak" / layer).rglob("*.py")]
    return {path: ast.parse(read_text(path)) for path in paths}


@cache
def takers():
    """The names of the functions and classes whose first parameter is a `Key`."""
    found = set()
    for owner in (node for module in modules().values() for node in ast.walk(module)):
        for each in owner.body if isinstance(owner, (ast.Module, ast.ClassDef)) else ():
            if isinstance(each, ast.FunctionDef) and "key: Key" in ast.unparse(each.args):
                found.add(owner.name if each.name == "__init__" else each.name)
    return found


def uses(module):
    """Each key that is written in a call, with the call and the field that it asks for."""
    for call in (node for node in ast.walk(module) if isinstance(node, ast.Call) and node.args):
        name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
        hands_on = any(each.arg is None for each in call.keywords)
        if name in takers() and not hands_on:
            for key in keys_in(call.args[0]):
                yield key, "hint" if name == "hint_for" else "message", call


def keys_in(node):
    if isinstance(node, ast.IfExp):
        return keys_in(node.body) + keys_in(node.orelse)
    return [node.value if isinstance(node, ast.Constant) else ast.unparse(node)]


@cache
def wordings():
    """The key and the field of each message and hint."""
    return {
        (f"{code}.{name}" if name else code, field)
        for code, entry in entries().items()
        for field in ("message", "hint")
        if field in entry
        for name in (entry[field] if isinstance(entry[field], dict) else [""])
    }


def mistakes(module):
    for key, field, call in uses(module):
        if (key, field) not in wordings():
            yield f"line {call.lineno}: the catalogue has no {field} {key}"
            continue
        text = look_up(key, field) + look_up(key, "hint") + look_up(key, "fix")
        needed = {name for _, name, _, _ in Formatter().parse(text) if name is not None}
        given = {each.arg for each in call.keywords}
        if field == "message":
            needed, given = needed - {"here"}, given - {"hint"}
        if given != needed:
            yield f"line {call.lineno}: {key} takes {sorted(needed)}, not {sorted(given)}"


def test_each_use_names_a_wording_and_gives_its_arguments():
    assert [f"{path}, {each}" for path, it in modules().items() for each in mistakes(it)] == []


@pytest.mark.parametrize(
    "call",
    [
        'report.tell("stray-coma", span)',
        'report.slip("bad-switch", span)',
        'report.garble("bad-switch.no-case" if x else "bad-switch.no-cases", span)',
        'report.tell("unused", span)',
        'report.tell("missing-partner", span, partner=a, extra=b)',
        'entries.refuse("lowering-clash.prefix", span, prefix=a)',
        'hint_for("shared.meant")',
        "report.tell(code, span)",
    ],
)
def test_a_wrong_use_is_noticed(call):
    assert len(list(mistakes(ast.parse(call)))) == 1


def test_each_wording_is_used():
    used = {(key, field) for module in modules().values() for key, field, _ in uses(module)}
    own_hints = {(key, "hint") for key, field in used if field == "message"}
    assert wordings() - used - own_hints == set()


def test_each_message_has_a_severity():
    keys = [key for key, field in wordings() if field == "message"]
    assert [key for key in keys if look_up(key, "severity") not in ("error", "warning")] == []


def test_no_code_is_defined_twice():
    compiling = [topic for name, topic in topics().items() if name != "running"]
    assert sorted(code for topic in compiling for code in entries_of(topic)) == sorted(entries())


def test_the_codes_of_a_running_game_are_those_in_the_catalogue():
    givers = r'(?:\.report\(|Problem\(|complain\((?:[^()]|\([^()]*\))*,|code: str =)\s*"([a-z-]+)"'
    paths = [path for top in ("compat", "hspeak") for path in (ROOT / top).rglob("*.py")]
    used = {code for path in paths for code in re.findall(givers, read_text(path))}
    assert used == set(entries_of(topics()["running"]))


def test_an_author_s_text_is_not_a_template():
    text = "{name} {0} %s }"
    found = diagnostic("late-counter", Span(Source("a.hss", text), 0, 6), name=text, line=1)
    assert found.message.startswith(f"`{text}` is read")
    assert found.hint.endswith(f"my script({text}))`")


@pytest.mark.parametrize(("length", "shown"), [(60, "x" * 60), (61, "x" * 57 + "...")])
def test_long_text_is_cut_short(length, shown):
    span = Span(Source("a.hss", "x" * length), 0, length)
    assert diagnostic("unknown-name.nothing", span).message == f"nothing is called `{shown}`"
