"""Checks written in HamsterSpeak."""

import re

from tests.support import run_body


def check(body, toml=None, **options):
    """Run `body`, whose `assert` lines must all hold. It must also reach its end."""
    assert "assert(" in body
    names = sorted(set(re.findall(r"\b([a-z]) :=", body)))
    declared = f"variable({', '.join(names)})\n" if names else ""
    played = run_body(f'{declared}{body}\ntrace($99="reached the end")', toml, **options)
    assert played.traces[-1:] == ["reached the end"]
    return played


def complaints(body, toml=None, **options):
    return [fault.message for fault in run_body(body, toml, faults=True, **options).faults]
