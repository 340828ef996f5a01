"""Input files: what the player does, by the tick or in words, and how battles turn out."""

import re
from collections import deque
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from compat.base.text import FileError, fold, nearest, read_text
from compat.data.constants import constants
from compat.data.keys import CONTROLS, MOUSE_LEFT
from compat.data.player import (
    FROM_THE_START,
    ORDERS,
    OUTCOMES,
    SHUFFLED,
    Action,
    OrderChanges,
    Player,
    Step,
)

#: These are answers to the engine's own screens, or change the run, and so take no keys.
ANSWERS = ("buy", "save in slot", "load slot", "use item", "type")
CHANGES = ("seed", "order", "delay", "battle")

_TICK = re.compile(r"(?i:tick\s*)?(\+?)\s*([0-9]{1,9})\s*[:,]?\s*(.*)")
_KEYS = re.compile(r"(press|hold|tap|release|click|mouse|do)\b[\s,]*(.*)")
_MANNER = re.compile(r"(?i)(try (?:to )?)?(now )?(.*)")
_QUOTES = '"\u201c\u201d'
_UNCOMMENTED = re.compile(rf"(?:[^#{_QUOTES}]|[{_QUOTES}](?:[^{_QUOTES}]*[{_QUOTES}])?)*")
_DURATION = re.compile(r"(.*?)[\s,]+for\s+([0-9]{1,9})(?:\s*ticks?)?")
_TILE = r"\(?([0-9]{1,5})[\s,]+([0-9]{1,5})\)?"
_POSITION = re.compile(_TILE)
_SEED = re.compile(r"seed[\s:=]+(-?[0-9]{1,10})")
_ORDER = re.compile(rf"order[\s:]+({'|'.join(ORDERS)})(?: ([0-9]{{1,9}}))?")
_DELAY = re.compile(r"delay (.+) by ([0-9]{1,4})(?: ticks?)?")
#: What follows each verb, with a name in the first group and then any numbers; and an example.
_STEPS = {
    "walk to": (f"(){_TILE}", "12,7"),
    "talk to": (f"(.+?)(?: at {_TILE})?", "Keeper"),
    "choose": ("(.+)", '"Gladly"'),
    "enter door": ("(to .+|[0-9]{1,9})", "0"),
    "open menu": ("()", ""),
    "close menu": ("()", ""),
    "pick": ("(.+)", '"Rest"'),
    "use item": ("(.+)", "Potion"),
    "type": ("(.+)", '"Kitt"'),
    "wait": ("()([0-9]{1,9})(?: ticks?)?", "20"),
    "read on": ("()", ""),
    "buy": ("(.+)", "Potion"),
    "save in slot": ("()([0-9]{1,4})", "1"),
    "load slot": ("()([0-9]{1,4})", "1"),
}
_SWITCHES = {
    "autoadvance": "automatic",
    "autoadvanceboxes": "advances_boxes",
    "choiceswait": "waits_at_choices",
}
_LONGEST_TAPPING = 100_000
_EXAMPLES = "`talk to Keeper`, `10 press use`, `+5 hold right for 20` or `battle lose`"


class _Mistake(ValueError):
    pass


def read_input(path: Path) -> Player:
    return parse_input(read_text(path), str(path))


def parse_input(text: str, name: str) -> Player:
    reader = _Reader()
    for number, written in enumerate(text.split("\n"), 1):
        uncommented = _UNCOMMENTED.match(written)
        assert uncommented is not None
        try:
            if line := uncommented[0].strip():
                reader.read(line, f"{name}:{number}")
        except _Mistake as mistake:
            raise FileError(f"{name}:{number}: {mistake}") from None
    return reader.finish()


