from compat.commands.table import commands
from hspeak.targets.python.image import Image
from tests.lowering.support import Both
from tests.support import run_compiled


def test_a_reset_passes_no_arguments_when_there_is_no_script_to_take_them():
    """The engine would keep them, and then give a load-game script one too many."""
    both = Both("plotscript, auto (wait, reset game)", 'maps.0.autorun = "auto"')
    both.data.general[41] = 0
    given, table = [], dict(commands())
    reset = next(each for each in table.values() if each.names[0] == "reset game")

    def spy(core, world, *arguments):
        given.append(arguments)
        return reset.function(core, world, *arguments)

    table[reset.id] = reset._replace(function=spy)
    run_compiled(both.data, both.lowered, legacy=True, ticks=5, image=Image(both.lowered, table))
    assert set(given) == {()}
