"""A plain evaluator for `tests.properties.tree`, in which each running script is a generator.

Whatever is not flow or arithmetic goes to the host: `host.command(name, arguments)`,
`host.start(make_generator, paused)` and `host.branch_out(word, make_generators)` are generators
too, and may yield anything.
"""

import operator
from collections import ChainMap
from fractions import Fraction
from functools import partial
from math import isqrt

from tests.properties import tree

LOWEST, HIGHEST = -(2**31), 2**31 - 1
CONSTANTS = {"right": 1, "use key": -6, "cancel key": -9}


def wrap(number):
    return (number + 2**31) % 2**32 - 2**31


def quotient(left, right):
    return int(Fraction(left, right))


def power(base, exponent):
    # Past 64, only whether it is odd can matter.
    size = min(abs(exponent), 64 + exponent % 2)
    exact = round(Fraction(base) ** (size if exponent > 0 else -size))
    return exact if LOWEST <= exact <= HIGHEST else LOWEST


def nearest_root(number):
    root = isqrt(number)
    return root + (number - root * root > root)


OPERATIONS = {
    "+": operator.add,
    "--": operator.sub,
    "*": operator.mul,
    "/": quotient,
    "mod": lambda left, right: left - right * quotient(left, right),
    "^": power,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "==": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "^^": lambda left, right: bool(left) != bool(right),
    "not": operator.not_,
    "abs": abs,
    "sign": lambda number: (number > 0) - (number < 0),
    "sqrt": nearest_root,
}


class TooLong(Exception):
    """The program seems to loop, or to grow a string, for ever."""


class Leave(Exception):
    """A `break` or `continue`, on its way out through `levels` blocks."""

    def __init__(self, word, levels):
        self.word, self.levels = word, levels


class Exit(Exception):
    pass


class Frame:
    """A call, a `new script` block, a branch or a `finally` block."""

    def __init__(self, name, script, body, variables, calls):
        self.name, self.script, self.body, self.variables = name, script, body, variables
        #: The frames that its thread has in progress, outermost first.
        self.calls = calls
        self.result = 0
        self.armed = set()
        self.is_finally = self.blocks = False

    def inner(self, body, calls):
        return Frame(self.name, self.script, body, self.variables, calls)


def is_tidying(calls):
    return any(frame.is_finally for frame in calls)


