"""The text box: opening it, and all that follows from advancing it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from compat.base.arithmetic import clamp
from compat.data.boxes import LINE_LENGTH, LINES, BoxData, Conditional
from compat.rules.triggers import Trigger
from compat.world import battles, items, maps, menus, npcs, party, saves
from compat.world.embedding import expand
from compat.world.slices import layers
from scheduler.thread import Thread

if TYPE_CHECKING:
    from compat.engine import Engine

MOST_MONEY = 2_000_000_000


@dataclass(slots=True, eq=False, repr=False)
class OpenBox:
    id: int
    text: str
    #: One is revealed in each tick, however short the text.
    lines_revealed: int = 0
    choice: int = 0
    #: A box that ran a script instead of replacing this one, and whose conditionals it now has.
    acts_as: int | None = None

    @property
    def revealed(self) -> bool:
        return self.lines_revealed >= LINES


def data_of(game: Engine, id: int) -> BoxData:
    """A box past the last is blank."""
    return game.data.boxes[id] if 0 <= id < len(game.data.boxes) else BoxData()


def open_box(game: Engine, id: int, by: Thread | None = None) -> None:
    """Replace whatever box is up, without running its closing conditionals."""
    world, seen = game.world, set()
    while id not in seen:
        seen.add(id)
        instead = _values(game, data_of(game, id).instead)
        if instead and game.triggers.fire(Trigger.TEXT_BOX, -instead[0]):
            world.speaker = None
            if world.box:
                world.box.acts_as = id
            return
        id = instead[0] if instead and instead[0] > 0 else id
    data = data_of(game, id)
    lines = [expand(game, line)[:LINE_LENGTH].strip() for line in data.lines]
    box = OpenBox(id, " ".join(filter(None, lines)))
    game.note("box", 'text box {box}: "{text}"', by, box=id, text=box.text)
    for tag in _values(game, data.set_tags)[:2]:
        world.set_tag(abs(tag), tag > 0)
    if menu := _values(game, data.menu):
        menus.open_menu(game, menu[0])
    world.box = box
    layers.box_changed(world.slices)


def advance(game: Engine) -> None:
    world, box = game.world, game.world.box
    if box is not None:
        data = data_of(game, box.id if box.acts_as is None else box.acts_as)
        if data.choices:
            text, tag = data.choices[box.choice]
            game.note("choice", 'the choice is "{text}"', box=box.id, choice=box.choice, text=text)
            world.set_tag(abs(tag), tag > 0)
        _run_conditionals(game, data)
        after = _values(game, data.after)
        if after and after[0] > 0:
            open_box(game, after[0])
            # A script run instead of the next box leaves this one up, as in the engine.
            return
        game.note("box-closed", "text box {box} is closed", box=box.id)
        if after:
            game.triggers.fire(Trigger.TEXT_BOX, -after[0])
    party.refresh_tags(game)
    npcs.finish_speaking(world)
    close(game)
    game.keys.forget_presses()


def close(game: Engine) -> None:
    game.world.box = game.world.speaker = game.world.speaker_faced = None
    layers.box_changed(game.world.slices)


def _run_conditionals(game: Engine, data: BoxData) -> None:
    world = game.world
    if money := _values(game, data.money):
        world.money = clamp(world.money + money[0], 0, MOST_MONEY)
    if battle := _values(game, data.battle):
        battles.fight(game, battle[0], fade_delay=1)
        world.fade_is_optional = True
    if (item := _values(game, data.item)) and item[0]:
        (items.give if item[0] > 0 else items.take)(game, abs(item[0]) - 1)
    if shop := _values(game, data.shop):
        items.visit_shop(game, shop[0] - 1) if shop[0] > 0 else items.stay_at_inn(game, -shop[0])
    if heroes := _values(game, data.heroes):
        party.change_by_box(game, *heroes)
    if slots := _values(game, data.saves):
        saves.act_for_box(game, *slots)
    if door := _values(game, data.door):
        maps.use_door(game, door[0])


def _values(game: Engine, conditional: Conditional) -> tuple[int, ...]:
    """Empty unless its condition holds."""
    return conditional.values if game.world.holds(conditional.tag, False) else ()
