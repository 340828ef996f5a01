"""Counts the nodes that the real engine evaluates for a lowered game's scheduling.

    python -m benchmarks.lowering

The counts are exact and the same on every machine: each lowered script is made to add up its own
nodes as it runs here. A cost is the difference between two games that differ only in that thing.
"""

from pathlib import Path

from compat.data.game import GameData
from compat.data.player import Player
from compat.data.words import General
from hspeak.api.game import Game
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program, Sources, compile_program
from hspeak.language.compiler.symbols import Global, Op
from hspeak.language.library import standard_library
from hspeak.language.syntax.files import LocalFiles
from hspeak.language.syntax.source import Source
from hspeak.play.setup import Options
from hspeak.targets.lowering.lower import lower

COUNTER = Global("nodes", 49_000)
LIBRARY = standard_library()
SCRIPTS, TICKS = 20, 20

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
}
COUNTING = "while (true) do (count to({}), wait)"
GAME = """
plotscript, main, begin
  variable(each)
  for (each, 1, {scripts}) do (new script(worker))
  wait(1000)
end
script, worker (variable(turns), {work})
script, nap (wait)
script, maybe nap, tired (if (tired) then (wait))
script, count to, last (variable(i, n), for (i, 1, last) do (n += 1))
"""


def counting(node: tree.Node, nodes: int) -> tree.Node:
    return tree.Assign(node.span, Op.INCREMENT, COUNTER, tree.Number(node.span, nodes))


def counted_value(node: tree.Node) -> tree.Node:
    """The same value, which counts its own nodes whenever it is worked out."""
    nothing = tree.Math(
        node.span, Op.AND, [counting(node, nodes_in(node)), tree.Number(node.span, 0)]
    )
    return tree.Math(node.span, Op.ADD, [nothing, node])


def counted_block(owner: tree.Node, block: tree.Block) -> tree.Block:
    """A block is a node itself."""
    return [
        counting(owner, 1),
        *(each for node in block for each in (counting(node, nodes_in(node)), node)),
    ]


def nodes_in(node: tree.Node) -> int:
    """Those that are evaluated exactly once. The rest are changed to count themselves."""
    match node:
        case tree.Math(op=Op.LOG_AND | Op.LOG_OR, operands=[left, right]):
            node.operands[1], node.pure = counted_value(right), False
            return 1 + nodes_in(left)
        case tree.Math():
            node.pure = False
        case tree.Assign():
            return 2 + nodes_in(node.value)
        case tree.If():
            node.then, node.otherwise = (
                counted_block(node, it) for it in (node.then, node.otherwise)
            )
            return 1 + nodes_in(node.condition)
        case tree.While():
            node.condition, node.body = (
                counted_value(node.condition),
                counted_block(node, node.body),
            )
            return 1
        case tree.For():
            node.body = counted_block(node, node.body)
            return 2 + sum(map(nodes_in, (node.first, node.last, node.step)))
        case tree.Do():
            node.body = counted_block(node, node.body)
            return 0
        case tree.Switch():
            for case in node.cases:
                case.labels = [counted_value(label) for label in case.labels]
                case.body = counted_block(case, case.body)
            return 1 + nodes_in(node.subject)
    return 1 + sum(map(nodes_in, tree.children(node)))


def nodes_per_tick(work: str, scripts: int) -> float:
    data = GameData()
    data.general[General.NEW_GAME_SCRIPT] = data.trigger_for("main")
    source = Source("game.hss", GAME.format(work=work, scripts=scripts))
    original = compile_program(Sources([source], LocalFiles(Path(source.name))), LIBRARY)
    game = Game.from_setup(
        Options().set_up(data, self_counting(lower(original, LIBRARY, data).program)), Player()
    )
    game.play(2)
    before = game.engine.globals[COUNTER.id]
    for _ in range(TICKS):
        game.tick()
    assert not game.engine.faults.all
    return (game.engine.globals[COUNTER.id] - before) / TICKS


def self_counting(program: Program) -> Program:
    for script in program.scripts:
        if script.body:
            script.body = counted_block(script.body[0], script.body)
    return program


def main() -> None:
    idle = nodes_per_tick("", 0)
    passes = [nodes_per_tick(COUNTING.format(count), 1) for count in (100, 200)]
    print("| In each tick | Nodes |\n|---|---|")
    print(f"| The dispatcher, with nothing to do | {idle:g} |")
    print(f"| For scale: a pass of `for (...) do (n += 1)` | {(passes[1] - passes[0]) / 100:g} |")
    for name, work in WORK.items():
        twice = nodes_per_tick(work, 2 * SCRIPTS) - nodes_per_tick(work, SCRIPTS)
        print(f"| {name} | {twice / SCRIPTS:g} |")


if __name__ == "__main__":
    main()
