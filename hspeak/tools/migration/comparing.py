"""Compares the modes over one input or over many, and says how that went."""

import gc
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from random import Random

from compat.commands.table import commands
from compat.core.values import shown
from compat.engine import Scene
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.scripts import is_blocking
from hspeak.language.syntax.diagnostics import counted
from hspeak.play.setup import NameFinder, OptionError, Options, Setup
from hspeak.reports.account import fault_lines, unfinished_lines
from hspeak.reports.console import show
from hspeak.reports.progress import steps
from hspeak.targets.python.image import Image
from hspeak.tools.migration.comparison import Comparer, Parting, Side, Value
from hspeak.tools.playthroughs.collecting import quick_collections
from hspeak.tools.playthroughs.exploring import explore, openings
from hspeak.tools.playthroughs.inventing import controls_of
from hspeak.tools.playthroughs.playthrough import SLACK_TICKS, Playthrough, shrink
from hspeak.tools.playthroughs.replays import NOTHING_RAN, replay_lines, scripts_reached

_HAPPENINGS_SHOWN, _DIFFERENCES_SHOWN = 14, 8
_LONGEST = 60


class Comparing:
    """Each way of comparing returns whether it has shown that the modes agree."""

    def __init__(self, setup: Setup, options: Options, free: Sequence[str], ticks: int) -> None:
        """The scripts named in `free` are tried without their `blocking script`."""
        if setup.program.is_lowered:
            raise OptionError(
                "these scripts bring their own scheduler: compare their source instead"
            )
        self._options, self._free, self._ticks = options, free, ticks
        self._freed = _free(setup, free)
        self._setup = _with_new_code(setup)
        self._comparer = Comparer(self._setup)

    def once(self) -> bool:
        result = self._comparer.compare(self._options.player(), self._ticks)
        if isinstance(result, Parting):
            show(*_parting_lines(result))
            return False
        return self._conclude(result.ticks)

    def explore(self, runs: int, anywhere: bool, out: Path) -> bool:
        setup, seed = self._setup, self._options.seed
        controls, starts, ticks = controls_of(setup.program, setup.data), self._starts(anywhere), 0
        # With code of its own, so that a script counts as having run only once it is compared.
        trial = replace(_with_new_code(setup), multitasking=False)
        with steps(self._options.quiet) as step, quick_collections():
            for number in range(runs):
                # A script that has yet to run goes first, and then the one that has waited longest.
                ran = setup.image.scripts_run()
                fresh = (at for at, (it, _) in enumerate(starts) if it.script not in ran)
                starts.append(starts.pop(next(fresh, 0)))
                trial.scene, replaying = starts[-1]
                step(f"Play-through {number + 1} of {runs}")
                playthrough = explore(trial, controls, self._ticks, seed * 1_000_003 + number)
                result = self._comparer.compare(playthrough.player(), self._ticks, trial.scene)
                if isinstance(result, Parting):
                    step("They part. Cutting the input down...")
                    least, parting = self._shrunk(playthrough, trial.scene, result.tick)
                    path = out / "difference.input"
                    replay = replay_lines(least, path, "compare", replaying, self._free)
                    show(*_parting_lines(parting), *replay)
                    return False
                ticks += result.ticks
                gc.collect()
        return self._conclude(ticks, runs, anywhere)

    def _shrunk(self, whole: Playthrough, scene: Scene, tick: int) -> tuple[Playthrough, Parting]:
        compare, ticks = self._comparer.compare, min(tick + SLACK_TICKS, self._ticks)
        least = shrink(
            whole.up_to(tick), lambda it: isinstance(compare(it.player(), ticks, scene), Parting)
        )
        parting = compare(least.player(), self._ticks, scene)
        assert isinstance(parting, Parting)
        return least, parting

    def _starts(self, anywhere: bool) -> list[tuple[Scene, Options]]:
        """Where play-throughs begin, each with the options that would begin there."""
        setup, options = self._setup, self._options
        found = openings(setup.program, setup.data) if anywhere else {}
        scripts = [script for script in self._freed if script in found] or list(found)
        Random(options.seed).shuffle(scripts)
        starts = []
        for script in scripts:
            scene = replace(
                found[script],
                tags=setup.scene.tags,
                globals=setup.scene.globals,
                values=setup.scene.values,
            )
            start = ",".join([script.spelling, *map(str, scene.arguments)])
            map_id = None if scene.map is None else str(scene.map)
            at = scene.at and "{},{}".format(*scene.at)
            starts.append((scene, replace(options, start=start, map=map_id, at=at)))
        return starts or [(setup.scene, options)]

    def _conclude(self, ticks: int, runs: int = 0, anywhere: bool = False) -> bool:
        """The modes agree, but that counts only if what was to be tried has run."""
        reached = self._setup.image.scripts_run()
        covered = scripts_reached(self._setup.program, reached)
        length = f"{ticks:,} tick{'s' * (ticks != 1)}"
        length += f" in {counted(runs, 'play-through')}" if runs else ""
        for fault in (errors := self._comparer.errors).values():
            show(*fault_lines(fault))
        show(f"The two modes agree over {length}, which ran {covered}.")
        if runs and not (anywhere or self._freed) and covered.ran < covered.total / 2:
            show("To reach more of them, add --anywhere.")
        missed = [script for script in self._freed if script.id not in reached]
        for script in missed:
            show(
                f"But `{script.spelling}` never ran, so this says nothing about it. "
                "Get there with --input, --start, or --explore and --anywhere."
            )
        if not (missed or covered.ran):
            show(NOTHING_RAN)
        if stopped := self._options.strict and any(code == "unmodelled" for code, _ in errors):
            show("But --strict stopped the game at a command that is not modelled.")
        return bool(covered.ran) and not (missed or stopped)


