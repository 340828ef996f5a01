"""The commands for the heroes and NPCs on the map."""

from tests.commands.support import table_test

WORLD = """
[maps.0]
size = [40, 30]
npcs.0 = { at = [[3, 4], [3, 4], [8, 8]] }
npcs.1 = { at = [5, 0], if = 2 }
npcs.2 = { at = [0, 9], vehicle = 0 }
npcs.3 = { at = [0, 1], box = 1 }
[boxes.1]
text = "Hi"
[vehicles.0]
"""
#: An NPC with room to walk.
NPC = "n := npc reference(0, 2)\n"
CLEAR = "set hero position(0, 10, 10)\n"

test_heroes = table_test(
    {
        "a hero is placed by tile or by pixel, and has a height": """
            set hero position(0, 2, 3), assert(hero pixel x(0) == 40 && hero pixel y(0) == 60)
            put hero(0, 25, 47), assert(hero x(0) == 1 && hero y(0) == 2)
            set hero z(9, -6), assert(hero z(3) == -6), assert(hero z(0) == 0)""",
        "a hero faces a tile": f"""{CLEAR}
            set hero direction(0, left), assert(hero direction(0) == left)
            assert(forward x(0) == 9), assert(forward y(0) == 10)
            set hero direction(0, -4), assert(hero direction(0) == up)
            assert(forward y(0) == 9)""",
        "the tile ahead is off the map, unless the map wraps": """
            set hero direction(0, left), assert(forward x(0) == -1)
            set map edge mode(wrap), assert(forward x(0) == 39)""",
        "a hero has two frames": """
            set hero frame(0, 5), assert(hero frame(0) == 1)
            set hero frame(0, -1), assert(hero frame(0) == 0)""",
        "a wall is felt from both sides, and at the edge": f"""
            assert(check hero wall(0, up)), {CLEAR}
            write pass block(11, 10, west wall), write pass block(8, 8, south wall)
            assert(check hero wall(0, right)), assert(not(check hero wall(0, left)))
            {NPC} assert(check npc wall(n, down)), assert(not(check npc wall(n, up)))""",
        "a hero walks at its speed": f"""{CLEAR}
            set hero speed(0, 10), assert(get hero speed(0) == 10), walk hero(0, down, 3)
            assert(hero is walking(0)), wait, assert(hero pixel y(0) == 210)
            wait for hero(0), assert(hero y(0) == 13)
            walk hero(0, up, 1), wait for all, assert(hero pixel y(0) == 240)""",
        "a hero whose walk is cancelled finishes its step": f"""{CLEAR}
            walk hero(0, down, 5), wait(2), cancel hero walk(0), wait(9)
            assert(hero pixel y(0) == 220)""",
        "a hero chases until it is stopped": f"""{CLEAR} {NPC}
            hero chases npc(0, n), assert(hero is chasing(0) == n)
            cancel hero walk(0), assert(hero is chasing(0) == 0)
            pathfind hero to(0, 12, 10), assert(hero is chasing(0) == 0)
            wait for hero(0), assert(hero x(0) == 12)""",
        "a vehicle is an NPC": """
            assert(current vehicle npc == 0), force mount vehicle(2), wait(9)
            assert(current vehicle npc == npc reference(2)), assert(current vehicle id == 0)
            dismount vehicle, assert(current vehicle npc == 0), force mount vehicle(2), wait(9)
            gracefully dismount vehicle, wait(20), assert(current vehicle id == -1)""",
    },
    WORLD,
)

