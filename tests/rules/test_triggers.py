"""Every trigger of docs/engine.md: when it runs, with what, and whether it is checked."""

from typing import NamedTuple

import pytest

from compat.core.state import Listener
from compat.rules.triggers import Trigger
from tests.rules.support import both_modes, by_tick, play, story

HOOK = "plotscript, hook, a = 9, b = 9, c = 9, d = 9 (say(a), say(b), say(c), say(d))"
WALK = "walk hero(me, right, 1)"
MENU = """menus.0.allow-gameplay = {}
menus.0.items = [{{ script = "hook", extra = [4, 5, 6], closes = {} }}]"""
BOAT = "maps.0.npcs.0 = { at = [0, 1], vehicle = 0 }\nvehicles.0."


class Case(NamedTuple):
    trigger: Trigger
    toml: str
    body: str
    #: When the hook runs, and its four arguments.
    expected: str
    keys: str | None = None


CASES = {
    "new game": Case(Trigger.NEW_GAME, 'triggers.new-game = "hook"', "", "0: 0 0 0 0"),
    "load game": Case(
        Trigger.LOAD_GAME,
        'triggers.load-game = "hook"',
        "save in slot(3), load from slot(3, 7, 8)",
        "1: 2 7 8 0",
    ),
    "game over": Case(
        Trigger.GAME_OVER,
        'triggers.game-over = "hook"',
        "fight formation(0)",
        "1: 0 0 0 0",
        "battle lose",
    ),
    "menu key": Case(
        Trigger.MENU_KEY, 'triggers.menu-key = "hook"', "", "4: 0 0 0 0", "3 press menu"
    ),
    "autorun, which a battle does not repeat": Case(
        Trigger.AUTORUN,
        'maps.1 = { autorun = "hook", autorun-argument = 7 }',
        "teleport to map(1), fight formation(0)",
        "1: 7 0 0 0",
    ),
    "after battle": Case(
        Trigger.AFTER_BATTLE,
        'maps.0.after-battle = "hook"',
        "fight formation(0), fight formation(0)",
        "1: 0 0 0 0 | 2: 1 0 0 0",
        "battle flee",
    ),
    "instead of battle": Case(
        Trigger.INSTEAD_OF_BATTLE,
        """maps.0 = { instead-of-battle = "hook", formation-set = 2 }
        formation-sets.2 = { formations = [6], frequency = 200 }""",
        WALK,
        "5: 6 2 0 0",
    ),
    "each step, which the starting tile counts as": Case(
        Trigger.EACH_STEP,
        'maps.0.each-step = "hook"\nstart.at = [3, 7]',
        WALK,
        "0: 3 7 2 0 | 5: 4 7 1 0",
    ),
    "keypress, in every tick, even with the player suspended": Case(
        Trigger.KEYPRESS,
        'maps.0.on-keypress = "hook"',
        "suspend player",
        "3: 0 0 0 0 | 4: 0 0 0 0",
        "3 hold a for 2",
    ),
    **{
        f"NPC by {activation}": Case(
            Trigger.NPC,
            f"""maps.0.npcs.0.at = [9, 9]
            [maps.0.npcs.1]
            at = [0, 1]
            script = "hook"
            argument = 7
            activation = "{activation}"
            """,
            "",
            f"{tick}: 7 -2 0 0",
            f"3 press {key}",
        )
        for activation, key, tick in [
            ("use", "use", 4),
            ("touch", "down", 4),
            ("step on", "down", 8),
        ]
    },
    "instead of a box": Case(
        Trigger.TEXT_BOX, 'boxes.1.instead-script = "hook"', "show text box(1)", "0: 0 0 0 0"
    ),
    "after a box": Case(
        Trigger.TEXT_BOX, 'boxes.1.after-script = "hook"', "show text box(1)", "9: 0 0 0 0"
    ),
    "timer": Case(Trigger.TIMER, "", "set timer(5, 2, 3, @hook)", "9: 5 0 0 0"),
    "timer with arguments": Case(
        Trigger.TIMER, "", "set timer(5, 0, 1, @hook), set timer args(5, 7, 8)", "1: 7 8 0 0"
    ),
    "menu item": Case(
        Trigger.MENU_ITEM,
        MENU.format("true", "false"),
        "open menu(0)",
        "3: 268435457 4 5 6",
        "3 press use",
    ),
    "menu item that closes": Case(
        Trigger.MENU_ITEM, MENU.format("true", "true"), "open menu(0)", "3: 0 4 5 6", "3 press use"
    ),
    "item of a pausing menu": Case(
        Trigger.MENU_ITEM, MENU.format("false", "true"), "open menu(0)", "3: 4 5 6 0", "3 press use"
    ),
    "menu close": Case(
        Trigger.MENU_CLOSE,
        'menus.0.on-close = "hook"',
        "open menu(0)",
        "3: 0 0 0 0",
        "3 press menu",
    ),
    "mount": Case(Trigger.VEHICLE, BOAT + 'on-mount = "hook"', "use npc(0)", "3: 0 0 0 0"),
    "dismount": Case(
        Trigger.VEHICLE,
        BOAT + 'on-dismount = "hook"',
        "use npc(0), wait(9), dismount vehicle",
        "10: 0 0 0 0",
    ),
    "vehicle button": Case(
        Trigger.VEHICLE, BOAT + 'menu-script = "hook"', "use npc(0)", "10: 0 0 0 0", "9 press menu"
    ),
    "inn": Case(
        Trigger.INN, 'shops.0 = { inn = 0, inn-script = "hook" }', "use shop(0)", "0: 0 0 0 0"
    ),
    "add hero, at the start, by command and on loading": Case(
        Trigger.ADD_HERO,
        'triggers.add-hero = "hook"',
        "wait, add hero(7), save in slot(1), load from slot(1)",
        "0: 0 0 0 0 | 1: 1 7 0 0 | 2: 1 7 1 0 0 0 1 0",
    ),
    "remove hero": Case(
        Trigger.REMOVE_HERO,
        'triggers.remove-hero = "hook"',
        "add hero(7), delete hero(7)",
        "0: 1 7 0 0",
    ),
    "move hero": Case(
        Trigger.MOVE_HERO,
        'triggers.move-hero = "hook"',
        "add hero(7), swap by position(1, 3)",
        "0: 3 1 0 0",
    ),
}
UNCHECKED = {
    "GAME_OVER",
    "MENU_KEY",
    "AFTER_BATTLE",
    "TIMER",
    "INN",
    "ADD_HERO",
    "REMOVE_HERO",
    "MOVE_HERO",
}


