"""A Hypothesis strategy for well-kinded programs that use text, lists and records."""

from typing import NamedTuple

from hypothesis import strategies as st

from tests.properties import tree
from tests.properties.tree import Assign, Call, Flow, If, NewScript, Operation
from tests.properties.value_tree import (
    GLOBALS,
    KINDS,
    LETTERS,
    RECORDS,
    ForEach,
    Function,
    Items,
    Part,
    Program,
    Script,
    SetString,
    Store,
    Text,
    kind_of,
)

_TEXTS = ("", "a", "\xe9", "Bat", "Ogre", "Ogres", 'say "hi"', "\xe9t\xe9 \\ long enough")
_WAIT, _SAVE = Call("wait", (1,)), Call("save in slot", (1,))
#: The strings that a lowered game borrows, written so that its compiler cannot see which they are.
_STRINGS = [Operation(Operation("never", "+", 200), "+", rest) for rest in (54, 55)]
#: These two serve for every kind.
_GENERIC = (
    Script("same", (Flow("return", "x"),), ("x",), result=None),
    Script("slowly", (_WAIT, Flow("return", "x")), ("x",), result=None),
)


def sample(kind):
    """Something that is plainly of that kind."""
    if kind.startswith("["):
        return Items((sample(kind[1:-1]),))
    if kind in RECORDS:
        return Function(kind, tuple(sample(it) for it, _ in RECORDS[kind].values()), kind)
    return Text("t") if kind == "text" else 1


class Heading(NamedTuple):
    name: str
    parameters: tuple
    result: str
    waits: bool


class Place(NamedTuple):
    """What is allowed where a statement stands."""

    waits: bool
    #: The kind that `return` takes, if it can be used.
    result: str | None
    loops: int = 0
    can_tidy: bool = True
    has_subscript: bool = False


