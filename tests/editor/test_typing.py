"""Completion and signature help."""

import pytest

REST = """
global variable(1, party gold)
define record(enemy, hit points = 10)
# Opens a shop.
script, open the shop, keeper, mark up = 5 (variable(takings))
"""


@pytest.mark.parametrize(
    ("typed", "first", "after"),
    [
        ("show text b¦", "show text box", "show text box"),
        ("SHOWTEXTB¦", "show text box", "show text box"),
        ("open the ¦", "open the shop", "open the shop"),
        ("shop open¦", "open the shop", "open the shop"),
        ("wait(1 + party g¦)", "party gold", "wait(1 + party gold)"),
        ("variable(walked), wal¦", "walked", "variable(walked), walked"),
        ("wait(@open¦)", "open the shop", "wait(@open the shop)"),
        ("variable(foe), foe.hi¦", "hit points", "variable(foe), foe.hit points"),
    ],
)
def test_an_offer_replaces_the_whole_name_so_far(editor, typed, first, after):
    file = editor.open_body(typed, REST)
    item = min(file.ask("completion").items, key=lambda each: each.sort_text)
    assert item.label == first
    assert file.after([item.text_edit]).splitlines()[1] == after


def test_offers_come_at_each_key_without_waiting_for_diagnostics(editor):
    file = editor.open_body("  ¦", REST)
    for key in "open th":
        assert "open the shop" in file.type(key).offers()


def test_another_scripts_variables_are_not_offered(editor):
    assert editor.open_body("takin¦", REST).offers() == []


@pytest.mark.parametrize("typed", ["# show¦", '$1="show¦', "variable(sho¦", "wait(1¦"])
def test_no_name_is_offered_where_none_belongs(editor, typed):
    assert editor.open_body(typed).offers() == []


@pytest.mark.parametrize("typed", ["wait(1), ¦", "party gold ¦", "¦"])
def test_a_blank_does_not_bring_up_a_list_that_enter_would_choose_from(editor, typed):
    assert editor.open_body(typed, REST).offers(" ") == []


def test_outside_a_script_only_declarations_are_offered(editor):
    assert editor.open("script, a ()\nglob¦").offers() == ["global variable"]


def test_files_are_offered_after_include(editor):
    editor.save("shops.hss", "")
    editor.save("shops.png", "")
    assert editor.open("include, sh¦").offers() == ["shops.hss"]


@pytest.mark.parametrize(
    ("typed", "parameter"),
    [
        ("open the shop(¦", "keeper"),
        ("open the shop(1 + ¦)", "keeper"),
        ("open the shop(1, ¦)", "mark up = 5"),
        ("open the shop(random(1, 2), (3 + ¦", "mark up = 5"),
        ("open the shop(\n  party gold\n  ¦", "mark up = 5"),
        ("wait(enemy(¦", "hit points"),
    ],
)
def test_signature_help_marks_the_argument(editor, typed, parameter):
    help = editor.open_body(typed, REST).ask("signatureHelp")
    [signature] = help.signatures
    start, end = signature.parameters[help.active_parameter].label
    assert signature.label[start:end] == parameter


def test_no_signature_help_after_the_call(editor):
    assert editor.open_body("open the shop(1)¦", REST).ask("signatureHelp") is None
