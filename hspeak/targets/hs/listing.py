"""Describes a program's scripts as text, a node to a line."""

from collections.abc import Iterator, Sequence

from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Global, ScriptSymbol, Variable
from hspeak.language.scripts import command_of

# Deeper nodes are indented no further, or a long chain would take up its length squared.
_DEEPEST_INDENT = 60


def describe_scripts(program: Program) -> str:
    return "".join(f"{line}\n" for script in program.scripts for line in describe_script(script))


def describe_script(script: ScriptSymbol) -> Iterator[str]:
    yield f"script {script.id}: {script.spelling}"
    pending: list[tuple[int, tree.Node | str]] = [(1, node) for node in reversed(script.body)]
    while pending:
        depth, item = pending.pop()
        yield "  " * min(depth, _DEEPEST_INDENT) + (item if isinstance(item, str) else _label(item))
        if not isinstance(item, str):
            pending += [(depth + 1, part) for part in reversed(_parts(item))]


def _parts(node: tree.Node) -> Sequence[tree.Node | str]:
    match node:
        case tree.If():
            return [node.condition, "then:", *node.then, "else:", *node.otherwise]
        case tree.Case():
            return [*node.labels, "do:", *node.body]
    return tree.children(node)


def _label(node: tree.Node) -> str:
    match node:
        case tree.Number() | tree.Id() | tree.Text():
            return repr(node.value)
        case tree.Read():
            return _variable(node.variable)
        case tree.Call():
            kind = "command" if command_of(node) else "script"
            return f"{kind} {node.target.id}: {node.target.spelling}"
        case tree.Math():
            return node.op.name.lower()
        case tree.Assign():
            return f"{node.op.name.lower()} {_variable(node.variable)}"
        case tree.For():
            return f"for {_variable(node.counter)}"
    return type(node).__name__.lower()


def _variable(variable: Variable) -> str:
    if isinstance(variable, Global):
        return f"global {variable.id}"
    return f"{variable.spelling} of script {variable.script.id}"
