"""Finding the main source and the game, and noticing when they change."""

from tests.rpg.games import lumps, wide, words

#: The game starts these.
STARTED = "define script(1, opening, none, 2, talk, none)\nscript, opening ()\nscript, talk ()\n"
USES_KING = f"include, game.hsi\nplotscript, main (set tag(tag:met the king, on))\n{STARTED}"


def save_game(editor, name="game.rpgdir"):
    for lump, content in lumps().items():
        editor.save(f"{name}/{lump}", content)


def test_an_included_file_knows_its_main_sources_names(editor):
    editor.save("quest.txt", "global variable(1, gold)\ninclude, parts\\shop.hss\n")
    file = editor.open("script, shop (gold += 1, silver += 1)\n", "parts/shop.hss")
    assert file.problems() == [("unknown-name", "silver")]


def test_a_file_joins_a_game_when_it_is_included(editor):
    main = editor.open("global variable(1, gold)\n¦")
    shop = editor.open("script, shop (gold += 1)\n", "shop.hss")
    assert shop.problems() == [("unknown-name", "gold")]
    main.type("include, shop.hss\n")
    editor.until(lambda: not shop.problems())


def test_a_game_toml_names_the_source_and_its_changes_are_noticed(editor):
    editor.save("game.toml", '[boxes.1]\nname = "plan"\ntext = "Split up."\n')
    file = editor.open_body("show text box(box:plan), show text box(box:regret)")
    assert file.problems() == [("unknown-name", "box:regret")]
    editor.save("game.toml", '[boxes.1]\nname = "regret"\ntext = "Come back!"\n')
    editor.until(lambda: file.problems() == [("unknown-name", "box:plan")])


def test_a_game_that_is_saved_is_read_again(editor):
    save_game(editor)
    file = editor.open(USES_KING)
    assert file.problems() == []
    editor.save("game.rpgdir/game.tmn", bytes(84) + words(21, wide("Met the Queen")))
    editor.until(lambda: file.problems() == [("unknown-name", "tag:met the king")])


def test_a_half_saved_game_is_reported_and_the_last_one_kept(editor):
    editor.save("game.toml", '[boxes.1]\nname = "plan"\ntext = "Split up."\n')
    file = editor.open_body("show text box(box:plan)")
    assert file.problems() == []
    editor.save("game.toml", "[boxes.1")
    assert "game.toml" in editor.until_told("The game cannot be read")
    assert file.replace("end", "end ").problems() == []


def test_of_two_games_the_setting_chooses(editor):
    save_game(editor, "one.rpgdir")
    save_game(editor, "two.rpgdir")
    file = editor.open(USES_KING.removeprefix("include, game.hsi\n"))
    assert "one.rpgdir and two.rpgdir" in editor.until_told("set hspeak.game")
    assert file.problems() == [("unknown-name", "tag:met the king")]
    editor.configure(game=str(editor.folder / "two.rpgdir"))
    file.replace("plotscript", "include, two.hsi\nplotscript")
    editor.until(lambda: not file.problems())


def test_of_two_games_the_one_whose_constants_are_included_is_taken(editor):
    save_game(editor)
    editor.save("backup.rpg", "not a game")
    assert editor.open(USES_KING).problems() == []
    assert editor.client.messages == []


def test_of_two_main_sources_the_setting_chooses(editor):
    editor.save("demo.hss", "global variable(1, silver)\ninclude, shop.hss\n")
    editor.save("full.hss", "global variable(1, gold)\ninclude, shop.hss\n")
    file = editor.open("script, shop (gold += 1)\n", "shop.hss")
    assert "demo.hss and full.hss" in editor.until_told("set hspeak.main")
    assert file.problems() == [("unknown-name", "gold")]
    editor.configure(main=str(editor.folder / "full.hss"))
    editor.until(lambda: not file.problems())


def test_a_bad_setting_is_named(editor):
    editor.configure(engine="zebra")
    assert "ichorescent" in editor.until_told("hspeak.engine")
    editor.configure(game=5)
    editor.until_told("hspeak.game must name a file")
