"""A game's pictures. A pixel is a byte, and they go row by row."""


class Art:
    """Whatever a game lacks is empty, and this one lacks everything."""

    def frame(self, type: int, number: int, frame: int) -> bytes:
        """Of a sprite set, in its own palette's colours. A backdrop's are the master palette's."""
        return b""

    def sprite_palette(self, number: int) -> bytes:
        """The master palette's number for each of a sprite's colours."""
        return b""

    def tileset(self, number: int) -> bytes:
        """A sheet of 320 by 200."""
        return b""

    def font(self) -> bytes:
        """Eight columns for each of 256 characters. A column is a byte, with its top bit lowest."""
        return b""