test_npcs = table_test(
    {
        "an NPC has a place, a height, a direction and a frame": f"""{NPC}
            set npc position(n, 2, 3), assert(npc pixel x(n) == 40 && npc pixel y(n) == 60)
            put npc(n, 25, 47), assert(npc x(n) == 1 && npc y(n) == 2)
            set npc z(n, 6), assert(npc z(n) == 6), assert(npc z(0) == 0)
            set npc direction(n, -7), assert(npc direction(n) == left)
            set npc frame(n, 5), assert(npc frame(n) == 1)""",
        "hidden NPCs are not counted or listed": """
            assert(npc copy count(0) == 3), assert(npc copy count(1) == 0)
            assert(next npc reference(0) == -1), assert(next npc reference(-3) == -5)
            assert(next npc reference(-6) == 0), assert(npc at spot(5, 0) == 0)
            assert(npc is disabled(-4) == 1), assert(npc is disabled(1) == 1)
            set tag(2, on), assert(npc is disabled(-4) == 0), assert(npc copy count(1) == 1)
            next npc reference(1)  # error""",
        "NPCs are found on a tile or under a pixel": """
            assert(npc at spot(3, 4, 1) == -2), assert(npc at spot(3, 4, get count) == 2)
            put npc(-1, 70, 80), assert(npc at spot(3, 4) == -1), assert(npc at spot(4, 4) == 0)
            assert(npc at pixel(89, 99) == -1), assert(npc at pixel(90, 99) == 0)
            assert(npc at pixel(79, 80, get count) == 2), assert(npc at pixel(79, 80, 1) == -2)""",
        "an NPC that changes its type takes on that type's conditions": f"""{NPC}
            change npc id(n, 3), assert(get npc id(n) == 3), assert(npc copy count(3) == 2)
            change npc id(n, 4)  # error
            change npc id(n, 1), assert(npc is disabled(n))""",
        "an NPC is made and destroyed, and its type is altered": """
            n := create npc(3, 6, 7, up), assert(npc at spot(6, 7) == n)
            alter npc(n, npcstat:move speed, 10), assert(read npc(3, npcstat:move speed) == 10)
            destroy npc(n), assert(npc at spot(6, 7) == 0)""",
        "an NPC can ignore walls": f"""{NPC}
            write pass block(8, 8, south wall), assert(get npc ignores walls(n) == 0)
            set npc ignores walls(n), assert(get npc ignores walls(n) == 1), walk npc(n, down)
            assert(npc is walking(n)), wait for npc(n), assert(npc y(n) == 9)""",
        "an NPC can be walked through": """
            assert(get npc obstructs(3) == 1), set npc obstructs(3, off)
            assert(get npc obstructs(3) == 0), walk hero(0, down), wait(6)
            assert(hero y(0) == 1)""",
        "an NPC can be kept from moving by itself": f"""{NPC}
            assert(get npc moves(n) == 1), set npc moves(n, off), assert(get npc moves(n) == 0)
            alter npc(0, npcstat:move type, 2), wait(6), assert(npc pixel y(n) == 160)
            set npc moves(n), wait(6), assert(npc pixel y(n) > 160)""",
        "an NPC can be kept from being touched": """
            assert(get npc usable(3) == 1), set npc usable(3, off), assert(get npc usable(3) == 0)
            alter npc(3, npcstat:activation, 1), walk npc(3, up), wait(6)
            assert(current text box == -1)
            set npc usable(3), walk npc(3, up), wait(6), assert(current text box == 1)""",
        "the NPC whose box is up is speaking": """
            assert(speaking npc == 0), use npc(3), assert(speaking npc == npc reference(3))
            advance text box, assert(speaking npc == 0)""",
        "an NPC chases until it is stopped": f"""{NPC}
            npc chases npc(n, 3), assert(npc is chasing(n) == npc reference(3))
            cancel npc walk(n), assert(npc is chasing(n) == 0)
            pathfind npc to(n, 10, 8), assert(npc is chasing(n) == 0)
            wait for npc(n), assert(npc x(n) == 10)""",
        "a path is written as pairs of numbers": f"""{NPC} s := create container
            assert(pathfind into extra as npc(s, n, 8, 8, 10, 8)), assert(get extra(s, 4) == 10)
            assert(pathfind into extra as hero(s, 9, 9, 9, 10)), assert(extra length(s) == 4)""",
    },
    WORLD,
)

test_pools = table_test(
    {
        "an NPC belongs to the map's pool or the game's": """
            n := create npc(0), assert(get npc pool(n) == pool:local)
            change npc id(n, 0, pool:global), assert(get npc pool(n) == pool:global)
            assert(npc copy count(0, pool:global) == 1), assert(npc copy count(0) == 0)
            get npc pool(0)  # error"""
    }
)
