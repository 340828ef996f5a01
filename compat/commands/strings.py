"""The numbered strings. Each character is one of the engine's bytes."""

import re
import sys
from collections.abc import Callable

from compat.base.arithmetic import clamp
from compat.base.errors import ScriptError, in_range
from compat.base.strings import MAX_STRING_LENGTH, check_length, parse_number
from compat.commands.declare import Inline, command
from compat.core.meter import BYTES_IN_A_PASS, size_of
from compat.core.state import STRINGS, Core

#: No string of up to this length is worth counting, whether as work or as memory.
_SHORT = 1000
_STRETCH = 1024
# Adding to a string in line copies it, which is quicker than a call only if it is short. A long
# one must not be left in `u`, or the call would have to copy it too.
_IS_SHORT = f"(len(u := S[{{0:index}}]) < {_SHORT} or (u := 0))"
_FORMAT_CODE = re.compile(r"%(.?)", re.DOTALL)
#: How many characters can be looked at in one pass of a loop, and how many matched by a pattern.
_SCANNED, _MATCHED = 16, 4
_CODE_COST = 30


def _copying(text: str) -> int:
    """It is quicker while it fits in the processor's cache."""
    return len(text) // (BYTES_IN_A_PASS if len(text) > 1 << 17 else 2 * BYTES_IN_A_PASS)


def peek_string(core: Core, id: int | str) -> str:
    """For a command that takes no longer if the string is long. Text stands for itself."""
    return id if isinstance(id, str) else core.strings[in_range(id, 0, STRINGS - 1, "string")]


