"""Finds the files that hold tests, runs the tests in each, and reports on them."""

import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from compat.base.text import FileError, fold, printable
from hspeak.play.project import GAME_FILE, TEST_PREFIX
from hspeak.reports.console import show
from hspeak.tools.suites.accounts import account_cases, is_account, missing_accounts
from hspeak.tools.suites.cases import AuthorsTest, SuiteOptions, Verdict
from hspeak.tools.suites.scripts import COMPILING, script_cases

_LINES_SHOWN = 60
#: Beyond what is unprintable, XML cannot hold these even when they are escaped.
_NOT_CHARACTERS = re.compile("[\ud800-\udfff\ufffe\uffff]")


class Finished(NamedTuple):
    case: AuthorsTest
    result: Verdict
    seconds: float


def holds_tests(path: Path) -> bool:
    name = path.name.lower()
    return (name.startswith(TEST_PREFIX) and name.endswith(".hss")) or is_account(path)


def cases_in(path: Path, options: SuiteOptions) -> list[AuthorsTest]:
    return account_cases(path, options) if is_account(path) else script_cases(path, options)


def find_files(paths: Iterable[Path], options: SuiteOptions) -> list[Path]:
    """Each comes once, however many of `paths` lead to it."""
    try:
        found = [file for path in paths for file in _files_under(path, options)]
    except OSError as error:
        raise FileError(f"cannot read {error.filename}: {error.strerror}") from None
    return list({os.path.realpath(file): file for file in found}.values())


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
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from filter(holds_tests, (Path(folder, name) for name in sorted(names)))


def run_tests(paths: Sequence[Path], only: str, options: SuiteOptions) -> list[Finished]:
    """Run those with `only` in their names, and show how each goes."""
    return [
        _run(case, options.shared.quiet)
        for file in find_files(paths, options)
        for case in cases_in(file, options)
        if fold(only) in fold(case.name) or case.name == COMPILING
    ]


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


def junit_xml(tests: Sequence[Finished]) -> bytes:
    totals = {
        "tests": str(len(tests)),
        "failures": str(sum(bool(test.result.failure) for test in tests)),
        "errors": "0",
        "time": f"{sum(test.seconds for test in tests):.3f}",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, name="hspeak", skipped="0")
    for case, result, seconds in tests:
        file, name = _text(case.path.as_posix()), _text(case.name)
        element = SubElement(suite, "testcase", name=name, classname=file, file=file)
        element.attrib |= {"line": str(case.line), "time": f"{seconds:.3f}"}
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
