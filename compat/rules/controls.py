"""What the player's keys do on the map, in a text box and in a menu. Scripts can do some too."""

from compat.base.arithmetic import clamp
from compat.core.state import Core
from compat.core.waits import Until, awaiting
from compat.data import maps
from compat.data import menus as data
from compat.data.game import BoxData
from compat.data.keys import ALT, ANY, CANCEL, DOWN, ENTER, LEFT, MENU, MOUSE_LEFT, RIGHT, UP, USE
from compat.data.menus import BITS, ITEM_BITS, SUBTYPE, TYPE
from compat.data.player import Player
from compat.data.words import Bit, General, MapSetting, Suspend
from compat.rules import boxes, heroes, map_changes, walking
from compat.rules.battles import Battles
from compat.rules.boxes import values_of
from compat.rules.saves import SaveSlots
from compat.rules.triggers import Raised, Trigger, Triggers
from compat.world import npcs, party, sounds
from compat.world.keys import TYPED, Keys
from compat.world.menus import DISABLED_LABEL, UNSELECTABLE_LABEL, Item, Menu
from compat.world.state import Ride, World

# When they have been held equally long, the first wins.
_DIRECTIONS = {RIGHT: maps.RIGHT, LEFT: maps.LEFT, DOWN: maps.DOWN, UP: maps.UP}
_MOST_MONEY, _MOST_ARGUMENTS = 2_000_000_000, 32


def _typed(keys: Keys, player: Player, key: int) -> bool | int:
    if key == ANY:
        return keys.first_typed() or (player.automatic and ENTER)
    value = keys.value(key)
    if key in (MENU, CANCEL):
        value |= keys.value(ALT)
    return bool(value & TYPED) or player.automatic


# These differ only in that the first holds back the on-keypress script.
key_is_typed = awaiting("a key press (key {})", stalled=lambda: True)(_typed)
scancode_is_typed = awaiting("a key press (scancode {})", stalled=lambda: True)(_typed)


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

    # The map

    def raise_keypress(self) -> None:
        """Step 4 of the tick."""
        world, keys = self._world, self._keys
        clicked = world.mouse_enabled and any(
            key >= MOUSE_LEFT for key in keys.values.keys() | keys.released
        )
        top = self._core.scheduler.blocking.top
        held_back = top and isinstance(top.main.wait, Until) and top.main.wait.test is key_is_typed
        if keys.value(ANY) or clicked:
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
            and self._pressed(MENU)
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

    def control_box(self, automatic: bool) -> None:
        """Step 9 of the tick."""
        world, box = self._world, self._world.box
        if box is None or not box.revealed:
            return
        if not world.suspended(Suspend.BOX_ADVANCE) and (automatic or self._pressed(USE)):
            self.advance_box()
        if (box := world.box) and not world.suspended(Suspend.BOX_CONTROLS):
            moves = sum(bool(self._keys.value(key) & TYPED) for key in (UP, DOWN))
            if boxes.data_of(world, box.id).choices:
                box.choice = (box.choice + moves) % 2

    def advance_box(self) -> None:
        core, world, box = self._core, self._world, self._world.box
        if box is not None:
            plan = boxes.data_of(world, box.id if box.acts_as is None else box.acts_as)
            if plan.choices:
                text, tag = plan.choices[box.choice]
                template = 'the choice is "{text}"'
                core.note("choice", template, box=box.id, choice=box.choice, text=text)
                world.set_tag(abs(tag), tag > 0)
            if plan.stops_sound:
                sounds.stop(world, plan.sound - 1)
            self._run_conditionals(plan)
            after = values_of(world, plan.after)
            if after and after[0] > 0:
                boxes.open_box(core, world, self._triggers, after[0])
                # A script run instead of the next box leaves this one up, as in the engine.
                return
            core.note("box-closed", "text box {box} is closed", box=box.id)
            if after:
                self._triggers.fire(Trigger.TEXT_BOX, -after[0])
        party.refresh_tags(world)
        npcs.finish_speaking(world)
        boxes.close(world)
        self._keys.forget_presses()

    def _run_conditionals(self, plan: BoxData) -> None:
        core, world, triggers = self._core, self._world, self._triggers
        if money := values_of(world, plan.money):
            world.money = clamp(world.money + money[0], 0, _MOST_MONEY)
        if battle := values_of(world, plan.battle):
            self._battles.fight(battle[0], fade_delay=1)
            world.fade_is_optional = True
        if (item := values_of(world, plan.item)) and item[0]:
            (party.give if item[0] > 0 else party.take)(world, abs(item[0]) - 1)
        if (shop := values_of(world, plan.shop)) and shop[0] > 0:
            heroes.visit_shop(core, world, triggers, shop[0] - 1)
        elif shop:
            heroes.stay_at_inn(core, world, -shop[0])
        if changes := values_of(world, plan.heroes):
            heroes.change_by_box(world, triggers, *changes)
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
            choices = [each for each in menu.items if each.is_selectable(world)]
            up, down = (bool(keys.value(key) & TYPED) for key in (UP, DOWN))
            item = choices[(choices.index(item) + down - up) % len(choices)]
            menu.cursor = menu.items.index(item)
            if self._pressed(USE) and not item.is_disabled(world):
                self.use_item(menu, item)

    def close_menu(self, menu: Menu, run_script: bool = True) -> None:
        menus = self._world.menus
        if menu.words[BITS] & data.ADVANCES_BOX:
            self.advance_box()
        menus.cursors[menu.id] = menu.cursor
        template = "menu {menu} closes" if menu.id >= 0 else "a menu closes"
        self._core.note("menu-closed", template, menu=menu.id)
        menus.stack.remove(menu)
        if run_script:
            self._triggers.fire(Trigger.MENU_CLOSE, menu.words[data.ON_CLOSE])

    def use_item(self, menu: Menu, item: Item) -> None:
        core, world, words = self._core, self._world, item.words
        kind, subject, closes = words[TYPE], words[SUBTYPE], words[ITEM_BITS] & data.CLOSES_MENU
        if kind == data.LABEL and subject in (DISABLED_LABEL, UNSELECTABLE_LABEL):
            return
        core.note("menu-item", 'the menu item "{caption}" is chosen', caption=item.caption)
        if kind == data.SCRIPT:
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
        if kind == data.MENU and subject >= 0:
            boxes.open_menu(core, world, subject)
        elif kind == data.BOX and subject > 0:
            boxes.open_box(core, world, self._triggers, subject)
        if words[data.SET_TAG] or toggled:
            party.refresh_tags(world)
