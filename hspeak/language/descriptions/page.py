"""Writes docs/commands.md: `python -m hspeak.language.descriptions.page > docs/commands.md`."""

import re
from collections import Counter
from itertools import groupby

from compat.base.text import fold
from compat.commands.declare import FIRST_OWN_ID, HIDDEN_IDS, Support
from compat.commands.releases import Release, first_release
from compat.commands.table import commands
from hspeak.language.compiler.symbols import Command, ScriptSymbol, Symbol
from hspeak.language.descriptions.lookup import description_of, standard_scope
from hspeak.language.descriptions.reading import entries

_INTRODUCTION = """\
# Commands

`walk hero(who: rank = me, direction = down, tiles = 1)` has three parameters. After a colon is the
kind of thing that one takes, unless its name says so or it is a plain number. After `=` is what it
gets if you leave it out. `...` takes any number of arguments, and `→` shows the kind of the result.

Three kinds name a hero, and are easily mixed up:

- A `hero` is one of the heroes in the editor, such as `hero:Bob`.
- A `party slot` is a place in the party, from `find hero(hero:Bob)`. 0 to 3 are the active party.
- A `rank` is a place in the line that walks on the map, from `rank in caterpillar(hero:Bob)`. The
  leader's is `me`.

An `NPC` is an NPC's id on the current map, which means its first copy, or a reference to any copy.
A `string` is the number of one of the numbered strings. A `flag` is `true` or `false`.

The notes give a command's id, and the first release of the engine to have it if that is later than
Callipygous: see [choosing the engine](editor.md#choosing-the-engine). A *script* is part of the
standard library, and is built from commands. A command is modelled unless its note differs:

| Support | Commands | What a call does |
|---|---|---|
| modelled | {modelled} | What the engine does, as far as a script can tell. |
| recorded | {recorded} | It only draws, plays or asks something: it is listed, and gives 0. |
| unmodelled | {unmodelled} | It is a script error, and gives 0. `--strict` stops the run there. |

"""


def page() -> str:
    counts = Counter(each.support for each in commands().values() if each.id not in HIDDEN_IDS)
    totals = {support.value: counts[support] for support in Support}
    contents, tables = [], []
    for topic, described in groupby(entries().values(), lambda each: each.topic):
        anchor = re.sub(r"[^\w -]", "", topic).lower().replace(" ", "-")
        contents.append(f"- [{topic}](#{anchor})\n")
        tables.append(f"\n## {topic}\n\n| Command | What it does | Notes |\n|---|---|---|\n")
        tables += (_row(standard_scope().find(fold(each.name))) for each in described)
    return _INTRODUCTION.format_map(totals) + "".join(contents + tables)


def _row(symbol: Symbol | None) -> str:
    described = description_of(symbol) if symbol else None
    assert symbol and described
    result = f" → {described.result}" if described.result else ""
    return f"| `{described}`{result} | {described.help} | {', '.join(_notes(symbol))} |\n"


def _notes(symbol: Symbol) -> list[str]:
    if not isinstance(symbol, Command):
        return ["script" if isinstance(symbol, ScriptSymbol) else "built in"]
    command = commands()[symbol.id]
    is_own = command.id >= FIRST_OWN_ID
    since = first_release(0 if is_own else command.id)
    return [
        "hspeak's own" if is_own else str(command.id),
        *[since.name.capitalize()] * (since > min(Release)),
        *[command.support.value] * (command.support is not Support.MODELLED),
        *(f"also `{name}`" for name in command.names[1:]),
    ]


if __name__ == "__main__":
    print(page(), end="")
