"""Battles, which take no ticks. Their outcomes come from the player's input."""

from compat.core.state import Core
from compat.data.game import FormationSet
from compat.data.player import Player
from compat.data.words import General, MapSetting
from compat.rules import map_changes, timers
from compat.rules.triggers import Trigger, Triggers
from compat.world.state import World


class Battles:
    def __init__(self, core: Core, world: World, triggers: Triggers, player: Player) -> None:
        self._core, self._world, self._triggers, self._player = core, world, triggers, player
        #: The engine counts through a formation set from wherever its last pick left off.
        self.cursor = 0

    def fight(self, formation: int, fade_delay: int, at_random: bool = False) -> bool:
        """Return whether it was won."""
        core, world, outcome = self._core, self._world, self._player.battle_outcome()
        outcome = outcome if timers.outlast_battle(core, world, self._triggers) else "flee"
        template = "a battle with formation {formation}: the heroes {outcome}"
        core.note("battle", template, formation=formation, outcome=outcome)
        world.last_formation = formation
        world.won_battle = outcome == "win"
        # With no implicit waits, another script's battle can follow before the defeat is noticed.
        world.dying |= outcome == "lose"
        map_changes.return_from_battle(world, self._triggers)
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
