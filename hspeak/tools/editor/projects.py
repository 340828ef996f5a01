"""A main source and its game, compiled again after each edit."""

import time
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from pathlib import Path

from compat.base.text import FileError
from compat.data.game import GameData
from hspeak.api.errors import LoadError
from hspeak.api.sources import PRECOMPILED, Folder
from hspeak.language.compiler.program import Compiler, Sources
from hspeak.language.scripts import own_scripts
from hspeak.language.syntax.blocks import TopBlock
from hspeak.language.syntax.diagnostics import Diagnostic
from hspeak.language.syntax.files import Files, WithGameConstants
from hspeak.language.syntax.source import Source
from hspeak.play.mode import is_multitasking
from hspeak.play.project import is_rpg, open_game, stand_in_game, without_scripts
from hspeak.play.setup import Options
from hspeak.tools.checking.calls import block_of
from hspeak.tools.checking.mistakes import Checker
from hspeak.tools.editor.analysis import Analysis
from hspeak.tools.editor.disk import Disk, EditedFiles
from hspeak.tools.editor.game import OpenGame
from hspeak.tools.editor.layout import Layout
from hspeak.tools.editor.meanings import Meanings
from hspeak.tools.shipping.outputs import check_for_engine

#: A review that takes longer would hold up the next edit, so it waits until a file is saved.
_QUICK_SECONDS = 0.25


class OpenProject:
    def __init__(self, layout: Layout, disk: Disk, notices: list[str]) -> None:
        self.layout = layout
        #: Those of the latest compile.
        self.meanings: Meanings | None = None
        self.is_quick_to_review = True
        self._disk = disk
        self._notices = notices
        self._project = without_scripts(stand_in_game())
        self.game = OpenGame(self._project.data)
        self._compiler: Compiler | None = None
        self._reviewed: Analysis | None = None
        self._from_review: list[Diagnostic] = []
        #: The classic mistakes in each script, and under None those in the game's triggers.
        self._mistakes: dict[TopBlock | None, list[Diagnostic]] = {}
        #: The sources that a host loads for itself.
        self._host_s_own: list[Path] = []
        self.load_game()

    @property
    def analysis(self) -> Analysis | None:
        return self.meanings.analysis if self.meanings else None

    def load_game(self) -> None:
        """A game that cannot be read is probably half saved, so the last one is kept."""
        if self.layout.host and self._load_host(*self.layout.host):
            return
        self._project.plotscr = plotscr = self.layout.plotscr
        for path in filter(None, [self.layout.game, plotscr]):
            self._disk.watch(path)
        try:
            self._project.data = self._read_game()
            self.game, self._mistakes = OpenGame(self._project.data), {}
        except FileError as error:
            self._notices.append(f"The game cannot be read: {error}.")
        try:
            library = self._project.library()
        except FileError as error:
            self._notices.append(f"The library cannot be read: {error}.")
            library = replace(self._project, plotscr=None).library()
        self._compiler = self._compiler or Compiler(library)
        self._compiler.library = library

    def _load_host(self, name: str, folder: Path) -> bool:
        from hspeak.api.hosts import PythonHost

        host = PythonHost(name, folder)
        try:
            self._compiler = Compiler(host.library(), replace(host.settings(), in_parts=False))
        except LoadError as error:
            self._notices.append(f"The host cannot be used: {error}")
            return False
        self._host_s_own = [Path(each.name).absolute() for each in host.loaded if each.is_file]
        self.game = OpenGame(host.data)
        return True

    def compile(self, give_way: Callable[[], None]) -> Analysis:
        assert self._compiler
        project = replace(self._project, scripts=self._sources())
        program = self._compiler.compile(project.sources)
        documents = self._disk.documents
        analysis = Analysis(project, self.game, self._compiler, program, documents, give_way)
        self.meanings = Meanings(analysis)
        # A section that has been edited is left behind with the source that it was in.
        self._from_review = [it for it in self._from_review if it.span.source in program.sources]
        self._find_mistakes(analysis, self._mistakes)
        return analysis

    def review(self) -> None:
        """Add the rest of what `hspeak check` would, which needs every script's typed tree."""
        analysis, layout = self.analysis, self.layout
        if not analysis or self._reviewed is analysis:
            return
        program, began = analysis.program, time.thread_time()
        for script in own_scripts(program):
            analysis.give_way()
            _ = script.body
        # An edit to one script can make, or cure, a mistake in another.
        self._find_mistakes(analysis, {}, analysis.give_way)
        if program.ok and layout.main and not (layout.is_for_tests or layout.host):
            options = Options(str(layout.main), layout.game, engine=layout.engine)
            checked = check_for_engine(options, analysis.project, program)
            self._from_review = [it for it in checked.diagnostics if it not in program.diagnostics]
        self._reviewed = analysis
        self.is_quick_to_review = time.thread_time() - began < _QUICK_SECONDS

    def diagnostics(self) -> list[Diagnostic]:
        found = self.analysis.program.diagnostics if self.analysis else []
        return list(chain(found, self._from_review, *self._mistakes.values()))

    def _find_mistakes(
        self,
        analysis: Analysis,
        known: dict[TopBlock | None, list[Diagnostic]],
        give_way: Callable[[], None] = lambda: None,
    ) -> None:
        """A script that has not been edited keeps those that are `known`."""
        if self.layout.host:
            return
        program, data = analysis.program, self.game.data
        game = None if data.is_stand_in else self.game
        checker = Checker(program, game, is_multitasking(program, data, None))
        found: dict[TopBlock | None, list[Diagnostic]] = {}
        for script in checker.scripts():
            if (block := block_of(script)) in known:
                found[block] = known[block]
            else:
                give_way()
                found.setdefault(block, []).extend(checker.script(script))
        self._mistakes = found | {None: [] if self.layout.is_for_tests else checker.game()}

    def _read_game(self) -> GameData:
        return open_game(self.layout.game) if self.layout.game else self._project.data

    def _sources(self) -> Sources:
        main, game, plotscr, folders, *_ = self.layout
        if main and self.layout.host:
            return self._sources_for_host(main)
        files: Files = EditedFiles(self._disk, main or Path(), folders, plotscr)
        if game and is_rpg(game):
            files = WithGameConstants(files, game, self._project.data.constants)
        try:
            return Sources([Source(str(main), files.read(str(main)))] if main else [], files)
        except FileError as error:
            self._notices.append(f"The main source cannot be read: {error}.")
            return Sources([], files)

    def _sources_for_host(self, main: Path) -> Sources:
        """A Python game loads many, which can be all those in a folder."""
        texts, files, folders = [], dict[str, Files](), self.layout.folders
        try:
            paths = [main]
            if main.is_dir():
                paths, folders = [*map(Path, Folder(str(main), main).names)], (main, *folders)
                for folder in {main, *(each.parent for each in paths)}:
                    self._disk.watch(folder)
            for path in (it for it in paths + self._host_s_own if it.suffix.lower() != PRECOMPILED):
                files[str(path)] = EditedFiles(self._disk, path, folders, None)
                texts.append(Source(str(path), self._disk.read(path)))
        except FileError as error:
            self._notices.append(f"A source cannot be read: {error}.")
        return Sources(texts, EditedFiles(self._disk, main, folders, None), files)
