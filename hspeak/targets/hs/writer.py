"""Writes a program as a `.hs` file."""

import re
import struct
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from compat.base.arithmetic import HIGHEST
from compat.files.lumps import pack_lumps
from hspeak.language.compiler import recursion, tree
from hspeak.language.compiler.bodies import BodyBuilder, checked_facts
from hspeak.language.compiler.outlines import MAX_LOCALS
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Command, Global, ScriptSymbol, Variable
from hspeak.language.scripts import place_of
from hspeak.language.syntax.diagnostics import diagnostic
from hspeak.language.syntax.source import Source, Span
from hspeak.targets.hs import indexes
from hspeak.targets.hs.embedded_sources import offsets_of, write_sources
from hspeak.targets.hs.engines import Lacks, TargetEngine
from hspeak.targets.hs.finally_blocks import SCRIPT_ERROR, without_finally
from hspeak.targets.hs.layout import (
    HEADER,
    LIBRARY_VERSION,
    LONGEST_TOKEN,
    POSITION_SCALE,
    SCRIPT_FORMAT,
    SLOTS_PER_LEVEL,
    VIRTUAL,
    Flow,
    Header,
    NodeKind,
    table_entry,
)
from hspeak.targets.hs.portability import (
    failure_test,
    is_left_out,
    is_own_assertion,
    modeless_blocking,
    portable_scripts,
)

_TRACE_VALUE = Command("trace value internal", 466, None)
_LONGEST_SHARED_NODE = 7
_ASSERT = re.compile(r"a[ \t]*s[ \t]*s[ \t]*e[ \t]*r[ \t]*t", re.IGNORECASE)


def for_engine(
    program: Program, engine: TargetEngine | None = None, has_mode: bool = True
) -> Program:
    """The program as the real engine can hold it. If it cannot, the result is not `ok`.

    Unless it `has_mode`, it is in legacy mode only because nothing says otherwise.
    """
    if not program.ok:
        return program
    scripts, errors = portable_scripts(program)
    lacks = Lacks(program, engine or TargetEngine())
    scripts = [script for script in scripts if script not in lacks.in_library]
    scripts = without_finally(scripts, program.blocks)
    errors += [
        diagnostic("too-many-variables.finally", script.span, most=MAX_LOCALS)
        for script in scripts
        if script.span and len(script.locals) > MAX_LOCALS
    ]
    errors += lacks.errors() + ([] if has_mode else modeless_blocking(program))
    return replace(program, scripts=scripts, diagnostics=[*program.diagnostics, *errors])


class Encoded(NamedTuple):
    """One script. Only its header says where in the sources it is."""

    #: With its position counted from the script's name.
    header: Header
    rest: bytes
    highest_command: int


def write_program(
    program: Program, *, debug_info: bool = True, known: dict[object, Encoded] | None = None
) -> bytes:
    """`program` must be an `ok` result of `for_engine`.

    `known` has scripts by their `text_of`, from a program that had the same `meanings_in` it and
    the same `debug_info`. It is added to.
    """
    offsets = offsets_of(program.sources) if debug_info else None
    scripts, highest_command = [], 0
    with recursion.unlimited():
        for script in program.scripts:
            key = None if known is None or script in program.blocks else text_of(script)
            if key is None or known is None:
                encoded = _Encoder(script, offsets).encode()
            else:
                encoded = known[key] = known.get(key) or _Encoder(script, offsets).encode()
            position = encoded.header.position + _character(place_of(script), offsets)
            header = HEADER.pack(*encoded.header._replace(position=position))
            scripts.append((f"{script.id}.hsz", header + encoded.rest))
            highest_command = max(highest_command, encoded.highest_command)
    commands = [symbol for _, symbol in program.scope.items() if isinstance(symbol, Command)]
    library = program.library_version or LIBRARY_VERSION
    return pack_lumps(
        [
            ("hs", indexes.write_versions(library, highest_command)),
            ("scripts.txt", indexes.write_text_index(program.scripts)),
            ("scripts.bin", indexes.write_index(program.scripts)),
            ("commands.bin", indexes.write_commands(commands)),
            *scripts,
            *(write_sources(offsets) if offsets else ()),
        ]
    )


