"""A script's calls of the library, with what their descriptions say."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hspeak.language.compiler import tree
from hspeak.language.compiler.bodies import BodyBuilder
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.descriptions.lookup import entry_of
from hspeak.language.descriptions.reading import Description, Parameter
from hspeak.language.scripts import nodes_of
from hspeak.language.syntax.blocks import TopBlock


class Argument(NamedTuple):
    parameter: Parameter
    node: tree.Node

    @property
    def value(self) -> int | None:
        return self.node.value if isinstance(self.node, tree.Number) else None


class LibraryCall(NamedTuple):
    node: tree.Call
    entry: Description

    @property
    def name(self) -> str:
        """The usual one."""
        return self.entry.name

    @property
    def arguments(self) -> list[Argument]:
        """With the defaults."""
        pairs = ((self.entry.parameter(at), it) for at, it in enumerate(self.node.arguments))
        return [Argument(parameter, node) for parameter, node in pairs if parameter]

    @property
    def written(self) -> list[Argument]:
        # A default has the place of its call.
        return [each for each in self.arguments if each.node.span is not self.node.span]


def library_call(node: tree.Node) -> LibraryCall | None:
    if isinstance(node, tree.Call) and (entry := entry_of(node.target)):
        return LibraryCall(node, entry)
    return None


def library_calls(block: Sequence[tree.Node]) -> Iterator[LibraryCall]:
    return filter(None, map(library_call, nodes_of(block)))


def block_of(script: ScriptSymbol) -> TopBlock:
    """Its tokens, which a subscript shares with its parent. They are there without its body."""
    builder = script.lineage[0].builder
    assert isinstance(builder, BodyBuilder)
    return builder.outline.block
