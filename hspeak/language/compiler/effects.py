"""Works out which scripts can stop, and which variables are shared."""

from collections import defaultdict

from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Callee, Command, Effect, Local, ScriptSymbol


def analyse(
    scripts: list[ScriptSymbol], callees: dict[ScriptSymbol, set[Callee]] | None = None
) -> dict[ScriptSymbol, list[tree.NewScript]]:
    """Set `Script.effect`, `Script.commands` and `Local.shared`. Return each script's blocks.

    A script that is in `callees` shares no variable, and need not be built. The others are added.
    """
    callees = {} if callees is None else callees
    callers: defaultdict[ScriptSymbol, list[ScriptSymbol]] = defaultdict(list)
    blocks: defaultdict[ScriptSymbol, list[tree.NewScript]] = defaultdict(list)
    for script in scripts:
        if script not in callees:
            called = callees[script] = set()
            for node in tree.walk(script.body):
                if isinstance(node, tree.Call):
                    called.add(node.target)
                elif isinstance(node, tree.NewScript):
                    script.effect = max(script.effect, Effect.STOPS)
                    blocks[script].append(node)
                elif script.parent and isinstance(variable := tree.variable_of(node), Local):
                    variable.shared |= variable.script is not script
        script.commands = [each for each in callees[script] if isinstance(each, Command)]
        script.library_calls = []
        for callee in callees[script]:
            if isinstance(callee, ScriptSymbol):
                if callee.span and callee.span.source.library:
                    script.library_calls.append(callee)
                callers[callee].append(script)
            script.effect = max(script.effect, callee.effect)
    for found in blocks.values():
        _share_with_blocks(found)
    pending = [script for script in scripts if script.effect]
    while pending:
        callee = pending.pop()
        for caller in callers[callee]:
            if caller.effect < callee.effect:
                caller.effect = callee.effect
                pending.append(caller)
    return dict(blocks)


def blocks_of(script: ScriptSymbol) -> list[tree.NewScript]:
    """Its `new script` blocks, in the order that `analyse` gives them."""
    blocks = [node for node in tree.walk(script.body) if isinstance(node, tree.NewScript)]
    _share_with_blocks(blocks)
    return blocks


def _share_with_blocks(blocks: list[tree.NewScript]) -> None:
    """Mark what the blocks reach, and add the blocks inside them to the list."""
    for block in blocks:
        if block.prepared_call:
            continue
        for node in tree.walk(block.body):
            if isinstance(node, tree.NewScript):
                # Those in a `finally` were found along with it.
                blocks += [] if isinstance(block, tree.Finally) else [node]
            elif isinstance(variable := tree.variable_of(node), Local):
                variable.shared = True
