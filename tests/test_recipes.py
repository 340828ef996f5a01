"""The recipes, as they are printed, leave nothing behind whenever they are disturbed."""

import re

import pytest

import hspeak
from tests.test_docs import BLOCK, ROOT

SECTIONS = re.split("^## ", (ROOT / "docs" / "recipes.md").read_text("utf-8"), flags=re.MULTILINE)
RECIPES = {text.partition("\n")[0]: dict(BLOCK.findall(text)) for text in SECTIONS[1:]}
SKIP, CHOICE, PAUSE = "A scene that can be skipped", "A choice with a time limit", "A pause menu"
#: By now a scene is over, or has nothing to wait for but the player.
LONGEST = 52

DOOR = """
maps.0.doors.0 = { at = [30, 30], to = { map = 2, door = 0 } }
maps.2.doors.0.at = [20, 20]
maps.2.npcs.0.at = [1, 1]
maps.2.npcs.1.at = [1, 2]
"""
STRANGERS = [(0, 1, 1), (1, 1, 2)]


class Recipe(hspeak.Game):
    """One game, which goes back to its beginning for each trial."""

    def __init__(self, title, folder):
        blocks = RECIPES[title]
        (folder / "main.hss").write_text(f"{blocks['hss']}\nscript, leave (use door(0))")
        (folder / "game.toml").write_text(blocks.get("toml", "") + DOOR)
        self.traces, self.complaints = [], []
        super().__init__(folder, on_trace=self.traces.append, on_problem=self.complaints.append)
        self._beginning, self._pauses = self.save(), title == PAUSE

    def play_up_to(self, tick):
        self.restore(self._beginning)
        self.traces.clear()
        for now in range(tick):
            self.tap("p") if self._pauses and now == 5 else self.tick()

    @property
    def ticks(self):
        """Each tick of the scene, and the one after it."""
        self.play_up_to(6)
        while self.running and self.engine.ticks < LONGEST:
            self.tick()
        return range(1, self.engine.ticks + 2)

    def tap(self, key):
        self.press(key)
        self.tick()
        self.let_go(key)

    def play_on(self):
        """As a player would, who reads each box and closes the menu that the recipe opened."""
        for _ in range(120):
            if not (self.running or self.text_box or self.menus or self.is_walking):
                return
            is_asked = self.text_box or self.menus == [1]
            self.tap("use") if is_asked and self.engine.ticks % 2 else self.tick()

    @property
    def menus(self):
        return [menu.id for menu in self.engine.world.menus.stack]

    @property
    def is_walking(self):
        world = self.engine.world
        return any(each.moving for each in [world.heroes.leader, *world.map.npcs.values()])

    def assert_nothing_is_left(self):
        assert (self.running, self.text_box, self.menus, self.complaints) == ([], None, [], [])
        assert not self.is_walking
        x, y = self.hero_tile
        self.tap("down")
        for _ in range(5):
            self.tick()
        assert self.hero_tile == (x, y + 1)


def skip(game):
    """Once the player has control, that key opens the main menu, and a second press closes it."""
    game.tap("cancel")
    if 0 in game.menus:
        game.tick()
        game.tap("cancel")


def door(game):
    game.start("leave")


def kill(game):
    for script in game.running:
        script.kill()


@pytest.mark.parametrize("disturb", [skip, door, kill])
@pytest.mark.parametrize("title", RECIPES)
def test_the_player_gets_control_and_nothing_is_left_over(title, disturb, tmp_path):
    game = Recipe(title, tmp_path)
    for tick in game.ticks:
        game.play_up_to(tick)
        disturb(game)
        game.play_on()
        assert game.map != 2 or game.npc_tiles == STRANGERS, tick
        game.assert_nothing_is_left()


def test_a_skip_ends_the_scene_at_once_as_it_would_have_ended(tmp_path):
    game = Recipe(SKIP, tmp_path)
    for tick in game.ticks:
        game.play_up_to(tick)
        game.tap("cancel")
        assert game.traces == ["party money = 50"]
        game.assert_nothing_is_left()
        assert game.npc_tiles == [(0, 8, 3), (1, 8, 4)]


def test_the_choice_is_only_ever_answered_by_the_player(tmp_path):
    game, answered = Recipe(CHOICE, tmp_path), []
    for tick in game.ticks:
        game.play_up_to(tick)
        is_open = game.text_box == "Jump?" and game.engine.world.box.revealed
        game.tap("use")
        was_too_late = not is_open and tick >= 40
        game.play_on() if was_too_late else game.tick()
        answered += [tick] * game.check_tag("jumped")
    assert answered == list(range(8, 40))


def test_a_pause_in_any_tick_only_puts_the_scene_off(tmp_path):
    game = Recipe(PAUSE, tmp_path)
    game._pauses = False
    for tick in range(1, 20):
        game.play_up_to(tick)
        game.tap("p")
        before = game.npc_tiles, game.traces[:]
        for _ in range(30):
            game.tick()
        assert (game.npc_tiles, game.traces) == before
        game.play_on()
        assert [it for it in game.traces if "break" not in it] == ["fanfare", "the king arrives"]
        game.assert_nothing_is_left()
