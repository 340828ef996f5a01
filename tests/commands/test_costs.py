"""Every command, run on a large world, is charged in proportion to the work that it does.

Work is counted as lines of Python run and bytes allocated, so nothing here depends on a clock.
"""

import sys
import tracemalloc
from itertools import product, repeat

import pytest

from compat.base.errors import ScriptError
from compat.base.extra import zeros
from compat.commands.costs import cost_of
from compat.commands.declare import FIRST_OWN_ID, HIDDEN_IDS, Declaration, Support, bind
from compat.commands.table import commands
from compat.core.state import Core
from compat.data.maps import NpcPlacement, Zone, empty_map
from compat.data.slices import CONTAINER, GRID, TEXT, Lookup
from compat.world import layers
from compat.world.slices.slice import Slice
from compat.world.slices.tree import SliceTree
from hspeak.api.game import Game
from hspeak.targets.resumable.expressions import RUN_SCRIPT_BY_ID
from scheduler.limits import OverrunError
from tests.support import project_of, setup_of

#: What a command may do for nothing, and how much more for each pass that it is charged.
FREE_LINES, LINES_IN_A_PASS = 12, 5
FREE_BYTES, BYTES_IN_A_PASS = 8000, 600
MANY, LONG = 120, 20_000
#: Lines are not counted beyond this, since tracing is slow.
MOST_LINES = 3000

SOURCE = """
plotscript, main, begin
  variable(i)
  for (i, 1, 120) do (new script(wait(99)))
  wait(99)
end"""
#: These now and then move all that they add to. tests/embedding/test_limits.py has their test.
GROWING = ("append", "concatenate", "insert extra")
METERING = ("meter.py", "limits.py", "test_costs.py")


class Bill:
    """Stands in for the budget."""

    def __init__(self):
        self.passes = 0

    def fuel(self, work, **_):
        return map(self.pay, repeat(work))

    def charge(self, work):
        self.passes += work

    def pay(self, work):
        self.passes += work
        if self.passes > 10 * MOST_LINES:
            raise OverrunError
        return True

    spend = pay


