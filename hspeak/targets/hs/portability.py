"""Holds a program to what the real engine can do."""

from collections.abc import Iterable, Iterator

from compat.commands.threads import BLOCKING_SCRIPT
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import MODE_CONSTANT, Program
from hspeak.language.compiler.symbols import OPPOSITES, Op, ScriptSymbol
from hspeak.language.scripts import command_of, is_own
from hspeak.language.syntax.diagnostics import Diagnostic, diagnostic


def is_left_out(node: tree.Node) -> bool:
    """In the real engine every script blocks, so `blocking script` has nothing to do."""
    return _own_command(node) == BLOCKING_SCRIPT


def is_own_assertion(node: tree.Node) -> bool:
    """Whether it is the condition that `assert` becomes in a game with no set-up for it."""
    return (
        isinstance(node, tree.Call)
        and node.target.spelling == "_assert"
        and _own_command(node) is not None
        and failure_test(node) is not None
        and isinstance(node.arguments[0], tree.Text)
    )


def failure_test(assertion: tree.Call) -> tree.Math | None:
    """What is true when it fails."""
    match assertion.arguments:
        case [_, value]:
            return tree.Math(assertion.span, Op.NOT, [value])
        case [_, left, right, tree.Number(value=op)] if op in OPPOSITES:
            return tree.Math(assertion.span, OPPOSITES[op], [left, right])
    return None


def portable_scripts(program: Program) -> tuple[list[ScriptSymbol], list[Diagnostic]]:
    """The scripts to write, and the errors that stop it.

    A library script that needs our scheduler is an error only where the game calls it.
    """
    unportable: set[ScriptSymbol] = set()
    library = [script for script in program.scripts if script.span and script.span.source.library]

    def faults(script: ScriptSymbol) -> Iterable[tree.Node]:
        is_suspect = script in program.blocks or not unportable.isdisjoint(script.library_calls)
        return _faults(script, unportable) if is_suspect or _uses_ours(script) else ()

    while found := {each for each in library if each not in unportable and any(faults(each))}:
        unportable |= found
    scripts = [script for script in program.scripts if script not in unportable]
    errors = [
        diagnostic("not-in-engine.without-multitasking", node.span, constant=MODE_CONSTANT)
        for script in scripts
        for node in faults(script)
    ]
    return scripts, errors


def legacy_errors(program: Program, has_mode: bool) -> list[Diagnostic]:
    """All that keeps it from running with no dispatcher."""
    return portable_scripts(program)[1] + ([] if has_mode else modeless_blocking(program))


def modeless_blocking(program: Program) -> list[Diagnostic]:
    """With no mode stated, a run would take `blocking script` to mean multitasking (rule 1.2)."""
    return [
        diagnostic("not-in-engine.without-mode", node.span, constant=MODE_CONSTANT)
        for script in filter(_uses_ours, program.scripts)
        for node in tree.walk(script.body)
        if is_left_out(node)
    ]


def _uses_ours(script: ScriptSymbol) -> bool:
    """This takes no tree, which most scripts then never need."""
    return any(map(is_own, script.commands))


def _faults(script: ScriptSymbol, unportable: set[ScriptSymbol]) -> Iterator[tree.Node]:
    assertions = set()
    for node in tree.walk(script.body):
        if isinstance(node, tree.If) and is_own_assertion(node.condition):
            assertions.add(node.condition)
        elif node in assertions or is_left_out(node) or isinstance(node, tree.Finally):
            continue
        calls_unportable = isinstance(node, tree.Call) and node.target in unportable
        if calls_unportable or isinstance(node, tree.NewScript) or _own_command(node):
            yield node


def _own_command(node: tree.Node) -> int | None:
    command = command_of(node)
    return command.id if command and is_own(command) else None
