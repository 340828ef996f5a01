"""What the player's keys do on the map, in a text box and in a menu. Scripts can do some too."""

from compat.base.arithmetic import clamp
from compat.core.state import Core
from compat.core.waits import Until, awaiting
from compat.data import maps
from compat.data import menus as data
from compat.data.game import BoxData
from compat.data.keys import (
    ALT,
    ANY,
    CANCEL,
    DOWN,
    END,
    ENTER,
    HOME,
    LEFT,
    MENU,
    MOUSE_LEFT,
    PAGE_DOWN,
    PAGE_UP,
    RIGHT,
    UP,
    USE,
)
from compat.data.menus import BITS, ITEM_BITS, SUBTYPE, TYPE
from compat.data.player import Player
from compat.data.slices import Lookup
from compat.data.words import Bit, General, MapSetting, Suspend
from compat.rules import boxes, heroes, map_changes, screens, walking
from compat.rules.battles import Battles
from compat.rules.boxes import values_of
from compat.rules.saves import SaveSlots
from compat.rules.triggers import Raised, Trigger, Triggers
from compat.world import layers, npcs, party
from compat.world.keys import NEW, TYPED, Keys
from compat.world.menus import Item, Menu
from compat.world.slices import geometry
from compat.world.state import MOST_MONEY, Ride, World
from scheduler.branches import callers
from scheduler.core import Scheduler
from scheduler.joins import BranchGroup
from scheduler.thread import Thread

# When they have been held equally long, the first wins.
_DIRECTIONS = {RIGHT: maps.RIGHT, LEFT: maps.LEFT, DOWN: maps.DOWN, UP: maps.UP}
_MOST_ARGUMENTS, _VOLUME_STEP = 32, 16
# The types and subtypes of menu items that cannot be used.
_INERT_ITEMS = {
    *((data.LABEL, each) for each in (data.DISABLED_LABEL, data.UNSELECTABLE_LABEL)),
    *((data.SPECIAL, each) for each in (data.MARGINS, data.MUSIC_VOLUME, data.SOUND_VOLUME)),
}


def _typed(core: Core, world: World, keys: Keys, player: Player, key: int) -> bool | int:
    automatic = player.automatic and not _has_a_rival(core.scheduler)
    clicks = world.data.clicks
    if world.box and clicks.advance_boxes and MOUSE_LEFT in keys.released:
        return True
    if key == ANY:
        return keys.first_typed(clicks) or (automatic and ENTER)
    value = keys.script_value(world.general, clicks, key)
    if key in (MENU, CANCEL):
        value |= keys.value(ALT)
    return bool(value & TYPED) or automatic


# These differ only in that the first holds back the on-keypress script.
key_is_typed = awaiting("a key press (key {})", stalled=lambda: True)(_typed)
scancode_is_typed = awaiting("a key press (scancode {})", stalled=lambda: True)(_typed)


def is_skipping(keys: Keys) -> bool:
    """A key that is only repeating would skip scene after scene."""
    return bool(keys.value(CANCEL) & NEW)


skip_is_pressed = awaiting("the key that skips the scene", stalled=lambda: True)(is_skipping)


def _has_a_rival(scheduler: Scheduler) -> bool:
    """Whether the waiting thread is in a `first of` that could end with no key."""
    branching = scheduler.branching

    def could_end(thread: Thread) -> bool:
        wait = thread.wait
        if branching.states[thread].endless:
            return False
        if isinstance(wait, BranchGroup):
            return (any if wait.races else all)(map(could_end, wait.live))
        key_tests = key_is_typed, scancode_is_typed, skip_is_pressed
        return not (isinstance(wait, Until) and wait.test in key_tests)

    return any(
        could_end(rival)
        for branch in callers(scheduler.current)
        if branch.branch_of and (group := branching.group_of(branch)).races
        for rival in group.live
        if rival is not branch
    )


