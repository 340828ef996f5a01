"""The `[boxes.N]` tables."""

import textwrap
from collections.abc import Callable

from compat.data.game import ALWAYS, LINE_LENGTH, LINES, NEVER, BoxConditional, BoxData
from compat.files.toml.references import LAST_NUMBER, References
from compat.files.toml.table import Table

#: Reads the value of a conditional, given the table and key at which it stands.
_Reader = Callable[[Table, str], tuple[int, ...]]


def read_boxes(root: Table, references: References) -> list[BoxData]:
    boxes = [BoxData()]
    for number, table in root.numbered("boxes", 1, LAST_NUMBER):
        boxes += [BoxData()] * (number - len(boxes))
        references.name("box", number, table)
        boxes.append(_read_box(table, references))
    return boxes


def _read_box(table: Table, references: References) -> BoxData:
    def conditional(key: str, read: _Reader) -> BoxConditional:
        """`key = 3` always does it, and `key = { do = 3, if = "tag" }` does if the tag is on."""
        value = table.get(key)
        if not isinstance(value, dict):
            return NEVER if value is None else BoxConditional(ALWAYS, read(table, key))
        with table.within(key, value) as inner:
            inner.require("do")
            return BoxConditional(
                references.tag(inner, "if", inner.get("if", ALWAYS)), read(inner, "do")
            )

    def either(first: BoxConditional, key: str, read: _Reader) -> BoxConditional:
        second = conditional(key, read)
        if first is not NEVER and second is not NEVER:
            raise table.error(key, "cannot be in one box with the key that it is an alternative to")
        return second if first is NEVER else first

    def box(table: Table, key: str) -> tuple[int, ...]:
        return (references.one("box", table, key),)

    def script(table: Table, key: str) -> tuple[int, ...]:
        return (-references.script(table, key),)

    def number(lowest: int = 0, times: int = 1) -> _Reader:
        return lambda table, key: (table.number(key, 0, lowest, LAST_NUMBER) * times, 0, 0)

    def thing(kind: str, plus: int = 1, times: int = 1) -> _Reader:
        return lambda table, key: ((references.any_one(kind, table, key) + plus) * times, 0, 0)

    return BoxData(
        lines=_lines(table),
        choices=_choices(table, references),
        instead=either(conditional("instead", box), "instead-script", script),
        set_tags=conditional("set-tags", references.two_tags),
        menu=conditional("menu", thing("menu", plus=0)),
        money=conditional("money", number(-LAST_NUMBER)),
        battle=conditional("battle", number()),
        item=either(conditional("give-item", thing("item")), "take-item", thing("item", times=-1)),
        shop=either(conditional("shop", thing("shop")), "inn", number(times=-1)),
        heroes=either(
            conditional("add-hero", thing("hero")), "remove-hero", thing("hero", times=-1)
        ),
        saves=either(
            conditional("save", lambda table, key: (0, table.number(key, 0, 1, 1000), 0)),
            "load",
            lambda table, key: (0, 0, table.number(key, 0, 1, 1000)),
        ),
        door=conditional("door", number()),
        after=either(conditional("after", box), "after-script", script),
    )


def _lines(table: Table) -> tuple[str, ...]:
    paragraphs = table.text("text").strip().splitlines()
    lines = [line for each in paragraphs for line in textwrap.wrap(each, LINE_LENGTH) or [""]]
    if len(lines) > LINES:
        problem = f"takes {len(lines)} lines, but a box has {LINES} of {LINE_LENGTH} characters"
        raise table.error("text", f"{problem}: carry on in another, with `after`")
    return tuple(lines)


def _choices(table: Table, references: References) -> tuple[tuple[str, int], ...]:
    words, tags = table.items("choices", 2), references.two_tags(table, "choice-tags")
    if words and (len(words) != 2 or not all(isinstance(word, str) for word in words)):
        raise table.wrong("choices", words, 'two words, such as ["Yes", "No"]')
    return tuple(zip(words, tags, strict=False))
