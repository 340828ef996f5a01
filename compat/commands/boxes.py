"""Text boxes."""

from compat.base.arithmetic import clamp
from compat.base.errors import ScriptError, in_range
from compat.commands.declare import command
from compat.commands.strings import get_string, set_string
from compat.data.boxes import LINES
from compat.data.words import Bit, Suspend
from compat.engine import Engine
from compat.rules.floor import boxes_are_closed
from compat.rules.wants import BOX
from compat.world import boxes
from compat.world.embedding import expand
from scheduler.waits import Wait


@command(11, stops=True)
def show_text_box(game: Engine, box: int = 1) -> None:
    game.wants.show_box(box, at_once=game.world.bit(Bit.IMMEDIATE_BOXES))


@command(59, waits=True)
def wait_for_text_box(game: Engine) -> Wait | None:
    if game.world.suspended(Suspend.BOX_ADVANCE):
        return None
    return boxes_are_closed(game, game.thread.handle)


@command(86, stops=True)
def advance_text_box(game: Engine) -> None:
    boxes.advance(game)


@command(320)
def current_text_box(game: Engine) -> int:
    pending = game.wants.slots.get(game.wants.owner(), BOX)
    if pending and not game.world.bit(Bit.IMMEDIATE_BOXES):
        return pending.arguments[0]
    return game.world.box.id if game.world.box else -1


@command(675)
def speaking_npc(game: Engine) -> int:
    return 0 if game.world.speaker is None else -1 - game.world.speaker


@command(241)
def expand_string(game: Engine, string: int, save_slot: int = 0) -> int:
    set_string(game, string, expand(game, get_string(game, string), save_slot))
    return string


def _lines(game: Engine, box: int) -> list[str]:
    lines = game.data.boxes[in_range(box, 0, len(game.data.boxes) - 1, "text box")].lines
    return [*lines, *[""] * (LINES - len(lines))]


def _fetch(game: Engine, string: int, text: str, fill_in: int, strip: int) -> None:
    text = text.strip(" ") if strip else text
    set_string(game, string, expand(game, text) if fill_in else text)


@command(529)
def textbox_line(
    game: Engine, string: int, box: int, line: int = -1, fill_in: int = 1, strip: int = 0
) -> None:
    if line < 0:
        raise ScriptError(f"a text box has no line {line}")
    _fetch(game, string, "".join(_lines(game, box)[line : line + 1]), fill_in, strip)


@command(626)
def textbox_text(game: Engine, string: int, box: int, fill_in: int = 1, strip: int = 0) -> None:
    lines = _lines(game, box)
    while lines and not lines[-1].strip(" "):
        lines.pop()
    _fetch(game, string, "\n".join(lines), fill_in, strip)


@command(240)
def string_from_textbox(game: Engine, string: int, box: int, line: int, _ignored: int) -> None:
    lines = _lines(game, clamp(box, 0, len(game.data.boxes) - 1))
    _fetch(game, string, lines[clamp(line, 0, LINES - 1)], fill_in=True, strip=True)
