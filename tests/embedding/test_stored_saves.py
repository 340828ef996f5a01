"""Saves that a release wrote carry on just as they did in that release."""

import json
import re

import pytest

from tests.embedding.samples import SAMPLES, SAVES, stored, stored_trace


@pytest.mark.parametrize("name", SAMPLES)
def test_a_stored_save_carries_on_as_it_did(name):
    sample = SAMPLES[name]()
    lost = sample.restore(stored(name, 1))
    assert tuple((each.message, each.line, each.column) for each in lost) == sample.lost
    assert sample.carry_on() == stored_trace(name)


def test_the_stored_saves_hold_every_class_and_every_wait_on_the_world():
    bodies = json.dumps([json.loads(stored(name, 1))["body"] for name in SAMPLES])
    names = json.loads((SAVES / "1" / "names.json").read_text())
    absent = [it for it in names["classes"] if not re.search(rf'\["{it}", |\{{"{it}": ', bodies)]
    assert absent == []
    assert [it for it in names["waits"] if json.dumps({"test": it}) not in bodies] == []
    assert [it for it in names["library scripts"] if f'["{it}", "' not in bodies] == []
