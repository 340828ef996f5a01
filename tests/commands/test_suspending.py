"""The commands that suspend and resume the engine's rules."""

from tests.commands.support import table_test
from tests.world.support import check

WORLD = """
[maps.0]
size = [40, 30]
npcs.0 = { at = [0, 1] }
npcs.1 = { at = [8, 8] }
doors.0 = { at = [1, 0], to = { map = 0, door = 1 } }
doors.1 = { at = [20, 20] }
[maps.1]
formation-set = 1
[formation-sets.1]
formations = [7]
frequency = 200
[boxes.1]
choices = ["Yes", "No"]
choice-tags = [2, 3]
"""
#: Each with its bit in general word 44.
FAMILIES = [
    (0, "suspend npcs", "resume npcs", "npcs are suspended"),
    (1, "suspend player", "resume player", "player is suspended"),
    (2, "suspend obstruction", "resume obstruction", "obstruction is suspended"),
    (3, "suspend hero walls", "resume hero walls", "hero walls are suspended"),
    (4, "suspend npc walls", "resume npc walls", "npc walls are suspended"),
    (5, "suspend caterpillar", "resume caterpillar", "caterpillar is suspended"),
    (5, "suspend catapillar", "resume catapillar", "caterpillar is suspended"),
    (6, "suspend random enemies", "resume random enemies", "random enemies are suspended"),
    (6, "suspend random enemys", "resume random enemys", "random enemies are suspended"),
    (7, "suspend box advance", "resume box advance", "box advance is suspended"),
    (8, "suspend overlay", "resume overlay", "overlay is suspended"),
    (9, "suspend map music", "resume map music", "map music is suspended"),
    (10, "suspend doors", "resume doors", "doors are suspended"),
    (11, "suspend timers", "resume timers", "timers are suspended"),
    (12, "suspend textbox controls", "resume textbox controls", "textbox controls are suspended"),
    (13, "suspend walkabouts", "resume walkabouts", "walkabouts are suspended"),
]

test_flags = table_test(
    {
        suspend: f"""
            {suspend}, {suspend}, assert({test} == 1), assert(read general(44) == {1 << bit})
            {resume}, assert({test} == 0), assert(read general(44) == 0)"""
        for bit, suspend, resume, test in FAMILIES
    }
)

#: What to try, and what is so afterwards only if the rule is in force.
RULES = {
    "npcs": ("alter npc(1, npcstat:move type, 2), wait(6)", "npc pixel y(1) > 160"),
    "obstruction": ("set hero position(0, 0, 0), walk hero(0, down), wait(6)", "hero y(0) == 0"),
    "hero walls": (
        "write pass block(4, 4, 15), set hero position(0, 4, 4), walk hero(0, down), wait(6)",
        "hero y(0) == 4",
    ),
    "npc walls": (
        "write pass block(8, 8, 15), set npc position(1, 8, 8), walk npc(1, down), wait(6)",
        "npc y(1) == 8",
    ),
    "caterpillar": (
        "add hero(0), put hero(0, 80, 80), walk hero(0, down, 2), wait(11)",
        "hero y(1)",
    ),
    "random enemies": (
        "teleport to map(1, 5, 5), wait(3), walk hero(0, down), wait(6)",
        "last formation == 7",
    ),
    "box advance": ("show text box(1), wait(12)", "current text box == -1"),
    "map music": ("play song(3), teleport to map(1 -- current map), wait(3)", "current song == -1"),
    "doors": ("set hero position(0, 0, 0), walk hero(0, right), wait(6)", "hero x(0) == 20"),
    "timers": ("set timer(0, 9, 1), wait(2)", "read timer(0) == 7"),
    "walkabouts": ("walk npc(1, down), wait(6)", "npc y(1) == 9"),
}

test_rules = table_test(
    {
        rule: f"""
            suspend {rule}, {trial}, assert(not({outcome}))
            resume {rule}, {trial}, assert({outcome})"""
        for rule, (trial, outcome) in RULES.items()
    }
    | {
        "resuming random enemies starts a new countdown": """
            set battle countdown(999), resume random enemies
            assert(get battle countdown >= 40 && get battle countdown <= 160)"""
    },
    WORLD,
)


def test_suspended_textbox_controls_leave_the_choice_where_it_is():
    body = """
        suspend textbox controls, show text box(1), wait(15), advance text box
        assert(check tag(2) && not(check tag(3)))
        resume textbox controls, show text box(1), wait(15), advance text box
        assert(check tag(3))"""
    check(body, WORLD, keys="12 press down\n27 press down")
