"""What is on the screen and playing, as far as scripts can ask about it."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class ShownString:
    x: int = 0
    y: int = 0
    bits: int = 0


@dataclass(slots=True)
class Media:
    song: int = -1
    music_volume: int = 128
    sound_volume: int = 191
    strings: dict[int, ShownString] = field(default_factory=dict)
    takes_text: int = 0
    #: By layer and pattern.
    animation_offsets: dict[tuple[int, int], int] = field(default_factory=dict)
