"""The things that scripts can share, and which commands touch which."""

from collections.abc import Iterator
from typing import NamedTuple

from compat.base.kinds import TEXT
from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Command, Local
from hspeak.language.scripts import usual_name


class Resource(NamedTuple):
    kind: str
    #: Its number; or the parameter that will give that; or None if it is found only in play.
    which: int | Local | None = 0


GLOBAL, STRING, TIMER, NPC, HERO, TAG = "global", "string", "timer", "NPC", "hero", "tag"
BOX, SUSPEND = "the text box", "suspend"

#: For each kind, the commands that change the one in their first argument, and those that read it.
_COMMANDS = {
    GLOBAL: ("write global", "read global"),
    TAG: ("set tag", "check tag"),
    TIMER: ("set timer, set timer args, stop timer", "read timer"),
    STRING: (
        "set string from table, append string from table, clear string, append ascii, "
        "append number, copy string, concatenate strings, delete char, replace char, trim string, "
        "replace substring, string sprintf, string to lower, string to upper, expand string, "
        "textbox line, textbox text, string from textbox, get map name, get script name, "
        "get slice text, get hero name, get item name, get enemy name, read attack name, "
        "get attack name, get attack caption, get song name, read environment",
        "trace, string length, ascii from string, string equal, insensitive string equal, "
        "search string, number from string, show string",
    ),
    NPC: (
        "walk npc, set npc position, put npc, set npc z, set npc direction, set npc frame, "
        "alter npc, change npc id, destroy npc, set npc extra, set npc moves, set npc obstructs, "
        "set npc usable, set npc ignores walls, pathfind npc to, npc chases npc, cancel npc walk",
        "wait for npc, npc x, npc y, npc z, npc pixel x, npc pixel y, npc direction, npc frame, "
        "npc is walking, npc extra, read npc, camera follows npc",
    ),
    HERO: (
        "walk hero, set hero position, put hero, set hero z, set hero direction, set hero frame, "
        "set hero speed, pathfind hero to, cancel hero walk",
        "wait for hero",
    ),
    BOX: ("show text box, advance text box", "wait for text box, current text box"),
}
TOUCHES = {
    name: (kind, writes)
    for kind, lists in _COMMANDS.items()
    for writes, names in zip((True, False), lists, strict=True)
    for name in names.split(", ")
}
#: The commands that read the string in their second argument.
_SECOND_STRINGS = frozenset(
    {"copy string", "concatenate strings", "string equal", "search string", "set slice text"}
)


def touched_by(name: str, arguments: list[tree.Node]) -> Iterator[tuple[Resource, bool]]:
    """What a command touches, and whether it changes it."""
    verb, _, flag = name.partition(" ")
    if verb in ("suspend", "resume") and "script" not in flag:
        yield Resource(f"{SUSPEND} {flag}"), True
    # Text that is given in place of a string's number is nobody else's.
    is_text = [tree.kind_of(each) is TEXT for each in arguments]
    if name in TOUCHES and not any(is_text[:1]):
        kind, writes = TOUCHES[name]
        yield Resource(kind, which(arguments[0]) if arguments and kind != BOX else 0), writes
    if name in _SECOND_STRINGS and is_text[1:2] == [False]:
        yield Resource(STRING, which(arguments[1])), False


def which(argument: tree.Node) -> int | Local | None:
    match argument:
        case tree.Number(value=value) | tree.Id(value=value):
            return value
        case tree.Read(variable=Local() as variable) if variable in variable.script.parameters:
            return variable
        case tree.Call(target=Command() as command, arguments=[first, *_]):
            # Each of these gives the string or NPC that it was given.
            passes_on = usual_name(command).endswith(("string from table", "npc reference"))
            return which(first) if passes_on else None
    return None
