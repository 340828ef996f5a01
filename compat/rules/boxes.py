"""Putting up text boxes and menus."""

from collections import defaultdict

from compat.core.state import Core
from compat.data import menus as data
from compat.data.game import LINE_LENGTH, BoxConditional, BoxData
from compat.data.menus import BITS, MenuData
from compat.rules.triggers import Trigger, Triggers
from compat.world import layers, sounds
from compat.world.menus import Menu
from compat.world.state import OpenBox, World
from compat.world.text_codes import expand
from scheduler.thread import Thread

_BOX_COST = 100


def data_of(world: World, id: int) -> BoxData:
    """A box past the last is blank."""
    return world.data.boxes[id] if 0 <= id < len(world.data.boxes) else BoxData()


def open_box(
    core: Core, world: World, triggers: Triggers, id: int, by: Thread | None = None
) -> None:
    """Replace whatever box is up, without running its closing conditionals."""
    seen = set()
    while id not in seen:
        seen.add(id)
        world.meter.charge(_BOX_COST)
        instead = values_of(world, data_of(world, id).instead)
        if instead and triggers.fire(Trigger.TEXT_BOX, -instead[0]):
            world.speaker = None
            if world.box:
                world.box.acts_as = id
            return
        id = instead[0] if instead and instead[0] > 0 else id
    plan = data_of(world, id)
    lines = [expand(core, world, line)[:LINE_LENGTH].strip() for line in plan.lines]
    box = OpenBox(id, " ".join(filter(None, lines)))
    core.note("box", 'text box {box}: "{text}"', by, box=id, text=box.text)
    for tag in values_of(world, plan.set_tags)[:2]:
        world.set_tag(abs(tag), tag > 0)
    if plan.sound > 0:
        sounds.play(world, core.ticks, plan.sound - 1)
    if menu := values_of(world, plan.menu):
        open_menu(core, world, menu[0])
    world.box = box
    layers.box_changed(world.slices)


def close(world: World) -> None:
    world.box = world.speaker = world.speaker_faced = None
    layers.box_changed(world.slices)


def values_of(world: World, conditional: BoxConditional) -> tuple[int, ...]:
    """Empty unless its condition holds."""
    return conditional.values if world.holds(conditional.tag, False) else ()


def open_menu(core: Core, world: World, id: int, again: bool = False) -> Menu:
    """-1 makes an empty one. One that is open already comes to the top, unless `again`."""
    menus = world.menus
    world.meter.charge(len(menus.stack))
    for menu in menus.stack if id >= 0 and not again else ():
        if menu.id == id:
            menus.bring_forward(menu)
            return menu
    plan = world.data.menus[id] if 0 <= id < len(world.data.menus) else MenuData()
    menu = Menu(menus.next_handle, id, defaultdict(int, plan.words))
    menus.next_handle += 1
    world.meter.charge(20 * len(plan.items))
    for item in plan.items:
        menus.add_item(menu, item)
    if menu.words[BITS] & data.REMEMBERS_SELECTION:
        menu.cursor = menus.cursors.get(id, 0)
    menus.stack.append(menu)
    menus.review(world)
    core.note("menu", "menu {menu} opens" if id >= 0 else "a menu is made", menu=id)
    return menu


def open_main_menu(core: Core, world: World) -> None:
    if not any(menu.words[BITS] & data.NO_MAIN_MENU for menu in world.menus.stack):
        open_menu(core, world, 0)
