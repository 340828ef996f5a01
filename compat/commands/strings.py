"""The numbered strings. Each character is one of the engine's bytes."""

import re
import sys

from compat.base.arithmetic import clamp
from compat.base.errors import ScriptError, in_range
from compat.commands.declare import Inline, command
from compat.core.state import STRINGS, Core
from compat.world.text_codes import MAX_STRING_LENGTH, check_length, parse_number

# Adding to a string in line copies it, which is quicker than a call only if it is short.
_IS_SHORT = "len(u := S[{0:index}]) < 1000"
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_LOWER = str.maketrans(_LETTERS.upper(), _LETTERS)
_UPPER = str.maketrans(_LETTERS, _LETTERS.upper())
_FORMAT_CODE = re.compile(r"%(.?)", re.DOTALL)


def get_string(core: Core, id: int) -> str:
    string = core.strings[in_range(id, 0, STRINGS - 1, "string")]
    core.charge_for(len(string))
    return string


def set_string(core: Core, id: int, text: str) -> None:
    check_length(len(text))
    core.charge_for(len(text))
    core.strings[in_range(id, 0, STRINGS - 1, "string")] = text


def append_text(core: Core, id: int, text: str) -> int:
    """Return the new length."""
    string = core.strings[in_range(id, 0, STRINGS - 1, "string")]
    check_length(len(string) + len(text))
    core.charge_for(len(text))
    # With no other reference to it, CPython grows a string in place instead of copying it.
    core.strings[id] = ""
    string += text
    core.strings[id] = string
    return len(string)


@command(251, inline=Inline("{0}", "S[{0:index}] = {1:text}"))
def set_string_from_table(core: Core, id: int, text: str) -> int:
    set_string(core, id, f"{text}")
    return id


@command(252, inline=Inline("{0}", "S[{0}] = u + {1:text}", _IS_SHORT))
def append_string_from_table(core: Core, id: int, text: str) -> int:
    append_text(core, id, f"{text}")
    return id


@command(211)
def clear_string(core: Core, id: int) -> None:
    set_string(core, id, "")


@command(212)
def append_ascii(core: Core, id: int, code: int) -> int:
    get_string(core, id)
    return append_text(core, id, chr(code)) if 0 <= code <= 255 else 0


@command(213, inline=Inline("len(u)", "S[{0}] = u = f'{{u}}{{{1}}}'", "not {2} and " + _IS_SHORT))
def append_number(core: Core, id: int, number: int, width: int = 0, zeros: int = 0) -> int:
    check_length(abs(width))
    text = str(number)
    if width < 0:
        return append_text(core, id, text.ljust(-width))
    return append_text(core, id, text.zfill(width) if zeros else text.rjust(width))


@command(214)
def copy_string(core: Core, id: int, source: int) -> None:
    set_string(core, id, get_string(core, source))


@command(215)
def concatenate_strings(core: Core, id: int, source: int) -> int:
    return append_text(core, id, get_string(core, source))


@command(216, inline=Inline("len(S[{0:index}])", within=(0, MAX_STRING_LENGTH)))
def string_length(core: Core, id: int) -> int:
    return len(get_string(core, id))


@command(217)
def delete_char(core: Core, id: int, position: int = 1) -> None:
    _splice(core, id, position, "")


@command(218)
def replace_char(core: Core, id: int, position: int = 1, code: int = 0) -> None:
    get_string(core, id)
    if 0 <= code <= 255:
        _splice(core, id, position, chr(code))


def _splice(core: Core, id: int, position: int, replacement: str) -> None:
    text = get_string(core, id)
    if 1 <= position <= len(text):
        core.strings[id] = text[: position - 1] + replacement + text[position:]


@command(219, inline=Inline("ord(S[{0:index}][{1:position}])", within=(0, sys.maxunicode)))
def ascii_from_string(core: Core, id: int, position: int = 1) -> int:
    text = get_string(core, id)
    return ord(text[position - 1]) if 1 <= position <= len(text) else 0


@command(229, "string equal", "string compare")
def string_equal(core: Core, first: int, second: int) -> bool:
    return get_string(core, first) == get_string(core, second)


@command(790, "insensitive string equal", "insensitive string compare")
def insensitive_string_equal(core: Core, first: int, second: int) -> bool:
    return get_string(core, first).translate(_LOWER) == get_string(core, second).translate(_LOWER)


@command(791)
def string_to_lower(core: Core, id: int) -> None:
    set_string(core, id, get_string(core, id).translate(_LOWER))


@command(792)
def string_to_upper(core: Core, id: int) -> None:
    set_string(core, id, get_string(core, id).translate(_UPPER))


@command(238)
def search_string(core: Core, id: int, sought: int, start: int = 1) -> int:
    text, part = get_string(core, id), get_string(core, sought)
    return text.find(part, clamp(start, 1, len(text)) - 1) + 1 if part else 0


@command(239)
def trim_string(core: Core, id: int, start: int = -1, length: int = 1) -> None:
    text = get_string(core, id)
    if start == -1:
        core.strings[id] = text.strip(" \n\t")
    else:
        rest = text[max(start, 1) - 1 :]
        core.strings[id] = rest if length < 0 else rest[:length]


@command(358)
def number_from_string(core: Core, id: int, default: int = 0) -> int:
    number = parse_number(get_string(core, id))
    return default if number is None else number


@command(690)
def replace_substring(
    core: Core, id: int = -1, old: int = -1, new: int = -1, most: int = -1, any_case: int = 0
) -> int:
    text, sought, replacement = (get_string(core, each) for each in (id, old, new))
    if not sought or not most:
        return 0
    flags = re.ASCII | re.IGNORECASE if any_case else re.NOFLAG
    pieces = re.split(re.escape(sought), text, maxsplit=max(most, 0), flags=flags)
    count = len(pieces) - 1
    check_length(len(text) + count * (len(replacement) - len(sought)))
    core.strings[id] = replacement.join(pieces)
    return count


@command(565)
def string_sprintf(core: Core, *arguments: int) -> int:
    id, template_id, *values = (*arguments, 0, 0)[: max(len(arguments), 2)]
    get_string(core, id)
    template, pieces, done = get_string(core, template_id), [], 0
    for match in _FORMAT_CODE.finditer(template):
        pieces.append(template[done : match.start()])
        if match[1] != "%" and not (match[1] and values):
            core.complain("the format has more `%` codes than there are values for them")
            # The engine then repeats the text since the last code.
            break
        pieces.append("%" if match[1] == "%" else _formatted(core, match[1], values.pop(0)))
        done = match.end()
    if values:
        core.complain("there are more values than the format has `%` codes for")
    set_string(core, id, "".join(pieces) + template[done:])
    return id


def _formatted(core: Core, code: str, value: int) -> str:
    unsigned = value & 0xFFFFFFFF
    try:
        if code == "s":
            return get_string(core, value)
        if code == "c":
            return chr(in_range(value, 0, 255, "character code"))
    except ScriptError as error:
        core.complain(str(error))
    if code == "b":
        # Each whole byte has a space before it.
        return re.sub(r"(?=(?:.{8})+$)", " ", f"{unsigned:b}")
    return {"d": str(value), "x": f"{unsigned:x}", "o": f"{unsigned:o}"}.get(code, "")
