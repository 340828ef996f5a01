"""Turns the keyboard, the mouse and gamepads into the engine's keys, and the window's commands."""

from collections.abc import Callable

import pygame
from pygame._sdl2 import controller

from compat.data.keys import MOUSE_LEFT
from compat.files.inputs import key_called, name_of_key
from compat.world.keys import keys_for
from hspeak.tools.window.views import Hands

COMMANDS = {
    pygame.K_F1: "panel",
    pygame.K_F2: "overlay",
    pygame.K_F5: "pause",
    pygame.K_F6: "step back",
    pygame.K_F7: "step",
    pygame.K_F3: "rewind",
    pygame.K_F4: "fast-forward",
}
_OUTCOMES = {pygame.K_w: "win", pygame.K_l: "lose", pygame.K_f: "flee"}
#: The engine's codes, in SDL's order: of the mouse's buttons, a gamepad's, and each axis's ends.
_CLICKS = dict(zip((1, 3, 2), range(MOUSE_LEFT, MOUSE_LEFT + 3), strict=True))
_BUTTONS = dict(
    enumerate((128, 129, 130, 131, 134, 135, 136, 132, 133, 137, 138, 146, 147, 144, 145))
)
_AXES = dict(enumerate(((144, 145), (146, 147), (148, 149), (150, 151), (0, 139), (0, 140))))
_HALF_WAY = 16384


class Controls:
    def __init__(self, on_screen: Callable[[tuple[int, int]], tuple[int, int]]) -> None:
        """`on_screen` gives the game's pixel for one of the window's."""
        controller.init()
        self._on_screen = on_screen
        self._pads: list[controller.Controller] = []
        self._held, self._struck = set[int](), set[int]()
        self._holding, self._commands = set[str](), list[str]()
        self._mouse: tuple[int, int] | None = None
        #: The panel and the overlay, if they are on.
        self.shown = {"panel"}
        #: While a card is up, no key is the game's.
        self.is_asking = False

    def take(self) -> Hands:
        # A tap is over before anyone asks, but it counts.
        holding = frozenset(self._holding.union(self._commands))
        keys = frozenset(self._held), frozenset(self._struck)
        hands = Hands(*keys, self._mouse, holding, tuple(self._commands), "overlay" in self.shown)
        self._struck, self._commands, self._mouse = set(), [], None
        return hands

    def follow(self, event: pygame.event.Event) -> None:
        match event.type:
            case pygame.QUIT:
                self._commands.append("close")
            case pygame.KEYDOWN | pygame.KEYUP:
                self._key(event.key, event.type == pygame.KEYDOWN)
            case pygame.MOUSEMOTION:
                self._mouse = self._on_screen(event.pos)
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP:
                self._mouse = self._on_screen(event.pos)
                self._work(_CLICKS.get(event.button), event.type == pygame.MOUSEBUTTONDOWN)
            case pygame.CONTROLLERDEVICEADDED:
                self._pads.append(controller.Controller(event.device_index))
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP:
                self._work(_BUTTONS.get(event.button), event.type == pygame.CONTROLLERBUTTONDOWN)
            case pygame.CONTROLLERAXISMOTION:
                for key, way in zip(_AXES.get(event.axis, ()), (-1, 1), strict=False):
                    self._work(key, event.value * way > _HALF_WAY)

    def _key(self, key: int, is_down: bool) -> None:
        if command := COMMANDS.get(key):
            (self._holding.add if is_down else self._holding.discard)(command)
            self._commands += [command] * is_down
            self.shown ^= {command} & {"panel", "overlay"} if is_down else set()
        elif self.is_asking and is_down and key in _OUTCOMES:
            self._commands.append(_OUTCOMES[key])
        else:
            name = pygame.key.name(key)
            typed = keys_for(name) if len(name) == 1 else []
            name = f"numpad {name[1:-1]}" if name.startswith("[") else name
            self._work(typed[-1] if typed else key_called(name), is_down)

    def _work(self, key: int | None, is_down: bool) -> None:
        """A key that has no name could not be recorded."""
        if key and not is_down:
            self._held.discard(key)
        elif key and key not in self._held and name_of_key(key):
            self._held.add(key)
            self._struck.add(key)
