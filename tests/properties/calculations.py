"""A Hypothesis strategy for programs of one thread that only compute.

They have every operator and flow form, numbers from the whole 32-bit range, globals by number,
strings and slices. Half of them also wait, in loops and in the middle of expressions.
"""

from hypothesis import strategies as st

from tests.properties import tree
from tests.properties.model.evaluator import HIGHEST, LOWEST, OPERATIONS, wrap
from tests.properties.tree import Assign, Call, Flow, Id, If, Operation

UNARY = ("not", "abs", "sign", "sqrt")
OPERATORS = (
    "+",
    "--",
    "*",
    "/",
    "mod",
    "&&",
    "||",
    *(it for it in OPERATIONS if it not in UNARY),
)
COMPARISONS = ("==", "<>", "<", ">", "<=", ">=")
_LOCALS = ("x", "y", "z")
_VARIABLES = (*_LOCALS, *tree.PARAMETERS, *tree.NUMBERS)
_EDGES = (0, HIGHEST, HIGHEST, LOWEST, LOWEST, 2**30, -(2**30), 2**16, 46341, 256)
#: What each command takes. Those in the first group give something.
_QUERIES = {
    "read global": ("global",),
    "string length": ("string",),
    "ascii from string": ("string", "index"),
    "string equal": ("string", "string"),
    "concatenate strings": ("string", "string"),
    "append ascii": ("string", "code"),
    "append number": ("string", "value"),
    "slice is valid": ("slice",),
    "slice x": ("slice",),
    "slice y": ("slice",),
    "get slice extra": ("slice", "index"),
    "get extra": ("slice", "index"),
    "extra length": ("slice",),
    "append extra": ("slice", "value"),
}
_COMMANDS = _QUERIES | {
    "write global": ("global", "value"),
    "clear string": ("string",),
    "copy string": ("string", "string"),
    "replace char": ("string", "index", "code"),
    "delete char": ("string", "index"),
    "set slice x": ("slice", "value"),
    "set slice y": ("slice", "value"),
    "put slice": ("slice", "value", "value"),
    "set slice extra": ("slice", "index", "value"),
    "set extra": ("slice", "index", "value"),
    "resize extra": ("slice", "index"),
}
_RELATIVES = Call("first child", ("h0",)), Call("next sibling", ("h0",))
_NEW_SLICE = Call("create container")
_SLOWLY = tree.Script("slowly", (Call("wait", (1,)), Flow("return", "a")))


def calculations():
    """A `tree.Program`. It may loop for ever, which the evaluator finds out.

    Hypothesis gives only the seed: its own choices lean towards zeros, which hide most mistakes.
    """
    return st.randoms(use_true_random=True).map(lambda random: _Writer(random).program())


def is_folded(left, operator, right):
    """HSpeak works these out with arithmetic of its own, or drops an operand."""
    if isinstance(left, int) and (isinstance(right, int) or operator in ("&&", "||")):
        return True
    neutral = {"*": {0, 1}, "+": {0}, "--": {0}}.get(operator, set())
    return right in neutral or (left in neutral and operator != "--")


