"""Hover, definitions, references and renaming."""

import pytest
from pygls.exceptions import JsonRpcException

MAIN = """include, shop.hss
global variable(1, gold)  # What the party has.
plotscript, main, begin
  variable(price)
  price := 5
  Open Shop(price)  # open shop
  run script by id(@openshop, gold)
end
"""
SHOP = """# Sells ```things```.
script, open shop, price, begin
  gold -= price
  haggle
  subscript, haggle (wait(price))
end
script, greeting (return("hello"))
"""


@pytest.fixture
def main(editor):
    editor.save("shop.hss", SHOP)
    return editor.open(MAIN)


def test_hover_gives_a_scripts_comment_as_text_and_whether_it_waits(editor, main):
    shown = main.hover("Open Shop")
    assert "open shop(price)" in shown and "It can wait." in shown
    assert "````text\nSells ```things```.\n````" in shown
    shown = editor.open(SHOP, "shop.hss").hover("greeting")
    assert "It gives text. It never waits." in shown


def test_hover_on_a_global_and_on_nothing(main):
    assert "What the party has." in main.hover("gold)\nend")
    assert main.hover("# open¦ shop") is None


def test_definitions(editor, main):
    def definition(words):
        return editor.places(main.point_at(words).ask("definition"))

    assert definition("Open Shop") == definition("¦@open") == [("shop.hss", 2, "open shop")]
    assert definition("price :=") == [("main.hss", 4, "price")]
    assert definition("shop.hss") == [("shop.hss", 1, "")]


def test_references_are_found_in_any_spelling_but_not_in_comments(main):
    uses = [("main.hss", 6, "Open Shop"), ("main.hss", 7, "openshop")]
    assert main.references("Open Shop", with_declaration=False) == uses
    assert main.references("Open Shop") == [*uses, ("shop.hss", 2, "open shop")]


def test_a_variable_is_not_confused_with_anothers_of_its_name(editor, main):
    assert [line for _, line, _ in main.references("price")] == [4, 5, 6]
    assert [main.at(it.range) for it in main.ask("documentHighlight")] == ["price"] * 3
    renamed = editor.open(SHOP, "shop.hss").rename("price", "cost")
    assert renamed == {"shop.hss": SHOP.replace("price", "cost")}


def test_renaming_reaches_included_files_and_tests(editor, main):
    editor.save("tests/test_shop.hss", "include, ../main.hss\nscript, test it (open shop(1))\n")
    assert main.rename("Open Shop", "trade") == {
        "main.hss": MAIN.replace("Open Shop", "trade").replace("openshop", "trade"),
        "shop.hss": SHOP.replace("open shop", "trade"),
        "test_shop.hss": "include, ../main.hss\nscript, test it (trade(1))\n",
    }


def test_renaming_a_field(editor):
    text = "define record(enemy, hp = 1)\nscript, a (variable(it), it := enemy(2), it.hp += 1)\n"
    assert editor.open(text).rename("hp +=", "life") == {"main.hss": text.replace("hp", "life")}


def test_renaming_works_among_mistakes(editor):
    text = "global variable(1, gold)\nscript, a (wiat(gold, if (gold != 1\nscript, b (gold := \n"
    assert editor.open(text).rename("gold", "cash") == {"main.hss": text.replace("gold", "cash")}


@pytest.mark.parametrize(
    ("words", "name", "reason"),
    [
        ("gold", "price", "already a variable"),
        ("gold", "Show Text Box", "already a"),
        ("gold", "a, b", "cannot be a name"),
        ("gold", "a # b", "cannot be a name"),
        ("gold", "12", "cannot be a name"),
        ("gold", "end", "cannot be a name"),
        ("run script", "call", "part of HamsterSpeak"),
    ],
)
def test_a_rename_that_would_change_the_meaning_is_refused(main, words, name, reason):
    with pytest.raises(JsonRpcException, match=reason):
        main.rename(words, name)


def test_no_renaming_while_a_file_is_missing(editor):
    with pytest.raises(JsonRpcException, match="could be missed"):
        editor.open(MAIN).point_at("gold").ask("prepareRename")
