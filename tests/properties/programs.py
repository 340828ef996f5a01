"""Hypothesis strategies for whole games: scripts, a game.toml and the player's input.

    @given(programs(threads=False, blocking="all"))
    def test_the_bit_changes_nothing(program):
        assert story(play(program, legacy=True)) == story(play(program, legacy=False))

Every program compiles, stays far from every limit, and does a bounded amount of work in each tick.
Its only possible faults are waiting for itself, a deadlock, a want for a map that has been left,
a thread command in legacy mode, and a wait in a `finally` that the compiler cannot see.
"""

from functools import lru_cache
from typing import NamedTuple

from hypothesis import strategies as st

from hspeak.language.compiler.program import compile_program
from tests.compiler.support import LIBRARY
from tests.properties import tree
from tests.properties.tree import Assign, Call, Flow, Id, If, NewScript, Operation
from tests.support import project_of, run_compiled

#: After this many scripts have begun, the rest end at once. Triggers can form cycles.
MOST_STARTS = 40
BOXES = 4
#: The rules on scenes, in parts, with the weight of each kind of statement.
SECTIONS = {
    "branches": {"together": 4, "race": 4},
    "finally": {"tidy": 5},
    "until": {"until": 2},
    "claims": {"claim": 6},
    "skipping": {"skippable": 4},
    "maps": {"stay": 3},
}
#: What a `finally` says as it is armed, and as it begins, unless a loop could pass it twice.
ARMED, TIDIED = -100, -200

_OPERATORS = ("+", "--", "==", "<", "<>", "and", "xor", "&&", "||")
_GUARD = If(Operation(Assign("starts", "+=", 1), ">", MOST_STARTS), (Flow("exit returning", 0),))
_NESTING = ("branch", "loop", "start", "together", "race", "tidy", "skippable")
#: The kinds of statement that need not wait, and so can stand in a `finally`.
_PROMPT = {"say", "assign", "call", "branch", "jump", "start", "pause", "kill", "ask", "reorder"}
_PROMPT |= {"timer", "box", "claim"}
_BLOCKING = Call("blocking script")


