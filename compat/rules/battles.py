"""Battles, which take no ticks. Their outcomes come from the player's input."""

from collections.abc import Sequence

from compat.core.state import Core
from compat.data.game import FormationSet
from compat.data.party import HP, FormationWord
from compat.data.player import Player
from compat.data.words import General, MapSetting, Suspend
from compat.rules import map_changes, timers
from compat.rules.triggers import Trigger, Triggers
from compat.world import party
from compat.world.state import MOST_MONEY, World

#: The general words for the marks of poison, stun, mute and regen, and what each is if unset.
_STATUS_MARKS = {61: 161, 62: 159, 64: 163, 202: 32}


class Battles:
    def __init__(self, core: Core, world: World, triggers: Triggers, player: Player) -> None:
        self._core, self._world, self._triggers, self._player = core, world, triggers, player
        #: The engine counts through a formation set from wherever its last pick left off.
        self.cursor = 0

    def fight(self, formation: int, fade_delay: int, at_random: bool = False) -> bool:
        """Return whether it was won."""
        core, world, outcome = self._core, self._world, self._player.battle_outcome(formation)
        words, song_before = world.formation(formation), world.media.song
        _begin(world, words)
        outcome = outcome if timers.outlast_battle(core, world, self._triggers) else "flee"
        template = "a battle with formation {formation}: the heroes {outcome}"
        core.note("battle", template, formation=formation, outcome=outcome)
        world.last_formation = formation
        _end(world, words, outcome)
        map_changes.return_from_battle(world, self._triggers)
        if world.map.settings[MapSetting.MUSIC] == -1 and not world.suspended(Suspend.MAP_MUSIC):
            world.media.song = song_before
        if not at_random:
            world.restart_battle_countdown(core.random)
        world.fade_in_after(fade_delay)
        return world.won_battle

    def risk_encounter(self) -> None:
        """The leader has finished a step."""
        world = self._world
        number = world.map_data.formation_sets[world.map.offset(*world.heroes.leader.tile)]
        number = (world.ride and world.ride.vehicle.formation_set) or number
        formations = world.data.formation_sets.get(number)
        if formations is None or not world.holds(formations.tag, True):
            return
        world.battle_countdown -= formations.frequency
        if world.battle_countdown > 0:
            return
        world.restart_battle_countdown(self._core.random)
        formation = self.pick_formation(formations)
        script = world.map_script(
            MapSetting.INSTEAD_OF_BATTLE_SCRIPT, General.INSTEAD_OF_BATTLE_SCRIPT
        )
        is_replaced = self._triggers.fire(Trigger.INSTEAD_OF_BATTLE, script, formation, number)
        if not is_replaced and formation >= 0:
            self.fight(formation, fade_delay=1, at_random=True)

    def pick_formation(self, formations: FormationSet) -> int:
        """-1 if the set is empty."""
        slots, random = formations.formations, self._core.random
        if all(formation < 0 for formation in slots):
            return -1
        for _ in range(random.below(random.around(19, 27)) + 1):
            self.cursor = (self.cursor + 1) % len(slots)
            while slots[self.cursor] < 0:
                self.cursor = (self.cursor + 1) % len(slots)
        return slots[self.cursor]


def _begin(world: World, formation: Sequence[int]) -> None:
    for word, mark in _STATUS_MARKS.items():
        if world.general[word] <= 0:
            world.general[word] = mark
    # -1 is silence, and -2 leaves the music as it is.
    if (song := formation[FormationWord.SONG] - 1) >= -1:
        world.media.song = song
    for member in world.party.members:
        member.levels_gained, member.just_learnt = 0, []


def _end(world: World, formation: Sequence[int], outcome: str) -> None:
    """Only what follows from the outcome alone. Wounds and rewards depend on the fighting."""
    world.won_battle = outcome == "win"
    if world.won_battle:
        if (song := world.general[General.VICTORY_SONG]) > 0:
            world.media.song = song - 1
        if not 0 <= world.money <= MOST_MONEY:
            world.money = MOST_MONEY
    elif outcome == "lose":
        for member in world.party.active:
            member.current[HP] = min(member.current[HP], 0)
        # With no implicit waits, another script's battle can follow before the defeat is noticed.
        world.dying |= not formation[FormationWord.ON_DEFEAT]
    party.set_hero_tags(world)
    party.set_item_tags(world)
    world.set_tag(abs(formation[FormationWord.VICTORY_TAG]), world.won_battle)
    party.follow_tags(world)
