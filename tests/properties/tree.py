"""The small tree that generated programs are made of, and how it is written as a game's files.

An expression is an `int`, a variable's name, or one of the first seven classes. Any of those
can also be a statement. Nothing here knows the product.
"""

from dataclasses import dataclass, field, is_dataclass
from textwrap import indent

#: `h` globals hold handles, which are never traced. `starts` counts the scripts that have begun.
NUMBERS, HANDLES = ("g0", "g1"), ("h0", "h1", "h2")
GLOBALS = (*NUMBERS, *HANDLES, "starts")
#: Every script has these parameters. Its subscript, if it has one, has the name and parameter.
PARAMETERS, SUBSCRIPT, SUBSCRIPT_PARAMETER = ("a", "b"), "inner", "c"
#: The general word whose top two bits are preference bits 110 and 111.
WORD_OF_THE_BITS = 225
WORD_OF_SUSPENSIONS = 44


@dataclass(frozen=True)
class Call:
    """Of a command or a script. `say(at, value)` is the script that traces."""

    name: str
    arguments: tuple = ()


@dataclass(frozen=True)
class Id:
    script: str


@dataclass(frozen=True)
class Operation:
    left: object
    operator: str
    right: object


@dataclass(frozen=True)
class Assign:
    variable: str
    operator: str
    value: object


@dataclass(frozen=True)
class Write:
    """`$string="text"`, or with the operator `+`, `$string+"text"`."""

    string: int
    operator: str
    text: str


@dataclass(frozen=True)
class NewScript:
    body: tuple
    paused: bool = False


@dataclass(frozen=True)
class Scope:
    """`together` or `first of`, whose statements are branches, or `skippable`."""

    word: str
    body: tuple


@dataclass(frozen=True, eq=False)
class Finally:
    body: tuple


@dataclass(frozen=True)
class WaitUntil:
    condition: object


@dataclass(frozen=True)
class If:
    condition: object
    then: tuple
    otherwise: tuple = ()


@dataclass(frozen=True)
class While:
    condition: object
    body: tuple


@dataclass(frozen=True)
class For:
    counter: str
    first: object
    last: object
    body: tuple
    #: None leaves it out, which means 1.
    step: object = None


@dataclass(frozen=True)
class Do:
    body: tuple


@dataclass(frozen=True)
class Switch:
    subject: object
    #: The body of each case, and last that of the default.
    cases: tuple
    #: Each case's labels. Left out, they are `case (0)`, `case (1)` and so on.
    labels: tuple = ()

    @property
    def case_labels(self):
        return self.labels or [(number,) for number in range(len(self.cases) - 1)]


@dataclass(frozen=True)
class Flow:
    """`break`, `continue`, `return` or `exit returning`."""

    word: str
    value: object


@dataclass(frozen=True)
class Script:
    name: str
    body: tuple
    variables: tuple = ()
    subscript: tuple | None = None


@dataclass(frozen=True)
class Npc:
    script: str | None = None
    box: int = 0


@dataclass(frozen=True)
class Map:
    """Of two. Door 0 leads to the other one, and there is no door 1."""

    autorun: str | None = None
    after_battle: str | None = None
    on_keypress: str | None = None
    npcs: tuple = (Npc(), Npc())


@dataclass(frozen=True)
class Box:
    instead_script: str | None = None
    #: The next box's number, or a script's name.
    after: int | str | None = None


