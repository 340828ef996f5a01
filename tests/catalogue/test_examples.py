"""Each example in the catalogue gives its own diagnostic, and docs/errors.md shows as much."""

import pytest

from compat.base.text import read_text
from hspeak.language.syntax.diagnostics import MAX_ERRORS
from tests.catalogue.page import PAGE, SAID, attempt, documented, page, said, section, shown

OUT_OF_DATE = "docs/errors.md is out of date: run `python -m tests.catalogue.page`"
ENTRIES = [pytest.param(*each, id=f"{each[0]}.{each[1]}") for each in documented()]


@pytest.mark.parametrize(("topic", "code", "entry"), ENTRIES)
def test_example(topic, code, entry):
    example = entry["example"]
    found = attempt(topic, example, shown(example))
    # This one comes only after others.
    found = found[MAX_ERRORS:] if code == "too-many-errors" else found
    assert [each.code for each in found] == [code]
    if topic == "running":
        assert found[0].is_error == (entry["severity"] == "error")
    if "fixed" in example:
        assert attempt(topic, example, example["fixed"]) == []
    assert section(code, entry, said(found[0])) in read_text(PAGE), OUT_OF_DATE


def test_the_rest_of_the_page_is_current():
    assert SAID.sub("", read_text(PAGE)) == page(lambda topic, example: ""), OUT_OF_DATE