class _Writer:
    def __init__(self, random):
        self._random = random
        self._waits = self.one_in(2)
        # Keeping to one edge makes it likely that a value meets the bound that it is tested with.
        self._edge = self.pick(*_EDGES)
        self._said = 0

    def pick(self, *options):
        return self._random.choice(options)

    def one_in(self, count):
        return self._random.randrange(count) == 0

    def program(self):
        """`main` calls `s1` with many arguments, which no compiler can foresee."""
        scripts = self._script("s1", ["s2"], most=7), self._script("s2", [], most=2)
        body = [Assign(handle, ":=", _NEW_SLICE) for handle in ("h0", "h1")]
        body.append(tree.Write(0, "=", "hamster"))
        for _ in range(8):
            body.append(Assign(self.pick(*tree.NUMBERS), ":=", self._number()))
            body.append(self._saying(Call("s1", (self._number(), self._number()))))
        state = [*tree.NUMBERS, Call("trace", (0,)), Call("trace", (1,))]
        state += [Call("read global", (id,)) for id in (10, 11, 50000)]
        state += [Call(query, ("h0",)) for query in ("slice x", "slice y", "extra length")]
        state += [Call("get extra", ("h0", index)) for index in (0, 1, -1)]
        main = tree.Script("main", (*body, *map(self._saying, state)))
        return tree.Program((main, *scripts, _SLOWLY))

    def _script(self, name, callees, most):
        self._callees, subscript = callees, None
        if self.one_in(5):
            subscript = (Assign("y", "+=", tree.SUBSCRIPT_PARAMETER), *self._body(depth=2))
            self._callees = [*callees, tree.SUBSCRIPT]
        set_up = [Assign(variable, ":=", self._value(2)) for variable in ("x", "y")]
        # Inside a `do`, fewer of the jumps skip the lines that show the variables.
        work = tree.Do((self._guard(), *self._body(depth=0, most=most)))
        body = (*set_up, work, *map(self._saying, (*_LOCALS, "a", "b")), Flow("return", "x"))
        return tree.Script(name, body, _LOCALS, subscript)

    # Expressions

    def _number(self):
        form = self.pick("small", "small", "edge", "edge", "edge", "any")
        if form == "any":
            return self._random.randint(LOWEST, HIGHEST)
        edge = self.pick(*_EDGES) if self.one_in(4) else self._edge
        return wrap(edge * (form == "edge") + self._small())

    def _small(self):
        return self.pick(0, 0, 1, 1, -1, -1, 2, -2, 3, 7, -5)

    def _value(self, depth=0):
        return self._number() if self.one_in(4) else self._unknown(depth)

    def _unknown(self, depth):
        """An expression that the compiler cannot fold."""
        forms = ("variable", *["operation"] * 4, "unary", "assign", "call", "query", "slowly")
        match self.pick(*forms, *["variable"] * 4 * depth) if depth < 3 else None:
            case "operation":
                left, operator = self._value(depth + 1), self.pick(*OPERATORS)
                right = self._small() if self.one_in(4) else self._value(depth + 1)
                while is_folded(left, operator, right):
                    left, right = ("x", right) if isinstance(left, int) else (left, "y")
                return Operation(left, operator, right)
            case "unary":
                return Call(self.pick(*UNARY), (self._unknown(depth + 1),))
            case "assign":
                return self._assignment(depth + 1)
            case "call" if self._callees:
                name, argument = self.pick(*self._callees), self._value(depth + 1)
                by_id = name != tree.SUBSCRIPT and self.one_in(4)
                given = (argument,) if by_id or name == tree.SUBSCRIPT else (argument, "x")
                return Call("run script by id", (Id(name), *given)) if by_id else Call(name, given)
            case "query":
                return self._command(_QUERIES, depth + 1)
            case "slowly" if self._waits:
                return Call("slowly", (self._value(depth + 1), 0))
        return self.pick(*_VARIABLES)

    def _assignment(self, depth):
        return Assign(self.pick(*_VARIABLES), self.pick(":=", "+=", "-="), self._value(depth))

    def _command(self, commands, depth):
        name = self.pick(*commands)
        return Call(name, tuple(self._argument(kind, depth) for kind in commands[name]))

    def _argument(self, kind, depth):
        """Mostly a good one, now constant and now computed."""
        if kind == "value":
            return self._value(depth)
        if kind == "slice":
            return self.pick("h0", "h0", "h0", "h1", 0, *_RELATIVES)
        # Globals 2 to 5 are left alone, since they hold handles and the loops' guard.
        usual, mask, offset, bad = {
            "global": ((0, 1, 10, 11, 50000), 1, self.pick(0, 10, 50000, -1), (-1, 50001)),
            "string": ((0, 1), 1, self.pick(0, 0, 255, -1), (-1, 256)),
            "index": ((1, 0, 2, -1, -3), 7, self.pick(0, -4), (3, -4, 8)),
            "code": ((65, 200, 255), 511, 0, (-1, 256)),
        }[kind]
        form = self.pick("usual", "usual", "computed", "computed", "usual", "bad")
        if form != "computed":
            return self.pick(*(bad if form == "bad" else usual))
        masked = Operation(self._unknown(depth + 1), "and", mask)
        return Operation(masked, "+", offset) if offset else masked

    # Statements

    def _saying(self, value):
        self._said += 1
        return Call("say", (self._said, value))

    def _guard(self):
        """Leaves a block that has gone round too often."""
        spent = Operation(Assign("starts", "+=", 1), "mod", 6)
        return If(Operation(spent, "==", 5), (Flow("break", 1),))

    def _body(self, depth, most=3):
        flat = ("say", "say", "assign", "assign", "command", "command", "jump", "text", "free")
        kinds = (
            flat
            if depth > 1
            else (*flat, "for", "for", "for", "while", "if", "switch", "do", *["bounds"] * 3)
        )
        count = self._random.randint(1, most)
        return tuple(getattr(self, f"_{self.pick(*kinds)}_statement")(depth) for _ in range(count))

    def _say_statement(self, depth):
        return self._saying(self._unknown(0))

    def _assign_statement(self, depth):
        return self._assignment(0)

    def _command_statement(self, depth):
        return self._command(_COMMANDS, 1)

    def _text_statement(self, depth):
        return tree.Write(self.pick(0, 1), self.pick("+", "="), self.pick("a", "", "it's %s {}"))

    def _free_statement(self, depth):
        adopt = Call("set parent", ("h1", "h0"))
        return self.pick(Call("free slice", ("h1",)), Assign("h1", ":=", _NEW_SLICE), adopt)

    def _jump_statement(self, depth):
        word = self.pick("break", "continue", "break", "continue", "return", "exit returning")
        levels = self.pick(1, 1, 2, 3, Operation("x", "and", 3))
        jump = Flow(word, levels if word in ("break", "continue") else self._value(1))
        return jump if self.one_in(5) else If(self._unknown(2), (jump,))

    def _if_statement(self, depth):
        otherwise = self._body(depth + 1) if self.one_in(2) else ()
        return If(self._unknown(0), self._body(depth + 1), otherwise)

    def _bounds_statement(self, depth):
        """A test of a variable, and on each side a use of it that is safe only within bounds."""
        variable = self.pick("a", "a", "b", "x")

        def test():
            return Operation(variable, self.pick(*COMPARISONS), self._number())

        def use():
            stepped = Operation(variable, self.pick("+", "--", "/", "mod"), self.pick(1, 1, 2, -1))
            id = Operation(variable, *self.pick(("*", 10), ("+", 50000)))
            command = self.pick(Call("read global", (id,)), Call("string length", (variable,)))
            letter = Call("ascii from string", (0, variable))
            return self._saying(
                self.pick(stepped, stepped, Call("abs", (variable,)), command, letter)
            )

        joined = Operation(test(), self.pick("&&", "||"), test())
        condition = self.pick(test(), test(), joined, Call("not", (joined,)))
        meddling = self._body(depth + 2, most=1) if self.one_in(4) else ()
        return If(condition, (*meddling, use()), (use(),))

    def _do_statement(self, depth):
        return tree.Do((self._guard(), *self._body(depth + 1)))

    def _while_statement(self, depth):
        return tree.While(self._unknown(1), self._paced(self._guard(), *self._body(depth + 1)))

    def _paced(self, *body):
        """A loop's body, which may wait once in each pass."""
        at = self._random.randint(0, len(body))
        waits = self._waits and self.one_in(2)
        return (*body[:at], Call("wait", (1,)), *body[at:]) if waits else body

    def _switch_statement(self, depth):
        # Long runs of constant labels are what a back end would search for, or look up.
        pool = [0, 1, 2, 3, -1, 5, 7, 6, 4, -2, HIGHEST, LOWEST]
        labels = []
        for _ in range(self.pick(2, 1, 3, 6)):
            own = [pool.pop(self.pick(0, 1, -1) % len(pool)) for _ in range(self.pick(1, 2))]
            computed = self.pick("y", Operation("a", "mod", "b"), Call("slowly", ("x", 0)))
            labels.append((computed, *own) if self.one_in(8) else tuple(own))
        cases = [(self._saying("x"), *self._body(depth + 2, most=1)) for _ in [*labels, "else"]]
        subject = self._unknown(1)
        subject = self.pick(Operation(subject, "mod", 8), Operation(subject, "and", 7), subject)
        return tree.Switch(subject, tuple(cases), tuple(labels))

    def _for_statement(self, depth):
        """It has a few passes to make, often right up to a limit, where it may wrap and go on."""
        step = self.pick(None, None, -1, 2, -3, 0, 2**30, HIGHEST, LOWEST)
        stride = 1 if step is None else step
        last = wrap(self.pick(0, HIGHEST, LOWEST, 2**30) + self._small())
        first = wrap(last - stride * self.pick(3, 1, 0, -1) - self.pick(0, 1))
        runs_away = stride == 0 or abs(stride) > 3 or abs(last) > HIGHEST - 4
        bounds = [first, last, step]
        if self.one_in(3):
            bounds[self.pick(0, 1, 2)], runs_away = self._unknown(2), True
        elif self.one_in(2):
            at = self.pick(0, 1)
            bounds[at] = Assign(self.pick("a", "g1"), ":=", bounds[at])
        counter = self.pick(*_LOCALS, "g0")
        uses = Assign(
            "b", "+=", Operation(counter, self.pick("+", "*", "--", "/"), self.pick(2, 9))
        )
        body = (uses,) if self.one_in(3) else (self._saying(counter), uses, *self._body(depth + 1))
        guard = [self._guard()] if runs_away or (len(body) > 1 and self.one_in(2)) else []
        return tree.For(counter, bounds[0], bounds[1], self._paced(*guard, *body), bounds[2])
