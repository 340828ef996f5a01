"""The commands for sounds and music."""

import io
import struct
import wave

import pytest

from hspeak import Game
from hspeak.reports.account import unfinished_lines
from tests.commands.support import read_rpg, table_test
from tests.rpg import games
from tests.support import run_body
from tests.world.support import check

#: A sound that no file describes lasts a second, which is ten of these ticks.
WORLD = "tick-milliseconds = 100"

test_sounds = table_test(
    {
        "a sound plays until it ends": """
            assert(sound is playing(3) == 0), play sound(3), assert(sound is playing(3) == -1)
            assert(sound is playing(4) == 0), wait(9), assert(sound is playing(3))
            wait, assert(sound is playing(3) == 0)""",
        "a sound can be waited for, again and again": """
            t := milliseconds, play sound(3), wait for sound(3), assert(milliseconds -- t == 1000)
            play sound(3), wait for sound(3), assert(milliseconds -- t == 2000)""",
        "playing it again changes nothing, unless it is to restart": """
            t := milliseconds, play sound(3), wait(4), play sound(3, true), wait for sound(3)
            assert(milliseconds -- t == 1000)
            play sound(3, true), wait(4), play sound(3, false, true), wait for sound(3)
            assert(milliseconds -- t == 2400)""",
        "a loop plays until it is stopped": """
            play sound(3, true), wait(25), play sound(3), wait(25), assert(sound is playing(3))
            stop sound(3), assert(sound is playing(3) == 0)""",
        "a paused sound counts as playing, and goes on from where it was": """
            play sound(3), wait(4), pause sound(3), wait(20), pause sound(3)
            assert(sound is playing(3)), t := milliseconds, play sound(3, true), wait for sound(3)
            assert(milliseconds -- t == 600)""",
        "a paused loop is still a loop": """
            play sound(3, true), pause sound(3), play sound(3), wait(20)
            assert(sound is playing(3))
            pause sound(3), stop sound(3), assert(sound is playing(3) == 0)""",
        "a sound that has ended cannot be paused": """
            play sound(3), wait(10), pause sound(3), assert(sound is playing(3) == 0)""",
        "there is no sound past the last": """
            assert(play sound(1000) == 0), assert(sound is playing(1000) == 0)""",
        "a song plays until it is stopped": """
            play song(4), assert(current song == 4), stop song, assert(current song == -1)""",
        "each volume is from 0 to 255": """
            set music volume(300), set global sound volume(40)
            assert(get music volume == 255), assert(get global sound volume == 40)
            set global sound volume(-1), assert(get global sound volume == 0)""",
    },
    WORLD,
)


@pytest.mark.parametrize("legacy", [True, False])
@pytest.mark.parametrize("start", ["play sound(0, true)", "play sound(0), pause sound(0)"])
def test_a_run_that_only_waits_for_an_endless_sound_ends_and_says_why(start, legacy):
    played = run_body(f"{start}, wait for sound(0), trace(0)", legacy=legacy)
    assert (played.ending, played.traces) == ("nothing is left that could run a script", [])
    [_, line] = unfinished_lines(played.game)
    assert line.endswith("main.hss:2: waiting for sound 0 to end, but it is looping or paused")


@pytest.mark.parametrize(
    ("body", "tick"),
    [
        ("new script(wait(5), stop sound(0)), wait for sound(0)", 5),
        ("set timer(0, 4, 1, @hush), wait for sound(0)", 5),
        # Once the wait is over, the script is as busy as any other.
        ("new script(wait(5), stop sound(0)), wait for sound(0), play sound(0, true), wait(9)", 14),
        # A script's own loop might do anything.
        ("variable(n), while (sound is playing(0) && n < 5) do (n += 1, wait)", 5),
    ],
)
def test_a_run_goes_on_while_a_wait_for_a_loop_could_end(body, tick):
    rest = "plotscript, hush (stop sound(0))"
    played = run_body(f'play sound(0, true), {body}, trace($0="over")', rest=rest)
    assert played.timed == [(tick, "over")]


@pytest.mark.parametrize(("how", "after"), [("load from slot(1)", -1), ("reset game", 0)])
def test_sounds_outlast_a_load_but_not_a_reset(how, after):
    body = f"""
        if (save slot used(1)) then (trace value(sound is playing(0), sound is playing(1)), exit)
        play sound(1, true), save in slot(1), stop sound(1), play sound(0, true), {how}"""
    assert run_body(body, 'triggers.load-game = "main"').traces == [
        f"sound is playing(0) = {after}, sound is playing(1) = 0"
    ]


def test_a_host_s_save_holds_the_sounds():
    def game():
        made = Game()
        made.load_string("""global variable(1, ended)
            plotscript, main, begin
              play sound(0), wait(2), pause sound(0), wait(5), play sound(0), wait for sound(0)
              ended := milliseconds / 55
            end""")
        return made

    first, second = game(), game()
    for _ in range(4):
        first.tick()
    second.restore(first.save())
    for _ in range(30):
        second.tick()
    assert second.globals["ended"] == 19 + 5


def wav(frames):
    stream = io.BytesIO()
    with wave.open(stream, "wb") as sound:
        sound.setparams((2, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(4 * frames))
    return stream.getvalue()


def ogg(samples, rate):
    def page(samples, packet):
        return struct.pack("<4sBBq12xBB", b"OggS", 0, 0, samples, 1, len(packet)) + packet

    header = struct.pack("<7sIBI14x", b"\1vorbis", 0, 2, rate)
    return page(0, header) + page(samples // 2, bytes(9)) + page(samples, bytes(9))


def test_a_sound_is_as_long_as_its_recording_or_else_a_second():
    recordings = {
        "sfx0.ogg": (ogg(66150, 44100), 1500),
        "sfx1.wav": (wav(2000), 250),
        "sfx2.mp3": (b"ID3", 1000),
        "sfx3.ogg": (ogg(5, 0), 1000),
        "sfx4.ogg": (ogg(-1, 8000), 1000),
        "sfx5.wav": (wav(2000)[:20], 1000),
        "sound6.wav": (wav(2000), 0),
    }
    data = read_rpg({name: lump for name, (lump, _) in recordings.items()})
    assert list(map(data.sound_length, range(7))) == [each for _, each in recordings.values()]


def test_a_box_plays_its_sound_and_may_stop_it():
    boxes = [{}, {205: 1}, {205: 1, 174: 1 << 5}, {205: 2}]
    say = b"".join(games.words(211, each) for each in boxes)
    read = read_rpg({"game.say": say, "sfx0.wav": wav(1000)})

    def furnish(game):
        game.boxes, game.sound_length = read.boxes, read.sound_length

    body = """
        show text box(1), advance text box, wait for sound(0), assert(milliseconds == 200)
        show text box(2), assert(sound is playing(0))
        advance text box, assert(sound is playing(0) == 0)
        show text box(3), assert(sound is playing(1) == 0)"""
    check(body, WORLD, data=furnish)
