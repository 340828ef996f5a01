"""The machine: scripts, and no world but the host's."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, overload

from compat.base.text import fold, spaced
from compat.commands.declare import Declaration
from compat.core.state import Core, Listener
from hspeak.api.builds import Build
from hspeak.api.clock import UNITS_IN_A_SECOND, Clock
from hspeak.api.errors import (
    LoadError,
    Problem,
    Reporter,
    Uncopyable,
    UsageError,
    check_usable,
    starting_scripts,
    unknown,
    writing,
)
from hspeak.api.handles import Handles, Instance, Script
from hspeak.api.instances import Instances, Messages, Placed
from hspeak.api.loading import Loader
from hspeak.api.moves import Moves
from hspeak.api.objects import Objects
from hspeak.api.placing import Setting, settings_of
from hspeak.api.registry import Registry
from hspeak.api.sources import PRECOMPILED
from hspeak.api.tracing import Tracer
from hspeak.api.values import is_fraction, kind_given
from hspeak.api.variables import Globals, NamedVariables, Strings
from hspeak.api.waiting import WaitCommand
from hspeak.language.compiler.program import Library
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.library import bare_library
from hspeak.language.syntax.diagnostics import counted
from hspeak.play.run import OUT_OF_TICKS, Run
from hspeak.targets.python.linker import first_value
from scheduler.limits import Limits
from scheduler.tasks import Routine, Task, start_coroutine

if TYPE_CHECKING:
    from compat.data.player import Player
    from hspeak.play.setup import Setup

Function = TypeVar("Function", bound=Callable[..., Any])
Location = str | PathLike[str]

_LONGEST_TICK = 1e12
#: The seconds in a tick when a tool plays a Python game's scripts.
_USUAL_FRAME = 1 / 60


class Machine(Uncopyable):
    """Compiles and runs scripts, which can reach only what the host registers."""

    def __init__(
        self,
        *,
        seed: int = 1,
        limits: Limits | None = None,
        include_folder: Location | None = None,
        on_trace: Callable[[str], object] | None = None,
        on_problem: Callable[[Problem], object] | None = None,
    ) -> None:
        """Traced lines are printed, and problems logged, unless something else is to have them."""
        self._run = run = self._new_run(seed, limits)
        self._reporter = reporter = Reporter(on_trace, on_problem)
        run.core.listen(reporter)
        self._declarations: dict[int, Declaration] = {}
        self.loader = loader = Loader(
            run,
            reporter,
            lambda: self._registry.added_to(self._library()),
            self._declarations,
            None if include_folder is None else Path(include_folder).absolute(),
        )
        self._objects, self._clock = Objects(run.core, self._sweep), Clock(run.scheduler)
        self._instances = Instances(run, loader, self._objects, self._clock)
        self._handles = Handles(self._instances)
        self._variables = NamedVariables(loader, self._instances.boundary)
        self._tracer = Tracer(self._instances, reporter)
        self.moves = Moves(run)
        # Each comes after those that it uses.
        run.features = {
            "clock": self._clock,
            "objects": self._objects,
            "variables": self._variables,
            "instances": self._instances,
            "handles": self._handles,
            "moves": self.moves,
        }

    def _new_run(self, seed: int, limits: Limits | None) -> Run:
        return Run(Core(seed=seed, limits=limits))

    def _library(self) -> Library:
        return bare_library()

    @cached_property
    def _registry(self) -> Registry:
        """Made when it is first needed, which it never is if a tool has compiled the scripts."""
        registry, core = Registry(self._handles, self._declarations), self._run.core
        registry.add_library(Messages(self._instances), ours=True)
        for command in (self._clock.wait_seconds, self._clock.wait_milliseconds):
            registry.add_command(command, ours=True)
        if not self._run.engine:
            # A literal goes straight to this one, so it gives a program no kinds to work out.
            registry.add_command(core.trace, ours=True)
        return registry

    # What scripts can use. Each must be declared before a source that uses it is loaded.

    @overload
    def command(self, function: Function, name: str | None = None) -> Function: ...
    @overload
    def command(self, *, name: str) -> Callable[[Function], Function]: ...
    def command(self, function: Any = None, name: str | None = None) -> Any:
        """Let scripts call `function`, by its name with spaces for underscores."""
        if function is None:
            return partial(self.command, name=name)
        check_usable(self._run)
        self._registry.add_command(function, name)
        return function

    @overload
    def wait_command(self, test: Callable[..., object], name: str | None = None) -> WaitCommand: ...
    @overload
    def wait_command(self, *, name: str) -> Callable[[Callable[..., object]], WaitCommand]: ...
    def wait_command(self, test: Any = None, name: str | None = None) -> Any:
        """Let scripts wait until `test` returns something true."""
        if test is None:
            return partial(self.wait_command, name=name)
        is_plain = callable(test) and not isinstance(test, WaitCommand)
        return self.command(WaitCommand(test) if is_plain else test, name)

    def add_library(self, library: object, prefix: str = "") -> None:
        """Make a command of each public method. Mark those that wait with `@WaitCommand`.

        With the prefix `ui`, scripts call its `show` as `ui:show`.
        """
        check_usable(self._run)
        self._registry.add_library(library, f"{prefix.removesuffix(':')}:" if prefix else "")

    def describe(self, name: str) -> str:
        """How a script calls a command and, on a second line, what it does."""
        from hspeak.language.descriptions.lookup import description_of

        check_usable(self._run)
        scope = self.loader.library_scope()
        symbol = scope.find(fold(spaced(name)))
        if not (symbol and (found := description_of(symbol))):
            described = (each.spelling for _, each in scope.items() if description_of(each))
            raise unknown("command", name, described)
        return f"{found}\n{found.help}".rstrip()

    def declare_constant(self, name: str, value: object) -> None:
        check_usable(self._run)
        if isinstance(value, list):
            # A list can be changed, so only a variable can hold one.
            self._variables.declare(name, value, self._registry)
        elif isinstance(value, str) or is_fraction(value):
            held = self._instances.boundary.to_script(value, kind_given(value), f"`{name}`")
            self._registry.add_constant(name, held)
        else:
            self._registry.add_constant(name, self._objects.number_for(value, name))

    def declare_global(self, name: str, value: object = 0) -> None:
        """It has the kind of `value`. With `[]`, the scripts settle what the list holds."""
        check_usable(self._run)
        self._variables.declare(name, value, self._registry)

    def declare_move(self, name: str, function: Callable[[], object]) -> None:
        """Name something that the player can do, for input files and searches to do too."""
        check_usable(self._run)
        self.moves.declare(name, function)

    @property
    def globals(self) -> Globals:
        return Globals(self._variables)

    @property
    def strings(self) -> Strings:
        return Strings(self.loader)

    def lookup(self, handle: int) -> Any:
        """The object or `Instance` that a variable holds; None if there is no such thing."""
        thing = self._objects.get(handle)
        return self._handles.instance(thing) if isinstance(thing, Placed) else thing

    def release(self, thing: object) -> None:
        """Let go of an object although scripts may have it. To use its handle is then an error."""
        self._objects.release(thing)

    def _sweep(self) -> None:
        # Only a game that gives its scripts objects, or saves, pays for this import.
        from hspeak.api.saving.reach import sweep

        sweep(self._handles)

    # Sources

    @overload
    def load(self, source: Location, /) -> str: ...
    @overload
    def load(self, source: Location, another: Location, /, *more: Location) -> list[str]: ...
    def load(self, source: Location, *more: Location) -> str | list[str]:
        """Add the scripts of files, folders or http(s) URLs, which can call one another.

        Return the name to `unload` each by.
        """
        self.loader.load(names := [fspath(each) for each in (source, *more)])
        return names if more else names[0]

    def load_string(self, text: str, name: Location | None = None) -> str:
        """Loading under a name that is in use replaces that source."""
        loaded = self.loader.loaded
        names = (f"<string {number}>" for number in range(1, len(loaded) + 2))
        name = fspath(name or next(it for it in names if it not in loaded))
        self.loader.load_text(name, text)
        return name

    def write_precompiled(self, path: Location) -> None:
        """Write all the loaded scripts as one `.hsc` file, which `load` takes in their place."""
        from compat.files.atomic import write_atomically
        from hspeak.targets.precompiled.writing import write_precompiled

        check_usable(self._run)
        if Path(path).suffix.lower() != PRECOMPILED:
            raise UsageError("bad-value", f"the name of {path} must end in {PRECOMPILED}")
        if any(each.is_precompiled for each in self.loader.loaded.values()):
            raise UsageError("bad-value", "only sources can be precompiled, and not a .hsc again")
        data = write_precompiled(self.loader.afresh())
        with writing():
            write_atomically(Path(path), data)

    def unload(self, source: Location) -> None:
        """Its scripts can no longer be started, but those that are running carry on."""
        self.loader.unload(fspath(source))

    def reload(
        self, text: str | None = None, name: Location | None = None, *, move_running: bool = False
    ) -> bool:
        """Replace a source's text, by default the latest's; or read again the files that changed.

        Return whether anything was compiled. With `move_running`, waiting scripts then go on in the
        new code, if their places can be found in it.
        """
        loader = self.loader
        if text is not None:
            loader.replace_text(fspath(name or next(reversed(loader.loaded), "any source")), text)
        elif not loader.reload_changed():
            return False
        if move_running:
            from hspeak.api.calls.moving import move_to

            move_to(loader.build.linker)
        return True

    # Running

    def start(self, script: str, *arguments: object) -> Script:
        """It first runs in the next tick; or if a command starts it, when that command returns."""
        with starting_scripts(self._run):
            self._prepare()
            found = self.loader.build.script(script)
            if len(arguments) > len(found.parameters):
                message = f"`{found.spelling}` takes {counted(len(found.parameters), 'argument')}"
                raise UsageError("too-many-arguments", f"{message}, not {len(arguments)}")
            names = (each.spelling for each in found.parameters)
            given = self._settle(found, dict(zip(names, arguments, strict=False)))
            found, values = self._instances.boundary.arguments(found, given)
            self._run.start(thread := self._run.core.scripts.thread(found.id, values))
        return self._handles.script(thread)

    def start_coroutine(self, routine: Routine) -> Task:
        """Run a generator or coroutine among the scripts, by the same rules."""
        with starting_scripts(self._run):
            return start_coroutine(self._run.scheduler, routine)

    def update(self, dt: float) -> None:
        """Run one tick, `dt` seconds after the last."""
        check_usable(self._run, between_ticks=True)
        if not 0 <= dt <= _LONGEST_TICK:
            raise UsageError("bad-value", f"time cannot pass by {dt} seconds")
        self._prepare()
        try:
            self._tick(dt)
        except BaseException:
            self._run.scheduler.recover()
            raise

    def tick(self) -> None:
        """Run one tick. In a `Machine` no time passes, and in a `Game` one of its own ticks."""
        self.update(self._tick_length())

    def _prepare(self) -> None:
        """Called before anything runs."""

    def _tick_length(self) -> float:
        return 0

    def _tick(self, seconds: float) -> None:
        self._run.tick(seconds)

    @property
    def ticks(self) -> int:
        """How many have run."""
        return self._run.core.ticks

    @property
    def dt(self) -> float:
        """The seconds that the latest tick was given, which is the running one inside a command."""
        return self._clock.step / UNITS_IN_A_SECOND

    @property
    def busy(self) -> bool:
        """Whether any script is alive, or anything is left that would start one by itself."""
        self._prepare()
        run = self._run
        is_over = run.engine and run.engine.ending
        return not is_over and (run.has_scripts or not run.stop_reason())

    @property
    def running(self) -> list[Script]:
        """All that are alive, in the order of their turns."""
        return [self._handles.script(it) for it in self._run.scheduler if not it.branch_of]

    @property
    def caller(self) -> Script | None:
        """Inside a command, the script that called it."""
        thread = self._run.scheduler.current
        return self._handles.script(thread.script.main) if thread else None

    @property
    def problems(self) -> list[Problem]:
        """The errors and warnings so far. One that is repeated from the same place is here once."""
        return self._reporter.problems

    def trace(self, target: str | Task | Instance, on: bool = True) -> None:
        """Trace the starts, waits and ends of an instance, a running script or a named one."""
        if isinstance(target, str):
            self._tracer.trace(fold(self.loader.build.script(target).spelling), on)
        else:
            self._tracer.trace(target.id, on)

    # Placed scripts

    @property
    def scripts(self) -> dict[str, list[Setting]]:
        """The name of each loaded script, and its settings."""
        return {each.spelling: settings_of(each) for each in self.loader.build.own_scripts}

    def place(
        self, script: str, settings: Mapping[str, object] | None = None, /, **more: object
    ) -> Instance:
        """Make an instance with variables of its own, and send it `startup`."""
        with starting_scripts(self._run):
            self._prepare()
            found, boundary = self.loader.build.script(script), self._instances.boundary
            given = self._settle(found, {**(settings or {}), **more})
            values = list(map(boundary.to_variable, found.parameters, given))
            placed = self._instances.place(found, values)
        return self._handles.instance(placed)

    def broadcast(self, message: str, *arguments: object) -> list[Script]:
        """Send a message to every instance, in the order of their placing."""
        with starting_scripts(self._run):
            instances = self._instances
            give = partial(instances.boundary.arguments, given=arguments)
            threads = instances.send(instances.placed.values(), message, give)
        return list(map(self._handles.script, threads))

    @property
    def instances(self) -> list[Instance]:
        return list(map(self._handles.instance, self._instances.placed.values()))

    def _settle(self, script: ScriptSymbol, given: Mapping[str, object]) -> list[object]:
        """A value for each of a script's parameters."""
        parameters = {spaced(each.spelling): each for each in script.parameters}
        defaults = zip(parameters.items(), script.defaults or (), strict=True)
        values = {key: first_value(each) for (key, each), it in defaults if it is not None}
        for key, value in given.items():
            if (folded := spaced(key)) not in parameters:
                spellings = (each.spelling for each in script.parameters)
                raise unknown(f"setting of `{script.spelling}`", key, spellings)
            values[folded] = value
        if missing := [each.spelling for key, each in parameters.items() if key not in values]:
            raise UsageError("too-few-arguments", f"`{script.spelling}` needs `{missing[0]}`")
        return [values[key] for key in parameters]

    # Saving

    def save(self, key_of: Callable[[Any], object] | None = None) -> str:
        """Everything, as JSON. `key_of` names each object that scripts hold, with plain data."""
        from hspeak.api.saving.writing import save

        check_usable(self._run, between_ticks=True)
        self._prepare()
        self._sweep()
        return save(self._run, self.loader, self._objects, key_of)

    def restore(
        self,
        data: str | bytes,
        object_for: Callable[[Any], object] | None = None,
        *,
        restart: bool | Callable[[Problem], object] = False,
    ) -> list[Problem]:
        """Become what was saved. Return a problem for each thing that has no place now.

        `restart` says whether a script whose place has gone is to begin again.
        """
        from hspeak.api.saving.restarting import restarted
        from hspeak.api.saving.restoring import restore

        check_usable(self._run, between_ticks=True)
        waiters = self._registry.waiters
        losses = restore(self._run, self.loader, self._objects, waiters, data, object_for)
        lost = [restarted(each, restart, self._instances) for each in losses]
        lost += self._variables.unmatched + self._instances.unmatched
        for problem in lost:
            self._reporter.report(problem)
        return lost

    def close(self) -> None:
        """End every script and coroutine, and let go of everything."""
        if not self._run.closed:
            check_usable(self._run, between_ticks=True)
            self._run.close()
            self.loader.close()
            self._variables.close()
            self._reporter.close()
            self._declarations.clear()
            vars(self).pop("_registry", None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    # For tools. docs/architecture.md describes these.

    def add_listeners(self, *observers: Listener) -> None:
        """Have them hear all that happens from now on."""
        for observer in observers:
            self._run.core.listen(observer)

    def silence(self) -> None:
        """The tool reports traces and problems for itself."""
        self._reporter.silence()

    def take_over(
        self, setup: "Setup", build: Build, player: "Player | None", observers: Sequence[Listener]
    ) -> None:
        """Run a tool's program in place of what it has loaded, and report only to the tool."""
        self.silence()
        self.add_listeners(*observers)
        self.loader.run_as(build, setup.image)
        if (seed := setup.seed if player is None or player.seed is None else player.seed) != 1:
            self._run.core.random.seed(seed)
        if player:
            self.moves.follow(player)
        self._begin_scene(setup, player)

    def _begin_scene(self, setup: "Setup", player: "Player | None") -> None:
        """Unless the host has begun something, it starts in `main`."""
        core, scene = self._run.core, setup.scene
        core.values.globals.update(scene.values)
        for id, value in scene.globals.items():
            core.globals[id] = value
        if scene.script is not None:
            self._run.start(core.scripts.thread(scene.script, scene.arguments))
        elif not core.scheduler.scripts and (main := core.scripts.named("main")):
            self._run.start(core.scripts.thread(main.id, ()))
        elif not (
            core.scheduler.scripts or self._instances.placed or (player and self.moves.names)
        ):
            raise LoadError(
                "missing-script", "there is no script called `main`: name one with --start"
            )

    @property
    def run(self) -> Run:
        """What it is running, to be looked into."""
        self._prepare()
        return self._run

    def advance(self) -> str | None:
        """Run one tick. If no script can then run without more input, say why.

        Unlike `tick`, if this is interrupted it leaves the scripts just as they stood.
        """
        self._prepare()
        self._tick(self._tick_length() or _USUAL_FRAME)
        return self._run.stop_reason()

    def play(self, ticks: int | None = None) -> str:
        """Advance until it is over, at rest or `ticks` old, and say which."""
        while ticks is None or self.ticks < ticks:
            if reason := self.advance():
                return reason
        return OUT_OF_TICKS
