"""Looking at a run changes nothing about it, and going back in it gives the same run again."""

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from compat.files.inputs import parse_input
from hspeak.language.compiler.program import compile_program
from hspeak.tools.debugging.commands import Commands
from hspeak.tools.debugging.debugger import Reason
from hspeak.tools.debugging.launched import Launched
from hspeak.tools.debugging.refusal import Refusal
from hspeak.tools.debugging.stepping import Back, Motion, Quit, ToTick
from hspeak.tools.timeline.recorder import Recorder
from scheduler.limits import Limits
from tests.compiler.support import LIBRARY
from tests.properties.calculations import calculations
from tests.properties.programs import play, programs
from tests.support import project_of, run_compiled, setup_of

fewer = settings(max_examples=settings().max_examples // 2)
any_program = programs() | programs(sections=["branches", "finally", "until"])

LOOKS = [
    *("step", "step", "next", "finish", "continue", "scripts", "backtrace", "variables", "list"),
    *("up", "switch 1", "switch 2", "switch 1.1", "break s1", "break 9 if random(0, 1)"),
    *("print random(1, 9)", "print 1 / 0", "print current script", "watch starts", "delete all"),
    "watch hero x",
]
CHANGES = ["kill", "pause", "resume 1", "kill 2", "press use", "set starts += 9", "print s1"]


class User:
    """Types each of some commands, and then lets the game run until `finishing` says otherwise."""

    def __init__(self, debugger, typed, finishing):
        self.debugger, self.typed, self.finishing = debugger, list(typed), finishing
        self.commands = Commands(debugger, lambda *lines: None)
        #: For each game, all that happened in it.
        self.records = []
        debugger.run(self)

    def listeners(self):
        self.records.append(record := [])
        return [Recorder(lambda *entry: record.append(entry))]

    def stopped(self, stop):
        self.commands.focus.arrive()
        list(self.commands.views.stop(stop))
        while self.typed and stop.reason is not Reason.ENDING:
            try:
                if motion := self.commands.obey(self.typed.pop(0)):
                    return motion
            except Refusal:
                pass
        self.debugger.traps.remove(*self.debugger.traps.numbers)
        return self.finishing(self, stop)


def debug(source, toml, keys, ticks, legacy, typed, finishing):
    project = project_of(source, toml)
    program = compile_program(project.sources, LIBRARY)
    setup = setup_of(project.data, program, multitasking=not legacy, strict=True)
    debugger = Launched(setup, lambda: None if keys is None else parse_input(keys, "keys"), ticks)
    return User(debugger, typed, finishing)


def to_the_end(user, stop):
    return Quit() if stop.reason is Reason.ENDING else Motion()


def gist(record, since=0):
    """File names are left out, even from a deadlock's text: each compile has its own folder."""
    return [
        (tick, entry.handle, entry.text.partition("another")[0], entry.place and entry.place.line)
        for tick, entry in record
        if tick >= since
    ]


def from_first_start(record):
    """The map is entered before a front end listens."""
    return next((record[at:] for at, (_, it) in enumerate(record) if it.kind == "start"), [])


@fewer
@given(any_program, st.booleans(), st.lists(st.sampled_from(LOOKS), min_size=10, max_size=25))
def test_a_debugged_run_is_the_same_as_a_plain_one(program, legacy, typed):
    plain = []
    play(program, legacy=legacy, listeners=[Recorder(lambda *entry: plain.append(entry))])
    game = program.source, program.toml, program.keys, program.ticks
    (debugged,) = debug(*game, legacy, typed, to_the_end).records
    assert gist(from_first_start(debugged)) == gist(from_first_start(plain))


@fewer
@given(calculations())
def test_line_events_change_no_calculation(calculation):
    project = project_of(calculation.source)
    program = compile_program(project.sources, LIBRARY)
    plain = run_compiled(project.data, program, faults=True, limits=Limits(budget=2000))
    assume(plain.game.ticks < 2000 and "runaway" not in [fault.code for fault in plain.faults])
    (record,) = debug(calculation.source, None, None, 2000, False, ["step"] * 9, to_the_end).records
    traces = [dict(entry.details)["traced"] for _, entry in record if entry.kind == "trace"]
    assert traces == plain.traces


@fewer
@given(any_program, st.lists(st.sampled_from(LOOKS[:4] * 2 + CHANGES), min_size=5, max_size=20))
def test_going_back_keeps_the_changes_made_before_then(program, typed):
    resumed_at = []

    def twice_over_the_next_ticks(user, stop):
        game, user.typed = user.debugger.core, []
        if not resumed_at:
            resumed_at.append(game.ticks + 1)
        if not game.ending and game.ticks < resumed_at[0] + 20:
            return ToTick(resumed_at[0] + 20)
        return Back(resumed_at[0]) if len(user.records) == 1 and not game.ending else Quit()

    game = program.source, program.toml, program.keys, program.ticks
    first, *again = debug(*game, False, typed, twice_over_the_next_ticks).records
    assume(again)
    assert gist(*again) == gist(first, since=resumed_at[0])
