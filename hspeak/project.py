"""Finds everything that a target stands for: its scripts, its library and its world."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from compat.text import read_text
from hspeak.compiler.program import Program, Sources, compile_program
from hspeak.library import standard_library
from hspeak.syntax.files import LocalFiles
from hspeak.syntax.source import Source


@dataclass
class Project:
    sources: Sources
    plotscr: Path | None

    def compile(self) -> Program:
        return compile_program(self.sources, standard_library(self.plotscr))


def open_project(
    target: str, *, plotscr: Path | None = None, includes: Sequence[Path] = ()
) -> Project:
    texts = [Source(str(path), read_text(path)) for path in [*includes, Path(target)]]
    return Project(Sources(texts, LocalFiles(Path(target))), plotscr)
