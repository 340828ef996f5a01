"""The engine's own screens, such as a shop. They take no ticks, and the player's steps answer them.

With no answer, each is left at once.
"""

from collections.abc import Mapping
from typing import Final

from compat.base.text import fold
from compat.core.state import Core
from compat.data.party import Ware
from compat.data.player import Player, Step
from compat.rules import attacks
from compat.world import party
from compat.world.state import ACTIVE_SLOTS, SAVE_SLOTS, World

#: The step that answers each of a menu's built-in items.
SCREENS: Final = {0: "use item", 8: "save in slot", 13: "save in slot", 9: "load slot"}
STEP_FAILED: Final = "step"


def answer(core: Core, verb: str) -> Step | None:
    return core.part(Player).answer(core.ticks, verb)


def fail(core: Core, step: Step, reason: str) -> None:
    if step.optional:
        core.part(Player).given_up.append(step)
    else:
        core.faults.report(STEP_FAILED, f"{step.place}: {reason}", [])
        core.ending = core.ending or "a step cannot be done"


def number_named(what: str, names: Mapping[int, str], kind: str = "") -> int | None:
    """A name wins over a number."""
    key = fold(what)
    for wanted in (key, key.removeprefix(f"{kind}:")):
        if found := [number for number, name in names.items() if fold(name) == wanted]:
            return found[0]
    digits = key.removeprefix(kind)
    return int(digits) if digits[:10].isdecimal() and digits in map(str, names) else None


def listed(names: Mapping[int, str]) -> str:
    *others, last = [f'"{name.strip()}"' for name in names.values()] or ["nothing"]
    return f"{', '.join(others)} and {last}" if others else last


def slot_to_save_in(core: Core) -> int:
    """0 for none."""
    if step := answer(core, "save in slot"):
        if 1 <= step.numbers[0] <= SAVE_SLOTS:
            return step.numbers[0]
        fail(core, step, f"save slots go from 1 to {SAVE_SLOTS}")
    return 0


def slot_to_load(core: Core, used: Mapping[int, object]) -> int:
    """0 for none."""
    if step := answer(core, "load slot"):
        if step.numbers[0] in used:
            return step.numbers[0]
        fail(core, step, f"there is no saved game in slot {step.numbers[0]}")
    return 0


def items_screen(core: Core, world: World) -> int | None:
    """Return the box that the item shows, or 0; or None if no item is used."""
    if not (step := answer(core, "use item")):
        return None
    held = {item: slot for slot, (item, _) in sorted(world.party.inventory.items(), reverse=True)}
    names = {item: world.data.party.item(item).name or f"item {item}" for item in sorted(held)}
    if (item := number_named(step.what, names, "item")) is None:
        fail(core, step, f"cannot use {step.what}: the party has {listed(names)}")
    elif (box := attacks.use_up(core, world, item, held[item])) is None:
        fail(core, step, f"{names[item]} cannot be used just now")
    else:
        return box
    return None


def wares_of(world: World, shop: int) -> dict[int, Ware]:
    """Those that it has to offer just now, by their slots."""
    wares = enumerate(world.data.party.shop(shop).wares)
    left = ((at, it) for at, it in wares if not 0 <= it.stock <= world.bought.get((shop, at), 0))
    return {at: ware for at, ware in left if world.holds(ware.tag, True)}


def name_of_ware(world: World, ware: Ware) -> str:
    data = world.data.party
    own = (data.hero if ware.is_hero else data.item)(ware.number).name
    return ware.name.strip() or own or f"{'hero' if ware.is_hero else 'item'} {ware.number}"


def buy(core: Core, world: World, shop: int, step: Step) -> Ware | None:
    """Pay for what the step names. It is for the caller to hand it over."""
    wares = wares_of(world, shop)
    names = {at: name_of_ware(world, ware) for at, ware in wares.items()}
    items = {it.number: world.data.party.item(it.number).name for it in wares.values()}
    item, key = number_named(step.what, items, "item"), fold(step.what)
    found = [at for at in wares if fold(names[at]) == key]
    found += [at for at, it in wares.items() if it.number == item and not it.is_hero]
    if not found:
        fail(core, step, f"cannot buy {step.what}: the shop has {listed(names)}")
    elif reason := _why_not(world, ware := wares[found[0]]):
        fail(core, step, f"cannot buy {step.what}: {reason}")
    else:
        world.bought[shop, found[0]] = world.bought.get((shop, found[0]), 0) + 1
        world.set_tag(abs(ware.set_on_buying), ware.set_on_buying > 0)
        party.set_money(world, world.money - ware.price)
        for traded, count in ware.trades:
            party.take(world, traded, count)
        return ware
    return None


def _why_not(world: World, ware: Ware) -> str:
    if ware.price > world.money:
        return f"it costs {ware.price}, and the party has {world.money}"
    for item, count in ware.trades:
        if party.count_of(world, item) < count:
            return f"it also costs {count} of {party.name_of_item(world, item)}"
    if ware.is_hero:
        return "the party is full" * (len(world.party.active) >= ACTIVE_SLOTS)
    inventory, size = world.party.inventory, party.stack_size(world, ware.number)
    has_room = len(inventory) < party.slot_count(world)
    has_room |= any(item == ware.number and count < size for item, count in inventory.values())
    return "" if has_room else "the inventory is full"
