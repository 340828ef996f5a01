"""Sorts a program's scripts by what lowering must do to them."""

from collections.abc import Callable, Iterable
from functools import cached_property

from compat.base.text import fold
from compat.commands.declare import FIRST_OWN_ID
from compat.data.game import GameData
from compat.data.words import General
from compat.world.state import SAVE_SLOTS
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Callee, Global, ScriptSymbol, is_library
from hspeak.language.scripts import (
    closure,
    command_of,
    found_by_name,
    is_blocking,
    nodes_of,
    script_named_by,
    triggerable,
)
from hspeak.targets.lowering import commands
from hspeak.targets.lowering.run_time_part import run_time_part
from hspeak.targets.lowering.stack import needing_checks
from hspeak.targets.resumable.expressions import is_leaf

#: What the library's own helpers are called. Another library need not have the same ones.
PRIVATE = "hsd:"
#: How many of a trigger's arguments are compared to find a double, even if the script has fewer.
COMPARED_ARGUMENTS = 4

_MOST_ARGUMENTS = 32
_DOUBLE_TRIGGERING, _BUG_430 = (101, 10), (178, 33)
#: What reads or writes a bit: by its general word, or by its number.
_BIT_ACCESS = {
    "readgeneral": 0,
    "writegeneral": 0,
    "readpreferencebit": 1,
    "writepreferencebit": 1,
}


def command_id(node: tree.Node) -> int | None:
    return command.id if (command := command_of(node)) else None


def constant_argument(call: tree.Call, index: int = 0) -> int | None:
    given = call.arguments[index] if call.arguments else None
    return given.value if isinstance(given, tree.Number) else None


