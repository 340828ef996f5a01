"""Loads, unloads and reloads a machine's sources, while its scripts go on running."""

import os
from collections import ChainMap
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import cast

from compat.base.text import FileError, fold
from compat.commands.declare import Declaration
from compat.commands.table import commands
from hspeak.api.builds import NO_PINS, Build, Pins, compile_loaded, sound, sources_of
from hspeak.api.errors import (
    Error,
    LoadError,
    Reporter,
    UsageError,
    check_usable,
    from_diagnostic,
    reading,
    unknown,
)
from hspeak.api.sources import Folder, Loaded, open_source
from hspeak.language.compiler.program import Library, Program, Settings
from hspeak.language.compiler.symbols import Callee, Scope, ScriptSymbol
from hspeak.language.syntax.files import is_url
from hspeak.play.run import Run
from hspeak.targets.python.image import Image
from hspeak.targets.python.linker import LinkedRoutine, Linker


class Loader:
    def __init__(
        self,
        run: Run,
        reporter: Reporter,
        library: Callable[[], Library],
        own_commands: dict[int, Declaration],
        include_folder: Path | None,
    ) -> None:
        self.run, self._reporter = run, reporter
        self.library, self._own = library, own_commands
        self._commands = ChainMap(own_commands, cast(dict[int, Declaration], commands()))
        #: What a debugger or a profiler makes of each program's code, if one is at work.
        self.tool: Callable[[Image], Image] | None = None
        self.include_folders = [include_folder] if include_folder else []
        self.loaded: dict[str, Loaded] = {}
        self._folders: dict[str, Folder] = {}
        #: The files that have appeared in those, or left them, since the last sound reload.
        self._come_and_gone: dict[str, Loaded | None] = {}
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

    def load(self, names: Sequence[str]) -> None:
        here, folders, added = Path.cwd(), {}, dict[str, Loaded]()
        with reading():
            for name in names:
                if is_url(name) or not os.path.isdir(name):  # noqa: PTH112 (Path's can raise)
                    added[name] = open_source(name, None, self.include_folders)
                    continue
                folder = folders[name] = Folder(name, here)
                if not folder.names:
                    raise FileError(f"{name} is a folder with no .hss file in it")
                added |= {it: folder.open(it, self.include_folders) for it in folder.names}
        self._change(self._without(self._folders.keys() & folders) | added)
        self._folders |= folders
        self._forget(added)

    def load_text(self, name: str, text: str) -> None:
        with reading():
            source = open_source(name, text, self.include_folders)
        self._change(self.loaded | {name: source})

    def unload(self, name: str) -> None:
        if name not in self._folders:
            self._find(name)
        self._change(self._without([name]))
        self._forget(self._folders.pop(name).names if name in self._folders else [name])

    def _forget(self, names: Iterable[str]) -> None:
        for name in names:
            self._come_and_gone.pop(name, None)

    def _without(self, names: Iterable[str]) -> dict[str, Loaded]:
        """Any of them can be a folder's."""
        folders = self._folders
        gone = {it for name in names for it in (folders[name].names if name in folders else [name])}
        return {key: each for key, each in self.loaded.items() if key not in gone}

    def replace_text(self, name: str, text: str) -> None:
        with reading():
            source = self._find(name).refreshed(text)
        self._change(self.loaded | {name: source}, is_edit=True)

    def reload_changed(self) -> bool:
        wanted, has_changed = self._wanted(), self._follow_folders()
        if not (has_changed or any(each.has_changed() for each in wanted.values())):
            return False
        wanted = self._wanted()
        fresh = {
            key: it.refreshed() for key, it in wanted.items() if it.is_stale or it.has_changed()
        }
        try:
            self._change(wanted | fresh, is_edit=True)
        except Error:
            for key, each in fresh.items():
                wanted[key].overlook(each)
            raise
        self._come_and_gone.clear()
        return True

    def _wanted(self) -> dict[str, Loaded]:
        return {key: it for key, it in (self.loaded | self._come_and_gone).items() if it}

    def _follow_folders(self) -> bool:
        """Return whether any file has come or gone."""
        news: dict[str, Loaded | None] = {}
        for name, was in self._folders.items():
            with reading():
                now = self._folders[name] = was.refreshed()
            if now is not was:
                news |= dict.fromkeys(set(was.names) - set(now.names))
                added = (it for it in now.names if it not in was.names)
                news |= {it: now.open(it, self.include_folders) for it in added}
        self._come_and_gone |= news
        return bool(news)

    def _find(self, name: str) -> Loaded:
        if name not in self.loaded:
            raise unknown("loaded source", name, [*self.loaded, *self._folders])
        return self.loaded[name]

    def _change(self, loaded: dict[str, Loaded], is_edit: bool = False) -> None:
        check_usable(self.run, between_ticks=True)
        build = self._recompile(loaded) or self.compile(loaded)
        for check in self.checks:
            check(build)
        self.switch_to(self.for_tool(build), loaded, is_edit)
        if self.tool:
            self._move_unedited()

    def for_tool(self, build: Build) -> Build:
        return self._with_image(build, self.tool(build.linker.image)) if self.tool else build

    def use_tool(self, tool: Callable[[Image], Image] | None) -> None:
        """Let it see every script from now on, but for those in code that has been edited since."""
        check_usable(self.run, between_ticks=True)
        if tool and self.tool:
            raise UsageError("in-use", "the machine is already being debugged or profiled")
        self.tool, plain = tool, self._linker_for(self.build.program).image
        self.run_as(self.build, tool(plain) if tool else plain)

    def run_as(self, build: Build, image: Image) -> None:
        """The build may be that of another machine, which has the same commands."""
        self.switch_to(self._with_image(build, image), self.loaded)
        self._move_unedited()

    def _with_image(self, build: Build, image: Image) -> Build:
        return Build(Linker(image, self.run.core, self._own), build.pins, build.plans)

    def _move_unedited(self) -> None:
        if self.run.scheduler.scripts:
            from hspeak.api.calls.moving import move_to

            move_to(self.build.linker, follows_edits=False)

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
            is_first = not (self._build and self.loaded)
            given = [*loaded.values()], self.library(), self._settings(pins)
            program = sound(compile_loaded(*given, may_cache=is_first))
        return self.link(program, pins)

    def link(self, program: Program, pins: Pins, before: Build | None = None) -> Build:
        return Build.reloadable(program, pins, self._linker_for, before)

    def _linker_for(self, program: Program) -> Linker:
        return Linker(Image(program, self._commands), self.run.core)

    def _recompile(self, loaded: dict[str, Loaded]) -> Build | None:
        """A build that keeps all it can of this one, if that is anything."""
        dropped = [key for key, each in self.loaded.items() if loaded.get(key) is not each]
        added = [each for key, each in loaded.items() if self.loaded.get(key) is not each]
        if not (build := self._build) or len(dropped) == len(self.loaded):
            return None
        if any(each.is_precompiled for each in (*added, *map(self._find, dropped))):
            return None
        from hspeak.language.recompiling import recompile

        given = dropped, sources_of(added), self.library(), self._settings(build.pins)
        if (program := recompile(build.program, *given)) is None:
            return None
        return self.link(program, build.pins, build)

    def afresh(self, loaded: Iterable[Loaded] | None = None) -> Program:
        """As a machine that has done nothing else would compile them; by default, all it has."""
        sources = list(self.loaded.values() if loaded is None else loaded)
        return sound(compile_loaded(sources, self.library(), self._settings(NO_PINS)))

    def _settings(self, pins: Pins) -> Settings:
        return pins.settings(wide_text=self.run.engine is None)

    def library_scope(self) -> Scope:
        return self.afresh([]).scope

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
            self._ready_old_callers(build.linker)
        for callback in self.after_switch:
            callback()
        known = set(self._reporter.problems)
        for problem in map(from_diagnostic, build.program.diagnostics):
            if problem not in known:
                self._reporter.report(problem)

    def _ready_old_callers(self, newest: Linker) -> None:
        """Old code calls the newest, so if a script can now stop, that code is built again."""
        if not self.run.scheduler.scripts:
            return
        from hspeak.api.calls.moving import linkers_in_use, rebuild_calls

        stopping = {fold(each.spelling) for each in newest.image.program.scripts if each.effect}
        for linker in linkers_in_use(self.run.scheduler) - {newest}:
            old = linker.image
            quiet = (fold(it.spelling) for it in old.program.scripts if not old.may_stop(it))
            if not (old.lines or stopping.isdisjoint(quiet)):
                image = Image(old.program, old.commands, may_stop=_may_come_to_stop)
                (ready := Linker(image, self.run.core, self._own)).retire()
                rebuild_calls(linker, ready)

    def close(self) -> None:
        self.loaded, self.compiled, self._build = {}, None, None
        self.outdated.clear()
        self._folders.clear()
        self._come_and_gone.clear()


def _may_come_to_stop(callee: Callee) -> bool:
    return isinstance(callee, ScriptSymbol) or bool(callee.effect)
