"""Gives each of a routine's variables and temporary values a place."""

from compat.base.kinds import NUMBER
from compat.base.text import fold
from hspeak.language.compiler import symbols, tree
from hspeak.language.compiler.symbols import Global, Local, ScriptSymbol
from hspeak.targets.resumable.form import (
    Cell,
    GlobalCell,
    Meanings,
    Slot,
    Stop,
    Unit,
    Value,
    ValueCell,
    Variable,
    blank,
)


def shared_variables(script: ScriptSymbol) -> list[Local]:
    return script.layout or [variable for variable in script.locals if variable.shared]


class Slots:
    """Parameters come first, then variables, then a stack of temporaries."""

    def __init__(self, unit: Unit, share_all: bool = False) -> None:
        """With `share_all`, every variable is in a list, where a debugger can change it."""
        self._share_all = share_all
        script, block = unit.script, unit.block
        #: The next free slot. Setting it back frees the temporaries above.
        self.top = 0
        self._places: dict[Local, Variable] = {}
        self._lists: dict[ScriptSymbol, Slot] = {}
        #: The list of shared variables that the routine must make, and what to put in it.
        self.to_share: tuple[Slot, list[Value]] | None = None
        #: Its own variables that do not start as 0.
        self.to_clear: list[Local] = []
        self.meanings = Meanings()
        #: The node whose value each temporary holds, for those that may have to outlast a stop.
        self._kept: dict[int, tree.Node] = {}

        if block and (call := block.prepared_call):
            given = [each for each in call.arguments if not isinstance(each, tree.Text)]
            self.meanings.arguments = {node: self.take().index for node in given}
        else:
            for owner in script.lineage if block else script.lineage[:-1]:
                self._receive_list(owner)
        if not block:
            for parameter in script.parameters:
                self._give_slot(parameter)
        self.parameters = self.top
        if not block:
            self._place_variables(script)
        self.saved = self.top

    def take(self) -> Slot:
        self._kept.pop(self.top, None)
        self.top += 1
        return Slot(self.top - 1)

    def take_for_result(self) -> Slot:
        """There must be no temporaries yet."""
        self.meanings.result, self.saved = self.top, self.top + 1
        return self.take()

    def keep(self, slot: Slot, node: tree.Node) -> Slot:
        """Note that a temporary holds the value of `node`, until it is freed."""
        self._kept[slot.index] = node
        return slot

    def outlast(self, stop: Stop, node: tree.Node | None) -> None:
        """Note that the temporaries now in use are needed after a stop, which `node` made."""
        self.saved = max(self.saved, self.top)
        if node:
            kept = {each: index for index, each in self._kept.items() if index < self.top}
            self.meanings.stops[stop] = node, kept

    def place(self, variable: symbols.Variable) -> Variable:
        if not isinstance(variable, Global):
            return self._places[variable]
        is_number = variable.kind is NUMBER
        return GlobalCell(variable.id) if is_number else ValueCell(fold(variable.spelling))

    def stand_in(self, slot: Slot, script: ScriptSymbol) -> Local:
        """A variable by which a tree can refer to a temporary."""
        variable = Local("", script)
        self._places[variable] = slot
        return variable

    def lists(self, owners: list[ScriptSymbol]) -> list[Value]:
        """The shared lists to hand to a routine that lies inside `owners`."""
        return [self._lists[owner] for owner in owners if owner in self._lists]

    def _shared(self, script: ScriptSymbol) -> list[Local]:
        return (script.layout or script.locals) if self._share_all else shared_variables(script)

    def _give_slot(self, variable: Local) -> None:
        slot = self._places[variable] = self.take()
        self.meanings.variables[variable] = slot.index

    def _receive_list(self, owner: ScriptSymbol) -> None:
        if shared := self._shared(owner):
            slot = self._lists[owner] = self.take()
            self.meanings.lists[owner] = slot.index, shared
            self._places |= {variable: Cell(slot, at) for at, variable in enumerate(shared)}

    def _place_variables(self, script: ScriptSymbol) -> None:
        shared = self._shared(script)
        initial: list[Value] = [
            self._places.get(variable, blank(variable.kind)) for variable in shared
        ]
        in_list = set(shared)
        for variable in script.locals:
            if variable not in in_list and variable not in self._places:
                self._give_slot(variable)
                if variable.kind is not NUMBER:
                    self.to_clear.append(variable)
        if initial:
            self._receive_list(script)
            self.to_share = self._lists[script], initial