class _Reader:
    def __init__(self) -> None:
        self._player = Player()
        self._actions: list[Action] = []
        #: That of the line before, or None if that was a step.
        self._tick: int | None = 0

    def read(self, line: str, place: str) -> None:
        player = self._player
        if switch := _SWITCHES.get(fold(line).replace("-", "")):
            setattr(player, switch, True)
        elif timed := _TICK.fullmatch(line):
            self._read_timed(bool(timed[1]), int(timed[2]), timed[3], place)
        elif change := _change(_plain(line)):
            apply_change(player, change)
        else:
            player.add_step(step_from(line)._replace(place=place))
            self._tick = None

    def _read_timed(self, is_relative: bool, tick: int, rest: str, place: str) -> None:
        player, keys = self._player, _KEYS.fullmatch(_plain(rest))
        if is_relative and self._tick is None:
            if not keys or keys[1] == "do":
                raise _Mistake("after a step, `+` goes with a key or the mouse: `+5 press use`")
            actions = tuple(_actions(0, keys[1], keys[2]))
            player.add_step(Step("keys", "", (tick,), actions, place, at_once=True))
            return
        self._tick = tick = tick + ((is_relative and self._tick) or 0)
        if keys and keys[1] == "do":
            player.moves.append((tick, keys[2]))
        elif keys:
            self._actions += _actions(tick, keys[1], keys[2])
        elif (step := _change(_plain(rest)) or step_from(rest)).verb in (*ANSWERS, *CHANGES):
            player.timed_steps.append((tick, step._replace(place=place)))
        else:
            raise _Mistake(f"`{step.verb}` begins when the player is ready, so it takes no tick")

    def finish(self) -> Player:
        player = self._player
        player.add_actions(self._actions)
        player.timed_steps = deque(sorted(player.timed_steps, key=lambda each: each[0]))
        return player


def _plain(text: str) -> str:
    return " ".join(text.lower().split())


def _change(line: str) -> Step | None:
    if line.startswith("battle"):
        return Step("battle", _outcome(line.removeprefix("battle").strip(" :,")))
    if match := _SEED.fullmatch(line):
        return Step("seed", "", (int(match[1]),))
    if match := _ORDER.fullmatch(line):
        return Step("order", match[1], (int(match[2] or 0),))
    if match := _DELAY.fullmatch(line):
        return Step("delay", match[1], (int(match[2]),))
    if line.startswith("order"):
        raise _Mistake(f"an order is {', '.join(ORDERS[:-1])} or {ORDERS[-1]}")
    return None


def apply_change(player: Player, change: Step) -> None:
    if change.verb == "battle":
        player.outcomes.append(change.what)
    elif change.verb == "seed":
        [player.seed] = change.numbers
    else:
        changes = player.order_changes = player.order_changes or OrderChanges()
        if change.verb == "order":
            changes.order, [changes.shuffle] = change.what, change.numbers
        else:
            [changes.delays[change.what]] = change.numbers


def step_from(line: str) -> Step:
    """Raises ValueError if it is not one."""
    manner = _MANNER.fullmatch(re.sub(r"\s", " ", line))
    assert manner is not None
    optional, at_once, rest = bool(manner[1]), bool(manner[2]), manner[3].strip()
    if at_once and (change := _change(_plain(rest))):
        return change._replace(at_once=True)
    if (keys := _KEYS.fullmatch(_plain(rest))) and keys[1] != "do":
        actions = tuple(_actions(0, keys[1], keys[2]))
        return Step("keys", "", (0,), actions, at_once=at_once, optional=optional)
    for verb, (pattern, example) in _STEPS.items():
        if begun := re.match(rf"(?i){verb.replace(' ', ' +')}\b:? *", rest):
            if not (match := re.fullmatch(f"(?i){pattern}", rest[begun.end() :])):
                raise _Mistake(f"`{verb}` is written like `{f'{verb} {example}'.strip()}`")
            what, *numbers = match.groups()
            given = tuple(int(each) for each in numbers if each)
            return Step(verb, unquoted(what), given, at_once=at_once, optional=optional)
    meant = nearest(_plain(rest), _STEPS) or nearest(" ".join(_plain(rest).split()[:2]), _STEPS)
    hint = f"did you mean `{meant}`?" if meant else f"lines are like {_EXAMPLES}"
    raise _Mistake(f"`{_plain(line)[:60]}` is not understood; {hint}")


def unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] in _QUOTES and text[-1] in _QUOTES else text


def _outcome(word: str) -> str:
    if word not in OUTCOMES:
        raise _Mistake(f"a battle's outcome is {', '.join(OUTCOMES[:-1])} or {OUTCOMES[-1]}")
    return word


