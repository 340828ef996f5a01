"""What the editor shows of the game."""

import pytest
from lsprotocol import types

from tests.editor.test_finding import save_game

GAME = '''
[tags]
5 = "Met the King"
[maps.0]
name = "Old Town"
[maps.0.npcs.1]
name = "Sarah"
at = [1, 1]
script = "talk"
[boxes.1]
name = "the plan"
text = "Let's split up."
[boxes.12]
text = """Not you, `Tom`.
Come back!"""
'''
REST = "script, talk ()\nscript, say, what, ticks (show text box(what), wait(ticks))\n"


@pytest.fixture
def body(editor):
    editor.save("game.toml", GAME)
    return lambda text: editor.open_body(text, REST)


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("show text box(¦)", ["box:the plan  Let's split up.", "12  Not you, `Tom`. Come back!"]),
        ("show text box(come back¦)", ["12  Not you, `Tom`. Come back!"]),
        ("show text box(1¦)", ["1  Let's split up.", "12  Not you, `Tom`. Come back!"]),
        ("say(¦", ["box:the plan  Let's split up."]),
        ("set tag(me¦", ["me", "tag:Met the King"]),
        ("if (current map == ¦", ["map:Old Town"]),
        ("walk hero(me, ¦", ["up", "right", "down", "left"]),
        ("variable(sl), free slice(¦", ["sl"]),
    ],
)
def test_the_right_kind_is_offered_first(body, typed, first):
    assert body(typed).offers()[: len(first)] == first


def test_a_bracket_brings_up_only_the_right_kind(body):
    file = body("show text box¦").type("(")
    assert len(file.offers("(")) == 2
    by_number = file.ask("completion").items[1]
    assert "show text box(12\n" in file.after([by_number.text_edit])
    assert file.type("1), wait(").offers("(") == []


def test_hover_on_a_command(body):
    shown = body("walk hero(me, up), wait for hero").hover("walk hero")
    assert "walk hero(who: rank = me, direction = down, tiles = 1)" in shown
    assert "Starts a hero walking" in shown


def test_hover_on_a_number_or_a_constant(body):
    file = body("show text box(12), set tag(5, on), show text box(box:the plan), wait(77)")
    assert "Not you, `Tom`.\nCome back!" in file.hover("12")
    assert "Tag 5, or `tag:Met the King`" in file.hover("5,")
    assert "Let's split up." in file.hover("box:the")
    assert file.hover("77") is None


def test_hover_on_a_script_gives_its_kinds_and_what_starts_it(body):
    file = body("")
    assert "- `what`: box" in file.hover("say") and "`ticks`:" not in file.hover("say")
    assert 'Started by NPC 1 "Sarah" on map 0 "Old Town"' in file.hover("talk")


@pytest.mark.parametrize(
    "hinted",
    [
        "show text box(12«Not you, `Tom`. Come back!»), say(1«Let's split up.», 1)",
        "set tag(5«Met the King», 1), set tag(6, 0), set tag(tag:met the king, on)",
        "walk npc(1«Sarah», 2«down», 1), walk hero(0, (1), 1)",
        "show text box(1 + 11), show text box(11 + 1), show text box(random(1, 12))",
        "if (current map == 0«Old Town» && current map <> 0 + 1) then ()",
        "if (1 + current map == 0 || hero direction(me) == 3«left») then ()",
        "switch (current map) do (case (0«Old Town») switch (days of play) do (case (0) wait))",
        "wiat(1), show text box(1«Let's split up.»",
    ],
)
def test_hints_name_bare_numbers(body, hinted):
    file = body("".join(part.rpartition("»")[2] for part in hinted.split("«")))
    hints = file.ask("inlayHint")
    drawn = [types.TextEdit(types.Range(it.position, it.position), f"«{it.label}»") for it in hints]
    assert file.after(drawn).splitlines()[1] == hinted


def test_a_hint_can_take_its_numbers_place(body):
    file = body("set tag(5, on)")
    [hint] = file.ask("inlayHint")
    assert "set tag(tag:Met the King, on)" in file.after(hint.text_edits)


def test_references_to_a_thing_are_by_number_and_by_name(body):
    file = body("set tag(5, on)\nwait(5)\nwait(tag:met the king)\nwait(check tag(tag:mettheking))")
    assert [line for _, line, _ in file.references("¦5, on")] == [2, 5]
    assert [line for _, line, _ in file.references("tag:met")] == [2, 4, 5]


def test_a_lens_says_what_starts_a_script(body):
    file = body("")
    assert [(file.at(it.range), it.command.title) for it in file.ask("codeLens")] == [
        ("main", "Started by the game: as its new-game script"),
        ("talk", 'Started by NPC 1 "Sarah" on map 0 "Old Town": when it is used'),
    ]


def test_renaming_a_script_that_the_game_starts_asks_first(editor, body):
    file = body("")
    assert file.rename("say", "tell") and file.rename("talk", "TALK")
    assert editor.questions == []
    assert file.rename("talk", "chat") is None
    assert 'NPC 1 "Sarah"' in editor.questions[0]
    editor.button = "Rename it anyway"
    assert file.rename("talk", "chat") == {"main.hss": file.text.replace("talk", "chat")}


def test_the_editors_own_game_gives_names_as_they_were_written(editor):
    save_game(editor)
    file = editor.open("plotscript, opening (set tag(¦))")
    assert file.offers()[:2] == ["tag:Met the King  Met the King!", "tag:met the king 2"]


def test_what_to_run_is_known_for_a_file_that_is_not_open(editor):
    game = editor.save("game.toml", GAME)
    main = editor.save("main.hss", "include, parts/talk.hss\n")
    uri = editor.save("parts/talk.hss", REST + "\n# The end.\n").as_uri()

    def target(line):
        given = {"textDocument": {"uri": uri}, "position": {"line": line, "character": 0}}
        return editor.request_of_ours("hspeak/target", given)

    assert target(1) == {
        "program": str(main),
        "game": str(game),
        "plotscr": None,
        "script": "say",
        "parameters": ["what", "ticks"],
    }
    assert target(3)["script"] is None
