"""`define constant(true, multitasking)` stands above the game's bit and below the options."""

import pytest

from tests.support import run_body


@pytest.mark.parametrize(
    ("bit", "constant", "legacy", "multitasking"),
    [
        ("false", None, None, False),
        ("true", None, None, True),
        ("false", "true", None, True),
        ("true", "false", None, False),
        ("true", "true", True, False),
        ("false", "false", False, True),
    ],
)
def test_what_chooses_the_mode(bit, constant, legacy, multitasking):
    rest = f"define constant({constant}, Multi Tasking)" if constant else ""
    run = run_body("", f"[bits]\nmultitasking = {bit}", rest=rest, legacy=legacy)
    assert run.game.multitasking is multitasking
