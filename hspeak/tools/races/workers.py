"""Spreads the work of `hspeak races` over several cores."""

import gc
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import starmap
from multiprocessing import get_context
from time import time
from typing import NamedTuple

from compat.base.text import FileError
from hspeak.play.setup import Options
from hspeak.tools.assertions import compile_for_checking
from hspeak.tools.playthroughs.collecting import quick_collections
from hspeak.tools.playthroughs.cutting import cut_down
from hspeak.tools.playthroughs.exploring import Explorer, Finding, Report, Task
from hspeak.tools.playthroughs.search import Starter
from hspeak.tools.races.finder import FailureFinder

#: No more play-throughs than this are ever under way.
MOST_JOBS = 12
#: In a worker process, its own copy of the game.
_explorers: list[Explorer] = []


class Workers(NamedTuple):
    start: Starter | None
    #: Each finding comes with the seconds that it may take, if they are limited.
    cut_down: Callable[[Iterable[tuple[Finding, float | None]]], Iterator[Finding]]


@contextmanager
def workers(explorer: Explorer, options: Options, jobs: int) -> Iterator[Workers]:
    if jobs == 1:
        with quick_collections():
            yield Workers(None, partial(starmap, partial(_cut_down, explorer)))
        return
    # Windows has no fork, so every system starts its workers afresh. Ctrl-C is for the main
    # process, which then ends the others.
    with get_context("spawn").Pool(jobs, signal.signal, [signal.SIGINT, signal.SIG_IGN]) as pool:
        game = options, explorer.judge.ticks
        yield Workers(
            lambda task: pool.apply_async(_play, (*game, task)).get,
            partial(pool.imap, partial(_cut_down_there, *game)),
        )


def _explorer(options: Options, ticks: int) -> Explorer:
    if not _explorers:
        project = options.open()
        if not (program := compile_for_checking(project)).ok:
            raise FileError(f"{options.target} was changed during the search")
        _explorers.append(Explorer(FailureFinder(options.set_up(project.data, program), ticks)))
        # As `quick_collections` does, but for good.
        gc.freeze()
    return _explorers[0]


def _play(options: Options, ticks: int, task: Task) -> Report:
    return _explorer(options, ticks).play(task)


def _cut_down(explorer: Explorer, finding: Finding, seconds: float | None) -> Finding:
    return cut_down(explorer.judge, finding, None if seconds is None else time() + seconds)


def _cut_down_there(options: Options, ticks: int, job: tuple[Finding, float | None]) -> Finding:
    return _cut_down(_explorer(options, ticks), *job)
