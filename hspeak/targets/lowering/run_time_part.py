"""The scheduler that a lowered game carries, which is itself written in HamsterSpeak."""

from functools import cache
from pathlib import Path

from compat.base.text import fold, read_text
from hspeak.language.compiler.program import Program, Settings, Sources, compile_program
from hspeak.language.compiler.symbols import Constant, Symbol
from hspeak.language.library import standard_library
from hspeak.language.syntax.files import LocalFiles
from hspeak.language.syntax.source import Source

FOLDER = Path(__file__).with_name("runtime")


class RunTimePart:
    def __init__(self) -> None:
        paths = sorted(FOLDER.glob("*.hss"))
        self.sources = [Source(str(path), read_text(path)) for path in paths]
        # Folding would lose the names of constants.
        self.program: Program = compile_program(
            Sources(self.sources, LocalFiles(paths[0])), standard_library(), Settings(folds=False)
        )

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
    """Nothing changes it, so one serves every program."""
    return RunTimePart()
