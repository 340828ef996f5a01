"""A script's temporary variables, and the record in which the collector sees its values."""

from collections.abc import Iterator
from contextlib import contextmanager

from compat.base.kinds import NUMBER, TEXT, ValueKind
from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Local, Op, ScriptSymbol, Variable
from hspeak.language.compiler.tree import Node
from hspeak.targets.values.context import Context, add_variable
from hspeak.targets.values.nodes import Nodes


class Roots:
    def __init__(self, context: Context, original: ScriptSymbol, collects: bool) -> None:
        self._context, self.script = context, context.script(original)
        self._record: Local | None = None
        self._slots: dict[Variable, int] = {}
        #: Those that are of no use once the call has ended, even if a block of it has not.
        self._private: list[Variable] = []
        self._spare: list[Local] = []
        self._taken: list[Local] = []
        #: The temporaries that may be keeping a list or a record from being freed.
        self.stale: dict[Local, None] = {}
        for each in original.locals if collects else ():
            if each.kind is not NUMBER:
                self.add(context.variable(each), is_private=not each.shared)

    @property
    def count(self) -> int:
        return len(self._slots)

    @property
    def record(self) -> Local:
        self._record = self._record or add_variable(self.script, "roots")
        return self._record

    def add(self, variable: Variable, is_private: bool = False) -> None:
        self._slots.setdefault(variable, self.count)
        self._private += [variable] * is_private

    def has(self, variable: Variable) -> bool:
        return variable in self._slots

    def note(self, nodes: Nodes, variable: Variable, value: Node, used: bool = False) -> Node:
        """Tell the collector what the variable now holds."""
        slot = nodes.constant("R:values") + self._slots[variable]
        address = nodes.math(Op.ADD, self.record, slot)
        if used:
            return nodes.call("rooted", address, value)
        return nodes.call("set extra", self._context.words["H:extra"], address, value)

    def forget_private(self, nodes: Nodes) -> tree.Block:
        return [self.note(nodes, each, nodes.of(0)) for each in self._private]

    # Temporaries

    def temporary(self) -> Local:
        """It is free again at the end of the enclosing `temporaries`."""
        variable = self._spare.pop() if self._spare else add_variable(self.script, "temporary")
        self._taken.append(variable)
        return variable

    def keep(
        self, nodes: Nodes, value: Node, rooted_as: ValueKind = NUMBER, used: bool = False
    ) -> tuple[Local, Node]:
        """A temporary, and what sets it to `value`. It is a root unless that is as a number."""
        variable = self.temporary()
        setting = nodes.assign(variable, value)
        if rooted_as is NUMBER:
            return variable, setting
        self.add(variable)
        self.stale |= {} if rooted_as is TEXT else {variable: None}
        return variable, self.note(nodes, variable, setting, used)

    @contextmanager
    def temporaries(self) -> Iterator[None]:
        count = len(self._taken)
        yield
        self._spare += reversed(self._taken[count:])
        del self._taken[count:]

    @contextmanager
    def for_another_thread(self) -> Iterator[None]:
        """A block runs alongside its script, so the two have no temporary in common."""
        outer, self._spare, self.stale = (self._spare, self.stale), [], {}
        with self.temporaries():
            yield
        self._spare, self.stale = outer
