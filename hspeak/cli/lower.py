"""`hspeak lower`: rewrites multitasking scripts so that today's OHRRPGCE can run them."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from compat.base.text import FileError
from compat.files.atomic import write_atomically
from hspeak.cli import targets
from hspeak.language.compiler.program import Program, compile_program
from hspeak.reports.console import FAILED, SUCCEEDED, tell
from hspeak.reports.diagnostics import as_lines, tally
from hspeak.targets.lowering.document import SIGNATURE
from hspeak.targets.lowering.lower import lower
from hspeak.targets.lowering.survey import is_library


def add_arguments(parser: ArgumentParser) -> None:
    targets.add_arguments(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="FILE", required=True, help="the .hss file to write")
    add("--force", action="store_true", help="replace FILE even if `hspeak lower` did not write it")


def main(options: Namespace) -> int:
    project, output = targets.open_target(options), options.output
    library = project.library()
    program, text = compile_program(project.sources, library), ""
    if program.ok:
        _check_source(program, options.target)
        _check_output(program, output, options.force)
        text, program = lower(program, library, project.data)
    for diagnostic in program.diagnostics:
        tell(*as_lines(diagnostic), "")
    if not program.ok:
        tell(f"{tally(program.diagnostics)}: {output} was not written")
        return FAILED
    write_atomically(output, text.encode())
    tell(f"{tally(program.diagnostics)}: wrote {output}, which the editor can import")
    return SUCCEEDED


def _check_source(program: Program, name: str) -> None:
    if program.is_lowered:
        raise FileError(f"{name} has been lowered already")
    if all(map(is_library, program.scripts)):
        raise FileError(f"{name} has no scripts in it")


def _check_output(program: Program, output: Path, force: bool) -> None:
    if output.suffix.lower() not in (".hss", ".txt"):
        hint = "for a .hs file, use `hspeak --threads SOURCE`"
        raise FileError(f"the output is a source file, so its name must end in .hss: {hint}")
    if any(targets.is_same_file(output, source.name) for source in program.sources):
        raise FileError(f"{output} is one of the sources, so it will not be overwritten")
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
