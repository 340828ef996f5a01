"""A command that is written in line does just what calling it does."""

from itertools import product

import pytest

from compat.commands.table import commands
from hspeak.targets.python.image import Image
from tests.support import project_of, run_compiled

WORLD = """
[maps.0]
walls = '''
.#^
<.>
'''
npcs.0.at = [2, 1]
npcs.1.at = [1, 1]
[maps.1]
size = [7, 5]
"""
EDGES = (-4, -2, -1, 0, 1, 2, 3)


def traces(source, table):
    project = project_of(source, WORLD)
    program = project.compile()
    run = run_compiled(project.data, program, faults=True, image=Image(program, table))
    return run.traces, [(fault.message, fault.count) for fault in run.faults]


@pytest.mark.parametrize(
    "call",
    [
        "get npc id(a)",
        "npc x(a), npc y(b)",
        "hero x(a), hero y(b), hero x(a + 1)",
        "npc extra(a, b)",
        "set npc extra(a, b, 7), npc extra(a, b)",
        "map width(a), map height(b)",
        "read pass block(a, b)",
        "read map block(a, b, 0), read map block(2, 1, a)",
    ],
)
def test_world_commands_at_every_edge(call):
    tries = "\n".join(f"try({a}, {b})" for a, b in product(EDGES, EDGES))
    source = f"""
        plotscript, main, begin
          write map block(2, 1, 9), put npc(1, -5, 30), put hero(0, 45, -5)
          {tries}
          teleport to map(1, 0, 0)
          {tries}
        end
        script, try, a, b (trace value({call}))"""
    called = {id: each._replace(inline=None) for id, each in commands().items()}
    assert traces(source, commands()) == traces(source, called)
