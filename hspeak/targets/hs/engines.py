"""The OHRRPGCE that scripts are written for, and the commands that it lacks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, Self

from compat.base.text import fold
from compat.commands.releases import LATEST, Release, first_release
from hspeak.language.compiler import tree
from hspeak.language.compiler.naming import MAX_ARGUMENTS
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Command, ScriptSymbol, Symbol
from hspeak.language.scripts import (
    command_of,
    is_authors,
    is_own,
    nodes_of,
    script_named_by,
    usual_name,
)
from hspeak.language.syntax.diagnostics import Diagnostic, diagnostic
from hspeak.language.syntax.source import Span

#: Fufluns gave these the negative numbers that they have in today's libraries.
_CONTROL = re.compile("(any|up|down|left|right|use|menu|flee|run|cancel)key")


class Lack(NamedTuple):
    since: Release
    #: The command or constant, and which of its arguments if it is only that which is lacking.
    name: str
    argument: int = 0


class TargetEngine(NamedTuple):
    release: Release = LATEST
    #: What its own library declares. A build from between two releases has more than the earlier.
    declared: frozenset[int] = frozenset()

    @classmethod
    def of_library(cls, symbols: Iterable[Symbol]) -> Self:
        """The engine that a `plotscr.hsd` came with. Only what that declares has a span."""
        ids = frozenset(each.id for each in symbols if isinstance(each, Command) and each.span)
        highest = max([min(Release), *ids])
        return cls(max(each for each in Release if each <= highest), ids)

    def lack_in(self, node: tree.Node) -> Lack | None:
        if isinstance(node, tree.Number) and node.value < 0 and self.release < Release.FUFLUNS:
            name = node.span.spelling
            return Lack(Release.FUFLUNS, name) if _CONTROL.fullmatch(fold(name)) else None
        command = command_of(node)
        if not command or command.id in self.declared or is_own(command):
            return None
        assert isinstance(node, tree.Call)
        for count in (0, *_given(node)):
            if (since := first_release(command.id, count)) > self.release:
                return Lack(since, usual_name(command), count)
        return None

    def may_lack(self, command: Command) -> bool:
        """Whether any call to it could be one that the engine cannot run."""
        if command.id in self.declared or is_own(command):
            return False
        return any(first_release(command.id, it) > self.release for it in range(MAX_ARGUMENTS + 1))


def _given(call: tree.Call) -> Iterator[int]:
    """Count from 1 the arguments that would be missed, as they are not at their defaults."""
    defaults = call.target.defaults or ()
    for at, argument in enumerate(call.arguments):
        if not (isinstance(argument, tree.Number) and argument.value in defaults[at : at + 1]):
            yield at + 1


class Lacks:
    """What a program needs and an engine lacks."""

    def __init__(self, program: Program, engine: TargetEngine) -> None:
        self._program, self._engine = program, engine
        self._name = "the one whose library is in use" if engine.declared else str(engine.release)
        self._may_lack = cache(engine.may_lack)
        #: The library's scripts that the engine could not run, each with its newest need.
        self.in_library: dict[ScriptSymbol, Lack] = {}
        library = [script for script in program.scripts if not is_authors(script)]
        while (found := self._newest_in_each(library)) != self.in_library:
            self.in_library = found

    def errors(self) -> list[Diagnostic]:
        """A library script is an error only where the game uses it."""
        return [
            self._error(node, lack)
            for script in filter(is_authors, self._program.scripts)
            for node in self._suspects_in(script)
            if (lack := self._lack_in(node))
        ]

    def lowering_errors(self, run_time: Sequence[ScriptSymbol], at: Span) -> list[Diagnostic]:
        """One error stands for all that the run-time part of a lowered game needs."""
        lacks = self._newest_in_each(run_time).values()
        uses_values = self._program.uses_values
        feature = "text, lists and records" if uses_values else "scripts that run side by side"
        return [
            diagnostic(
                "newer-command.lowering",
                at,
                feature=feature,
                name=it.name,
                since=it.since,
                engine=self._name,
            )
            for it in sorted(lacks)[-1:]
        ]

    def _newest_in_each(self, scripts: Sequence[ScriptSymbol]) -> dict[ScriptSymbol, Lack]:
        lacks = {
            each: [*filter(None, map(self._lack_in, self._suspects_in(each)))] for each in scripts
        }
        return {script: max(found) for script, found in lacks.items() if found}

    def _suspects_in(self, script: ScriptSymbol) -> Iterable[tree.Node]:
        """Its tree is built only if the commands that it calls leave room for doubt."""
        is_in_doubt = self.in_library or script in self._program.blocks or script.has_kinds
        is_in_doubt = is_in_doubt or self._engine.release < Release.FUFLUNS
        is_in_doubt = is_in_doubt or any(map(self._may_lack, script.commands))
        return nodes_of(script.body) if is_in_doubt else ()

    def _lack_in(self, node: tree.Node) -> Lack | None:
        if script := self._script_in(node):
            return self.in_library.get(script)
        return self._engine.lack_in(node)

    def _script_in(self, node: tree.Node) -> ScriptSymbol | None:
        if isinstance(node, tree.Call) and isinstance(node.target, ScriptSymbol):
            return node.target
        return script_named_by(self._program, node)

    def _error(self, node: tree.Node, lack: Lack) -> Diagnostic:
        what = f"`{lack.name}`"
        what = f"argument {lack.argument} of {what}" if lack.argument else what
        return diagnostic(
            "newer-command.in-library" if self._script_in(node) else "newer-command.direct",
            node.span,
            what=what,
            since=lack.since,
            engine=self._name,
            option=lack.since.name.lower(),
        )
