"""Multitasking mode with branches, `finally`, claims, skipping and scripts that belong to a map."""

from dataclasses import replace
from functools import partial

from tests.properties.model.claims import Claims
from tests.properties.model.evaluator import is_tidying
from tests.properties.model.multitasking import Multitasking, Script
from tests.properties.model.world import BOX, TRIGGERS


class Scopes(Multitasking):
    def drop_scripts(self):
        super().drop_scripts()
        self.claims = Claims(self.threads)
        #: Each victim that awaits a tidying script, with whether its claims are then dropped.
        self.untidied = []
        #: The same for each tidying script, and the victim for which it is acting.
        self.chores, self.acting_for = {}, {}
        self.on_this_map = set()
        self.scenes, self.box_asker, self.walkers = set(), None, {}

    # Branches

    def branch_out(self, word, bodies):
        me, branches, ended = self.threads.current, [], []
        if is_tidying(me.calls):
            self.errors += 1
            return 0

        def run(number, body, calls):
            if (word, number) == ("skippable", 1):
                self.scenes.add(self.threads.current)
            yield from body(calls)
            ended.append(number)
            self.end_branch(branch := self.threads.current)
            if word != "together":
                losers = set(branches) - {branch}
                self.kill([each for each in self.threads.order if losers & set(each.line)])
            self.call_ended()
            if word == "skippable" and number == 2:
                self.skip(branches[0])
            self.start_tidying()

        def is_over():
            return len(ended) == (len(bodies) if word == "together" else 1)

        for number, body in enumerate(bodies, 1):
            if not is_over():
                branches.append(Script(partial(run, number, body), me, is_branch=True))
                self.threads.add(branches[-1])
                yield None
        if not is_over():
            yield is_over
        if word == "skippable" and self.cancel and not any(map(self.is_scene, me.line)):
            self.use_up_keys()
        return {"together": 0, "first of": ended[0], "skippable": ended[0] - 1}[word]

    def end_branch(self, branch):
        """What it leaves is its caller's."""
        self.threads.end(branch)
        self.claims.settle(branch, is_dropped=False)
        for want in self.wants + self.queued_boxes:
            want.asker = branch.starter if want.asker is branch else want.asker

    # Tidying up

    def kill(self, victims, by_themselves=()):
        for victim in victims:
            self.note_if_blocking(victim)
            self.claims.lingering.add(victim)
            is_dropped = victim not in by_themselves and victim not in self.threads.stack
            self.untidied += [(victim, is_dropped), *self.chores.pop(victim, [])]
        super().kill(victims, by_themselves)
        if not any(frame.armed for victim, _ in self.untidied for frame in victim.calls):
            self.settle(self.untidied)

    def start_tidying(self):
        def tidy(calls):
            for victim, _ in chores:
                self.acting_for[script] = victim
                for frame in reversed(victim.calls):
                    yield from self.evaluator.tidy(frame, calls)
            self.settle(chores)

        chores, self.untidied = self.untidied, []
        if chores:
            self.threads.add(script := Script(tidy))
            self.chores[script] = chores

    command_ended = start_tidying

    def run_scripts(self):
        self.start_tidying()
        super().run_scripts()

    def settle(self, victims):
        while victims:
            self.claims.settle(*victims.pop(0))

    # Claims

    def call_ended(self):
        if not self.threads.current.calls:
            self.note_if_blocking(self.threads.current)
        super().call_ended()

    def note_if_blocking(self, thread):
        if thread in self.threads.stack:
            self.claims.ended_blocking.add(thread)

    @property
    def claimant(self):
        return self.acting_for.get(self.threads.current, self.threads.current)

    def suspend(self, thing):
        self.claims.holders[thing].add(self.claimant)

    def resume(self, thing):
        self.claims.resume(thing, self.claimant)

    def set_flag(self, thing):
        self.claims.holders[thing] = self.claims.holders[thing] or {None}

    def clear_flag(self, thing):
        self.claims.holders[thing].clear()

    def is_suspended(self, thing):
        return bool(self.claims.holders[thing])

    # Skipping

    def new_want(self, kind, subject):
        return replace(super().new_want(kind, subject), maker=self.claimant)

    def take_floor(self, want):
        super().take_floor(want)
        self.box_asker = want.maker

    def do_walk_npc(self, npc, direction, tiles):
        super().do_walk_npc(npc, direction, tiles)
        self.walkers[npc] = self.claimant

    def skip(self, scene):
        self.use_up_keys()
        self.queued_boxes = [want for want in self.queued_boxes if scene not in want.maker.line]
        self.wants = [want for want in self.wants if not self.is_box_of(scene, want)]
        for npc, walker in self.walkers.items():
            if scene in walker.line:
                self.walks.pop(npc, None)
        seen = set()
        while self.box and (self.box, self.loaded_box) not in seen and scene in self.box_asker.line:
            seen.add((self.box, self.loaded_box))
            self.advance_box()

    def is_scene(self, thread):
        return thread.alive and thread in self.scenes

    def is_box_of(self, scene, want):
        return want.kind == BOX and scene in want.maker.line

    # Scripts that belong to a map

    def do_this_map_only(self):
        self.on_this_map.add(self.threads.current.script)

    def leave_map(self):
        self.kill([each for each in self.threads.order if self.on_this_map & set(each.line)])

    def move_to(self, map):
        if map != self.map:
            self.leave_map()
        super().move_to(map)

    def enter_map(self):
        if self.program.maps[self.map].autorun and not self.is_suspended(TRIGGERS):
            self.leave_map()
        super().enter_map()
