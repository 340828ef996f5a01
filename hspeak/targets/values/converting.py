"""Turns a program that has text, lists and records into one that has only numbers.

Values live in a heap in the globals. Its garbage is collected by marking and compacting: unlike
counting references, that needs nothing of a script that is cut off by a load, and leaves no gaps,
so that `hspeak run` can tell whether a game will fit.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from hspeak.language.compiler import effects, recursion, tree
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Scope, ScriptSymbol
from hspeak.language.scripts import closure, is_authors, is_blocking, nodes_of
from hspeak.targets.hs import finally_blocks
from hspeak.targets.values.bodies import Body
from hspeak.targets.values.collecting import Collecting
from hspeak.targets.values.context import Context
from hspeak.targets.values.helpers import Helpers
from hspeak.targets.values.layout import FIRST_CONSTANT, LAST_CONSTANT, owns_roots
from hspeak.targets.values.nodes import RunTimeScript
from hspeak.targets.values.opening import opening, write_taking_over
from hspeak.targets.values.roots import Roots

#: A game that only gives commands text which it has just put together needs no heap.
_WITHOUT_HEAP = {
    *("borrow string", "give string back", "return string"),
    *("set string aside", "put string back", "one then", "write own global"),
}


class Converted(NamedTuple):
    #: It calls the run-time part's scripts as `RunTimeScript`s.
    program: Program
    #: The values of the run-time part's constants that depend on the game.
    settings: dict[str, int]


def without_values(
    program: Program,
    run_time: Scope,
    triggerable: Collection[ScriptSymbol],
    killable: Collection[ScriptSymbol],
    legacy: bool,
) -> Converted:
    """`program` is left as it is. It must have passed `check_values`."""
    with recursion.unlimited():
        context = Context(program, run_time, killable)
        collecting, helpers = Collecting(context.pending, context.spare_string), Helpers(context)

        @cache
        def roots_of(script: ScriptSymbol) -> Roots:
            return Roots(context, script, collecting.in_script(script))

        def convert_pending() -> None:
            while context.pending:
                Body(context, collecting, helpers, roots_of, context.pending.popleft()).convert()

        convert_pending()
        if first := [*_first_to_use_heap(context, {*map(context.script, triggerable)})]:
            taking_over = write_taking_over(context)
            convert_pending()
            for script in first:
                script.body.insert(is_blocking(script), opening(context, taking_over, script))
    for script in context.scripts.values() if legacy else ():
        finally_blocks.write_out(script)
    settings = {
        FIRST_CONSTANT: context.range.first,
        LAST_CONSTANT: context.range.last,
        "pauses with values": context.pauses_with_values,
        "holds values": any(map(owns_roots, context.scripts.values())),
    }
    return Converted(_program(context), settings)


def _first_to_use_heap(
    context: Context, triggerable: Collection[ScriptSymbol]
) -> Iterator[ScriptSymbol]:
    """The scripts that can come to use the heap, and can be run by something other than a call."""
    callers: defaultdict[ScriptSymbol, set[ScriptSymbol]] = defaultdict(set)
    moved, pending = {*context.moved.values()}, []
    for script in context.scripts.values():
        for node in nodes_of(script.body):
            target = node.target if isinstance(node, tree.Call) else None
            if isinstance(target, ScriptSymbol) and target is not script:
                callers[target].add(script)
            is_ours = isinstance(target, RunTimeScript) and target.spelling not in _WITHOUT_HEAP
            if is_ours or tree.variable_of(node) in moved:
                pending.append(script)
    found = closure(pending, callers)
    for script in context.scripts.values():
        if script in found and not script.parent and (script in triggerable or not callers[script]):
            yield script


def _program(context: Context) -> Program:
    original, own = context.program, [*context.scripts.values()]
    blocks = {script: it for script, it in original.blocks.items() if not is_authors(script)}
    blocks |= effects.analyse(own)
    for script in own:
        if script.layout:
            script.layout += [it for it in script.locals if it.shared and it not in script.layout]
    # The library's only variants put text in a string, which is now done by their callers.
    library = [it for it in original.scripts if not (is_authors(it) or it.original)]
    return replace(
        original,
        scope=context.scope(),
        scripts=library + own,
        blocks=blocks,
        records=[],
        uses_values=False,
    )
