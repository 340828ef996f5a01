"""Places are right however a file is written, and however an editor counts."""

import pytest
from lsprotocol import types

from tests.editor.support import Editor

TEXT = """\
global variable(1, café)  # \x0c \x85 \u2028 are not line ends
script, a, begin
\tvariable(note), note := "🐹🐹 é", café += 1, wiat(1)
end
"""


def check_places(editor, line_end):
    file = editor.open(TEXT.replace("\n", line_end))
    assert ("unknown-name", "wiat") in file.problems()
    assert file.references("café +=") == [("main.hss", 1, "café"), ("main.hss", 3, "café")]
    assert {('"🐹🐹 é"', "string"), ("café", "variable", "static")} <= set(file.colours())
    assert file.fixes()["Change to `wait`"] == file.text.replace("wiat", "wait")
    [item] = file.replace("wiat", "wait(1), caf").ask("completion").items
    assert 'é", café += 1, wait(1), café(1)' in file.after([item.text_edit])


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_line_ends(editor, line_end):
    check_places(editor, line_end)


def test_neovim_counts_bytes(editor):
    neovim = Editor("neovim", "utf-8")
    neovim.folder = editor.folder
    try:
        assert neovim.server.capabilities.position_encoding == "utf-8"
        check_places(neovim, "\n")
    finally:
        neovim.quit()


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8", "utf-8-sig", "utf-16"])
def test_a_file_that_is_not_open(editor, encoding):
    editor.save("other.hss", "script, déjà (wiat)\r\n\tscript, là (déjà)\r\n".encode(encoding))
    file = editor.open("include, other.hss\nscript, a (dé¦jà)\n")
    found = file.ask("references", context=types.ReferenceContext(True))
    starts = [(it.range.start.line, it.range.start.character) for it in found if "other" in it.uri]
    assert starts == [(0, 8), (1, 13)]


def test_a_place_past_the_end_is_the_end(editor):
    file = editor.open("script, alpha (alpha")
    assert "alpha" in file.ask("hover", position=types.Position(0, 500)).contents.value
    assert "alpha" in file.ask("hover", position=types.Position(9, 0)).contents.value
