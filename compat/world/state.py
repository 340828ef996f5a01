"""The state of the world, as plain data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from compat.base.arithmetic import clamp
from compat.core.meter import WORD, Meter, size_of
from compat.core.twister import Twister
from compat.data.game import LINES, GameData
from compat.data.maps import MapData, NpcType, VehicleData, tile_fits
from compat.data.palettes import Palette
from compat.data.party import EQUIPMENT_SLOTS, STATS
from compat.data.slices import BoxStyle, Lookup, SlicePlan
from compat.data.words import Bit, General, read_bit
from compat.world.maps import LoadedMap, MapMemory, bytes_in_extras
from compat.world.menus import ITEM_SIZE, Menus
from compat.world.slices.slice import bytes_in
from compat.world.slices.tree import SliceTree
from compat.world.walkers import Caterpillar, Walker
from scheduler.thread import Thread

SLOTS, ACTIVE_SLOTS = 41, 4
SAVE_SLOTS = 1000
#: The most that a text box or a battle leaves the party with.
MOST_MONEY = 2_000_000_000


@dataclass(slots=True, repr=False)
class Member:
    """A hero who has joined the party."""

    id: int = -1
    #: Positive, and its own for as long as it is in the party.
    serial: int = 0
    name: str = ""
    locked: bool = False
    pictures: list[int] = field(default_factory=lambda: [0, 0, 0])
    palettes: list[int] = field(default_factory=lambda: [0, 0, 0])
    level: int = 0
    levels_gained: int = 0
    #: Since its last level.
    experience: int = 0
    current: list[int] = field(default_factory=lambda: [0] * STATS)
    maximum: list[int] = field(default_factory=lambda: [0] * STATS)
    base: list[int] = field(default_factory=lambda: [0] * STATS)
    level_mp: list[int] = field(default_factory=lambda: [0] * 8)
    default_weapon: int = 0
    equipment: list[int] = field(default_factory=lambda: [-1] * EQUIPMENT_SLOTS)
    #: Attacks plus one, by place, and those of them that its last level brought.
    spells: dict[int, int] = field(default_factory=dict)
    just_learnt: list[int] = field(default_factory=list)
    #: What scripts have changed of its `HeroData`. These resistances are percentages.
    resistances: dict[int, int] = field(default_factory=dict)
    hand: dict[int, int] = field(default_factory=dict)
    fights_by_itself: bool | None = None


@dataclass(slots=True, repr=False)
class Party:
    """The heroes, and what they carry."""

    slots: list[Member | None] = field(default_factory=lambda: [None] * SLOTS)
    joined: int = 0
    #: An item and a count, for each slot of the inventory that is in use.
    inventory: dict[int, tuple[int, int]] = field(default_factory=dict)

    @property
    def members(self) -> list[Member]:
        return [member for member in self.slots if member]

    @property
    def active(self) -> list[Member]:
        return [member for member in self.slots[:ACTIVE_SLOTS] if member]

    @property
    def can_spare_one(self) -> bool:
        """The engine's count misses the last slot, where a hero is first swapped out to."""
        return sum(member is not None for member in self.slots[:-1]) > 1

    def find(self, id: int) -> list[int]:
        """-1 finds the empty slots."""
        return [slot for slot, each in enumerate(self.slots) if (each.id if each else -1) == id]


@dataclass(slots=True, repr=False)
class Ride:
    """A vehicle that the party is on, or is getting on or off."""

    MOUNTING, RISING, RIDING, FALLING, LANDING, STEPPING_OFF, LEAVING = range(7)

    id: int
    vehicle: VehicleData
    #: The slot of the NPC that is being ridden.
    slot: int
    speed_on_foot: int
    stage: int = MOUNTING
    #: Where the heroes are stepping off to.
    shore: tuple[int, int] = (0, 0)
    #: For how many ticks the leader has not moved.
    still_for: int = 0

    @property
    def is_aboard(self) -> bool:
        """Whether the party has got on, and has not begun to get off."""
        return self.MOUNTING < self.stage < self.STEPPING_OFF

    def start_to_dismount(self) -> None:
        self.stage = self.FALLING if self.vehicle.elevation > 0 else self.LANDING

    def passes_walls(self, walls: int) -> bool:
        """Whether it can leave a tile that has these."""
        return self.vehicle.passes_walls or tile_fits(self.vehicle.passes_walls_on, walls, False)


