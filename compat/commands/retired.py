"""Commands that the library no longer declares, but that scripts compiled long ago still call."""

from compat.commands.declare import command, recorded
from compat.commands.formations import get_formation_song
from compat.commands.strings import peek_string, set_string
from compat.core.state import Core
from compat.data.words import General
from compat.world import npcs
from compat.world.state import World

_SOUND_SLOTS, _LAST_GLOBAL_TEXT = 8, 309

recorded(155, "_old save menu")


def _time_played(id: int, unit: str, word: int) -> None:
    @command(id, f"_old {unit} of play")
    def read(world: World) -> int:
        """Give one part of the time for which the game has been played."""
        return world.general[word]


_time_played(92, "days", General.DAYS)
_time_played(93, "hours", General.HOURS)
_time_played(94, "minutes", General.MINUTES)


@command(117, "_old npc is walking")
def old_npc_is_walking(world: World, who: int) -> bool:
    """Give whether an NPC is standing still, since this had its answer the wrong way round."""
    npc = npcs.find_or_vacant(world, who)
    return npc is not None and not npc.is_on_its_way


@command(189, "_old get formation song")
def old_get_formation_song(world: World, formation: int) -> int:
    """Give the song that plays during a formation's battle, plus one."""
    exists = 0 <= formation <= world.general[General.LAST_FORMATION]
    return get_formation_song(world, formation) + exists


@command(209, "_old get global string")
def old_get_global_string(core: Core, world: World, string: int, index: int) -> bool:
    """Put one of the editor's global text strings into a string."""
    peek_string(core, string)
    if exists := 0 <= index <= _LAST_GLOBAL_TEXT:
        set_string(core, string, world.data.global_text(index))
    return exists


@command(195, "_old load sound")
def old_load_sound(world: World, slot: int, sound: int) -> None:
    """Put a sound in a slot. From then on `play sound` and `sound is playing` take slots."""
    if 0 <= slot < _SOUND_SLOTS:
        world.sound_slots[slot] = sound


@command(196, "_old free sound")
def old_free_sound(world: World, slot: int = 1) -> None:
    """Empty a slot that `_old load sound` filled."""
    if slot in world.sound_slots:
        world.sound_slots[slot] = -1


@command(237, "_old sound slots")
def old_sound_slots(world: World) -> int:
    """Give how many slots there are for sounds, or 0 if none has been used."""
    return _SOUND_SLOTS * bool(world.sound_slots)
