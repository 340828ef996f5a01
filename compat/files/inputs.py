"""Reads an input file: what the player does, tick by tick, and how battles turn out."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from compat.base.text import FileError, fold, nearest, read_text
from compat.data.constants import constants
from compat.data.keys import CONTROLS, MOUSE_LEFT
from compat.data.player import ORDERS, OUTCOMES, Action, OrderChanges, Player

_LINE = re.compile(
    r"(?:tick\s*)?(\+?)\s*([0-9]{1,9})\s*[:,]?\s*(press|hold|tap|release|click|mouse|do)\b[\s,]*(.*)"
)
_DURATION = re.compile(r"(.*?)[\s,]+for\s+([0-9]{1,9})(?:\s*ticks?)?")
_POSITION = re.compile(r"([0-9]{1,5})[\s,]+([0-9]{1,5})")
_SEED = re.compile(r"seed[\s:=]+(-?[0-9]{1,10})")
_ORDER = re.compile(rf"order[\s:]+({'|'.join(ORDERS)})(?: ([0-9]{{1,9}}))?")
_DELAY = re.compile(r"delay (.+) by ([0-9]{1,4})(?: ticks?)?")
_LONGEST_TAPPING = 100_000
_EXAMPLES = "`10 press use`, `+5 hold right for 20`, `40 mouse 160 100` or `battle lose`"


class _Mistake(Exception):
    pass


def read_input(path: Path) -> Player:
    return parse_input(read_text(path), str(path))


def parse_input(text: str, name: str) -> Player:
    actions: list[Action] = []
    outcomes: list[str] = []
    moves: list[tuple[int, str]] = []
    tick, seed, changes = 0, None, OrderChanges()
    for number, written in enumerate(text.split("\n"), 1):
        line = " ".join(written.partition("#")[0].lower().split())
        try:
            if line.startswith("battle"):
                outcomes.append(_outcome(line.removeprefix("battle").strip(" :,")))
            elif match := _LINE.fullmatch(line):
                tick = int(match[2]) + (tick if match[1] else 0)
                if match[3] == "do":
                    moves.append((tick, match[4]))
                else:
                    actions += _actions(tick, match[3], match[4])
            elif match := _SEED.fullmatch(line):
                seed = int(match[1])
            elif match := _ORDER.fullmatch(line):
                changes.order, changes.shuffle = match[1], int(match[2] or 0)
            elif match := _DELAY.fullmatch(line):
                changes.delays[match[1]] = int(match[2])
            elif line.startswith("order"):
                raise _Mistake(f"an order is {', '.join(ORDERS[:-1])} or {ORDERS[-1]}")
            elif line:
                raise _Mistake(f"`{line[:60]}` is not understood; lines are like {_EXAMPLES}")
        except _Mistake as mistake:
            raise FileError(f"{name}:{number}: {mistake}") from None
    order_changes = changes if changes.order or changes.delays else None
    return Player(actions, outcomes, seed=seed, order_changes=order_changes, moves=moves)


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
