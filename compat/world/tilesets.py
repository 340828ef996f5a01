"""The tileset that each layer of the map is drawn with, and its two animations."""

from compat.base.arithmetic import wrap
from compat.data.maps import MAX_LAYERS, TileAnimation
from compat.data.words import MapSetting
from compat.world.state import World

PATTERNS = (0, 1)

_END, _UP, _DOWN, _RIGHT, _LEFT, _WAIT, _GO_ON_IF = range(7)
#: A tileset has sixteen tiles in a row.
_MOVES = {_UP: -16, _DOWN: 16, _RIGHT: 1, _LEFT: -1}
_MOST_STEPS_IN_A_TICK = 10
_COST = 10


def as_set(world: World, layer: int) -> int:
    """The one that the map's settings give a layer."""
    own = world.map.settings[MapSetting.LAYER_TILESETS[layer]]
    return max(own - 1 if own else world.map.settings[MapSetting.TILESET], 0)


def in_use(world: World, layer: int) -> int:
    loaded = world.media.tilesets
    return loaded[layer] if layer in loaded else as_set(world, layer)


def animation(world: World, layer: int, pattern: int) -> TileAnimation:
    animations, tileset = world.data.tile_animations, in_use(world, layer)
    return animations[tileset][pattern] if tileset < len(animations) else TileAnimation()


def restart(world: World) -> None:
    """The map's settings have just been loaded."""
    world.meter.charge(_COST * MAX_LAYERS)
    media = world.media
    media.tilesets = {layer: as_set(world, layer) for layer in range(MAX_LAYERS)}
    media.animation_offsets, media.animation_steps = {}, {}


def load_as_set(world: World) -> None:
    for layer in range(MAX_LAYERS):
        load(world, layer, as_set(world, layer))


def load(world: World, layer: int, tileset: int) -> None:
    """Its animations keep time with those of another layer that has it, or else start again."""
    media = world.media
    world.meter.charge(_COST)
    if media.tilesets.get(layer) == tileset:
        return
    twin = next((other for other, each in media.tilesets.items() if each == tileset), -1)
    media.tilesets[layer] = tileset
    for pattern in PATTERNS:
        media.animation_offsets[layer, pattern] = media.animation_offsets.get((twin, pattern), 0)
        media.animation_steps[layer, pattern] = media.animation_steps.get((twin, pattern), (0, 0))


def animate(world: World) -> None:
    for layer in range(MAX_LAYERS):
        for pattern in PATTERNS:
            plan = animation(world, layer, pattern)
            if plan.steps and not world.holds(plan.stopped_by, False):
                _advance(world, plan, (layer, pattern))


def _advance(world: World, plan: TileAnimation, key: tuple[int, int]) -> None:
    media = world.media
    offset, (at, wait) = media.animation_offsets.get(key, 0), media.animation_steps.get(key, (0, 0))
    wait = max(wait - 1, 0)
    for _ in range(_MOST_STEPS_IN_A_TICK):
        if wait:
            break
        action, amount = plan.steps[at]
        if action == _END or (action == _GO_ON_IF and not world.holds(amount, False)):
            # One that has no steps leaves the offset to scripts.
            offset, at = 0 if at or action != _END else offset, 0
        else:
            offset = wrap(offset + _MOVES.get(action, 0) * amount)
            at, wait = (at + 1) % len(plan.steps), amount if action == _WAIT else 0
    media.animation_offsets[key], media.animation_steps[key] = offset, (at, wait)
