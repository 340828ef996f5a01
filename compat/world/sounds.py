"""Which sound effects are playing. Only their ends are kept, so they cost nothing in a tick."""

from compat.world.state import World

_LOOPS = -1


def play(world: World, now: int, sound: int, loops: bool = False) -> None:
    """One that is playing or paused just goes on, and loops or not as it did. `now` is a tick."""
    media = world.media
    if is_playing(world, now, sound):
        paused_at = media.paused_sounds.pop(sound, now)
        if media.sound_ends[sound] != _LOOPS:
            media.sound_ends[sound] += now - paused_at
    elif length := world.data.sound_length(sound):
        media.sound_ends[sound] = _LOOPS if loops else now - (-length // world.tick_length)


def pause(world: World, now: int, sound: int) -> None:
    if is_playing(world, now, sound):
        world.media.paused_sounds.setdefault(sound, now)


def stop(world: World, sound: int) -> None:
    world.media.sound_ends.pop(sound, None)
    world.media.paused_sounds.pop(sound, None)


def is_endless(world: World, sound: int) -> bool:
    return sound in world.media.paused_sounds or world.media.sound_ends.get(sound) == _LOOPS


def is_playing(world: World, now: int, sound: int) -> bool:
    """As in the engine, one that is paused counts."""
    return now < world.media.sound_ends.get(sound, 0) or is_endless(world, sound)
