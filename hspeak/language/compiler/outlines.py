"""Declares a script, its parameters, variables and subscripts, so that its body can be parsed."""

from __future__ import annotations

from dataclasses import dataclass, field

from hspeak.language.catalogue import hint_for
from hspeak.language.compiler.naming import MAX_ARGUMENTS, BadEntry, Fields, declare, read_obsolete
from hspeak.language.compiler.symbols import Local, Obsolete, Scope, ScriptSymbol
from hspeak.language.syntax.blocks import TopBlock
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.source import Place
from hspeak.language.syntax.surface import (
    FaultyEntry,
    ListDeclaration,
    ParameterEntry,
    ScriptDeclaration,
    last_token,
)
from hspeak.language.syntax.tokens import NAME, SYMBOL, Token

MAX_LOCALS = 100
MAX_SUBSCRIPT_DEPTH = 4

_SUBSCRIPT_ROLE = -1


@dataclass(slots=True, eq=False, repr=False)
class Outline:
    """A script or a subscript, with the names that it declares."""

    script: ScriptSymbol
    scope: Scope
    #: The top-level block that it is, or is in.
    block: TopBlock
    #: Those whose bodies are to be compiled, by the place of the word `subscript`.
    subscripts: dict[Place, Outline] = field(default_factory=dict)

    def scripts(self) -> list[ScriptSymbol]:
        """Its own, then those inside it."""
        return [self.script, *(it for each in self.subscripts.values() for it in each.scripts())]


@dataclass(slots=True, eq=False, repr=False)
class Usage:
    """What is noted while a top-level script and its subscripts are built."""

    #: Each name that is looked up: while none of them changes, neither does the script.
    names: set[str]
    #: Whether anything in its own text is a value, or needs one.
    has_values: bool = False
    #: Whether `x + 0` and the like are to be simplified, and whether any has been.
    simplifies: bool = True
    is_simplified: bool = False


class Outliner:
    def __init__(self, scope: Scope, report: Report, wide_text: bool) -> None:
        self._wide_text = wide_text
        self._scope = scope
        self._report = report

    def begin(
        self,
        node: ScriptDeclaration,
        block: TopBlock,
        role: int,
        obsolete: Obsolete | None,
        parent: Outline | None = None,
    ) -> Outline | None:
        """Declare the script's name. Its variables must wait until all such names are known."""
        scope, name = parent.scope if parent else self._scope, node.name
        fields = Fields(scope, self._report, wide_text=self._wide_text)
        if isinstance(name, FaultyEntry):
            if name.rest:
                fields.unexpected("the script's name", name.rest, node.word)
                fields.excuse(name)
            else:
                self._report.tell("bad-declaration.no-name", node.word)
            return None
        script = ScriptSymbol(name.spelling, 0, [], role, parent.script if parent else None)
        script.obsolete = obsolete
        declare(scope, name, script, self._report)
        for at, parameter in enumerate(node.parameters):
            try:
                self._parameter(parameter, fields, script)
            except BadEntry:
                # Its last field is the part that is wrong.
                fields.excuse([parameter[-1], node.parameters[at + 1 :]])
                break
        return Outline(script, Scope(scope), block)

    def complete(self, outline: Outline, node: ScriptDeclaration) -> list[Outline]:
        """Declare all that is inside a script. Return it followed by its subscripts."""
        for parameter in node.parameters[: len(outline.script.defaults or ())]:
            assert isinstance(parameter, ParameterEntry)
            self._local(outline, parameter.name)
        subscripts: list[tuple[Outline, ScriptDeclaration]] = []
        obsolete = None
        for item in node.body.items:
            if isinstance(item, ScriptDeclaration):
                if inner := self._subscript(item, obsolete, outline):
                    subscripts.append((inner, item))
                obsolete = None
            elif isinstance(item, ListDeclaration) and item.word.text == "variable":
                self._variables(item, outline)
            elif isinstance(item, ListDeclaration):
                obsolete = read_obsolete(item, self._report)
                if outline.block.beside(last_token(item), 1).text not in ("subscript", "@obsolete"):
                    self._report.tell("bad-declaration.obsolete-inside", item.word)
        found = [outline]
        for inner, item in subscripts:
            if len(outline.script.lineage) > MAX_SUBSCRIPT_DEPTH:
                item = item._replace(body=item.body._replace(items=[]))
            else:
                outline.subscripts[item.word.place] = inner
            found += self.complete(inner, item)
        return found

    def _parameter(
        self, entry: ParameterEntry | FaultyEntry, fields: Fields, script: ScriptSymbol
    ) -> None:
        if isinstance(entry, FaultyEntry):
            raise fields.unexpected("the name of an argument", entry.rest, entry.rest[0])
        name, defaults = entry.name, script.defaults
        assert defaults is not None
        defaults.append(0)
        if len(defaults) == MAX_ARGUMENTS + 1:
            self._report.tell("too-many-arguments.script", name, most=MAX_ARGUMENTS)
        if entry.default:
            if isinstance(default := fields.default(entry), int):
                defaults[-1] = default
            else:
                script.value_defaults[len(defaults) - 1] = default
        elif len(defaults) > 1 and defaults[-2] is not None:
            self._report.tell("missing-default", name)
        else:
            defaults[-1] = None

    def _local(self, outline: Outline, name: Token) -> None:
        script = outline.script
        variable = Local(name.spelling, script)
        declare(outline.scope, name, variable, self._report)
        script.locals.append(variable)
        if len(script.locals) == MAX_LOCALS + 1:
            self._report.tell("too-many-variables.declared", name, most=MAX_LOCALS)

    def _variables(self, node: ListDeclaration, outline: Outline) -> None:
        if node.entries.opener is None:
            self._report.tell("missing-bracket.variable", node.word)
        for entry in node.entries.items:
            if isinstance(entry, Token):
                self._local(outline, entry)
                continue
            wrong = entry.rest[0]
            hint = hint_for("bad-declaration.starting-value") if wrong.text in ("=", ":=") else None
            self._report.tell("bad-declaration.expected", wrong, hint, what="a variable's name")
            self._report.hush(wrong)
            for before, name in zip(entry.rest, entry.rest[1:], strict=False):
                if name.kind is NAME and name.text[0] != "@" and before.kind is not SYMBOL:
                    self._local(outline, name)

    def _subscript(
        self, node: ScriptDeclaration, obsolete: Obsolete | None, parent: Outline
    ) -> Outline | None:
        if node.body.opener is None:
            self._report.tell("missing-bracket.subscript", node.word)
            return None
        if len(parent.script.lineage) > MAX_SUBSCRIPT_DEPTH:
            self._report.tell("too-deep.subscripts", node.word, most=MAX_SUBSCRIPT_DEPTH)
        return self.begin(node, parent.block, _SUBSCRIPT_ROLE, obsolete, parent)
