"""Sound, music, text on the screen, and the platform."""

from compat.base.arithmetic import clamp
from compat.base.errors import in_range
from compat.base.text import fold
from compat.commands.declare import checked, command, recorded
from compat.commands.strings import get_string, peek_string, set_string
from compat.core.state import Core
from compat.core.waits import Test
from compat.data.palettes import from_six_bits, pack
from compat.data.words import General
from compat.world import layers, sounds
from compat.world.state import ShownString, World

recorded(736, "show value of internal", defaults=None)
recorded(576, "hide virtual gamepad")
recorded(577, "show virtual gamepad")
recorded(578, "auto virtual gamepad")
recorded(660, "save screenshot")
recorded(765, "xbox request account picker")
recorded(766, "ps5 start story")
recorded(767, "ps5 end story")


@command(28, "play song", "play music")
def play_song(core: Core, world: World, song: int) -> None:
    world.media.song = song
    core.note("music", "song {song} plays", song=song)


@command(29, "stop song", "stop music")
def stop_song(core: Core, world: World) -> None:
    world.media.song = -1
    core.note("music", "the music stops", song=-1)


@command(203, "current song", "current music")
def current_song(world: World) -> int:
    return world.media.song


@command(233)
def get_song_name(core: Core, world: World, string: int, song: int) -> None:
    """Put a song's name into a string."""
    names = world.data.song_names
    peek_string(core, string)
    if song >= 0:
        set_string(core, string, names[song] if song < len(names) else "")


def _sound_exists(world: World, sound: int) -> bool:
    return 0 <= sound <= world.general[General.LAST_SOUND]


def _in_slot(world: World, sound: int) -> int:
    """Once a script has loaded a sound into a slot, two commands take slots in place of sounds."""
    if not world.sound_slots:
        return sound
    return world.sound_slots.get(sound, -1)


# These three give -1, which is the engine's own true, if there is such a sound.


@command(197, noted=True)
def play_sound(core: Core, world: World, sound: int = 1, loops: int = 0, restarts: int = 0) -> int:
    sound = _in_slot(world, sound)
    if restarts:
        sounds.stop(world, sound)
    if _sound_exists(world, sound):
        sounds.play(world, core.ticks, sound, bool(loops))
    return -_sound_exists(world, sound)


@command(198, noted=True)
def pause_sound(core: Core, world: World, sound: int = 1) -> int:
    sounds.pause(world, core.ticks, sound)
    return -_sound_exists(world, sound)


@command(199, noted=True)
def stop_sound(world: World, sound: int = 1) -> int:
    sounds.stop(world, sound)
    return -_sound_exists(world, sound)


def _can_end(world: World, sound: int) -> bool:
    return not sounds.is_endless(world, sound)


# It only explains a wait, and is never saved, so it is not declared with `awaiting`.
_SOUND_CAN_END = Test("sound {} to end, but it is looping or paused", _can_end, lambda: True)


@command(236)
def sound_is_playing(core: Core, world: World, sound: int) -> int:
    # `wait for sound` is a loop that asks in every tick, which would look busy for ever.
    polling, thread, sound = core.polls.by_thread, core.thread, _in_slot(world, sound)
    if not sounds.is_endless(world, sound):
        polling.pop(thread, None)
    elif thread not in polling and fold(core.calls()[0].script) == "waitforsound":
        polling[thread] = _SOUND_CAN_END(core, sound)
    return -sounds.is_playing(world, core.ticks, sound)


@command(187)
def get_music_volume(world: World) -> int:
    return world.media.music_volume


@command(188)
def set_music_volume(world: World, volume: int = 128) -> None:
    world.media.music_volume = clamp(volume, 0, 255)


@command(725)
def get_global_sound_volume(world: World) -> int:
    return world.media.sound_volume


@command(726)
def set_global_sound_volume(world: World, volume: int = 192) -> None:
    world.media.sound_volume = clamp(volume, 0, 255)


@command(75)
def fade_screen_out(core: Core, world: World, red: int, green: int, blue: int) -> None:
    core.note("fade", "the screen fades out")
    world.media.faded_to = pack(*map(from_six_bits, (red, green, blue)))
    if world.fade_is_optional:
        world.fade_delay = None


