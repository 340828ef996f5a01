"""Battles, which take no ticks. Their outcomes come from the player's input."""

from __future__ import annotations

from typing import TYPE_CHECKING

from compat.data.game import FormationSet
from compat.data.words import General, MapSetting
from compat.rules.triggers import Trigger
from compat.world import maps, timers

if TYPE_CHECKING:
    from compat.engine import Engine

OUTCOMES = ("win", "lose", "flee")


def fight(game: Engine, formation: int, fade_delay: int, at_random: bool = False) -> bool:
    """Return whether it was won."""
    world, outcome = game.world, game.player.battle_outcome()
    outcome = outcome if timers.outlast_battle(game) else "flee"
    template = "a battle with formation {formation}: the heroes {outcome}"
    game.note("battle", template, formation=formation, outcome=outcome)
    world.last_formation = formation
    world.won_battle = outcome == "win"
    # With no implicit waits, another script's battle can follow before the defeat is noticed.
    world.dying |= outcome == "lose"
    maps.return_from_battle(game)
    if not at_random:
        restart_countdown(game)
    world.fade_in_after(fade_delay)
    return world.won_battle


def restart_countdown(game: Engine) -> None:
    game.world.battle_countdown = game.random.around(100, 60)


def risk_encounter(game: Engine) -> None:
    """The leader has finished a step."""
    world = game.world
    number = maps.data_of(game).formation_sets[world.map.offset(*world.heroes.leader.tile)]
    number = (world.ride and world.ride.vehicle.formation_set) or number
    formations = game.data.formation_sets.get(number)
    if formations is None or not world.holds(formations.tag, True):
        return
    world.battle_countdown -= formations.frequency
    if world.battle_countdown > 0:
        return
    restart_countdown(game)
    formation = pick_formation(game, formations)
    script = world.map_script(MapSetting.INSTEAD_OF_BATTLE_SCRIPT, General.INSTEAD_OF_BATTLE_SCRIPT)
    if (
        not game.triggers.fire(Trigger.INSTEAD_OF_BATTLE, script, formation, number)
        and formation >= 0
    ):
        fight(game, formation, fade_delay=1, at_random=True)


def pick_formation(game: Engine, formations: FormationSet) -> int:
    """-1 if the set is empty. The engine counts on from wherever its last pick left off."""
    slots = formations.formations
    if all(formation < 0 for formation in slots):
        return -1
    for _ in range(game.random.below(game.random.around(19, 27)) + 1):
        game.formation_cursor = (game.formation_cursor + 1) % len(slots)
        while slots[game.formation_cursor] < 0:
            game.formation_cursor = (game.formation_cursor + 1) % len(slots)
    return slots[game.formation_cursor]
