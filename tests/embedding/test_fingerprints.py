"""A saved script carries on only in code with the same fingerprint, so those must not drift."""

import json
from pathlib import Path

from compat.commands.table import commands
from hspeak.api.saving.routines import fingerprint, key_of
from hspeak.targets.python.image import Image
from tests.support import project_of

SAVES = Path(__file__).with_name("saves")


def fingerprints():
    image = Image(project_of((SAVES / "forms.hss").read_text()).compile(), commands())
    assert image.program.ok
    stoppers = (each for each in image.routines if each.unit.block or each.unit.script.effect)
    return {key_of(each.unit, image): fingerprint(each, image) for each in stoppers}


def test_each_form_and_library_script_that_can_be_in_a_save_is_as_it_was_released():
    """If this fails, players' saves would lose scripts. docs/saving.md says what to do."""
    released, now = json.loads((SAVES / "fingerprints-1.json").read_text()), fingerprints()
    assert {key: now.get(key) for key in released} == released
