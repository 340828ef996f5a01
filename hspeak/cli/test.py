"""`hspeak test`: runs test scripts, and compares games with their stored accounts."""

import time
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from compat.base.text import fold
from compat.files.atomic import write_atomically
from hspeak.cli import scenes, targets
from hspeak.reports.console import FAILED, SUCCEEDED, OptionError, RaisingParser, show, tell
from hspeak.tools.suites.cases import MODES, AuthorsTest, Options
from hspeak.tools.suites.coverage import Coverage
from hspeak.tools.suites.discovery import cases_in, find_files
from hspeak.tools.suites.junit import Finished, junit_xml
from hspeak.tools.suites.scripts import COMPILING

USUAL_TICKS = 10_000
_LINES_SHOWN = 60


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", type=Path, metavar="PATH", nargs="*", help="files or folders (default: this one)")
    _add_options(parser)
    add("--only", default="", metavar="TEXT", help="run the tests with this in their names")
    add("--coverage", action="store_true", help="report the lines that never ran")
    add("--junit", type=Path, metavar="FILE", help="write the results as JUnit XML")


def _add_options(parser: ArgumentParser) -> None:
    """Those that pytest takes too."""
    targets.add_options(parser)
    scenes.add_options(parser)
    parser.set_defaults(ticks=USUAL_TICKS)
    parser.add_argument("--both", action="store_true", help="run each test in both modes")
    parser.add_argument("--update", action="store_true", help="rewrite the stored accounts")


def options_from(words: Sequence[str], folder: Path) -> Options:
    """The files that `words` name are taken to be in `folder`."""
    parser = RaisingParser()
    _add_options(parser)
    return _options(parser.parse_args(words), folder, None)


def _options(given: Namespace, folder: Path, coverage: Coverage | None) -> Options:
    if given.both and given.multitasking is not None:
        raise OptionError("--both cannot be used with --legacy or --threads")
    return Options(
        set_up=partial(scenes.set_up, given),
        game=given.game and folder / given.game,
        plotscr=given.plotscr and folder / given.plotscr,
        includes=[folder / each for each in given.include],
        input=given.input and folder / given.input,
        modes=[name for name, mode in MODES.items() if given.both or mode is given.multitasking],
        ticks=given.ticks,
        update=given.update,
        coverage=coverage,
    )


def main(given: Namespace) -> int:
    if given.junit and given.junit.suffix.lower() != ".xml":
        raise OptionError("--junit: the file's name must end in .xml")
    options = _options(given, Path(), Coverage() if given.coverage else None)
    tests = [
        _run(case, given.quiet)
        for file in find_files(given.paths or [Path()], options)
        for case in cases_in(file, options)
        if fold(given.only) in fold(case.name) or case.name == COMPILING
    ]
    if given.junit:
        write_atomically(given.junit, junit_xml(tests))
    if not tests:
        tell("No tests were found. A test is a script called `test ...`, in a file test_NAME.hss.")
        return FAILED
    if options.coverage:
        show("", *options.coverage.report())
    failures = sum(bool(test.result.failure) for test in tests)
    show("", f"{len(tests) - failures} passed, {failures} failed")
    return FAILED if failures else SUCCEEDED


def _run(case: AuthorsTest, quiet: bool) -> Finished:
    began = time.perf_counter()
    result = case.run()
    verdict = "FAILED" if result.failure else "updated" if result.updated else "ok"
    if verdict != "ok" or not quiet:
        show(f"{verdict:<8}{case.path}: {case.name}")
    if result.failure:
        show(*_indented(result.failure[:_LINES_SHOWN], len(result.failure)))
        if result.output:
            show("  Its output:", *_indented(result.output[-_LINES_SHOWN:], len(result.output)))
    return Finished(case, result, time.perf_counter() - began)


def _indented(lines: Sequence[str], total: int) -> list[str]:
    left_out = [f"({total - len(lines):,} of these lines are left out)"] * (total > len(lines))
    return [f"    {line}" for line in (*lines, *left_out)]
