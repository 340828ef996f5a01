"""Legacy mode as the engine has it: one stack of scripts, and one set of wants."""

from dataclasses import dataclass

from tests.properties.model.world import BATTLE, BOX, LOAD, TELEPORT, World


@dataclass
class Fibre:
    script: str
    calls: list
    body: object
    wait: object = None


class Legacy(World):
    def __init__(self, program):
        super().__init__(program)
        self.drop_scripts()

    def drop_scripts(self):
        self.stack, self.wants = [], {}
        self.flags = set()

    def top_waits_for(self, wait):
        return bool(self.stack) and self.stack[-1].wait == wait

    def calls_in_progress(self):
        return self.stack[-1].calls

    def would_bury_caller(self, _script):
        return True

    def join(self, raised):
        top = self.stack[-1] if self.stack else None
        is_double = top and (top.calls[-1].name if top.calls else top.script) == raised.script
        if not (is_double and raised.checked and not self.bit(10)):
            calls = []
            body = self.evaluator.call(raised.script, raised.arguments, calls)
            self.stack.append(Fibre(raised.script, calls, body))

    def run_scripts(self):
        while self.run_stack() and self.bit(33):
            pass

    def run_stack(self):
        """Give whether the last script to end uncovered one that was not waiting (bug 430)."""
        uncovered_ready, testing = False, True
        while self.stack:
            top = self.stack[-1]
            if top.wait and not (testing and top.wait()):
                return uncovered_ready
            try:
                top.wait = None
                top.wait, testing = next(top.body), False
            except StopIteration:
                self.stack.remove(top)
                uncovered_ready, testing = bool(self.stack) and not self.stack[-1].wait, True
        return False

    def serve_wants(self):
        for kind in sorted(self.wants.keys() - {LOAD}):
            subject = self.wants.pop(kind)
            self.carry_out(kind, self.map if kind == TELEPORT else subject)

    def slot_to_load(self):
        return self.wants.get(LOAD)

    def ask(self, kind, subject):
        self.wants[kind] = subject
        if kind == TELEPORT:
            self.map = subject
        yield lambda: kind != LOAD
        return kind == BATTLE and self.won

    def do_show_text_box(self, box):
        if self.bit(34):
            self.open_box(box)
        else:
            self.wants[BOX] = box

    def do_current_text_box(self):
        return self.wants.get(BOX, self.box or -1)

    def do_wait_for_text_box(self):
        yield lambda: self.box is None

    def suspend(self, thing):
        self.flags.add(thing)

    def resume(self, thing):
        self.flags.discard(thing)

    set_flag, clear_flag = suspend, resume

    def is_suspended(self, thing):
        return thing in self.flags

    # The new commands (section 7)

    def skip(self, *_arguments):
        self.errors += 1

    do_this_map_only = skip

    def allows_threads(self):
        self.skip()
        return False

    def do_blocking_script(self):
        pass

    def do_exit_thread(self):
        self.stack.clear()

    def __getattr__(self, name):
        if "script" not in name:
            raise AttributeError(name)
        return self.skip
