"""The scheduler: starts and ends scripts, and gives each of their threads its turn."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop
from itertools import chain

from scheduler.agenda import Agenda
from scheduler.blocking import BlockingStack
from scheduler.branches import Branching, BranchState
from scheduler.family import Family, has_offspring, offspring
from scheduler.joins import BranchGroup, Dependency, Join, JoinChildren, find_cycle
from scheduler.limits import Budget, LimitError, Limits, OverrunError, Spent
from scheduler.observer import Ending, Observer
from scheduler.order import Order
from scheduler.thread import (
    COMPLETED,
    ENDED,
    NEVER,
    PAUSED,
    AlreadyEnded,
    CutShortError,
    RunningScript,
    Thread,
)
from scheduler.tidying import Armed, Tidying, Victims
from scheduler.waits import FINISHED, NEXT_TICK, READY, Condition, Proceed, Sleep, Wait

# Looking a member up in an enum is slow.
_FINISHED = Ending.FINISHED


class Scheduler:
    def __init__(self, limits: Limits | None = None) -> None:
        self.limits = limits or Limits()
        #: The thread that is running, or whose wait is being tested.
        self.current: Thread | None = None
        #: The live scripts, by handle.
        self.scripts: dict[int, RunningScript] = {}
        self.thread_count = 0
        #: Whether the last script uncovered in this tick was not in a wait.
        self.uncovered_ready = False

        self.order = Order()
        self.agenda = agenda = Agenda()
        self.family = Family(self.scripts)
        self.budget = Budget(self.limits, agenda.turn, lambda: self.thread_count)
        self.blocking = BlockingStack(agenda, self.limits, self.budget)
        self.branching = Branching()
        self.tidying = Tidying()
        #: While a script is ending others, or itself, that script.
        self.killer: RunningScript | None = None

        self.last_handle = 0
        self._nesting = 1
        #: Started in this turn, and to run as soon as the running thread stops.
        self.just_started: list[Thread] = []
        self.last_in_order: Thread | None = None
        self._moves: list[tuple[Thread, Thread, bool]] = []
        self._observers: list[Observer] = []
        self._turn_observers: list[Observer] = []
        # For `recover`: a thread that is half started, and those that are half ended.
        self._starting: Thread | None = None
        self._ending: dict[Thread, tuple[Ending, Wait | None]] = {}

    def observe(self, observer: Observer) -> None:
        if observer in self._observers:
            return
        self._observers.append(observer)
        if observer.watches_turns:
            self._turn_observers.append(observer)

    def stop_observing(self, observer: Observer) -> None:
        self._observers.remove(observer)
        if observer.watches_turns:
            self._turn_observers.remove(observer)

    # Looking at threads

    def __iter__(self) -> Iterator[Thread]:
        """The live threads, in list order."""
        return (thread for thread in self.order if thread.alive)

    def main_thread(self, handle: int) -> Thread | None:
        """That of the live script with this handle."""
        script = self.scripts.get(handle)
        return script.main if script else None

    def after(self, thread: Thread | None) -> Thread | None:
        """The main thread of the next script in the list, or of the first."""
        following = thread.next if thread else self.order.first
        while following is not None and (following.branch_of or not following.alive):
            following = following.next
        return following

    def lineage(self) -> Iterator[Thread]:
        """The thread for which the running one acts, the one that started it, and so on."""
        if self.current is None:
            return iter(())
        victims = self.tidying.scripts.get(self.current)
        owner = self.tidying.acting_for(self.current)
        return self.branching.lineage(owner, victims.starters if victims else {})

    def turns_left(self, thread: Thread) -> int:
        """In which of its coming turns a sleeping thread will wake."""
        return self.agenda.turns_left(thread)

    def due(self) -> Iterator[Thread]:
        """The threads that will get a turn even if no other thread does anything."""
        return self.agenda.booked()

    @property
    def has_sleeper(self) -> bool:
        """Whether a thread is plainly about to wake: a quick test that errs towards false."""
        soonest = self.agenda.upcoming[-1:]
        return bool(soonest) and soonest[0].wait is None and soonest[0].due != NEVER

    @property
    def interrupted(self) -> bool:
        """Whether the running thread must return `Proceed` before it does anything more."""
        return bool(self.just_started or (self.current and self.current.stopped))

    # Starting threads. One that starts during a turn runs as soon as its starter stops.

    def start(self, thread: Thread, *, blocking: bool = False, in_order: bool = False) -> None:
        """Start a script with no parent, at the front of the list (rules 2.2, 2.5 and 5.2).

        With `in_order`, it goes behind any others that were started so and have yet to run.
        """
        ahead = self.last_in_order if in_order and not blocking else None
        self._admit(thread, ahead if ahead and ahead.alive else None, stopped=0)
        self._give_handle(thread.script)
        if in_order and not blocking:
            self.last_in_order = thread
            if ahead in self.just_started:
                self.just_started.insert(0, self.just_started.pop())
        if blocking:
            self.blocking.push(thread.script)
        for observer in self._observers:
            observer.started(thread)
        self._starting = None

    def start_child(self, parent: Thread, child: Thread, *, paused: bool = False) -> None:
        """Start a script directly before the running thread `parent` (rules 2.4 and 3.5)."""
        self.budget.spend(self.limits.start_cost)
        self._admit(child, parent.previous, PAUSED if paused else 0)
        self._give_handle(child.script)
        self.family.add_child(parent.script, child.script)
        if parent.branch_of:
            self.branching.states[parent].note_started(child)
        for observer in self._observers:
            observer.started(child)
        self._starting = None

    def start_branch(self, caller: Thread, branch: Thread, state: BranchState, races: bool) -> bool:
        """Give the script of the running thread `caller` another thread, directly before it.

        Return false if it is not to begin. After the last, the caller must ask `await_branches`.
        """
        groups = self.branching.groups
        group = groups.get(caller) or BranchGroup(races)
        if group.winner or caller in self.tidying.running:
            return False
        self.budget.spend(self.limits.start_cost)
        # With its group, a branch is twice the work of a script.
        self.budget.charge(2 * self.limits.start_cost)
        self._admit(branch, caller.previous, caller.stopped)
        branch.become_branch(caller, state.number)
        groups[caller] = group
        caller.script.add(branch)
        group.live[branch], self.branching.states[branch] = None, state
        if caller.script is self.blocking.top:
            self.blocking.share_call_limit()
        for observer in self._observers:
            observer.started(branch)
        self._starting = None
        return True

    def await_branches(self, caller: Thread) -> Wait | int:
        """The wait for them; or if they have ended, the winner's number or 0."""
        if caller in self.tidying.running:
            # None was started, and this is a wait like any other to be refused.
            return Sleep(1)
        group = self.branching.groups.get(caller)
        if group and not group.live:
            return self.branching.groups.pop(caller).winner
        return group or 0

    def win(self, branch: Thread) -> None:
        """End its rivals now, although it has a little left to do."""
        self.branching.group_of(branch).winner = self.branching.states[branch].number
        self._end(self.branching.losers(branch), Ending.KILLED)

    def abandon_branches(self, caller: Thread) -> None:
        """End those that it has started, since the rest cannot be."""
        if group := self.branching.groups.get(caller):
            self._end(self.branching.with_all_they_started(group.live), Ending.KILLED)
            self.branching.groups.pop(caller, None)

    def begin_finally(self, thread: Thread) -> None:
        self.tidying.begin(thread)
        for observer in self._observers:
            observer.began_finally(thread)

    def _admit(self, thread: Thread, previous: Thread | None, stopped: int) -> None:
        limits = self.limits
        if self.thread_count >= limits.threads:
            raise LimitError(f"{limits.threads:,} scripts are already running")
        if self._nesting >= limits.nesting and self.current is not None and not stopped:
            # Only a runaway comes here again and again, as one that starts itself twice does.
            self.budget.charge(limits.start_cost * limits.nesting)
            raise LimitError(f"{limits.nesting} scripts have started one another without waiting")
        self._enlist(thread, previous, stopped)

    def _enlist(self, thread: Thread, previous: Thread | None, stopped: int) -> None:
        self._starting = thread
        thread.stopped = stopped
        self.thread_count += 1
        self.order.insert(thread, previous)
        if self.current is not None and not stopped:
            self.just_started.append(thread)
        else:
            self.agenda.book(thread, 1)

    def _give_handle(self, script: RunningScript) -> None:
        script.handle = self.last_handle = self.last_handle + 1
        self.scripts[script.handle] = script

    # Acting on scripts

    def pause(self, script: RunningScript) -> None:
        if not script.main.stopped & (ENDED | PAUSED):
            threads = script.threads
            for thread in threads:
                self.agenda.stop(thread, PAUSED)
            for thread in threads:
                for observer in self._observers:
                    observer.paused(thread)

    def resume(self, script: RunningScript) -> None:
        if script.alive and script.paused:
            threads = script.threads
            for thread in threads:
                self.agenda.unstop(thread, PAUSED)
            for thread in threads:
                for observer in self._observers:
                    observer.resumed(thread)

    def stays_blocking(self, thread: Thread) -> bool:
        """Whether its script is blocking, and will be for as long as its innermost call lasts."""
        return thread.script in self.blocking and (
            thread in self.branching.blockers or not self._blocks_by_branch(thread.script)
        )

    def _blocks_by_branch(self, script: RunningScript) -> bool:
        blockers = self.branching.blockers
        return bool(blockers) and any(thread in blockers for thread in script.threads)

    def block(self, thread: Thread) -> None:
        """Keep its script blocking until the running thread's innermost call ends (rule 5.3)."""
        thread.blocking_call = thread.depth - 1
        if thread.branch_of:
            self.branching.blockers[thread] = None
        self.blocking.push(thread.script)

    def unblock(self, thread: Thread) -> None:
        """That call has ended, and the thread goes on (rule 5.4)."""
        thread.blocking_call = 0
        self.branching.blockers.pop(thread, None)
        if thread.script not in self.blocking or self._blocks_by_branch(thread.script):
            return
        for each in thread.script.threads:
            each.set_calls_beneath(0)
        if uncovered := self.blocking.remove(thread.script):
            self._note_uncovered(uncovered)

    def kill(self, *handles: int, descendants: bool = False, by_host: bool = False) -> None:
        """End scripts. The running one does it, unless it is `by_host`."""
        victims: list[Thread] = []
        for handle in handles:
            for script in self.named(handle, descendants):
                victims += script.threads
        outer = self.killer
        self.killer = self.current.script if self.current and not by_host else None
        try:
            self._end(victims, Ending.KILLED)
        finally:
            self.killer = outer

    def named(self, handle: int, descendants: bool) -> list[RunningScript]:
        """A script and perhaps its descendants, even if it has ended (rule 3.7), as may they."""
        script = self.scripts.get(handle) or self.family.ancestors.get(handle)
        if script is None:
            return []
        return [script, *offspring(script, True)] if descendants else [script]

    def clear(self) -> None:
        """End every script, and run no `finally`."""
        self.tidying = Tidying()
        mains = [thread for thread in self if thread is thread.script.main]
        self._end(_with_their_scripts(reversed(mains)), Ending.CLEARED)

    def move(self, thread: Thread, other: Thread, *, after: bool) -> None:
        """Put one's script before or after the other's, once this tick's walk is over."""
        self._moves.append((thread, other, after))
        if self.agenda.cursor is None:
            self._apply_moves()

    # The walk

    def tick(self) -> None:
        """Give each thread that is due its turn, in list order."""
        agenda = self.agenda
        if self.tidying.newest:
            self._put_first(self.tidying.newest)
        due = agenda.advance()
        now, woken, upcoming = agenda.now, agenda.woken, agenda.upcoming
        next_tick, started, watched = now + 1, self.just_started, self._turn_observers
        self.uncovered_ready, self.last_in_order = False, None
        for thread in due:
            if woken:
                self._run_woken(before=thread)
            if thread.due != now:
                continue
            if thread.wait is not None:
                self._visit(thread)
                continue
            # The rest is _visit cut down for the commonest turn, from one sleep to the next.
            agenda.cursor = self.current = thread
            if watched:
                for observer in watched:
                    observer.turn_began(thread)
            step = thread.step
            wait: Wait | Exception
            try:
                if (wait := step(thread)) is NEXT_TICK:
                    thread.due = next_tick
                    upcoming.append(thread)
                    if not watched:
                        continue
            except Exception as error:
                wait = error
            if wait is NEXT_TICK:
                for observer in watched:
                    observer.waiting(thread, NEXT_TICK)
                continue
            thread.due = NEVER
            if wait.__class__ is Sleep and not (thread.stopped or started):
                for observer in watched:
                    observer.waiting(thread, wait)
                agenda.book(thread, wait.turns)
            else:
                self._complete_turn(thread, wait)
        if woken:
            self._run_woken(before=None)
        agenda.cursor = self.current = None
        if self._moves:
            self._apply_moves()

    def _run_woken(self, before: Thread | None) -> None:
        woken, now = self.agenda.woken, self.agenda.now
        while woken and (before is None or (before.due == now and woken[0] < before)):
            thread = heappop(woken)
            self.agenda.queued.remove(thread)
            if thread.due == now:
                self._visit(thread)
            elif not thread.alive:
                self.order.remove(thread)

    def _visit(self, thread: Thread) -> None:
        self.agenda.cursor = self.current = thread
        thread.due = NEVER
        if isinstance(wait := thread.wait, Condition):
            try:
                result = self._poll(thread, wait) if self._turn_observers else wait.poll()
            except Exception as error:
                self._complete_turn(thread, error)
                return
            if self.just_started or thread.stopped:
                self._complete_turn(thread, wait if result is None else Proceed(result))
                return
            if result is None:
                self.agenda.book(thread, 1)
                return
            thread.result = result
        elif isinstance(wait, JoinChildren) and has_offspring(thread.script, wait.descendants):
            return
        outcome = self._step(thread, first=True)
        if isinstance(outcome, Sleep) and not (thread.stopped or self.just_started):
            self.last_in_order = None
            self._begin_wait(thread, outcome)
            self.agenda.cursor = None
        else:
            self._complete_turn(thread, outcome)

    def _poll(self, thread: Thread, wait: Condition) -> int | None:
        for observer in self._turn_observers:
            observer.polling(thread)
        try:
            return wait.poll()
        finally:
            for observer in self._turn_observers:
                observer.polling(None)

    def _step(self, thread: Thread, first: bool) -> Wait | Exception:
        self.current = thread
        thread.wait = None
        if first:
            for observer in self._turn_observers:
                observer.turn_began(thread)
        try:
            outcome = thread.step(thread)
        except Exception as error:
            return error
        return self._in_finally(thread, outcome) if thread in self.tidying.running else outcome

    def _in_finally(self, thread: Thread, outcome: Wait) -> Wait:
        """A block begins with `Proceed`, so that each of its stops comes this way."""
        if outcome is FINISHED:
            self.tidying.end(thread)
            if not (rest := self.tidying.armed.get(thread)):
                return FINISHED
            self.unblock(thread)
            assert rest[-1].call is not None
            rest[-1].call.take_over(thread)
        elif isinstance(outcome, Proceed):
            return outcome
        else:
            for observer in self._observers:
                observer.wait_skipped(thread)
            if isinstance(outcome, Condition):
                outcome.abandon()
        return Proceed()

    def _complete_turn(self, owner: Thread, outcome: Wait | Exception) -> None:
        """Carry a turn on from its first stop, through the threads that it starts, to its end."""
        # The threads that have yet to go on, innermost last, with how deep each is nested and
        # whether it has yet to begin. This is a loop so that nesting costs no Python stack.
        nest: list[tuple[Thread, int, bool]] = []
        # Where in that each tidying script's own budget begins, and what had been spent before.
        budgets: list[tuple[int, Spent]] = []
        thread = owner
        while True:
            if isinstance(outcome, Exception) and not isinstance(outcome, AlreadyEnded):
                sharing = nest[budgets[-1][0] :] if budgets else nest
                self._fail(thread, outcome, [member for member, _, _ in sharing])
            if not thread.alive:
                thread.release()
            elif isinstance(outcome, Proceed):
                thread.wait, thread.result = READY, outcome.result
                nest.append((thread, self._nesting, False))
            elif isinstance(outcome, Wait):
                self._begin_wait(thread, outcome)
            nest += [(child, self._nesting + 1, True) for child in self.just_started]
            self.just_started.clear()
            self.last_in_order = None
            while nest and nest[-1][0].stopped:
                self.agenda.book(nest.pop()[0], 1)
            while budgets and budgets[-1][0] >= len(nest):
                self.budget.take_back(budgets.pop()[1])
            if tidier := self.tidying.newest:
                self._put_first(tidier)
                nest = [each for each in nest if each[0] is not tidier]
                budgets.append((len(nest), self.budget.set_aside()))
                nest.append((tidier, self._nesting, True))
            if not nest:
                break
            thread, self._nesting, first = nest.pop()
            outcome = self._step(thread, first)
        self._nesting = 1
        if not owner.alive and owner not in self.agenda.queued:
            self.order.remove(owner)
        self.agenda.cursor = None

    def _begin_wait(self, thread: Thread, wait: Wait) -> None:
        if wait is FINISHED:
            if thread.branch_of:
                self._finish_branch(thread, thread.branch_of)
            else:
                self._end((thread,), _FINISHED)
            thread.release()
            return
        thread.result = 0
        for observer in self._turn_observers:
            observer.waiting(thread, wait)
        if isinstance(wait, Sleep):
            self.agenda.book(thread, wait.turns)
            return
        thread.wait = wait
        if isinstance(wait, Join) and wait.target.script.alive:
            wait.target.script.own_relations().joiners[thread] = None
            self._check_for_deadlock(thread)
        elif _has_others_to_await(thread, wait):
            self._check_for_deadlock(thread)
        else:
            self.agenda.book(thread, 1)

    def _finish_branch(self, branch: Thread, caller: Thread) -> None:
        branching, losers = self.branching, []
        group, state = branching.groups[caller], branching.states[branch]
        if group.races and not group.winner:
            group.winner, losers = state.number, branching.losers(branch)
        if caller.branch_of:
            branching.states[caller].note_started(*state.started)
        self._end((branch,), _FINISHED)
        if losers:
            self._end(losers, Ending.KILLED)
        if caller.wait is group and not group.live:
            del branching.groups[caller]
            caller.wait, caller.result = READY, group.winner
            self.agenda.book(caller, 1)

    def _apply_moves(self) -> None:
        for thread, other, after in self._moves:
            if thread.alive and other.alive and thread is not other:
                # A branch must stay before its caller, to wake it in the tick in which it ends.
                for each in (moved := sorted(thread.script.threads)):
                    self.order.remove(each)
                previous = other if after else min(other.script.threads).previous
                for each in moved:
                    self.order.insert(each, previous)
                    previous = each
        self._moves.clear()
        self.agenda.shuffled = True

    # Ending scripts and threads

    def report(self, thread: Thread, error: Exception) -> None:
        for observer in self._observers:
            observer.failed(thread, error)

    def _fail(self, thread: Thread, error: Exception, nest: list[Thread]) -> None:
        self.report(thread, error)
        at_fault = [thread, *reversed(nest)] if isinstance(error, OverrunError) else [thread]
        for each in at_fault:
            each.script.own_relations().failure = error
        self._end(_with_their_scripts(at_fault), Ending.FAILED)

    def _end(self, threads: Sequence[Thread], how: Ending) -> None:
        """End threads, among which a script's main one must come after all its others.

        Every one has ended before any observer hears of it, and the scheduler's books are in order
        before their waits and coroutines are closed. Both can run any code, even another kill.
        """
        aftermath = None if how is _FINISHED else self._take_blocks(threads, how)
        ended = []
        for thread in threads:
            if not thread.stopped & ENDED:
                self._ending[thread] = how, thread.wait
                ended.append(thread)
                self._mark_ended(thread, how)
        uncovered = None
        for thread in ended:
            for observer in self._observers:
                observer.ended(thread, how)
            script = thread.script
            if thread is script.main:
                if script in self.blocking and (top := self.blocking.remove(script)):
                    uncovered = top
                self._wake_dependants(script)
            elif thread in self.branching.blockers:
                del self.branching.blockers[thread]
                if script.alive:
                    self.unblock(thread)
        if uncovered:
            self._note_uncovered(uncovered)
        if aftermath:
            self._tidy_up(*aftermath)
        elif self.tidying.scripts and threads[0] in self.tidying.scripts:
            self._tidy_up([], self.tidying.scripts.pop(threads[0]))
        for thread in ended:
            self._close(thread)

    def _take_blocks(self, threads: Sequence[Thread], how: Ending) -> tuple[list[Armed], Victims]:
        live = [thread for thread in threads if thread.alive and how is not Ending.CLEARED]
        killer = self.killer if self.killer and self.killer.main in live else None
        victims = Victims(
            {thread: thread.script is not killer for thread in live},
            {it: None for it in live if not it.branch_of and it.script in self.blocking},
        )
        return self.tidying.take_from(live, victims, self.branching), victims

    def _tidy_up(self, blocks: list[Armed], victims: Victims) -> None:
        """Start a script that runs the blocks, whatever the limits."""
        tidying = self.tidying
        if not blocks:
            for observer in self._observers if victims.stopped else ():
                observer.tidied(victims)
        elif tidying.newest:
            tidying.armed[tidying.newest][:0] = blocks[::-1]
            tidying.scripts[tidying.newest].add(victims)
        else:
            assert blocks[0].call is not None
            thread = blocks[0].call.new_thread()
            self._enlist(thread, None, stopped=0)
            self._give_handle(thread.script)
            tidying.armed[thread], tidying.scripts[thread] = blocks[::-1], victims
            tidying.newest = thread
            for observer in self._observers:
                observer.started(thread)
            self._starting = None

    def _put_first(self, tidier: Thread) -> None:
        """Whatever has been started since the kill must find it tidied up."""
        self.tidying.newest, self.agenda.shuffled = None, True
        self.order.remove(tidier)
        self.order.insert(tidier, None)

    def _close(self, thread: Thread) -> None:
        _, wait = self._ending.pop(thread)
        if isinstance(wait, Condition):
            wait.abandon()
        if thread is not self.current:
            thread.release()

    def _note_uncovered(self, script: RunningScript) -> None:
        self.uncovered_ready = script.main.wait is READY
        for thread in script.threads:
            if isinstance(thread.wait, Dependency):
                self._check_for_deadlock(thread)

    def _mark_ended(self, thread: Thread, how: Ending) -> None:
        agenda, script = self.agenda, thread.script
        agenda.stop(thread, ENDED | COMPLETED if how is _FINISHED else ENDED)
        self.thread_count -= 1
        if thread is script.main:
            del self.scripts[script.handle]
        else:
            script.remove(thread)
            self.branching.forget(thread)
        if self.branching.groups:
            self.branching.groups.pop(thread, None)
        # The walk still compares these two by label, so it takes them out of the list itself.
        if thread is not agenda.cursor and thread not in agenda.queued:
            self.order.remove(thread)
        if isinstance(thread.wait, Join):
            thread.wait.target.script.own_relations().joiners.pop(thread, None)
        thread.wait = None

    def _wake_dependants(self, ended: RunningScript) -> None:
        if ended.relations:
            for thread in ended.relations.joiners:
                thread.wait = READY
                self.agenda.book(thread, 1)
            ended.relations.joiners.clear()
        if ancestor := self.family.note_end(ended):
            threads = ancestor.threads
            for thread in threads:
                wait = thread.wait
                if isinstance(wait, JoinChildren) and not has_offspring(ancestor, wait.descendants):
                    # Another of its threads could start a child first, so its turn must test again.
                    thread.wait = wait if len(threads) > 1 else READY
                    self.agenda.book(thread, 1)

    def _check_for_deadlock(self, thread: Thread) -> None:
        cycle = find_cycle(thread, self.blocking)
        waits = [member.wait for member in cycle if isinstance(member.wait, Dependency)]
        if all(wait.reported for wait in waits):
            return
        for wait in waits:
            wait.reported = True
        for observer in self._observers:
            observer.deadlocked(cycle)

    # Making the books afresh

    def recover(self) -> None:
        """Make good a tick that was cut short at any point, by the exception being handled.

        The script that was running fails. Threads that missed a turn have it in the next tick.
        """
        now, running, ending = self.agenda.now, self.current, self._ending
        self.current = self.agenda.cursor = None
        self._nesting, self.last_in_order = 1, None
        self.just_started.clear()
        if self._starting:
            ending[self._starting], self._starting = (Ending.FAILED, None), None
        for thread, (how, _) in ending.items():
            thread.stopped |= ENDED | COMPLETED * (how is _FINISHED)
            thread.wait = None
            thread.script.remove(thread)
            self.branching.forget(thread)
            self.branching.groups.pop(thread, None)
        # One that was being moved is in its script, but not in the list.
        everyone = dict.fromkeys(chain(self.order, *(it.threads for it in self.scripts.values())))
        live = [thread for thread in everyone if thread.alive]
        is_between_turns = running is None or running.due > now or running.turns_left
        for thread in everyone:
            thread.previous = thread.next = None
            thread.turns_left = thread.turns_left if thread.due == NEVER else thread.due - now
        self.rebuild(live, [script for script in self.blocking if script.alive][::-1])
        self._apply_moves()
        for thread, (how, _) in list(ending.items()):
            for observer in self._observers:
                observer.ended(thread, how)
        for observer in self._observers:
            observer.recovered()
        for thread in list(ending):
            self._close(thread)
        if running and not running.alive:
            running.release()
        elif running and not (is_between_turns or isinstance(running.wait, Dependency)):
            _, cause, traceback = sys.exc_info()
            self._fail(running, CutShortError(type(cause).__name__).with_traceback(traceback), [])

    def rebuild(self, threads: Sequence[Thread], blocking: Sequence[RunningScript]) -> None:
        """Go by only each thread's own wait, `turns_left` and paused flag, and its script's parent.

        `threads` are all the live ones in list order, and `blocking` is from the bottom up.
        """
        self.order.first = previous = None
        self.agenda.clear()
        self.scripts.clear()
        self.thread_count = len(threads)
        for thread in threads:
            self.scripts[thread.handle] = script = thread.script
            thread.stopped, thread.due = script.main.stopped & PAUSED, NEVER
            self.order.insert(thread, previous)
            previous = thread
            if script.relations:
                script.relations.joiners.clear()
        self.family.rebuild()
        for thread in threads:
            turns, thread.turns_left, wait = thread.turns_left, 0, thread.wait
            if isinstance(wait, Join) and wait.target.script.alive:
                wait.target.script.own_relations().joiners[thread] = None
            elif not _has_others_to_await(thread, wait):
                self.agenda.book(thread, max(turns, 1))
        self.blocking.clear()
        for script in blocking:
            self.blocking.push(script)


def _has_others_to_await(thread: Thread, wait: Wait | None) -> bool:
    if isinstance(wait, BranchGroup):
        return bool(wait.live)
    return isinstance(wait, JoinChildren) and has_offspring(thread.script, wait.descendants)


def _with_their_scripts(threads: Iterable[Thread]) -> list[Thread]:
    return [each for thread in threads for each in thread.script.threads]
