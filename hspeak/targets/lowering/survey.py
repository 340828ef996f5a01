"""Sorts a program's scripts by what lowering must do to them."""

from functools import cached_property

from compat.base.text import fold
from compat.data.game import GameData
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Global, Script, Symbol
from hspeak.language.scripts import command_of, found_by_name, nodes_of, triggerable
from hspeak.targets.lowering import commands

#: What the library's own helpers are called. Another library need not have the same ones.
PRIVATE = "hsd:"


def is_library(symbol: Symbol) -> bool:
    return symbol.span is None or symbol.span.source.library


def command_id(node: tree.Node) -> int | None:
    return command.id if (command := command_of(node)) else None


def is_rewritten(script: Script) -> bool:
    """Whether it, or the script that it lies inside, can stop."""
    return bool(script.lineage[0].effect)


class Survey:
    def __init__(self, program: Program, data: GameData) -> None:
        self.program = program
        self.data = data
        self.own = [script for script in program.scripts if not is_library(script)]
        #: Every node of the game's own scripts.
        self.nodes = [node for script in self.own for node in nodes_of(script.body)]
        self.named = found_by_name(program, data)
        self.triggerable = triggerable(program, data)
        symbols = (
            *(program.scope.outer or program.scope).names.values(),
            *program.scope.names.values(),
        )
        self.globals = {each.id: each for each in symbols if isinstance(each, Global)}
        self.subscripts: dict[Script, list[Script]] = {}
        for script in program.scripts:
            if script.parent:
                self.subscripts.setdefault(script.parent, []).append(script)

    @property
    def first_script(self) -> Script:
        """Where to report something about the game as a whole."""
        return next((each for each in self.own if each.trigger > 0), self.own[0])

    def calls(self, *ids: int) -> list[tree.Call]:
        return [
            each for each in self.nodes if isinstance(each, tree.Call) and command_id(each) in ids
        ]

    @cached_property
    def entries(self) -> dict[Script, None]:
        """The scripts that must tell a trigger from a call."""
        stopping = (script for script in self.own if script.effect and not script.parent)
        return dict.fromkeys([*self.triggerable, *stopping])

    def must_copy(self, script: Script) -> bool:
        """Whether a lowered game cannot simply call this library script."""
        if script.effect or script in self.entries or fold(script.spelling).startswith(PRIVATE):
            return True
        reached, pending = {script}, [script]
        while pending:
            for node in tree.walk(pending.pop().body):
                if commands.is_replaced(command_id(node) or 0):
                    return True
                callee = node.target if isinstance(node, tree.Call) else None
                if isinstance(callee, Script) and callee not in reached:
                    reached.add(callee)
                    pending.append(callee)
        return False

    @property
    def asks_about_descendants(self) -> bool:
        flags = (call.arguments[-1] for call in self.calls(*commands.ABOUT_DESCENDANTS))
        return not all(isinstance(flag, tree.Number) and not flag.value for flag in flags)
