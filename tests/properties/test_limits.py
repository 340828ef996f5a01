"""The limits on calls, on nesting and on live scripts fall exactly where rules 3.8 and 5.5 say."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scheduler.limits import Limits
from tests.rules.support import play

#: A limit, and runs of steps that press against it.
PRESSURES = {
    "own calls": ("calls", ["call", "call wait", "call visit", "start"]),
    "shared calls": ("calls", ["call", "block call", "block start block call", "wait"]),
    "nesting": ("nesting", ["start", "start start", "call", "wait"]),
    "threads": ("threads", ["start", "start wait", "call"]),
}


def chain(steps):
    """Each step leads on to the next and traces its number, or traces 0 if it was refused."""
    body, scripts = "wait(99)", ["script, visit (wait, return(1))"]
    for number, step in reversed(list(enumerate(steps, 1))):
        onward = f"trace value({number}), {body}"
        if step == "call":
            scripts.append(f"script, s{number} ({onward})")
        body = {
            "call": f"trace value(s{number}), wait(99)",
            "start": f"if (not(new script({onward}))) then (trace value(0)), wait(99)",
            "wait": f"wait, {onward}",
            "visit": f"if (visit) then ({onward}) else (trace value(0), wait(99))",
            "block": f"blocking script, {onward}",
        }[step]
    return body, "\n".join(scripts)


def steps_taken(steps, limits):
    depth = nesting = threads = 1
    blocking, held_calls = False, 0
    for taken, step in enumerate(steps):
        if step in ("call", "visit") and depth + held_calls * blocking >= limits.calls:
            return taken
        if step == "start":
            if nesting >= limits.nesting or threads >= limits.threads:
                return taken
            held_calls += depth * blocking
            depth, nesting, threads, blocking = 1, nesting + 1, threads + 1, False
        depth += step == "call"
        nesting = 1 if step in ("wait", "visit") else nesting
        blocking |= step == "block"
    return len(steps)


@pytest.mark.parametrize(("limit", "runs"), PRESSURES.values(), ids=PRESSURES)
@settings(max_examples=settings().max_examples // 5)
@given(data=st.data(), size=st.integers(2, 5))
def test_a_call_or_start_past_a_limit_is_reported_skipped_and_gives_0(limit, runs, data, size):
    steps = " ".join(data.draw(st.lists(st.sampled_from(runs), min_size=4, max_size=7))).split()
    limits = Limits(**{limit: size})
    body, rest = chain(steps)
    run = play(body, rest=rest, limits=limits, ticks=len(steps) + 1, faults=True)
    taken = steps_taken(steps, limits)
    refusals = int(taken < len(steps))
    assert [int(text.split()[-1]) for text in run.traces] == [*range(1, taken + 1), *[0] * refusals]
    assert sum(fault.count for fault in run.faults) == refusals
