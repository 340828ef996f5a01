"""Writes as Python the instructions that stay within a block: stores, calls, branches and loops."""

from collections.abc import Mapping
from itertools import count, islice

from compat.base.arithmetic import HIGHEST, LOWEST
from compat.commands.declare import Declaration, Inline
from hspeak.language.compiler.primitives import Primitive
from hspeak.language.compiler.symbols import Command, Op
from hspeak.language.syntax.source import Span
from hspeak.targets.python.performing import extending, performing
from hspeak.targets.python.values import (
    Bounded,
    Known,
    assuming,
    either,
    number,
    test,
    unchanged_by,
    unwrapped,
    wrapped,
)
from hspeak.targets.python.work import Work, paid_at_call
from hspeak.targets.resumable import form
from hspeak.targets.resumable.expressions import RUN_SCRIPT_BY_ID
from hspeak.targets.resumable.form import Block, Unit, Value

_COMPUTED = {
    Op.RANDOM: "random",
    Op.EXPONENT: "exponent",
    Op.MODULUS: "modulus",
    Op.DIVIDE: "divide",
    Op.SQRT: "square_root",
}
#: A counter with a smaller step and end than this cannot wrap.
_SAFE = (1 << 30) - 1

#: An index past the end of any list or string.
_NOWHERE = 1 << 29
_LONGEST_TEXT = 1000
#: In instructions. Such a loop is written several times over.
_LONGEST_SIMPLE_LOOP = 8


