"""Short scripts for the rules' tests, and a short form of what they trace.

In a script, `"word"` by itself traces the word, and `say(value)` traces a number. What a run
traced is then written by tick: `0: child parent | 2: late`.
"""

import re
from itertools import groupby
from operator import itemgetter

import pytest

from hspeak.language.compiler.program import compile_program
from tests.compiler.support import LIBRARY
from tests.support import project_of, run_compiled

both_modes = pytest.mark.parametrize("legacy", [False, True], ids=["threads", "legacy"])

_HELPERS = """
global variable(1, g, 2, h)
script, say, value (clear string(255), append number(255, value), trace(255))
script, soon, id, timer = 0 (set timer(timer, 0, 1, id))
"""
#: Two maps with a door each way, two NPCs on each, and four boxes that say nothing.
VILLAGE = """
[maps.0]
doors.0 = { at = [9, 9], to = { map = 1, door = 0 } }
npcs.0 = { at = [0, 5] }
npcs.1 = { at = [0, 7], box = 4 }
[maps.1]
doors.0 = { at = [8, 8], to = { map = 0, door = 0 } }
npcs.0 = { at = [0, 5] }
[boxes]
1 = {}
2 = {}
3 = {}
4 = {}
"""


def play(body, toml=None, *, rest="", data=None, **options):
    """Run `body` as `main`. `soon(@script)` has a timer trigger a script in the next tick."""
    project = project_of(source_of(body, rest), toml)
    if data:
        data(project.data)
    # The library's scripts take most of a test's time to compile, and few tests call one.
    program = compile_program(project.sources, LIBRARY)
    return run_compiled(project.data, program if program.ok else project.compile(), **options)


def story(body, toml=None, **options):
    return by_tick(play(body, toml, **options).timed)


def stories(cases):
    return pytest.mark.parametrize(("body", "expected"), cases)


def by_tick(timed):
    ticks = groupby(timed, itemgetter(0))
    return " | ".join(f"{tick}: {' '.join(str(it) for _, it in each)}" for tick, each in ticks)


def happened(run, kind, detail):
    """One detail of each event of a kind, by tick."""
    return by_tick(
        (event.tick, event.details[detail]) for event in run.events if event.kind == kind
    )


def messages(run):
    return [fault.message for fault in run.faults]


def source_of(body, rest=""):
    source = f"plotscript, main, begin\n{body}\nend\n{rest}"
    return re.sub(r'(?<!=)("[\w-]+")', r"trace($255=\1)", source) + _HELPERS
