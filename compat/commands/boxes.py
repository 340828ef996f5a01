"""Text boxes."""

from compat.base.arithmetic import clamp
from compat.base.errors import ScriptError, in_range
from compat.commands.declare import command
from compat.commands.strings import get_string, set_string
from compat.core.state import Core
from compat.data.game import LINES
from compat.data.words import Bit, Suspend
from compat.rules.box_turns import boxes_are_closed
from compat.rules.controls import PlayerControls
from compat.rules.references import References
from compat.rules.saves import SaveSlots
from compat.rules.wants import BOX, Wants
from compat.world.state import SAVE_SLOTS, World
from compat.world.text_codes import expand
from scheduler.waits import Wait


@command(11, stops=True)
def show_text_box(world: World, wants: Wants, box: int = 1) -> None:
    wants.show_box(box, at_once=world.bit(Bit.IMMEDIATE_BOXES))


@command(59, waits=True)
def wait_for_text_box(core: Core, world: World) -> Wait | None:
    if world.suspended(Suspend.BOX_ADVANCE):
        return None
    return boxes_are_closed(core, core.thread.handle)


@command(86, stops=True)
def advance_text_box(controls: PlayerControls) -> None:
    controls.advance_box()


@command(320)
def current_text_box(world: World, wants: Wants) -> int:
    pending = wants.slots.get(wants.owner(), BOX)
    if pending and not world.bit(Bit.IMMEDIATE_BOXES):
        return pending.arguments[0]
    return world.box.id if world.box else -1


@command(675)
def speaking_npc(world: World, references: References) -> int:
    return 0 if world.speaker is None else references.give(-1 - world.speaker)


@command(241)
def expand_string(core: Core, saves: SaveSlots, string: int, save_slot: int = 0) -> int:
    text = get_string(core, string)
    check_slot_to_expand(save_slot, string)
    set_string(core, string, saves.expand(text, save_slot))
    return string


def check_slot_to_expand(slot: int, result: int) -> None:
    if not 0 <= slot <= SAVE_SLOTS:
        raise ScriptError(f"there is no save slot {slot}", result)


def _lines(world: World, box: int) -> list[str]:
    lines = world.data.boxes[in_range(box, 0, len(world.data.boxes) - 1, "text box")].lines
    return [*lines, *[""] * (LINES - len(lines))]


def _fetch(core: Core, world: World, string: int, text: str, fill_in: int, strip: int) -> None:
    text = text.strip(" ") if strip else text
    # A code for the same string sees the new text.
    set_string(core, string, text)
    if fill_in:
        set_string(core, string, expand(core, world, text))


@command(529)
def textbox_line(
    core: Core,
    world: World,
    string: int,
    box: int,
    line: int = -1,
    fill_in: int = 1,
    strip: int = 0,
) -> None:
    if line < 0:
        raise ScriptError(f"a text box has no line {line}")
    _fetch(core, world, string, "".join(_lines(world, box)[line : line + 1]), fill_in, strip)


@command(626, cost=30)
def textbox_text(
    core: Core, world: World, string: int, box: int, fill_in: int = 1, strip: int = 0
) -> None:
    lines = _lines(world, box)
    while lines and not lines[-1].strip(" "):
        lines.pop()
    _fetch(core, world, string, "\n".join(lines), fill_in, strip)


@command(240, cost=5)
def string_from_textbox(
    core: Core, world: World, string: int, box: int, line: int, _ignored: int
) -> None:
    lines = _lines(world, clamp(box, 0, len(world.data.boxes) - 1))
    _fetch(core, world, string, lines[clamp(line, 0, LINES - 1)], fill_in=True, strip=True)
