"""Counts the nodes that the real engine evaluates for a lowered game.

    python -m benchmarks.lowering
    python -m benchmarks.lowering SOURCE --game GAME --input FILE --ticks N --seed N

The first gives the cost of each kind of work, and then the test games' nodes by script. The second
gives those of any game that runs in multitasking mode.

The counts are exact and the same on every machine: each script is made to add up its own nodes as
it runs here. A cost is the difference between two games that differ only in that thing.
"""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from compat.data.game import GameData
from compat.data.player import Player
from compat.data.words import General
from hspeak.language.compiler.program import Program, Sources, compile_program
from hspeak.language.library import standard_library
from hspeak.language.syntax.files import LocalFiles
from hspeak.language.syntax.source import Source
from hspeak.play.setup import Options
from hspeak.targets.lowering.lower import lower
from hspeak.tools.profile.nodes import by_script, count_nodes

LIBRARY = standard_library()
SCRIPTS, TICKS = 20, 20
TEST_GAMES = Path(__file__).parents[1] / "testgames"

#: What each of the scripts does. Its cost is for one script in one tick.
WORK = {
    "A switch: `while (true) do (wait)`": "while (true) do (wait)",
    "The same, counting its turns in a variable": "while (true) do (turns += 1, wait)",
    "The same, in a `for` loop": "for (turns, 1, 1000) do (wait)",
    "A script asleep in `wait(n)`": "wait(1000)",
    "A paused script": "pause script(current script)",
    "A script in `wait for script`": "wait for script(parent script(current script))",
    "A script in `wait for key`": "wait for key(use key)",
    "A switch inside a call that then returns": "while (true) do (nap)",
    "A switch, and a call that could wait but does not": "while (true) do (maybe nap(0), wait)",
    "A switch, and starting a script that ends at once": "while (true) do (new script(noop), wait)",
    "The same, in a game that has `wait for child scripts`": (
        "while (true) do (new script(noop), wait), wait for child scripts"
    ),
    "A switch, and a `together` with one branch that ends at once": (
        "while (true) do (together(noop), wait)"
    ),
    "A `together` of two branches that each wait": "while (true) do (together(wait, wait))",
    "A `first of` of two, which stops the loser": "while (true) do (first of(wait, wait(9)))",
}
#: What is done over and over, with no wait.
PASSES = {
    "For scale: a pass of `for (...) do (n += 1)`": "turns += 1",
    "A pass with a call that could wait but does not": "maybe nap(0)",
    "A pass with a call that cannot wait": "maybe count(0)",
    "A pass with a call that arms a `finally`, and runs it": "tidy",
}
#: What is done with text, lists and records. The same is done with or without a dispatcher.
WITH_VALUES = {
    "Reading an item: `n := items[i]`": "n := items[i]",
    "Writing one: `items[i] := n`": "items[i] := n",
    "Reading the last: `n := items[-1]`": "n := items[-1]",
    "The same, with -1 in a variable": "n := items[last]",
    "Reading a field: `n := foe.hp`": "n := foe.hp",
    "Writing one: `foe.hp := n`": "foe.hp := n",
    "`for each(n, items) do ()`, over three items": "for each(n, items) do ()",
    "`append(items, n)`, then `remove at(items, -1)`": "append(items, n), remove at(items, -1)",
    'For scale: `trace($1="Hello")`': 'trace($1="Hello")',
    '`trace("Hello")`': 'trace("Hello")',
    '`trace("Gold: " + n)`': 'trace("Gold: " + n)',
    "`trace(line)`, of 20 characters": "trace(line)",
    '`line := "Gold: " + n`, with its share of collecting': 'line := "Gold: " + n',
    '`foe := enemy("Bat", 3)`, likewise': 'foe := enemy("Bat", 3)',
    "`maybe greet(line)`, a call that could make a value but does not": "maybe greet(line)",
}
VALUES_GAME = """
define record(enemy, name = "", hp = 10)
plotscript, main, begin
  variable(items, foe, line, pass, i, n, last)
  items := [1, 2, 3], last := -1, foe := enemy, line := "Twenty letters here.", wait
  {}
end
script, maybe greet, who, n = 0 (if (n) then (who += n))
"""
PASSING = "variable(i), while (true) do (for (i, 1, {}) do ({}), wait)"
GAME = """
plotscript, main, begin
  variable(each)
  for (each, 1, {scripts}) do (new script(worker))
  wait(1000)
end
script, worker (variable(turns), {work})
script, nap (wait)
script, maybe nap, tired (if (tired) then (wait))
script, maybe count, n (if (n) then (n += 1))
"""


