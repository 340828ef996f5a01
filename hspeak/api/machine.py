"""The machine: scripts, and no world but the host's."""

from collections.abc import Callable, Mapping
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self, TypeVar, overload

from compat.base.text import FileError, fold
from compat.core.core import Core
from hspeak.api.builds import bare_library, spaced
from hspeak.api.errors import Error, LoadError, Problem, UsageError, unknown
from hspeak.api.handles import Instance, Script
from hspeak.api.instances import Placed
from hspeak.api.placing import Setting, settings_of
from hspeak.api.saving.restoring import restore
from hspeak.api.saving.writing import save
from hspeak.api.sources import Loaded, open_source
from hspeak.api.state import State
from hspeak.api.variables import Globals, Strings
from hspeak.api.waiting import WaitCommand
from hspeak.language.syntax.diagnostics import counted
from scheduler.limits import Limits
from scheduler.tasks import Routine, Task, start_coroutine

Function = TypeVar("Function", bound=Callable[..., Any])
Location = str | PathLike[str]

_LONGEST_TICK = 1e12


class Machine:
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
        self._include_folder = None if include_folder is None else Path(include_folder).absolute()
        self._state = state = self._new_state(seed, limits)
        state.on_trace, state.on_problem = (
            on_trace or state.on_trace,
            on_problem or state.on_problem,
        )

    def _new_state(self, seed: int, limits: Limits | None) -> State:
        state = State(Core(seed=seed, limits=limits), bare_library)
        # Unlike the engine's `trace`, this one takes a literal too.
        state.registry.add_command(state.core.trace, ours=True)
        return state

    # What scripts can use. Each must be declared before a source that uses it is loaded.

    @overload
    def command(self, function: Function, name: str | None = None) -> Function: ...
    @overload
    def command(self, *, name: str) -> Callable[[Function], Function]: ...
    def command(self, function: Any = None, name: str | None = None) -> Any:
        """Let scripts call `function`, by its name with spaces for underscores."""
        if function is None:
            return partial(self.command, name=name)
        with self._state.asked():
            self._state.registry.add_command(function, name)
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

    def add_library(self, library: object) -> None:
        """Make a command of each public method. Mark those that wait with `@WaitCommand`."""
        with self._state.asked():
            self._state.registry.add_library(library)

    def declare_constant(self, name: str, value: object) -> None:
        with self._state.asked():
            self._state.registry.add_constant(name, self._state.number_for(value, name))

    def declare_global(self, name: str, value: object = 0) -> None:
        """If `value` is text, the name stands for a numbered string."""
        with self._state.asked():
            self._state.globals._declare(name, value)

    @property
    def globals(self) -> Globals:
        return self._state.globals

    @property
    def strings(self) -> Strings:
        return Strings(self._state)

    def lookup(self, handle: int) -> Any:
        """The object, `Instance` or array that a variable holds; None if there is no such thing."""
        thing = self._state.objects.by_handle.get(handle)
        return self._state.instances.handle_on(thing) if isinstance(thing, Placed) else thing

    def release(self, thing: object) -> None:
        """Let go of an object that scripts were given. To use its handle is then an error."""
        self._state.objects.release(thing)

    # Sources

    def load(self, source: Location) -> str:
        """Add the scripts of a file or an http(s) URL. Return the name to `unload` it by."""
        return self._add(fspath(source), None)

    def load_string(self, text: str, name: Location | None = None) -> str:
        """Loading under a name that is in use replaces that source."""
        names = (f"<string {number}>" for number in range(1, len(self._state.loaded) + 2))
        name = name or next(it for it in names if it not in self._state.loaded)
        return self._add(fspath(name), text)

    def unload(self, source: Location) -> None:
        """Its scripts can no longer be started, but those that are running carry on."""
        name = self._known(fspath(source))
        self._switch_to({key: each for key, each in self._state.loaded.items() if key != name})

    def reload(self, text: str | None = None, name: Location | None = None) -> bool:
        """Replace a source's text, by default the latest's; or read again the files that changed.

        Return whether anything was compiled.
        """
        loaded = self._state.loaded
        if text is not None:
            name = self._known(fspath(name or next(reversed(loaded), "any source")))
            self._switch_to(loaded | {name: loaded[name].refreshed(text)})
            return True
        if not any(each.has_changed() for each in loaded.values()):
            return False
        fresh = {
            key: it.refreshed() for key, it in loaded.items() if it.is_stale or it.has_changed()
        }
        try:
            self._switch_to(loaded | fresh)
        except Error:
            for key, each in fresh.items():
                loaded[key].overlook(each)
            raise
        return True

    def _add(self, name: str, text: str | None) -> str:
        try:
            source = open_source(name, text, self._include_folder)
        except FileError as error:
            raise LoadError("unreadable", str(error)) from None
        self._switch_to(self._state.loaded | {name: source})
        return name

    def _known(self, name: str) -> str:
        if name not in self._state.loaded:
            raise unknown("loaded source", name, self._state.loaded)
        return name

    def _switch_to(self, loaded: dict[str, Loaded]) -> None:
        with self._state.asked(between_ticks=True):
            self._state.switch_to(self._state.compile(loaded), loaded)

    # Running

    def start(self, script: str, *arguments: object) -> Script:
        """It first runs in the next tick; or if a command starts it, when that command returns."""
        state = self._state
        with state.asked():
            self._prepare()
            found = state.build.script(script)
            if len(arguments) > len(found.parameters):
                message = f"`{found.spelling}` takes {counted(len(found.parameters), 'argument')}"
                raise UsageError("too-many-arguments", f"{message}, not {len(arguments)}")
            names = (each.spelling for each in found.parameters)
            numbers = self._settle(script, dict(zip(names, arguments, strict=False)))
            state.start(thread := state.core.scripts.thread(found.id, numbers))
        return state.script_for(thread)

    def start_coroutine(self, routine: Routine) -> Task:
        """Run a generator or coroutine among the scripts, by the same rules."""
        with self._state.asked():
            return start_coroutine(self._state.core.scheduler, routine)

    def update(self, dt: float) -> None:
        """Run one tick, `dt` seconds after the last."""
        state = self._state
        with state.asked(between_ticks=True):
            if not 0 <= dt <= _LONGEST_TICK:
                raise UsageError("bad-value", f"time cannot pass by {dt} seconds")
            self._prepare()
            state.clock.advance(dt)
            state.instances.ring(state.clock.now)
            try:
                self._run_tick()
            except BaseException:
                state.core.scheduler.recover()
                raise

    def tick(self) -> None:
        """Run one tick, with no time passing."""
        self.update(0)

    def _prepare(self) -> None:
        """Called before anything runs."""

    def _run_tick(self) -> None:
        self._state.core.scheduler.tick()
        self._state.core.ticks += 1

    @property
    def busy(self) -> bool:
        """Whether any script or coroutine is alive, or any instance has a timer or a pulse."""
        state = self._state
        return bool(state.core.scheduler.threads) or any(state.instances.pending_alarms())

    @property
    def running(self) -> list[Script]:
        """All that are alive, in the order of their turns."""
        return list(map(self._state.script_for, self._state.core.scheduler))

    @property
    def caller(self) -> Script | None:
        """Inside a command, the script that called it."""
        thread = self._state.core.scheduler.current
        return self._state.script_for(thread) if thread else None

    @property
    def problems(self) -> list[Problem]:
        """The errors and warnings so far. One that is repeated from the same place is here once."""
        return self._state.problems

    def trace(self, target: str | Task | Instance, on: bool = True) -> None:
        """Trace the starts, waits and ends of an instance, a running script or a named one."""
        if isinstance(target, str):
            self._state.follower.follow(fold(self._state.build.script(target).spelling), on)
        else:
            self._state.follower.follow(target.id, on)

    # Placed scripts

    @property
    def scripts(self) -> dict[str, list[Setting]]:
        """The name of each loaded script, and its settings."""
        return {each.spelling: settings_of(each) for each in self._state.build.own_scripts}

    def place(
        self, script: str, settings: Mapping[str, object] | None = None, /, **more: object
    ) -> Instance:
        """Make an instance with variables of its own, and send it `startup`."""
        state = self._state
        with state.asked():
            self._prepare()
            given = self._settle(script, {**(settings or {}), **more})
            placed = state.instances.place(script, given)
        return state.instances.handle_on(placed)

    def broadcast(self, message: str, *arguments: object) -> list[Script]:
        """Send a message to every instance, in the order of their placing."""
        state = self._state
        with state.asked():
            threads = state.instances.broadcast(message, list(map(state.number_for, arguments)))
        return list(map(state.script_for, threads))

    @property
    def instances(self) -> list[Instance]:
        instances = self._state.instances
        return list(map(instances.handle_on, instances.placed.values()))

    def _settle(self, name: str, given: Mapping[str, object]) -> list[int]:
        """A value for each of a script's parameters."""
        script = self._state.build.script(name)
        spellings = {spaced(each.spelling): each.spelling for each in script.parameters}
        values: dict[str, object] = dict(zip(spellings, script.defaults or (), strict=True))
        for key, value in given.items():
            if (folded := spaced(key)) not in values:
                raise unknown(f"setting of `{script.spelling}`", key, spellings.values())
            values[folded] = 0 if value is None else value
        if missing := [spellings[key] for key, value in values.items() if value is None]:
            raise UsageError("too-few-arguments", f"`{script.spelling}` needs `{missing[0]}`")
        return [self._state.number_for(value) for value in values.values()]

    # Saving

    def save(self, key_of: Callable[[Any], object] | None = None) -> str:
        """Everything, as JSON. `key_of` names each object that scripts hold, with plain data."""
        with self._state.asked(between_ticks=True):
            self._prepare()
            return save(self._state, key_of)

    def restore(
        self, data: str | bytes, object_for: Callable[[Any], object] | None = None
    ) -> list[Problem]:
        """Become what was saved. Return a problem for each script that could not carry on."""
        with self._state.asked(between_ticks=True):
            return restore(self._state, data, object_for)

    def close(self) -> None:
        """End every script and coroutine, and let go of everything."""
        state = self._state
        if not state.closed:
            with state.asked(between_ticks=True):
                state.closed = True
                state.release_everything()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()
