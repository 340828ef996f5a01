"""What each script does, with all that it calls: what it touches, and what it holds over a wait.

The parts of an `if`, a `switch` or a `together` are read as if each ran in its turn, so this errs
towards saying too much.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from compat.commands.threads import BLOCKING_SCRIPT
from hspeak.language.compiler import recursion, tree
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Command, Effect, Global, Local, ScriptSymbol, Variable
from hspeak.language.scripts import command_of, is_authors, script_named_by, usual_name
from hspeak.language.syntax.source import Span
from hspeak.tools.migration.resources import (
    GLOBAL,
    SUSPEND,
    Resource,
    touched_by,
    which,
)

Places = dict[Resource, Span]

_NEVER_RETURN = ("game over", "reset game")


@dataclass(slots=True)
class Habits:
    """Of a stretch of script. Each place is the first that fits."""

    touched: Places = field(default_factory=dict)
    changed: Places = field(default_factory=dict)
    before_a_wait: set[Resource] = field(default_factory=set)
    after_a_wait: set[Resource] = field(default_factory=set)
    held: set[Resource] = field(default_factory=set)
    wait: Span | None = None
    #: A command that can start another script.
    trigger: Span | None = None
    #: A `while` loop that waits, and one of those that seems meant to last as long as the map.
    loop: Span | None = None
    lasting_loop: Span | None = None
    #: The scripts that it calls, and those that it sets a timer to run.
    called: dict[ScriptSymbol, Span] = field(default_factory=dict)
    timed: dict[ScriptSymbol, Span] = field(default_factory=dict)

    def touch(self, resource: Resource, span: Span, changes: bool) -> None:
        self.touched.setdefault(resource, span)
        if changes:
            self.changed.setdefault(resource, span)
        if self.wait:
            self.after_a_wait.add(resource)
        if resource in self.before_a_wait:
            self.held.add(resource)

    def pause(self, span: Span) -> None:
        self.wait = self.wait or span
        self.before_a_wait.update(self.touched)
        # A flag is in force until it is cleared, whoever does that.
        self.held.update(each for each in self.touched if each.kind.startswith(SUSPEND))

    def go_on_with(self, later: Habits) -> None:
        self.held |= later.held | (self.before_a_wait & later.touched.keys())
        self.held |= later.after_a_wait & self.touched.keys()
        self.after_a_wait |= later.touched.keys() if self.wait else later.after_a_wait
        if later.wait:
            self.pause(later.wait)
        self.before_a_wait |= later.before_a_wait
        self.touched, self.changed = later.touched | self.touched, later.changed | self.changed
        self.called, self.timed = later.called | self.called, later.timed | self.timed
        self.trigger, self.loop = self.trigger or later.trigger, self.loop or later.loop
        self.lasting_loop = self.lasting_loop or later.lasting_loop


class HabitFinder:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._known: dict[ScriptSymbol, Habits] = {}

    def of(self, script: ScriptSymbol) -> Habits:
        if script not in self._known:
            # A script that calls itself finds this in its own place.
            self._known[script] = Habits(
                wait=script.span if script.effect is Effect.WAITS else None
            )
            with recursion.unlimited():
                self._known[script] = self._whole(script.body)
        return self._known[script]

    def _whole(self, body: tree.Block) -> Habits:
        """Of a script or a block, which ends with its `finally` blocks."""
        habits = self._read(body, Habits())
        for block in reversed([it for it in tree.walk(body) if isinstance(it, tree.Finally)]):
            self._read(block.body, habits)
        return habits

    def _read(self, nodes: Iterable[tree.Node], habits: Habits) -> Habits:
        for node in nodes:
            if isinstance(node, (tree.While, tree.For, tree.ForEach)):
                self._loop(node, habits)
            elif isinstance(node, tree.Branch):
                habits.go_on_with(self._whole(node.body))
            elif type(node) is tree.NewScript:
                child = self._whole(node.body)
                habits.go_on_with(Habits(child.touched, child.changed, timed=child.timed))
            elif not isinstance(node, tree.Finally):
                self._read(tree.children(node), habits)
            if isinstance(variable := tree.variable_of(node), Global):
                changes = not isinstance(node, tree.Read)
                habits.touch(Resource(GLOBAL, variable.id), node.span, changes)
            elif isinstance(node, tree.Call):
                self._call(node, habits)
            elif tree.changes_a_value(node) and isinstance(holder := _holder(node), Global):
                habits.touch(Resource(GLOBAL, holder.id), node.span, changes=True)
        return habits

    def _loop(self, loop: tree.While | tree.For | tree.ForEach, habits: Habits) -> None:
        body = self._read(tree.children(loop), Habits())
        if isinstance(loop, tree.While) and body.wait:
            body.loop = loop.span
            asked = filter(None, map(command_of, tree.walk([loop.condition])))
            if isinstance(loop.condition, tree.Number) or "current map" in map(usual_name, asked):
                body.lasting_loop = loop.span
        # The second pass is what comes after the first one's waits.
        habits.go_on_with(body)
        habits.go_on_with(body)

    def _call(self, call: tree.Call, habits: Habits) -> None:
        target, arguments = call.target, call.arguments
        if isinstance(target, ScriptSymbol):
            habits.go_on_with(self._as_called(target, arguments, call.span))
            return
        assert isinstance(target, Command)
        name = usual_name(target)
        named = [script_named_by(self._program, argument) for argument in arguments]
        if name == "run script by id" and named and named[0]:
            habits.go_on_with(self._as_called(named[0], arguments[1:], call.span))
            return
        if name == "set timer":
            habits.timed = dict.fromkeys(filter(None, named), call.span) | habits.timed
        touches = list(touched_by(name, arguments))
        for resource, changes in touches:
            habits.touch(resource, call.span, changes)
        if target.effect is Effect.WAITS and name not in _NEVER_RETURN:
            habits.pause(call.span)
            habits.held.update(resource for resource, _ in touches)
        elif target.effect is Effect.STOPS and target.id != BLOCKING_SCRIPT:
            habits.trigger = habits.trigger or call.span

    def _as_called(self, script: ScriptSymbol, arguments: list[tree.Node], site: Span) -> Habits:
        """Its habits with the arguments filled in. A place in the library becomes the call's."""
        callee = self.of(script)
        given = dict(zip(script.parameters, map(which, arguments), strict=False))

        def filled(resource: Resource) -> Resource:
            if isinstance(resource.which, Local) and resource.which.script is script:
                return Resource(resource.kind, given.get(resource.which, 0))
            return resource

        def moved(places: Places) -> Places:
            return {
                filled(resource): site
                if span.source.library or filled(resource) != resource
                else span
                for resource, span in reversed(places.items())
            }

        own = is_authors(script)
        return Habits(
            moved(callee.touched),
            moved(callee.changed),
            before_a_wait=set(map(filled, callee.before_a_wait)),
            after_a_wait=set(map(filled, callee.after_a_wait)),
            held=set(map(filled, callee.held)),
            wait=callee.wait if own else callee.wait and site,
            trigger=callee.trigger if own else callee.trigger and site,
            loop=callee.loop if own else None,
            lasting_loop=callee.lasting_loop if own else None,
            called=callee.called | {script: site},
            timed=callee.timed,
        )


def _holder(node: tree.Node) -> Variable | None:
    """The variable at the start of something like `foes[0].hp`."""
    while isinstance(node, tree.Apply) and node.operands:
        node = node.operands[0]
    return tree.variable_of(node)
