import pytest

from compat.data.maps import VehicleData
from compat.data.words import MapSetting
from tests.world.support import check

WORLD = """
[maps.0]
size = [16, 10]
walls = '''
...
.#.
.#.
'''
npcs.0 = { at = [0, 2] }
npcs.1 = { at = [1, 0], vehicle = 0 }
doors.0 = { at = [0, 1], to = { map = 1, door = 0 } }
doors.1 = { at = [9, 9], to = { map = 0, door = 2 } }
doors.2 = { at = [6, 6] }
[maps.1]
doors.0 = { at = [5, 5] }
[vehicles.0]
speed = 10
riding-tag = 2
passes-walls = true
"""

CASES = {
    "an NPC finds its way round a wall": """
        pathfind npc to(0, 2, 2), assert(npc is walking(0)), t := milliseconds, wait for npc(0)
        assert(npc x(0) == 2 && npc y(0) == 2), assert(milliseconds -- t == 21 * 55)""",
    "an NPC gives up when it has stood still long enough": """
        pathfind npc to(0, 1, 1, 3), wait for npc(0), assert(npc x(0) == 0 && npc y(0) == 1)""",
    "a hero's route ends with the map": """
        pathfind hero to(0, 0, 5), wait(5), assert(current map == 1)
        assert(not(hero is walking(0)))""",
    "a path can be written down": """
        s := create container, assert(pathfind into extra as npc(s, 0, 0, 2, 2, 2))
        assert(extra length(s) == 10), assert(get extra(s, 3) == 3)""",
    "zones keep an NPC in": """
        write zone(3, 0, 3), alter npc(0, 15, 3), walk npc(0, down), wait for npc(0)
        walk npc(0, down), wait for npc(0), assert(npc y(0) == 3)
        assert(zone at spot(0, 3) == 3)""",
    "mounting waits while walkabouts are suspended": """
        use npc(1), suspend walkabouts, wait(9), assert(hero pixel x < 20)
        resume walkabouts, wait(4), assert(hero pixel x == 20)
        gracefully dismount vehicle, suspend walkabouts, wait(9), assert(current vehicle id == 0)
        resume walkabouts, wait(2), assert(current vehicle id == -1)""",
    "a vehicle carries the party over walls": """
        use npc(1), wait(4), assert(current vehicle id == 0), assert(check tag(2))
        walk hero(0, down, 3), wait for hero, assert(npc y(1) == 3), assert(get hero speed == 10)
        gracefully dismount vehicle, wait, assert(not(check tag(2)))
        assert(get hero speed == 4)""",
    "a teleport past the edge of a map brings the whole party to the edge": """
        suspend walkabouts, teleport to map(0, 95, -3)
        assert(hero x(0) == 15 && hero y(0) == 0), assert(hero x(1) == 15)""",
    "an airship dips below the ground as it lands": """
        alter npc(1, 14, 2), force mount vehicle(1), wait(30), gracefully dismount vehicle
        while (hero z(0) > 0) do (wait)
        assert(hero z(0) == -2), wait, assert(hero z(0) == 0)""",
    "a teleport ends a ride, even within the map": """
        force mount vehicle(1), wait(9), assert(current vehicle id == 0)
        teleport to map(0, 4, 4), assert(current vehicle id == -1), assert(not(check tag(2)))""",
    "a door within the map leaves the party in the air": """
        alter npc(1, 14, 2), force mount vehicle(1), wait(30), set hero speed(0, 1)
        set hero z(0, 3), use door(1), assert(current vehicle id == 1), assert(hero z(0) == 30)
        assert(get hero speed == 4), assert(hero x == 6)""",
    "a boat that can find no way on puts the party ashore": """
        alter npc(1, 14, 3), force mount vehicle(1), wait(20), pathfind hero to(0, 5, 0, 99)
        wait(3), assert(current vehicle id == 2), wait(20), cancel hero walk(0), wait(20)
        assert(current vehicle id == 2)
        pathfind hero to(0, 9, 0), wait(20), assert(current vehicle id == -1)""",
    "a hero in line chases nothing": """
        hero chases npc(1, 0), assert(not(hero is chasing(1)))
        suspend caterpillar, assert(hero is chasing(1) == npc reference(0))""",
    "a map's state can be kept and put back": """
        write pass block(5, 5, 3), set npc position(0, 9, 9), save map state(mapstate:all, 4)
        reset map state, assert(npc x(0) == 0), load map state(mapstate:passmap, 4)
        assert(npc x(0) == 0), assert(read pass block(5, 5) == 3)""",
    "timers that run in battle can cut one short": """
        set timer(0, 10, 1, 0, -1, timerflag:battle + timerflag:critical)
        set timer(1, 20, 1, 0, -1, timerflag:battle), set timer(2, 20, 1)
        assert(fight formation(0) == false)
        assert(read timer(1) == 8), assert(read timer(2) == 19)""",
}


def furnish(game):
    game.vehicles += VehicleData(elevation=30), VehicleData(speed=3, dismounts_ahead=True)


@pytest.mark.parametrize("body", CASES.values(), ids=CASES)
def test_travel(body):
    check(body, WORLD, data=furnish)


@pytest.mark.parametrize("forbidden", [0, 1])
def test_a_map_with_no_menu_has_none_in_a_vehicle(forbidden):
    def forbid(data):
        data.maps[0].settings[MapSetting.NO_MENU] = forbidden

    body = f"use npc(1), wait(12), assert((top menu == 0) == {forbidden})"
    check(body, WORLD + "[menus.0]\nallow-gameplay = true", keys="9 press menu", data=forbid)