class Evaluator:
    def __init__(self, program, host, most_passes=1_000_000):
        self.scripts = {script.name: script for script in program.scripts}
        self.globals = dict.fromkeys(tree.GLOBALS, 0)
        self.host = host
        self.after_each_call = lambda: None
        self.passes_left = most_passes

    def call(self, name, arguments, calls):
        script = self.scripts[name]
        own = dict(zip(tree.PARAMETERS, [*arguments, 0, 0], strict=False))
        own |= dict.fromkeys(script.variables, 0)
        return self.run(Frame(name, script, script.body, ChainMap(own), calls))

    def run(self, frame):
        frame.calls.append(frame)
        try:
            yield from self.statements(frame.body, frame)
        except Leave as leave:
            self.host.errors += leave.word == "continue"
        except Exit:
            pass
        yield from self.tidy(frame, frame.calls)
        frame.calls.pop()
        self.after_each_call()
        return frame.result

    def tidy(self, frame, calls):
        """Run a frame's armed blocks, in the thread that has these calls."""
        while frame.armed:
            blocks = [it for it in tree.as_written(frame.body) if isinstance(it, tree.Finally)]
            written = [block for block in blocks if block in frame.armed]
            frame.armed.remove(written[-1])
            block = frame.inner(written[-1].body, calls)
            block.is_finally = True
            yield from self.run(block)

    def statements(self, body, frame):
        for statement in body:
            yield from self.statement(statement, frame)

    def block(self, body, frame):
        """Run a `do` block, and give the word that left it, if one did."""
        self.passes_left -= 1
        if self.passes_left < 0:
            raise TooLong
        try:
            yield from self.statements(body, frame)
        except Leave as leave:
            if leave.levels > 1:
                raise Leave(leave.word, leave.levels - 1) from None
            return leave.word

    def statement(self, node, frame):
        match node:
            case tree.If(condition, then, otherwise):
                holds = yield from self.value(condition, frame)
                yield from self.statements(then if holds else otherwise, frame)
            case tree.While(condition, body):
                while (yield from self.value(condition, frame)):
                    if (yield from self.block(body, frame)) == "break":
                        break
            case tree.Do(body):
                while (yield from self.block(body, frame)) == "continue":
                    pass
            case tree.Finally():
                frame.armed.add(node)
            case tree.WaitUntil(condition):
                while not (yield from self.value(condition, frame)):
                    yield from self.host.command("wait", [1])
                    if is_tidying(frame.calls):
                        break
            case tree.For():
                yield from self.count(node, frame)
            case tree.Switch():
                for body in node.cases[(yield from self.matching_case(node, frame)) :]:
                    if (yield from self.block(body, frame)) != "continue":
                        break
            case tree.Flow("break" | "continue" as word, levels):
                if (levels := (yield from self.value(levels, frame))) > 0:
                    raise Leave(word, levels)
                self.host.errors += 1
            case tree.Flow(word, value):
                frame.result = yield from self.value(value, frame)
                if word == "exit returning":
                    raise Exit
            case _:
                yield from self.value(node, frame)

    def count(self, loop, frame):
        home, counter = self.home(loop.counter, frame), loop.counter
        home[counter] = yield from self.value(loop.first, frame)
        last = yield from self.value(loop.last, frame)
        step = yield from self.value(1 if loop.step is None else loop.step, frame)
        while not ((step > 0 and home[counter] > last) or (step < 0 and home[counter] < last)):
            if (yield from self.block(loop.body, frame)) == "break":
                break
            home[counter] = wrap(home[counter] + step)

    def matching_case(self, switch, frame):
        subject = yield from self.value(switch.subject, frame)
        for number, labels in enumerate(switch.case_labels):
            for label in labels:
                if (yield from self.value(label, frame)) == subject:
                    return number
        return len(switch.cases) - 1

    def home(self, name, frame):
        return next(each for each in [*frame.variables.maps, self.globals] if name in each)

    def value(self, node, frame):
        match node:
            case int():
                return node
            case str():
                return CONSTANTS[node] if node in CONSTANTS else self.home(node, frame)[node]
            case tree.Id(script):
                return script
            case tree.Operation(left, "&&" | "||" as word, right):
                holds = bool((yield from self.value(left, frame)))
                if holds == (word == "&&"):
                    holds = bool((yield from self.value(right, frame)))
                return int(holds)
            case tree.Operation(left, word, right):
                return (yield from self.operate(word, (left, right), frame))
            case tree.Assign(name, word, value):
                given, home = (yield from self.value(value, frame)), self.home(name, frame)
                outcomes = {":=": given, "+=": home[name] + given, "-=": home[name] - given}
                home[name] = wrap(outcomes[word])
                return home[name]
            case tree.Write(string, word, text):
                return (yield from self.host.command(f"${word}", [string, text]))
            case tree.NewScript():
                return (yield from self.start(node, frame))
            case tree.Scope():
                return (yield from self.branch_out(node, frame))
            case tree.Call("new script by id", arguments):
                block = tree.NewScript((tree.Call("run script by id", arguments),))
                return (yield from self.start(block, frame))
            case tree.Call(name, arguments) if name in OPERATIONS:
                return (yield from self.operate(name, arguments, frame))
        arguments = yield from self.values(node.arguments, frame)
        return (yield from self.apply(node.name, arguments, frame))

    def values(self, nodes, frame):
        found = []
        for node in nodes:
            found.append((yield from self.value(node, frame)))
        return found

    def operate(self, word, operands, frame):
        values = yield from self.values(operands, frame)
        try:
            return wrap(OPERATIONS[word](*values))
        except (ZeroDivisionError, ValueError):
            self.host.errors += 1
            pairs = zip(operands, values, strict=True)
            worked_out = [value for node, value in pairs if not isinstance(node, (int, str))]
            return worked_out[-1] if worked_out else 0

    def apply(self, name, arguments, frame):
        if name == "run script by id":
            name, *arguments = arguments
        if name == tree.SUBSCRIPT:
            variables = frame.variables.new_child({tree.SUBSCRIPT_PARAMETER: arguments[0]})
            script = frame.script
            return self.run(Frame(name, script, script.subscript, variables, frame.calls))
        if name in self.scripts:
            return self.call(name, arguments, frame.calls)
        return self.host.command(name, arguments)

    def start(self, node, frame):
        body = node.body
        if not self.host.allows_threads():
            return 0
        if node.paused and len(body) == 1 and isinstance(call := body[0], tree.Call):
            given = yield from self.values(call.arguments, frame)
            settled = [tree.Id(each) if isinstance(each, str) else each for each in given]
            body = (tree.Call(call.name, tuple(settled)),)
        return (
            yield from self.host.start(
                lambda calls: self.run(frame.inner(body, calls)), node.paused
            )
        )

    def branch_out(self, node, frame):
        def branch(body, calls):
            return self.run(frame.inner(body, calls))

        if not self.host.allows_threads():
            return 0
        bodies = [(each,) for each in node.body]
        if node.word == "skippable":
            bodies = [node.body, (tree.Call("wait for key", ("cancel key",)),)]
        return (yield from self.host.branch_out(node.word, [partial(branch, it) for it in bodies]))
