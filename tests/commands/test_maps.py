"""The commands for maps, doors, zones, battles and the camera."""

from compat.data.maps import TileAnimation, Zone
from compat.data.words import MapSetting
from tests.commands.support import read_rpg, table_test

WORLD = """
[maps.0]
size = [40, 30]
doors.2 = { at = [3, 4], to = [{ map = 2, door = 6, if = 5 }, { map = 1, door = 7 }] }
[maps.1]
name = "Cave"
size = [9, 8]
doors.7 = { at = [1, 2], to = { map = 0, door = 2 } }
[maps.2]
formation-set = 3
doors.6 = { at = [5, 6] }
[formation-sets.3]
formations = [11, 12]
frequency = 25
"""


def furnish(game):
    map = game.maps[0]
    map.layers *= 3
    map.settings[MapSetting.LAYERS_UNDER_WALKERS] = 2
    map.zones[4] = Zone("Pond", frozenset({(1, 1), (1, 2)}))
    game.last_tileset = 5
    game.tile_animations = [[TileAnimation(at), TileAnimation(at + 40)] for at in (10, 20)]


test_maps = table_test(
    {
        "maps have names and sizes": """
            assert(max map id == 2), assert(map width(1) == 9), assert(map height == 30)
            assert(get map name(1, 1) == 1), assert(string equal(1, $0="Cave"))
            assert(get map name(1, 3) == 0)  # error""",
        "a door has a place, on this map or another": """
            assert(door exists(2) == 1), assert(door exists(7) == 0), assert(door exists(7, 1) == 1)
            assert(get door x(2) == 3), assert(get door y(2) == 4), assert(get door y(7, 1) == 2)
            assert(door at spot(3, 4) == 2)
            assert(get door x(7) == -1)  # error""",
        "a number that no door can have is no error": """
            assert(door exists(100) == 0 && door exists(-1, 1) == 0)
            assert(get door y(100) == -1)""",
        "a door leads where its first good link does": """
            assert(get door destination map(2) == 1), assert(get door destination id(2) == 7)
            assert(get door destination id(7, 1) == 2), assert(get door destination id(6, 2) == -1)
            set tag(5, on), assert(get door destination map(2) == 2)
            use door(2), assert(current map == 2 && hero x(0) == 5)""",
        "a map has layers": """
            assert(last layer id == 2), assert(layer id under walkabouts == 1)
            write map block(1, 2, 9, 2), assert(read map block(1, 2, 2) == 9)
            write gmap(11, 5), assert(read gmap(11) == 5)""",
        "a layer has the map's tileset unless it has its own": """
            change tileset(3, 1), change tileset(4), assert(get map tileset == 4)
            assert(layer tileset(0) == 4), assert(layer tileset(1) == 3)
            change tileset(-1, 1), assert(layer tileset(1) == 4)
            layer tileset(3)  # error""",
        "loading a tileset leaves the map's settings alone": """
            change tileset(3, 1), load tileset(4), assert(get map tileset == 0)
            assert(layer tileset(0) == 4), assert(layer tileset(1) == 3)
            load tileset(2, 1), assert(layer tileset(1) == 2)
            load tileset, assert(layer tileset(0) == 0), assert(layer tileset(1) == 3)""",
        "a tileset past the last is passed over": """
            change tileset(5), change tileset(6), change tileset(6, 1)
            assert(layer tileset(0) == 5), assert(layer tileset(1) == 5)""",
        "an animated tile starts from its tileset's pattern": """
            assert(animation start tile(159) == 159), assert(animation start tile(163) == 13)
            change tileset(1, 2), assert(animation start tile(210, 2) == 62)
            set tile animation offset(1, 163), assert(get tile animation offset(1) == 3)
            assert(get tile animation offset(0) == 0)
            get tile animation offset(0, 3)  # error""",
        "a saved state is loaded, in part, until it is deleted": """
            write map block(0, 0, 9), write pass block(0, 0, 1), save map state, reset map state
            assert(read map block(0, 0) == 0), delete map state(mapstate:tile map), load map state
            assert(read map block(0, 0) == 0), assert(read pass block(0, 0) == 1)""",
        "a custom slot is deleted alone": """
            write map block(0, 0, 9), save map state(mapstate:all, 3), save map state
            reset map state, delete map state(mapstate:all, 3), load map state(mapstate:all, 3)
            assert(read map block(0, 0) == 0), load map state, assert(read map block(0, 0) == 9)""",
        "a box that moves is stopped by a wall": """
            write pass block(2, 1, west wall), write pass block(1, 2, north wall)
            assert(check wall collision x(22, 25, 10, 10, 30, 0) == 8)
            assert(check wall collision y(22, 25, 10, 10, 0, 30) == 5)
            assert(check wall collision y(22, 25, 10, 10, 0, -9) == -9)
            check wall collision x(0, 0, -1, 1)  # error""",
        "a zone has a name, tiles and extra data": """
            get zone name(1, 4), assert(string equal(1, $0="Pond")), write zone(4, 7, 7)
            assert(zone number of tiles(4) == 3), assert(zone number of tiles(5) == 0)
            assert(read zone(4, 7, 7)), assert(zone at spot(7, 7, 0) == 4)
            set zone extra(4, 2, 8), assert(get extra(get zone(4), 2) == 8)
            assert(get zone extra(4, 2) == 8), assert(get zone extra(5, 2) == 0)
            get zone extra(4, 3)  # error""",
        "a formation set is read from the map, and picked from": """
            assert(read foe map(1, 1) == 0), teleport to map(2), assert(read foe map(1, 1) == 3)
            assert(formation set frequency(3) == 25), assert(random formation(4) == -1)
            i := 0, for (i, 1, 20) do (s := s, or, 2 ^ (random formation(3) -- 11))
            assert(s == 3)""",
        "each step takes a set's frequency off the countdown": """
            set battle countdown(-5), assert(get battle countdown == 0)
            teleport to map(2), wait(3), set battle countdown(90), walk hero(0, down), wait(6)
            assert(get battle countdown == 65)
            fight formation(12), assert(last formation == 12)""",
        "the camera centres a pixel or a tile": """
            pixel focus camera(300, 250, 50), wait for camera
            assert(camera pixel x == 140), assert(camera pixel y == 150)
            focus camera(10, 10, 50), wait for camera, assert(camera pixel x == 50)
            put camera(5, 6), pan camera(down, 1, 10), wait for camera
            assert(camera pixel x == 5 && camera pixel y == 26)
            camera follows hero, wait, assert(camera pixel x == 0)""",
        "the screen has a size, within limits": """
            assert(get screen width == 320), assert(get screen height == 200)
            set screen resolution(1280, 960)
            set screen resolution(1281, 10)  # error
            set screen resolution(10, 961)  # error
            assert(get screen width == 1280), assert(get screen height == 960)""",
    },
    WORLD,
    data=furnish,
)


def test_an_rpg_has_as_many_tilesets_as_its_lump_holds():
    assert read_rpg({"game.til": bytes(3 * 320 * 200)}).last_tileset == 2