@dataclass(slots=True, eq=False, repr=False)
class OpenBox:
    """The text box that is showing."""

    id: int
    text: str
    #: One is revealed in each tick, however short the text.
    lines_revealed: int = 0
    choice: int = 0
    #: A box that ran a script instead of replacing this one, and whose conditionals it now has.
    acts_as: int | None = None
    #: The `skippable` scenes that put up the first box of its chain.
    scenes: tuple[int, ...] = ()
    #: With their codes filled in.
    lines: tuple[str, ...] = ()

    @property
    def revealed(self) -> bool:
        return self.lines_revealed >= LINES


@dataclass(slots=True, repr=False)
class Timer:
    """One numbered timer."""

    count: int = 0
    #: Ticks to a count. Once it has fired this is negative, so that the old speed can come back.
    speed: int = 0
    ticks: int = 0
    trigger: int = 0
    #: What its script is given; None for the timer's number.
    arguments: tuple[int, ...] | None = None
    #: The string that shows the time left.
    string: int | None = None
    flags: int = 0


@dataclass(slots=True, repr=False)
class Timers:
    """The timers that scripts have set."""

    allocated: int = 16
    #: Only those that scripts have touched.
    by_id: dict[int, Timer] = field(default_factory=dict)


@dataclass(slots=True, repr=False)
class ShownString:
    """Where and how a string is shown on the screen."""

    x: int = 0
    y: int = 0
    bits: int = 0
    colour: int = -1
    background: int = 0


@dataclass(slots=True, repr=False)
class Media:
    """What is on the screen and playing."""

    song: int = -1
    music_volume: int = 128
    sound_volume: int = 191
    #: By sound: the tick in which it is over (-1 for a loop), and the tick in which it was paused.
    sound_ends: dict[int, int] = field(default_factory=dict)
    paused_sounds: dict[int, int] = field(default_factory=dict)
    strings: dict[int, ShownString] = field(default_factory=dict)
    #: What `show value` or `show string` has put in the bottom corner.
    corner: str = ""
    #: The colour that the screen has faded to, if it has.
    faded_to: int | None = None
    #: The master palette as the screen last took it up; empty for the game's own.
    shown_colours: list[int] = field(default_factory=list)
    takes_text: int = 0
    #: By layer.
    tilesets: dict[int, int] = field(default_factory=dict)
    #: By layer and pattern: how far its tiles are shifted; and its next step, with the wait for it.
    animation_offsets: dict[tuple[int, int], int] = field(default_factory=dict)
    animation_steps: dict[tuple[int, int], tuple[int, int]] = field(default_factory=dict)


class Claimants(NamedTuple):
    """Those who keep one thing suspended."""

    #: A killed one stays until its `finally` blocks have run.
    live: dict[Thread, None]
    #: Names, by handle if a descendant may yet resume.
    ended: dict[int, str]


class Begun(NamedTuple):
    """A walk, or with no walker a camera move, and the scenes in which it was begun."""

    scenes: tuple[int, ...]
    walker: Walker | None


@dataclass(slots=True, repr=False)
class SkippableScenes:
    #: The number of each, by its branch.
    live: dict[Thread, int] = field(default_factory=dict)
    last: int = 0
    #: The latest for each hero's rank, each NPC's reference and the camera.
    moves: dict[int, Begun] = field(default_factory=dict)


@dataclass(slots=True, repr=False)
class GivenReferences:
    """The map on which each NPC reference was last given: to anyone, and by script's handle."""

    latest: dict[int, int] = field(default_factory=dict)
    by_script: dict[int, dict[int, int]] = field(default_factory=dict)
    #: Whether a script that was given one has outlasted its map.
    may_be_stale: bool = False


