"""Which scripts of the run-time part stand in for which commands."""

from typing import Final

from compat.commands.declare import FIRST_OWN_ID as _OWN
from compat.data.words import Suspend

WAIT: Final = 1
RUN_SCRIPT_BY_ID: Final = 176
SET_TIMER, ALLOCATE_TIMERS = 260, 470
#: Which argument of `set timer` names the script.
TIMER_SCRIPT: Final = 3
IMPORT_GLOBALS, CURRENT_TEXT_BOX, GET_CALLING_SCRIPT_ID = 172, 320, 568
RESET_GAME, LOAD_FROM_SLOT, LOAD_MENU = 438, 174, 234
BLOCKING_SCRIPT, KILL_SCRIPT, WAIT_FOR_CHILD_SCRIPTS = _OWN, _OWN + 2, _OWN + 8
PAUSE_SCRIPT, RESUME_SCRIPT, SKIP = _OWN + 3, _OWN + 4, _OWN + 27
BEGIN_FINALLY, END_FINALLY, WAIT_FOR_BRANCHES, THIS_MAP_ONLY = range(_OWN + 21, _OWN + 25)
ABOUT_DESCENDANTS: Final = (KILL_SCRIPT, PAUSE_SCRIPT, RESUME_SCRIPT, WAIT_FOR_CHILD_SCRIPTS)
WRITE_GENERAL: Final = 148
CURRENT_SCRIPT, PAUSE_SCRIPT_TRIGGERS, ASSERT = _OWN + 9, _OWN + 18, _OWN + 20

#: These can stop a thread. They take the heap and the thread, then the command's arguments.
STOPPING: Final = {
    2: "await all",
    3: "await hero",
    4: "await npc",
    9: "await key",
    11: "show box",
    15: "ask for door",
    16: "ask for battle",
    35: "ask for npc",
    42: "await camera",
    59: "await box",
    61: "ask for teleport",
    73: "ask to quit",
    LOAD_MENU: "ask player to load",
    244: "await scancode",
    508: "await slice",
    575: "await dissolve",
    _OWN + 1: "end self",
    _OWN + 40: "end all",
    KILL_SCRIPT: "kill",
    PAUSE_SCRIPT: "pause one",
    _OWN + 7: "await script",
    WAIT_FOR_CHILD_SCRIPTS: "await children",
    WAIT_FOR_BRANCHES: "await branches",
    _OWN + 26: "await skip",
    SKIP: "skip",
}

#: Those that may let it go on at once, as does every command that can only raise a trigger.
_SELDOM_STOPPING: Final = (11, KILL_SCRIPT, PAUSE_SCRIPT, SKIP)

#: These take any number of arguments, so they are given a want that holds them.
RESTARTING: Final = {RESET_GAME: "ask to reset", LOAD_FROM_SLOT: "ask to load"}

#: These are called just as the command is.
IMMEDIATE: Final = {
    CURRENT_TEXT_BOX: "box showing",
    GET_CALLING_SCRIPT_ID: "caller at",
    572: "dissolve",
    628: "pathfind npc",
    629: "chase npc",
    630: "cancel walk",
    RESUME_SCRIPT: "resume one",
    _OWN + 5: "pause all",
    _OWN + 6: "resume all",
    CURRENT_SCRIPT: "own handle",
    _OWN + 10: "parent of",
    _OWN + 11: "is running",
    _OWN + 12: "is paused",
    _OWN + 13: "id of",
    _OWN + 14: "first handle",
    _OWN + 15: "next handle",
    _OWN + 16: "move before",
    _OWN + 17: "move after",
    PAUSE_SCRIPT_TRIGGERS: "pause triggers",
    _OWN + 19: "resume triggers",
    THIS_MAP_ONLY: "keep to this map",
    _OWN + 25: "begin scene",
    _OWN + 28: "end scene",
}

_SETTING_OFF = {
    10: "send hero",
    40: "pan",
    41: "focus",
    52: "send npc",
    603: "focus on pixel",
    668: "pathfind hero",
    669: "chase with hero",
}
#: All that a scene must know of, to stop it when skipped.
JOURNEYS: Final = (*_SETTING_OFF, 628, 629)
_READING_KEYS = {30: "unused keyval", 676: "unused keypress", 677: "unused new keypress"}
FOR_SKIPS: Final = _SETTING_OFF | _READING_KEYS

#: The commands that suspend and resume each thing, by its mask in runtime/claims.hss.
_SUSPENSIONS = (
    (Suspend.NPCS, 5, 7),
    (Suspend.PLAYER, 6, 8),
    (Suspend.OBSTRUCTION, 47, 48),
    (Suspend.HERO_WALLS, 49, 51),
    (Suspend.NPC_WALLS, 50, 95),
    (Suspend.CATERPILLAR, 118, 119),
    (Suspend.CATERPILLAR, 57, 58),
    (Suspend.RANDOM_ENEMIES, 168, 169),
    (Suspend.RANDOM_ENEMIES, 62, 63),
    (Suspend.BOX_ADVANCE, 84, 85),
    (Suspend.OVERLAY, 27, 65),
    (Suspend.MAP_MUSIC, 256, 257),
    (Suspend.DOORS, 551, 552),
    (Suspend.TIMERS, 415, 416),
    (Suspend.BOX_CONTROLS, 685, 686),
    (Suspend.WALKABOUTS, 750, 751),
    (1 << 14, PAUSE_SCRIPT_TRIGGERS, _OWN + 19),
)
SUSPENDING: Final = {id: thing for thing, id, _ in _SUSPENSIONS}
RESUMING: Final = {id: thing for thing, _, id in _SUSPENSIONS}
SUSPENDING_OR_RESUMING: Final = SUSPENDING | RESUMING

FOR_MANY_TIMERS: Final = {
    SET_TIMER: "set one of many timers",
    ALLOCATE_TIMERS: "allocate many timers",
    261: "stop one of many timers",
    703: "set arguments of many timers",
}
PALETTE_CHANGES: Final = (103, 104, 106, 109, 264, 268)
FOR_PALETTE_CHANGES: Final = {76: "fade in"}
FOR_IMPORTS: Final = {IMPORT_GLOBALS: "import but counter", 173: "export with counter"}

#: A trigger overwrites the result of the command that raised it. That matters for `add hero`,
#: whose script is given the same slot, and for the two that use an item, which must have succeeded.
RESULT_IF_LOST: Final = {66: "first argument of the trigger", 490: "success", 491: "success"}


def always_stops(command_id: int) -> bool:
    return command_id in RESTARTING or (
        command_id in STOPPING and command_id not in _SELDOM_STOPPING
    )
