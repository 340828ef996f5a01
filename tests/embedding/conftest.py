import pytest

import hspeak


@pytest.fixture
def lines():
    return []


@pytest.fixture
def make(lines):
    """Makes machines that trace into `lines`, and whose problems are left to the test."""

    def make(text=None, kind=hspeak.Machine, **options):
        machine = kind(on_trace=lines.append, on_problem=lambda _: None, **options)
        if text:
            machine.load_string(text)
        return machine

    return make
