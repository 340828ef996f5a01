"""Every command that scripts can call."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from pkgutil import walk_packages

import compat.commands
from compat.commands.constants import read_table
from compat.commands.declare import ENGINE, Declaration, Support


@cache
def commands() -> Mapping[int, Declaration]:
    for module in walk_packages(compat.commands.__path__, "compat.commands."):
        import_module(module.name)
    return {each.id: each for each in _unmodelled()} | ENGINE.declarations


def _unmodelled() -> Iterator[Declaration]:
    for id, names, listed in read_table("unmodelled.tsv"):
        numbers = [] if listed == "-" else listed.split(",")
        defaults = None if listed == "..." else tuple(map(int, numbers))
        yield Declaration(int(id), tuple(names.split(",")), defaults, Support.UNMODELLED)
