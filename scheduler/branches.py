"""Branches: the threads of one `together` or `first of`, and what was started in each."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from scheduler.family import offspring
from scheduler.joins import BranchGroup
from scheduler.thread import Thread

_FEW = 16


@dataclass(slots=True, eq=False, repr=False)
class BranchState:
    """What is known of a branch while it lives."""

    #: Its place among the statements, from 1.
    number: int
    #: Whether it is known never to end by itself.
    endless: bool = False
    #: The main threads of the scripts that were started in it, or in its own finished branches.
    started: dict[Thread, None] = field(default_factory=dict)
    sweep_at: int = _FEW

    def note_started(self, *threads: Thread) -> None:
        self.started.update(dict.fromkeys(threads))
        if len(self.started) > self.sweep_at:
            # A script loses its parent once it and all its descendants have ended.
            self.started = {it: None for it in self.started if it.script.parent}
            self.sweep_at = _FEW + 2 * len(self.started)


@dataclass(slots=True, eq=False, repr=False)
class Branching:
    """Every live branch."""

    #: By the thread that starts them, until it has their outcome.
    groups: dict[Thread, BranchGroup] = field(default_factory=dict)
    states: dict[Thread, BranchState] = field(default_factory=dict)
    #: Those that have made their script blocking. It stays so while any of its own is here.
    blockers: dict[Thread, None] = field(default_factory=dict)

    def group_of(self, branch: Thread) -> BranchGroup:
        assert branch.branch_of is not None
        return self.groups[branch.branch_of]

    def forget(self, branch: Thread) -> None:
        if branch.branch_of and (group := self.groups.get(branch.branch_of)):
            group.live.pop(branch, None)
        self.states.pop(branch, None)

    def within(self, thread: Thread) -> list[Thread]:
        """A thread's branches at every depth, the innermost first, and then itself."""
        found = [thread]
        for each in found:
            found += reversed(self.groups[each].live) if each in self.groups else ()
        return found[::-1]

    def losers(self, winner: Thread) -> list[Thread]:
        others = (it for it in self.group_of(winner).live if it is not winner)
        return self.with_all_they_started(others)

    def with_all_they_started(self, branches: Iterable[Thread]) -> list[Thread]:
        """Their own branches, and every script that was started in any, with its descendants."""
        threads = [thread for branch in branches for thread in self.within(branch)]
        for script in [it.script for thread in threads for it in self.states[thread].started]:
            for member in (script, *offspring(script, descendants=True)):
                threads += member.threads
        return threads

    def starter(self, thread: Thread) -> Thread | None:
        """A branch's caller; or the thread in which a script was started, as far as that lives."""
        if thread.branch_of or not (parent := thread.script.parent):
            return thread.branch_of
        states = self.states
        branches = (it for it in parent.threads if it in states and thread in states[it].started)
        return next(branches, parent.main)

    def lineage(self, thread: Thread | None, starters: Mapping[Thread, Thread]) -> Iterator[Thread]:
        """A thread, its starter, and so on. `starters` has any that are otherwise forgotten."""
        while thread is not None:
            yield thread
            thread = starters.get(thread) or self.starter(thread)


def callers(thread: Thread | None) -> Iterator[Thread]:
    """A thread, the one whose branch it is, and so on up to its script's main thread."""
    while thread is not None:
        yield thread
        thread = thread.branch_of
