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
ROOT = HERE.parent.parent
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


def test_the_manual_lists_exactly_the_codes_in_use():
    folders = [
        ROOT / "hspeak" / name for name in ("language/syntax", "language/compiler", "targets/hs")
    ]
    source = "".join(read_text(path) for folder in folders for path in folder.glob("*.py"))
    givers = (
        r"(?:error|warn|slip|garble|tell|LiteralError|Diagnostic)\(\s*(?:True, )?|code, message = "
    )
    used = set(re.findall(rf'(?:{givers})"([a-z-]+)"', source))
    assert sorted(listed_codes()[0]) == sorted(used)


def test_the_manual_lists_exactly_the_run_time_codes():
    paths = [*(ROOT / "compat").rglob("*.py"), *(ROOT / "hspeak" / "api").rglob("*.py")]
    givers = r'(?:\.report\(|Problem\(|complain\(\s*.*, |code: str = )"([a-z-]+)"'
    used = {found for path in paths for found in re.findall(givers, read_text(path))}
    assert sorted(listed_codes()[1]) == sorted(used)


def listed_codes():
    parts = read_text(ROOT / "docs" / "errors.md").split("## While scripts run")
    return [re.findall(r"^\| `([a-z-]+)` \|", part, re.MULTILINE) for part in parts]