def meanings_in(program: Program) -> object:
    """All that a script's code depends on, besides its own text."""
    names = program.scope.items()
    ids = [(each.spelling, each.id) for each in program.scripts]
    operators = {name: (it.level, it.target) for name, it in program.operators.items()}
    scopes = (program.scope.outer or program.scope).items(), names
    facts = [
        [(name, checked_facts(it), getattr(it, "id", 0)) for name, it in each] for each in scopes
    ]
    return facts, ids, operators


def text_of(script: ScriptSymbol) -> object:
    """None if there is more to its code than that, as an `assert` has the number of its line."""
    builder = script.builder
    if not isinstance(builder, BodyBuilder) or script.has_kinds:
        return None
    [section, *others] = builder.outline.block.sections
    # A lowered script has the places of the source that it came from.
    is_alone = not others and section.source is place_of(script).source
    return (script.id, section.text) if is_alone and not _ASSERT.search(section.text) else None


def _character(span: Span, offsets: Mapping[Source, int] | None) -> int:
    return offsets[span.source] + span.start + 1 if offsets else 0


class _Encoder:
    """Each method that takes part of the tree writes it, children first, and gives its address.

    Run it under `recursion.unlimited`.
    """

    def __init__(self, script: ScriptSymbol, offsets: Mapping[Source, int] | None) -> None:
        """Without the sources' `offsets`, positions and variable names are left out."""
        assert script.span
        self._script, self._span = script, script.span
        self._offsets = offsets
        #: The engine reads distances from here as unsigned, so no node may lie before it.
        self._position = self._earliest = self._character(script.span)
        self._variables = {
            local: SLOTS_PER_LEVEL * level + slot
            for level, owner in enumerate(reversed(script.lineage))
            for slot, local in enumerate(owner.locals)
        }
        self._words: list[int] = []
        self._shared: dict[tuple[int, ...], int] = {}
        self._strings = bytearray()
        self.highest_command = 0

    def encode(self) -> Encoded:
        script = self._script
        body = [node for node in script.body if not is_left_out(node)]
        position = self._position_word(self._span, VIRTUAL)
        # The root alone comes before its children.
        self._words = [NodeKind.FLOW, Flow.DO, len(body), *[0] * len(body), *position]
        self._words[3 : 3 + len(body)] = self._all(body)
        if self._earliest < self._position:
            self._position, self._shared, self._strings = self._earliest, {}, bytearray()
            return self.encode()
        code = struct.pack(f"<{len(self._words)}i", *self._words)
        names = b"".join(table_entry(local.spelling) for local in script.locals if position)
        header = Header(
            size=HEADER.size,
            locals=len(script.locals),
            parameters=len(script.parameters),
            format=SCRIPT_FORMAT,
            strings_at=HEADER.size + len(code) if self._strings else 0,
            parent=script.parent.id if script.parent else 0,
            depth=len(script.lineage) - 1,
            nonlocals=len(self._variables) - len(script.locals),
            string_words=len(self._strings) // 4,
            has_positions=len(position),
            variable_names_at=(len(code) + len(self._strings)) // 4 if names else 0,
            position=self._position - self._character(self._span),
        )
        return Encoded(header, code + self._strings + names, self.highest_command)

    def _node(self, node: tree.Node) -> int:
        span = node.span
        match node:
            case tree.Number() | tree.Id():
                return self._number(node.value)
            case tree.Read(variable=Global(id=id)):
                return self._add(NodeKind.GLOBAL, id, *self._position_word(span))
            case tree.Read() if not isinstance(node.variable, Global):
                number = self._variables[node.variable]
                kind = NodeKind.LOCAL if number < SLOTS_PER_LEVEL else NodeKind.NONLOCAL
                return self._add(kind, number, *self._position_word(span))
            case tree.Call():
                return self._call(node)
            case tree.Math():
                return self._parent(NodeKind.MATH, node.op, span, self._all(node.operands))
            case tree.Assign():
                operands = [self._reference(node.variable), self._node(node.value)]
                return self._parent(NodeKind.MATH, node.op, span, operands)
            case tree.Text():
                offset = len(self._strings) // 4
                self._strings += table_entry(node.value)
                return self._number(offset)
            case tree.Do():
                return self._block(Flow.DO, span, node.body, virtual=0)
        flow, children = self._flow(node)
        return self._parent(NodeKind.FLOW, flow, span, children)

    def _flow(self, node: tree.Node) -> tuple[Flow, list[int]]:
        span = node.span
        match node:
            case tree.If():
                node = _for_the_engine(node)
                return Flow.IF, [
                    self._node(node.condition),
                    self._block(Flow.THEN, span, node.then),
                    self._block(Flow.ELSE, span, node.otherwise),
                ]
            case tree.While():
                condition = self._node(node.condition)
                return Flow.WHILE, [condition, self._block(Flow.DO, span, node.body)]
            case tree.For():
                counter = self._reference(node.counter)
                bounds = self._all([node.first, node.last, node.step])
                return Flow.FOR, [counter, *bounds, self._block(Flow.DO, span, node.body)]
            case tree.Switch():
                children = [self._node(node.subject)]
                for case in node.cases:
                    children += self._all(case.labels)
                    children.append(self._block(Flow.DO, case.span, case.body))
                return Flow.SWITCH, children
            case tree.Break():
                return Flow.BREAK, [self._node(node.levels)]
            case tree.Continue():
                return Flow.CONTINUE, [self._node(node.levels)]
            case tree.Return():
                return Flow.RETURN, [self._node(node.value)]
            case tree.Exit() if node.value:
                return Flow.EXIT_RETURNING, [self._node(node.value)]
        assert isinstance(node, tree.Exit), f"a .hs cannot hold {type(node).__name__}"
        return Flow.EXIT_SCRIPT, []

    def _call(self, call: tree.Call) -> int:
        if is_left_out(call):
            return self._number(0)
        kind = NodeKind.COMMAND if isinstance(call.target, Command) else NodeKind.SCRIPT
        if kind is NodeKind.COMMAND:
            self.highest_command = max(self.highest_command, call.target.id)
        return self._parent(kind, call.target.id, call.span, self._all(call.arguments))

    def _all(self, nodes: list[tree.Node]) -> list[int]:
        return [self._node(node) for node in nodes]

    def _block(self, flow: Flow, span: Span, body: tree.Block, virtual: int = VIRTUAL) -> int:
        children = self._all([node for node in body if not is_left_out(node)])
        return self._parent(NodeKind.FLOW, flow, span, children, virtual)

    def _reference(self, variable: Variable) -> int:
        if isinstance(variable, Global):
            return self._number(variable.id)
        return self._number(-1 - self._variables[variable])

    def _number(self, value: int) -> int:
        return self._add(NodeKind.NUMBER, value)

    def _parent(
        self, kind: NodeKind, id: int, span: Span, children: list[int], virtual: int = 0
    ) -> int:
        return self._add(kind, id, len(children), *children, *self._position_word(span, virtual))

    def _add(self, *words: int) -> int:
        address = len(self._words)
        if len(words) <= _LONGEST_SHARED_NODE:
            address = self._shared.setdefault(words, address)
        if address == len(self._words):
            self._words += words
        return address

    def _character(self, span: Span) -> int:
        return _character(span, self._offsets)

    def _position_word(self, span: Span, virtual: int = 0) -> tuple[int, ...]:
        if not self._offsets:
            return ()
        # This is `_character`, written out since every node comes here.
        within, length = span.within, span.end_offset - span.offset
        distance = self._offsets[within.source] + within.start + span.offset + 1 - self._position
        if distance < 0:
            self._earliest = min(self._earliest, self._character(span))
        word = distance * POSITION_SCALE + virtual + min(length, LONGEST_TOKEN)
        # An include inside a script can lie too far off; the script's own place stands in.
        return (word if 0 <= word <= HIGHEST else VIRTUAL,)


def _for_the_engine(node: tree.If) -> tree.If:
    """Our `assert` becomes a line in the debug log and a script error, and uses up no string."""
    call, span = node.condition, node.span
    if not (isinstance(call, tree.Call) and is_own_assertion(call)):
        return node
    text, failed = call.arguments[0], failure_test(call)
    assert isinstance(text, tree.Text) and failed
    quotation = tree.Text(span, f"{span}: assert({text.value})")
    log = tree.Call(span, _TRACE_VALUE, [quotation, tree.Number(span, 0)])
    complain = tree.Call(span, SCRIPT_ERROR, [tree.Number(span, -1)])
    return tree.If(span, failed, [log, complain, *node.then], node.otherwise)