@dataclass(frozen=True)
class Program:
    #: The first is `main`, the new-game script.
    scripts: tuple
    maps: tuple = (Map(), Map())
    #: Numbered from 1.
    boxes: tuple = ()
    game_over: str | None = None
    load_game: str | None = None
    add_hero: str | None = None
    #: Preference bits by number. The rest are as in a new game.
    bits: dict = field(default_factory=dict)
    #: The ticks in which the use key is pressed, and how each battle turns out. With None for the
    #: first, there is no input file: boxes and key waits advance by themselves.
    presses: tuple | None = None
    battles: tuple = ()
    #: The ticks in which the cancel key is pressed, if there is an input file.
    cancels: tuple = ()
    #: How long to play it for. It may have come to rest by then, or not.
    ticks: int = 48

    @property
    def source(self):
        numbered = ", ".join(f"{id}, {name}" for id, name in enumerate(GLOBALS))
        head = [f"global variable({numbered})", "script, say, at, value (trace value(at, value))"]
        return "\n".join(head + [_script(script) for script in self.scripts]) + "\n"

    @property
    def toml(self):
        tables = {
            "bits": {str(bit): on for bit, on in self.bits.items()},
            "triggers": {
                "new-game": "main",
                "game-over": self.game_over,
                "load-game": self.load_game,
                "add-hero": self.add_hero,
            },
        }
        for number, map in enumerate(self.maps):
            tables[f"maps.{number}"] = {
                "autorun": map.autorun,
                "autorun-argument": 7,
                "after-battle": map.after_battle,
                "on-keypress": map.on_keypress,
            }
            tables[f"maps.{number}.doors.0"] = {"at": [9, 9]}
            tables[f"[maps.{number}.doors.0.to]"] = {"map": 1 - number, "door": 0}
            for id, npc in enumerate(map.npcs):
                place = {"at": [0, 20 + id], "argument": 5}
                tables[f"maps.{number}.npcs.{id}"] = place | {
                    "script": npc.script,
                    "box": npc.box or None,
                }
        for number, box in enumerate(self.boxes, 1):
            after = "after" if isinstance(box.after, int) else "after-script"
            tables[f"boxes.{number}"] = {"instead-script": box.instead_script, after: box.after}
        if self.cancels:
            # The cancel key is also the menu key. This menu, once open, disturbs nothing.
            tables["menus.0"] = {"allow-gameplay": True, "no-close": True}
        return "".join(_table(name, keys) for name, keys in tables.items())

    @property
    def keys(self):
        """The text of the input file, or None."""
        if self.presses is None:
            return None
        presses = [(tick, "use") for tick in self.presses]
        presses += [(tick, "cancel") for tick in self.cancels]
        lines = [f"{tick} press {key}" for tick, key in sorted(presses)]
        return "\n".join(lines + [f"battle {outcome}" for outcome in self.battles])

    def _repr_pretty_(self, printer, _cycle):
        """Hypothesis shows a failing program as its files."""
        printer.text(f"\n{self.source}\n# game.toml\n{self.toml}\n# input\n{self.keys}\n")


def _table(name, keys):
    lines = [f"{key} = {value!r}".lower() for key, value in keys.items() if value is not None]
    return "\n".join([f"[{name}]", *lines, ""])


def _script(script):
    body = list(map(text, script.body))
    if script.variables:
        body.append(f"variable({', '.join(script.variables)})")
    if script.subscript is not None:
        body.append(f"subscript, {SUBSCRIPT}, {SUBSCRIPT_PARAMETER} {_block(script.subscript)}")
    lines = indent("\n".join(body), "  ")
    return f"plotscript, {script.name}, {', '.join(PARAMETERS)}, begin\n{lines}\nend"


def _block(statements):
    lines = "".join(f"{text(statement)}\n" for statement in statements)
    return f"(\n{indent(lines, '  ')})" if statements else "()"


def text(node):
    """An expression or a statement, as HamsterSpeak."""
    match node:
        case Call(name, arguments):
            return f"{name}({_listed(arguments)})"
        case Id(script):
            return f"@{script}"
        case Operation(left, operator, right) | Assign(left, operator, right):
            spelt = f", {operator}," if operator.isalpha() else f" {operator}"
            return f"{_operand(left)}{spelt} {_operand(right)}"
        case Write(string, operator, written):
            return f'${string}{operator}"{written}"'
        case NewScript(body, paused):
            return f"new {'paused ' * paused}script {_block(body)}"
        case Scope(word, body):
            return f"{word} {_block(body)}"
        case Finally(body):
            return f"finally {_block(body)}"
        case WaitUntil(condition):
            return f"wait until({text(condition)})"
        case If(condition, then, otherwise):
            rest = f" else {_block(otherwise)}" if otherwise else ""
            return f"if ({text(condition)}) then {_block(then)}{rest}"
        case While(condition, body):
            return f"while ({text(condition)}) do {_block(body)}"
        case For(counter, first, last, body, step):
            bounds = (first, last) if step is None else (first, last, step)
            return f"for ({counter}, {_listed(bounds)}) do {_block(body)}"
        case Do(body):
            return f"do {_block(body)}"
        case Switch(subject, (*cases, default)):
            labelled = zip(node.case_labels, cases, strict=True)
            lines = [f"case ({_listed(labels)}) do {_block(body)}" for labels, body in labelled]
            return f"switch ({text(subject)}) do {_block([*lines, f'else {_block(default)}'])}"
        case Flow(word, value):
            return f"{word}({text(value)})"
    return str(node)


def as_written(node):
    """It and all that it holds, in the order of the source."""
    yield node
    parts = vars(node).values() if is_dataclass(node) else node if type(node) is tuple else ()
    for part in parts:
        yield from as_written(part)


def _listed(nodes):
    return ", ".join(map(_operand, nodes))


def _operand(node):
    return f"({text(node)})" if isinstance(node, (Operation, Assign, Write)) else text(node)
