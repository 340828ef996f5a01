"""Finds the files that hold tests, runs the tests in each, and reports on them."""

import json
import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from compat.base.text import FileError, fold, printable
from hspeak.language.syntax.files import TEST_PREFIX
from hspeak.play.project import GAME_FILE
from hspeak.tools.suites.accounts import account_cases, is_account, missing_accounts
from hspeak.tools.suites.cases import AuthorsTest, SuiteOptions, Verdict
from hspeak.tools.suites.scripts import FILE_FAILURES, script_cases

WHAT_A_TEST_IS = "A test is a script called `test ...`, in a file test_NAME.hss."
#: How the file that `junit_xml` makes begins, or any other program's.
JUNIT_MARK = rb"\A<\?xml[^>]*>\s*<testsuites\b"
_LINES_SHOWN = 60
#: Beyond what is unprintable, XML cannot hold these even when they are escaped.
_NOT_CHARACTERS = re.compile("[\ud800-\udfff\ufffe\uffff]")


class Finished(NamedTuple):
    """It does not keep its `AuthorsTest`, which holds a whole game."""

    path: Path
    home: Path
    line: int
    name: str
    result: Verdict
    #: None if it was only listed.
    seconds: float | None


def holds_tests(path: Path) -> bool:
    name = path.name.lower()
    return (name.startswith(TEST_PREFIX) and name.endswith(".hss")) or is_account(path)


def cases_in(path: Path, options: SuiteOptions) -> list[AuthorsTest]:
    return account_cases(path, options) if is_account(path) else script_cases(path, options)


def find_files(paths: Iterable[Path], options: SuiteOptions) -> dict[str, Path]:
    """By their real paths, so that each comes once, however many of `paths` lead to it."""
    found: dict[str, Path] = {}
    for path in paths:
        try:
            files = list(_files_under(path, options))
        except OSError as error:
            raise FileError(f"cannot read {error.filename}: {error.strerror}") from None
        if not files:
            raise FileError(f"No tests were found in {path}. {WHAT_A_TEST_IS}")
        found |= {os.path.realpath(file): file for file in files}
    return found


def _files_under(path: Path, options: SuiteOptions) -> Iterator[Path]:
    if not path.is_dir():
        if not is_account(path) and path.suffix.lower() != ".hss" and path.exists():
            raise FileError(f"{path} holds no tests: give a folder, a .hss or a .expected file")
        if not path.exists() and not (options.update and is_account(path)):
            raise FileError(f"there is no file or folder called {path}")
        yield path
        return
    if options.update and (path / GAME_FILE).is_file():
        yield from missing_accounts(path, options)
    for folder, folders, names in os.walk(path, onerror=_raise):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from filter(holds_tests, (Path(folder, name) for name in sorted(names)))


def _raise(error: OSError) -> NoReturn:
    """Left to itself, `os.walk` passes over a folder that it cannot read."""
    raise error


def find_tests(paths: Sequence[Path], only: str, options: SuiteOptions) -> Iterator[AuthorsTest]:
    """Those with `only` in their names."""
    files = find_files(paths, options)
    return (
        case
        for file in files.values()
        for case in cases_in(file, options)
        if fold(only) in fold(case.name) or case.name in FILE_FAILURES
        if not case.is_run_elsewhere(files)
    )


def listed(case: AuthorsTest) -> Finished:
    return Finished(case.path, case.home, case.line, case.name, Verdict(), None)


def run_test(case: AuthorsTest) -> Finished:
    began = time.perf_counter()
    return listed(case)._replace(result=case.run(), seconds=time.perf_counter() - began)


def as_lines(test: Finished, quiet: bool) -> Iterator[str]:
    result, heading = test.result, f"{test.path}: {test.name}"
    verdict = "FAILED" if result.failure else "updated" if result.updated else "ok"
    if test.seconds is None:
        yield heading
    elif verdict != "ok" or not quiet:
        yield f"{verdict:<8}{heading}"
    yield from _indented(result.failure[:_LINES_SHOWN], len(result.failure))
    if result.failure and result.output:
        yield "  Its output:"
        yield from _indented(result.output[-_LINES_SHOWN:], len(result.output))


def as_json(test: Finished) -> str:
    found = {"name": test.name, "file": str(test.home.absolute()), "line": test.line}
    outcome = {**test.result._asdict(), "seconds": test.seconds}
    return json.dumps(found if test.seconds is None else found | outcome)


def _indented(lines: Sequence[str], total: int) -> list[str]:
    left_out = [f"({total - len(lines):,} of these lines are left out)"] * (total > len(lines))
    return [f"    {line}" for line in (*lines, *left_out)]


def junit_xml(tests: Sequence[Finished]) -> bytes:
    totals = {
        "tests": str(len(tests)),
        "failures": str(sum(bool(test.result.failure) for test in tests)),
        "errors": "0",
        "time": f"{sum(test.seconds or 0 for test in tests):.3f}",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, name="hspeak", skipped="0")
    for path, _, _, name, result, seconds in tests:
        # The schema of Jenkins' xUnit plugin allows no `file` or `line`.
        names = {"name": _text(name), "classname": _text(path.as_posix())}
        element = SubElement(suite, "testcase", names, time=f"{seconds or 0:.3f}")
        if result.failure:
            failure = SubElement(element, "failure", message=_text(result.failure[0]))
            failure.text = _text(*result.failure)
        if result.output:
            SubElement(element, "system-out").text = _text(*result.output)
    indent(root)
    document: bytes = tostring(root, "utf-8", xml_declaration=True)
    return document + b"\n"


def _text(*lines: str) -> str:
    return _NOT_CHARACTERS.sub("\ufffd", "\n".join(map(printable, lines)))
