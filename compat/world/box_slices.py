"""The slices of the text box. Like the map's, they are there only once a script may look."""

from collections.abc import Sequence

from compat.data.game import LINES, BoxData, BoxLook
from compat.data.party import AS_A_PORTRAIT
from compat.data.slices import CONTAINER, PORTRAIT, RECT, SPRITE, TEXT, Lookup
from compat.world.slices import contents
from compat.world.slices.geometry import MIDDLE
from compat.world.slices.slice import Slice
from compat.world.slices.tree import SliceTree
from compat.world.state import OpenBox, World

_OPAQUE, _FUZZY, _HOLLOW = range(3)
_NO_BORDER = -2
_FIXED, _BY_RANK, _BY_SLOT, _BY_HERO = range(1, 5)
_CENTRED = {"align_x": MIDDLE, "anchor_x": MIDDLE}
_PADDING = {"padding_left": 4, "padding_right": 4, "padding_top": 3, "padding_bottom": 3}
_COST = 500


def remove(tree: SliceTree) -> None:
    if shown := tree.special.get(Lookup.BOX_ROOT):
        tree.free(shown)


def make(world: World, plan: BoxData, lines: Sequence[str]) -> None:
    """In place of the last box's. `lines` have had their codes filled in."""
    tree, look = world.slices, plan.look
    if Lookup.MAP_ROOT not in tree.special:
        return
    world.meter.charge(_COST)
    remove(tree)
    size = world.screen_size
    root = _add(tree, CONTAINER, Lookup.BOX_ROOT, tree.special[Lookup.BOX_LAYER], *size)
    frame = _add(tree, RECT, Lookup.BOX, root, 312, _height(look, lines), **_CENTRED, **_PADDING)
    frame.y = 4 + 4 * look.position
    _style(world, frame, look, _HOLLOW if look.is_bare else _OPAQUE if look.is_opaque else _FUZZY)
    text = _add(tree, TEXT, Lookup.BOX_TEXT, frame, fills=1, wraps=1, outline=1)
    text.text = "\n".join(lines) + "\n" * (LINES + 1 - max(len(lines), 1))
    text["foreground"], text["most_lines"], text.height = look.colour, 0, 10 * (LINES + 1)
    _add_portrait(world, look, frame)
    if plan.choices:
        _add_choices(world, plan, root, frame.y + frame.height + 12)


def draw(tree: SliceTree, box: OpenBox) -> None:
    """One more line has just been revealed."""
    if text := tree.special.get(Lookup.BOX_TEXT):
        text["most_lines"] = -1 if box.revealed else box.lines_revealed - 1
        tree.disturbed = True


def _add(
    tree: SliceTree,
    kind: int,
    code: int,
    parent: Slice,
    width: int = 0,
    height: int = 0,
    /,
    **traits: int,
) -> Slice:
    # While it is protected it is made even if scripts have used up all the slices.
    slice = Slice(kind, code, width=width, height=height, protected=True, traits={**traits})
    tree.special[code] = tree.add(slice, parent)
    slice.protected = False
    return slice


def _style(world: World, rect: Slice, look: BoxLook, translucency: int) -> None:
    rect["translucency"] = translucency
    if translucency == _HOLLOW:
        rect["border"] = _NO_BORDER
    else:
        rect["style"] = look.style
        contents.apply_style(world.box_styles, rect)


def _height(look: BoxLook, lines: Sequence[str]) -> int:
    if look.shrink >= 0:
        return 88 - 4 * look.shrink
    last = max((at for at, line in enumerate(lines) if line.strip()), default=-1)
    return {-1: 88, 0: 16, 1: 32}.get(last, 20 + 10 * last)


def _add_portrait(world: World, look: BoxLook, frame: Slice) -> None:
    tree, (picture, palette) = world.slices, _portrait(world, look)
    if picture >= 0:
        holder = _add(tree, RECT, Lookup.PORTRAIT_BOX, frame, 50, 50)
        holder.x, holder.y = look.portrait_x - 4, look.portrait_y - 3
        _style(world, holder, look, _FUZZY if look.frames_portrait else _HOLLOW)
        sprite = _add(tree, SPRITE, Lookup.PORTRAIT, holder)
        contents.show(world.data.slices, tree, sprite, PORTRAIT, picture, palette)


def _portrait(world: World, look: BoxLook) -> tuple[int, int]:
    """Its picture, which is -1 for none, and its palette."""
    party, number = world.party, look.portrait
    if look.portrait_kind == _FIXED:
        return number, look.portrait_palette
    if look.portrait_kind == _BY_HERO:
        members = (member for member in party.members if member.id == number)
        hero = next(members, None) or world.data.party.hero(number)
        return hero.pictures[AS_A_PORTRAIT], hero.palettes[AS_A_PORTRAIT]
    among = party.active if look.portrait_kind == _BY_RANK else party.slots
    is_there = look.portrait_kind in (_BY_RANK, _BY_SLOT) and 0 <= number < len(among)
    member = among[number] if is_there else None
    return (member.pictures[AS_A_PORTRAIT], member.palettes[AS_A_PORTRAIT]) if member else (-1, -1)


def _add_choices(world: World, plan: BoxData, root: Slice, y: int) -> None:
    tree, captions = world.slices, [caption for caption, _ in plan.choices]
    width = 10 + 8 * max(map(len, captions))
    holder = _add(tree, RECT, Lookup.CHOICE_BOX, root, width, 24, **_CENTRED)
    holder.y = y if y + holder.height + 4 <= root.height else 32
    _style(world, holder, plan.look, _OPAQUE)
    for index, caption in enumerate(captions):
        text = _add(tree, TEXT, Lookup.FIRST_CHOICE - index, holder, outline=1, **_CENTRED)
        text.text, text.y = caption, 2 + 10 * index
        contents.fit_text(text, tree)
