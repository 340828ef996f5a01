"""All that is behind a machine's public face."""

from __future__ import annotations

import dataclasses
import logging
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from compat.base.arithmetic import wrap
from compat.base.text import FileError, fold, printable
from compat.core.core import Core
from compat.core.events import Listener
from compat.core.faults import Fault
from compat.core.scripts import ScriptThread
from hspeak.api.arrays import Arrays
from hspeak.api.builds import Build, Pins, compile_loaded
from hspeak.api.clock import Clock
from hspeak.api.errors import LoadError, Problem, UsageError, from_diagnostic, from_fault
from hspeak.api.following import Follower
from hspeak.api.handles import Instance, Script
from hspeak.api.instances import Instances
from hspeak.api.messages import Messages
from hspeak.api.objects import Array, Objects
from hspeak.api.registry import Registry
from hspeak.api.sources import Loaded
from hspeak.api.variables import Globals, as_numbered, follow_names
from hspeak.language.compiler.program import Library, Program
from hspeak.targets.python.linker import LinkedRoutine, Linker
from scheduler.limits import LimitError
from scheduler.tasks import Task
from scheduler.thread import ENDED, Thread
from scheduler.waits import FINISHED

if TYPE_CHECKING:
    from compat.engine import Engine


def log_problem(problem: Problem) -> None:
    level = logging.ERROR if problem.is_error else logging.WARNING
    logging.getLogger("hspeak").log(level, "%s", problem, exc_info=problem.cause)


def print_line(line: str) -> None:
    print(*map(printable, line.split("\n")), sep="\n")


