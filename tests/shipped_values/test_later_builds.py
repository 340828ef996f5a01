"""A game that was saved by one build is loaded by another."""

from tests.lowering.support import Both
from tests.shipped_values.support import LoweredGame, collect_at_every_chance

TOML = '[triggers]\nnew-game = "main"\nload-game = "loaded"'
FIRST = """
define record(enemy, name = "", hp = 10)
global variable(1, foes, 2, boss, 3, motto, 4, gold)
plotscript, main, begin
  foes := [enemy("Bat", 3), boss := enemy("Ogre")], motto := "Onward", gold := 16400
  save in slot(1)
end
plotscript, loaded ()
"""
#: What that left in the globals, from each of these ids onwards.
STORED = {
    16384: """
        1213449040 863863851 16408 16441 49980 0 49486 1 0 0 1612709889 561 259 0 -1 131072
        49990 1862695979 49984 1279320515 49980 1947287999 49994 0 49996 196608 49994 131075
        2110762327 64980311 579244278 49992 262146 0 10 49990 196610 49988 49984 49988 262146
        49986 3 49986 65537 1113682944 49984 262146 49982 10 49982 65537 1332179557 49980 65538
        1332639585 1919156224""",
    49980: """
        16439 6 16436 4 16432 49994 16429 3 16425 49994 16421 2 16417 49994 16412 3 16410 0
        16400""",
}


def saved_by(source):
    game = LoweredGame(Both(source, TOML, legacy=True))
    game.game.play(2)
    return game.game.engine.saves.by_slot[1]


def loaded(saved, declarations, body, settling="noop"):
    source = f"""{declarations}
    plotscript, main (load from slot(1), {settling})
    plotscript, loaded ({body})"""
    both = Both(source, TOML, legacy=True)
    collect_at_every_chance(both.lowered)
    game = LoweredGame(both)
    game.game.engine.saves.by_slot[1] = saved
    game.game.play(3)
    return game.played.traces, [each.message for each in game.played.faults]


def test_texts_are_edited_and_fields_and_globals_added():
    declarations = """
    define record(chest, gems = 1)
    define record(enemy, rank = 2, name = "Nobody", hp = 99, loot = ["rag"], title = "the Bold")
    global variable(0, notes, 1, enemies, 2, boss, 3, motto, 4, gold, 5, box)"""
    settling = (
        'enemies := [boss := enemy(1, "Big bat")], motto := "Back", notes := [""], box := chest'
    )
    body = 'append(boss.loot, "club"), trace value(enemies), trace value(motto, gold, notes, box)'
    assert loaded(saved_by(FIRST), declarations, body, settling) == (
        [
            'enemies = [enemy(rank = 2, name = "Bat", hp = 3, loot = ["rag"], title = "the Bold"), '
            'enemy(rank = 2, name = "Ogre", hp = 10, loot = ["rag", "club"], title = "the Bold")]',
            'motto = "Onward", gold = 16400, notes = [], box = none',
        ],
        [],
    )


def test_what_has_changed_its_kind_begins_again():
    declarations = (
        'define record(enemy, name = 7, hp = "full")\nglobal variable(2, boss, 3, motto, 4, gold)'
    )
    settling = 'boss := enemy, motto := [1], gold := "none"'
    assert loaded(saved_by(FIRST), declarations, "trace value(boss, motto, gold)", settling) == (
        ['boss = enemy(name = 7, hp = "full"), motto = [], gold = ""'],
        [],
    )


def test_a_save_from_before_the_game_had_values():
    junk = "variable(i), for (i, 16384, 16500) do (write global(i, i)), write global(1, 5)"
    saved = saved_by(f"plotscript, main ({junk}, save in slot(1))\nplotscript, loaded ()")
    body = 'trace("hello"), append(names, "Ann"), trace value(names)'
    assert loaded(saved, "global variable(1, names)", body) == (["hello", 'names = ["Ann"]'], [])


def test_values_that_no_longer_fit_are_an_error():
    common = "define constant(49000, first value global)\nglobal variable(1, dots)\n"
    saving = "plotscript, main (dots := list of(150, dot), save in slot(1))\nplotscript, loaded ()"
    saved = saved_by(common + "define record(dot, x = 1)\n" + saving)
    grown = common + "define record(dot, x = 1, y = 2, z = 3)"
    traces, errors = loaded(saved, grown, "append(dots, dot), trace value(dots)")
    assert traces == ["dots = [dot(x = 1, y = 2, z = 3)]"]
    assert errors[0].startswith("there is no more room")


def test_the_layout_that_saved_games_hold_is_still_read():
    """These globals were written by 0.2.0. They must never be made again."""
    saved = saved_by("plotscript, main (save in slot(1))\nplotscript, loaded ()")
    for first, words in STORED.items():
        saved.globals.update(enumerate(map(int, words.split()), first))
    declarations = (
        'define record(enemy, name = "", hp = 10)\nglobal variable(1, foes, 2, boss, 3, motto)'
    )
    settling = 'foes := [boss := enemy], motto := ""'
    assert loaded(
        saved, declarations, "trace value(foes[0], foes[1] == boss, motto)", settling
    ) == (
        ['foes[0] = enemy(name = "Bat", hp = 3), foes[1] == boss = 1, motto = "Onward"'],
        [],
    )
