"""The commands with which a test script plays the game, and asks what was shown."""

from collections.abc import Callable
from functools import partial
from inspect import signature
from typing import Any

from compat.base.errors import ScriptError
from compat.base.kinds import NUMBER, TEXT
from compat.base.text import fold
from compat.commands.declare import Declaration, Support
from compat.core.scripts import authors_place
from compat.core.state import Core, Event, Listener
from compat.core.waits import awaiting
from compat.data.player import OUTCOMES, Player, Step
from compat.files.inputs import step_from
from hspeak.language.compiler.symbols import Accepted, Constant, Effect, HostCommand, Symbol
from scheduler.waits import Wait

FIRST_ID = 19_000
_KINDS: dict[object, Accepted] = {int: (NUMBER,), str: (TEXT,), int | str: (NUMBER, TEXT)}


def walk_to(x: int, y: int) -> Step:
    """Walk to a tile, round walls, NPCs and doors."""
    return Step("walk to", "", (x, y))


def talk_to(npc: int | str) -> Step:
    """Go to an NPC and use it. It is given by its number, a reference or its name."""
    return Step("talk to", str(npc))


def choose(choice: int | str) -> Step:
    """Answer the next choice, by its text, or with 1 or 2."""
    return Step("choose", str(choice))


def enter_door(door: int) -> Step:
    """Walk to a door, and go through it."""
    return Step("enter door", str(door))


def open_menu() -> Step:
    """Press the menu key."""
    return Step("open menu")


def close_menu() -> Step:
    """Close the menu that is open."""
    return Step("close menu")


def pick(item: int | str) -> Step:
    """Pick from the menu that is open, by a caption or by a place from 1."""
    return Step("pick", str(item))


def use_item(item: int | str) -> Step:
    """Use an item from the main menu."""
    return Step("use item", str(item))


def type_(text: str) -> Step:
    """Type some text, and press Enter."""
    return Step("type", text)


def buy(item: int | str) -> Step:
    """Buy something in the next shop."""
    return Step("buy", str(item))


def save_in_slot(slot: int) -> Step:
    """Save the game from the save menu."""
    return Step("save in slot", "", (slot,))


def load_slot(slot: int) -> Step:
    """Load a game from the load menu."""
    return Step("load slot", "", (slot,))


def press(key: str) -> Step:
    """Press a key, which is named as in an input file."""
    return step_from(f"press {key}")


def wait(ticks: int = 0) -> Step:
    """Read on until the player has control, and then wait."""
    return Step("wait", "", (max(ticks, 0),))


@awaiting("the player to take step {}", stalled=lambda: True)
def _is_taken(player: Player, number: int) -> bool:
    return all(each.number != number for each in player.steps)


def _take(make: Callable[..., Step], core: Core, *arguments: Any) -> Wait:
    player, scheduler = core.part(Player), core.scheduler
    try:
        step = make(*arguments)._replace(place=str(authors_place(core.calls())))
    except ValueError as error:
        raise ScriptError(str(error)) from None
    player.waits_at_choices = True
    # It stands for the player, and so must not be buried under the scripts that it sets off.
    if core.thread.script in scheduler.blocking:
        scheduler.unblock(core.thread)
    return _is_taken(core, player.add_step(step))


class Shown(Listener):
    """The boxes that have been put up."""

    def __init__(self) -> None:
        self.boxes, self.texts = set[object](), set[str]()
        #: Given a picture's name, it says how the screen differs. Only a test run may write files.
        self.compare_screen: Callable[[str], str | None] | None = None

    def happened(self, event: Event) -> None:
        if event.kind == "box":
            self.boxes.add(event.details["box"])
            self.texts.add(fold(str(event.details["text"])))


def shown_in(core: Core) -> Shown:
    return next(each for each in core.listeners if isinstance(each, Shown))


def next_battle(core: Core, outcome: int) -> int:
    """Say how the next battle turns out: `win`, `lose` or `flee`."""
    if not 0 <= outcome < len(OUTCOMES):
        raise ScriptError("a battle's outcome is `win`, `lose` or `flee`")
    core.part(Player).outcomes.append(OUTCOMES[outcome])
    return 0


def saw_box(core: Core, box: int) -> int:
    """Give whether a text box has appeared."""
    return int(box in shown_in(core).boxes)


def saw_text(core: Core, words: str) -> int:
    """Give whether any text box has held these words. Blanks and capitals do not matter."""
    texts = shown_in(core).texts
    core.meter.charge(len(texts))
    return int(any(fold(words) in text for text in texts))


def forget_boxes(core: Core) -> int:
    """Begin again as if no text box had appeared."""
    shown_in(core).boxes.clear()
    shown_in(core).texts.clear()
    return 0


def check_screen(core: Core, name: str) -> int:
    """Fail unless the screen is just like the picture of this name, beside the test's file."""
    if (compare := shown_in(core).compare_screen) is None:
        raise ScriptError("`player:check screen` works only in `hspeak test` and pytest")
    if difference := compare(name):
        raise ScriptError(difference)
    return 0


_STEPS: list[Callable[..., Any]] = [
    *(walk_to, talk_to, choose, enter_door, open_menu, close_menu, pick, use_item, type_),
    *(buy, save_in_slot, load_slot, press, wait),
]
_OTHERS: list[Callable[..., Any]] = [next_battle, saw_box, saw_text, forget_boxes, check_screen]
_BY_ID = dict(enumerate(_STEPS + _OTHERS, FIRST_ID))


def _name(function: Callable[..., object]) -> str:
    return f"player:{function.__name__.rstrip('_').replace('_', ' ')}"


def declarations() -> dict[int, Declaration]:
    return {
        id: Declaration(id, (_name(it),), None, Support.MODELLED, _callable(it), waits=True)
        for id, it in _BY_ID.items()
    }


def _callable(function: Callable[..., Any]) -> Callable[..., object]:
    def call(core: Core, *arguments: Any) -> Any:
        return (
            _take(function, core, *arguments) if function in _STEPS else function(core, *arguments)
        )

    return call


def symbols() -> list[Symbol]:
    """A game can have any of these names for its own."""
    found: list[Symbol] = [Constant(name, at, soft=True) for at, name in enumerate(OUTCOMES)]
    for id, function in _BY_ID.items():
        described = function if function in _STEPS else _without_core(function)
        parameters = signature(described).parameters.values()
        required = sum(each.default is each.empty for each in parameters)
        takes = [_KINDS[each.annotation] for each in parameters]
        heading = _name(function), id, None, required, takes, described
        found.append(HostCommand(*heading, effect=Effect.WAITS, soft=True))
    return found


def _without_core(function: Callable[..., object]) -> Callable[..., object]:
    described = partial(function, None)
    described.__doc__ = function.__doc__
    return described