class State(Listener):
    def __init__(self, core: Core, library: Callable[[], Library]) -> None:
        self.core = core
        #: The same object, if there is a world.
        self.game: Engine | None = None
        self.on_trace: Callable[[str], object] = print_line
        self.on_problem: Callable[[Problem], object] = log_problem
        self.problems: list[Problem] = []
        self.closed = self.restoring = False

        self.objects = Objects()
        self.clock = Clock(core.scheduler)
        self.instances = Instances(self)
        self.follower = Follower(self)
        self.globals = Globals(self)
        self.scripts: WeakValueDictionary[int, Script] = WeakValueDictionary()
        self.loaded: dict[str, Loaded] = {}
        #: The scripts that a game came with, compiled. They stand in while nothing is loaded.
        self.compiled: Callable[[], Program] | None = None
        self._library = library
        self._build: Build | None = None
        #: The builds that have been replaced, while threads may be running them.
        self._retired: WeakKeyDictionary[Linker, Mapping[str, int]] = WeakKeyDictionary()
        #: Code that had been replaced when it was saved, by its name and fingerprint.
        self.outdated: dict[tuple[str, str], LinkedRoutine] = {}

        self.registry = Registry(self)
        for commands in (Arrays(self.objects, core), Messages(self)):
            self.registry.add_library(commands, ours=True)
        for command in (self.clock.wait_seconds, self.clock.wait_milliseconds):
            self.registry.add_command(command, ours=True)
        core.listen(self)
        core.scheduler.observe(self.instances)

    @property
    def kind(self) -> str:
        return "Game" if self.game else "Machine"

    def drop_everything(self) -> None:
        """End every thread, and forget every instance and object."""
        self.core.scheduler.clear()
        for placed in list(self.instances.placed.values()):
            self.instances.remove(placed)
        self.objects.clear()

    def release_everything(self) -> None:
        self.drop_everything()
        if self._build:
            self._build.linker.unlink()
        self.registry.declarations.clear()
        self.registry, self.loaded, self.compiled, self._build = Registry(self), {}, None, None
        self.on_trace, self.on_problem = print_line, log_problem
        vars(self.core).pop("scripts", None)
        self.outdated.clear()
        # An exception's traceback holds on to the host's objects.
        self.core.faults.forget()
        self.problems = [dataclasses.replace(each, cause=None) for each in self.problems]

    # Listening

    def traced(self, text: str) -> None:
        self.on_trace(text)

    def faulted(self, fault: Fault) -> None:
        self.report(from_fault(fault))

    def report(self, problem: Problem) -> None:
        self.problems.append(problem)
        self.tell_host(self.on_problem, problem)

    def tell_host(self, callback: Callable[[Any], object], news: object) -> None:
        """For the middle of the scheduler, which must carry on whatever the host does."""
        try:
            callback(news)
        except Exception:
            logging.getLogger("hspeak").exception("%r raised", callback)

    # Compiling

    @property
    def build(self) -> Build:
        if self._build is None:
            self.switch_to(self.compile(self.loaded), self.loaded)
        assert self._build is not None
        return self._build

    def compile(self, loaded: dict[str, Loaded], pins: Pins | None = None) -> Build:
        pins = pins or (self._build.pins if self._build else Pins({}, {}))
        if self.compiled and not loaded:
            program = self.compiled()
        else:
            library = self._library()
            library = replace(library, symbols=[*library.symbols, *self.registry.symbols()])
            program = compile_loaded(list(loaded.values()), library, pins, self.game is None)
        return Build(program, pins, self.registry.declarations, self.core)

    def switch_to(self, build: Build, loaded: dict[str, Loaded]) -> None:
        """Let new calls use `build`. If the game cannot, nothing changes."""
        if self.game:
            self.game.data.runs_own_scripts = bool(self.compiled and not loaded)
            try:
                self.game.link(build.linker)
            except FileError as error:
                raise LoadError("missing-script", str(error)) from None
        old, self._build, self.loaded, self.core.scripts = self._build, build, loaded, build.linker
        known = set(self.problems)
        for problem in map(from_diagnostic, build.program.diagnostics):
            if problem not in known:
                self.report(problem)
        if old:
            old.linker.retire()
            self._retired[old.linker] = old.global_ids
            follow_names(self.core.globals, old.global_ids, build.global_ids)
            for linker, ids in self._retired.items():
                linker.use_globals(as_numbered(self.core.globals, ids, build.global_ids))
            self.fit_instances()

    def fit_instances(self) -> None:
        """Give them any variables that their scripts have gained. A new setting has its default."""
        for placed in self.instances.placed.values():
            if plan := self.build.plans.get(fold(placed.script)):
                script = plan.script
                defaults = dict(zip(script.parameters, script.defaults or (), strict=True))
                gained = (script.layout or [])[len(placed.variables) :]
                placed.variables += [
                    placed.settings.get(fold(each.spelling), defaults.get(each) or 0)
                    for each in gained
                ]

    # Threads

    @contextmanager
    def asked(self, *, between_ticks: bool = False) -> Iterator[None]:
        """Surrounds something that the host has asked for."""
        if self.closed:
            raise UsageError("closed", "this machine has been closed")
        if between_ticks and self.core.scheduler.current is not None:
            raise UsageError("in-a-tick", "this cannot be done from inside a command")
        try:
            yield
        except LimitError as error:
            raise UsageError("limit", str(error)) from None

    def start(self, thread: Thread) -> None:
        scheduler = self.core.scheduler
        blocks = isinstance(thread, ScriptThread) and thread.origin.blocking
        if scheduler.current:
            scheduler.budget.spend(scheduler.limits.start_cost)
        scheduler.start(thread, blocking=blocks or not self.core.multitasking, in_order=True)

    def script_for(self, thread: Thread) -> Script:
        script = self.scripts.get(thread.handle)
        if script is None or script._thread is not thread:
            script = self.scripts[thread.handle] = Script(self, thread)
        return script

    def script_numbered(self, id: int) -> Script:
        thread = self.core.scheduler.threads.get(id)
        return (
            self.script_for(thread) if thread else self.scripts.get(id) or Script(self, ended(id))
        )

    # Values

    def number_for(self, value: Any, constant: str | None = None) -> int:
        """What a script sees of a Python value."""
        if value is None or isinstance(value, int):
            return wrap(int(value or 0))
        if isinstance(value, Task | Instance):
            owner = value._scheduler if isinstance(value, Task) else value._state.core.scheduler
            if owner is not self.core.scheduler:
                raise UsageError("bad-value", f"{value!r} belongs to another machine")
            return value.id
        if isinstance(value, str) or (isinstance(value, float) and not math.isfinite(value)):
            raise UsageError("bad-value", f"a script's variable cannot hold {value!r:.60}")
        if isinstance(value, float) or hasattr(value, "__index__"):
            return wrap(round(float(value)))
        if type(value) is list:
            value = Array(map(self.number_for, value))
        if constant:
            return self.objects.handle_by_name(fold(constant), value)
        return self.objects.handle_of(value)


def ended(handle: int) -> Thread:
    """Stands in for a thread that is long gone."""
    thread = Thread(lambda _: FINISHED)
    thread.handle, thread.stopped, thread.wait = handle, ENDED, None
    return thread