class BodyWriter:
    def __init__(self, commands: Mapping[int, Declaration], work: Work) -> None:
        self._commands, self._work = commands, work
        self._lines: list[str] = []
        self._spans: list[Span] = []
        self._indent = 1
        self._known: Known = {}
        #: Whether every way to this point has drawn on the budget.
        self._charged = False
        #: The steps of the counted loops, which Python's `for` takes for them.
        self._implied: set[form.Instruction] = set()
        self._calls_scripts = self._reads_result = False

    def _instructions(self, block: Block, span: Span) -> None:
        written = len(self._lines)
        for instruction in block:
            if work := self._work.before.get(instruction):
                self._line(instruction.span, f"next(w{work})")
            if instruction not in self._implied:
                self._instruction(instruction)
        if len(self._lines) == written:
            self._line(span, "pass")

    def _suite(self, span: Span, header: str, block: Block) -> None:
        self._line(span, header)
        self._indent += 1
        self._instructions(block, span)
        self._indent -= 1

    def _instruction(self, instruction: form.Instruction) -> None:
        span = instruction.span
        match instruction:
            case form.Store():
                self._store(span, instruction.target, instruction.value)
            case form.PlainCall():
                self._plain_call(instruction)
            case form.Conditional():
                self._if(instruction)
            case form.Loop():
                self._loop(instruction)
            case form.Jump():
                self._line(span, "continue" if instruction.again else "break")
            case form.Compute():
                target = self._number(instruction.target)
                operation = f"{_COMPUTED[instruction.op]}({self._list(instruction.operands)})"
                self._line(span, f"try: {target} = {operation}")
                leftover = self._number(instruction.leftover)
                self._line(span, f"except ScriptError: fail(); {target} = {leftover}")
                self._learn(instruction.target, None)
            case form.Perform():
                assign = f"{self._number(instruction.target)} = " if instruction.target else ""
                for line in performing(
                    instruction, assign, [*map(self._number, instruction.operands)]
                ):
                    self._line(span, line)
                is_length = instruction.primitive is Primitive.LENGTH
                self._learn(instruction.target, (0, HIGHEST) if is_length else None)
            case form.Extend():
                self._line(span, extending(instruction.target, self._number(instruction.more)))
            case form.Share():
                self._line(
                    span, f"{self._number(instruction.target)} = [{self._list(instruction.values)}]"
                )
                self._learn(instruction.target, None)
            case form.Arm():
                given = f"R{instruction.unit.number}, ({self._list(instruction.arguments)})"
                self._line(span, f"arm({given}, {self._number(instruction.later)})")
            case form.Complain():
                self._line(span, f"core.complain({instruction.message!r})")

    def _store(self, span: Span, variable: form.Variable, value: Value) -> None:
        self._reads_result |= isinstance(value, form.Result)
        target, raw = self._number(variable), unwrapped(value, self._known)
        self._learn(variable, raw[1:] if raw.fits else None)
        if raw.fits:
            self._line(span, f"{target} = {raw.text}")
            return
        name = target if isinstance(variable, form.Slot) else "w"
        self._line(span, f"{name} = {raw.text}")
        self._line(span, f"if {raw.overflow(name, name)}: {name} = wrap({name})")
        # Only now, since a runaway can be stopped in `wrap`, and others see this variable.
        if name != target:
            self._line(span, f"{target} = w")

    def _learn(self, variable: form.Variable | None, bounds: tuple[int, int] | None) -> None:
        if isinstance(variable, form.Slot):
            self._known[variable.index] = bounds or (LOWEST, HIGHEST)

    def _if(self, branch: form.Conditional) -> None:
        before, charged, outcomes = self._known, self._charged, []
        has_then = bool(branch.then or not branch.otherwise)
        condition = test(branch.condition, before, negated=not has_then)
        for block, holds in ((branch.then, True), (branch.otherwise, False)):
            self._known = assuming(before, branch.condition, holds)
            if has_then if holds else block:
                header = "else:" if has_then and not holds else f"if {condition}:"
                self._suite(branch.span, header, block)
            if not (block and isinstance(block[-1], (form.Jump, form.Goto, form.Leave))):
                outcomes.append(self._known)
            self._charged = charged
        self._known = either(outcomes[0], outcomes[-1]) if outcomes else {}

    def _loop(self, loop: form.Loop) -> None:
        entry, written = self._known, len(self._lines)
        steady, charged = unchanged_by(loop.body, entry), self._charged
        # A variable that stays within some range needs no wrapping. Guess that each stays as it
        # is, and widen the guess until a pass of the loop keeps to it.
        guess = dict(entry) if _is_simple(loop) else steady
        if loop.counted:
            guess.pop(loop.counted.counter.index, None)
        for attempt in count():
            self._known, self._charged = dict(entry), True
            self._write_loop(loop, guess)
            wider = either(guess, self._known) if guess is not steady else steady
            if wider == guess:
                break
            guess = (
                wider if attempt == 0 else {it: wider[it] for it in wider if wider[it] == guess[it]}
            )
            del self._lines[written:], self._spans[written:]
        self._known, self._charged = steady, charged

    def _write_loop(self, loop: form.Loop, steady: Known) -> None:
        """`steady` holds whenever a pass begins. It leaves what is known when one ends."""
        if loop.counted:
            self._counted_loop(loop, loop.counted, steady)
        elif (fetch := loop.fetch) and fetch.in_line and fetch.target:
            # Python's `for` also goes by index, up to the list's length at the time.
            self._known = dict(steady)
            items = f"compress({self._number(fetch.operands[0])}, f{self._work.each_pass[loop]})"
            rest = loop.body[loop.body.index(fetch) + 1 :]
            self._suite(loop.span, f"for {self._number(fetch.target)} in {items}:", rest)
        else:
            self._known = dict(steady)
            self._suite(loop.span, f"for _ in f{self._work.each_pass[loop]}:", loop.body)

    def _counted_loop(self, loop: form.Loop, counted: form.Counted, steady: Known) -> None:
        span, given = loop.span, (counted.counter, counted.last, counted.step)
        first, last, step = (wrapped(each, self._known) for each in given)
        name, rises = first.text, step.low > 0
        values = f"range({name}, {last.text} {'+-'[step.high < 0]} 1, {step.text})"
        self._known = dict(steady)
        falls_short = step.high < 0 and last.low + step.low >= LOWEST
        if (rises and last.high + step.high <= HIGHEST) or falls_short:
            low, high = (first.low, last.high) if rises else (last.low, first.high)
            self._learn(counted.counter, (low, max(low, high)))
            ending = f"{name} + {step.text}"
        else:
            usual = f"0 < {step.text} < {_SAFE} > {last.text}"
            values = f"{values} if {usual} else" * (step.high > 0)
            values += f" counting({name}, {last.text}, {step.text})"
            ending = f"wrap({name} + {step.text})"
        self._implied.add(counted.advance)
        # The counter is set a step back, so that it ends up right even if there is no pass.
        fuel = f"f{self._work.each_pass[loop]}"
        self._line(span, f"w = compress({values}, {fuel}); {name} -= {step.text}")
        self._suite(span, f"for {name} in w:", loop.body[1:])
        self._line(span, f"else: {name} = {ending}")

    def _plain_call(self, call: form.PlainCall) -> None:
        target = self._number(call.target) if call.target else None
        declaration = (
            self._commands.get(call.callee.id) if isinstance(call.callee, Command) else None
        )
        template = declaration and not call.takes_text and declaration.inline
        if declaration and template and (found := _expand(template, call.arguments, self._known)):
            given = self._list(call.arguments[: len(declaration.defaults or ())])
            assign = f"{target} = " if target else ""
            fallback = f"{_charge(declaration)}{assign}checked(k{declaration.id}, {given})"
            self._in_line(call.span, assign, *found, fallback)
            self._learn(call.target, template.within)
        else:
            self._call(call.span, target, call.callee, call.arguments)
            self._learn(call.target, None)

    def _in_line(
        self, span: Span, assign: str, preparation: list[str], filled: Inline, call: str
    ) -> None:
        """Anything unusual is left to the command itself, so only it needs to know the rules."""
        gives = f"{assign}{filled.gives}" if assign or not filled.does else ""
        steps = "; ".join(filter(None, [filled.does, gives]))
        for statement in preparation:
            self._line(span, statement)
        if filled.when:
            self._line(span, "try:")
            self._line(span, f" if {filled.when}: {steps}")
            self._line(span, f" else: {call}")
        else:
            self._line(span, f"try: {steps}")
        self._line(span, f"except LookupError: {call}")

    def _call(
        self, span: Span, target: str | None, callee: Command | Unit, given: list[Value]
    ) -> None:
        assign = f"{target} = " if target else ""
        if is_script(callee):
            # Without loops, only scripts that call others can run away.
            assign = "next(fuel); " * (not self._charged) + assign
            self._calls_scripts = self._charged = True
            name = f"c{callee.number}" if isinstance(callee, Unit) else "run_by_id"
            # No limit may refuse a `finally`.
            room = (
                "max(room - 1, 0)" if isinstance(callee, Unit) and callee.is_finally else "room - 1"
            )
            self._line(span, f"{assign}{name}({room}, {self._list(given)})")
            return
        assert isinstance(callee, Command)
        declaration = self._commands.get(callee.id)
        if declaration and declaration.defaults is not None:
            given = given[: len(declaration.defaults)]
        call = f"k{callee.id & 0xFFFFFFFF}({self._list(given)})"
        if target and target != "r" and not (declaration and declaration.gives_int):
            call = f"+({call} or 0)"
        self._line(span, f"try: {_charge(declaration)}{assign}{call}")
        self._line(span, f"except ScriptError: {assign}fail()")

    def _number(self, value: Value) -> str:
        return number(value, self._known)

    def _list(self, values: list[Value]) -> str:
        return "".join(f"{self._number(value)}, " for value in values)

    def _line(self, span: Span, text: str) -> None:
        self._lines.append(" " * self._indent + text)
        self._spans.append(span)