def _with_new_code(setup: Setup) -> Setup:
    return replace(setup, image=Image(setup.program, commands()))


def _free(setup: Setup, names: Sequence[str]) -> list[ScriptSymbol]:
    find = NameFinder(setup.program, setup.data).script
    scripts = list(dict.fromkeys(find("--free", name) for name in names))
    for script in scripts:
        if not is_blocking(script):
            raise OptionError(
                f"--free: `{script.spelling}` does not begin with `blocking script`; "
                "`hspeak migrate` puts it there"
            )
        script.body = script.body[1:]
    return scripts


def _parting_lines(parting: Parting) -> Iterator[str]:
    yield f"The two modes part in tick {parting.tick}."
    pairs = zip_longest(parting.legacy.seen, parting.threads.seen)
    shared = next((at for at, (one, other) in enumerate(pairs) if one != other), None)
    for title, side in (("legacy", parting.legacy), ("multitasking", parting.threads)):
        yield from ("", f"In {title} mode:")
        yield from (f"  {line}" for line in _side_lines(side, shared))
    yield ""
    for what, in_legacy, in_threads in parting.differences[:_DIFFERENCES_SHOWN]:
        one, other = map(_in_words, (in_legacy, in_threads))
        yield f"Afterwards {what} is {one} in legacy mode, and {other} in multitasking mode."
    if (more := len(parting.differences) - _DIFFERENCES_SHOWN) > 0:
        yield f"There are {counted(more, 'more difference')}."


def _in_words(state: object) -> str:
    if isinstance(state, Value):
        return shown(state.held, _LONGEST)
    return "absent" if state is None else repr(state)[:_LONGEST]


def _side_lines(side: Side, shared: int | None) -> Iterator[str]:
    """`shared` is how many of its visible happenings are the other side's too; None for all."""
    visible = [at for at, each in enumerate(side.happenings) if each.counts]
    first_odd = visible[shared] if shared is not None and shared < len(visible) else None
    focus = len(side.happenings) if first_odd is None else first_odd
    start = max(focus - _HAPPENINGS_SHOWN // 2, 0)
    shown = side.happenings[start : start + _HAPPENINGS_SHOWN]
    yield from ["  ..."] * bool(start) + ["  nothing happens"] * (not shown)
    for at, each in enumerate(shown, start):
        who = f"{each.script} ({each.place}) " if each.place else ""
        yield f"{'>' if at == first_odd else ' '} {who}{each.text}"
    yield from ["  ..."] * (start + len(shown) < len(side.happenings))
    yield from (f"  then {line.strip()}" for line in unfinished_lines(side.game.engine)[1:])
