"""Writes scripts that run side by side as plain HamsterSpeak, replacing nothing of the author's."""

import os
from pathlib import Path

from compat.base.text import FileError
from compat.files.atomic import write_atomically
from hspeak.language.compiler.program import Program, compile_program
from hspeak.play.setup import Options
from hspeak.targets.lowering.document import SIGNATURE
from hspeak.targets.lowering.lower import lower
from hspeak.targets.lowering.survey import is_library
from hspeak.tools.shipping.compiled import check_is_no_source


def write_lowered(options: Options, output: Path, force: bool) -> Program:
    """Nothing is written if the program that this returns has errors."""
    project = options.open()
    library = project.library()
    program = compile_program(project.sources, library)
    if program.ok:
        _check_source(program, options.target)
        _check_output(program, output, force)
        text, program = lower(program, library, project.data)
        if program.ok:
            write_atomically(output, text.encode())
    return program


def _check_source(program: Program, name: str) -> None:
    if program.is_lowered:
        raise FileError(f"{name} has been lowered already")
    if all(map(is_library, program.scripts)):
        raise FileError(f"{name} has no scripts in it")


def _check_output(program: Program, output: Path, force: bool) -> None:
    if output.suffix.lower() not in (".hss", ".txt"):
        hint = "for a .hs file, use `hspeak --threads SOURCE`"
        raise FileError(f"the output is a source file, so its name must end in .hss: {hint}")
    check_is_no_source(output, program)
    if os.path.lexists(output) and not force and not _is_replaceable(output):
        raise FileError(f"{output} was not written by `hspeak lower`; `--force` overwrites it")


def _is_replaceable(path: Path) -> bool:
    if not os.path.isfile(path):  # noqa: PTH113 (this one never raises)
        return False
    try:
        with path.open("rb") as file:
            return file.read(len(SIGNATURE)) in (SIGNATURE.encode(), b"")
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
