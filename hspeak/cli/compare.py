"""`hspeak compare`: runs a game in both modes, and shows where they part."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from random import Random

from compat.engine import Scene
from hspeak.cli import scenes
from hspeak.cli.replays import check_options, coverage, replay_lines, show_progress
from hspeak.language.compiler.symbols import Script
from hspeak.language.scripts import is_blocking
from hspeak.language.syntax.diagnostics import counted
from hspeak.play.session import Setup
from hspeak.reports.account import unfinished_lines
from hspeak.reports.console import FAILED, SUCCEEDED, OptionError, show
from hspeak.tools.migration.comparison import Agreement, Comparer, Parting, Side
from hspeak.tools.playthroughs.exploring import explore
from hspeak.tools.playthroughs.inventing import controls_of
from hspeak.tools.playthroughs.openings import openings
from hspeak.tools.playthroughs.playthrough import Playthrough
from hspeak.tools.playthroughs.shrinking import SLACK_TICKS, shrink

_DEEDS_SHOWN, _DIFFERENCES_SHOWN = 14, 8


def add_arguments(parser: ArgumentParser) -> None:
    scenes.add_arguments(parser)
    parser.set_defaults(ticks=2000)
    parser.epilog = "Both modes are always run, for 2,000 ticks unless --ticks says otherwise."
    add = parser.add_argument
    add(
        "--free",
        metavar="NAME",
        action="append",
        default=[],
        help="try this script without its `blocking script`; give it once for each",
    )
    add("--explore", type=scenes.count, metavar="N", help="compare N generated play-throughs")
    add("--anywhere", action="store_true", help="with --explore, begin each in another script")
    add("--out", type=Path, default=Path(), metavar="FOLDER", help="where to put the input file")


def main(options: Namespace) -> int:
    check_options(options)
    if options.multitasking is not None:
        raise OptionError("`compare` runs both modes, so it takes neither --legacy nor --threads")
    if options.explore is not None and (options.input or not options.explore):
        raise OptionError("--explore needs 1 or more, and makes its own input in place of --input")
    if options.anywhere and (not options.explore or options.start or options.map or options.at):
        raise OptionError("--anywhere goes with --explore, in place of --start, --map and --at")
    if (setup := scenes.prepare(options)) is None:
        return FAILED
    if setup.program.is_lowered:
        raise OptionError("these scripts bring their own scheduler: compare their source instead")
    freed = _free(setup, options.free)
    comparer = Comparer(setup)
    if options.explore:
        result, replay = _explore(comparer, setup, freed, options)
    else:
        result, replay = comparer.compare(scenes.player(options), options.ticks), []
    lines = (
        [*_parting_lines(result), *replay]
        if isinstance(result, Parting)
        else _agreement_lines(result, comparer.image.scripts_run(), setup, freed, options)
    )
    show(*lines)
    return FAILED if isinstance(result, Parting) else SUCCEEDED


def _free(setup: Setup, names: list[str]) -> list[Script]:
    find = scenes.NameFinder(setup.program, setup.data).script
    scripts = list(dict.fromkeys(find("--free", name) for name in names))
    for script in scripts:
        if not is_blocking(script):
            raise OptionError(
                f"--free: `{script.spelling}` does not begin with `blocking script`; "
                "`hspeak migrate` puts it there"
            )
        script.body = script.body[1:]
    return scripts


def _explore(
    comparer: Comparer, setup: Setup, freed: list[Script], options: Namespace
) -> tuple[Parting | Agreement, list[str]]:
    controls, ticks = controls_of(setup.program, setup.data), 0
    progress = (lambda text: None) if options.quiet else show_progress
    starts = _starts(setup, freed, options)
    # With code of its own, so that a script counts as having run only once it has been compared.
    trial = replace(setup, multitasking=False, image=None)
    for number in range(options.explore):
        # A script that has yet to run goes first, and then the one that has waited longest.
        ran = comparer.image.scripts_run()
        fresh = (at for at, (scene, _) in enumerate(starts) if scene and scene.script not in ran)
        starts.append(starts.pop(next(fresh, 0)))
        scene, replaying = starts[-1]
        progress(f"Play-through {number + 1} of {options.explore}")
        trial.scene = scene or setup.scene
        playthrough = explore(trial, controls, options.ticks, options.seed * 1_000_003 + number)
        result = comparer.compare(playthrough.player(), options.ticks, scene)
        if isinstance(result, Parting):
            progress("They part. Cutting the input down...")
            least = _shrunk(comparer, playthrough.up_to(result.tick), scene, result.tick, options)
            progress("")
            replay = replay_lines(least, "difference", "compare", replaying)
            return comparer.compare(least.player(), options.ticks, scene), replay
        ticks += result.ticks
    progress("")
    return Agreement(ticks), []


def _shrunk(
    comparer: Comparer, playthrough: Playthrough, scene: Scene | None, tick: int, options: Namespace
) -> Playthrough:
    ticks = min(tick + SLACK_TICKS, options.ticks)
    return shrink(
        playthrough, lambda each: isinstance(comparer.compare(each.player(), ticks, scene), Parting)
    )


def _starts(
    setup: Setup, freed: list[Script], options: Namespace
) -> list[tuple[Scene | None, Namespace]]:
    """Where play-throughs begin, each with the options that would begin there."""
    found = openings(setup.program, setup.data) if options.anywhere else {}
    scripts = [script for script in freed if script in found] or list(found)
    Random(options.seed).shuffle(scripts)
    starts: list[tuple[Scene | None, Namespace]] = []
    for script in scripts:
        scene, given = found[script], setup.scene or Scene()
        scene = replace(scene, tags=given.tags, globals=given.globals)
        start = ",".join([script.spelling, *map(str, scene.arguments)])
        at = scene.at and "{},{}".format(*scene.at)
        starts.append(
            (scene, Namespace(**vars(options) | {"start": start, "map": scene.map, "at": at}))
        )
    return starts or [(None, options)]


def _agreement_lines(
    result: Agreement, reached: set[int], setup: Setup, freed: list[Script], options: Namespace
) -> Iterator[str]:
    runs = f" in {counted(options.explore, 'play-through')}" if options.explore else ""
    covered = coverage(setup.program, reached)
    length = f"{result.ticks:,} tick{'s' * (result.ticks != 1)}"
    yield f"The two modes agree over {length}{runs}, which ran {covered}."
    if options.explore and not (options.anywhere or freed) and covered.ran < covered.total / 2:
        yield "To reach more of them, add --anywhere."
    for script in freed:
        if script.id not in reached:
            yield (
                f"But `{script.spelling}` never ran, so this says nothing about it. "
                "Get there with --input, --start, or --explore and --anywhere."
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
