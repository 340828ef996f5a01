"""Spreads the work of `hspeak races` over several cores."""

import signal
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from multiprocessing import get_context
from tempfile import TemporaryDirectory
from typing import NamedTuple

from hypothesis.configuration import set_hypothesis_home_dir

from compat.base.text import FileError
from hspeak.cli import scenes
from hspeak.tools.races.referee import Referee
from hspeak.tools.races.search import Batch, Finding, Harvest, Searcher

#: Windows cannot wait on many more than this.
_MOST_JOBS = 60
#: In a worker process, its own copy of the game.
_searchers: list[Searcher] = []


class Workers(NamedTuple):
    """Results come in the order of the work, however many cores there are."""

    search: Callable[[Iterable[Batch]], Iterator[Harvest]]
    shrink: Callable[[Iterable[Finding]], Iterator[Finding]]


@contextmanager
def workers(referee: Referee, options: Namespace, jobs: int) -> Iterator[Workers]:
    # Hypothesis would otherwise leave a folder of its own among the author's files.
    with TemporaryDirectory() as home:
        if jobs == 1:
            set_hypothesis_home_dir(home)
            searcher = Searcher(referee)
            try:
                yield Workers(partial(map, searcher.search), partial(map, searcher.shrink))
            finally:
                set_hypothesis_home_dir(None)
            return
        quietly = Namespace(**vars(options) | {"quiet": True, "main": None})
        # Windows has no fork, so every system starts its workers afresh.
        with get_context("spawn").Pool(min(jobs, _MOST_JOBS), _start, [home]) as pool:
            search, shrink = partial(_search, quietly), partial(_shrink, quietly)
            yield Workers(partial(pool.imap, search), partial(pool.imap, shrink))


def _start(home: str) -> None:
    # Ctrl-C is for the main process, which then ends the others.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    set_hypothesis_home_dir(home)


def _searcher(options: Namespace) -> Searcher:
    if not _searchers:
        if (setup := scenes.prepare(options)) is None:
            raise FileError(f"{options.target} was changed during the search")
        _searchers.append(Searcher(Referee(setup, options.ticks)))
    return _searchers[0]


def _search(options: Namespace, batch: Batch) -> Harvest:
    return _searcher(options).search(batch)


def _shrink(options: Namespace, finding: Finding) -> Finding:
    return _searcher(options).shrink(finding)