def count(options: Options, data: GameData, program: Program) -> list[Counter[str]]:
    """The nodes of each script, in each tick. It spoils `program`."""
    setup, player = options.set_up(data, program), options.player() or Player()
    return [*map(by_script, count_nodes(setup, player, options.ticks or 0))]


def nodes_of_game(text: str, ticks: int, legacy: bool = False) -> list[int]:
    data = GameData()
    data.general[General.NEW_GAME_SCRIPT] = data.trigger_for("main")
    source = Source("game.hss", text)
    original = compile_program(Sources([source], LocalFiles(Path(source.name))), LIBRARY)
    lowered = lower(original, LIBRARY, data, legacy=legacy).program
    return [each.total() for each in count(Options(ticks=ticks), data, lowered)]


def nodes_per_tick(work: str, scripts: int) -> float:
    # A game with a `finally` anywhere does a little more of everything.
    rest = "script, tidy (finally(noop))" if "tidy" in work else ""
    game = GAME.format(work=work, scripts=scripts) + rest
    return sum(nodes_of_game(game, 2 + TICKS)[2:]) / TICKS


def nodes_with_values(works: Sequence[str], passes: int = 2000) -> list[float]:
    """For each, those of one pass of a loop, less what that would cost if it did nothing."""
    loops = [f"for (pass, 1, {passes}) do ({work}), wait" for work in ("", *works)]
    game = VALUES_GAME.format("\n".join(loops))
    _, empty, *ticks = nodes_of_game(game, 1 + len(loops), legacy=True)
    return [(nodes - empty) / passes for nodes in ticks]


def print_costs() -> None:
    print("| In each tick | Nodes |\n|---|---|")
    print(f"| The dispatcher, with nothing to do | {nodes_per_tick('', 0):g} |")
    for name, work in WORK.items():
        twice = nodes_per_tick(work, 2 * SCRIPTS) - nodes_per_tick(work, SCRIPTS)
        print(f"| {name} | {twice / SCRIPTS:g} |")
    for name, work in PASSES.items():
        few, many = (nodes_per_tick(PASSING.format(passes, work), 1) for passes in (100, 200))
        print(f"| {name} | {(many - few) / 100:g} |")
    print("\n| With text, lists and records | Nodes |\n|---|---|")
    for name, work in WITH_VALUES.items():
        print(f"| {name} | {nodes_with_values([work])[0]:.0f} |")


def print_profile(options: Options, rows: int) -> None:
    project = options.open()
    library, data = project.library(), project.data
    program = lower(compile_program(project.sources, library), library, data).program
    lowered = sum(count(options, data, program), Counter[str]())
    original = compile_program(project.sources, project.library())
    source = sum(each.total() for each in count(options, data, original))
    total = lowered.total()
    print(f"\n{Path(options.target).name}, {options.ticks:,} ticks: {source:,} nodes in the source")
    print(f"and {total:,} lowered, which is {total / source:.2f} times as many.\n")
    print("| Script | Nodes | Share |\n|---|---|---|")
    for name, nodes in lowered.most_common(rows):
        print(f"| `{name}` | {nodes:,} | {nodes / total:.1%} |")


def main() -> None:
    parser = ArgumentParser(description="Count the nodes of lowered games.")
    parser.add_argument("source", nargs="?")
    parser.add_argument("--game", type=Path)
    parser.add_argument("--input", type=Path)
    parser.add_argument("--ticks", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    if given.source:
        settings = {name: getattr(given, name) for name in ("game", "input", "ticks", "seed")}
        print_profile(Options(given.source, multitasking=True, **settings), rows=25)
        return
    print_costs()
    for keys in sorted(TEST_GAMES.glob("*/play.input")):
        print_profile(Options(str(keys.parent), multitasking=True, input=keys, ticks=200), rows=5)


if __name__ == "__main__":
    main()
