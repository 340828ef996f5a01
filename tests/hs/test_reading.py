"""Compiled scripts in old formats, and damaged ones."""

import struct
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compat.base.text import FileError
from compat.files.lumps import pack_lumps, parse_lumps
from hspeak.targets.hs.listing import describe_scripts
from hspeak.targets.hs.reader import read_program
from hspeak.targets.hs.writer import write_program
from tests.compiler.support import compile_text, in_script, outline


def words(text, code="i"):
    numbers = [int(each) for each in text.split()]
    return struct.pack(f"<{len(numbers)}{code}", *numbers)


def script(nodes, parent=0):
    return struct.pack("<hhhhihhh", 18, 1, 0, 3, 0, parent, 0, 0) + words(nodes)


def read(main, *others, lump="1.hsz"):
    index = ("scripts.txt", b"main\r\n1\r\n1\r\ngarbage\r\n")
    data = pack_lumps([("hs", b"HamsterSpeak\3\0"), index, (lump, main), *others])
    return read_program(data, "old.hs")


# Parents come before their children, as old compilers put them.
RETURN_LOCAL = "2 0 1 4  2 3 1 8  4 0"


@pytest.mark.parametrize(
    ("lump", "data"),
    [
        ("1.hsx", words("4 1 " + RETURN_LOCAL, "h")),
        ("1.hsx", words("8 -3 1 0 " + RETURN_LOCAL, "h")),
        ("1.hsz", words("8 1 1 1", "h") + words(RETURN_LOCAL)),
        ("1.hsz", words("10 1 1 1 0", "h") + words(RETURN_LOCAL)),
        ("1.hsz", words("12 1 1 2 0 0", "h") + words(RETURN_LOCAL)),
    ],
    ids=["format 0", "negative locals", "format 1", "format 1 with strings", "format 2"],
)
def test_old_formats(lump, data):
    program = read(data, lump=lump)
    assert outline(program) == "return, local 0"
    assert (len(program.scope.find("main").parameters), program.library_version) == (1, "")


def test_a_16_bit_offset_to_the_strings():
    nodes = words("2 0 1 4  6 251 2 9 9  1 0")
    program = read(words(f"10 0 0 1 {10 + len(nodes)}", "h") + nodes + words("2") + b"Hi\0\0")
    assert program.scope.find("main").body[0].arguments[1].value == "Hi"


def test_an_unknown_command_is_named_from_the_file():
    names = words("6 0 901" + " 0" * 900 + " 1808 0 5", "h") + b"newer"
    program = read(script("2 0 2 5 8  6 900 0  6 901 0"), ("commands.bin", names))
    assert outline(program) == "command 900: newer, command 901: command 901"


def test_calls_get_the_arguments_that_today_s_commands_take():
    program = read(script("2 0 2 5 8  6 1 0  6 1 2 13 15  1 7  5 17 2 20 13  1 -1"))
    surplus = "or, and, increment local 0, 7, 0, command 1: wait, 7"
    assert outline(program) == f"command 1: wait, 1, {surplus}"


def test_a_call_to_a_missing_script_is_left_to_fail_when_it_runs():
    assert read(script("2 0 1 4  7 99 0")).scope.find("main").body[0].target.id == 176


def doubling(levels):
    sums = (f"5 6 2 {4 + 5 * at} {4 + 5 * at}" for at in range(1, levels + 1))
    return f"2 0 1 4 {' '.join(sums)} 1 1"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (script("2 0 1 0"), "node at word 0 is inside itself"),
        (script("2 0 1 4  5 19 1 8  5 19 1 4"), "node at word 4 is inside itself"),
        (script(doubling(60)), "too big to unfold"),
        (script("2 0 1 99"), "points to word 99"),
        (script("2 0 1 -2"), "points to word -2"),
        (script("2 0 2000000000"), "runs past the end"),
        (script("2 0 -1"), "runs past the end"),
        (script("2 0 1 4  9 0"), "no known kind"),
        (script("1 0"), "should be a block"),
        (script("2 0 1 4  2 4 0"), "no known shape"),
        (script("2 0 1 4  5 19 1 8  2 13 0"), "used as a value"),
        (script("2 0 1 4  5 6 0"), "no math function 6 with 0"),
        (script("2 0 1 4  8 256"), "no variable 256"),
        (script("2 0 1 4  3 50001"), "no global variable 50001"),
        (script("2 0 1 4  6 10000 0"), "no command 10000"),
        (script("2 0 1 4  6 251 2 9 9  1 0"), "no string at word 0"),
        (script("".join(f"2 0 1 {4 * at + 4} " for at in range(300)) + "2 0 0"), "nested"),
        (script("2 0 0", parent=1), "inside itself"),
        (script("2 0 0", parent=2), "script 2, which is missing"),
        (words("8 0 0 4", "h"), "format 4"),
        (b"\x20\0", "header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_named(data, cause):
    with pytest.raises(FileError, match=f"the script main in old.hs cannot be read: .*{cause}"):
        read(data)


def test_modest_sharing_is_unfolded():
    assert outline(read(script(doubling(10)))).count("add") == 1023


def test_a_source_is_not_taken_for_compiled_scripts():
    with pytest.raises(FileError, match="not a file of compiled scripts"):
        read_program(b"script, main ()", "game.hs")


BODY = 'subscript, in (x += 1), for (x, 1, 3) do (if (hp) then ($1 = "a", in)), switch (x) do ()'
SOUND = dict(parse_lumps(write_program(compile_text(in_script(BODY))), "sound.hs"))


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.sampled_from(sorted(SOUND)), st.integers(0, 400), st.binary(max_size=4), st.booleans())
def test_any_damage_gives_a_program_or_our_error(name, at, patch, truncates):
    data = SOUND[name]
    at %= len(data)
    damaged = data[:at] + patch + (b"" if truncates else data[at + len(patch) :])
    with suppress(FileError):
        program = read_program(pack_lumps((SOUND | {name: damaged}).items()), "damaged.hs")
        assert describe_scripts(program).startswith("script 32766")