def _is_simple(loop: form.Loop) -> bool:
    """Whether it is short, has no loop inside it, and goes round again only from its end."""
    inside = list(islice(form.walk(loop.body), _LONGEST_SIMPLE_LOOP + 1))
    is_straight = not any(isinstance(it, form.Loop) or getattr(it, "again", False) for it in inside)
    return is_straight and len(inside) <= _LONGEST_SIMPLE_LOOP and not loop.fetch


def _charge(declaration: Declaration | None) -> str:
    work = paid_at_call(declaration)
    return f"pay({work:d}); " if work else ""


def is_script(callee: Command | Unit) -> bool:
    return isinstance(callee, Unit) or callee.id == RUN_SCRIPT_BY_ID


class _Unsuitable(Exception):
    pass


class _Argument:
    """Fills one place in the template by which a common command is written in line."""

    def __init__(self, value: Value, written: Bounded) -> None:
        self._value = value
        self._written = written

    def __format__(self, role: str) -> str:
        text, low, _ = self._written
        is_text = isinstance(self._value, form.TextConstant)
        if is_text != (role == "text") or len(text) > _LONGEST_TEXT:
            raise _Unsuitable
        if role == "index":
            return text if low >= 0 else f"{text} if {text} >= 0 else {_NOWHERE}"
        if role == "position":
            return f"{text} - 1" if low > 0 else f"{text} - 1 if {text} > 0 else {_NOWHERE}"
        return text


def _expand(template: Inline, given: list[Value], known: Known) -> tuple[list[str], Inline] | None:
    """The statements that work out the arguments, and the filled template; None if they misfit."""
    preparation, arguments = [], []
    for at, value in enumerate(given):
        written = wrapped(value, known)
        if isinstance(value, (form.Operation, form.Multitasking)):
            preparation.append(f"a{at}_ = {written.text}")
            written = written._replace(text=f"a{at}_")
        arguments.append(_Argument(value, written))
    try:
        gives, does, when = (part.format(*arguments) for part in template[:3])
    except (_Unsuitable, IndexError):
        return None
    return preparation, Inline(gives, does, when, template.within)
