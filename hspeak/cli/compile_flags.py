"""HSpeak's command line."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from hspeak.cli.options import (
    RaisingParser,
    add_target_arguments,
)
from hspeak.play.setup import OptionError

FLAGS = {
    "y": "overwrite DEST without asking",
    "k": "never wait for a key at the end",
    "j": "wait for a key only after an error or a warning",
    "w": "give no warnings",
    "u": "warn of unused variables",
    "n": "leave out the copy of the source, positions and variable names",
    "f": "do not work out constant expressions",
    "b": "load no standard library",
    "s": "list the scripts that have fixed ids",
    "a": "list every script",
    "t": "show how long each stage took",
    "d": "describe the scripts in hs_debug.txt, beside DEST",
    "z": "write the messages to hs_error.htm too, beside the library or DEST",
    "c": "use no colour; none is used anyway",
}


def parse(arguments: Sequence[str]) -> Namespace:
    """The options that name a target, and HSpeak's. `target` is empty if no source was given."""
    parser = RaisingParser()
    add_target_arguments(parser)
    parser.add_argument("others", nargs="*")
    parser.add_argument("--incdir", type=Path, action="append", default=[])
    parser.add_argument("--reuse-ids", type=Path)
    parser.add_argument("--threads", dest="multitasking", action="store_const", const=True)
    parser.add_argument("--legacy", dest="multitasking", action="store_const", const=False)
    parser.add_argument("--unicode-cols", action="store_true")
    bundles = [each for each in arguments if each.startswith("-") and not each.startswith("--")]
    rest = [each for each in arguments if each not in bundles]
    # A first, empty target keeps the parser from insisting on one.
    options, unknown = parser.parse_known_intermixed_args(["", *rest])
    files = [*options.others, *(each for each in unknown if not each.startswith("--"))]
    if len(files) > 2:
        raise OptionError(f"give one source and one destination, not also {files[2]}")
    options.target = files[0] if files else ""
    options.destination = Path(files[1]) if files[1:] else None
    options.flags = {letter for bundle in bundles for letter in bundle[1:].lower()}
    options.unknown = [f"-{letter}" for letter in sorted(options.flags - FLAGS.keys())]
    options.unknown += [each for each in unknown if each.startswith("--")]
    return options


def usage() -> list[str]:
    return [
        "",
        "hspeak [-flags] [options] SOURCE [DEST]",
        "",
        *(f"  -{letter}  {meaning}" for letter, meaning in FLAGS.items()),
        "  --include FILE    read this before the source",
        "  --incdir DIR      look for included files here too",
        "  --reuse-ids FILE  keep the script ids of an earlier scripts.bin",
        "  --threads         run scripts side by side, whatever the source says",
        "  --legacy          run one script at a time, whatever the source says",
        "  --plotscr FILE    use this plotscr.hsd as the library",
        "  --game GAME       take the constants from this game",
        "",
        "To check, run, lower or install instead, see `hspeak --help`.",
    ]
