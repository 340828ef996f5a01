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
    asker: Thread
    map: int
    won: bool = False


class Script(Thread):
    def __init__(self, make_body, name, parent=None, paused=False, raised=None):
        self.calls, self.raised = [name], raised
        super().__init__(make_body(self.calls), parent, paused)
        self.reading = False
        #: How many calls it had when it ran `blocking script`, if that made it blocking.
        self.blocked_with = 0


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

        self.threads.add(Script(body, raised.script, raised=raised), blocking)

    def is_double(self, raised, blocking):
        if blocking:
            return any(top.calls[-1] == raised.script for top in self.threads.stack[-1:])
        causes = [each.raised._replace(checked=True) for each in self.threads.order if each.raised]
        return raised in causes

    def allows_threads(self):
        return True

    def start(self, make_body, name, paused):
        child = Script(make_body, name, self.threads.current, paused)
        self.threads.add(child)
        yield None
        return self.threads.handle(child)

    def run_scripts(self):
        self.threads.walk()

    # Wants

    def new_want(self, kind, subject):
        me = self.threads.current
        return Want(kind, subject, BLOCKERS if me in self.threads.stack else me, me, self.map)

    def wants_of(self, owner, *kinds):
        mine = [want for want in self.wants if want.owner == owner]
        return [want for want in mine if want.kind in kinds] if kinds else mine

    def vacate_slot(self, want):
        self.wants = [
            each for each in self.wants if each not in self.wants_of(want.owner, want.kind)
        ]

    def is_barred(self, want):
        return want.kind in (BOX, USE_NPC) and self.side(self.floor) not in (
            None,
            self.side(want.owner),
        )

    def side(self, owner):
        return BLOCKERS if owner in self.threads.stack else owner

    def ask(self, kind, subject):
        want = self.new_want(kind, subject)
        if self.bit(110) and kind != LOAD and want.owner != BLOCKERS and not self.is_barred(want):
            self.serve(want)
            return want.won
        if kind == TELEPORT and want.owner == BLOCKERS:
            self.map = subject
        self.vacate_slot(want)
        self.wants.append(want)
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
            self.floor, self.floor_taken_in = want.owner, self.tick

    def serve_wants(self):
        if self.floor_taken_in != self.tick and not self.floor_is_in_use():
            self.floor = None
        first = [BLOCKERS] if self.wants_of(BLOCKERS, TELEPORT) else []
        map_changed = False
        for owner in dict.fromkeys(first + [want.owner for want in self.wants]):
            for want in sorted(self.wants_of(owner), key=lambda each: each.kind):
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
        has_another = self.wants_of(self.floor, BOX) + self.wants_of(self.side(self.floor), BOX)
        return any(
            each and each.alive and not each.paused and (each.reading or has_another)
            for each in holders
        )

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
            return self.wants_of(me, BOX) or any(each.asker is me for each in self.queued_boxes)

        me.reading = True
        yield lambda: not self.box and not has_boxes_to_come()
        me.reading = False

    # The commands of section 4

    def do_blocking_script(self):
        me = self.threads.current
        if me not in self.threads.stack:
            me.blocked_with = len(me.calls)
            self.threads.block(me)

    def call_ended(self):
        me = self.threads.current
        if len(me.calls) < me.blocked_with:
            me.blocked_with = 0
            self.threads.stack.remove(me)

    def do_exit_thread(self):
        self.threads.end(self.threads.current)

    def do_kill_script(self, handle, descendants):
        victims = set(self.threads.kill(handle, descendants)) - {self.threads.current}

        def survives(want):
            return want.asker not in victims or (want.kind, want.owner) == (TELEPORT, BLOCKERS)

        self.wants = list(filter(survives, self.wants))
        self.queued_boxes = list(filter(survives, self.queued_boxes))

    def do_pause_script(self, handle, paused=True):
        if thread := self.threads.live(handle):
            thread.paused = paused

    def do_resume_script(self, handle):
        self.do_pause_script(handle, paused=False)

    def do_pause_all_scripts(self):
        for thread in self.threads.order:
            thread.paused = thread is not self.threads.current

    def do_resume_all_scripts(self):
        for thread in self.threads.order:
            thread.paused = False

    def do_wait_for_script(self, handle):
        thread = self.threads.live(handle)
        if thread is self.threads.current:
            self.errors += 1
        elif thread:
            yield lambda: not thread.alive

    def do_wait_for_child_scripts(self, descendants):
        me = self.threads.current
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
        return self.threads.handle(self.threads.order[0])

    def do_next_script(self, handle):
        order, thread = [*self.threads.order, None], self.threads.live(handle)
        return thread and self.threads.handle(order[order.index(thread) + 1])

    def do_move_script_before(self, handle, other):
        self.threads.move(self.threads.live(handle), self.threads.live(other), after=False)

    def do_move_script_after(self, handle, other):
        self.threads.move(self.threads.live(handle), self.threads.live(other), after=True)
