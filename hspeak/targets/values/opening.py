"""Writes what sets up the globals in a new game, or takes them over from another build's save."""

import zlib

from compat.base.kinds import NUMBER, ListKind, RecordKind
from hspeak.language.compiler import tree
from hspeak.language.compiler.kinds.operations import literal
from hspeak.language.compiler.primitives import Primitive
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.compiler.tree import Node
from hspeak.targets.values.context import Context, add_variable


def key(*parts: object, is_number: bool = False) -> int:
    """Saved games hold these, so the way that they are worked out must never change."""
    checksum = zlib.crc32(" ".join(map(str, parts)).encode(errors="backslashreplace"))
    return (checksum >> 2 | 1) << 1 | (not is_number)


def _keys_of(record: RecordKind) -> list[int]:
    fields = record.fields.items()
    own = (key(name, it.kind, is_number=it.kind is NUMBER) for name, it in fields)
    return [key(record.name), *own]


def write_taking_over(context: Context) -> ScriptSymbol:
    """It takes the number of the build."""
    nodes = context.nodes
    span, script = nodes.span, context.new_script("take over values", nodes.span, [NUMBER])
    old, attempt = add_variable(script, "old"), add_variable(script, "attempt")
    count = len(context.moved) + len(context.keys)
    steps: tree.Block = [nodes.assign(old, nodes.call("set old globals aside", count))]
    for each, moved in context.moved.items():
        steps.append(nodes.call("take old global", old, moved.id, key(each.id, each.kind)))
    steps.append(nodes.call("forget old globals", old))
    for each, moved in context.moved.items():
        if isinstance(each.kind, ListKind):
            made = nodes.call("list or new", moved, nodes.type_of(each.kind))
            steps.append(nodes.assign(moved, made))
    for record, holder in context.keys.items():
        keys = tree.Apply(
            span, Primitive.LIST, [*map(nodes.of, _keys_of(record))], ListKind(NUMBER)
        )
        defaults = [literal(it.default, it.kind, span, wide=False) for it in record.fields.values()]
        new = tree.Apply(span, Primitive.RECORD, [*filter(None, defaults)], record)
        steps += [nodes.assign(holder, keys), nodes.call("update records", new)]
    is_done = nodes.call("has taken over", script.parameters[0], attempt)
    steps.append(nodes.when(is_done, tree.Break(span, nodes.of(1))))
    script.body = [tree.For(span, attempt, nodes.of(1), nodes.of(2), nodes.of(1), steps)]
    return script


def opening(context: Context, taking_over: ScriptSymbol, script: ScriptSymbol) -> Node:
    """The first statement of a script that may be the first to run. Write it last."""
    assert script.span
    nodes = context.at(script.span)
    held = [(each.id, str(each.kind)) for each in context.moved]
    # The literals count, since Test Game can import new scripts into a game in progress.
    build = key(held, [*map(_keys_of, context.keys)], [*context.literals])
    literals = nodes.constant("characters") + len(context.literals)
    is_new = nodes.call("open values", build, literals)
    return nodes.when(is_new, nodes.call(context.script(taking_over), build))