class Causes(Listener):
    def __init__(self):
        self.of_hook = set()

    def attached(self, core):
        self.game = core

    def started(self, thread):
        if thread.origin.name == "hook":
            self.of_hook.add(self.game.triggers.causes[thread].trigger)


@both_modes
@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_trigger(case, legacy):
    causes = Causes()
    run = play(case.body, case.toml, rest=HOOK, keys=case.keys, legacy=legacy, listeners=[causes])
    assert (by_tick(run.timed), causes.of_hook) == (case.expected, {case.trigger})


def test_every_trigger_has_a_case():
    assert {case.trigger for case in CASES.values()} == set(Trigger)


@both_modes
def test_only_checked_triggers_are_dropped_as_doubles(legacy):
    run = play("", rest="plotscript, hook, n (say(n), wait)", legacy=legacy)
    game, hook = run.game, run.game.scripts.named("hook").id
    for number, trigger in enumerate(Trigger):
        game.triggers.fire(trigger, hook, number)
        game.triggers.fire(trigger, hook, number)
        for _ in range(3):
            game.tick()
    twice = {each.name for number, each in enumerate(Trigger) if run.traces.count(str(number)) > 1}
    assert (twice, len(run.traces)) == (UNCHECKED, len(Trigger) + len(UNCHECKED))


def scripts(*names):
    return "\n".join(f'plotscript, {name} ("{name}")' for name in names)


@both_modes
def test_reset_game_passes_its_arguments_on(legacy):
    rest = "plotscript, begins, a, b (say(a + b), if (not(a)) then (reset game(3, 4)))"
    assert story("", 'triggers.new-game = "begins"', rest=rest, legacy=legacy) == "0: 0 | 1: 7"


@both_modes
def test_the_order_of_the_first_tick(legacy):
    toml = """triggers = { add-hero = "hero", each-step = "step", autorun = "map" }
        maps.0.npcs.0 = { at = [0, 0], activation = "step on", script = "npc" }"""
    rest = scripts("hero", "step", "map", "npc")
    assert story('"main"', toml, rest=rest, legacy=legacy) == "0: hero step npc map main"


@both_modes
def test_after_a_door_the_new_maps_each_step_runs_before_its_autorun(legacy):
    toml = """maps.0.doors.0 = { at = [1, 0], to = { map = 1, door = 0 } }
        maps.1 = { doors.0.at = [5, 5], autorun = "map", each-step = "step" }"""
    assert story(WALK, toml, rest=scripts("map", "step"), legacy=legacy) == "5: step map"


@both_modes
def test_triggers_pile_up_under_a_pausing_menu_and_no_wait_counts_down(legacy):
    body = 'set timer(0, 1, 1, @ring, -1, 4), open menu(0), wait(2), "main"'
    found = story(body, "menus.0 = {}", rest=scripts("ring"), keys="9 press menu", legacy=legacy)
    assert found == "9: ring | 10: main"


@both_modes
def test_game_over_does_not_run_the_game_over_script(legacy):
    run = play("game over", 'triggers.game-over = "dead"', rest=scripts("dead"), legacy=legacy)
    assert (run.traces, run.ending) == ([], "game over")