def _actions(tick: int, verb: str, rest: str) -> Iterator[Action]:
    if verb == "mouse":
        if not (position := _POSITION.fullmatch(rest)):
            raise _Mistake("`mouse` needs a pixel position, such as `mouse 160 100`")
        yield Action(tick, "mouse", (int(position[1]), int(position[2])))
        return
    timed = _DURATION.fullmatch(rest) if verb in ("hold", "tap") else None
    name, length = (timed[1], max(int(timed[2]), 1)) if timed else (rest, 1)
    if " for " in name:
        raise _Mistake("`for` goes with `hold` or `tap` and some ticks: `5 hold right for 20`")
    key = (_key(f"{name.removesuffix('button') or 'left'} button" if verb == "click" else name),)
    if verb == "release" or (verb == "hold" and not timed):
        yield Action(tick, "release" if verb == "release" else "press", key)
    elif verb != "tap":
        yield from (Action(tick, "press", key), Action(tick + length, "release", key))
    elif length > _LONGEST_TAPPING:
        raise _Mistake(f"a key can be tapped for at most {_LONGEST_TAPPING:,} ticks")
    else:
        for start in range(tick, tick + length, 2):
            yield from (Action(start, "press", key), Action(start + 1, "release", key))


def key_called(name: str) -> int | None:
    return key_names().get(fold(name))


def _key(name: str) -> int:
    if fold(name) not in key_names():
        meant = nearest(fold(name), key_names())
        hint = f"did you mean `{meant}`?" if meant else "try use, menu, up, or a key such as space"
        raise _Mistake(f"there is no key called `{name[:60]}`: {hint}")
    return key_names()[fold(name)]


@cache
def key_names() -> dict[str, int]:
    """Keys go by their constants' names, with or without `key`."""
    keys = {}
    for name, value in constants().items():
        if name.startswith(("key:", "joy:")):
            keys[name] = keys[name.removeprefix("key:")] = value
    for name, value in constants().items():
        if name.endswith(" key") and value in CONTROLS:
            keys[fold(name)] = keys[name.removesuffix(" key")] = CONTROLS[value][0]
        elif name.endswith(" button"):
            keys[fold(name)] = MOUSE_LEFT + value
    return keys | {"escape": keys["esc"], "return": keys["enter"]}


@cache
def name_of_key(code: int) -> str:
    """An author knows a control best by its own name."""
    names = key_names()
    usual = ("up", "down", "left", "right", "use", "menu")
    return next((name for name in (*usual, *names) if names[name] == code), "")


def as_key_presses(player: Player) -> str:
    """An input file that does, tick by tick, just what the player's `history` has."""
    switches = {
        "auto advance": player.automatic,
        "auto advance boxes": player.advances_boxes,
        "choices wait": player.advances(False) and not player.advances(True),
    }
    lines = [line for line, is_on in switches.items() if is_on]
    #: Where each key's latest press is written, and its tick.
    pressed: dict[str, tuple[int, int]] = {}
    for deed in player.history or ():
        if isinstance(deed, str):
            lines.append(f"battle {deed}")
        elif not isinstance(deed, Action):
            lines.append(f"{deed[0]} " * (deed[0] != FROM_THE_START) + _written(deed[1]))
        elif deed.verb == "mouse":
            lines.append("{} mouse {} {}".format(deed.tick, *deed.numbers))
        elif not (key := name_of_key(deed.numbers[0])):
            continue
        elif deed.verb == "press":
            pressed[key] = len(lines), deed.tick
            lines.append(f"{deed.tick} hold {key}")
        elif key in pressed:
            at, since = pressed.pop(key)
            length = deed.tick - since
            lines[at] = f"{since} press {key}" if length < 2 else f"{lines[at]} for {length}"
    return "".join(f"{line}\n" for line in lines)


def _written(step: Step) -> str:
    """One of the `ANSWERS` or the `CHANGES`."""
    match step:
        case Step("delay", script, (ticks,)):
            return f"delay {script} by {ticks}"
        case Step("order", order, (shuffle,)):
            return f"order {order} {shuffle}" if order == SHUFFLED else f"order {order}"
        case Step(verb, _, (number,)):
            return f"{verb} {number}"
    return f'{step.verb} "{step.what}"'
