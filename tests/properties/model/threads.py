"""Sections 2 to 5 of docs/ordering.md, the slow and obvious way: one list, all walked each tick.

A thread's body is a generator. It yields a wait, which is a function to be called once in each
turn until it gives something true, or None to let the threads that it has started run.
"""


class Thread:
    """A script, or one of its branches. Only a script has a handle, a parent and a paused flag."""

    def __init__(self, body, starter=None, paused=False, is_branch=False):
        self.body, self.starter, self.paused = body, starter, paused
        self.script = starter.script if is_branch else self
        self.parent = starter.script if starter and not is_branch else None
        self.alive = True
        self.wait = None

    @property
    def line(self):
        """Itself, the thread that started it, the one that started that, and so on."""
        return [self, *self.starter.line] if self.starter else [self]

    @property
    def with_callers(self):
        return [each for each in self.line if each.script is self.script]

    def descends_from(self, other):
        return self.parent is other or bool(self.parent and self.parent.descends_from(other))


def sleep(turns):
    countdown = iter(range(turns - 1, -1, -1))
    return lambda: next(countdown) == 0


class ThreadList:
    def __init__(self):
        self.order, self.stack = [], []
        #: Every script there has been. A handle is a place in this, counting from 1.
        self.everyone = []
        self.current = None
        self.newborn, self.moves = [], []

    def handle(self, thread):
        return self.everyone.index(thread.script) + 1 if thread else 0

    def named(self, handle):
        return self.everyone[handle - 1] if 0 < handle <= len(self.everyone) else None

    def live(self, handle):
        return thread if (thread := self.named(handle)) in self.order else None

    @property
    def scripts(self):
        return [thread for thread in self.order if thread.script is thread]

    def with_branches(self, *scripts):
        return [thread for thread in self.order if thread.script in scripts]

    def children(self, parent, descendants):
        if descendants:
            return [thread for thread in self.order if thread.descends_from(parent)]
        return [thread for thread in self.order if thread.parent is parent]

    def family(self, handle, descendants):
        """The live script with this handle, and its live descendants if they are wanted."""
        script = self.named(handle)
        members = [script] if script in self.order else []
        return members + (self.children(script, True) if script and descendants else [])

    def may_run(self, thread):
        return thread.alive and not thread.script.paused and thread.script not in self.stack[:-1]

    def add(self, thread, blocking=False):
        self.order.insert(self.order.index(thread.starter) if thread.starter else 0, thread)
        if thread.script is thread:
            self.everyone.append(thread)
        if blocking:
            self.block(thread)
        if self.current:
            self.newborn.append(thread)

    def block(self, thread):
        if thread not in self.stack:
            self.stack.append(thread)

    def end(self, thread):
        thread.alive = False
        self.order = [each for each in self.order if each.alive]
        self.stack = [each for each in self.stack if each.alive]

    def move(self, thread, other, after):
        if self.current:
            self.moves.append((thread, other, after))
        elif thread in self.order and other in self.order and thread is not other:
            moving = self.with_branches(thread)
            self.order = [each for each in self.order if each not in moving]
            place = self.order.index(other if after else self.with_branches(other)[0]) + after
            self.order[place:place] = moving

    def walk(self):
        # Whatever joins the list meanwhile does so behind the walk.
        for thread in list(self.order):
            if self.may_run(thread) and (thread.wait is None or thread.wait()):
                self.run(thread)
        self.current = None
        while self.moves:
            self.move(*self.moves.pop(0))

    def run(self, thread):
        thread.wait = None
        while self.may_run(thread) and thread.wait is None:
            self.current = thread
            try:
                thread.wait = next(thread.body)
            except StopIteration:
                self.end(thread)
            newborn, self.newborn = self.newborn, []
            for child in reversed(newborn):
                self.run(child)