def get_string(core: Core, id: int | str, in_a_pass: int = 0) -> str:
    """For a command that copies it, or gets through so many characters in one pass of a loop."""
    string = id if isinstance(id, str) else core.strings[in_range(id, 0, STRINGS - 1, "string")]
    if len(string) > (in_a_pass or _SHORT):
        core.meter.pay(len(string) // in_a_pass if in_a_pass else _copying(string))
    return string


def string_to_keep(core: Core, id: int, instead_of: str) -> str:
    string = get_string(core, id)
    core.meter.claim(size_of(string) - size_of(instead_of))
    return string


def set_string(core: Core, id: int, text: str) -> None:
    in_range(id, 0, STRINGS - 1, "string")
    if len(text) > _SHORT:
        check_length(len(text))
        core.meter.pay(_copying(text))
        core.meter.claim(size_of(text) - size_of(core.strings[id]))
    core.strings[id] = text


def append_text(core: Core, id: int, text: str) -> int:
    """Return the new length."""
    string = core.strings[id] if 0 <= id < STRINGS else peek_string(core, id)
    length = len(string) + len(text)
    # Room is made a stretch at a time, since that takes longer than adding a few characters.
    if length > _SHORT and (-length // _STRETCH != -len(string) // _STRETCH or not text.isascii()):
        check_length(length)
        size = length if string.isascii() and text.isascii() else 4 * length
        core.meter.claim(size - size_of(string) + size // length * _STRETCH * text.isascii())
    # With no other reference to it, CPython grows a string in place instead of copying it.
    core.strings[id] = ""
    string += text
    core.strings[id] = string
    return length


def _recased(text: str, change: Callable[[bytes], bytes] = bytes.lower) -> str:
    """Only the letters of ASCII have a case. This is many times quicker than `translate`."""
    return change(text.encode(errors="surrogatepass")).decode(errors="surrogatepass")


@command(251, inline=Inline("{0}", "S[{0:index}] = {1:text}"))
def set_string_from_table(core: Core, id: int, text: str) -> int:
    set_string(core, id, f"{text}")
    return id


@command(252, inline=Inline("{0}", "S[{0}] = u + {1:text}", _IS_SHORT), cost=10)
def append_string_from_table(core: Core, id: int, text: str) -> int:
    append_text(core, id, f"{text}")
    return id


@command(211)
def clear_string(core: Core, id: int) -> None:
    set_string(core, id, "")


@command(212, cost=6)
def append_ascii(core: Core, id: int, code: int) -> int:
    peek_string(core, id)
    return append_text(core, id, chr(code)) if 0 <= code <= core.last_character else 0


@command(
    213, inline=Inline("len(u)", "S[{0}] = u = f'{{u}}{{{1}}}'", "not {2} and " + _IS_SHORT), cost=8
)
def append_number(core: Core, id: int, number: int, width: int = 0, zeros: int = 0) -> int:
    check_length(abs(width))
    text = str(number)
    if width < 0:
        return append_text(core, id, text.ljust(-width))
    return append_text(core, id, text.zfill(width) if zeros else text.rjust(width))


@command(214)
def copy_string(core: Core, id: int, source: int) -> None:
    set_string(core, id, get_string(core, source))


@command(215, cost=6)
def concatenate_strings(core: Core, id: int, source: int) -> int:
    return append_text(core, id, get_string(core, source))


@command(216, inline=Inline("len(S[{0:index}])", within=(0, MAX_STRING_LENGTH)))
def string_length(core: Core, id: int) -> int:
    return len(peek_string(core, id))


@command(217)
def delete_char(core: Core, id: int, position: int = 1) -> None:
    _splice(core, id, position, "")


@command(218)
def replace_char(core: Core, id: int, position: int = 1, code: int = 0) -> None:
    peek_string(core, id)
    if 0 <= code <= core.last_character:
        _splice(core, id, position, chr(code))


def _splice(core: Core, id: int, position: int, replacement: str) -> None:
    text = peek_string(core, id)
    if 1 <= position <= len(text):
        set_string(core, id, text[: position - 1] + replacement + text[position:])


@command(219, inline=Inline("ord(S[{0:index}][{1:position}])", within=(0, sys.maxunicode)))
def ascii_from_string(core: Core, id: int, position: int = 1) -> int:
    text = peek_string(core, id)
    return ord(text[position - 1]) if 1 <= position <= len(text) else 0


@command(229, "string equal", "string compare")
def string_equal(core: Core, first: int, second: int) -> bool:
    return get_string(core, first) == get_string(core, second)


@command(790, "insensitive string equal", "insensitive string compare")
def insensitive_string_equal(core: Core, first: int, second: int) -> bool:
    return _recased(get_string(core, first, _SCANNED)) == _recased(
        get_string(core, second, _SCANNED)
    )


@command(791)
def string_to_lower(core: Core, id: int) -> None:
    set_string(core, id, _recased(get_string(core, id, _SCANNED)))


@command(792)
def string_to_upper(core: Core, id: int) -> None:
    set_string(core, id, _recased(get_string(core, id, _SCANNED), bytes.upper))


def pay_for_search(core: Core, text: str, sought: str) -> None:
    """CPython's search is linear only beyond these two lengths."""
    core.meter.pay(len(text) // _SCANNED + min(len(text), 30_000) * min(len(sought), 100) // 256)


@command(238)
def search_string(core: Core, id: int, sought: int, start: int = 1) -> int:
    text, part = get_string(core, id), get_string(core, sought)
    pay_for_search(core, text, part)
    return text.find(part, clamp(start, 1, len(text)) - 1) + 1 if part else 0


@command(239)
def trim_string(core: Core, id: int, start: int = -1, length: int = 1) -> None:
    text = get_string(core, id, _SCANNED if start == -1 else 0)
    if start == -1:
        core.strings[id] = text.strip(" \n\t")
    else:
        rest = text[max(start, 1) - 1 :]
        core.strings[id] = rest if length < 0 else rest[:length]


@command(358)
def number_from_string(core: Core, id: int, default: int = 0) -> int:
    number = parse_number(get_string(core, id, _MATCHED))
    return default if number is None else number


@command(690, cost=25)
def replace_substring(
    core: Core, id: int = -1, old: int = -1, new: int = -1, most: int = -1, any_case: int = 0
) -> int:
    text, sought, replacement = (get_string(core, each) for each in (id, old, new))
    if not sought or not most:
        return 0
    pay_for_search(core, text, sought)
    searched, sought = (_recased(text), _recased(sought)) if any_case else (text, sought)
    count = searched.count(sought) if most < 0 else min(searched.count(sought), most)
    check_length(len(text) + count * (len(replacement) - len(sought)))
    core.meter.pay(len(text) // _SCANNED + (3 * count if any_case else count // 4))
    if any_case:
        pieces, start = [], 0
        for length in map(len, searched.split(sought, count)):
            pieces.append(text[start : start + length])
            start += length + len(sought)
        set_string(core, id, replacement.join(pieces))
    else:
        set_string(core, id, text.replace(sought, replacement, count))
    return count


@command(565)
def string_sprintf(core: Core, *arguments: int) -> int:
    id, template_id, *values = (*arguments, 0, 0)[: max(len(arguments), 2)]
    peek_string(core, id)
    template, pieces, done = get_string(core, template_id, _SCANNED), [], 0
    core.meter.pay(_CODE_COST * (1 + template.count("%")))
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
    check_length(sum(map(len, pieces)))
    set_string(core, id, "".join(pieces) + template[done:])
    return id


def _formatted(core: Core, code: str, value: int | str) -> str:
    if isinstance(value, str):
        if code != "s":
            core.complain(f"text needs `%s` in the format, not `%{code}`")
        return get_string(core, value) if code == "s" else ""
    unsigned = value & 0xFFFFFFFF
    try:
        if code == "s":
            return get_string(core, value)
        if code == "c":
            return chr(in_range(value, 0, core.last_character, "character code"))
    except ScriptError as error:
        core.complain(str(error))
    if code == "b":
        # Each whole byte has a space before it.
        return re.sub(r"(?=(?:.{8})+$)", " ", f"{unsigned:b}")
    return {"d": str(value), "x": f"{unsigned:x}", "o": f"{unsigned:o}"}.get(code, "")
