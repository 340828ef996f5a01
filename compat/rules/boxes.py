"""Putting up text boxes and menus."""

from collections import defaultdict

from compat.base.extra import extra_data
from compat.base.text import fold
from compat.core.state import Core
from compat.data import menus as data
from compat.data.game import LINE_LENGTH, BoxConditional, BoxData
from compat.data.menus import BITS, MenuData
from compat.data.words import Bit, General, MapSetting
from compat.rules.triggers import Trigger, Triggers
from compat.world import box_slices, sounds
from compat.world.menus import Item, Menu
from compat.world.state import OpenBox, World
from compat.world.text_codes import expand
from scheduler.thread import Thread

_BOX_COST = 100


def last_loaded(world: World) -> BoxData:
    """The box whose choices and conditionals are in force. It need not be showing."""
    box = world.box
    id = (box.id if box.acts_as is None else box.acts_as) if box else world.unshown_box
    return BoxData() if id is None else world.data.box(id)


def open_box(
    core: Core, world: World, triggers: Triggers, id: int, by: Thread | None = None
) -> None:
    """Replace whatever box is up, without running its closing conditionals."""
    seen = set()
    while id not in seen:
        seen.add(id)
        world.meter.charge(_BOX_COST)
        instead = values_of(world, world.data.box(id).instead)
        if instead and triggers.fire(Trigger.TEXT_BOX, -instead[0]):
            world.speaker = None
            if world.box:
                world.box.acts_as = id
            else:
                world.unshown_box = id
            return
        id = instead[0] if instead and instead[0] > 0 else id
    plan = world.data.box(id)
    lines = [expand(core, world, line)[:LINE_LENGTH] for line in plan.lines]
    box = OpenBox(id, " ".join(filter(None, map(str.strip, lines))), lines=tuple(lines))
    core.note("box", 'text box {box}: "{text}"', by, box=id, text=box.text)
    set_tags(world, *values_of(world, plan.set_tags)[:2])
    world.general[General.BOX_BACKDROP] = plan.backdrop
    if plan.music:
        world.song_before_box, world.media.song = world.media.song, max(plan.music - 1, -1)
    if plan.sound > 0:
        sounds.play(world, core.ticks, plan.sound - 1)
    if menu := values_of(world, plan.menu):
        open_menu(core, world, menu[0])
    world.box = box
    box_slices.make(world, plan, lines)


def set_tags(world: World, *tags: int) -> None:
    """NPCs follow these only when the conversation is over, so that the speaker stays."""
    for tag in tags:
        world.set_tag(abs(tag), tag > 0)
    if tags:
        world.menus.review(world)


def end_effects(world: World, plan: BoxData) -> None:
    """Take away a box's backdrop, and its music and sound if it says so."""
    world.general[General.BOX_BACKDROP] = 0
    if plan.restores_music:
        of_map = world.map.settings[MapSetting.MUSIC]
        world.media.song = of_map - 1 if of_map >= 0 else max(world.song_before_box, -1)
    if plan.stops_sound:
        sounds.stop(world, plan.sound - 1)


def close(world: World) -> None:
    world.box = world.speaker = world.speaker_faced = world.unshown_box = None
    world.song_before_box = 0
    box_slices.remove(world.slices)


def values_of(world: World, conditional: BoxConditional) -> tuple[int, ...]:
    """Empty unless its condition holds."""
    return conditional.values if world.holds(conditional.tag, False) else ()


def open_menu(core: Core, world: World, id: int, again: bool = False) -> Menu:
    """-1 makes an empty one. One that is open already comes to the top, unless `again`."""
    menus = world.menus
    world.meter.charge(len(menus.stack))
    for menu in reversed(menus.stack) if id >= 0 and not again else ():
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
    # The items that are shown get the first handles.
    handles = [item.handle for item in menu.items]
    for each, handle in zip(sorted(menu.items, key=lambda it: it.hidden), handles, strict=True):
        each.handle = handle
    core.note("menu", "menu {menu} opens" if id >= 0 else "a menu is made", menu=id)
    return menu


def open_main_menu(core: Core, world: World) -> None:
    if not any(it.id == 0 or it.words[BITS] & data.NO_MAIN_MENU for it in world.menus.stack):
        open_menu(core, world, 0)


def open_volume_menu(core: Core, world: World) -> None:
    """It looks like the main menu. Its items have no handles."""
    menu = open_menu(core, world, -1)
    main = world.data.menus[0].words if world.data.menus else {}
    menu.words.update({word: main.get(word, 0) for word in data.STYLE_WORDS})
    menu.words[BITS] = main.get(BITS, 0) & data.TRANSLUCENT
    menu.words[data.FEWEST_CHARACTERS] = 10
    for subtype in (data.MUSIC_VOLUME, data.SOUND_VOLUME):
        words = defaultdict(int, {data.TYPE: data.SPECIAL, data.SUBTYPE: subtype})
        menu.items.append(Item(0, "", words, extra_data((0, 0, 0))))
    menu.settle_cursor()


def caption_of(core: Core, world: World, menu: Menu, item: Item) -> str:
    text, most = (
        expand(core, world, item.caption or _usual_caption(core, world, item)),
        menu.words[data.MOST_CHARACTERS],
    )
    if most <= 0:
        return text
    return text[-most:] if menu.words[data.TEXT_ALIGN] == data.ALIGN_RIGHT else text[:most]


def _usual_caption(core: Core, world: World, item: Item) -> str:
    """For an item that has none of its own."""
    subject, plans = item.words[data.SUBTYPE], world.data.menus
    captions = world.data.special_captions
    match item.words[data.TYPE]:
        case data.SPECIAL if subject == data.ORDER_OR_TEAM and world.bit(Bit.FULL_HERO_SWAPPING):
            return captions[data.TEAM]
        case data.SPECIAL if 0 <= subject < len(captions):
            return captions[subject]
        case data.MENU:
            return (plans[subject].name if 0 <= subject < len(plans) else "") or f"Menu {subject}"
        case data.BOX:
            return f"Text Box {subject}"
        case data.SCRIPT:
            origin = core.scripts.find(core.decode_trigger(subject))
            return fold(origin.name) if origin else f"[id {subject}]" if subject else "[none]"
    return ""
