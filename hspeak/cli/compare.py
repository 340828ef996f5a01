"""`hspeak compare`: runs a game in both modes, and shows where they part."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from compat.text import printable
from hspeak.cli import scenes
from hspeak.cli.account import unfinished_lines
from hspeak.cli.console import FAILED, SUCCEEDED, UsageError
from hspeak.cli.replays import check_options, coverage, replay_lines, show_progress
from hspeak.compiler.symbols import Script
from hspeak.migration.comparison import Agreement, Comparer, Parting, Side
from hspeak.migration.scripts import is_blocking
from hspeak.playthroughs.inventing import controls_of, invent
from hspeak.playthroughs.playthrough import Playthrough
from hspeak.playthroughs.shrinking import shrink
from hspeak.session import Setup
from hspeak.syntax.diagnostics import counted

_DEEDS_SHOWN, _DIFFERENCES_SHOWN = 14, 8


def add_arguments(parser: ArgumentParser) -> None:
    scenes.add_arguments(parser)
    parser.set_defaults(ticks=2000)
    add = parser.add_argument
    add(
        "--free",
        metavar="NAME",
        action="append",
        default=[],
        help="try this script without its `blocking script`; give it once for each",
    )
    add("--explore", type=scenes.count, metavar="N", help="compare N generated play-throughs")
    add("--out", type=Path, default=Path(), metavar="FOLDER", help="where to put the input file")


def main(options: Namespace) -> int:
    check_options(options)
    if options.multitasking is not None:
        raise UsageError("`compare` runs both modes, so it takes neither --legacy nor --threads")
    if options.explore is not None and (options.input or not options.explore):
        raise UsageError("--explore needs 1 or more, and makes its own input in place of --input")
    if (setup := scenes.prepare(options)) is None:
        return FAILED
    if setup.program.is_lowered:
        raise UsageError("these scripts bring their own scheduler: compare their source instead")
    freed = _free(setup, options.free)
    comparer = Comparer(setup)
    if options.explore:
        result, replay = _explore(comparer, setup, options)
    else:
        result, replay = comparer.compare(scenes.player(options), options.ticks), []
    lines = (
        [*_parting_lines(result), *replay]
        if isinstance(result, Parting)
        else _agreement_lines(result, comparer.image.scripts_run(), setup, freed, options)
    )
    print(*map(printable, lines), sep="\n")
    return FAILED if isinstance(result, Parting) else SUCCEEDED


def _free(setup: Setup, names: list[str]) -> list[Script]:
    find = scenes.Names(setup.program, setup.data).script
    scripts = list(dict.fromkeys(find("--free", name) for name in names))
    for script in scripts:
        if not is_blocking(script):
            raise UsageError(
                f"--free: `{script.spelling}` does not begin with `blocking script`; "
                "`hspeak migrate` puts it there"
            )
        script.body = script.body[1:]
    return scripts


def _explore(
    comparer: Comparer, setup: Setup, options: Namespace
) -> tuple[Parting | Agreement, list[str]]:
    def compare(playthrough: Playthrough) -> Parting | Agreement:
        return comparer.compare(playthrough.player(), options.ticks)

    controls, ticks = controls_of(setup.program, setup.data), 0
    progress = (lambda text: None) if options.quiet else show_progress
    for number in range(options.explore):
        progress(f"Play-through {number + 1} of {options.explore}")
        playthrough = invent(controls, options.ticks, options.seed * 1_000_003 + number)
        if isinstance(result := compare(playthrough), Parting):
            progress("They part. Cutting the input down...")
            playthrough = shrink(playthrough, lambda each: isinstance(compare(each), Parting))
            progress("")
            return compare(playthrough), replay_lines(playthrough, "difference", "compare", options)
        ticks += result.ticks
    progress("")
    return Agreement(ticks), []


def _agreement_lines(
    result: Agreement, reached: set[int], setup: Setup, freed: list[Script], options: Namespace
) -> Iterator[str]:
    runs = f" in {counted(options.explore, 'play-through')}" if options.explore else ""
    ran = coverage(setup.program, reached)
    yield f"The two modes agree over {counted(result.ticks, 'tick')}{runs}, which ran {ran}."
    for script in freed:
        if script.id not in reached:
            yield (
                f"But `{script.spelling}` never ran, so this says nothing about it. "
                "Use --explore, --input, --map or --start to get there."
            )


def _parting_lines(parting: Parting) -> Iterator[str]:
    yield f"The two modes part in tick {parting.tick}."
    pairs = zip_longest(parting.legacy.seen, parting.threads.seen)
    shared = next((at for at, (one, other) in enumerate(pairs) if one != other), None)
    for title, side in (("legacy", parting.legacy), ("multitasking", parting.threads)):
        yield from ("", f"In {title} mode:")
        yield from (f"  {line}" for line in _side_lines(side, shared))
    yield ""
    for what, in_legacy, in_threads in parting.differences[:_DIFFERENCES_SHOWN]:
        one, other = ("absent" if it is None else repr(it)[:60] for it in (in_legacy, in_threads))
        yield f"Afterwards {what} is {one} in legacy mode, and {other} in multitasking mode."
    if (more := len(parting.differences) - _DIFFERENCES_SHOWN) > 0:
        yield f"There are {counted(more, 'more difference')}."


def _side_lines(side: Side, shared: int | None) -> Iterator[str]:
    """`shared` is how many of its visible deeds are the other side's too; None for all."""
    visible = [at for at, deed in enumerate(side.deeds) if deed.counts]
    first_odd = visible[shared] if shared is not None and shared < len(visible) else None
    focus = len(side.deeds) if first_odd is None else first_odd
    start = max(focus - _DEEDS_SHOWN // 2, 0)
    shown = side.deeds[start : start + _DEEDS_SHOWN]
    yield from ["  ..."] * bool(start) + ["  nothing happens"] * (not shown)
    for at, deed in enumerate(shown, start):
        who = f"{deed.script} ({deed.place}) " if deed.place else ""
        yield f"{'>' if at == first_odd else ' '} {who}{deed.text}"
    yield from ["  ..."] * (start + len(shown) < len(side.deeds))
    yield from (f"  then {line.strip()}" for line in unfinished_lines(side.game)[1:])
