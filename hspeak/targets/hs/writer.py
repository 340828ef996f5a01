"""Writes a program as a `.hs` file."""

import struct
from collections.abc import Mapping
from dataclasses import replace

from compat.base.arithmetic import HIGHEST
from compat.files.lumps import pack_lumps
from hspeak.language.compiler import recursion, tree
from hspeak.language.compiler.outlines import MAX_LOCALS
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Command, Global, ScriptSymbol, Variable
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


def write_program(program: Program, *, debug_info: bool = True) -> bytes:
    """`program` must be an `ok` result of `for_engine`."""
    offsets = offsets_of(program.sources) if debug_info else None
    scripts, highest_command = [], 0
    with recursion.unlimited():
        for script in program.scripts:
            encoder = _Encoder(script, offsets)
            scripts.append((f"{script.id}.hsz", encoder.encode()))
            highest_command = max(highest_command, encoder.highest_command)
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

    def encode(self) -> bytes:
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
            position=self._position,
        )
        return HEADER.pack(*header) + code + self._strings + names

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
        return self._offsets[span.source] + span.start + 1 if self._offsets else 0

    def _position_word(self, span: Span, virtual: int = 0) -> tuple[int, ...]:
        if not self._offsets:
            return ()
        distance = self._character(span) - self._position
        if distance < 0:
            self._earliest = min(self._earliest, self._character(span))
        word = distance * POSITION_SCALE + virtual + min(span.end - span.start, LONGEST_TOKEN)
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
