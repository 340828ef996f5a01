"""Loads, unloads and reloads a machine's sources, while its scripts go on running."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

from compat.base.text import FileError
from compat.commands.declare import Declaration
from hspeak.api.builds import NO_PINS, Build, Pins, compile_loaded
from hspeak.api.errors import Error, LoadError, Reporter, check_usable, from_diagnostic, unknown
from hspeak.api.sources import Loaded, open_source
from hspeak.language.compiler.program import Library, Program
from hspeak.language.compiler.symbols import Scope
from hspeak.play.run import Run
from hspeak.targets.python.linker import LinkedRoutine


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
        self.library, self._commands = library, commands
        self.include_folders = [include_folder] if include_folder else []
        self.loaded: dict[str, Loaded] = {}
        #: The scripts that a game came with, compiled. They stand in while nothing is loaded.
        self.compiled: Callable[[], Program] | None = None
        #: Each can refuse a change of sources, given the new build.
        self.checks: list[Callable[[Build], None]] = []
        #: Called whenever there is a new build.
        self.after_switch: list[Callable[[], object]] = []
        #: Code that had been replaced when it was saved, by its outline.
        self.outdated: dict[tuple[object, ...], LinkedRoutine] = {}
        self._build: Build | None = None
        #: Whether it came of an edit to the sources before it, and not of loading or unloading.
        self.is_edit = False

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
        self._change(self.loaded | {name: self._find(name).refreshed(text)}, is_edit=True)

    def reload_changed(self) -> bool:
        loaded = self.loaded
        if not any(each.has_changed() for each in loaded.values()):
            return False
        fresh = {
            key: it.refreshed() for key, it in loaded.items() if it.is_stale or it.has_changed()
        }
        try:
            self._change(loaded | fresh, is_edit=True)
        except Error:
            for key, each in fresh.items():
                loaded[key].overlook(each)
            raise
        return True

    def _find(self, name: str) -> Loaded:
        if name not in self.loaded:
            raise unknown("loaded source", name, self.loaded)
        return self.loaded[name]

    def _change(self, loaded: dict[str, Loaded], is_edit: bool = False) -> None:
        check_usable(self.run, between_ticks=True)
        build = self.compile(loaded)
        for check in self.checks:
            check(build)
        self.switch_to(build, loaded, is_edit)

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
            program = compile_loaded(sources, self.library(), pins, self.run.engine is None)
        return Build.reloadable(program, pins, self._commands, self.run.core)

    def library_scope(self) -> Scope:
        return compile_loaded([], self.library(), NO_PINS, True).scope

    @cached_property
    def library_names(self) -> set[str]:
        return {name for name, _ in self.library_scope().items()}

    def switch_to(self, build: Build, loaded: dict[str, Loaded], is_edit: bool = False) -> None:
        """Let new calls use `build`. If the game cannot, nothing changes."""
        run = self.run
        if run.engine and self.compiled:
            run.engine.data.runs_own_scripts = not loaded
        try:
            run.link(build.linker)
        except FileError as error:
            raise LoadError("missing-script", str(error)) from None
        old, self._build, self.loaded = self._build, build, loaded
        self.is_edit = is_edit
        if old:
            old.linker.retire()
        for callback in self.after_switch:
            callback()
        known = set(self._reporter.problems)
        for problem in map(from_diagnostic, build.program.diagnostics):
            if problem not in known:
                self._reporter.report(problem)

    def close(self) -> None:
        self.loaded, self.compiled, self._build = {}, None, None
        self.outdated.clear()
