"""Commands hold on to parts of the engine, which resets, loads and restores must not replace."""

import pytest

from compat.commands.table import commands
from compat.core.state import parts_of
from compat.core.waits import TESTS
from compat.data.game import GameData
from compat.engine import Engine
from hspeak import Game
from tests.support import run

# The slice, the tag and the hero are each reached both through a call and in line.
SHOW = """
script, show, begin
  variable(box)
  box := create container(7, 7), set slice x(box, 3), wait
  trace value(child count(sprite layer), slice width(box), slice x(box), check tag(5), hero x(0))
end
"""
SPOIL = "create container, set tag(5, on), set hero position(0, 9, 9)"


def test_the_engine_has_every_part_that_a_command_or_a_wait_takes():
    wanted = {part for each in commands().values() for part in each.parts}
    tests = [each for test in TESTS.values() for each in (test.over, test.stalled) if each]
    wanted |= {part for each in tests for part in parts_of(each)}
    assert wanted == set(Engine(GameData()).parts)


@pytest.mark.parametrize("again", ["reset game(1)", "load from slot(1)"])
def test_commands_act_on_the_world_that_follows_a_reset_or_a_load(again):
    source = f"""
        plotscript, main, again, begin
          show
          if (again == 0) then (save in slot(1), {SPOIL}, {again})
        end
        plotscript, loaded, slot (show)
    """
    first, second = run(source + SHOW, 'triggers.load-game = "loaded"').traces
    assert first == second
    assert "child count(sprite layer) = 1" in second


def test_a_game_that_is_over_carries_on_from_an_earlier_save(tmp_path):
    (path := tmp_path / "game.hss").write_text("plotscript, main (wait(3), game over)")
    game = Game(path)
    game.tick()
    save = game.save()
    endings = []
    for _ in range(2):
        for _ in range(3):
            game.tick()
            endings.append(game.ending)
        game.restore(save)
    assert endings == [None, None, "game over"] * 2