class Writer:
    def __init__(self, random, threads):
        self.random, self.threads = random, threads
        self.headings = [self.heading(number) for number in range(3)]
        self.named = {}

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, percent):
        """Hypothesis shrinks towards false."""
        return self.random.randrange(100) >= 100 - percent

    def heading(self, number):
        kinds = [self.pick(*KINDS) for _ in range(self.pick(0, 1, 2))]
        parameters = tuple(f"{LETTERS[kind]}{at}" for at, kind in enumerate(kinds))
        return Heading(f"s{number}", parameters, self.pick(*KINDS), waits=number > 0)

    def program(self):
        given = tuple(Assign(it, ":=", sample(kind_of(it))) for it in GLOBALS[: len(KINDS)])
        main = self.script(Heading("main", (), "number", True), 7, If("never", given))
        loaded = Assign("loaded", ":=", 1), *(Call("say", (it,)) for it in GLOBALS[: len(KINDS)])
        reloaded = self.script(Heading("reloaded", (), "number", True), 1, *loaded)
        others = [self.script(each, 2) for each in self.headings]
        bits = {111: self.threads}
        return Program((main, reloaded, *others, *_GENERIC), bits=bits, ticks=30)

    def script(self, heading, length, *first):
        self.named = dict.fromkeys(heading.parameters)
        subscript = self.block(Place(False, None), 1) if self.chance(25) else None
        place = Place(heading.waits, heading.result, has_subscript=subscript is not None)
        body = tuple(each for _ in range(length) for each in self.statement(place, 2))
        body += tuple(Call("say", (each,)) for each in self.named)
        if self.chance(70):
            body += (Flow("return", self.value(heading.result, place, 2)),)
        variables = tuple(each for each in self.named if each not in heading.parameters)
        # Either a variable is given a value at once, or its kind is settled and it starts blank.
        begun = [each for each in variables if self.chance(70)]
        start = [Assign(each, ":=", sample(kind_of(each))) for each in begun]
        settling = [Assign(it, ":=", sample(kind_of(it))) for it in self.named if it not in begun]
        settling.append(Flow("return", sample(heading.result)))
        guarded = If(Operation(Assign("calls", "+=", 1), "<", 12), body)
        body = (*first, *start, If("never", tuple(settling)), *(body if first else [guarded]))
        return Script(heading.name, body, heading.parameters, variables, heading.result, subscript)

    def variable(self, kind):
        name = LETTERS[kind] + self.pick("0", "0", "1", "g")
        self.named |= {} if name in GLOBALS else {name: None}
        return name

    # Statements

    def block(self, place, depth, most=3):
        count = self.random.randint(1, most)
        return tuple(each for _ in range(count) for each in self.statement(place, depth))

    def statement(self, place, depth):
        ways = [self.showing, self.showing, self.changing, self.changing, self.changing]
        ways += [self.leaving] * self.chance(30) + [self.saving] * (depth > 1)
        ways += [lambda *_: [_WAIT]] * place.waits
        if depth:
            ways += [self.flow] * 3 + [self.starting] * 3 * self.threads + [self.scope]
        return self.pick(*ways)(place, depth)

    def showing(self, place, _depth):
        if self.chance(25):
            callable = [it for it in self.headings if it.waits <= place.waits]
            return [Call("say", (self.call(self.pick(*callable), place, 2),))]
        if self.chance(30):
            return [Call("trace", (self.value("text", place, 2),))]
        return [Call("say", (self.value(self.pick(*KINDS), place, 2),))]

    def changing(self, place, _depth):
        if self.chance(8):
            return [SetString(self.pick(*_STRINGS), self.value("text", place, 1))]
        if self.chance(8):
            return [Function("sort", (self.variable(self.pick("[number]", "[text]")),))]
        if self.chance(25):
            return [self.lengthening(place, 1)]
        return [self.assignment(self.pick(*KINDS), place, 2)]

    def leaving(self, place, _depth):
        ways = [Flow(word, 1) for word in ("break", "continue") if place.loops]
        if place.result:
            value = self.value(place.result, place, 1)
            ways += [Flow("return", value), Flow("exit returning", value)]
            ways.append(Flow("break", Operation("never", "+", self.pick(1, 2))))
        return [If(self.value("number", place, 1), (self.pick(*ways),))] if ways else []

    def saving(self, place, _depth):
        if place.waits and self.chance(50):
            rest = self.block(place, 0, 2)
            return [_SAVE, *rest, If(Call("not", ("loaded",)), (Call("load from slot", (1,)),))]
        return [_SAVE]

    def flow(self, place, depth):
        looping = place._replace(loops=place.loops + 1)
        if self.chance(30):
            condition = self.value(self.pick("number", "enemy"), place, 2)
            return [If(condition, self.block(place, depth - 1), self.block(place, depth - 1, 1))]
        if self.chance(25):
            labels = (self.literal("text"), self.result("text", place, 1)), (self.variable("text"),)
            cases = tuple(self.block(looping, depth - 1, 1) for _ in range(3))
            return [tree.Switch(self.value("text", place, 1), cases, labels)]
        kind = self.pick("number", "text", "[number]", "enemy")
        items, variable = self.value(f"[{kind}]", place, 2), self.variable(kind)
        return [ForEach(variable, items, self.block(looping, depth - 1))]

    def starting(self, place, depth):
        handle, paused = self.pick("h0", "h1"), self.chance(30)
        if self.chance(40):
            inner = place if paused else Place(True, None)
            body = (
                self.pick(self.call(self.pick(*self.headings), inner, 1), *self.showing(inner, 0)),
            )
        else:
            body = self.block(Place(True, None, can_tidy=place.can_tidy), depth - 1)
        start = Assign(handle, ":=", NewScript(body, paused))
        between = self.block(place, 0, 2) if self.chance(60) else ()
        ends = [(), (Call("kill script", (handle, self.pick(0, 1))),)]
        ends += [(Call("resume script", (handle,)),)] * 3 * paused
        return [start, *between, *self.pick(*ends)]

    def scope(self, place, depth):
        if place.can_tidy and self.chance(50):
            return [tree.Finally(self.block(Place(False, None, can_tidy=False), depth - 1))]
        if not (place.waits and self.threads):
            return []
        branches = (tree.Do(self.block(Place(True, None), depth - 1)) for _ in range(2))
        return [tree.Scope(self.pick("together", "first of"), tuple(branches))]

    # Expressions

    def value(self, kind, place, depth):
        if not depth or not self.chance(75):
            return self.variable(kind) if self.chance(60) else self.literal(kind)
        ways = [self.particular] * 5 + [self.result] * 3 + [self.part] * 2 + [self.assignment]
        return self.pick(*ways)(kind, place, depth - 1)

    def literal(self, kind):
        if kind == "number":
            return self.pick(0, 1, -1, 2, 3, 2147483647)
        return Text(self.pick(*_TEXTS)) if kind == "text" else sample(kind)

    def index(self, place, depth):
        return self.value("number", place, depth) if self.chance(10) else self.pick(0, -1, 0, 1)

    def call(self, heading, place, depth):
        given = (self.value(kind_of(each), place, depth) for each in heading.parameters)
        return Call(heading.name, tuple(given))

    def result(self, kind, place, depth):
        own = [it for it in self.headings if it.result == kind and it.waits <= place.waits]
        if own and self.chance(85):
            return self.call(self.pick(*own), place, depth)
        if kind == "number" and place.has_subscript:
            return Call(tree.SUBSCRIPT, (0,))
        name = "slowly" if place.waits and self.chance(50) else "same"
        return Call(name, (self.value(kind, place, depth),))

    def part(self, kind, place, depth):
        """A variable, if nothing can hold that kind."""
        holders = [(f"[{kind}]", None)] * (f"[{kind}]" in KINDS)
        for record, fields in RECORDS.items():
            holders += [(record, name) for name, (it, _) in fields.items() if it == kind]
        if not holders:
            return self.variable(kind)
        holder, field = self.pick(*holders)
        whole = self.value(holder, place, depth)
        return Part(whole, Text(field) if field else self.index(place, depth), kind)

    def assignment(self, kind, place, depth):
        target = self.part(kind, place, min(depth, 1)) if self.chance(40) else self.variable(kind)
        word = self.pick(":=", "+=") if kind in ("number", "text") else ":="
        is_cleared = kind in RECORDS and self.chance(10)
        value = "none" if is_cleared else self.value(kind, place, depth)
        return (Store if isinstance(target, Part) else Assign)(target, word, value)

    def lengthening(self, place, depth):
        kind = self.pick("number", "text", "[number]", "enemy")
        items, item = (self.value(each, place, depth) for each in (f"[{kind}]", kind))
        if self.chance(30):
            return Function("insert", (items, self.index(place, depth), item))
        return Function("append", (items, item))

    def particular(self, kind, place, depth):
        def some(*kinds):
            return tuple(self.value(each, place, depth) for each in kinds)

        def function(name, *kinds):
            return lambda: Function(name, some(*kinds), kind)

        def operation(word, *kinds):
            return lambda: Operation((sides := some(*kinds))[0], word, sides[1])

        def small():
            return self.pick(1, 2, 0, 3, 9, -1, -2, -9)

        other, item = self.pick(*KINDS), self.pick("number", "text", "[number]", "enemy")
        if kind == "number":
            ways = [
                operation("+", kind, kind),
                operation(self.pick("==", "<>"), other, other),
                function("length", self.pick("text", f"[{item}]")),
                function("find", *self.pick(("text", "text"), (f"[{item}]", item))),
                lambda: self.lengthening(place, depth),
                lambda: Call("string length", some("text")),
                lambda: Call("string equal", (*some("text"), self.pick(*_STRINGS, *some("text")))),
            ]
        elif kind == "text":
            ways = [
                operation("+", kind, kind),
                operation("+", *self.pick((kind, "number"), ("number", kind))),
                lambda: Function("part of", (*some(kind), small(), small()), kind),
                lambda: Part(*some(kind), self.index(place, depth), kind),
                lambda: Function("text of string", (self.pick(*_STRINGS),), kind),
            ]
        elif kind in RECORDS:
            fields = [it for it, _ in RECORDS[kind].values()]
            ways = [function(kind, *fields[: self.pick(1, 2, 3, 0)]), function("copy of", kind)]
        else:
            ways = [
                lambda: Items(some(*[kind[1:-1]] * self.pick(1, 2, 3))),
                lambda: Function("list of", (self.pick(2, 0, 3, -1), *some(kind[1:-1])), kind),
                function("copy of", kind),
            ]
        if f"[{kind}]" in KINDS:
            ways.append(
                lambda: Function("remove at", (*some(f"[{kind}]"), self.index(place, 0)), kind)
            )
        return self.pick(*ways)()


def value_programs(threads=True):
    """Without `threads` it is in legacy mode."""
    randoms = st.randoms(use_true_random=False)
    return randoms.map(lambda random: Writer(random, threads).program())
