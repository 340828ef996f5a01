"""The numbers and records of the `.hs` format."""

import struct
from enum import IntEnum
from typing import NamedTuple

from compat.base.text import engine_text

SIGNATURE = "HamsterSpeak"
#: The HSpeak whose output ours matches, and the library that it came with.
COMPILER_VERSION, LIBRARY_VERSION = "3W ", "3U "
CONTAINER_FORMAT, SCRIPT_FORMAT = 1, 3
#: The editor takes any id below this to have been fixed by `define script`.
FIRST_AUTOMATIC_ID = 16384


class NodeKind(IntEnum):
    NUMBER = 1
    FLOW = 2
    GLOBAL = 3
    LOCAL = 4
    MATH = 5
    COMMAND = 6
    SCRIPT = 7
    #: A variable of a subscript's ancestor.
    NONLOCAL = 8


#: A node of one of these kinds has a count and children.
PARENT_KINDS = frozenset({NodeKind.FLOW, NodeKind.MATH, NodeKind.COMMAND, NodeKind.SCRIPT})


class Flow(IntEnum):
    DO = 0
    RETURN = 3
    IF = 4
    THEN = 5
    ELSE = 6
    FOR = 7
    WHILE = 10
    BREAK = 11
    CONTINUE = 12
    EXIT_SCRIPT = 13
    EXIT_RETURNING = 14
    SWITCH = 15


#: A variable's number is its slot, plus this for each level up from a subscript.
SLOTS_PER_LEVEL = 256


class Header(NamedTuple):
    """The start of a script's lump. It has grown over the years: old lumps stop short."""

    size: int
    locals: int
    parameters: int = -1
    format: int = 0
    #: In bytes from the start of the lump.
    strings_at: int = 0
    parent: int = 0
    depth: int = 0
    nonlocals: int = 0
    string_words: int = 0
    has_positions: int = 0
    #: In words from the end of the header.
    variable_names_at: int = 0
    #: The character number that the nodes' positions are relative to.
    position: int = 0


HEADER_FIELDS = "hhhhihhhiHii"
HEADER = struct.Struct(f"<{HEADER_FIELDS}")

#: A position word is a character number times this, plus the token's length.
POSITION_SCALE = 512
#: Added to the position of a node that the author did not write.
VIRTUAL = 256
LONGEST_TOKEN = 254


def encode_text(text: str) -> bytes:
    return text.encode("latin-1", "replace")


def table_entry(text: str) -> bytes:
    """A string as the tables of strings and of variable names hold it."""
    data = encode_text(engine_text(text))
    return struct.pack("<i", len(data)) + data + bytes(-len(data) % 4)


class Damage(Exception):
    """What is wrong with part of a compiled file. Whoever catches it knows which file."""
