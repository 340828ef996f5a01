"""Finds the description of a command, a library script or a function of the language."""

import inspect
import re
from enum import EnumType
from functools import cache
from pathlib import Path

from compat.base.kinds import NUMBER, RecordKind, Simple
from compat.base.text import fold
from compat.commands.table import commands
from hspeak.language.compiler.program import Sources, compile_program
from hspeak.language.compiler.symbols import (
    ANY_KIND,
    Accepted,
    Callee,
    Command,
    HostCommand,
    Keyword,
    MathFunction,
    Scope,
    Symbol,
    ValueFunction,
)
from hspeak.language.descriptions.kinds import Kind
from hspeak.language.descriptions.reading import Description, Parameter, array_entries, entries
from hspeak.language.library import standard_library
from hspeak.language.syntax.files import LocalFiles

_HOST_KINDS = {"int": Kind.NUMBER, "Literal": Kind.NUMBER, "bool": Kind.FLAG}
_HOST_KINDS |= {"Script": Kind.RUNNING_SCRIPT}


def description_of(symbol: Symbol) -> Description | None:
    """There is none for an author's script, even one that takes a command's name."""
    if isinstance(symbol, HostCommand):
        return _from_python(symbol)
    found = entry_of(symbol)
    if found is None:
        return None
    parameters = found.parameters
    if isinstance(symbol, Callee) and symbol.defaults is not None:
        # A `plotscr.hsd` of another day can have fewer parameters, or more.
        named = (found.parameter(at) or Parameter("value") for at in range(len(symbol.defaults)))
        pairs = zip(named, symbol.defaults, strict=True)
        parameters = tuple(it._replace(default=default, repeats=False) for it, default in pairs)
    is_same = fold(found.name) == fold(symbol.spelling)
    return found._replace(name=found.name if is_same else symbol.spelling, parameters=parameters)


def description_named(name: str) -> Description | None:
    """From the standard library. Given a program, ask `description_of` what its scope finds."""
    symbol = standard_scope().find(fold(name))
    return description_of(symbol) if symbol else None


def entry_of(symbol: Symbol) -> Description | None:
    """Quicker than `description_of`: under its usual name, and with no defaults."""
    if isinstance(symbol, Command):
        return _by_id().get(symbol.id)
    is_built_in = isinstance(symbol, (Keyword, MathFunction, ValueFunction))
    if is_built_in or (isinstance(symbol, Callee) and symbol.span and symbol.span.source.library):
        name = fold(symbol.spelling)
        return entries().get(_usual_names().get(name, name)) or array_entries().get(name)
    return None


@cache
def standard_scope() -> Scope:
    return compile_program(Sources([], LocalFiles(Path())), standard_library()).scope


@cache
def _by_id() -> dict[int, Description | None]:
    return {id: entries().get(fold(each.names[0])) for id, each in commands().items()}


@cache
def _usual_names() -> dict[str, str]:
    """A `plotscr.hsd` has scripts for some names that are commands here."""
    return {fold(name): fold(it.names[0]) for it in commands().values() for name in it.names}


def _from_python(command: HostCommand) -> Description:
    written = inspect.signature(command.function).parameters.values()
    parameters = tuple(map(_host_parameter, written, command.takes))
    first_paragraph = (inspect.getdoc(command.function) or "").partition("\n\n")[0]
    count = sum(each.kind < each.KEYWORD_ONLY for each in written)
    return Description(command.spelling, parameters[:count], " ".join(first_paragraph.split()))


def _host_parameter(written: inspect.Parameter, takes: Accepted) -> Parameter:
    default = written.default if isinstance(written.default, int) else repr(written.default)
    return Parameter(
        written.name.strip("_").replace("_", " "),
        _host_kind(written, takes),
        default=None if written.default is written.empty else default,
        repeats=written.kind is written.VAR_POSITIONAL,
    )


def _host_kind(written: inspect.Parameter, takes: Accepted) -> Kind:
    if takes == ANY_KIND:
        return Kind.ANYTHING
    if isinstance(preferred := takes[0], Simple) and preferred is not NUMBER:
        return Kind(preferred.value)
    if preferred is not NUMBER:
        return Kind.RECORD if preferred is RecordKind else Kind.LIST
    hint = type(written.default) if written.annotation is written.empty else written.annotation
    # It may be a class, a union, or the text of either.
    names = re.findall(r"\w+", hint.__name__ if isinstance(hint, type) else str(hint))
    found = (_HOST_KINDS[each] for each in names if each in _HOST_KINDS)
    is_number = written.annotation is written.empty or isinstance(hint, EnumType)
    return next(found, Kind.NUMBER if is_number else Kind.OBJECT)
