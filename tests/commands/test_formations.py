"""Formations, and what becomes of scripts' changes to the game's data when it is saved."""

import hspeak
from compat.data.game import FormationSet
from tests.commands.support import table_test
from tests.support import run


def furnish(game):
    game.party.formations = [[1, 10, 20, *[0] * 29, 4, 3, *[0] * 6]]
    game.formation_sets = {1: FormationSet(9, (0, 5, 5, -1))}
    game.song_names, game.general[172] = ["Reel", "Jig"], 1


test_formations = table_test(
    {
        "an enemy is placed by its feet, whatever its size": """
            assert(formation slot x(0, 0) == 27), assert(formation slot y(0, 0) == 54)
            write enemy data(0, enemy:picture size, 2), assert(formation slot y(0, 0) == 100)
            delete enemy from formation(0, 0), assert(formation slot enemy(0, 0) == -1)
            assert(formation slot x(0, 0) == 10)
            assert(formation slot enemy(0, 8) == -1)  # error""",
        "an enemy takes the slot that is asked for, or the first free one": """
            assert(add enemy to formation(0, 0, 60, 70, 5) == 5)
            assert(add enemy to formation(0, 0, 999, -999, 5) == 1)
            assert(formation slot x(0, 5) == 60), assert(formation slot y(0, 5) == 70)
            assert(formation slot x(0, 1) == 337), assert(formation slot y(0, 1) == 0)
            assert(find enemy in formation(0, 0, 2) == 5)
            assert(find enemy in formation(0, 1) == -1)
            i := 0, for (i, 1, 5) do (add enemy to formation(0, 0))
            assert(add enemy to formation(0, 0) == -1)
            assert(find enemy in formation(0, -1, get count) == 8)
            assert(add enemy to formation(0, 1) == -1)  # error""",
        "a slot or the whole is put back": """
            delete enemy from formation(0, 0), add enemy to formation(0, 0, 1, 1, 1)
            set formation background(0, 9), reset formation slot(0, 0)
            assert(find enemy in formation(0, 0, get count) == 2)
            assert(get formation background(0) == 9), reset formation(0)
            assert(formation slot enemy(0, 1) == -1), assert(get formation background(0) == 4)
            reset formation(1)  # error""",
        "a song must exist": """
            assert(get formation song(0) == 2), assert(set formation song(0, 2) == -1)
            assert(set formation song(0, -2) == 0), assert(get formation song(0) == -2)
            get song name(1, 1), assert(string equal(1, $0="Jig"))
            get song name(1, 2), assert(string length(1) == 0)""",
        "a set gives each formation its share": """
            assert(formation probability(1, 5) == 67), assert(formation probability(1, 2) == 0)
            assert(formation probability(0, 5) == 0)""",
    },
    data=furnish,
)

CHANGES = """
    set hero hand x(0, 0, 1), set hero base elemental resist(0, 0, 2), set hero auto battle(0, true)
    set formation background(0, 4), set color(0, 5), set ui color(-1, 6)"""
REPORT = """script, report, begin
    string sprintf(0, $1="%d %d %d %d %d %d", get hero hand x(0),
        hero base elemental resist as int(0), get hero auto battle(0),
        get formation background(0), extract color(get color(0), 2), get ui color(-1))
    trace(0)
end"""


def test_a_slot_holds_the_heroes_changes_and_the_rest_last_until_a_reset():
    source = f"""plotscript, main, again, begin
        if (again) then (report, game over)
        set load script(@loaded), write preference bit(18, false), save in slot(1)
        {CHANGES}
        save in slot(2), load from slot(1, 2)
    end
    script, loaded, slot, next, begin
        report, write preference bit(18, false)
        if (next) then (load from slot(next)) else (reset game(true))
    end
    {REPORT}"""

    def data(game):
        game.general[57] = game.trigger_for("loaded")

    assert run(source, data=data).traces == ["0 100 0 4 5 6", "1 2 1 4 5 6", "0 100 0 0 0 0"]


def test_a_save_holds_them_all(capsys):
    first, second = games = hspeak.Game(), hspeak.Game()
    for game in games:
        game.load_string(f"plotscript, main, begin\n{CHANGES}\nwait, report\nend\n{REPORT}")
    first.tick()
    second.restore(first.save())
    second.tick()
    assert capsys.readouterr().out == "1 2 1 4 5 6\n"
