"""The keys' codes, and what the engine calls each. Mouse buttons count as keys."""

from typing import Final

ANY, UP, DOWN, LEFT, RIGHT, USE, MENU, RUN, CANCEL = range(-1, -10, -1)
LAST_KEY: Final = 163
#: The first of the mouse's buttons: left, right, middle and two more.
MOUSE_LEFT: Final = 180
MOUSE_RIGHT: Final = 181
ENTER, ALT = 28, 56
FILTERED_ALT, CTRL = 119, 29
HOME, PAGE_UP, END, PAGE_DOWN = 71, 73, 79, 81
#: The gamepad's buttons are numbered from here on.
FIRST_BUTTON: Final = 128
#: The keys and buttons that work each control. An input file that names one gets the first.
CONTROLS: Final = {
    UP: (72, 146),
    DOWN: (80, 147),
    LEFT: (75, 144),
    RIGHT: (77, 145),
    USE: (ENTER, 57, 29, 128),
    MENU: (1, FILTERED_ALT, 129, 136),
    RUN: (15, 1, 129),
    CANCEL: (1, FILTERED_ALT, 129),
}


_CONTROL_NAMES = "Cancel, Flee, Menu, Use, Right, Left, Down, Up, Any Key"
#: From each scancode on. A symbol before a name is that key's short name.
_RUNS = {
    CANCEL: f"{_CONTROL_NAMES}, None, Esc, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, -, =, Backspace",
    15: "Tab, Q, W, E, R, T, Y, U, I, O, P, [ Left Bracket, ] Right Bracket, Enter, Ctrl",
    30: "A, S, D, F, G, H, J, K, L, ; Semicolon, ' Quote, ` Backquote, Left Shift, \\ Backslash",
    44: "Z, X, C, V, B, N, M, , Comma, . Period, / Slash, Right Shift, Numpad Asterisk",
    56: "Unfiltered Alt, Space, Caps Lock, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, Num Lock",
    70: "Scroll Lock, Home, Up, Page Up, Numpad Minus, Left",
    77: "Right, Numpad Plus, End, Down, Page Down, Insert, Delete",
    87: "F11, F12",
    91: "Left Command/Win, Right Command/Win, Context, F13, F14, F15, Shift, Left Alt, Right Alt",
    100: "Left Ctrl, Right Ctrl, Numpad Slash, Numpad Enter, Numpad 7, Numpad 8, Numpad 9",
    108: "Numpad 4, Numpad 5, Numpad 6",
    112: "Numpad 1, Numpad 2, Numpad 3, Numpad 0, Numpad Period, Print Screen, Pause, Alt",
    120: "Any Enter, Command/Win",
}
_FIRST_DIRECTION = 144
_BUTTONS = (*"ABXY", "Left Stick", "Right Stick", "Back", "Guide", "Start", "L1", "R1", "L2", "R2")
_WAYS = ("Left", "Right", "Up", "Down")
_PAD = (*_WAYS, *(f"R Stick {way}" for way in _WAYS))


def key_name(key: int, long: bool) -> str:
    if key >= FIRST_BUTTON:
        names = dict(enumerate(_BUTTONS, FIRST_BUTTON)) | dict(enumerate(_PAD, _FIRST_DIRECTION))
        return f"Gamepad {names.get(key, f'Button {key - FIRST_BUTTON + 1}')}"
    for first, run in _RUNS.items():
        listed = run.replace(", , ", ", ,\t").split(", ")
        if 0 <= key - first < len(listed):
            name = listed[key - first].replace("\t", " ")
            return (name[2:] if long else name[0]) if name[1:2] == " " else name
    return f"Scancode {key}"