@dataclass(slots=True, repr=False)
class WorldState:
    """Everything that a reset throws away, and that a save holds."""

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
    #: All the words of each formation that scripts have changed.
    formations: dict[int, list[int]] = field(default_factory=dict)
    #: None for the game's own. The colours are empty until a script changes one.
    loaded_palette: int | None = None
    colours: list[int] = field(default_factory=list)
    interface_colours: dict[int, int] = field(default_factory=dict)
    #: In milliseconds; 0 unless a script has chosen the length of a tick.
    tick_override: int = 0
    #: The sound in each slot, or -1. Only the oldest scripts use slots.
    sound_slots: dict[int, int] = field(default_factory=dict)
    money: int = 0
    #: How many of each ware, by its shop and its slot there.
    bought: dict[tuple[int, int], int] = field(default_factory=dict)
    tags: set[int] = field(default_factory=set)
    onetime_flags: set[int] = field(default_factory=set)
    timers: Timers = field(default_factory=Timers)
    menus: Menus = field(default_factory=Menus)
    slices: SliceTree = field(default_factory=SliceTree)
    camera_x: int = 0
    camera_y: int = 0
    #: All that decided where the camera went, while it follows the leader.
    last_view: tuple[int | None, ...] = ()

    box: OpenBox | None = None
    #: The slot of the NPC whose box is up, and the way that it faced before.
    speaker: int | None = None
    speaker_faced: int | None = None
    #: Like `OpenBox.acts_as`, while no box is up.
    unshown_box: int | None = None
    #: What was playing when a box of this conversation last changed the music.
    song_before_box: int = 0

    battle_countdown: int = 0
    last_formation: int = -1
    won_battle: bool = False
    dying: bool = False
    #: Whether it will be, if no hero is left standing at the end of this tick.
    checks_death: bool = False
    #: Ticks to go until the screen fades in, during which the map controls are off.
    fade_delay: int | None = None
    fade_is_optional: bool = False
    mouse_enabled: bool = False
    last_save_slot: int = 0

    #: By what is suspended.
    claims: dict[int, Claimants] = field(default_factory=dict)
    scenes: SkippableScenes = field(default_factory=SkippableScenes)
    #: The map of each script that has said `this map only`, by its handle.
    map_scripts: dict[int, int] = field(default_factory=dict)
    references: GivenReferences = field(default_factory=GivenReferences)


@dataclass(slots=True, repr=False)
class SavedGame:
    """What one of the game's own save slots holds."""

    #: None if the slot holds only exported globals.
    world: WorldState | None = None
    #: Those that are not 0.
    globals: dict[int, int] = field(default_factory=dict)
    strings: list[str] = field(default_factory=list)
    #: Each child of the script layer, if the game saves those.
    slices: list[list[SlicePlan]] = field(default_factory=list)
    #: The globals that are not numbers, by name.
    values: dict[str, Any] = field(default_factory=dict)


