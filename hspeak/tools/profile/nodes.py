"""Counts the nodes that the real engine would evaluate. The counts are the same on any machine."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from compat.commands.declare import Declaration, Support
from compat.commands.table import commands
from compat.data.player import Player
from hspeak.api.game import Game
from hspeak.language.compiler import recursion, tree
from hspeak.language.compiler.symbols import Command, Op, ScriptSymbol
from hspeak.play.setup import Setup
from hspeak.targets.python.image import Image
from hspeak.tools.profile.figures import Spot
from hspeak.tools.profile.reporting import describe, table

#: Its id is one that no source can give a command.
_COUNT = Command("count nodes", -100_001, [0, 0])


def count_nodes(setup: Setup, player: Player | None, ticks: int) -> Iterator[Counter[Spot]]:
    """Those of each tick. The program must be one for the engine, and is spoilt."""
    spots, counts = dict[Spot, int](), Counter[int]()
    with recursion.unlimited():
        for script in (each for each in setup.program.scripts if each.body):
            script.body = _SelfCounting(script, spots).counted_block(script.body[0], script.body)

    def count(spot: int, nodes: int) -> int:
        counts[spot] += nodes
        return 0

    counter = Declaration(_COUNT.id, (_COUNT.spelling,), (0, 0), Support.MODELLED, count, parts=())
    image = Image(setup.program, {**commands(), counter.id: counter})
    game, by_number = Game.from_setup(replace(setup, image=image), player), list(spots)
    for _ in range(ticks):
        game.tick()
        yield Counter({by_number[at]: nodes for at, nodes in counts.items()})
        counts.clear()


def by_script(nodes: Counter[Spot]) -> Counter[str]:
    scripts = Counter[str]()
    for spot, count in nodes.items():
        scripts[spot.script] += count
    return scripts


def as_table(ticks: Iterator[Counter[Spot]], files: set[str], rows: int) -> Iterator[str]:
    """Only the lines of `files` are listed."""
    lines, totals = Counter[Spot](), Counter[int]()
    for number, nodes in enumerate(ticks):
        lines.update(nodes)
        totals[number] = nodes.total()
    yield f"The engine would evaluate {lines.total():,} nodes."
    scripts = by_script(lines).most_common(rows)
    yield from table(["Nodes", "Script"], ([nodes, name] for name, nodes in scripts))
    own = [(spot, nodes) for spot, nodes in lines.most_common() if spot.file in files][:rows]
    yield from table(["Nodes", "Line"], ([nodes, describe(spot)] for spot, nodes in own))
    yield from table(["Nodes", "Tick"], ([nodes, str(at)] for at, nodes in totals.most_common(5)))


class _SelfCounting:
    """Changes a script's nodes so that they count themselves."""

    def __init__(self, script: ScriptSymbol, spots: dict[Spot, int]) -> None:
        """Each line is counted under its number in `spots`."""
        self._script, self._spots = script, spots

    def counting(self, node: tree.Node, nodes: int) -> tree.Node:
        span = node.span
        spot = Spot(self._script.spelling, span.source.name, span.line, span.line_text)
        given = self._spots.setdefault(spot, len(self._spots)), nodes
        return tree.Call(span, _COUNT, [tree.Number(span, each) for each in given])

    def counted_value(self, node: tree.Node) -> tree.Node:
        """The same value, which counts its own nodes whenever it is worked out."""
        return tree.Math(node.span, Op.ADD, [self.counting(node, self.nodes_in(node)), node])

    def counted_block(self, owner: tree.Node, block: tree.Block) -> tree.Block:
        """A block is a node itself."""
        return [
            self.counting(owner, 1),
            *(each for node in block for each in (self.counting(node, self.nodes_in(node)), node)),
        ]

    def nodes_in(self, node: tree.Node) -> int:
        """Those that are evaluated exactly once. The rest are changed to count themselves."""
        match node:
            case tree.Math(op=Op.LOG_AND | Op.LOG_OR, operands=[left, right]):
                node.operands[1], node.pure = self.counted_value(right), False
                return 1 + self.nodes_in(left)
            case tree.Math():
                node.pure = False
            case tree.Assign():
                return 2 + self.nodes_in(node.value)
            case tree.If():
                node.then, node.otherwise = (
                    self.counted_block(node, it) for it in (node.then, node.otherwise)
                )
                return 1 + self.nodes_in(node.condition)
            case tree.While():
                node.condition, node.body = (
                    self.counted_value(node.condition),
                    self.counted_block(node, node.body),
                )
                return 1
            case tree.For():
                node.body = self.counted_block(node, node.body)
                return 2 + sum(map(self.nodes_in, (node.first, node.last, node.step)))
            case tree.NewScript() if not node.only_call:
                node.body = self.counted_block(node, node.body)
                return 0
            case tree.Do():
                node.body = self.counted_block(node, node.body)
                return 0
            case tree.Switch():
                for case in node.cases:
                    case.labels = [self.counted_value(label) for label in case.labels]
                    case.body = self.counted_block(case, case.body)
                return 1 + self.nodes_in(node.subject)
        return 1 + sum(map(self.nodes_in, tree.children(node)))
