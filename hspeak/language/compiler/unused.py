"""Warns of variables that nothing reads or sets, when asked to."""

from hspeak.language.compiler import tree
from hspeak.language.compiler.declarations import Layer
from hspeak.language.compiler.symbols import Global, Script, Variable
from hspeak.language.syntax.diagnostics import Report


def check_unused(game: Layer, blocks: dict[Script, list[tree.NewScript]], report: Report) -> None:
    scripts = [outline.script for outline in game.outlines]
    bodies = [script.body for script in scripts]
    bodies += [block.body for found in blocks.values() for block in found]
    nodes = [node for body in bodies for node in tree.walk(body)]
    used = {tree.variable_of(node) for node in nodes}
    referred_to = {node.value for node in nodes if isinstance(node, tree.Id)}
    variables: list[Variable] = [
        symbol
        for symbol in game.scope.names.values()
        if isinstance(symbol, Global) and symbol.id not in referred_to
    ]
    variables += [local for script in scripts for local in script.locals]
    for variable in variables:
        if variable not in used and variable.span:
            report.tell("unused", variable.span, name=variable.spelling)
