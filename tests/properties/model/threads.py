"""Sections 2 to 5 of docs/ordering.md, the slow and obvious way: one list, all walked each tick.

A thread's body is a generator. It yields a wait, which is a function to be called once in each
turn until it gives something true, or None to let the threads that it has started run.
"""


class Thread:
    def __init__(self, body, parent=None, paused=False):
        self.body, self.parent, self.paused = body, parent, paused
        self.alive = True
        self.wait = None

    def descends_from(self, other):
        return self.parent is other or bool(self.parent and self.parent.descends_from(other))


def sleep(turns):
    countdown = iter(range(turns - 1, -1, -1))
    return lambda: next(countdown) == 0


class ThreadList:
    def __init__(self):
        self.order, self.stack = [], []
        #: Every thread there has been. A handle is a place in this, counting from 1.
        self.everyone = []
        self.current = None
        self.newborn, self.moves = [], []

    def handle(self, thread):
        return self.everyone.index(thread) + 1 if thread else 0

    def named(self, handle):
        return self.everyone[handle - 1] if 0 < handle <= len(self.everyone) else None

    def live(self, handle):
        return thread if (thread := self.named(handle)) in self.order else None

    def children(self, parent, descendants):
        if descendants:
            return [thread for thread in self.order if thread.descends_from(parent)]
        return [thread for thread in self.order if thread.parent is parent]

    def is_held(self, thread):
        return thread in self.stack[:-1]

    def may_run(self, thread):
        return thread.alive and not thread.paused and not self.is_held(thread)

    def add(self, thread, blocking=False):
        self.order.insert(self.order.index(thread.parent) if thread.parent else 0, thread)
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

    def kill(self, handle, descendants):
        """Give those that it has ended."""
        thread = self.named(handle)
        victims = [thread] if thread in self.order else []
        victims += self.children(thread, True) if thread and descendants else []
        for victim in victims:
            self.end(victim)
        return victims

    def move(self, thread, other, after):
        if self.current:
            self.moves.append((thread, other, after))
        elif thread in self.order and other in self.order and thread is not other:
            self.order.remove(thread)
            self.order.insert(self.order.index(other) + after, thread)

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
