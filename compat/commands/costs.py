"""The work of each command's ordinary call, beyond what it pays for as it runs.

One figure for all would stop honest scripts or let runaways last, as the slowest take thirty times
as long as the quickest. `python -m benchmarks.costs` measures them, so that no run needs a clock.
"""

from functools import cache
from importlib.resources import files

from compat.base.resources import read_table
from compat.commands.declare import Declaration

COSTS = files(__package__) / "costs.tsv"
#: Most commands take about this much, and the table lists only those that take twice as much.
USUAL = 2


def cost_of(declaration: Declaration) -> int:
    return declaration.cost + _measured().get(declaration.id, USUAL)


@cache
def _measured() -> dict[int, int]:
    return {int(id): int(cost) for id, cost, _ in read_table(COSTS)}
