"""The examples in the README and docs/ work as they say."""

import re
from pathlib import Path

import pytest

from tests.support import project_of, run

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def examples(language):
    """Each block in this language, with the `output` block that follows it, if one does."""
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        blocks = list(BLOCK.finditer(text))
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if block[1] == language:
                output = following[2] if following and following[1] == "output" else None
                line = text.count("\n", 0, block.start()) + 1
                yield pytest.param(block[2], output, id=f"{page.name}:{line}")


@pytest.mark.parametrize(("source", "output"), [each for each in examples("hss") if each.values[1]])
def test_script_traces_what_the_page_says(source, output):
    assert not project_of(source).compile().diagnostics
    assert run(source).traces == output.splitlines()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(("source", "output"), [it for it in examples("python") if it.values[1]])
def test_python_prints_what_the_page_says(source, output, capsys):
    exec(source, {"__name__": "example"})
    assert capsys.readouterr().out == output