class LargeGame:
    def __init__(self, project, program):
        game = Game.from_setup(setup_of(project.data, program))
        game.tick()
        self.engine = engine = game.engine
        engine.scheduler.current = engine.scheduler.main_thread(1)
        world = engine.world
        engine.strings[:3] = ["a${V1} %%\n" * (LONG // 10), "a", "1" * LONG]
        engine.globals[:MANY] = range(1, MANY + 1)
        self.call("resize extra", -1, LONG)
        for _ in range(40):
            self.call("add hero", 0)
        world.party.inventory = dict.fromkeys(range(MANY), (0, 99))
        self.call("allocate timers", MANY)
        for id in range(MANY):
            self.call("set timer", id, 99)
        menus = [self.call("create menu") for _ in range(MANY // 5)]
        items = [self.call("add menu item", menus[-1]) for _ in range(MANY)]
        self.menus = [menus[-1], items[-1]]
        self.slices = self._make_slices(world)
        self.call("save in slot", 1)
        self.call("save map state")
        # A palette is read from the game once, when it is first needed.
        self.call("get color", 0)

    def _make_slices(self, world):
        tree, layer = world.slices, layers.script_layer(world)
        layers.root(world)
        grid = tree.add(Slice(GRID, extra=zeros(LONG)), layer)
        cells = [tree.add(Slice(CONTAINER), grid) for _ in range(MANY)]
        top = deepest = tree.add(Slice(CONTAINER), layer)
        for _ in range(MANY):
            deepest = tree.add(Slice(CONTAINER), deepest)
        text = tree.add(Slice(TEXT, text=self.engine.strings[0], traits={"wraps": 1}), layer)
        return [tree.handle_of(each) for each in (grid, cells[-1], top, deepest, text)]

    def call(self, name, *arguments):
        return bind(BY_NAME[name], self.engine)(*arguments)

    def sizes(self):
        """If any of these changes, it may be large no longer."""
        engine, world = self.engine, self.engine.world
        slices = [world.slices.by_handle.get(each) for each in self.slices]
        return (
            [it and (it.count >= MANY, len(it.extra) >= LONG, it.text[:9]) for it in slices],
            [it and it.parent for it in slices[1:4:2]],
            (len(world.map.npcs) >= MANY, len(world.party.members), len(world.timers.by_id)),
            [len(menu.items) >= MANY for menu in world.menus.stack[MANY // 5 - 1 :][:1]],
            (len(engine.scheduler.scripts), len(engine.saves.by_slot) > 0),
        )

    def arguments(self, declaration):
        """Each thing in every place, and then in each of the first two."""
        if not (defaults := declaration.defaults):
            return [()] if defaults == () else [(0, 0), (1, 0, 0)]
        kind = declaration.function.__module__
        handles = self.slices * ("slices" in kind or "extras" in kind or "travel" in kind)
        handles += self.menus * ("menus" in kind or "extras" in kind)
        things = [0, 1, 2, -1, MANY, 9999, *handles]
        firsts = [*product(things), *product([0, 1, *handles], [0, 1, 2, LONG, *handles])]
        tried = [(each,) * len(defaults) for each in things]
        tried += [(*first, *defaults[len(first) :])[: len(defaults)] for first in firsts]
        return dict.fromkeys(tried)

    def measure(self, declaration, arguments):
        """The lines that a call runs, the bytes that it allocates, and what it is charged."""
        engine, lines = self.engine, 0
        command, strings = bind(declaration, engine), engine.strings[:3]
        engine.scheduler.budget = engine.scheduler.blocking._budget = bill = Bill()

        def count(frame, event, _):
            nonlocal lines
            lines += event == "line"
            if lines > MOST_LINES:
                return sys.settrace(None)
            return None if frame.f_code.co_filename.endswith(METERING) else count

        tracemalloc.start()
        before = sys.gettrace()
        sys.settrace(count)
        try:
            command(*arguments)
        except ScriptError:
            bill.charge(200)
        except OverrunError:
            pass
        finally:
            sys.settrace(before)
            size = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        engine.strings[:3] = strings
        return lines, size, bill.passes + cost_of(declaration)


BY_NAME = {each.names[0]: each for each in commands().values()}


@pytest.fixture(scope="module")
def make_large():
    project = project_of(SOURCE)
    data, program = project.data, project.compile()
    map, old = empty_map(300, 300), data.maps[0]
    map.npc_types, map.settings = old.npc_types * 2, old.settings
    map.npcs = [NpcPlacement(slot, 1, slot, 9) for slot in range(MANY)]
    map.zones = {id: Zone(tiles=frozenset({(id, 0)})) for id in range(1, MANY)}
    data.maps, data.saves_keep_slices = [map], True
    data.party.hero_tags = data.party.item_tags = frozenset(range(2, MANY))
    return lambda: LargeGame(project, program)


def undercharged(make_large, declarations):
    """For each command that does more than it pays for, its worst call."""
    found, game = {}, make_large()
    sizes = game.sizes()
    # Starting to trace allocates, the first time.
    game.measure(BY_NAME["noop"], ())
    for declaration in declarations:
        name, rebuilt = declaration.names[0], 0
        for arguments in game.arguments(declaration):
            lines, size, passes = game.measure(declaration, arguments)
            size *= not name.startswith(GROWING)
            owed = max(
                (lines - FREE_LINES) / LINES_IN_A_PASS, (size - FREE_BYTES) / BYTES_IN_A_PASS
            )
            if owed - passes > found.get(name, [0])[0]:
                found[name] = owed - passes, arguments, lines, size, passes
            # Rebuilding is slow, so a command that keeps taking the world apart is soon let be.
            if rebuilt < 1 and game.sizes() != sizes:
                game, rebuilt = make_large(), rebuilt + 1
                sizes = game.sizes()
        if game.sizes() != sizes:
            game = make_large()
            sizes = game.sizes()
    return found


def test_every_command_pays_for_its_work(make_large):
    modelled = [it for it in commands().values() if it.function and it.id != RUN_SCRIPT_BY_ID]
    modelled = [it for it in modelled if it.id not in HIDDEN_IDS]
    assert undercharged(make_large, modelled) == {}


def test_a_command_that_does_not_pay_is_caught(make_large):
    def count_slices(tree):
        return sum(1 for _ in tree.special[Lookup.ROOT].walk())

    def copy_text(core):
        return len(core.strings[0] + "!")

    forgetful = [
        Declaration(FIRST_OWN_ID - 1, (each.__name__,), (), Support.MODELLED, each, parts=(part,))
        for each, part in ((count_slices, SliceTree), (copy_text, Core))
    ]
    assert list(undercharged(make_large, forgetful)) == ["count_slices", "copy_text"]
