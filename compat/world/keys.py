"""The state of the keys and the mouse, sampled once a tick."""

from dataclasses import dataclass, field

from compat.data.keys import ALT, ANY, CONTROLS, CTRL, ENTER, FILTERED_ALT, LAST_KEY
from compat.data.player import Player
from compat.data.words import Bit, read_bit

#: The bits of a key's value.
HELD, TYPED, NEW = 1, 2, 4

# Codes that stand for either of two keys.
_ALSO = {28: 120, 103: 120, 42: 97, 54: 97, 100: 29, 101: 29, 98: ALT, 99: ALT, 91: 121, 92: 121}
_NOT_ANY = frozenset({58, 69, 70, 98, 99})
_SHIFT = 97
_UNSHIFTED = "\0\x001234567890-=\0\0qwertyuiop[]\0\0asdfghjkl;'`\0\\zxcvbnm,./\0*\0 "
_SHIFTED = '\0\0!@#$%^&*()_+\0\0QWERTYUIOP{}\0\0ASDFGHJKL:"~\0|ZXCVBNM<>?\0*\0 '
_REPEAT_DELAY, _REPEAT_PERIOD = 500, 55


@dataclass(slots=True, repr=False)
class Keys:
    """What is held down, and where the mouse is."""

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

    def follow(self, player: Player, tick: int) -> None:
        """Do what the player does in this tick."""
        while player.actions and player.actions[0].tick <= tick:
            _, verb, numbers = player.actions.popleft()
            if verb == "mouse":
                self.mouse_x, self.mouse_y = numbers
            else:
                (self.press if verb == "press" else self.release)(numbers[0])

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
            for key in held & {FILTERED_ALT, ENTER, CTRL}:
                self.values[key] = HELD
        elif alt_is_let_go:
            # Alt counts as the menu key only once it is clear that it was not part of Alt+Tab.
            self.values[FILTERED_ALT] = TYPED | NEW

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

    def pressed(self, general: list[int], control: int) -> bool:
        """For the use, menu and cancel controls, which may ignore key repeat."""
        needed = NEW if read_bit(general, Bit.NO_USE_KEY_REPEAT) else TYPED
        return bool(self.value(control) & needed)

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
    return keys | {FILTERED_ALT} if ALT in keys else keys


def _repeats(time: int, elapsed: int) -> bool:
    return time >= _REPEAT_DELAY and time // _REPEAT_PERIOD > (time - elapsed) // _REPEAT_PERIOD
