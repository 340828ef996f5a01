"""A state machine that drives the scheduler's own API, with no language and no game.

A thread follows a plan, which is a list of steps. The host takes the same steps between ticks.
"""

from hypothesis import given, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from scheduler.core import Scheduler
from scheduler.family import has_offspring
from scheduler.thread import Thread
from scheduler.waits import FINISHED, NEXT_TICK, Condition, Join, JoinChildren, Proceed, Sleep
from tests.properties.model import threads as model

#: A step names a thread by how far back it stands among all that there have been.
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
    st.tuples(st.sampled_from(["poll", "block"])),
    st.tuples(st.just("join"), recent),
    st.tuples(st.just("gather"), st.booleans()),
    deeds.map(tuple),
)


def plans_with(others):
    start = st.tuples(st.sampled_from(["child", "child", "trigger"]), others, st.booleans())
    return st.lists(st.one_of(start, steps.map(tuple), sleeps), min_size=1, max_size=5)


plans = plans_with(plans_with(st.lists(st.one_of(sleeps, steps.map(tuple)), max_size=4)))


class Side:
    """What the two sides share. Each step is a method, which gives a wait or None."""

    def __init__(self):
        self.log, self.started, self.flag = [], 0, False

    def follow(self, plan):
        handle = self.started = self.started + 1

        def body():
            for name, *arguments in plan:
                self.log.append((handle, name))
                yield getattr(self, name)(*arguments)
            self.log.append((handle, "end"))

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


class Real(Side):
    def __init__(self):
        super().__init__()
        self.scheduler = Scheduler()

    def thread(self, plan):
        body = self.follow(plan)
        return Thread(lambda _: next(body, FINISHED) or Proceed())

    def live(self, back):
        return self.scheduler.threads.get(self.handle(back))

    def trigger(self, plan, blocking):
        self.scheduler.start(self.thread(plan), blocking=blocking)

    def child(self, plan, paused):
        self.scheduler.start_child(self.scheduler.current, self.thread(plan), paused=paused)

    def pause(self, back):
        if thread := self.live(back):
            self.scheduler.pause(thread)

    def resume(self, back):
        if thread := self.live(back):
            self.scheduler.resume(thread)

    def kill(self, back, descendants):
        self.scheduler.kill(self.handle(back), descendants=descendants)

    def move(self, back, other, after):
        if self.live(back) and self.live(other):
            self.scheduler.move(self.live(back), self.live(other), after=after)

    def block(self):
        self.scheduler.blocking.push(self.scheduler.current)

    def sleep(self, turns):
        return NEXT_TICK if turns == 1 else Sleep(turns)

    def poll(self):
        return Flagged(self)

    def join(self, back):
        return Join(self.live(back)) if self.live(back) else None

    def gather(self, descendants):
        if has_offspring(self.scheduler.current, descendants):
            return JoinChildren(descendants)

    def tick(self):
        self.scheduler.tick()

    def state(self):
        return [(each.handle, each.paused, each.held) for each in self.scheduler]


class Naive(Side):
    def __init__(self):
        super().__init__()
        self.threads = model.ThreadList()

    def live(self, back):
        return self.threads.live(self.handle(back))

    def trigger(self, plan, blocking):
        self.threads.add(model.Thread(self.follow(plan)), blocking)

    def child(self, plan, paused):
        self.threads.add(model.Thread(self.follow(plan), self.threads.current, paused))

    def pause(self, back, paused=True):
        if thread := self.live(back):
            thread.paused = paused

    def resume(self, back):
        self.pause(back, paused=False)

    def kill(self, back, descendants):
        self.threads.kill(self.handle(back), descendants)

    def move(self, back, other, after):
        self.threads.move(self.live(back), self.live(other), after)

    def block(self):
        self.threads.block(self.threads.current)

    def sleep(self, turns):
        return model.sleep(turns)

    def poll(self):
        return lambda: self.flag

    def join(self, back):
        return (thread := self.live(back)) and (lambda: not thread.alive)

    def gather(self, descendants):
        me = self.threads.current
        if self.threads.children(me, descendants):
            return lambda: not self.threads.children(me, descendants)

    def tick(self):
        self.threads.walk()

    def state(self):
        threads = self.threads
        return [(threads.handle(it), it.paused, threads.is_held(it)) for it in threads.order]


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
        return random.choice(["child", "child", "trigger"]), random_plan(random, depth - 1), flag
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
