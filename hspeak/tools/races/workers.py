"""Spreads the work of `hspeak races` over several cores."""

import gc
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from multiprocessing import get_context
from tempfile import TemporaryDirectory
from typing import NamedTuple

from hypothesis.configuration import set_hypothesis_home_dir

from compat.base.text import FileError
from hspeak.play.setup import Options
from hspeak.tools.assertions import compile_for_checking
from hspeak.tools.playthroughs.collecting import quick_collections
from hspeak.tools.races.finder import FailureFinder
from hspeak.tools.races.search import Batch, BatchResult, Finding, Searcher

#: Windows cannot wait on many more than this.
_MOST_JOBS = 60
#: In a worker process, its own copy of the game.
_searchers: list[Searcher] = []


class Workers(NamedTuple):
    """Results come in the order of the work, however many cores there are."""

    search: Callable[[Iterable[Batch]], Iterator[BatchResult]]
    shrink: Callable[[Iterable[Finding]], Iterator[Finding]]


@contextmanager
def workers(finder: FailureFinder, options: Options, jobs: int) -> Iterator[Workers]:
    # Hypothesis would otherwise leave a folder of its own among the author's files.
    with TemporaryDirectory() as home:
        if jobs == 1:
            set_hypothesis_home_dir(home)
            searcher = Searcher(finder)
            try:
                with quick_collections():
                    yield Workers(partial(map, searcher.search), partial(map, searcher.shrink))
            finally:
                set_hypothesis_home_dir(None)
            return
        # Windows has no fork, so every system starts its workers afresh.
        with get_context("spawn").Pool(min(jobs, _MOST_JOBS), _start, [home]) as pool:
            search, shrink = (
                partial(_search, options, finder.ticks),
                partial(_shrink, options, finder.ticks),
            )
            yield Workers(partial(pool.imap, search), partial(pool.imap, shrink))


def _start(home: str) -> None:
    # Ctrl-C is for the main process, which then ends the others.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    set_hypothesis_home_dir(home)


def _searcher(options: Options, ticks: int) -> Searcher:
    if not _searchers:
        project = options.open()
        if not (program := compile_for_checking(project)).ok:
            raise FileError(f"{options.target} was changed during the search")
        _searchers.append(Searcher(FailureFinder(options.set_up(project.data, program), ticks)))
        # As `quick_collections` does, but for good.
        gc.freeze()
    return _searchers[0]


def _search(options: Options, ticks: int, batch: Batch) -> BatchResult:
    return _searcher(options, ticks).search(batch)


def _shrink(options: Options, ticks: int, finding: Finding) -> Finding:
    return _searcher(options, ticks).shrink(finding)
