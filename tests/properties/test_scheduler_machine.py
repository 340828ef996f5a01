"""A state machine that drives the scheduler's own API, with no language and no game.

A thread follows a plan, which is a list of steps. The host takes the same steps between ticks.
"""

import gc

from hypothesis import given, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from scheduler.branches import BranchState
from scheduler.core import Scheduler
from scheduler.family import has_offspring
from scheduler.joins import Join, JoinChildren
from scheduler.observer import Ending, Observer
from scheduler.thread import Thread
from scheduler.waits import FINISHED, NEXT_TICK, Condition, Proceed, Sleep
from tests.properties.model import threads as model

STARTS = ["child", "child", "trigger"]
#: A step names a script by how far back it stands among all that there have been.
recent = st.integers(0, 5)
deeds = st.one_of(
    st.tuples(st.sampled_from(["pause", "resume"]), recent),
    st.tuples(st.just("kill"), recent, st.booleans()),
    st.tuples(st.just("move"), recent, recent, st.booleans()),
    st.tuples(st.just("flip")),
)
sleeps = st.tuples(st.just("sleep"), st.sampled_from([1, 1, 2, 3, 6]))
steps = st.one_of(
    sleeps,
    st.tuples(st.sampled_from(["poll", "poll", "block", "fail"])),
    st.tuples(st.just("join"), recent),
    st.tuples(st.just("gather"), st.booleans()),
    deeds.map(tuple),
)


def plans_with(others):
    start = st.tuples(st.sampled_from(STARTS), others, st.booleans())
    return st.lists(st.one_of(start, steps.map(tuple), sleeps), min_size=1, max_size=5)


plans = plans_with(plans_with(st.lists(st.one_of(sleeps, steps.map(tuple)), max_size=4)))


class Side:
    """What the two sides share. Each step is a method, which gives a wait or None."""

    def __init__(self):
        self.log, self.started, self.flag = [], 0, False

    def follow(self, plan, is_script=True):
        self.started += is_script
        label = self.started, len(self.log)

        def body():
            for name, *arguments in plan:
                self.log.append((label, name))
                yield getattr(self, name)(*arguments)
            self.log.append((label, "end"))

        return body()

    def handle(self, back):
        return self.started - back

    def flip(self):
        self.flag = not self.flag


class Flagged(Condition):
    def __init__(self, side):
        self.side = side

    def poll(self):
        return 0 if self.side.flag else None

    def abandon(self):
        self.side.seen_on_abandoning.append(self.side.state())


class Real(Side):
    def __init__(self):
        super().__init__()
        self.scheduler = Scheduler()
        self.seen_on_abandoning = []

    def thread(self, plan, is_script=True):
        body = self.follow(plan, is_script)
        return Thread(lambda _: next(body, FINISHED) or Proceed())

    def live(self, back):
        return self.scheduler.scripts.get(self.handle(back))

    def trigger(self, plan, blocking):
        self.scheduler.start(self.thread(plan), blocking=blocking)

    def child(self, plan, paused):
        self.scheduler.start_child(self.scheduler.current, self.thread(plan), paused=paused)

    def branch(self, plan, races):
        thread = self.thread(plan, is_script=False)
        self.scheduler.start_branch(self.scheduler.current, thread, BranchState(1), races)

    def await_branches(self):
        return self.scheduler.await_branches(self.scheduler.current)

    def fail(self):
        raise RuntimeError

    def pause(self, back):
        if script := self.live(back):
            self.scheduler.pause(script)

    def resume(self, back):
        if script := self.live(back):
            self.scheduler.resume(script)

    def kill(self, back, descendants):
        self.seen_on_abandoning.clear()
        self.scheduler.kill(self.handle(back), descendants=descendants)
        # Not an assertion, which the scheduler would take for the running thread's fault.
        if any(seen != self.state() for seen in self.seen_on_abandoning):
            self.log.append("a wait was abandoned before the kill was complete")

    def move(self, back, other, after):
        if self.live(back) and self.live(other):
            self.scheduler.move(self.live(back).main, self.live(other).main, after=after)

    def block(self):
        self.scheduler.blocking.push(self.scheduler.current.script)

    def sleep(self, turns):
        return NEXT_TICK if turns == 1 else Sleep(turns)

    def poll(self):
        return Flagged(self)

    def join(self, back):
        return Join(self.live(back).main) if self.live(back) else None

    def gather(self, descendants):
        if has_offspring(self.scheduler.current.script, descendants):
            return JoinChildren(descendants)

    def tick(self):
        self.scheduler.tick()

    def state(self):
        return [(each.handle, each.paused, each.held) for each in self.scheduler]