class World(WorldState):
    """The world in play. Commands hold on to it and to its slices, so both change only in place."""

    __slots__ = (
        *("animates_tiles", "check_reference", "data", "drawn_offsets", "meter", "note"),
        *("quitting", "restarting"),
    )

    def __init__(self, data: GameData, meter: Meter, note: Callable[..., None]) -> None:
        """`note` is the `Core`'s."""
        super().__init__([], [])
        self.data, self.meter, self.note = data, meter, note
        meter.holders.append(self._bytes_held)
        #: Tiles are animated only if they are drawn, or a script may ask about that.
        self.animates_tiles = False
        #: The tiles' offsets as they were on the screen. They move on once it has been drawn.
        self.drawn_offsets: dict[tuple[int, int], int] = {}
        self.check_reference: Callable[[int], None] = lambda _: None
        #: Why the game is to end at the end of this tick, if it is.
        self.quitting: str | None = None
        #: The new-game script's arguments, if a new game is to start then.
        self.restarting: Sequence[int] | None = None

    def take_up(self, state: WorldState) -> None:
        copy_fields(state, self, but="slices")
        copy_fields(state.slices, self.slices, but="by_handle")
        # Generated code holds on to this table.
        by_handle = dict(state.slices.by_handle)
        self.slices.by_handle.clear()
        self.slices.by_handle.update(by_handle)
        self.drawn_offsets = dict(self.media.animation_offsets)
        self.meter.lose_count()

    def reset(self, new: WorldState) -> None:
        """Take up a new game's state, but for the little that outlasts a reset."""
        new.slices.last_handle = self.slices.handle_after_reset()
        new.menus = Menus([], self.menus.next_handle, self.menus.next_item_handle)
        new.media.music_volume = self.media.music_volume
        new.media.sound_volume = self.media.sound_volume
        if read_bit(new.general, Bit.MUSIC_OUTLASTS_RESETS):
            new.media.song = self.media.song
        for hero, before in zip(new.heroes.ranks, self.heroes.ranks, strict=True):
            hero.dx, hero.dy, hero.stride = before.dx, before.dy, before.stride
        self.take_up(new)

    def quit(self, reason: str) -> None:
        self.quitting = self.quitting or reason

    def restart(self, arguments: Sequence[int]) -> None:
        self.restarting = arguments if self.restarting is None else self.restarting

    @property
    def tick_length(self) -> int:
        """In milliseconds."""
        length = self.tick_override or self.general[General.TICK_MILLISECONDS]
        return length if 5 <= length <= 200 else clamp(length or 55, 5, 200)

    @property
    def screen_size(self) -> tuple[int, int]:
        return self.general[General.SCREEN_WIDTH], self.general[General.SCREEN_HEIGHT]

    @property
    def _palette_number(self) -> int:
        loaded = self.loaded_palette
        return self.data.general[General.PALETTE] if loaded is None else loaded

    @property
    def palette(self) -> Palette:
        """The master palette as it was loaded."""
        return self.data.palette(self._palette_number)

    @property
    def box_styles(self) -> list[BoxStyle]:
        return self.data.slices.box_styles(self._palette_number)

    def formation(self, id: int) -> Sequence[int]:
        return self.formations.get(id) or self.data.party.formation(id)

    @property
    def map_data(self) -> MapData:
        return self.data.maps[self.map.id or 0]

    def _bytes_held(self) -> int:
        """In text and extra data."""
        root = self.slices.special.get(Lookup.ROOT)
        items = [item for menu in self.menus.stack for item in menu.items]
        self.meter.charge(4 * (self.slices.size + len(items) + SLOTS))
        held = sum(map(bytes_in, root.walk() if root else ()))
        held += sum(ITEM_SIZE + size_of(it.caption) + WORD * len(it.extra) for it in items)
        held += sum(size_of(member.name) for member in self.party.members)
        held += sum(bytes_in_extras(self.meter, each) for each in self.remembered_maps.values())
        return held + bytes_in_extras(self.meter, self.map)

    def bit(self, bit: int) -> bool:
        return read_bit(self.general, bit)

    def suspended(self, mask: int) -> bool:
        return self.general[General.SUSPENDED] & mask != 0

    def map_script(self, setting: int, default_word: int) -> int:
        own = self.map.settings[setting]
        return max(own, 0) if own else self.general[default_word]

    def restart_battle_countdown(self, random: Twister) -> None:
        self.battle_countdown = random.around(100, 60)

    def fade_in_after(self, ticks: int, optional: bool = False) -> None:
        self.fade_delay, self.fade_is_optional = ticks, optional
        self.media.faded_to = 0

    def show_colours(self) -> None:
        """The screen takes up the master palette as it now is, which also undoes a fade."""
        is_changed = self.colours or self.loaded_palette is not None
        self.media.shown_colours = list(self.colours or self.palette.colours) if is_changed else []
        self.media.faded_to = None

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


def copy_fields(source: Any, target: object, but: str = "") -> None:
    """Make one object like a dataclass, in place."""
    for each in fields(source):
        if each.name != but:
            setattr(target, each.name, getattr(source, each.name))
