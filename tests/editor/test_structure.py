"""The outline, searching for a name, folding, colours and indenting."""

import re

from lsprotocol import types

TEXT = """define constant(3, lives)
global variable, begin
  1, gold
end
# The opening,
# in two lines.
plotscript, opening scene, who, begin
  if (who == lives) then, begin
    # Nearly.
    walk hero(
      me, up, 1
    )
  end, else, begin
    switch (gold) do (
      case (1)
        bow
      else
        $1="hi"
    )
  end
  subscript, bow, begin
    wait
  end
end
"""
SPACES = types.FormattingOptions(2, True)


def test_outline(editor):
    file = editor.open(TEXT)
    lives, gold, scene = file.ask("documentSymbol")
    assert [(it.name, it.detail) for it in (lives, gold)] == [("lives", "3"), ("gold", "1")]
    assert file.at(scene.selection_range) == "opening scene"
    assert file.at(scene.range) == TEXT[TEXT.index("plotscript") : -1]
    assert [each.name for each in scene.children] == ["bow"]


def test_searching_finds_names_in_files_that_are_not_open(editor):
    editor.save("scenes.hss", TEXT)
    editor.open("include, scenes.hss\n")
    [found] = editor.request(types.WORKSPACE_SYMBOL, types.WorkspaceSymbolParams("scene open"))
    assert editor.places([found.location]) == [("scenes.hss", 7, "opening scene")]


def test_folds(editor):
    folds = [(it.start_line + 1, it.end_line + 1) for it in editor.open(TEXT).ask("foldingRange")]
    assert folds == [(2, 3), (5, 6), (7, 23), (8, 12), (10, 11), (13, 19), (14, 18), (21, 22)]


def test_colours(editor):
    assert set(editor.open(TEXT).colours()) >= {
        ("lives", "enumMember", "declaration"),
        ("lives", "enumMember"),
        ("gold", "variable", "static"),
        ("opening scene", "function", "declaration"),
        ("who", "parameter"),
        ("walk hero", "function", "defaultLibrary"),
        ("begin", "keyword"),
        ("# Nearly.", "comment"),
        ('"hi"', "string"),
        ("3", "number"),
    }


def test_indenting(editor):
    file = editor.open(re.sub(r"(?m)^ +", "\t ", TEXT))
    assert file.after(file.ask("formatting", options=SPACES)) == TEXT
    with_tabs = file.after(file.ask("formatting", options=types.FormattingOptions(4, False)))
    assert with_tabs == TEXT.replace("  ", "\t")


def test_indenting_a_selection(editor):
    file = editor.open("script, a, begin\nwait\nwait\nend\n")
    line = types.Range(types.Position(1, 0), types.Position(2, 0))
    edits = file.ask("rangeFormatting", options=SPACES, range=line)
    assert file.after(edits) == "script, a, begin\n  wait\nwait\nend\n"


def test_indenting_leaves_a_script_whose_brackets_do_not_pair(editor):
    faulty = "script, a, begin\n    if (1) then (\n        wait\n    wait\nend\n"
    file = editor.open(faulty + "script, b, begin\nwait\nend\n")
    after = file.after(file.ask("formatting", options=SPACES))
    assert after == faulty + "script, b, begin\n  wait\nend\n"