class Naive(Side):
    def __init__(self):
        super().__init__()
        self.threads = model.ThreadList()

    @property
    def script(self):
        return self.threads.current

    def live(self, back):
        return self.threads.live(self.handle(back))

    def trigger(self, plan, blocking):
        self.threads.add(model.Thread(self.follow(plan)), blocking)

    def child(self, plan, paused):
        child = model.Thread(self.follow(plan), self.script, paused)
        self.threads.everyone.append(child)
        self.threads.order.insert(self.threads.order.index(self.script), child)
        self.threads.newborn.append(child)

    def fail(self):
        self.threads.end(self.script)

    def pause(self, back, paused=True):
        if thread := self.live(back):
            thread.paused = paused

    def resume(self, back):
        self.pause(back, paused=False)

    def kill(self, back, descendants):
        for victim in self.threads.family(self.handle(back), descendants):
            self.threads.end(victim)

    def move(self, back, other, after):
        self.threads.move(self.live(back), self.live(other), after)

    def block(self):
        self.threads.block(self.script)

    def sleep(self, turns):
        return model.sleep(turns)

    def poll(self):
        return lambda: self.flag

    def join(self, back):
        return (thread := self.live(back)) and (lambda: not thread.alive)

    def gather(self, descendants):
        me = self.script
        if self.threads.children(me, descendants):
            return lambda: not self.threads.children(me, descendants)

    def tick(self):
        self.threads.walk()

    def state(self):
        threads = self.threads
        return [(threads.handle(it), it.paused, it in threads.stack[:-1]) for it in threads.order]


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.real, self.naive = Real(), Naive()

    def both(self, name, *arguments):
        for side in (self.real, self.naive):
            getattr(side, name)(*arguments)

    @rule(plan=plans, blocking=st.booleans(), at_once=st.booleans())
    def start(self, plan, blocking, at_once):
        self.both("trigger", plan, blocking)
        self.tick(int(at_once))

    @rule(deed=deeds)
    def act(self, deed):
        self.both(*deed)

    @rule(count=st.integers(1, 4))
    def tick(self, count):
        for _ in range(count):
            self.both("tick")
            self.sides_agree()

    @invariant()
    def sides_agree(self):
        assert self.real.log == self.naive.log
        assert self.real.state() == self.naive.state()
        scheduler = self.real.scheduler
        threads = [thread for script in scheduler.scripts.values() for thread in script.threads]
        assert sorted(threads) == list(scheduler)
        assert len(threads) == scheduler.thread_count


TestMachine = Machine.TestCase
TestMachine.settings = settings(stateful_step_count=25)


def random_step(random, depth):
    """A step of any kind, or a deed if `depth` is None."""
    back, other, flag = random.randrange(6), random.randrange(6), random.random() < 0.5
    deeds = [("pause", back), ("resume", back), ("resume", other), ("kill", back, flag)]
    deeds += [("move", back, other, flag), ("flip",)]
    if depth is None:
        return random.choice(deeds)
    if depth and random.random() < 0.3:
        return random.choice(STARTS), random_plan(random, depth - 1), flag
    if random.random() < 0.02:
        return ("fail",)
    waits = [("sleep", turns) for turns in (1, 1, 1, 2, 2, 3)]
    return random.choice([*deeds, *waits, ("poll",), ("block",), ("join", back), ("gather", flag)])


def random_plan(random, depth):
    return [random_step(random, depth) for _ in range(random.randint(2, 7))]


@given(st.randoms(use_true_random=True))
def test_a_long_and_busy_run_equals_a_list(random):
    """Hypothesis's own plans shrink well, but are seldom long enough to keep many threads alive."""
    machine = Machine()
    for _ in range(8):
        plan, deed = random_plan(random, depth=2), random_step(random, depth=None)
        blocking = random.random() < 0.25
        note(f"{plan}, {blocking=}, then {deed}")
        machine.start(plan, blocking, at_once=True)
        machine.act(deed)
        machine.tick(2)


class Witness(Observer):
    def __init__(self, scheduler):
        self.scheduler, self.endings, self.cycles = scheduler, [], []
        scheduler.observe(self)

    def ended(self, thread, how):
        self.endings.append((thread.handle, how, list(self.scheduler.scripts)))

    def deadlocked(self, cycle):
        self.cycles.append([thread.handle for thread in cycle])


def watched(*plans):
    real = Real()
    witness = Witness(real.scheduler)
    for plan in plans:
        real.trigger(plan, blocking=False)
    real.tick()
    return real, witness


LONG, AWAIT = [("sleep", 9)], ("await_branches",)


def test_observers_hear_of_a_kill_only_when_every_victim_has_ended():
    real, witness = watched([("child", LONG, False), ("branch", LONG, False), AWAIT], LONG)
    real.scheduler.kill(1, descendants=True)
    assert witness.endings == [(handle, Ending.KILLED, [2]) for handle in (1, 1, 3)]


def test_a_stuck_branch_is_a_deadlock_unless_a_rival_can_end_it():
    for races, cycles in (False, [[1, 1, 2]]), (True, []):
        stuck = [("child", [("join", 1)], False), ("gather", False)]
        _, witness = watched([("branch", stuck, races), ("branch", LONG, races), AWAIT])
        assert witness.cycles == cycles


def test_ended_scripts_are_freed_without_the_cycle_collector():
    class Counted(Thread):
        def __del__(self):
            freed.append(self.handle)

    def step(thread):
        if thread.handle < 4 and not thread.result:
            scheduler.start_child(thread, Counted(step))
            return Proceed(1)
        return Sleep(2) if thread.handle == 4 and scheduler.agenda.now == 0 else FINISHED

    freed, scheduler = [], Scheduler()
    scheduler.start(Counted(step))
    gc.disable()
    try:
        for _ in range(3):
            scheduler.tick()
    finally:
        gc.enable()
    # The budget remembers whose turn it last metered, which was the first's.
    assert sorted(freed) == [2, 3, 4]
