"""Multitasking mode: a list of threads, each with its own wants, and boxes that take turns."""

from dataclasses import dataclass

from tests.properties.model.threads import Thread, ThreadList
from tests.properties.model.world import BATTLE, BOX, DOOR, LOAD, TELEPORT, USE_NPC, World
from tests.properties.tree import Call

#: The owner of the wants that blocking threads share.
BLOCKERS = "the blocking threads"


@dataclass(eq=False)
class Want:
    kind: int
    subject: int
    owner: object
    #: The thread that made it, and the one whose it is: a branch leaves its own to its caller.
    maker: Thread
    asker: Thread
    map: int
    won: bool = False


class Script(Thread):
    def __init__(self, make_body, starter=None, *, paused=False, is_branch=False, raised=None):
        self.calls, self.raised = [], raised
        super().__init__(make_body(self.calls), starter, paused, is_branch)
        self.reading = False

    @property
    def innermost_call(self):
        return self.calls[-1].name if self.calls else self.raised.script


class Multitasking(World):
    def __init__(self, program):
        super().__init__(program)
        self.threads = ThreadList()
        self.evaluator.after_each_call = self.call_ended
        self.drop_scripts()

    def drop_scripts(self):
        for thread in self.threads.order:
            self.threads.end(thread)
        #: Each of these two is oldest first.
        self.wants, self.queued_boxes = [], []
        self.floor = self.floor_taken_in = None
        self.flags = set()

    def suspend(self, thing):
        self.flags.add(thing)

    def resume(self, thing):
        self.flags.discard(thing)

    def is_suspended(self, thing):
        return thing in self.flags

    def calls_in_progress(self):
        return self.threads.current.calls

    # Starting threads

    def top_waits_for(self, wait):
        return any(top.wait == wait for top in self.threads.stack[-1:])

    def is_blocking(self, script):
        return self.evaluator.scripts[script].body[0] == Call("blocking script")

    def would_bury_caller(self, script):
        return self.is_blocking(script) and self.threads.current in self.threads.stack

    def join(self, raised):
        blocking = self.is_blocking(raised.script)
        if raised.checked and not self.bit(10) and self.is_double(raised, blocking):
            return

        def body(calls):
            return self.evaluator.call(raised.script, raised.arguments, calls)

        self.threads.add(Script(body, raised=raised), blocking)

    def is_double(self, raised, blocking):
        if blocking:
            return any(top.innermost_call == raised.script for top in self.threads.stack[-1:])
        causes = [each.raised._replace(checked=True) for each in self.threads.order if each.raised]
        return raised in causes

    def allows_threads(self):
        return True

    def start(self, make_body, paused):
        child = Script(make_body, self.threads.current, paused=paused)
        self.threads.add(child)
        yield None
        return self.threads.handle(child)

    def run_scripts(self):
        self.threads.walk()

    # Wants

    def new_want(self, kind, subject):
        me = self.threads.current
        return Want(kind, subject, BLOCKERS if me in self.threads.stack else me, me, me, self.map)

    def wants_of(self, owner, *kinds):
        mine = [want for want in self.wants if want.owner == owner]
        return [want for want in mine if want.kind in kinds] if kinds else mine

    def vacate_slot(self, want):
        self.wants = [
            each for each in self.wants if each not in self.wants_of(want.owner, want.kind)
        ]

    def is_barred(self, want):
        if not self.floor or want.kind not in (BOX, USE_NPC):
            return False
        holders, owners = self.sides(self.floor), self.sides(want.owner)
        return holders[0] not in owners and owners[0] not in holders

    def sides(self, owner):
        return [BLOCKERS] if owner == BLOCKERS else [*map(self.side, owner.with_callers)]

    def side(self, owner):
        return BLOCKERS if owner in self.threads.stack else owner

    def ask(self, kind, subject):
        want = self.new_want(kind, subject)
        if self.bit(110) and kind != LOAD and want.owner != BLOCKERS and not self.is_barred(want):
            self.serve(want)
            return want.won
        self.vacate_slot(want)
        self.wants.append(want)
        if kind == TELEPORT and want.owner == BLOCKERS:
            self.move_to(subject)
            self.command_ended()
        yield lambda: want not in self.wants
        return kind == BATTLE and self.won if want.owner == BLOCKERS else want.won

    def serve(self, want):
        if self.is_barred(want):
            self.queued_boxes.append(want)
            return
        opened = self.boxes_opened
        has_moved = want.kind == TELEPORT and want.owner == BLOCKERS
        self.carry_out(want.kind, self.map if has_moved else want.subject)
        want.won = want.kind == BATTLE and self.won
        if self.boxes_opened > opened:
            self.take_floor(want)

    def take_floor(self, want):
        self.floor = want.owner
        self.floor_taken_in = self.tick

    def serve_wants(self):
        while self.floor and self.floor_taken_in != self.tick and not self.floor_is_in_use():
            is_branch = self.floor != BLOCKERS and self.floor.script is not self.floor
            self.floor = self.floor.starter if is_branch else None
        first = [BLOCKERS] if self.wants_of(BLOCKERS, TELEPORT) else []
        map_changed = False
        for owner in dict.fromkeys(first + [want.owner for want in self.wants]):
            for want in sorted(self.wants_of(owner), key=lambda each: each.kind):
                if want not in self.wants:
                    continue
                if want.kind in (DOOR, USE_NPC) and want.map != self.map:
                    self.wants.remove(want)
                    continue
                changes_map = want.kind == TELEPORT or (want.kind, want.subject) == (DOOR, 0)
                can_wait = (want.kind, owner) != (TELEPORT, BLOCKERS)
                if changes_map and map_changed and can_wait:
                    break
                if want.kind == LOAD or (want.kind == USE_NPC and self.is_barred(want)):
                    break
                self.wants.remove(want)
                self.serve(want)
                map_changed |= changes_map
                if want.kind == BATTLE and self.dying:
                    return
        for want in list(self.queued_boxes):
            if not self.box and not self.is_barred(want):
                self.queued_boxes.remove(want)
                self.serve(want)

    def slot_to_load(self):
        return next((want.subject for want in self.wants if want.kind == LOAD), None)

    def floor_is_in_use(self):
        holders = self.threads.stack if self.side(self.floor) == BLOCKERS else [self.floor]
        users = [each for each in self.threads.order if set(each.with_callers) & set(holders)]
        has_another = self.wants_of(self.side(self.floor), BOX) or self.boxes_of(users, self.wants)
        return any(not each.script.paused and (each.reading or has_another) for each in users)

    def boxes_of(self, threads, wants):
        return [want for want in wants if want.kind == BOX and want.asker in threads]

    def do_show_text_box(self, box):
        want = self.new_want(BOX, box)
        self.vacate_slot(want)
        if self.bit(34) or self.is_barred(want):
            self.serve(want)
        else:
            self.wants.append(want)

    def do_current_text_box(self):
        pending = self.wants_of(self.new_want(BOX, 0).owner, BOX)
        return pending[0].subject if pending else self.box or -1

    def do_wait_for_text_box(self):
        me = self.threads.current

        def has_boxes_to_come():
            own_wants = [want for want in self.wants if want.owner is want.asker]
            return self.boxes_of(me.with_callers, own_wants + self.queued_boxes)

        me.reading = True
        try:
            yield lambda: not self.box and not has_boxes_to_come()
        finally:
            me.reading = False

    # The commands of section 4

    def do_blocking_script(self):
        self.threads.current.calls[-1].blocks = True
        self.threads.block(self.threads.current.script)

    def call_ended(self):
        me, threads = self.threads.current, self.threads
        frames = [frame for each in threads.with_branches(me.script) for frame in each.calls]
        if me.script in threads.stack and frames and not any(frame.blocks for frame in frames):
            threads.stack.remove(me.script)

    def do_exit_thread(self):
        self.do_kill_script(self.do_current_script(), False)

    def do_kill_script(self, handle, descendants):
        victims = self.threads.with_branches(*self.threads.family(handle, descendants))
        self.kill(victims, by_themselves=self.threads.with_branches(self.threads.current.script))

    def kill(self, victims, by_themselves=()):
        for victim in victims:
            self.threads.end(victim)

        def survives(want):
            is_dropped = want.asker in victims and want.asker not in by_themselves
            return not is_dropped or (want.kind, want.owner) == (TELEPORT, BLOCKERS)

        self.wants = list(filter(survives, self.wants))
        self.queued_boxes = list(filter(survives, self.queued_boxes))

    def do_pause_script(self, handle, descendants=False, paused=True):
        for script in self.threads.family(handle, descendants):
            script.paused = paused

    def do_resume_script(self, handle, descendants=False):
        self.do_pause_script(handle, descendants, paused=False)

    def do_pause_all_scripts(self):
        for script in self.threads.scripts:
            script.paused = script is not self.threads.current.script

    def do_resume_all_scripts(self):
        for thread in self.threads.order:
            thread.paused = False

    def do_wait_for_script(self, handle):
        thread = self.threads.live(handle)
        if thread is self.threads.current.script:
            self.errors += 1
        elif thread:
            yield lambda: not thread.alive

    def do_wait_for_child_scripts(self, descendants):
        me = self.threads.current.script
        if self.threads.children(me, descendants):
            yield lambda: not self.threads.children(me, descendants)

    def do_current_script(self):
        return self.threads.handle(self.threads.current)

    def do_parent_script(self, handle):
        return (thread := self.threads.live(handle)) and self.threads.handle(thread.parent)

    def do_script_is_running(self, handle):
        return self.threads.live(handle) is not None

    def do_script_is_paused(self, handle):
        return (thread := self.threads.live(handle)) and thread.paused

    def do_first_script(self):
        return self.threads.handle(self.threads.scripts[0])

    def do_next_script(self, handle):
        order, thread = [*self.threads.scripts, None], self.threads.live(handle)
        return thread and self.threads.handle(order[order.index(thread) + 1])

    def do_move_script_before(self, handle, other):
        self.threads.move(self.threads.live(handle), self.threads.live(other), after=False)

    def do_move_script_after(self, handle, other):
        self.threads.move(self.threads.live(handle), self.threads.live(other), after=True)
