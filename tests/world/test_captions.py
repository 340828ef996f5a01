from compat.files.lumps import pack_lumps, parse_lumps
from compat.files.rpg.file import RpgFile
from compat.files.rpg.game import read_game
from tests.rpg import games


def test_a_game_can_rename_the_built_in_menu_items():
    lumps = games.lumps() | {"game.stt": bytes(60 * 11) + b"\x04Pack"}
    data = read_game(RpgFile(parse_lumps(pack_lumps(lumps.items()), "game.rpg")))
    assert data.special_captions[:2] == ["Pack", "Spells"]