@st.composite
def programs(
    draw,
    *,
    threads=True,
    introspection=True,
    blocking="some",
    triggers=True,
    wants=True,
    waits_in_expressions=True,
    bits=(10, 33, 34, 110),
    sections=(),
):
    """A `tree.Program`.

    threads: `new script`, and the commands that pause, kill and await scripts.
    introspection: with `threads`, also those that walk and reorder the list.
    blocking: which scripts begin with `blocking script`: "none", "some" or "all".
    triggers: timers, key presses, and scripts on maps, NPCs and boxes.
    wants: boxes, doors, battles, teleports, and NPCs that are used or walk.
    waits_in_expressions: calls of scripts, which may wait, as operands and arguments.
    bits: the preference bits to choose at random. The rest are as in a new game.
    sections: which of `SECTIONS` to use.
    """
    kinds = {"say": 3, "wait": 5, "assign": 2, "call": 2, "branch": 1, "loop": 1, "jump": 1}
    if threads:
        kinds |= {"start": 6, "pause": 3, "kill": 2, "join": 3, "ask": 1}
        kinds |= {"reorder": 2} if introspection else {}
        kinds |= {"block": 1} if blocking == "some" else {}
    if triggers:
        kinds |= {"timer": 4, "key": 1} | ({"mute": 1} if threads else {})
    if wants:
        kinds |= {"box": 4, "travel": 3, "battle": 2, "npc": 2, "walk": 1}
    for section in sections:
        kinds |= SECTIONS[section]
    # Leaving some kinds out of each program makes the others meet more often.
    left_out = draw(st.sets(st.sampled_from([*kinds][2:]), max_size=len(kinds) // 2)) - {"start"}
    weighted = [
        kind for kind, weight in kinds.items() if kind not in left_out for _ in range(weight)
    ]
    names = ["main", *(f"s{number}" for number in range(1, draw(st.integers(2, 5))))]
    writer = _Writer(draw, names, weighted, waits_in_expressions, sections)
    scripts = [
        writer.script(name, blocking == "all" or (blocking == "some" and writer.one_in(3)))
        for name in names
    ]
    world = writer.world(triggers) if triggers or wants else {}
    if "skippable" in weighted or {"race", "key"} <= {*weighted}:
        # With no input, such key waits end by a rule of their own.
        world |= {"presses": writer.ticks(), "cancels": writer.ticks()}
    return tree.Program(tuple(scripts), bits={bit: writer.one_in(3) for bit in bits}, **world)


def play(program, **options):
    """Put a program through the product. The options are those of `tests.support.run_compiled`."""
    options = {"keys": program.keys, "ticks": program.ticks, "faults": True} | options
    return run_compiled(*_compiled(program.source, program.toml), **options)


@lru_cache(maxsize=2)
def _compiled(source, toml):
    """Generated programs call no library script, and leaving those out saves most of the time."""
    project = project_of(source, toml)
    return project.data, compile_program(project.sources, LIBRARY)


def story(played):
    """What a player would see of a run: its traces, and its boxes, maps and battles, by tick."""
    return played.timed, played.told("box", "box-closed", "map", "battle")


class _Place(NamedTuple):
    """What stands round a statement, out to the nearest call, block or branch."""

    is_branch: bool = False
    is_finally: bool = False
    is_loop: bool = False
    #: How many levels a `break` has to leave before it would leave that too.
    levels: int = 0


class _Writer:
    """Draws the parts of one program. In each choice the simplest comes first, for shrinking."""

    def __init__(self, draw, names, kinds, waits_in_expressions, sections):
        self._draw, self._names, self._kinds, self._sections = draw, names, kinds, sections
        self._waits_in_expressions = waits_in_expressions
        self._said = 0
        self._place = _Place()

    def pick(self, *options):
        return options[self._draw(st.integers(0, len(options) - 1))]

    def one_in(self, count):
        return self.pick(*range(count)) == count - 1

    def ticks(self):
        ticks = st.sets(st.integers(0, tree.Program.ticks - 1), min_size=2, max_size=14)
        return tuple(sorted(self._draw(ticks)))

    def world(self, triggers):
        def script(rarity=2):
            return self.pick(*self._names[1:]) if triggers and self.one_in(rarity) else None

        def npc():
            return tree.Npc(script(), self.pick(0, *range(BOXES + 1)))

        def box(number):
            chained = number < BOXES and self.one_in(4)
            return tree.Box(script(4), number + 1 if chained else script(3))

        world = {
            "maps": tuple(tree.Map(script(), script(), script(3), (npc(), npc())) for _ in (0, 1)),
            "boxes": tuple(box(number) for number in range(1, BOXES + 1)),
            "game_over": script(),
        }
        if self.one_in(2):
            world["presses"] = self.ticks()
            world["battles"] = tuple(self.pick("win", "flee", "lose") for _ in range(2))
        return world

    def script(self, name, blocking):
        # Scripts call only later ones, so there is no recursion.
        self._callees = self._names[self._names.index(name) + 1 :]
        self._variables = ["x"]
        self._readable = [*tree.PARAMETERS, "x", *tree.NUMBERS]
        subscript = None
        if "call" in self._kinds and self.one_in(5):
            self._readable.append(tree.SUBSCRIPT_PARAMETER)
            subscript = self._body(depth=2, most=3)
            self._readable.remove(tree.SUBSCRIPT_PARAMETER)
            self._callees = [*self._callees, tree.SUBSCRIPT]
        opening = [_BLOCKING] * blocking + [_GUARD, self._saying(Operation("a", "+", "b"))]
        body = (*opening, *self._body(depth=0, most=7 if name == "main" else 4))
        return tree.Script(name, body, tuple(self._variables), subscript)

    def _body(self, depth, most=3, place=None):
        outer, self._place = self._place, place or self._place
        statements, may_wait = [], not self._place.is_finally
        kinds = [kind for kind in self._kinds if may_wait or kind in _PROMPT]
        for _ in range(self._draw(st.integers(1, most))):
            kind = self.pick(*kinds)
            if kind in _NESTING and depth > 2:
                kind = "wait" if may_wait else "say"
            statements += getattr(self, f"_{kind}")(depth)
        self._place = outer
        return tuple(statements)

    # Expressions

    def _expression(self, depth=0):
        form = self.pick("variable", "number", "operation", "call", "assign") if depth < 2 else None
        if form == "operation":
            left, right = self._expression(depth + 1), self._expression(depth + 1)
            return Operation(left, self.pick(*_OPERATORS), right)
        may_wait = self._waits_in_expressions and not self._place.is_finally
        if form == "call" and may_wait and self._callees:
            return self._script_call(depth + 1)
        if form == "assign":
            return self._assignment(depth + 1)
        return self.pick(0, 1, 2, 3) if form == "number" else self.pick(*self._readable)

    def _assignment(self, depth):
        variable = self.pick("x", "a", *tree.NUMBERS)
        return Assign(variable, self.pick("+=", ":=", "-="), self._expression(depth))

    def _script_call(self, depth):
        name, argument = self.pick(*self._callees), self._expression(depth)
        if name == tree.SUBSCRIPT:
            return Call(name, (argument,))
        if self.one_in(5):
            return Call("run script by id", (Id(name), argument))
        return Call(name, (argument, self.pick(0, 1)))

    def _handle(self):
        me = Call("current script")
        return self.pick(*tree.HANDLES, *tree.HANDLES, me, Call("parent script", (me,)))

    def _saying(self, value=0):
        self._said += 1
        return Call("say", (self._said, value))

    def _said_after(self, name, *arguments):
        """A command that may stop its caller, and a trace that shows when it went on."""
        return [Call(name, arguments), self._saying()]

    # Statements. Each kind gives a list of them.

    def _say(self, depth):
        return [self._saying(self._expression())]

    def _wait(self, depth):
        return self._said_after("wait", self.pick(1, 1, 2, 3, 5, 0))

    def _assign(self, depth):
        return [self._assignment(0)]

    def _call(self, depth):
        if not self._callees:
            return self._say(depth)
        if self._place.is_finally:
            name = self._callees[0]
            unseen = Call("run script by id", (Id(name), 0))
            return self._say(depth) if name == tree.SUBSCRIPT else [self._saying(unseen)]
        return [Assign("x", ":=", self._script_call(1)), self._saying("x")]

    def _branch(self, depth):
        if self.one_in(3):
            cases = tuple(self._body(depth + 1, most=2) for _ in range(3))
            return [tree.Switch(self._expression(), cases)]
        otherwise = self._body(depth + 1) if self.one_in(2) else ()
        return [If(self._expression(), self._body(depth + 1), otherwise)]

    def _loop(self, depth):
        form = self.pick("for", "while", "poll")
        if form == "poll":
            unchanged = Operation(self.pick(*tree.NUMBERS), "==", 0)
            return [tree.While(unchanged, tuple(self._said_after("wait", self.pick(1, 2, 4))))]
        counter, passes = f"i{len(self._variables)}", self.pick(2, 3)
        self._variables.append(counter)
        self._readable.append(counter)
        place = self._place._replace(is_loop=True, levels=self._place.levels + 1)
        body = self._body(depth + 1, place=place)
        if form == "for":
            return [tree.For(counter, 1, passes, body)]
        return [tree.While(Operation(Assign(counter, "+=", 1), "<=", passes), body)]

    def _jump(self, depth):
        if self._place.is_branch:
            leave = Flow("break", self.pick(*range(1, self._place.levels + 1)))
            return [If(self._expression(1), (leave,))]
        word = self.pick("return", "exit returning", "break")
        value = self.pick(1, 2) if word == "break" else self._expression()
        return [If(self._expression(1), (Flow(word, value),))]

    def _start(self, depth):
        if self._callees and self.one_in(4):
            body = (self._script_call(1),)
        else:
            body = (self._saying(), *self._body(depth + 1, place=_Place()))
        start = NewScript(body, paused=self.one_in(6))
        return [Assign(self.pick(*tree.HANDLES), ":=", start), self._saying()]

    def _pause(self, depth):
        verb = self.pick("pause", "resume", "resume" if self._place.is_finally else "both")
        name, given = ("all scripts", ()) if self.one_in(4) else ("script", (self._handle(),))
        if given and "branches" in self._sections:
            given += (self.pick(0, 1),)
        if verb != "both":
            return self._said_after(f"{verb} {name}", *given)
        return [Call(f"pause {name}", given), *self._wait(depth), Call(f"resume {name}", given)]

    def _kill(self, depth):
        if self.one_in(6):
            return self._said_after("exit thread")
        return self._said_after("kill script", self._handle(), self.pick(0, 1))

    def _join(self, depth):
        if self.one_in(2):
            return self._said_after("wait for child scripts", self.pick(0, 1))
        return self._said_after("wait for script", self.pick(*tree.HANDLES))

    def _ask(self, depth):
        question = self.pick("script is running", "script is paused")
        return [self._saying(Call(question, (self._handle(),)))]

    def _reorder(self, depth):
        form = self.pick("move script before", "move script after", "first script", "next script")
        if form.startswith("move"):
            return [Call(form, (self._handle(), self._handle()))]
        found = Call(form, (self._handle(),) if form == "next script" else ())
        return [self._saying(Operation(found, "==", self._handle()))]

    def _block(self, depth):
        return self._said_after("blocking script")

    def _timer(self, depth):
        script = Id(self.pick(*self._names[1:]))
        return [Call("set timer", (self.pick(0, 1, 2), self.pick(0, 1, 2), 1, script))]

    def _key(self, depth):
        key = self.pick("use key", "cancel key") if "skipping" in self._sections else "use key"
        return self._said_after("wait for key", key)

    def _mute(self, depth):
        return [Call("pause script triggers"), *self._wait(depth), Call("resume script triggers")]

    def _box(self, depth):
        show = Call("show text box", (self.pick(*range(1, BOXES + 1)),))
        read = None if self._place.is_finally else "wait for text box"
        then = self.pick(read, read, "advance text box", None)
        return [show, *([Call(then)] if then else []), self._saying(Call("current text box"))]

    def _travel(self, depth):
        doors = [Call("use door", (door,)) for door in (0, 0, 1)]
        teleports = [Call("teleport to map", (map, 3, 3)) for map in (1, 0)]
        return [self.pick(*teleports, *doors), self._saying(Call("current map"))]

    def _battle(self, depth):
        return [self._saying(Call("fight formation", (self.pick(0, 1),)))]

    def _npc(self, depth):
        return self._said_after("use npc", self.pick(0, 1))

    def _walk(self, depth):
        npc = self.pick(0, 1)
        return [Call("walk npc", (npc, "right", 1)), *self._said_after("wait for npc", npc)]

    def _scope(self, word, depth):
        def branch():
            if self.one_in(4):
                return self._script_call(1) if self._callees else self._wait(depth)[0]
            return tree.Do(self._body(depth + 1, place=_Place(is_branch=True, levels=1)))

        return tree.Scope(word, tuple(branch() for _ in range(self.pick(2, 2, 3))))

    def _together(self, depth):
        return [self._scope("together", depth), self._saying()]

    def _race(self, depth):
        return [Assign("x", ":=", self._scope("first of", depth)), self._saying("x")]

    def _skippable(self, depth):
        scene = tree.Do(self._body(depth + 1, most=4, place=_Place(is_branch=True, levels=1)))
        return [Assign("x", ":=", tree.Scope("skippable", (scene,))), self._saying("x")]

    def _tidy(self, depth):
        armed = self._saying(0 if self._place.is_loop else ARMED)
        tidied = Call("say", (self._said, 0 if self._place.is_loop else TIDIED))
        body = self._body(depth + 1, most=2, place=_Place(is_finally=True))
        return [tree.Finally((tidied, *body)), armed]

    def _until(self, depth):
        counting = Operation(Assign("x", "+=", 1), ">", self.pick(2, 0, 4))
        ended = Call("not", (Call("script is running", (self.pick(*tree.HANDLES),)),))
        conditions = [counting, *tree.NUMBERS, *[ended] * ("start" in self._kinds)]
        return [tree.WaitUntil(self.pick(*conditions)), self._saying()]

    def _claim(self, depth):
        thing = self.pick("player", "player", "player", "random enemies")
        suspend, resume = Call(f"suspend {thing}"), Call(f"resume {thing}")
        forms = [[suspend], [suspend], [resume]]
        forms += [[Call("write general", (tree.WORD_OF_SUSPENSIONS, self.pick(0, 2, 66)))]]
        if not self._place.is_finally:
            forms += [[suspend, *self._wait(depth), resume]] * 2
            forms += [[suspend, tree.Finally((resume,))]] * 2 * ("finally" in self._sections)
        return [*self.pick(*forms), self._saying(Call("read general", (tree.WORD_OF_SUSPENSIONS,)))]

    def _stay(self, depth):
        return [Call("this map only")]
