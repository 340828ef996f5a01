"""What `tree` gains for programs that have text, lists and records. Nothing here knows the product.

A kind is written as "number", "text", a record's name, or another kind in square brackets.
"""

from dataclasses import dataclass
from textwrap import indent

from tests.properties import tree

#: Each field's kind and default.
RECORDS = {
    "enemy": {"name": ("text", "imp"), "hp": ("number", 10), "loot": ("[text]", ["rag"])},
    "party": {"boss": ("enemy", None), "foes": ("[enemy]", [])},
}
KINDS = ("number", "text", "[number]", "[text]", "[[number]]", "enemy", "[enemy]", "party")
#: A variable's first letter gives its kind. There is a global of each, whose name ends in `g`.
LETTERS = dict(zip(KINDS, "ntlwmeap", strict=True))
#: `never` stays 0, so that lines which only settle a kind are not run.
GLOBALS = (*(f"{letter}g" for letter in LETTERS.values()), "h0", "h1", "calls", "loaded", "never")


def kind_of(variable):
    kinds = (kind for kind, letter in LETTERS.items() if variable[:-1] == letter)
    return next(kinds, "number")


def _listed(nodes):
    return ", ".join(
        f"({tree.text(each)})" if _is_loose(each) else tree.text(each) for each in nodes
    )


def _is_loose(node):
    return isinstance(node, (tree.Operation, tree.Assign, SetString))


@dataclass(frozen=True)
class Text:
    value: str

    def __str__(self):
        escapes = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\xe9": "\\xe9"}
        return '"' + "".join(escapes.get(each, each) for each in self.value) + '"'


@dataclass(frozen=True)
class Items:
    items: tuple

    def __str__(self):
        return f"[{_listed(self.items)}]"


@dataclass(frozen=True)
class Part:
    """An item or a character, or if `key` is a `Text`, a field."""

    whole: object
    key: object
    #: That of the part.
    kind: str

    def __str__(self):
        key = f".{self.key.value}" if isinstance(self.key, Text) else f"[{tree.text(self.key)}]"
        return _listed([self.whole]) + key


@dataclass(frozen=True)
class Store:
    part: Part
    operator: str
    value: object

    def __str__(self):
        return f"({self.part} {self.operator} {_listed([self.value])})"


@dataclass(frozen=True)
class Function:
    """`length`, `append` and the like, or a record's name."""

    name: str
    arguments: tuple
    kind: str = "number"

    def __str__(self):
        return f"{self.name}({_listed(self.arguments)})"


@dataclass(frozen=True)
class SetString:
    id: object
    text: object

    def __str__(self):
        return f"$({tree.text(self.id)}) = ({tree.text(self.text)})"


@dataclass(frozen=True)
class ForEach:
    variable: str
    items: object
    body: tuple

    def __str__(self):
        return f"for each({self.variable}, {_listed([self.items])}) {tree.text(tree.Do(self.body))}"


@dataclass(frozen=True)
class Script:
    name: str
    body: tuple
    parameters: tuple = ()
    variables: tuple = ()
    result: str | None = "number"
    subscript: tuple | None = None

    def __str__(self):
        lines = [f"variable({name})" for name in self.variables] + [*map(tree.text, self.body)]
        if self.subscript is not None:
            block = tree.text(tree.Do(self.subscript)).removeprefix("do")
            lines.append(f"subscript, {tree.SUBSCRIPT}, {tree.SUBSCRIPT_PARAMETER}{block}")
        word = "plotscript" if self.name in ("main", "reloaded") else "script"
        heading = ", ".join([word, self.name, *self.parameters, "begin"])
        return "\n".join([heading, indent("\n".join(lines), "  "), "end"])


def _default(value):
    if isinstance(value, list):
        return Items(tuple(map(_default, value)))
    return Text(value) if isinstance(value, str) else "none" if value is None else value


@dataclass(frozen=True)
class Program(tree.Program):
    load_game: str = "reloaded"

    @property
    def source(self):
        lines = [f"global variable({id}, {name})" for id, name in enumerate(GLOBALS)]
        for name, fields in RECORDS.items():
            listed = ", ".join(f"{it} = {_default(value)}" for it, (_, value) in fields.items())
            lines.append(f"define record({name}, {listed})")
        lines.append("script, say, x (trace value(x))")
        return "\n".join([*lines, *map(str, self.scripts), ""])