class Survey:
    def __init__(self, program: Program, data: GameData, is_legacy: bool = False) -> None:
        self.program, self.is_legacy = program, is_legacy
        self.data = data
        self.own = [script for script in program.scripts if not is_library(script)]
        #: Every node of the game's own scripts.
        self.nodes = [node for script in self.own for node in nodes_of(script.body)]
        self.named = found_by_name(program, data)
        self.triggerable = triggerable(program, data)
        self._triggerable = set(self.triggerable)
        symbols = (
            *(program.scope.outer or program.scope).names.values(),
            *program.scope.names.values(),
        )
        self.globals = {each.id: each for each in symbols if isinstance(each, Global)}
        self.subscripts: dict[ScriptSymbol, list[ScriptSymbol]] = {}
        for script in program.scripts:
            if script.parent:
                self.subscripts.setdefault(script.parent, []).append(script)
        #: The calls of each command, in the game's scripts and the library's that it uses.
        self._calls: dict[int, list[tree.Call]] = {}
        self._callees: dict[ScriptSymbol, set[ScriptSymbol]] = {}
        self._by_any_id: set[ScriptSymbol] = set()
        self._follow_calls()

    def _follow_calls(self) -> None:
        pending = [*reversed(self.own), *self.triggerable]
        while pending:
            if (script := pending.pop()) in self._callees:
                continue
            for node in nodes_of(script.body):
                if isinstance(node, tree.Call) and isinstance(node.target, ScriptSymbol):
                    pending.append(node.target)
                elif isinstance(node, tree.Call):
                    self._calls.setdefault(node.target.id, []).append(node)
            called = (self.called_by(it) for it in calls_in(script))
            self._callees[script] = {each for each in called if each}
            if any(self.calls_any_id(call) for call in calls_in(script)):
                self._by_any_id.add(script)

    def called_by(self, call: tree.Call) -> ScriptSymbol | None:
        if command_id(call) == commands.RUN_SCRIPT_BY_ID and call.arguments:
            named = script_named_by(self.program, call.arguments[0])
            return named if named in self._triggerable else None
        return call.target if isinstance(call.target, ScriptSymbol) else None

    def calls_any_id(self, call: tree.Call) -> bool:
        return command_id(call) == commands.RUN_SCRIPT_BY_ID and not self.called_by(call)

    @property
    def first_script(self) -> ScriptSymbol:
        """Where to report something about the game as a whole."""
        return next((each for each in self.own if each.trigger > 0), self.own[0])

    def calls(self, *ids: int) -> list[tree.Call]:
        """Those in the game's own scripts."""
        return [each for each in self.all_calls(*ids) if not each.span.source.library]

    def all_calls(self, *ids: int) -> list[tree.Call]:
        return [each for id in ids for each in self._calls.get(id, ())]

    @cached_property
    def needs_dispatcher(self) -> bool:
        """Unless it does, the engine's own way of running scripts is the same (section 5)."""
        harmless = (commands.BLOCKING_SCRIPT, commands.ASSERT)
        return not self.is_legacy and bool(
            any(script in self.program.blocks for script in self._callees)
            or any(id >= FIRST_OWN_ID and id not in harmless for id in self._calls)
            or self.has_free_triggers
            or self._sees_bug_430
        )

    @cached_property
    def has_free_triggers(self) -> bool:
        return not all(map(is_blocking, self.triggerable))

    @cached_property
    def _sees_bug_430(self) -> bool:
        return any(_may_touch(node, _BUG_430) for node in self.nodes)

    @cached_property
    def checking_stack(self) -> set[ScriptSymbol]:
        return needing_checks(self._callees, self._by_any_id)

    @cached_property
    def stopping(self) -> set[ScriptSymbol]:
        """The scripts that are given a thread, since they may have to stop or to know it."""
        if not self.needs_dispatcher:
            return set()
        asking = self.reaching(
            lambda script: any(
                command_id(it) == commands.CURRENT_TEXT_BOX for it in calls_in(script)
            )
        )

        def needs_thread(script: ScriptSymbol) -> bool:
            nodes = list(tree.walk(script.body))
            called = list(filter(None, map(command_of, nodes)))
            if any(it.id == commands.BLOCKING_SCRIPT for it in called) and (
                script in asking or any(map(_leaves_a_result, nodes))
            ):
                return True
            starts = any(isinstance(node, tree.NewScript) for node in nodes)
            return starts or script in self.checking_stack or any(map(self.may_stop, called))

        return self.reaching(needs_thread)

    @cached_property
    def killable(self) -> set[ScriptSymbol]:
        """Those of `stopping` during which another thread can run."""

        def stops(node: tree.Node) -> bool:
            command = command_of(node)
            return self.may_stop(command) if command else isinstance(node, tree.NewScript)

        return self.stopping & self.reaching(lambda it: any(map(stops, tree.walk(it.body))))

    def reaching(self, test: Callable[[ScriptSymbol], bool]) -> set[ScriptSymbol]:
        """The scripts that pass the test, and those that can come to call one."""
        return closure(filter(test, self._callees), self._callers)

    def reached_from(self, scripts: Iterable[ScriptSymbol]) -> set[ScriptSymbol]:
        return closure(scripts, self._may_call)

    @cached_property
    def _may_call(self) -> dict[ScriptSymbol, set[ScriptSymbol]]:
        anything = {each: self._callees[each] | self._triggerable for each in self._by_any_id}
        return self._callees | anything

    @cached_property
    def _callers(self) -> dict[ScriptSymbol, set[ScriptSymbol]]:
        callers: dict[ScriptSymbol, set[ScriptSymbol]] = {}
        for script, callees in self._may_call.items():
            for callee in callees:
                callers.setdefault(callee, set()).add(script)
        return callers

    def may_stop(self, callee: Callee) -> bool:
        if isinstance(callee, ScriptSymbol):
            return callee in self.stopping
        stops = callee.effect or callee.id in commands.STOPPING
        return bool(stops) and callee.id != commands.BLOCKING_SCRIPT

    def may_interrupt(self, script: ScriptSymbol) -> bool:
        """Whether it can be a blocking script that another's command has triggered."""
        return script in self._triggerable and is_blocking(script)

    def is_rewritten(self, script: ScriptSymbol) -> bool:
        """Whether it, or the script that it lies inside, can stop."""
        return script.lineage[0] in self.stopping

    @cached_property
    def entries(self) -> dict[ScriptSymbol, None]:
        """The scripts that must tell a trigger from a call."""
        stopping = (each for each in self.own if each in self.stopping and not each.parent)
        return dict.fromkeys([*self.triggerable, *stopping] if self.needs_dispatcher else ())

    def must_copy(self, script: ScriptSymbol) -> bool:
        """Whether a lowered game cannot simply call this library script."""
        if script in self.stopping or script in self.entries:
            return True
        if fold(script.spelling).startswith(PRIVATE):
            return True
        reached = closure([script], self._callees)
        return any(self.is_replaced(call) for each in reached for call in calls_in(each))

    def is_replaced(self, call: tree.Call) -> bool:
        """Whether a call that cannot stop must nevertheless go through the run-time part."""
        id = command_id(call)
        if not self.needs_dispatcher:
            return id in (commands.ASSERT, commands.BLOCKING_SCRIPT)
        if id == commands.WRITE_GENERAL and constant_argument(call) not in (
            None,
            General.SUSPENDED,
        ):
            return False
        return id in self.stand_ins or id in (commands.SET_TIMER, commands.ASSERT)

    @cached_property
    def stand_ins(self) -> dict[int, str]:
        """The scripts of the run-time part that are called just as these commands are."""
        if not self.needs_dispatcher:
            return {}
        found = dict(commands.IMMEDIATE)
        found |= commands.FOR_MANY_TIMERS if self._has_many_timers else {}
        found |= commands.FOR_IMPORTS if self._last_imported_slot else {}
        found |= commands.FOR_PALETTE_CHANGES if self.all_calls(*commands.PALETTE_CHANGES) else {}
        found |= commands.FOR_SKIPS if commands.SKIP in self._calls else {}
        for ids, name in ((commands.SUSPENDING, "claim"), (commands.RESUMING, "give up claim")):
            found |= {id: name for id, thing in ids.items() if thing in self.claimed}
        return found | ({commands.WRITE_GENERAL: "write word"} if self.claimed else {})

    @cached_property
    def claimed(self) -> set[int]:
        """The things that need claims. Among blocking scripts, claims are the same as a flag."""
        free = [each for each in self.triggerable if not is_blocking(each)]
        blocks = (it for script in self._callees for it in self.program.blocks.get(script, ()))
        calls = self.calls_under(
            [*free, *(it for it in blocks if not isinstance(it, tree.Finally))]
        )
        things = commands.SUSPENDING_OR_RESUMING
        suspended = {thing for id, thing in commands.SUSPENDING.items() if id in self._calls}
        return suspended & {things.get(command_id(call) or 0) for call in calls}

    def calls_under(self, bodies: Iterable[ScriptSymbol | tree.NewScript]) -> list[tree.Call]:
        """All that the threads which run these can come to make."""
        calls = [call for body in bodies for call in calls_in(body)]
        return calls + [call for script in self._reached_by(calls) for call in calls_in(script)]

    def _reached_by(self, calls: list[tree.Call]) -> set[ScriptSymbol]:
        anything = self.triggerable if any(map(self.calls_any_id, calls)) else ()
        return self.reached_from([*filter(None, map(self.called_by, calls)), *anything])

    @cached_property
    def called_in_finally(self) -> set[ScriptSymbol]:
        blocks = (node for node in self.nodes if isinstance(node, tree.Finally))
        return self._reached_by([call for block in blocks for call in calls_in(block)])

    @cached_property
    def _scenes(self) -> dict[str, bool]:
        kinds = {type(node) for node in self.nodes}
        return {
            "has branches": tree.Branches in kinds,
            "has finally": tree.Finally in kinds,
            "has claims": bool(self.claimed),
            "has skips": commands.SKIP in self._calls,
            "has map scripts": commands.THIS_MAP_ONLY in self._calls,
        }

    @cached_property
    def settings(self) -> dict[str, int]:
        """The values of the run-time part's constants that depend on the game."""
        calls = self.all_calls(*commands.ABOUT_DESCENDANTS)
        asking = [call for call in calls if constant_argument(call, -1) != 0]
        has_scenes = any(self._scenes.values())
        descendants = bool(asking) or has_scenes
        # A handle that is written out or worked out could be anyone's.
        roots = [call.arguments[0] for call in asking if call.arguments[1:]]
        guesses = any(isinstance(each, (tree.Number, tree.Math)) for each in roots)
        return {
            "handles argument": self.handles_argument,
            "last imported slot": self._last_imported_slot,
            "keeps children": descendants or commands.WAIT_FOR_CHILD_SCRIPTS in self._calls,
            "keeps ancestors": descendants,
            "forgets ancestors": descendants and not guesses,
            "names callers": commands.GET_CALLING_SCRIPT_ID in self._calls,
            "has many timers": self._has_many_timers,
            "has free triggers": self.has_free_triggers,
            "sees bug 430": self._sees_bug_430,
            "has scenes": has_scenes,
            "thread size": run_time_part().value(f"{'plain ' * (not has_scenes)}thread size"),
            **self._scenes,
        }

    def may_keep_ancestors(self, line: int) -> bool:
        """Whether each script that this line starts stays listed while it has a descendant."""
        if not self.settings["forgets ancestors"]:
            return bool(self.settings["keeps ancestors"])
        used = (child for node in self.nodes for child in _operands(node))
        if any(isinstance(it, tree.NewScript) and it.span.line == line for it in used):
            return True
        starts = (
            it for it in self.nodes if isinstance(it, tree.NewScript) and it.span.line == line
        )
        return any(command_id(it) == commands.CURRENT_SCRIPT for it in self.calls_under(starts))

    @cached_property
    def handles_argument(self) -> int:
        """The first that no script takes and no reset or load gives, counting from 1; or 0."""
        counts = [len(call.arguments) for call in self.all_calls(*commands.RESTARTING)]
        taken = [len(script.parameters) for script in self.triggerable]
        free = 1 + max([COMPARED_ARGUMENTS, *counts, *taken])
        return free if counts and free <= _MOST_ARGUMENTS else 0

    @cached_property
    def _last_imported_slot(self) -> int:
        slots = (constant_argument(call) for call in self.all_calls(commands.IMPORT_GLOBALS))
        return min(max((SAVE_SLOTS if it is None else it for it in slots), default=0), SAVE_SLOTS)

    @cached_property
    def _has_many_timers(self) -> bool:
        counts = (constant_argument(call) for call in self.all_calls(commands.ALLOCATE_TIMERS))
        return any(it is None or it > run_time_part().value("first polled timer") for it in counts)


def calls_in(body: ScriptSymbol | tree.NewScript) -> Iterable[tree.Call]:
    """Those that its own thread makes."""
    return (node for node in tree.walk(body.body) if isinstance(node, tree.Call))


def may_touch_double_triggering(node: tree.Node) -> bool:
    return _may_touch(node, _DOUBLE_TRIGGERING)


def _may_touch(node: tree.Node, bit: tuple[int, int]) -> bool:
    if not isinstance(node, tree.Call) or fold(node.target.spelling) not in _BIT_ACCESS:
        return False
    return constant_argument(node) in (None, bit[_BIT_ACCESS[fold(node.target.spelling)]])


def _leaves_a_result(node: tree.Node) -> bool:
    """Whether a script that this one has interrupted would see it."""
    return isinstance(node, tree.Exit) and node.value is not None and not is_leaf(node.value)


def _operands(node: tree.Node) -> Iterable[tree.Node]:
    """The nodes whose values it uses."""
    if isinstance(node, (tree.If, tree.While)):
        return [node.condition]
    if isinstance(node, tree.Switch):
        return [node.subject]
    return () if isinstance(node, (tree.Do, tree.For, tree.Case)) else tree.children(node)
