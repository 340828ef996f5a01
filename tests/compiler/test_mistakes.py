"""Each script in `mistakes/` states the diagnostics that it gives, and it gives no others.

    show value(golld)  # expect error: unknown-name at `golld`: did you mean `gold`?

The last part is to be found in the message or the hint.
"""

import re
from pathlib import Path

import pytest

from compat.base.text import read_text
from tests.compiler.support import compile_text

HERE = Path(__file__).parent
EXPECTATION = re.compile(r"# expect (error|warning): ([a-z-]+) at `(.*?)`(?:: (.*))?$")


@pytest.mark.parametrize("path", sorted((HERE / "mistakes").glob("*.hss")), ids=lambda it: it.stem)
def test_script_gives_the_diagnostics_that_it_states(path):
    text = read_text(path)
    lines = enumerate(text.split("\n"), 1)
    expected = [(number, EXPECTATION.search(line)) for number, line in lines if "# expect" in line]
    found = compile_text(text, name=str(path)).diagnostics
    assert [
        (each.span.line, "error" if each.is_error else "warning", each.code, each.span.spelling)
        for each in found
    ] == [(number, *match.groups()[:3]) for number, match in expected]
    for diagnostic, (_, match) in zip(found, expected, strict=True):
        assert (match[4] or "") in f"{diagnostic.message}; {diagnostic.hint}"
