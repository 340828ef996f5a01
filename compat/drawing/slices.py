"""Every kind of slice, in the engine's order."""

from collections.abc import Callable, Iterator
from itertools import islice

from PIL import Image

from compat.base.arithmetic import divide
from compat.data import slices as kinds
from compat.data.slices import Lookup
from compat.drawing import maps
from compat.drawing import painter as inks
from compat.drawing.canvas import Blend, Sprite, overlap
from compat.drawing.painter import Painter
from compat.drawing.sprites import LARGEST
from compat.world.slices import contents, geometry
from compat.world.slices.contents import LETTER_WIDTH
from compat.world.slices.geometry import Area
from compat.world.slices.slice import Slice
from compat.world.slices.tree import SliceTree
from compat.world.walkers import TILE

_BAR = 4
_CHOICES = Lookup.FIRST_CHOICE, Lookup.FIRST_CHOICE - 1
#: A slice, where it is, and the part of the screen that its ancestors have not clipped away.
_Placed = tuple[Slice, Area, Area]


class SliceDrawing:
    def __init__(self, painter: Painter, tree: SliceTree) -> None:
        """`tree` has the engine's own slices. The scripts' are always the world's."""
        self._painter, self._canvas, self._tree = painter, painter.canvas, tree
        self._script_layer = painter.world.slices.special.get(Lookup.SCRIPT_LAYER)
        self._by_kind: dict[int, Callable[[Slice, Area], None]] = {
            kinds.RECT: self._rect,
            kinds.SPRITE: self._sprite,
            kinds.TEXT: self._text,
            kinds.MAP_LAYER: self._map_layer,
            kinds.GRID: self._grid,
            kinds.ELLIPSE: self._ellipse,
            kinds.LINE: self._line,
        }

    def draw(self) -> None:
        """A tree can be deeper than Python's stack."""
        root, canvas = self._tree.special[Lookup.ROOT], self._canvas
        pending = [self._children(root, canvas.whole, canvas.whole)] if root.visible else []
        while pending:
            if (placed := next(pending[-1], None)) is None:
                pending.pop()
                continue
            slice, area, canvas.clip = placed
            if draw := self._by_kind.get(slice.kind):
                draw(slice, area)
            if slice.first:
                pending.append(self._children(*placed))
        canvas.clip = canvas.whole

    def _children(self, parent: Slice, area: Area, window: Area) -> Iterator[_Placed]:
        clips = parent["clips"]
        for index, child, own in self._placed_in(parent, area, shown_only=True):
            if not clips:
                yield child, own, window
            elif parent.kind != kinds.GRID or index < parent["rows"] * parent["columns"]:
                was_visible = child.visible
                within = overlap(window, geometry.support(parent, area, child, index))
                child.visible = was_visible
                if within.width and within.height:
                    yield child, own, within
        if parent.kind == kinds.SCROLL:
            self._canvas.clip = window
            self._scroll_bars(parent, area)

    def _placed_in(
        self, parent: Slice, area: Area, shown_only: bool
    ) -> Iterator[tuple[int, Slice, Area]]:
        children = (child for child in parent.children() if not child.traits.get("template"))
        for index, child in enumerate(islice(children, 2 if parent.kind == kinds.PANEL else None)):
            if child is self._tree.special[Lookup.SCRIPT_LAYER]:
                child = self._script_layer or child
            is_shown = index == parent["index"] if parent.kind == kinds.SELECT else child.visible
            if shown_only and (not is_shown or self._is_far_walker(child, area)):
                continue
            # Placing a slice can resize or hide it, which is for the tick to do.
            before = child.width, child.height, child.visible
            own = geometry.place(child, area, self._canvas.whole, index)
            child.width, child.height, child.visible = before
            yield index, child, own

    def _is_far_walker(self, holder: Slice, area: Area) -> bool:
        """Most of a map's NPCs are out of sight, and placing them would take most of the time."""
        sprite, screen = holder.first, self._canvas.whole
        if not sprite or sprite.lookup != Lookup.WALKER_SPRITE or holder.count > 1 or sprite.first:
            return False
        reach = TILE + max(sprite.width + abs(sprite.x), sprite.height + abs(sprite.y))
        x, y = area.x + holder.x, area.y + holder.y
        return not (-reach < x < screen.width + reach and -reach < y < screen.height + reach)

    def _rect(self, rect: Slice, area: Area) -> None:
        painter, filling = self._painter, rect["translucency"]
        inside, edge, border = rect["background"], rect["foreground"], rect["border"]
        if rect["style"] >= 0 and not (inside or edge):
            inside, edge, _ = painter.style(rect["style"])
        if rect.lookup == Lookup.BOX and filling == inks.FUZZY and not painter.sprites.has_font:
            # The placeholder font is too thin to read over a pattern.
            filling = inks.OPAQUE
        inside = painter.colour(inside)
        if filling == inks.OPAQUE:
            self._canvas.fill(area, inside)
        elif filling == inks.FUZZY:
            pattern = rect["fuzziness"], rect["fuzzy_zoom"], bool(rect["stationary"])
            self._canvas.fuzz(area, inside, *pattern)
        elif filling == inks.BLENDED:
            self._canvas.tint(area, inside, rect["fuzziness"])
        if rect["raw_border"] >= 0:
            border = rect["raw_border"]
        elif border >= 0:
            border = painter.style(border).border - 1
        painter.border(area, border, edge, filling)

    def _sprite(self, slice: Slice, area: Area) -> None:
        sprites, type, frame = self._painter.sprites, slice["type"], slice["frame"]
        sprite = sprites.frame(type, slice["set"], frame, slice["palette"])
        sprite = sprite or sprites.placeholder(type, self._number_of(slice), frame, area[2:])
        if slice["scaled"] and all(0 < each <= LARGEST for each in area[2:]):
            sprite = _changed(sprite, lambda it: it.resize(area[2:], Image.Resampling.NEAREST))
        if slice["flipped_x"]:
            sprite = _changed(sprite, lambda it: it.transpose(Image.Transpose.FLIP_LEFT_RIGHT))
        if slice["flipped_y"]:
            sprite = _changed(sprite, lambda it: it.transpose(Image.Transpose.FLIP_TOP_BOTTOM))
        sprite = sprite if slice["transparent"] else Sprite(sprite.image, None)
        self._canvas.paste(sprite, area.x, area.y, _blend(slice))

    def _number_of(self, sprite: Slice) -> int:
        """NPCs that have no art all have picture 0, and are told apart by their types."""
        for slot, npc in self._painter.world.map.npcs.items():
            if self._tree.walkabouts.get(~slot) is sprite.parent:
                return sprite["set"] + npc.type + 1
        return sprite["set"]

    def _text(self, slice: Slice, area: Area) -> None:
        painter, colour = self._painter, slice["foreground"] or inks.TEXT
        if (box := painter.world.box) and slice.lookup in _CHOICES:
            is_chosen = slice.lookup == _CHOICES[box.choice]
            colour = inks.SELECTED - painter.flash if is_chosen else inks.MENU_ITEM
        room = area.width if area.width >= LETTER_WIDTH else self._canvas.whole.width - area.x
        lines = contents.wrapped(slice.text, room) if slice["wraps"] else slice.text.split("\n")
        shown = islice(lines, None if slice["most_lines"] < 0 else slice["most_lines"])
        background = None if slice["outline"] else slice["background"]
        painter.write(shown, area.x, area.y, colour, background)

    def _map_layer(self, slice: Slice, area: Area) -> None:
        maps.draw_layer(self._painter, slice.lookup, area.x, area.y, _blend(slice))

    def _grid(self, grid: Slice, area: Area) -> None:
        if not grid["shows_grid"]:
            return
        canvas, colour = self._canvas, self._painter.colour(inks.TEXT)
        columns, rows = max(grid["columns"], 1), max(grid["rows"], 1)
        width, height = divide(area.width, columns), divide(area.height, rows)
        canvas.outline(area, colour)
        for x in range(canvas.whole.width) if width > 0 else ():
            if x in range(area.x, area.x + columns * width, width):
                canvas.fill(Area(x, area.y, 1, rows * height), colour)
        for y in range(canvas.whole.height) if height > 0 else ():
            if y in range(area.y, area.y + rows * height, height):
                canvas.fill(Area(area.x, y, columns * width, 1), colour)

    def _ellipse(self, slice: Slice, area: Area) -> None:
        colours = slice["foreground"], slice["background"]
        if slice.lookup == Lookup.SHADOW and not any(colours):
            colours = inks.SHADOW, inks.SHADOW
        if area.width and area.height:
            self._canvas.ellipse(area, *map(self._painter.colour, colours))

    def _line(self, slice: Slice, area: Area) -> None:
        self._canvas.line(*area, self._painter.colour(slice["foreground"]))

    def _scroll_bars(self, scroll: Slice, area: Area) -> None:
        areas, level, depth = [area], [(scroll, area)], 0
        while level and depth != (scroll["check_depth"] or -1):
            placed = (each for it in level for each in self._placed_in(*it, shown_only=False))
            level, depth = [(child, own) for _, child, own in placed if child.visible], depth + 1
            areas += [own for _, own in level]
        track, thumb, _ = self._painter.style(scroll["bar_style"])
        for axis in (0, 1):
            start, size = area[axis::2]
            low = min(each[axis] for each in areas)
            total = max(each[axis] + each[axis + 2] for each in areas) - low
            if total > size > 0:
                part = start + round(size / total * (start - low)), round(size / total * (size + 1))
                for (at, length), colour in ((start, size), track), (part, thumb):
                    beside = Area(area.x + area.width, at, _BAR, length)
                    below = Area(at, area.y + area.height, length, _BAR)
                    self._canvas.fill(beside if axis else below, self._painter.colour(colour))


def _changed(sprite: Sprite, change: Callable[[Image.Image], Image.Image]) -> Sprite:
    return Sprite(change(sprite.image), sprite.mask and change(sprite.mask))


def _blend(slice: Slice) -> Blend | None:
    blend = Blend(slice["opacity"], slice["blend_mode"])
    return blend if slice["blends"] and blend != Blend(100) else None
