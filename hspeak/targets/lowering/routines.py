"""The resumable form of each script, with what this back end needs to know of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Command, Local, ScriptSymbol
from hspeak.targets.lowering.commands import BLOCKING_SCRIPT
from hspeak.targets.lowering.flow import ControlFlow, Statement, Whole, mentioned
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.lowering.survey import Survey
from hspeak.targets.resumable import form
from hspeak.targets.resumable.expressions import ZERO
from hspeak.targets.resumable.form import Block, Instruction, Slot, Unit, Value, walk
from hspeak.targets.resumable.slots import Slots
from hspeak.targets.resumable.split import split
from hspeak.targets.resumable.statements import Lowering
from hspeak.targets.resumable.units import Units

#: HSpeak allows a script 100 variables. Slots past these are used where they lie in the frame.
MOST_IN_VARIABLES = 90


@dataclass(slots=True)
class SourceNumber(form.NumberConstant):
    """A number as the source wrote it. `@name` must stay so, since HSpeak chooses the ids."""

    node: tree.Number | tree.Id


@dataclass(slots=True)
class LoweredRoutine:
    #: All of it, and the two sides of each `if` as they were before it was cut into blocks.
    body: Block
    sides: dict[form.Conditional, tuple[Block, Block]]
    flow: ControlFlow
    parameters: int
    #: How many of the parameters are records of shared variables.
    lists: int
    #: How many slots are in the frame, and how many there are in all.
    saved: int
    slots: int
    #: The script's variables that have slots to themselves.
    variables: dict[int, Local]

    @property
    def needs_frame(self) -> bool:
        """Whether it has too many slots to run without one."""
        return self.slots > MOST_IN_VARIABLES


class _KeepingSource(Lowering):
    """Leaves as it was written whatever needs no change, which the engine also runs quickest."""

    def __init__(
        self,
        unit: Unit,
        slots: Slots,
        units: dict[ScriptSymbol | tree.NewScript, Unit],
        survey: Survey,
    ) -> None:
        super().__init__(unit, slots, units, may_stop=survey.may_stop)
        #: Expressions that are worked out just once, right where they are used.
        self._used_once: set[tree.Node] = set()
        self._reaches: dict[tree.Node, float] = {}
        statements = unit.block.body if unit.block else unit.script.body
        self._used_once.update(each.value for each in statements if isinstance(each, tree.Return))

    def value(self, node: tree.Node, used: bool = True) -> Value:
        if isinstance(node, (tree.Number, tree.Id)):
            return SourceNumber(node.value, node)
        if node in self._used_once and not (tree.is_pure(node) or self._reach(node)):
            return Whole(node)
        match node:
            case tree.Call(target=ScriptSymbol() as callee) if len(node.arguments) <= len(
                callee.parameters
            ):
                self._used_once.update(node.arguments)
        return super().value(node, used)

    def _statement(self, node: tree.Node) -> None:
        if not self._reach(node):
            self.emit(Statement(node.span, node))
            return
        match node:
            case tree.If() | tree.While():
                self._used_once.add(node.condition)
            case tree.For():
                self._used_once.update((node.first, node.last, node.step))
            case tree.Switch():
                self._used_once.add(node.subject)
            case tree.Return() | tree.Exit() if node.value:
                self._used_once.add(node.value)
        super()._statement(node)

    def _stop(self, node: tree.Node, instruction: form.Stop, used: bool) -> Value:
        """Here the result is a variable, which holds until the next stop."""
        super()._stop(node, instruction, used=False)
        return form.Result() if used else ZERO

    def _reach(self, node: tree.Node) -> float:
        """How many `do` blocks outside it it can jump to; endless if it has to be rewritten."""
        if node not in self._reaches:
            self._reaches[node] = self._measure(node)
        return self._reaches[node]

    def _measure(self, node: tree.Node) -> float:
        match node:
            case (
                tree.Break(levels=tree.Number(value=count))
                | tree.Continue(levels=tree.Number(value=count))
            ) if count > 0:
                return count
            case tree.Break() | tree.Continue() | tree.Return() | tree.Exit() | tree.NewScript():
                return inf
            case tree.Call(target=ScriptSymbol() as callee) if callee.parent or self._may_stop(
                callee
            ):
                return inf
            case tree.Call(target=Command() as command) if (
                self._may_stop(command) or command.id == BLOCKING_SCRIPT
            ):
                return inf
        if isinstance(variable := tree.variable_of(node), Local):
            place = self.slots.place(variable)
            if not (isinstance(place, Slot) and place.index < MOST_IN_VARIABLES):
                return inf
        inner = max(map(self._reach, tree.children(node)), default=0)
        return max(inner - isinstance(node, (tree.Do, tree.While, tree.For, tree.Switch)), 0)


class Routines:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self.units = {unit.block or unit.script: unit for unit in Units(survey.program).all}
        self._made: dict[Unit, LoweredRoutine] = {}

    def of(self, unit: Unit) -> LoweredRoutine:
        if unit not in self._made:
            self._made[unit] = self._make(unit)
        return self._made[unit]

    def can_stop(self, unit: Unit) -> bool:
        return bool(unit.block) or unit.script in self._survey.stopping

    def parameters(self, unit: Unit) -> int:
        is_rewritten = self._survey.is_rewritten(unit.script)
        return self.of(unit).parameters if is_rewritten else len(unit.script.parameters)

    def frame_size(self, unit: Unit) -> int:
        slots = self.of(unit).saved if self.can_stop(unit) else self.parameters(unit)
        return even(run_time_part().value("F:slots") + slots)

    def _make(self, unit: Unit) -> LoweredRoutine:
        slots = Slots(unit)
        body = _KeepingSource(unit, slots, self.units, self._survey).body()
        if unit.block:
            body = [each for each in body if not _forgets_variables(each, slots, unit.block)]
        variables = dict(_variables(unit, slots))
        indexes = {variable: index for index, variable in variables.items()}
        count = max([slots.parameters, *(1 + index for index in mentioned(body, indexes))])
        saved = slots.saved if count <= MOST_IN_VARIABLES else count
        sides = {
            each: (each.then, each.otherwise)
            for each in walk(body)
            if isinstance(each, form.Conditional)
        }
        from_start = count > MOST_IN_VARIABLES
        flow = ControlFlow(split(body), indexes, from_start)
        lists = sum(index < slots.parameters for index, _ in slots.meanings.lists.values())
        return LoweredRoutine(body, sides, flow, slots.parameters, lists, saved, count, variables)


def even(size: int) -> int:
    """Only a thread's record may have an odd size."""
    return size + size % 2


def _variables(unit: Unit, slots: Slots) -> Iterator[tuple[int, Local]]:
    for variable in () if unit.block else unit.script.locals:
        if isinstance(place := slots.place(variable), Slot):
            yield place.index, variable


def _forgets_variables(instruction: Instruction, slots: Slots, block: tree.NewScript) -> bool:
    """Here the thread lets go of its starter's variables when it ends, so this does nothing."""
    target = instruction.target if isinstance(instruction, form.Store) else None
    return isinstance(target, Slot) and target.index < slots.parameters and not block.prepared_call
