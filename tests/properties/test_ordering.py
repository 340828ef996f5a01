"""What an author can count on about who runs when, read from a log of generated games."""

from collections import Counter
from itertools import combinations, pairwise
from typing import NamedTuple

from hypothesis import example, given, settings
from hypothesis import strategies as st

from compat.core.state import Listener
from scheduler.joins import Join, JoinChildren
from scheduler.observer import Ending
from tests.properties.programs import play, programs
from tests.properties.tree import Assign, Call, NewScript, Program, Script


class Entry(NamedTuple):
    tick: int
    what: str
    handle: int
    detail: object = None


class Log(Listener):
    watches_turns = True

    def __init__(self, program):
        self.entries, self.parents, self.born = [], {}, {}
        play(program, listeners=[self])

    def attached(self, core):
        self.game = core

    def add(self, what, thread, detail=None):
        self.entries.append(Entry(self.game.ticks, what, thread.handle, detail))

    def started(self, thread):
        parent = thread.script.parent
        self.parents[thread.handle] = parent and parent.handle
        self.born[thread.handle] = self.game.ticks
        how = "child" if parent else "command" if self.game.scheduler.current else "queue"
        self.add("pause" if thread.paused else "start", thread, how)

    def turn_began(self, thread):
        self.add("turn", thread)

    def traced(self, text):
        self.add("trace", self.game.thread)

    def waiting(self, thread, wait):
        self.add("wait", thread, wait)

    def paused(self, thread):
        self.add("pause", thread)

    def resumed(self, thread):
        self.add("resume", thread)

    def ended(self, thread, how):
        self.add("end", thread, how)

    def of(self, what):
        return [entry for entry in self.entries if entry.what == what]

    def pairs_of_turns(self):
        """Each two turns of one tick, the earlier first."""
        for tick in sorted({entry.tick for entry in self.entries}):
            handles = [entry.handle for entry in self.of("turn") if entry.tick == tick]
            yield from ((tick, *pair) for pair in combinations(handles, 2))


# test_against_models.py would catch these too, though it could not say which rule was broken.
briefly = settings(max_examples=settings().max_examples // 2)
unreordered = programs(introspection=False, wants=False)

WAIT, SAY = Call("wait", (1,)), Call("say", (0, 0))
ELDER = NewScript((WAIT, Call("wait for script", ("h0",)), SAY))
YOUNGER = NewScript((WAIT, Call("kill script", ("h0", 0)), SAY))
#: Seldom generated: a script kills itself, and so wakes a sibling that has just had its turn.
SIBLINGS = Program((Script("main", (ELDER, Assign("h0", ":=", YOUNGER))),))


@briefly
@given(programs())
@example(SIBLINGS)
def test_nobody_has_two_turns_in_a_tick(program):
    assert max(Counter(Log(program).of("turn")).values(), default=1) == 1


@briefly
@given(programs(introspection=False))
def test_queued_triggers_run_before_current_threads_the_last_raised_first(program):
    log = Log(program)
    queued = {entry.handle for entry in log.of("start") if entry.detail == "queue"}
    for tick, earlier, later in log.pairs_of_turns():
        if later in queued and log.born[later] == tick:
            assert earlier > later


@briefly
@given(unreordered)
@example(SIBLINGS)
def test_a_child_runs_at_once_and_then_before_its_parent_and_younger_siblings(program):
    log = Log(program)
    for entry, following in pairwise(log.entries):
        if (entry.what, entry.detail) == ("start", "child"):
            assert (following.what, following.handle) == ("turn", entry.handle)
    for tick, earlier, later in log.pairs_of_turns():
        if log.parents[later] and log.born[later] < tick:
            assert log.parents[later] != earlier
            assert log.parents[later] != log.parents[earlier] or earlier < later


@briefly
@given(programs(wants=False))
@example(SIBLINGS)
def test_a_killed_or_paused_thread_runs_nothing(program):
    paused, ended = set(), set()
    for _, what, handle, _ in Log(program).entries:
        if what in ("turn", "trace"):
            assert handle not in paused | ended
        elif what == "resume":
            paused.remove(handle)
        elif what in ("pause", "end"):
            (paused if what == "pause" else ended).add(handle)


@briefly
@given(programs(introspection=False, wants=False, triggers=False, blocking="none"))
def test_a_parent_wakes_in_the_tick_that_its_child_ends(program):
    log, waits, alive = Log(program), {}, set()
    for tick, what, handle, detail in log.entries:
        if what in ("wait", "turn"):
            waits[handle] = detail
        (alive.discard if what == "end" else alive.add)(handle)
        if detail is not Ending.FINISHED or (parent := log.parents[handle]) not in alive:
            continue
        wait, children = waits[parent], {each for each in alive if log.parents[each] == parent}
        for_it = isinstance(wait, Join) and wait.target.handle == handle
        for_all = isinstance(wait, JoinChildren) and not wait.descendants and not children
        meddled = any(each.handle == parent and each.tick <= tick for each in log.of("pause"))
        if (for_it or for_all) and not meddled:
            assert {(tick, "turn", parent, None), (tick, "end", parent, Ending.KILLED)} & {
                *log.entries
            }


@briefly
@given(st.data(), st.permutations(["sleeper", "pauser", "resumer"]))
def test_pausing_moves_a_wake_up_by_exactly_the_turns_lost(data, order):
    length = data.draw(st.integers(2, 12), label="length")
    paused_in = data.draw(st.integers(1, length - 1), label="paused in")
    resumed_in = data.draw(st.integers(paused_in + 1, 20), label="resumed in")
    bodies = {
        "sleeper": (length, Call("say", (0, 0))),
        "pauser": (paused_in, Call("pause script", ("h0",))),
        "resumer": (resumed_in, Call("resume script", ("h0",))),
    }
    starts = []
    for name in order:
        ticks, deed = bodies[name]
        child = NewScript((Call("wait", (ticks,)), deed))
        starts.append(Assign("h0" if name == "sleeper" else "h1", ":=", child))
    # It loses the turn of the tick itself only to a script that stands before it.
    first_lost = paused_in + (order.index("pauser") > order.index("sleeper"))
    first_regained = resumed_in + (order.index("resumer") > order.index("sleeper"))
    [(woke_in, _)] = play(Program((Script("main", tuple(starts)),))).timed
    assert woke_in == length + first_regained - first_lost
