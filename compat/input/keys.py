"""The state of the keys and the mouse, sampled once a tick. Mouse buttons count as keys."""

from dataclasses import dataclass, field
from typing import Final

ANY, UP, DOWN, LEFT, RIGHT, USE, MENU, RUN, CANCEL = range(-1, -10, -1)
LAST_KEY: Final = 163
#: The first of the mouse's buttons: left, right, middle and two more.
MOUSE_LEFT: Final = 180
ENTER, ALT = 28, 56

#: The bits of a key's value.
HELD, TYPED, NEW = 1, 2, 4

_FILTERED_ALT, _CTRL = 119, 29
#: The keys that work each control. An input file that names the control gets the first.
CONTROLS: Final = {
    UP: (72,),
    DOWN: (80,),
    LEFT: (75,),
    RIGHT: (77,),
    USE: (ENTER, 57, 29),
    MENU: (1, _FILTERED_ALT),
    RUN: (15, 1),
    CANCEL: (1, _FILTERED_ALT),
}
# Codes that stand for either of two keys.
_ALSO = {28: 120, 103: 120, 42: 97, 54: 97, 100: 29, 101: 29, 98: ALT, 99: ALT, 91: 121, 92: 121}
_NOT_ANY = frozenset({58, 69, 70, 98, 99})
_SHIFT = 97
_UNSHIFTED = "\0\x001234567890-=\0\0qwertyuiop[]\0\0asdfghjkl;'`\0\\zxcvbnm,./\0*\0 "
_SHIFTED = '\0\0!@#$%^&*()_+\0\0QWERTYUIOP{}\0\0ASDFGHJKL:"~\0|ZXCVBNM<>?\0*\0 '
_REPEAT_DELAY, _REPEAT_PERIOD = 500, 55


@dataclass(slots=True)
class Keys:
    #: What the player is doing now, and has done since the last sample.
    down: set[int] = field(default_factory=set)
    struck: set[int] = field(default_factory=set)
    mouse_x: int = 0
    mouse_y: int = 0
    #: The sample: each held key's value and milliseconds, and the keys just let go.
    values: dict[int, int] = field(default_factory=dict)
    held_for: dict[int, int] = field(default_factory=dict)
    released: set[int] = field(default_factory=set)

    def press(self, key: int) -> None:
        self.down.add(key)
        self.struck.add(key)

    def release(self, key: int) -> None:
        self.down.discard(key)

    def sample(self, elapsed: int) -> None:
        struck, held = _with_aliases(self.struck), _with_aliases(self.down | self.struck)
        self.released = self.values.keys() - held
        alt_is_let_go = ALT in self.released
        self.held_for = {
            key: 0 if key in struck else self.held_for.get(key, 0) + elapsed for key in held
        }
        self.values = {
            key: HELD | TYPED | NEW if key in struck else HELD | TYPED * _repeats(time, elapsed)
            for key, time in self.held_for.items()
        }
        self.struck.clear()
        if ALT in held:
            # The engine keeps Alt with Enter or Ctrl for itself.
            for key in held & {_FILTERED_ALT, ENTER, _CTRL}:
                self.values[key] = HELD
        elif alt_is_let_go:
            # Alt counts as the menu key only once it is clear that it was not part of Alt+Tab.
            self.values[_FILTERED_ALT] = TYPED | NEW

    @property
    def at_rest(self) -> bool:
        return not (self.down or self.struck or self.values or self.released)

    def forget_presses(self) -> None:
        """The engine samples again after a box or battle, so one press is not seen twice."""
        self.values = {key: HELD for key, value in self.values.items() if value & HELD}

    def value(self, key: int) -> int:
        if key >= 0 or not self.values:
            return self.values.get(key, 0)
        bits = 0
        for each in self._any() if key == ANY else CONTROLS[key]:
            bits |= self.values.get(each, 0)
        return bits

    def time_held(self, key: int) -> int:
        keys = self._any() if key == ANY else CONTROLS.get(key, (key,))
        return max((self.held_for.get(each, 0) for each in keys), default=0)

    def first_typed(self) -> int:
        """What `wait for key(any key)` gives; 0 for none."""
        typed = [key for key in self._any() if self.values[key] & TYPED]
        return ALT if ALT in typed else min(typed, default=0)

    def typed_text(self) -> str:
        """On a US keyboard."""
        keys = [key for key in sorted(self.values) if self.values[key] & TYPED]
        layout = _SHIFTED if _SHIFT in self.values else _UNSHIFTED
        return "".join(layout[key] for key in keys if key < len(layout)).replace("\0", "")

    def _any(self) -> list[int]:
        return [key for key in self.values if key <= LAST_KEY and key not in _NOT_ANY]


def _with_aliases(keys: set[int]) -> set[int]:
    keys = keys | {_ALSO[key] for key in keys if key in _ALSO}
    return keys | {_FILTERED_ALT} if ALT in keys else keys


def _repeats(time: int, elapsed: int) -> bool:
    return time >= _REPEAT_DELAY and time // _REPEAT_PERIOD > (time - elapsed) // _REPEAT_PERIOD
