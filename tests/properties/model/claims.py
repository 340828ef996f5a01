"""Suspensions that belong to whoever made them."""

from collections import defaultdict


class Claims:
    def __init__(self, threads):
        self.threads = threads
        #: For each thing, the threads that have a claim on it. None stands for one that has ended.
        self.holders = defaultdict(set)
        #: Victims whose blocks have yet to run, and scripts that were blocking when they ended.
        self.lingering, self.ended_blocking = set(), set()

    def is_live(self, thread):
        return thread is not None and (thread.alive or thread in self.lingering)

    def is_blocking(self, thread):
        return thread in self.threads.stack or thread in self.ended_blocking

    def own(self, thing, thread):
        """The blocking scripts count as one."""
        return {
            holder
            for holder in self.holders[thing]
            if holder is thread or (self.is_blocking(holder) and self.is_blocking(thread))
        }

    def resume(self, thing, thread):
        holders = self.holders[thing]
        owners = [each for each in thread.line if self.own(thing, each)]
        nearest = next(filter(self.is_live, owners), None)
        if not owners:
            holders.clear()
        holders -= self.own(thing, nearest) | {each for each in holders if not self.is_live(each)}

    def settle(self, thread, is_dropped):
        """It has ended, and its blocks have run."""
        self.lingering.discard(thread)
        for holders in self.holders.values():
            if thread in holders and (thread.script is not thread or is_dropped):
                holders.remove(thread)
                holders |= set() if is_dropped else {thread.starter}
