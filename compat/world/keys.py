"""The state of the keys and the mouse, sampled once a tick."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from compat.base.arithmetic import clamp
from compat.data.game import MouseOptions
from compat.data.keys import (
    ALT,
    ANY,
    CANCEL,
    CONTROLS,
    CTRL,
    DOWN,
    ENTER,
    FILTERED_ALT,
    FIRST_BUTTON,
    LAST_KEY,
    LEFT,
    MENU,
    MOUSE_LEFT,
    MOUSE_RIGHT,
    RIGHT,
    UP,
    USE,
)
from compat.data.player import Player
from compat.data.words import Bit, read_bit

#: The bits of a key's value.
HELD, TYPED, NEW = 1, 2, 4

# Codes that stand for either of two keys.
_ALSO = {28: 120, 103: 120, 42: 97, 54: 97, 100: 29, 101: 29, 98: ALT, 99: ALT, 91: 121, 92: 121}
_SHIFT, _LEFT_SHIFT, _NUM_LOCK = 97, 42, 69
_LOCKS = frozenset({58, _NUM_LOCK, 70})
_SIDED_ALTS = frozenset({98, 99})
#: What `any key` stands for. Buttons that work no control are left out, in case they are stuck.
_ANY = frozenset(range(FIRST_BUTTON)).union(*CONTROLS.values()) - _LOCKS
#: The numpad's digits, and what each does while Num Lock is off.
_NUMPAD = {key: key - 33 for key in (104, 105, 106, 108, 110, 112, 113, 114, 115, 116)}
#: Pairs of keys that scripts cannot tell apart, unless a bit says so.
_TWINS = _NUMPAD | {109: 76, 102: 53, 103: ENTER, 118: _NUM_LOCK}
_TWINS |= {other: key for key, other in _TWINS.items()}
#: Keys for which scripts also see the gamepad, unless a bit says not.
_PAD_KEYS = {
    CONTROLS[control][0]: [key for key in CONTROLS[control] if key >= FIRST_BUTTON]
    for control in (UP, DOWN, LEFT, RIGHT, USE, MENU)
}
#: The mouse's buttons that scripts see as each control, in a game that asks for that.
_CLICKS = {
    ANY: range(MOUSE_LEFT, MOUSE_LEFT + 5),
    USE: (MOUSE_LEFT,),
    MENU: (MOUSE_RIGHT,),
    CANCEL: (MOUSE_RIGHT,),
}
#: The keys of each of these groups repeat in step.
_ARROWS = frozenset({72, 75, 77, 80}), frozenset(range(144, 152))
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
    #: The left, right, top and bottom that it is kept within, if a script has set any.
    mouse_region: tuple[int, int, int, int] | None = None
    #: The sample: each held key's value and milliseconds, and the keys just let go.
    values: dict[int, int] = field(default_factory=dict)
    held_for: dict[int, int] = field(default_factory=dict)
    released: set[int] = field(default_factory=set)

    def press(self, key: int) -> None:
        self.down.add(key)
        self.struck.add(key)

    def release(self, key: int) -> None:
        self.down.discard(key)

    def move_mouse(self, x: int, y: int) -> None:
        left, right, top, bottom = self.mouse_region or (x, x, y, y)
        self.mouse_x, self.mouse_y = clamp(x, left, right), clamp(y, top, bottom)

    def follow(self, player: Player, tick: int) -> None:
        """Do what the player does in this tick."""
        while player.actions and player.actions[0].tick <= tick:
            _, verb, numbers = action = player.actions.popleft()
            player.remember(action)
            if verb == "mouse":
                self.move_mouse(*numbers)
            else:
                (self.press if verb == "press" else self.release)(numbers[0])

    def sample(self, elapsed: int) -> None:
        held = _with_aliases(self.down | self.struck, _ALSO)
        struck = _with_aliases(self.struck, _ALSO)
        if (_NUM_LOCK in held) == (_SHIFT in held):
            struck, held = _with_aliases(struck, _NUMPAD), _with_aliases(held, _NUMPAD)
        self.released = self.values.keys() - held
        alt_is_let_go = ALT in self.released
        self.held_for = {
            key: 0 if key in struck else self.held_for.get(key, 0) + elapsed for key in held
        }
        self.values = {
            key: HELD | TYPED | NEW if key in struck else HELD | TYPED * self._repeats(key, elapsed)
            for key in held
        }
        self.struck.clear()
        if ALT in held:
            # The engine keeps Alt with Enter or Ctrl for itself.
            for key in held & {FILTERED_ALT, ENTER, CTRL}:
                self.values[key] = HELD
        elif alt_is_let_go:
            # Alt counts as the menu key only once it is clear that it was not part of Alt+Tab.
            self.values[FILTERED_ALT] = TYPED | NEW

    def _repeats(self, key: int, elapsed: int) -> bool:
        group = next((each for each in _ARROWS if key in each), (key,))
        # The engine counts the tick in which a key went down.
        before = max(self.held_for.get(each, 0) for each in group) - _REPEAT_DELAY
        periods = max(before, 0) // _REPEAT_PERIOD
        return key not in _LOCKS and (before + elapsed) // _REPEAT_PERIOD > periods

    @property
    def at_rest(self) -> bool:
        return not (self.down or self.struck or self.values or self.released)

    def forget_presses(self) -> None:
        """The engine samples again after a box or battle, so one press is not seen twice."""
        self.values = {key: HELD for key, value in self.values.items() if value & HELD}

    def value(self, key: int) -> int:
        if key >= 0 or not self.values:
            return self.values.get(key, 0)
        return reduce(or_, (self.values.get(each, 0) for each in self._behind(key)), 0)

    def script_value(self, general: list[int], clicks: MouseOptions, key: int) -> int:
        value = reduce(or_, map(self.value, seen_by_scripts(general, key))) if self.values else 0
        # A click counts when it ends.
        for button in _CLICKS.get(key, ()) if clicks.work_controls else ():
            value |= HELD * (button in self.values) | (TYPED | NEW) * (button in self.released)
        return value

    def asks_for_menu(self, general: list[int], clicks: MouseOptions) -> bool:
        return self.pressed(general, MENU) or (clicks.open_menu and MOUSE_RIGHT in self.released)

    def pressed(self, general: list[int], control: int) -> bool:
        """For the use, menu and cancel controls, which may ignore key repeat."""
        needed = NEW if read_bit(general, Bit.NO_USE_KEY_REPEAT) else TYPED
        return bool(self.value(control) & needed)

    def time_held(self, key: int) -> int:
        return max((self.held_for.get(each, 0) for each in self._behind(key)), default=0)

    def first_typed(self, clicks: MouseOptions) -> int:
        """What `wait for key(any key)` gives; 0 for none."""
        typed = [key for key in self.noticed() if self.values[key] & TYPED]
        typed += self.released.intersection(_CLICKS[ANY]) if clicks.work_controls else ()
        return ALT if ALT in typed else min(typed, default=0)

    def typed_text(self) -> str:
        """On a US keyboard."""
        keys = [key for key in sorted(self.values) if self.values[key] & TYPED]
        layout = _SHIFTED if _SHIFT in self.values else _UNSHIFTED
        return "".join(layout[key] for key in keys if key < len(layout)).replace("\0", "")

    def noticed(self) -> list[int]:
        """Those that run the on-keypress script, and can end a wait for any key."""
        return [key for key in self.values.keys() - _LOCKS - _SIDED_ALTS if key <= LAST_KEY]

    def _behind(self, key: int) -> Iterable[int]:
        """The keys and buttons that a code stands for."""
        return _ANY.intersection(self.values) if key == ANY else CONTROLS.get(key, (key,))


def keys_for(character: str) -> list[int]:
    """Those that type it, if any do."""
    if character.isprintable() and character in _UNSHIFTED:
        return [_UNSHIFTED.index(character)]
    is_shifted = character.isprintable() and character in _SHIFTED
    return [_LEFT_SHIFT, _SHIFTED.index(character)] if is_shifted else []


def seen_by_scripts(general: list[int], key: int) -> list[int]:
    """All that a script is asking about, when it asks about one key."""
    keys = [key]
    if key in _TWINS and not read_bit(general, Bit.DISTINCT_NUMPAD):
        keys.append(_TWINS[key])
    if key in _PAD_KEYS and not read_bit(general, Bit.PAD_IS_NOT_KEYS):
        keys += _PAD_KEYS[key]
    return keys


def _with_aliases(keys: set[int], aliases: dict[int, int]) -> set[int]:
    keys = keys | {aliases[key] for key in keys if key in aliases}
    return keys | {FILTERED_ALT} if ALT in keys else keys
