"""The examples in the README and docs/ work as they say."""

import re
from itertools import pairwise, takewhile
from pathlib import Path

import pytest

from hspeak.play.mode import is_multitasking
from tests.support import project_of, run_compiled

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def examples(language):
    """Each block in this language, with any `toml` before it, and `input` and `output` after."""
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        blocks = list(BLOCK.finditer(text))
        for index, (before, block) in enumerate(pairwise([None, *blocks])):
            if block[1] == language:
                following = takewhile(lambda it: it[1] in ("input", "output"), blocks[index + 1 :])
                after = dict(reversed([each.groups() for each in following]))
                line = text.count("\n", 0, block.start()) + 1
                is_world = (
                    before
                    and before[1] == "toml"
                    and not text[before.end() : block.start()].strip()
                )
                toml = before[2] if is_world else None
                yield pytest.param(
                    block[2],
                    after.get("output"),
                    toml,
                    after.get("input"),
                    id=f"{page.name}:{line}",
                )


@pytest.mark.parametrize(
    ("source", "output", "toml", "keys"), [each for each in examples("hss") if each.values[1]]
)
def test_script_traces_what_the_page_says(source, output, toml, keys):
    project = project_of(source, toml)
    program = project.compile()
    assert not program.diagnostics
    legacy = not is_multitasking(program, project.data)
    played = run_compiled(project.data, program, legacy=legacy, keys=keys)
    assert played.traces == output.splitlines()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    ("source", "output", "toml", "keys"), [it for it in examples("python") if it.values[1]]
)
def test_python_prints_what_the_page_says(source, output, toml, keys, capsys):
    exec(source, {"__name__": "example"})
    assert capsys.readouterr().out == output
