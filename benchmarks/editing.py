"""How soon a `Compiler` has every diagnostic again, after an edit to a file of 55,000 lines.

    python -m benchmarks.editing [FILE]

A FILE, such as Sword of Jade's `jade.hss`, takes the place of the made-up game.
"""

import re
import sys
from functools import partial
from pathlib import Path

from benchmarks.measuring import best, expect, milliseconds, row, timed
from benchmarks.starting import many_scripts
from compat.base.text import read_text
from hspeak.language.compiler.program import Compiler, Sources
from hspeak.language.library import standard_library
from hspeak.language.syntax.files import LocalFiles
from hspeak.language.syntax.source import Source

_HEADING = re.compile(r"^(?:plot)?script *,.*\n", re.MULTILINE | re.IGNORECASE)
#: Where each edit goes in a script's first line, what it adds, and the errors that it makes.
_EDITS = {
    "A new line in a script": (1, "  wait(1)\n", []),
    "A misspelt name": (1, "  wiat(1)\n", ["unknown-name"]),
    "A new script": (0, "script, just added (wait(1))\n", []),
}


def editing(path: Path | None = None) -> None:
    text = read_text(path) if path else many_scripts(1000, 55)
    path, compiler = path or Path("game.hss"), Compiler(standard_library())

    def compile_text(text: str, errors: list[str]) -> None:
        program = compiler.compile(Sources([Source(str(path), text)], LocalFiles(path)))
        found = [each.code for each in program.diagnostics if each.is_error]
        expect(found == errors, found)

    def edit(edited: str, errors: list[str]) -> float:
        compile_text(text, [])
        return timed(partial(compile_text, edited, errors))

    beside = f"the first compile, {milliseconds(timed(partial(compile_text, text, [])))}"
    headings = list(_HEADING.finditer(text))
    for name, (side, addition, errors) in _EDITS.items():
        at = headings[len(headings) // 2].span()[side]
        [seconds] = best(partial(edit, text[:at] + addition + text[at:], errors))
        row(f"{name}: ms", milliseconds(seconds), beside, 1000 * seconds, 300)


if __name__ == "__main__":
    editing(*map(Path, sys.argv[1:2]))