class PlayerControls:
    def __init__(
        self,
        core: Core,
        world: World,
        keys: Keys,
        triggers: Triggers,
        battles: Battles,
        saves: SaveSlots,
    ) -> None:
        self._core, self._world, self._keys = core, world, keys
        self._triggers, self._battles, self._saves = triggers, battles, saves

    def _pressed(self, control: int) -> bool:
        return self._keys.pressed(self._world.general, control)

    def _typed(self, key: int) -> bool:
        return bool(self._keys.value(key) & TYPED)

    # The map

    def raise_keypress(self) -> None:
        """Step 4 of the tick."""
        world, keys = self._world, self._keys
        clicks = world.data.clicks
        clicked = (world.mouse_enabled or clicks.work_controls or clicks.walk) and any(
            key >= MOUSE_LEFT for key in keys.values.keys() | keys.released
        )
        top = self._core.scheduler.blocking.top
        held_back = top and isinstance(top.main.wait, Until) and top.main.wait.test is key_is_typed
        if keys.noticed() or clicked:
            script = world.map_script(MapSetting.KEYPRESS_SCRIPT, General.KEYPRESS_SCRIPT)
            if not held_back:
                self._triggers.fire(Trigger.KEYPRESS, script, 0)
            elif script > 0:
                self._triggers.on_skipped(Raised(Trigger.KEYPRESS, script, (0,), None))

    def control_map(self) -> None:
        """Step 8 of the tick."""
        world, keys, triggers = self._world, self._keys, self._triggers
        if world.box or world.fade_delay is not None or world.suspended(Suspend.PLAYER):
            return
        leader = world.heroes.leader
        if leader.moving or (world.ride and world.ride.stage != Ride.RIDING):
            return
        if (
            not world.ride
            and keys.asks_for_menu(world.general, world.data.clicks)
            and world.map.settings[MapSetting.NO_MENU] <= 0
            and not triggers.fire(Trigger.MENU_KEY, world.general[General.MENU_KEY_SCRIPT])
        ):
            boxes.open_main_menu(self._core, world)
        if not world.menus.allow_player or world.suspended(Suspend.WALKABOUTS):
            return
        npc = not world.ride and self._pressed(USE) and npcs.ahead_of_leader(world)
        if npc and walking.use_npc(self._core, world, triggers, npc):
            return
        if held := [control for control in _DIRECTIONS if keys.value(control)]:
            by_order = world.bit(Bit.FIXED_DIRECTION_ORDER)
            leader.route = None
            leader.walk(_DIRECTIONS[held[-1] if by_order else min(held, key=keys.time_held)], 1)

    # The text box

    def control_box(self, player: Player) -> None:
        """Step 9 of the tick."""
        world, box = self._world, self._world.box
        if box is None or not box.revealed:
            return
        automatic = player.advances(bool(boxes.last_loaded(world).choices))
        if not world.suspended(Suspend.BOX_ADVANCE) and (
            automatic or self._pressed(USE) or self._box_is_clicked()
        ):
            self.advance_box()
        box, can_choose = world.box, not world.suspended(Suspend.BOX_CONTROLS)
        if box and can_choose and self._keys.values and boxes.last_loaded(world).choices:
            box.choice = (box.choice + self._typed(UP) + self._typed(DOWN)) % 2
            for key, choice in ((PAGE_UP, 0), (PAGE_DOWN, 1), (HOME, 0), (END, 1)):
                box.choice = choice if self._typed(key) else box.choice

    def _box_is_clicked(self) -> bool:
        """If there are choices, the click must be on them."""
        world, keys = self._world, self._keys
        if not (world.data.clicks.advance_boxes and MOUSE_LEFT in keys.released):
            return False
        layers.root(world)
        choices = world.slices.special.get(Lookup.CHOICE_BOX)
        return not choices or geometry.area_of(choices).holds(keys.mouse_x, keys.mouse_y)

    def advance_box(self) -> None:
        core, world, box = self._core, self._world, self._world.box
        plan = boxes.last_loaded(world)
        if plan.choices:
            id, choice = (box.id, box.choice) if box else (world.unshown_box, 0)
            text, tag = plan.choices[choice]
            core.note("choice", 'the choice is "{text}"', box=id, choice=choice, text=text)
            boxes.set_tags(world, tag)
        boxes.end_effects(world, plan)
        self._run_conditionals(plan)
        after = values_of(world, plan.after)
        if after and after[0] > 0:
            boxes.open_box(core, world, self._triggers, after[0])
            # A script run instead of the next box leaves this one up, as in the engine.
            if box and world.box:
                world.box.scenes = box.scenes
            return
        if box:
            core.note("box-closed", "text box {box} is closed", box=box.id)
        if after:
            self._triggers.fire(Trigger.TEXT_BOX, -after[0])
        party.refresh_tags(world)
        npcs.finish_speaking(world)
        boxes.close(world)
        self._keys.forget_presses()

    def skip_boxes(self) -> None:
        """Advance through a chain, as far as a choice. One that goes round in a circle stays up."""
        world, seen = self._world, set[object]()
        while (box := world.box) and not boxes.last_loaded(world).choices:
            world.meter.pay(1)
            if (state := (box.id, box.acts_as)) in seen:
                break
            seen.add(state)
            self.advance_box()

    def _run_conditionals(self, plan: BoxData) -> None:
        core, world, triggers = self._core, self._world, self._triggers
        if money := values_of(world, plan.money):
            party.set_money(world, clamp(world.money + money[0], 0, MOST_MONEY))
        if battle := values_of(world, plan.battle):
            self._battles.fight(battle[0], fade_delay=1)
            world.fade_is_optional = True
            self._keys.forget_presses()
        if (item := values_of(world, plan.item)) and item[0]:
            (party.give if item[0] > 0 else party.take)(world, abs(item[0]) - 1)
            party.set_item_tags(world)
            world.menus.review(world)
        if (shop := values_of(world, plan.shop)) and shop[0] > 0:
            heroes.visit_shop(core, world, triggers, shop[0] - 1)
        elif shop and heroes.stay_at_inn(core, world, -shop[0]) and shop[0]:
            world.fade_in_after(1, optional=True)
        if changes := values_of(world, plan.heroes):
            heroes.change_by_box(core, world, triggers, *changes)
        if slots := values_of(world, plan.saves):
            self._saves.act_for_box(*slots)
        if door := values_of(world, plan.door):
            map_changes.use_door(core, world, triggers, door[0])

    # Menus

    def control_menu(self) -> None:
        """Step 2 of the tick. Called only while a menu is open."""
        world, keys, menu = self._world, self._keys, self._world.menus.stack[-1]
        world.menus.review(world)
        if menu.words[BITS] & data.NO_CONTROLS or not keys.values:
            return
        if self._pressed(MENU) and not menu.words[BITS] & data.NO_CLOSE:
            keys.forget_presses()
            self.close_menu(menu)
            if menu.words[data.CANCEL_MENU] > 0:
                boxes.open_menu(self._core, world, menu.words[data.CANCEL_MENU] - 1)
        elif item := menu.selected:
            item = self._move_cursor(menu, item)
            menu.cursor = menu.items.index(item)
            if item.disabled:
                return
            if item.words[TYPE] == data.SPECIAL:
                self._turn_volume(item.words[SUBTYPE])
            if self._pressed(USE):
                self.use_item(menu, item)

    def open_screen(self, menu: Menu, verb: str) -> None:
        """A step that went through the menu to get here leaves it closed."""
        core, world, box = self._core, self._world, None
        if verb == "use item":
            was_used = (box := screens.items_screen(core, world)) is not None
        else:
            was_used = bool(
                (self._saves.load_menu if verb == "load slot" else self._saves.save_menu)()
            )
        if was_used and menu in world.menus.stack:
            self.close_menu(menu)
            self._keys.forget_presses()
        if box:
            boxes.open_box(core, world, self._triggers, box)

    def _move_cursor(self, menu: Menu, item: Item) -> Item:
        rows = [each for each in menu.items if each.visible]
        row, last = rows.index(item), len(rows) - 1
        page = menu.rows_in_view(self._world.screen_size[1]) - 1
        step = 1 if self._typed(DOWN) else -self._typed(UP)
        for key, way in ((PAGE_UP, -1), (PAGE_DOWN, 1)):
            if self._typed(key):
                row = clamp(row + way * page, 0, last)
                while rows[row].refuses_cursor and 0 <= row + way <= last:
                    row += way
                step = -way if rows[row].refuses_cursor else step
        if self._typed(HOME):
            row, step = last, 1
        if self._typed(END):
            row, step = 0, -1
        row += step
        while rows[row % len(rows)].refuses_cursor:
            row += step
        return rows[row % len(rows)]

    def _turn_volume(self, subtype: int) -> None:
        media, change = self._world.media, _VOLUME_STEP * (self._typed(RIGHT) - self._typed(LEFT))
        if subtype in (data.VOLUME_MENU, data.MUSIC_VOLUME):
            media.music_volume = clamp(media.music_volume + change, 0, 255)
        elif subtype == data.SOUND_VOLUME:
            media.sound_volume = clamp(media.sound_volume + change, 0, 255)

    def close_menu(self, menu: Menu, run_script: bool = True) -> None:
        menus = self._world.menus
        if menu.words[BITS] & data.ADVANCES_BOX:
            self.advance_box()
        if menu.selected:
            menus.cursors[menu.id] = menu.cursor
        template = "menu {menu} closes" if menu.id >= 0 else "a menu closes"
        self._core.note("menu-closed", template, menu=menu.id)
        menus.stack.remove(menu)
        if run_script:
            self._triggers.fire(Trigger.MENU_CLOSE, menu.words[data.ON_CLOSE])

    def use_item(self, menu: Menu, item: Item) -> None:
        core, world, words = self._core, self._world, item.words
        kind, subject, closes = words[TYPE], words[SUBTYPE], words[ITEM_BITS] & data.CLOSES_MENU
        if (kind, subject) in _INERT_ITEMS:
            return
        core.note("menu-item", 'the menu item "{caption}" is chosen', caption=item.caption)
        if (kind, subject) == (data.SPECIAL, data.VOLUME_MENU):
            boxes.open_volume_menu(core, world)
        elif kind == data.SPECIAL and 0 <= subject <= data.ORDER_OR_TEAM:
            # These screens are left at once, but the engine sets the party's tags as each closes.
            party.refresh_tags(world)
        elif kind == data.SCRIPT:
            handle = [0 if closes else item.handle] if world.menus.allow_gameplay else []
            arguments = [*handle, *item.extra[:_MOST_ARGUMENTS]][:_MOST_ARGUMENTS]
            self._triggers.fire(Trigger.MENU_ITEM, subject, *arguments)
        world.set_tag(abs(words[data.SET_TAG]), words[data.SET_TAG] > 0)
        if (toggled := words[data.TOGGLE_TAG]) > 1:
            world.set_tag(toggled, not world.holds(toggled, False))
        if closes:
            self.close_menu(menu, not words[ITEM_BITS] & data.SKIPS_CLOSE_SCRIPT)
            if core.scheduler.current is None:
                self._keys.forget_presses()
        if kind == data.SPECIAL and subject in screens.SCREENS:
            self.open_screen(menu, screens.SCREENS[subject])
        elif kind == data.MENU and subject >= 0:
            boxes.open_menu(core, world, subject)
        elif kind == data.BOX and subject > 0:
            boxes.open_box(core, world, self._triggers, subject)
        if abs(words[data.SET_TAG]) > 1 or toggled > 1:
            party.refresh_tags(world)
