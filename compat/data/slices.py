"""Sprite sets and slice collections."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple

(
    SPECIAL,
    CONTAINER,
    RECT,
    SPRITE,
    TEXT,
    MAP_LAYER,
    GRID,
    ELLIPSE,
    SCROLL,
    SELECT,
    PANEL,
    LAYOUT,
    LINE,
) = range(1, 14)
KIND_NAMES: Final = (
    *("", "special", "container", "rect", "sprite", "text", "map layer", "grid", "ellipse"),
    *("scroll", "select", "panel", "layout", "line"),
)

BOX_STYLES: Final = 15
WALKABOUT, BORDER, PORTRAIT, BACKDROP = 4, 7, 8, 9


class Lookup:
    """The lookup codes of the engine's own slices."""

    ROOT: Final = -100000
    BOX_TEXT: Final = -100001
    PORTRAIT: Final = -100002
    #: The second's is one less.
    FIRST_CHOICE: Final = -100003
    SCRIPT_LAYER: Final = -100005
    BOX_LAYER: Final = -100006
    STRING_LAYER: Final = -100007
    MAP_ROOT: Final = -100008
    OVERHEAD: Final = -100009
    WALKERS: Final = -100010
    HEROES: Final = -100011
    NPCS: Final = -100012
    WALKER_SPRITE: Final = -100013
    SHADOW: Final = -100014
    BACKDROP: Final = -100015
    BOX: Final = -100016
    PORTRAIT_BOX: Final = -100017
    CHOICE_BOX: Final = -100018
    BOX_ROOT: Final = -100019
    MAP_OVERLAY: Final = -100020
    RESERVE: Final = -100021
    #: The others count down from this.
    FIRST_MAP_LAYER: Final = -101000


class SpriteSet(NamedTuple):
    width: int
    height: int
    frames: int
    palette: int = 0
    #: A hundred for each group of frames, plus the place in it. Empty if there is only one group.
    frame_ids: tuple[int, ...] = ()


#: By sprite type: its name, and what a set is like unless the game says otherwise.
SPRITE_TYPES: Final = (
    ("hero", SpriteSet(32, 40, 8, frame_ids=(0, 1, 100, 101, 200, 300, 400, 500))),
    ("small enemy", SpriteSet(34, 34, 1)),
    ("medium enemy", SpriteSet(50, 50, 1)),
    ("large enemy", SpriteSet(80, 80, 1)),
    ("walkabout", SpriteSet(20, 20, 8, frame_ids=(0, 1, 100, 101, 200, 201, 300, 301))),
    ("weapon", SpriteSet(24, 24, 2)),
    ("attack", SpriteSet(50, 50, 3)),
    ("border", SpriteSet(16, 16, 16)),
    ("portrait", SpriteSet(50, 50, 1)),
    ("backdrop", SpriteSet(320, 200, 1)),
)
#: The general word that holds each type's last set. For backdrops it holds their number.
LAST_SET_WORDS: Final = (26, 27, 28, 29, 30, 31, 32, 83, 84, 100)


class SlicePlan(NamedTuple):
    """One slice of a collection. A collection lists them parents first."""

    #: The index of its parent in the collection; -1 for the root.
    parent: int
    kind: int
    #: By the names of `Slice`'s fields and traits.
    numbers: Mapping[str, float]
    text: str
    extra: Sequence[int]


class BoxStyle(NamedTuple):
    background: int = 0
    edge: int = 0
    #: A border sprite set plus one; 0 for a plain line.
    border: int = 0


@dataclass(slots=True, repr=False)
class SliceData:
    """What the game's files say that slices need."""

    #: Takes a sprite type and a set's number.
    sprite_set: Callable[[int, int], SpriteSet] = lambda type, number: SPRITE_TYPES[type][1]
    #: Empty if there is no such collection.
    collection: Callable[[int], list[SlicePlan]] = lambda number: []
    lookup_names: list[str] = field(default_factory=list)
    #: Takes the number of a master palette.
    box_styles: Callable[[int], list[BoxStyle]] = lambda palette: [BoxStyle()] * BOX_STYLES
