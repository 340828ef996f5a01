"""Where the slice tree meets the rest of the world."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from compat.game import Game


def map_changed(game: Game) -> None:
    """A map and its NPCs have just been loaded."""


def centre_on_map(game: Game, handle: int) -> tuple[int, int] | None:
    """The map pixel at the middle of a slice, or None if there is no such slice."""
    return None


def move(game: Game) -> None:
    """Step 12 of the tick."""


def draw(game: Game) -> None:
    """Whatever drawing changes, in step 15 of the tick."""
