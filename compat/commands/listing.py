"""Writes docs/commands.md: `python -m compat.commands.listing > docs/commands.md`."""

from collections import Counter

from compat.commands.declare import FIRST_OWN_ID, HIDDEN_IDS, Declaration, Support
from compat.commands.releases import Release, first_release
from compat.commands.table import commands

_INTRODUCTION = """\
# Commands

This page is generated from the commands' declarations. The scripts of the standard library, such as
`walk hero to x`, are all there too, and are built from these.

| Support | Commands | What a call does |
|---|---|---|
| modelled | {modelled} | What the engine does, as far as a script can tell. |
| recorded | {recorded} | It only draws, plays or asks something: it is listed, and gives 0. |
| unmodelled | {unmodelled} | It is a script error, and gives 0. `--strict` stops the run there. |

An engine command with no release beside it is in Callipygous. See
[choosing the engine](editor.md#choosing-the-engine). Those that start with `_old` are there for
games that were compiled long ago.

| Command | Id | Defaults | Support | First release |
|---|---|---|---|---|
"""


def page() -> str:
    offered = (each for each in commands().values() if each.id not in HIDDEN_IDS)
    listed = sorted(offered, key=lambda each: each.names[0])
    counts = Counter(each.support for each in listed)
    totals = {support.value: counts[support] for support in Support}
    return _INTRODUCTION.format_map(totals) + "".join(map(_row, listed))


def _row(command: Declaration) -> str:
    names = ", ".join(f"`{name}`" for name in command.names)
    id = command.id if command.id < FIRST_OWN_ID else "hspeak's own"
    defaults = "any number" if command.defaults is None else ", ".join(map(str, command.defaults))
    since = first_release(command.id if command.id < FIRST_OWN_ID else 0)
    release = since.name.capitalize() if since > min(Release) else ""
    return f"| {names} | {id} | {defaults} | {command.support.value} | {release} |\n"


if __name__ == "__main__":
    print(page(), end="")
