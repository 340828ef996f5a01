"""Makes up play-throughs that wander, talk and press whatever keys a game listens for."""

from random import Random
from typing import NamedTuple

from compat.base.text import fold
from compat.data.game import GameData
from compat.data.keys import CONTROLS, LAST_KEY
from compat.data.words import General
from compat.files.inputs import key_names
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Word
from hspeak.language.scripts import command_of, is_authors, nodes_of, usual_name
from hspeak.tools.playthroughs.playthrough import CLICK, DO, HOLD, TAP, Move, Playthrough

DIRECTIONS = ("right", "down", "left", "up")
KEY_COMMANDS = frozenset(
    {"keyval", "key is pressed", "keypress", "new keypress", "wait for key", "wait for scancode"}
)
MOUSE_COMMANDS = frozenset({"init mouse", "mouse button", "mouse click", "mouse release"})


class Controls(NamedTuple):
    """What a game's scripts listen for."""

    keys: tuple[str, ...] = ()
    #: The screen's size, if it uses the mouse.
    screen: tuple[int, int] | None = None
    #: A Python game's own, and whether those are all that it has.
    moves: tuple[str, ...] = ()
    has_world: bool = True


def controls_of(program: Program, data: GameData) -> Controls:
    codes, uses_mouse = set(), False
    for script in filter(is_authors, program.scripts):
        for node in nodes_of(script.body):
            name = usual_name(command) if (command := command_of(node)) else ""
            uses_mouse |= name in MOUSE_COMMANDS
            match node:
                case tree.Call(arguments=[tree.Number(value=code), *_]) if name in KEY_COMMANDS:
                    codes.add(CONTROLS[code][0] if code in CONTROLS else code)
                case tree.Branch(word=Word.SKIPPABLE):
                    codes.add(key_names()["cancel"])
                case tree.Number(value=code) if fold(node.span.spelling).startswith("key:"):
                    codes.add(code)
    names = {code: name for name, code in reversed(key_names().items()) if 0 < code <= LAST_KEY}
    # An author knows these best as controls.
    names |= {key_names()[name]: name for name in (*DIRECTIONS, "use", "menu")}
    screen = data.general[General.SCREEN_WIDTH], data.general[General.SCREEN_HEIGHT]
    keys = tuple(names[code] for code in sorted(codes) if code in names)
    return Controls(keys, screen if uses_mouse else None)


def invent(controls: Controls, ticks: int, seed: int) -> Playthrough:
    random, moves, tick = Random(seed), [], 0
    habits = habits_of(random, controls)
    while tick < ticks and any(habits):
        moves += (burst := random_burst(random, controls, habits, tick))
        tick = max(move.tick + move.length for move in burst) + random.choice((0, 0, 1, 2, 9))
    lucky = luck(random)
    return lucky._replace(moves=tuple(moves), battles=lucky.battles * controls.has_world)


def habits_of(random: Random, controls: Controls) -> list[float]:
    """Each player has their own, so that between them they do everything often."""
    usual = 12, 8, 1, 4 * bool(controls.keys), 3 * bool(controls.screen)
    habits = [controls.has_world * weight * random.choice((0.25, 1, 1, 4)) for weight in usual]
    return [*habits, 8 * bool(controls.moves)]


def luck(random: Random) -> Playthrough:
    battles = random.choices(("win", "flee", "lose"), (16, 3, 1), k=8)
    return Playthrough((), tuple(battles), random.randrange(1, 1_000_000))


def random_burst(random: Random, controls: Controls, habits: list[float], tick: int) -> list[Move]:
    match random.choices(("walk", "talk", "menu", "key", "click", "move"), habits)[0]:
        case "move":
            return [Move(tick, DO, random.choice(controls.moves))]
        case "walk":
            return [Move(tick, HOLD, random.choice(DIRECTIONS), random.choice((1, 3, 8, 15, 30)))]
        case "talk":
            return [Move(tick, TAP, "use", random.choice((1, 1, 10, 40)))]
        case "menu":
            # It closes the menu again, or the rest of the game would stand still behind it.
            keys = ["menu", *random.choices(("down", "use"), k=random.randrange(4)), "menu"]
            return [Move(tick + 2 * step, HOLD, key) for step, key in enumerate(keys)]
        case "click" if controls.screen:
            x, y = map(random.randrange, controls.screen)
            return [Move(tick, CLICK, f"{x} {y}")]
    verb, length = random.choice(((HOLD, 1), (HOLD, 5), (TAP, 12)))
    return [Move(tick, verb, random.choice(controls.keys), length)]
