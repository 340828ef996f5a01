"""Times each command in a small game, and rewrites compat/commands/costs.tsv.

Times are in the budget's units. They are taken beside a plain loop, so any computer will do.
"""

from contextlib import suppress
from itertools import product, repeat
from pathlib import Path
from time import perf_counter

from compat.base.errors import ScriptError
from compat.commands.costs import COSTS, USUAL
from compat.commands.declare import Support, bind
from compat.commands.table import commands
from hspeak import Game
from hspeak.targets.resumable.expressions import RUN_SCRIPT_BY_ID

SOURCE = """
global variable(1, rect, 2, label, 3, sprite, 4, menu, 5, entry)
plotscript, main, begin
  rect := create rect(9, 9), label := create text, sprite := load hero sprite(0)
  menu := create menu, entry := add menu item(menu)
  create npc(0), $0 = "hello", $1 = "l", $2 = "12"
  wait(99)
end"""
CALLS, TRIES = 10, 5
#: The work of a pass that only calls an empty Python function.
EMPTY_CALL = 0.7


class SmallGame:
    """It stands in for its own budget, to see what commands pay."""

    def __init__(self):
        game = Game(multitasking=True, on_trace=len, on_problem=id)
        game.load_string(SOURCE)
        game.tick()
        self.engine, self.paid = game.engine, 0
        self.engine.scheduler.current = self.engine.scheduler.main_thread(1)
        self.engine.scheduler.budget = self
        self.handles, self._first_state = self.engine.globals[1:6], self._state()

    def pay(self, work):
        self.paid += work
        return True

    charge = spend = pay

    def fuel(self, work, **_):
        return map(self.pay, repeat(work))

    def _state(self):
        engine, world = self.engine, self.engine.world
        menus = [len(menu.items) for menu in world.menus.stack]
        things = world.slices.size, len(world.map.npcs), len(world.party.members), menus
        return things, engine.strings[:3], engine.faults.all, len(engine.scheduler.scripts)

    @property
    def has_changed(self):
        return self._state() != self._first_state

    def unpaid(self, declaration, arguments):
        """0 if the calls go wrong, since an error pays for itself."""
        command, tries = bind(declaration, self.engine), []
        with suppress(ScriptError):
            for _ in range(TRIES):
                self.paid = 0
                tries.append((_time(command, arguments), _time(lambda: None, ()), self.paid))
                if self.engine.faults.all or not self.engine.scheduler.current.alive:
                    return 0
            taken, empty, paid = map(min, zip(*tries, strict=True))
            return round(taken / empty * EMPTY_CALL - paid / CALLS - declaration.cost)
        return 0


def _time(function, arguments):
    began = perf_counter()
    for _ in repeat(None, CALLS):
        function(*arguments)
    return perf_counter() - began


def main():
    game, rows = SmallGame(), ["id\twork\tname"]
    for id, declaration in sorted(commands().items()):
        is_the_compilers = id == RUN_SCRIPT_BY_ID or declaration.names[0].startswith("_")
        if declaration.support is Support.UNMODELLED or is_the_compilers:
            continue
        count, costs = 2 if declaration.defaults is None else len(declaration.defaults), [0]
        tried = [(each,) * count for each in range(3)]
        kind = declaration.function.__module__ if declaration.function else ""
        if any(each in kind for each in ("slices", "menus", "extras")):
            pairs = product(game.handles, (1, game.handles[1]))
            tried += [(first, *[rest] * count)[:count] for first, rest in pairs]
        for arguments in dict.fromkeys(tried):
            costs.append(game.unpaid(declaration, arguments))
            game = SmallGame() if game.has_changed else game
        if (cost := max(costs)) >= 2 * USUAL:
            rows.append(f"{id}\t{cost}\t{declaration.names[0]}")
    Path(str(COSTS)).write_text("\n".join(rows) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
