"""The game as a whole: its words, bits, tags and suspensions, and starting or ending it."""

from compat.base.errors import in_range
from compat.commands.declare import FIRST_OWN_ID, command
from compat.core.state import Core
from compat.core.waits import awaiting
from compat.data.game import FormationSet
from compat.data.words import GENERAL_WORDS, Bit, General, Suspend, write_bit
from compat.rules.battles import Battles
from compat.rules.claims import TRIGGERS, Claims
from compat.rules.wants import BATTLE, Wants
from compat.world import party
from compat.world.state import World
from scheduler.waits import Wait


@awaiting("the game to end")
def never() -> bool:
    return False


@command(73, waits=True)
def game_over(core: Core, world: World) -> Wait:
    world.quit("game over")
    return never(core)


@command(438, waits=True)
def reset_game(core: Core, world: World, *arguments: int) -> Wait:
    world.restart(arguments)
    return never(core)


@command(74)
def set_death_script(world: World, script: int) -> None:
    world.general[General.GAME_OVER_SCRIPT] = max(script, 0)


@command(FIRST_OWN_ID + 18)
def pause_script_triggers(claims: Claims) -> None:
    claims.suspend(TRIGGERS)


@command(FIRST_OWN_ID + 19, cost=5)
def resume_script_triggers(claims: Claims) -> None:
    claims.resume(TRIGGERS)


@command(147)
def read_general(world: World, word: int) -> int:
    return world.general[word] if 0 <= word < GENERAL_WORDS else 0


@command(148)
def write_general(world: World, claims: Claims, word: int, value: int) -> None:
    if word == General.SUSPENDED:
        claims.overwrite(value)
    if 0 <= word < GENERAL_WORDS:
        world.general[word] = value


@command(570)
def get_active_battle_pause_on_all_menus(world: World) -> bool:
    return world.bit(Bit.BATTLE_MENUS_PAUSE)


@command(571)
def set_active_battle_pause_on_all_menus(world: World, on: int) -> None:
    write_bit(world.general, Bit.BATTLE_MENUS_PAUSE, bool(on))


@command(12)
def check_tag(world: World, tag: int) -> bool:
    return world.holds(tag, False)


@command(13)
def set_tag(core: Core, world: World, tag: int, on: int) -> None:
    if tag > 1:
        world.set_tag(tag, bool(on))
        core.note("tag", "tag {tag} is turned {state}", tag=tag, state="on" if on else "off")
        party.follow_tags(world)


@command(540)
def check_onetime(world: World, flag: int) -> bool:
    return in_range(flag, 1, 15999, "one-time flag") in world.onetime_flags


@command(541)
def set_onetime(world: World, flag: int, on: int) -> None:
    flags = world.onetime_flags
    if in_range(flag, 1, 15999, "one-time flag") > 1:
        (flags.add if on else flags.discard)(flag)
    party.follow_tags(world)


@command(16, waits=True, stops=True, cost=20)
def fight_formation(world: World, wants: Wants, formation: int) -> Wait | int:
    if not 0 <= formation <= world.general[General.LAST_FORMATION]:
        return -1
    return wants.ask(BATTLE, formation)


@command(316)
def last_formation(world: World) -> int:
    return world.last_formation


@command(317)
def random_formation(world: World, battles: Battles, set: int) -> int:
    formations = world.data.formation_sets.get(set, FormationSet(0, ()))
    return battles.pick_formation(formations) if 1 <= set <= 255 else 0


@command(318)
def formation_set_frequency(world: World, set: int) -> int:
    return world.data.formation_sets.get(set, FormationSet(0, ())).frequency


@command(621)
def get_battle_countdown(world: World) -> int:
    return world.battle_countdown


@command(622)
def set_battle_countdown(world: World, count: int = 100) -> None:
    world.battle_countdown = max(count, 0)


def _suspension(
    mask: int, what: str, suspend: int, resume: int, test: int | None, verb: str = "is"
) -> None:
    """Declare a family of three."""

    @command(suspend, f"suspend {what}")
    def suspend_it(claims: Claims) -> None:
        claims.suspend(mask)

    @command(resume, f"resume {what}", cost=100 if mask == Suspend.CATERPILLAR else 5)
    def resume_it(claims: Claims) -> None:
        claims.resume(mask)

    if test is not None:

        @command(test, f"{what} {verb} suspended")
        def is_suspended(world: World) -> bool:
            return world.suspended(mask)


_suspension(Suspend.NPCS, "npcs", 5, 7, 632, "are")
_suspension(Suspend.PLAYER, "player", 6, 8, 631)
_suspension(Suspend.OBSTRUCTION, "obstruction", 47, 48, 633)
_suspension(Suspend.HERO_WALLS, "hero walls", 49, 51, 634, "are")
_suspension(Suspend.NPC_WALLS, "npc walls", 50, 95, 635, "are")
_suspension(Suspend.CATERPILLAR, "caterpillar", 118, 119, 636)
_suspension(Suspend.CATERPILLAR, "catapillar", 57, 58, None)
_suspension(Suspend.RANDOM_ENEMIES, "random enemies", 168, 169, 638, "are")
_suspension(Suspend.RANDOM_ENEMIES, "random enemys", 62, 63, None)
_suspension(Suspend.BOX_ADVANCE, "box advance", 84, 85, 639)
_suspension(Suspend.OVERLAY, "overlay", 27, 65, 640)
_suspension(Suspend.MAP_MUSIC, "map music", 256, 257, 641)
_suspension(Suspend.TIMERS, "timers", 415, 416, 642, "are")
_suspension(Suspend.BOX_CONTROLS, "textbox controls", 685, 686, 687, "are")
_suspension(Suspend.WALKABOUTS, "walkabouts", 750, 751, 752, "are")


# The library declares these two with an argument, which the engine ignores.
@command(551)
def suspend_doors(claims: Claims, _ignored: int) -> None:
    claims.suspend(Suspend.DOORS)


@command(552, cost=5)
def resume_doors(claims: Claims, _ignored: int) -> None:
    claims.resume(Suspend.DOORS)


@command(637)
def doors_are_suspended(world: World) -> bool:
    return world.suspended(Suspend.DOORS)
