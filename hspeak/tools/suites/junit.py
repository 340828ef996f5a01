"""Writes results as JUnit XML, which most build servers read."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from compat.base.text import printable
from hspeak.tools.suites.cases import AuthorsTest, Verdict

#: Beyond what is unprintable, XML cannot hold these even when they are escaped.
_NOT_CHARACTERS = re.compile("[\ud800-\udfff\ufffe\uffff]")


class Finished(NamedTuple):
    case: AuthorsTest
    result: Verdict
    seconds: float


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
