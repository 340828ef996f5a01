"""Writes a program as a `.hs` file."""

from dataclasses import replace

from compat.files.lumps import pack_lumps
from hspeak.language.compiler import recursion
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Command
from hspeak.targets.hs import indexes
from hspeak.targets.hs.embedded_sources import offsets_of, write_sources
from hspeak.targets.hs.encoder import Encoder
from hspeak.targets.hs.layout import LIBRARY_VERSION
from hspeak.targets.hs.portability import portable_scripts


def for_engine(program: Program) -> Program:
    """The program as the real engine can hold it. If it cannot, the result is not `ok`."""
    if not program.ok:
        return program
    scripts, errors = portable_scripts(program)
    return replace(program, scripts=scripts, diagnostics=[*program.diagnostics, *errors])


def write_program(program: Program, *, debug_info: bool = True) -> bytes:
    """`program` must be an `ok` result of `for_engine`."""
    offsets = offsets_of(program.sources) if debug_info else None
    scripts, highest_command = [], 0
    with recursion.unlimited():
        for script in program.scripts:
            encoder = Encoder(script, offsets)
            scripts.append((f"{script.id}.hsz", encoder.encode()))
            highest_command = max(highest_command, encoder.highest_command)
    commands = [symbol for _, symbol in program.scope.items() if isinstance(symbol, Command)]
    library = program.library_version or LIBRARY_VERSION
    return pack_lumps(
        [
            ("hs", indexes.write_versions(library, highest_command)),
            ("scripts.txt", indexes.write_text_index(program.scripts)),
            ("scripts.bin", indexes.write_index(program.scripts)),
            ("commands.bin", indexes.write_commands(commands)),
            *scripts,
            *(write_sources(offsets) if offsets else ()),
        ]
    )
