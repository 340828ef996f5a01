"""Errors, commands that raise and runaways harm only the scripts that section 8 says they do."""

from unittest.mock import patch

from hypothesis import example, given, settings
from hypothesis import strategies as st

from compat.rules import map_changes
from scheduler.limits import Limits
from tests.properties.model.threads import Thread, ThreadList, sleep
from tests.rules.support import play

#: Two shifts of work fit in a turn, with room to spare for all else that it does. Three do not.
BUDGET, SHIFT = 20_000, 7_500
STATEMENTS = {
    "wait": "wait",
    "work": f"for (g, 1, {SHIFT}) do ()",
    "toil": f"for (g, 1, {2 * SHIFT}) do ()",
    "wake and toil": f"wait, for (g, 1, {2 * SHIFT}) do ()",
    "gather": "wait for child scripts",
    "err": "read global(-1)",
    "slip": "slip",
    "raise": "door at spot(1, 1)",
}
#: `main` begins on line 1, and `slip` stands on the line after its end.
SLIP = "script, slip (wait, read global(-1))"

deeds = st.sampled_from([*STATEMENTS])


def plans_with(children):
    """A plan is a list of deeds, and of its children's plans."""
    return st.lists(st.one_of(deeds, children), min_size=2, max_size=4)


plans = plans_with(plans_with(st.lists(deeds, min_size=1, max_size=3)))


def write(plan, lines):
    """Add a line for each step, which traces its number when done. Give the steps by line."""
    steps = []
    for step in plan:
        line = len(lines) + 2
        if isinstance(step, list):
            lines.append("new script(")
            steps.append((line, write(step, lines)))
            lines.append(f"), say({line})")
        else:
            lines.append(f"{STATEMENTS[step]}, say({line})")
            steps.append((line, step))
    return steps


class Model(ThreadList):
    def __init__(self, steps, line_of_slip):
        super().__init__()
        self.line_of_slip = line_of_slip
        self.traces, self.faults, self.nest = [], {}, []
        self.tick = self.spent = 0
        self.add(Thread(self.follow(steps)))
        while self.order:
            self.walk()
            self.tick += 1

    def run(self, thread):
        self.spent = self.spent if self.nest else 0
        self.nest.append(thread)
        super().run(thread)
        self.nest.pop()

    def report(self, code, *lines):
        self.faults.setdefault((code, lines[0]), [self.tick, code, lines, 0])[-1] += 1

    def follow(self, steps):
        me = self.current
        for line, step in steps:
            if step in ("wait", "slip", "wake and toil"):
                yield sleep(1)
            if isinstance(step, list):
                self.add(Thread(self.follow(step), me))
            elif step == "slip":
                self.report("script-error", self.line_of_slip, line)
            elif step == "gather" and self.children(me, False):
                yield lambda: not self.children(me, False)
            elif step == "err":
                self.report("script-error", line)
            elif step == "raise":
                self.report("command-raised", line)
                self.end(me)
            elif step in ("work", "toil", "wake and toil"):
                self.spent += SHIFT if step == "work" else 2 * SHIFT
                if self.spent > BUDGET:
                    self.report("runaway", line)
                    for thread in self.nest:
                        self.end(thread)
            yield None
            self.traces.append((self.tick, str(line)))


@settings(max_examples=settings().max_examples // 2)
@given(plans)
@example([["wait", "raise"], "gather"])
@example([["wake and toil", "toil"], "gather"])
def test_each_fault_is_reported_once_with_its_lines_and_the_other_scripts_go_on(plan):
    lines = []
    model = Model(write(plan, lines), line_of_slip=len(lines) + 3)
    with patch.object(map_changes, "door_at", side_effect=KeyError):
        run = play("\n".join(lines), rest=SLIP, limits=Limits(budget=BUDGET), faults=True)
    assert run.timed == model.traces
    reported = [
        [fault.tick, fault.code, tuple(call.line for call in fault.calls), fault.count]
        for fault in run.faults
    ]
    assert reported == list(model.faults.values())
