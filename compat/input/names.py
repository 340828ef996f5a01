"""What the engine calls each key."""

from compat.input.keys import CANCEL

_CONTROLS = "Cancel, Flee, Menu, Use, Right, Left, Down, Up, Any Key"
#: From each scancode on. A symbol before a name is that key's short name.
_RUNS = {
    CANCEL: f"{_CONTROLS}, None, Esc, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, - Minus, = Equals, Backspace",
    15: "Tab, Q, W, E, R, T, Y, U, I, O, P, [ Left Bracket, ] Right Bracket, Enter, Ctrl",
    30: "A, S, D, F, G, H, J, K, L, ; Semicolon, ' Quote, ` Backquote, Left Shift, \\ Backslash",
    44: "Z, X, C, V, B, N, M, , Comma, . Period, / Slash, Right Shift, Numpad *, Alt, Space",
    58: "Caps Lock, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, Num Lock, Scroll Lock, Home, Up",
    73: "Page Up, Numpad -, Left, Numpad 5, Right, Numpad +, End, Down, Page Down, Insert, Delete",
    87: "F11, F12",
    97: "Shift, Left Alt, Right Alt, Left Ctrl, Right Ctrl",
}
_FIRST_BUTTON, _FIRST_DIRECTION = 128, 144
_BUTTONS = ("A", "B", "X", "Y")
_PAD = ("Left", "Right", "Up", "Down")


def key_name(key: int, long: bool) -> str:
    if key >= _FIRST_BUTTON:
        names = dict(enumerate(_BUTTONS, _FIRST_BUTTON)) | dict(enumerate(_PAD, _FIRST_DIRECTION))
        return f"Gamepad {names.get(key, f'Button {key - _FIRST_BUTTON + 1}')}"
    for first, run in _RUNS.items():
        listed = run.replace(", , ", ", ,\t").split(", ")
        if 0 <= key - first < len(listed):
            name = listed[key - first].replace("\t", " ")
            return (name[2:] if long else name[0]) if name[1:2] == " " else name
    return f"Scancode {key}"
