"""The recorder's entries are enough to tell what every script was doing in every tick."""

import json
from io import StringIO
from itertools import pairwise

from hypothesis import given, settings

from compat.core.state import Listener
from hspeak.tools.timeline.recorder import Recorder
from hspeak.tools.timeline.traces import ChromeTrace
from tests.properties.programs import play, programs
from tests.support import run_body

fewer = settings(max_examples=settings().max_examples // 2)
any_program = programs() | programs(sections=["branches", "finally", "until"])


def entries(body, **options):
    found = []

    def add(tick, entry):
        found.append((tick, entry.handle, entry.text, entry.place and entry.place.line))

    run_body(body, listeners=[Recorder(add)], **options)
    return found


def test_each_entry_has_the_line_that_caused_it():
    body = """variable(child)
        child := new script(wait(9))
        pause script(child)
        wait(2)
        kill script(child)"""
    assert entries(body)[1:] == [
        (0, 1, "starts, as the new-game script", 1),
        (0, 1, "runs", None),
        (0, 2, "is started by main #1", 3),
        (0, 2, "runs", None),
        (0, 2, "waiting 9 ticks", 3),
        (0, 2, "is paused by main #1", 4),
        (0, 1, "waiting 2 ticks", 5),
        (2, 1, "runs", None),
        (2, 2, "is killed by main #1", 6),
        (2, 1, "ends", None),
    ]


def test_a_buried_script_is_held_until_the_one_above_ends():
    rest = "plotscript, alarm, begin, wait(3), end"
    found = entries("set timer(0, 0, 1, @alarm), wait(9)", rest=rest, legacy=True)
    assert [each[:3] for each in found if "held" in each[2]] == [
        (1, 1, "is held by alarm #2"),
        (4, 1, "is no longer held by alarm #2"),
    ]


def test_a_race_has_a_winner_and_each_finally_is_put_down_to_whoever_armed_it():
    found = []
    body = "finally(noop), first of(do(finally(trace value(1)), wait(9)), wait(2))"
    run_body(body, listeners=[Recorder(lambda *it: found.append(it))])
    assert [(it.address, it.kind) for tick, it in found if tick == 2 and it.kind != "turn"] == [
        *[("1.2", "win"), ("1.2", "end"), ("1.1", "kill")],
        *[("2", "start"), ("1.1", "finally"), ("1.1", "trace"), ("2", "end")],
        *[("1", "finally"), ("1", "end")],
    ]


class Witness(Listener):
    """Keeps the flags that the entries imply, and checks them whenever a script has stopped."""

    watches_turns = True

    def __init__(self):
        self.flags = {}

    def attached(self, core):
        self.scheduler = core.scheduler

    def add(self, tick, entry):
        if entry.kind == "start":
            self.flags[entry.address] = set()
        elif entry.kind in ("end", "kill"):
            del self.flags[entry.address]
        elif entry.kind in ("pause", "hold"):
            self.flags[entry.address].add(entry.kind)
        elif entry.kind in ("resume", "release"):
            self.flags[entry.address].remove("pause" if entry.kind == "resume" else "hold")

    def waiting(self, thread, wait):
        assert self.flags == {
            each.address: {*["pause"] * each.paused, *["hold"] * each.held}
            for each in self.scheduler
        }


@fewer
@given(any_program)
def test_entries_agree_with_the_scheduler(program):
    for legacy in (False, True):
        witness = Witness()
        played = play(program, legacy=legacy, listeners=[Recorder(witness.add), witness])
        assert "command-raised" not in [fault.code for fault in played.faults]
        assert witness.flags.keys() == {each.address for each in played.game.scheduler}


@fewer
@given(any_program)
def test_a_chrome_trace_has_slices_that_follow_on_without_overlapping(program):
    text = StringIO()
    trace = ChromeTrace(text.write)
    trace.finish(play(program, listeners=[Recorder(trace.add)]).game.ticks)
    events = json.loads(text.getvalue())["traceEvents"]
    slices = [event for event in events if event["ph"] == "X"]
    assert slices
    for track in {event["tid"] for event in slices}:
        for earlier, later in pairwise(event for event in slices if event["tid"] == track):
            # One branch can follow another on the same track, some time later.
            gap = later["ts"] - round(earlier["ts"] + earlier["dur"], 3)
            assert gap == 0 or (gap > 0 and later["cat"] == "start")