@command(76)
def fade_screen_in(core: Core, world: World) -> None:
    core.note("fade", "the screen fades in")
    world.show_colours()
    if world.fade_delay == 0:
        world.fade_delay = None


@command(32)
def show_backdrop(core: Core, world: World, number: int) -> None:
    general = world.general
    general[General.BACKDROP] = clamp(number + 1, 0, general[General.BACKDROP_COUNT])
    core.note("backdrop", "backdrop {backdrop} is shown", backdrop=number)


@command(33)
def show_map(world: World) -> None:
    world.general[General.BACKDROP] = 0


@command(645)
def set_screen_resolution(world: World, width: int, height: int) -> None:
    size = in_range(width, 10, 1280, "width"), in_range(height, 10, 960, "height")
    world.general[General.SCREEN_WIDTH : General.SCREEN_HEIGHT + 1] = size
    layers.fit_to_screen(world)


@checked(77, "show value", "show values")
def show_value(world: World, *values: int) -> None:
    width = 3 if len(values) > 1 else 0
    world.media.corner = " ".join(str(each).rjust(width) for each in values)


@checked(79)
def show_no_value(world: World) -> None:
    world.media.corner = ""


@command(210)
def show_string(core: Core, world: World, string: int) -> None:
    world.media.corner = text = get_string(core, string, in_a_pass=4)
    core.note("string", 'the screen shows "{text}"', text=text)


def _shown(core: Core, world: World, string: int) -> ShownString:
    peek_string(core, string)
    return world.media.strings.setdefault(string, ShownString())


@command(220)
def position_string(core: Core, world: World, string: int, x: int, y: int) -> None:
    shown = _shown(core, world, string)
    shown.x, shown.y = x, y


@checked(223)
def string_color(
    core: Core, world: World, string: int, colour: int = -1, background: int = 0
) -> None:
    shown = _shown(core, world, string)
    shown.colour, shown.background = clamp(colour, -1, 255), clamp(background, 0, 255)


@command(224)
def string_x(core: Core, world: World, string: int) -> int:
    return _shown(core, world, string).x


@command(225)
def string_y(core: Core, world: World, string: int) -> int:
    return _shown(core, world, string).y


@command(221)
def set_string_bit(core: Core, world: World, string: int, bit: int, on: int) -> None:
    shown, mask = _shown(core, world, string), 1 << bit if 0 <= bit <= 15 else 0
    shown.bits = shown.bits | mask if on else shown.bits & ~mask


@command(222)
def get_string_bit(core: Core, world: World, string: int, bit: int) -> int:
    return _shown(core, world, string).bits >> bit & 1 if 0 <= bit <= 15 else 0


def _platform(id: int, name: str, answer: bool) -> None:
    """The answers are the same everywhere, so that runs repeat."""

    @command(id, name)
    def ask() -> bool:
        """Give whether this is true of a Linux desktop."""
        return answer


_platform(553, "running on desktop", True)
_platform(554, "running on mobile", False)
_platform(555, "running on console", False)
_platform(595, "running on windows", False)
_platform(596, "running on mac", False)
_platform(597, "running on linux", True)
_platform(600, "running on ouya", False)
_platform(770, "running on web", False)
_platform(735, "window is focused", True)


def _controller(id: int, make: str) -> None:
    @command(id, f"{make} controller")
    def ask(player: int) -> bool:
        """Give whether a player's gamepad is a console's own, which on a desktop it never is."""
        return False


_controller(773, "playstation")
_controller(774, "xbox")
_controller(775, "nintendo")


@checked(768)
def set_rich_presence(core: Core, string: int, detail_string: int | str = -1) -> None:
    peek_string(core, string)
    if isinstance(detail_string, int):
        peek_string(core, max(detail_string, 0))


@command(764)
def read_environment(core: Core, string: int, key_string: int) -> int:
    """Put a console's setting into a string, and give it as a number; a desktop has none."""
    peek_string(core, key_string)
    set_string(core, string, "")
    return 0
