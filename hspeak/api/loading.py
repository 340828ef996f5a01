"""Loads, unloads and reloads a machine's sources, while its scripts go on running."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from compat.base.text import FileError
from compat.commands.declare import Declaration
from hspeak.api.builds import NO_PINS, Build, Pins, compile_loaded
from hspeak.api.errors import Error, LoadError, Reporter, check_usable, from_diagnostic, unknown
from hspeak.api.sources import Loaded, open_source
from hspeak.language.compiler.program import Library, Program
from hspeak.play.run import Run
from hspeak.targets.python.linker import LinkedRoutine, Linker


class Loader:
    def __init__(
        self,
        run: Run,
        reporter: Reporter,
        library: Callable[[], Library],
        commands: Mapping[int, Declaration],
        include_folder: Path | None,
    ) -> None:
        self.run, self._reporter = run, reporter
        self._library, self._commands = library, commands
        self.include_folders = [include_folder] if include_folder else []
        self.loaded: dict[str, Loaded] = {}
        #: The scripts that a game came with, compiled. They stand in while nothing is loaded.
        self.compiled: Callable[[], Program] | None = None
        #: Called whenever one build has taken the place of another.
        self.after_switch: list[Callable[[], None]] = []
        #: Code that had been replaced when it was saved, by its outline.
        self.outdated: dict[tuple[object, ...], LinkedRoutine] = {}
        self._build: Build | None = None
        #: The builds that have been replaced, while threads may be running them.
        self._retired: WeakKeyDictionary[Linker, Mapping[str, int]] = WeakKeyDictionary()

    def load(self, name: str, text: str | None) -> None:
        try:
            source = open_source(name, text, self.include_folders)
        except FileError as error:
            raise LoadError("unreadable", str(error)) from None
        self._change(self.loaded | {name: source})

    def unload(self, name: str) -> None:
        self._find(name)
        self._change({key: each for key, each in self.loaded.items() if key != name})

    def replace_text(self, name: str, text: str) -> None:
        self._change(self.loaded | {name: self._find(name).refreshed(text)})

    def reload_changed(self) -> bool:
        loaded = self.loaded
        if not any(each.has_changed() for each in loaded.values()):
            return False
        fresh = {
            key: it.refreshed() for key, it in loaded.items() if it.is_stale or it.has_changed()
        }
        try:
            self._change(loaded | fresh)
        except Error:
            for key, each in fresh.items():
                loaded[key].overlook(each)
            raise
        return True

    def _find(self, name: str) -> Loaded:
        if name not in self.loaded:
            raise unknown("loaded source", name, self.loaded)
        return self.loaded[name]

    def _change(self, loaded: dict[str, Loaded]) -> None:
        check_usable(self.run, between_ticks=True)
        self.switch_to(self.compile(loaded), loaded)

    @property
    def build(self) -> Build:
        if self._build is None:
            self.switch_to(self.compile(self.loaded), self.loaded)
        assert self._build is not None
        return self._build

    def compile(self, loaded: dict[str, Loaded], pins: Pins | None = None) -> Build:
        pins = pins or (self._build.pins if self._build else NO_PINS)
        if self.compiled and not loaded:
            program = self.compiled()
        else:
            sources = list(loaded.values())
            program = compile_loaded(sources, self._library(), pins, self.run.engine is None)
        return Build.reloadable(program, pins, self._commands, self.run.core)

    def switch_to(self, build: Build, loaded: dict[str, Loaded]) -> None:
        """Let new calls use `build`. If the game cannot, nothing changes."""
        run = self.run
        if run.engine and self.compiled:
            run.engine.data.runs_own_scripts = not loaded
        try:
            run.link(build.linker)
        except FileError as error:
            raise LoadError("missing-script", str(error)) from None
        old, self._build, self.loaded = self._build, build, loaded
        known = set(self._reporter.problems)
        for problem in map(from_diagnostic, build.program.diagnostics):
            if problem not in known:
                self._reporter.report(problem)
        if old:
            old.linker.retire()
            self._retired[old.linker] = old.global_ids
            follow_names(run.core.globals, old.global_ids, build.global_ids)
            for linker, ids in self._retired.items():
                linker.use_globals(_as_numbered(run.core.globals, ids, build.global_ids))
            for callback in self.after_switch:
                callback()

    def close(self) -> None:
        self.loaded, self.compiled, self._build = {}, None, None
        self.outdated.clear()


class _Renumbered:
    """The globals as older code numbers them."""

    def __init__(self, values: list[int], moved: dict[int, int], displaced: set[int]) -> None:
        self._values, self._moved = values, moved
        self._own = dict.fromkeys(displaced, 0)

    def __getitem__(self, id: int) -> int:
        return self._own[id] if id in self._own else self._values[self._moved.get(id, id)]

    def __setitem__(self, id: int, value: int) -> None:
        (self._own if id in self._own else self._values)[self._moved.get(id, id)] = value


def _as_numbered(values: list[int], then: Mapping[str, int], now: Mapping[str, int]) -> object:
    """What code that was compiled `then` must use for its globals."""
    moved = {id: now[name] for name, id in then.items() if now.get(name, id) != id}
    displaced = {id for name, id in then.items() if name not in now} & set(moved.values())
    return _Renumbered(values, moved, displaced) if moved else values


def follow_names(values: list[Any], before: Mapping[str, int], after: Mapping[str, int]) -> None:
    """Move each value whose name has another number now."""
    moved = {name: values[id] for name, id in before.items() if after.get(name, id) != id}
    for name, value in moved.items():
        values[before[name]] = type(value)()
    for name, value in moved.items():
        values[after[name]] = value
