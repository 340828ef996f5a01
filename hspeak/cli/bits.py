"""`hspeak bits`: shows or changes a game's scheduling bits."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from compat.data.words import SCHEDULING_BITS, read_bit
from compat.files.rpg.bits import change_bits
from compat.files.toml.table import plain
from hspeak.play.project import is_rpg, open_game
from hspeak.play.setup import OptionError
from hspeak.reports.console import SUCCEEDED, show, tell


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", type=Path, metavar="GAME", help="an .rpg or .rpgdir")
    for state in ("on", "off"):
        parser.add_argument(
            f"--{state}",
            metavar="NAME",
            action="append",
            default=[],
            type=plain,
            choices=SCHEDULING_BITS,
            help=f"turn a bit {state}: {', '.join(SCHEDULING_BITS)}",
        )


def main(options: Namespace) -> int:
    if both := set(options.on) & set(options.off):
        raise OptionError(f"{min(both)} cannot be turned both on and off")
    changes = {SCHEDULING_BITS[name]: name in options.on for name in options.on + options.off}
    if changes and not is_rpg(options.game):
        raise OptionError("only an .rpg or .rpgdir can be changed: in a game.toml, edit [bits]")
    # A game that cannot be read is not to be changed.
    general = open_game(options.game).general
    if changes and (backup := change_bits(options.game.absolute(), changes)):
        tell(f"Changed {options.game}. What it held before is in {backup.name}, beside it.")
        general = open_game(options.game).general
    for name, bit in SCHEDULING_BITS.items():
        show(f"{name:<18} {'on' if read_bit(general, bit) else 'off':<3}  (bit {bit})")
    return SUCCEEDED
