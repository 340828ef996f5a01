"""All that a host adds to the language: commands, constants and globals."""

import inspect
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any
from unicodedata import normalize

from compat.base.kinds import FRACTION, NUMBER, ListKind, ValueKind
from compat.base.text import fold
from compat.commands.declare import Declaration, Direct, Support
from hspeak.api.errors import UsageError
from hspeak.api.handles import Handles
from hspeak.api.objects import BELOW_HANDLES
from hspeak.api.signatures import Raw, Signature
from hspeak.api.waiting import WaitCommand, Waiter
from hspeak.language.compiler.primitives import ARRAY_FUNCTIONS
from hspeak.language.compiler.program import Library
from hspeak.language.compiler.symbols import (
    ANY_KIND,
    Constant,
    Effect,
    Global,
    HostCommand,
    Symbol,
    ValueConstant,
    ValueFunction,
    language_scope,
)
from scheduler.waits import Wait

_FIRST_ID = 20_000
#: Work. Without it, a loop that lacks a `wait` would freeze the game for many seconds.
_CALL_COST = 25
_NAME = re.compile(r"[^\W\d][\w :'?]*")


class Registry:
    def __init__(self, handles: Handles, declarations: dict[int, Declaration]) -> None:
        """It adds its commands to `declarations`."""
        self._handles = handles
        self._declarations = declarations
        self.waiters: dict[str, Waiter] = {}
        #: A compile can change its symbols, so each gets new ones.
        self._makers: dict[str, Callable[[], Symbol]] = {}
        self._hosts: set[str] = set()
        for name, primitive in ARRAY_FUNCTIONS.items():
            self._claim(name, partial(ValueFunction, name, primitive, soft=True), ours=True)

    def added_to(self, library: Library) -> Library:
        symbols = [make() for make in self._makers.values()]
        return replace(library, symbols=[*library.symbols, *symbols])

    def add_library(self, library: object, prefix: str = "", *, ours: bool = False) -> None:
        """It adds all of them or none."""
        tables: list[Any] = [self._declarations, self.waiters, self._makers, self._hosts]
        before = [table.copy() for table in tables]
        try:
            for name in dir(library):
                if name[0] != "_" and _is_command(inspect.getattr_static(library, name, None)):
                    spelling = prefix + name.replace("_", " ")
                    self.add_command(getattr(library, name), spelling, ours=ours)
        except UsageError:
            for table, contents in zip(tables, before, strict=True):
                table.clear()
                table.update(contents)
            raise

    def add_command(
        self, function: Callable[..., Any], name: str | None = None, *, ours: bool = False
    ) -> None:
        """Our own leave their names free for a host or a script to take."""
        if isinstance(function, str):
            raise UsageError("bad-signature", f"to name a command, write `name={function!r}`")
        spelling = name or getattr(function, "__name__", "").strip("_").replace("_", " ")
        if not spelling:
            raise UsageError("bad-name", f"{function!r:.60} has no name, so give it one")
        handles, instances = self._handles, self._handles.instances
        waiter = Waiter(spelling, function, handles) if isinstance(function, WaitCommand) else None
        signature = waiter.signature if waiter else Signature(function, handles, ours)
        needed = [key for key, each in signature.keywords.items() if each.default is each.empty]
        if set(needed) - ({"state"} if waiter else set()):
            problem = "cannot need keyword arguments, since a script cannot give any"
            raise UsageError("bad-signature", f"`{spelling}` {problem}")
        if _suspends(waiter.test if waiter else function):
            problem = "cannot be async or a generator: one that takes time is a wait command"
            raise UsageError("bad-signature", f"`{spelling}` {problem}")
        id = _FIRST_ID + len(self._declarations)
        fixed = spelling, id, None, signature.required, signature.takes, signature.function
        gives, asks_kinds = signature.gives, ours and ANY_KIND in signature.takes
        # Any command can stop its caller, by starting, pausing or killing a script.
        effect = Effect.WAITS if waiter or signature.waits else Effect.STOPS
        make = partial(HostCommand, *fixed, asks_kinds, effect=effect, result=gives, soft=ours)
        self._claim(spelling, make, ours)

        def finish(result: object) -> Any:
            if signature.waits and isinstance(result, Wait):
                return result
            return instances.boundary.result(result, gives, spelling)

        def call(_core: object, *arguments: Raw) -> Any:
            if waiter:
                return waiter.begin(*arguments)
            return finish(function(*signature.convert(arguments)))

        direct = None
        if not waiter and (types := signature.plain_types()) is not None:
            result = int if gives is NUMBER else float if gives is FRACTION else None
            objects = instances.objects.by_handle
            direct = Direct(function, types, objects, BELOW_HANDLES, result, finish)
        self._declarations[id] = Declaration(
            id,
            (spelling,),
            None,
            Support.MODELLED,
            call,
            True,
            True,
            cost=_CALL_COST,
            direct=direct,
        )
        if waiter:
            self.waiters[waiter.key] = waiter

    def add_constant(self, name: str, value: int | float | str) -> None:
        make = partial(Constant, name, value) if isinstance(value, int) else None
        self._claim(name, make or partial(ValueConstant, name, value))

    def add_global(self, name: str, id: int, kind: ValueKind | None) -> None:
        """With no kind it is a list, and the scripts settle what of."""
        is_open = kind is None
        given = kind or ListKind(NUMBER)
        self._claim(
            name, partial(Global, name, id, kind=given, settled=not is_open, is_list=is_open)
        )

    def _claim(self, name: str, make: Callable[[], Symbol], ours: bool = False) -> None:
        key, composed = fold(name), normalize("NFC", name)
        is_reserved = (word := language_scope().find(key)) is not None and not word.soft
        if not _NAME.fullmatch(composed) or is_reserved or key in ("begin", "end"):
            raise UsageError("bad-name", f"`{name}` cannot be a name in a script")
        if key in self._hosts:
            raise UsageError("name-taken", f"`{name}` has been declared already")
        self._makers[key] = make
        if not ours:
            self._hosts.add(key)


def _suspends(function: object) -> bool:
    tests = inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction
    return any(test(function) for test in tests)


def _is_command(member: object) -> bool:
    is_function = inspect.isfunction(member) or inspect.isbuiltin(member)
    return is_function or isinstance(member, WaitCommand | staticmethod | classmethod)
