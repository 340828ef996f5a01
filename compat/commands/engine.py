"""The game as a whole: its words, bits, tags and suspensions, and starting or ending it."""

from compat.base.errors import in_range
from compat.commands.declare import FIRST_OWN_ID, command
from compat.core.until import awaiting
from compat.data.game import FormationSet
from compat.data.words import GENERAL_WORDS, Bit, General, Suspend, write_bit
from compat.engine import Engine
from compat.rules.wants import BATTLE
from compat.world import battles, heroes, menus, npcs
from scheduler.waits import Wait


@awaiting("the game to end")
def never(game: Engine) -> bool:
    return False


@command(73, waits=True)
def game_over(game: Engine) -> Wait:
    game.quit("game over")
    return never(game)


@command(438, waits=True)
def reset_game(game: Engine, *arguments: int) -> Wait:
    game.restart(arguments)
    return never(game)


@command(74)
def set_death_script(game: Engine, script: int) -> None:
    game.world.general[General.GAME_OVER_SCRIPT] = max(script, 0)


@command(FIRST_OWN_ID + 18)
def pause_script_triggers(game: Engine) -> None:
    game.triggers.suspended = True


@command(FIRST_OWN_ID + 19)
def resume_script_triggers(game: Engine) -> None:
    game.triggers.suspended = False


@command(147)
def read_general(game: Engine, word: int) -> int:
    return game.world.general[word] if 0 <= word < GENERAL_WORDS else 0


@command(148)
def write_general(game: Engine, word: int, value: int) -> None:
    if 0 <= word < GENERAL_WORDS:
        game.world.general[word] = value


@command(570)
def get_active_battle_pause_on_all_menus(game: Engine) -> bool:
    return game.world.bit(Bit.BATTLE_MENUS_PAUSE)


@command(571)
def set_active_battle_pause_on_all_menus(game: Engine, on: int) -> None:
    write_bit(game.world.general, Bit.BATTLE_MENUS_PAUSE, bool(on))


@command(12)
def check_tag(game: Engine, tag: int) -> bool:
    return game.world.holds(tag, False)


@command(13)
def set_tag(game: Engine, tag: int, on: int) -> None:
    if tag > 1:
        game.world.set_tag(tag, bool(on))
        game.note("tag", "tag {tag} is turned {state}", tag=tag, state="on" if on else "off")
        npcs.refresh_visibility(game)
        menus.review(game.world)


@command(540)
def check_onetime(game: Engine, flag: int) -> bool:
    return in_range(flag, 1, 15999, "one-time flag") in game.world.onetime_flags


@command(541)
def set_onetime(game: Engine, flag: int, on: int) -> None:
    flags = game.world.onetime_flags
    if in_range(flag, 1, 15999, "one-time flag") > 1:
        (flags.add if on else flags.discard)(flag)
    npcs.refresh_visibility(game)


@command(16, waits=True, stops=True)
def fight_formation(game: Engine, formation: int) -> Wait | int:
    if not 0 <= formation <= game.world.general[General.LAST_FORMATION]:
        return -1
    return game.wants.ask(BATTLE, formation)


@command(316)
def last_formation(game: Engine) -> int:
    return game.world.last_formation


@command(317)
def random_formation(game: Engine, set: int) -> int:
    formations = game.data.formation_sets.get(set, FormationSet(0, ()))
    return battles.pick_formation(game, formations) if 1 <= set <= 255 else 0


@command(318)
def formation_set_frequency(game: Engine, set: int) -> int:
    return game.data.formation_sets.get(set, FormationSet(0, ())).frequency


@command(621)
def get_battle_countdown(game: Engine) -> int:
    return game.world.battle_countdown


@command(622)
def set_battle_countdown(game: Engine, count: int = 100) -> None:
    game.world.battle_countdown = max(count, 0)


def _suspension(
    mask: int, what: str, suspend: int, resume: int, test: int | None, verb: str = "is"
) -> None:
    """Declare a family of three. They are plain flags: one resume undoes any number of suspends."""

    @command(suspend, f"suspend {what}")
    def suspend_it(game: Engine) -> None:
        game.world.general[General.SUSPENDED] |= mask

    @command(resume, f"resume {what}")
    def resume_it(game: Engine) -> None:
        game.world.general[General.SUSPENDED] &= ~mask
        if mask == Suspend.CATERPILLAR:
            game.world.heroes.smooth(heroes.spacing(game.world))
        elif mask == Suspend.RANDOM_ENEMIES:
            battles.restart_countdown(game)

    if test is not None:

        @command(test, f"{what} {verb} suspended")
        def is_suspended(game: Engine) -> bool:
            return game.world.suspended(mask)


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
def suspend_doors(game: Engine, _ignored: int) -> None:
    game.world.general[General.SUSPENDED] |= Suspend.DOORS


@command(552)
def resume_doors(game: Engine, _ignored: int) -> None:
    game.world.general[General.SUSPENDED] &= ~Suspend.DOORS


@command(637)
def doors_are_suspended(game: Engine) -> bool:
    return game.world.suspended(Suspend.DOORS)
