"""Everything that a reset throws away."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from compat.data.maps import NpcType
from compat.data.words import Bit, General, read_bit
from compat.world.boxes import OpenBox
from compat.world.heroes import Caterpillar
from compat.world.maps import LoadedMap
from compat.world.media import Media
from compat.world.memory import MapMemory
from compat.world.menus import Menus
from compat.world.party import Party
from compat.world.slices.tree import SliceTree
from compat.world.timers import Timers
from compat.world.vehicles import Ride


@dataclass(slots=True)
class World:
    general: list[int]
    global_npc_types: list[NpcType]
    #: A teleport changes the number before the map itself is loaded.
    map_id: int = 0
    map: LoadedMap = field(default_factory=LoadedMap)
    remembered_maps: dict[int, MapMemory] = field(default_factory=dict)
    heroes: Caterpillar = field(default_factory=Caterpillar)
    party: Party = field(default_factory=Party)
    ride: Ride | None = None
    media: Media = field(default_factory=Media)
    #: What scripts have changed, by enemy and word.
    enemy_words: dict[tuple[int, int], int] = field(default_factory=dict)
    enemy_names: dict[int, str] = field(default_factory=dict)
    money: int = 0
    tags: set[int] = field(default_factory=set)
    onetime_flags: set[int] = field(default_factory=set)
    timers: Timers = field(default_factory=Timers)
    menus: Menus = field(default_factory=Menus)
    slices: SliceTree = field(default_factory=SliceTree)
    #: How many words scripts have added to extra data, without counting what has been freed.
    extra_words: int = 0
    camera_x: int = 0
    camera_y: int = 0
    #: All that decided where the camera went, while it follows a hero.
    last_view: tuple[int | None, ...] = ()

    box: OpenBox | None = None
    #: The slot of the NPC whose box is up, and the way that it faced before.
    speaker: int | None = None
    speaker_faced: int | None = None

    battle_countdown: int = 0
    last_formation: int = -1
    won_battle: bool = False
    dying: bool = False
    #: Ticks to go until the screen fades in, during which the map controls are off.
    fade_delay: int | None = None
    fade_is_optional: bool = False
    mouse_enabled: bool = False
    last_save_slot: int = 0

    def after(self, old: World) -> World:
        """Take over the little that outlasts a reset."""
        self.slices = old.slices.successor()
        self.menus = Menus([], old.menus.next_handle, old.menus.next_item_handle)
        self.media.music_volume = old.media.music_volume
        self.media.sound_volume = old.media.sound_volume
        if self.bit(Bit.MUSIC_OUTLASTS_RESETS):
            self.media.song = old.media.song
        return self

    def extra_arrays(self) -> Iterator[list[int]]:
        yield from (slice.extra for slice in self.slices.by_handle.values())
        yield from (npc.extra for npc in self.map.npcs.values())
        yield from (zone.extra for zone in self.map.zones.values())
        yield from (item.extra for menu in self.menus.stack for item in menu.items)

    def bit(self, bit: int) -> bool:
        return read_bit(self.general, bit)

    def suspended(self, mask: int) -> bool:
        return self.general[General.SUSPENDED] & mask != 0

    def map_script(self, setting: int, default_word: int) -> int:
        own = self.map.settings[setting]
        return max(own, 0) if own else self.general[default_word]

    def fade_in_after(self, ticks: int, optional: bool = False) -> None:
        self.fade_delay, self.fade_is_optional = ticks, optional

    def holds(self, tag: int, if_zero: bool) -> bool:
        """Test a tag condition: n needs tag n on, and -n needs it off. Tag 1 is always off."""
        if tag == 0:
            return if_zero
        flags, number = self._flags_for(abs(tag))
        return (number in flags) == (tag > 0)

    def set_tag(self, tag: int, on: bool) -> None:
        flags, number = self._flags_for(tag)
        if 1 < number < 16000:
            (flags.add if on else flags.discard)(number)

    def _flags_for(self, tag: int) -> tuple[set[int], int]:
        """Numbers past the last tag stand for the one-time flags."""
        count = 16000 if tag < 1000 or self.bit(Bit.MANY_TAGS) else 1000
        return (self.tags, tag) if tag < count else (self.onetime_flags, tag - count)
