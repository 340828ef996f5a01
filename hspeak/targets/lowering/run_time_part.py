"""The scheduler that a lowered game carries, which is itself written in HamsterSpeak."""

from dataclasses import replace
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from compat.base.resources import files_in
from compat.base.text import fold
from hspeak.language.compiler.program import Library, Program, Settings, Sources, compile_program
from hspeak.language.compiler.symbols import Constant, Symbol
from hspeak.language.library import standard_library
from hspeak.language.syntax.files import LocalFiles
from hspeak.language.syntax.source import Source

FOLDER = files(__package__) / "runtime"


class RunTimePart:
    def __init__(self) -> None:
        self._library = standard_library()
        self._folders: dict[Traversable, list[Source]] = {}
        self.sources: list[Source] = []
        self.program = self._compile(FOLDER, self._library)

    def add(self, folder: Traversable) -> None:
        """Take in some more scripts, which only the games that need them have to wait for."""
        if folder not in self._folders:
            names = self.program.scope.names
            library = replace(self._library, symbols=[*self._library.symbols, *names.values()])
            names |= self._compile(folder, library).scope.names

    def _compile(self, folder: Traversable, library: Library) -> Program:
        sources = [Source(str(each), each.read_text("utf-8")) for each in files_in(folder, ".hss")]
        self._folders[folder] = sources
        self.sources += sources
        # Folding would lose the names of constants.
        settings = Settings(folds=False)
        program = compile_program(Sources(sources, LocalFiles(Path())), library, settings)
        assert program.ok, [f"{it.span}: {it.message}" for it in program.diagnostics]
        return program

    def sources_in(self, *folders: Traversable) -> list[Source]:
        return [source for folder in folders for source in self._folders[folder]]

    def owns(self, symbol: Symbol) -> bool:
        return symbol.span is not None and symbol.span.source in self.sources

    def symbol(self, name: str) -> Symbol:
        return self.program.scope.names[fold(name)]

    def value(self, name: str) -> int:
        constant = self.symbol(name)
        assert isinstance(constant, Constant)
        return constant.value


@cache
def run_time_part() -> RunTimePart:
    """Nothing in it depends on the game, so one serves every program."""
    return RunTimePart()
