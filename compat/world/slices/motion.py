"""Slices that move by themselves."""

from compat.base.arithmetic import wrap
from compat.world.slices.slice import Slice
from compat.world.slices.tree import SliceTree


def move(tree: SliceTree) -> None:
    """Step 12 of the tick."""
    known: dict[Slice | None, bool] = {None: True}
    for slice in list(tree.moving):
        if _is_free(slice, known):
            slice.x, slice.y = _advance(slice, "x", slice.x), _advance(slice, "y", slice.y)
            slice["target_ticks"] = max(slice["target_ticks"] - 1, 0)
            if not (slice["target_ticks"] or slice["ticks_x"] or slice["ticks_y"]):
                del tree.moving[slice]


def _is_free(slice: Slice | None, known: dict[Slice | None, bool]) -> bool:
    """Whether neither it nor an ancestor is paused. `known` saves asking of any slice twice."""
    untested = []
    while slice and slice not in known:
        untested.append(slice)
        slice = slice.parent
    is_free = known[slice]
    for each in reversed(untested):
        is_free = known[each] = is_free and not (each["paused"] or each["template"])
    return is_free


def _advance(slice: Slice, axis: str, position: int) -> int:
    if (ticks := slice["target_ticks"]) > 0:
        target = slice[f"target_{axis}"]
        exact = slice.real(f"residue_{axis}") + (target - position) / ticks
        slice[f"residue_{axis}"] = exact - round(exact)
        position = target if ticks == 1 else position + round(exact)
    if ticks := slice[f"ticks_{axis}"]:
        position += slice[f"velocity_{axis}"]
        slice[f"ticks_{axis}"] = ticks - (ticks > 0)
        if ticks == 1:
            slice[f"velocity_{axis}"] = 0
    return wrap(position)


def is_moving(slice: Slice) -> bool:
    return bool(slice["velocity_x"] or slice["velocity_y"] or slice["target_ticks"] > 0)
