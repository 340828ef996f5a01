"""`hspeak test`: runs test scripts, and compares games with their stored accounts."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from compat.files.atomic import write_atomically
from hspeak.cli.options import (
    RaisingParser,
    add_host_option,
    add_run_options,
    add_target_options,
    check_ticks,
    options_of,
)
from hspeak.play.setup import OptionError
from hspeak.reports.console import FAILED, SUCCEEDED, show, tell
from hspeak.tools.overwriting import make_way
from hspeak.tools.suites.cases import MODES, SuiteOptions
from hspeak.tools.suites.coverage import Coverage
from hspeak.tools.suites.running import (
    JUNIT_MARK,
    WHAT_A_TEST_IS,
    as_json,
    as_lines,
    find_tests,
    junit_xml,
    listed,
    run_test,
)

USUAL_TICKS = 10_000


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", type=Path, metavar="PATH", nargs="*", help="files or folders (default: this one)")
    _add_options(parser)
    add("--only", default="", metavar="TEXT", help="run the tests with this in their names")
    add("--coverage", action="store_true", help="report the lines that never ran")
    add("--junit", type=Path, metavar="FILE", help="write the results as JUnit XML")
    add("--list", action="store_true", help="name the tests, and run none")
    add("--json", action="store_true", help="print a line of JSON for each test, for editors")


def _add_options(parser: ArgumentParser) -> None:
    """Those that pytest takes too."""
    add_target_options(parser)
    add_run_options(parser)
    add_host_option(parser)
    parser.set_defaults(ticks=USUAL_TICKS)
    parser.add_argument("--both", action="store_true", help="run each test in both modes")
    parser.add_argument("--update", action="store_true", help="rewrite the stored accounts")


def options_from(words: Sequence[str], folder: Path) -> SuiteOptions:
    """The files that `words` name are taken to be in `folder`."""
    parser = RaisingParser()
    _add_options(parser)
    return _options(parser.parse_args(words), folder, None)


def _options(given: Namespace, folder: Path, coverage: Coverage | None) -> SuiteOptions:
    check_ticks(given)
    if given.both and (given.multitasking is not None or given.host):
        raise OptionError("--both cannot be used with --legacy, --threads or --host")
    shared = replace(
        options_of(given, folder),
        game=given.game and folder / given.game,
        plotscr=given.plotscr and folder / given.plotscr,
        include=[folder / each for each in given.include],
        save=given.save and folder / given.save,
        input=given.input and folder / given.input,
    )
    modes = [name for name, mode in MODES.items() if given.both or mode is given.multitasking]
    return SuiteOptions(shared, modes, given.update, coverage)


def main(given: Namespace) -> int:
    if given.junit and given.junit.suffix.lower() != ".xml":
        raise OptionError("--junit: the file's name must end in .xml")
    options = _options(given, Path(), Coverage() if given.coverage else None)
    if given.json and given.coverage:
        raise OptionError("--json cannot be used with --coverage")
    if given.list and (given.junit or given.coverage or given.update):
        raise OptionError("--list runs nothing: leave out --junit, --coverage and --update")
    tests = []
    for case in find_tests(given.paths or [Path()], given.only, options):
        tests.append(test := listed(case) if given.list else run_test(case))
        show(*[as_json(test)] if given.json else as_lines(test, given.quiet))
    if given.junit:
        make_way(given.junit, JUNIT_MARK, options.shared, (str(test.path) for test in tests))
        write_atomically(given.junit, junit_xml(tests))
    if not tests:
        tell(f"No tests were found. {WHAT_A_TEST_IS}")
        return FAILED
    if options.coverage:
        show("", *options.coverage.report())
    failures = sum(bool(test.result.failure) for test in tests)
    if not (given.json or given.list):
        show("", f"{len(tests) - failures} passed, {failures} failed")
    return FAILED if failures else SUCCEEDED
