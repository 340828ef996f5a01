"""The commands that only old compiled games call."""

from compat.data.party import FORMATION_WORDS, FormationWord
from compat.data.words import General
from tests.commands.support import read_rpg, table_test


def furnish(game):
    game.general[General.LAST_SOUND] = 5
    game.global_text = read_rpg({"game.stt": bytes(11) + b"\4Mana" + bytes(6)}).global_text
    game.party.formations = [[0] * FORMATION_WORDS]
    game.party.formations[0][FormationWord.SONG] = 3


test_retired = table_test(
    {
        "the time played": """
            write general(51, 1), write general(52, 2), write general(53, 3)
            d := (_old days of play), h := (_old hours of play), m := (_old minutes of play)
            assert(d * 100 + h * 10 + m == 123)""",
        "an NPC is said to walk when it does not": """
            assert(_old npc is walking(0)), walk npc(0, down), assert(_old npc is walking(0) == 0)
            assert(_old npc is walking(7) == 0)""",
        "a formation's song is counted from 1": """
            assert(_old get formation song(0) == 3), assert(_old get formation song(-1) == 0)""",
        "global text": """
            assert(_old get global string(0, 1)), assert(string equal(0, $1="Mana"))
            assert(_old get global string(0, 310) == 0), assert(string length(0) == 4)
            _old get global string(256, 1)  # error""",
        "sounds are played by slot, but stopped by number": """
            assert(not(_old sound slots)), _old load sound(2, 5), assert(_old sound slots == 8)
            assert(play sound(5) == 0), play sound(2), assert(sound is playing(2))
            stop sound(2), assert(sound is playing(2))
            stop sound(5), assert(sound is playing(2) == 0)
            _old free sound(2), assert(play sound(2) == 0)""",
    },
    "maps.0.npcs.0.at = [3, 3]",
    data=furnish,
)
