"""Works out expressions in a game, without the game noticing unless they set out to change it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace

from compat.core.faults import Faults
from compat.core.scripts import Place
from hspeak.language.compiler.program import Program
from hspeak.play.run import Run
from hspeak.targets.python.image import Image, announcing_image
from hspeak.targets.python.linker import Linker
from hspeak.targets.python.thread import CompiledThread
from hspeak.targets.resumable.lines import Lines
from hspeak.tools.debugging.expressions import Expression
from hspeak.tools.debugging.refusal import Refusal
from hspeak.tools.debugging.stepping import StackEntry
from scheduler.limits import Budget, Limits, OverrunError
from scheduler.thread import Thread
from scheduler.waits import FINISHED, Proceed

#: Loop passes and calls in one evaluation.
BUDGET = 1_000_000


class _KeptFaults(Faults):
    """Keeps errors out of the game's own record, where they would hide the real ones' repeats."""

    error: str | None = None

    def report(
        self,
        code: str,
        message: str,
        calls: Sequence[Place],
        *,
        is_error: bool = True,
        cause: BaseException | None = None,
        reason: str = "",
    ) -> None:
        self.error = self.error or (message if is_error else None)


class Evaluator:
    """One expression, linked to one game. It has a budget and random numbers of its own."""

    def __init__(self, expression: Expression, run: Run) -> None:
        if expression.starts_scripts:
            raise Refusal("the debugger cannot start a script")
        self.expression = expression
        self._game = game = run.core
        self._evaluations = 0
        self._faults = _KeptFaults(game.scheduler, lambda: game.ticks, lambda _: None)
        self._random = deepcopy(game.random)
        self._budget = Budget(Limits(budget=BUDGET), lambda: (self._evaluations, None))
        self._can_stop = expression.can_stop
        program = replace(run.program, scripts=[expression.script, *run.program.scripts])
        plain = Image(replace(program, uses_values=True), run.linker.image.commands)
        image = announcing_image(plain, Lines(Program()), lambda _: None)
        with self._apart(None):
            self._routine = Linker(image, game, run.linker.own).routine(0)

    def evaluate(self, thread: Thread | None, call: StackEntry | None) -> object:
        """`call` must be in the script that the expression was compiled for, if there was one."""
        lists = list(call.values.values()) if call and self.expression.script.parent else []
        runner = CompiledThread(self._routine.first_frame(lists), self._routine.image.origin)
        self._evaluations += 1
        self._faults.error = None
        # Between turns there is no caller for a triggered script to run inside, so it must queue.
        queues = self._can_stop and self._game.scheduler.current is None
        with self._apart(None if queues else thread):
            if self._can_stop and self._caller_is_gone:
                raise Refusal("the script that was running has ended: `step` to another")
            self._run(runner)
        if self._faults.error:
            raise Refusal(self._faults.error)
        return runner.result

    @property
    def _caller_is_gone(self) -> bool:
        caller = self._game.scheduler.current
        return caller is not None and not caller.alive

    def _run(self, runner: CompiledThread) -> None:
        try:
            while isinstance(wait := runner.step(runner), Proceed):
                runner.result = wait.result
                if self._caller_is_gone:
                    return
        except OverrunError as error:
            raise Refusal(f"it {error}") from None
        except Exception as error:
            if isinstance(error, AssertionError) and self._game.scheduler.current is None:
                raise Refusal("that works only while a script is running: `step` to one") from None
            raise Refusal(f"a command raised {type(error).__name__}: {error}") from None
        if wait is not FINISHED:
            raise Refusal("it went as far as a wait, which the debugger cannot go past")

    @contextmanager
    def _apart(self, thread: Thread | None) -> Iterator[None]:
        game, scheduler = self._game, self._game.scheduler
        kept = game.faults, game.random, game.strict, game.unmodelled
        kept_budget, kept_current = scheduler.budget, scheduler.current
        game.faults, game.random = self._faults, self._random
        game.strict, game.unmodelled = False, Counter()
        scheduler.budget, scheduler.current = self._budget, thread or kept_current
        try:
            yield
        finally:
            game.faults, game.random, game.strict, game.unmodelled = kept
            scheduler.budget, scheduler.current = kept_budget, kept_current
