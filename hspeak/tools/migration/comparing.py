"""Compares the modes over one input or over many, and says how that went."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import replace
from itertools import count, zip_longest
from pathlib import Path
from random import Random
from time import time

from compat.commands.table import commands
from compat.core.values import shown
from compat.data.player import Player
from compat.engine import Scene
from compat.rules.screens import STEP_FAILED
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.scripts import is_authors, is_blocking, triggerable
from hspeak.language.syntax.diagnostics import counted
from hspeak.play.scenes import begin_at, homes
from hspeak.play.setup import NameFinder, OptionError, Options, Setup
from hspeak.reports.account import fault_lines, unfinished_lines
from hspeak.reports.console import show
from hspeak.reports.progress import steps
from hspeak.targets.python.image import Image
from hspeak.tools.migration.comparison import BothModes, Comparer, Parting, Side, Value
from hspeak.tools.playthroughs.collecting import quick_collections
from hspeak.tools.playthroughs.cutting import cut_down
from hspeak.tools.playthroughs.exploring import Explorer, Fact, Snapshot, Task
from hspeak.tools.playthroughs.inventing import controls_of, invent
from hspeak.tools.playthroughs.replays import (
    NOTHING_RAN,
    replay_lines,
    scripts_reached,
    unreached_lines,
)
from hspeak.tools.playthroughs.search import Length, Search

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
        self._comparer = Comparer(replace(setup, image=Image(setup.program, commands())), ticks)

    def once(self) -> bool:
        play = self._played(self._options.player(), self._ticks)
        if play.parting:
            show(*_parting_lines(play.parting))
            return False
        ran = {("script", id) for id in self._comparer.setup.image.scripts_run()}
        return self._conclude(ran, play.ticks)

    def _played(self, player: Player | None, ticks: int) -> BothModes:
        play = self._comparer.begin(player)
        while play.ticks < ticks and play.advance():
            pass
        play.conclude(None)
        return play

    def explore(self, length: Length, anywhere: bool, out: Path) -> bool:
        comparer, options = self._comparer, self._options
        controls = controls_of(comparer.setup.program, comparer.setup.data)
        seeds = count(options.seed * 1_000_003)
        variations = (invent(controls, self._ticks, seed) for seed in seeds)
        search = Search(explorer := Explorer(comparer), options.seed, variations)
        with steps(options.quiet) as step, quick_collections():
            if starts := self._starts() if anywhere else []:
                options = self._begin_anywhere(search, explorer, starts, length, step)
            else:
                search.run(length, step, most_findings=1)
            if search.findings:
                step("They part. Cutting the input down...")
                deadline = time() + 0.6 * length.seconds_left() if length.minutes else None
                least = cut_down(comparer, search.findings[0], deadline)
                parting = self._played(least.playthrough.player(), least.failure.tick + 1).parting
                assert parting is not None
                replay = replay_lines(
                    least, out / "difference.input", "compare", options, self._free
                )
                show(*_parting_lines(parting), *replay)
                return False
        show(*unreached_lines(comparer.setup, search.frontier.reached))
        return self._conclude(search.frontier.reached, search.ticks, search.runs, anywhere)

    def _begin_anywhere(
        self,
        search: Search,
        explorer: Explorer,
        starts: list[tuple[Scene, Options]],
        length: Length,
        step: Callable[[str], None],
    ) -> Options:
        """Give the options that would begin where the last play-through did."""
        reached, random = search.frontier.reached, Random(self._options.seed)
        while search.runs != length.runs and length.seconds_left() > 0 and not search.findings:
            # A script that has yet to run goes first, and then the one that has waited longest.
            fresh = (
                at for at, (it, _) in enumerate(starts) if ("script", it.script) not in reached
            )
            starts.append(starts.pop(next(fresh, 0)))
            self._comparer.setup.scene = starts[-1][0]
            step(f"Play-through {search.runs + 1}" + f" of {length.runs}" * bool(length.runs))
            task = Task(Snapshot(), Snapshot().offers[0], random.getrandbits(32), rambles=True)
            search.take_in(task, explorer.play(task))
        return starts[-1][1]

    def _starts(self) -> list[tuple[Scene, Options]]:
        """A scene for each script that can be triggered, with the options that begin there."""
        setup, options = self._comparer.setup, self._options
        found = homes(setup.program, setup.data)
        everyone = list(filter(is_authors, triggerable(setup.program, setup.data)))
        scripts = [script for script in self._freed if script in everyone] or everyone
        Random(options.seed).shuffle(scripts)
        starts = []
        for script in scripts:
            home, wanted = found.get(script), len(script.parameters)
            arguments = [*(home.arguments if home else ()), *[0] * wanted][:wanted]
            scene = replace(setup.scene, script=script.id, arguments=arguments)
            if home:
                begin_at(scene, home, setup.data)
                # No option gives it.
                scene.facing = None
            start = ",".join([script.spelling, *map(str, scene.arguments)])
            map_id = None if scene.map is None else str(scene.map)
            at = scene.at and "{},{}".format(*scene.at)
            starts.append((scene, replace(options, start=start, map=map_id, at=at)))
        return starts

    def _conclude(
        self, reached: Set[Fact], ticks: int, runs: int = 0, anywhere: bool = False
    ) -> bool:
        """The modes agree, but that counts only if what was to be tried has run."""
        covered = scripts_reached(self._comparer.setup.program, reached)
        length = f"{ticks:,} tick{'s' * (ticks != 1)}"
        length += f" in {counted(runs, 'play-through')}" if runs else ""
        for fault in (errors := self._comparer.errors).values():
            show(*fault_lines(fault))
        show(f"The two modes agree over {length}, which ran {covered}.")
        if runs and not (anywhere or self._freed) and covered.ran < covered.total / 2:
            show("To reach more of them, add --anywhere.")
        missed = [script for script in self._freed if ("script", script.id) not in reached]
        for script in missed:
            show(
                f"But `{script.spelling}` never ran, so this says nothing about it. "
                "Get there with --input, --start, or --explore and --anywhere."
            )
        if not (missed or covered.ran):
            show(NOTHING_RAN)
        if stopped := self._options.strict and any(code == "unmodelled" for code, _ in errors):
            show("But --strict stopped the game at a command that is not modelled.")
        is_refused = any(code == STEP_FAILED for code, _ in errors)
        return bool(covered.ran) and not (missed or stopped or is_refused)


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
