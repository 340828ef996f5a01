"""Says in an author's words what is wrong with a kind, and where that kind came from."""

from collections.abc import Container, Mapping

from compat.base.kinds import FRACTION, NUMBER, TEXT, ListKind, RecordKind, ValueKind, in_words
from compat.base.text import fold, nearest
from hspeak.language.catalogue import Key, hint_for
from hspeak.language.compiler import tree
from hspeak.language.compiler.kinds.written import fills_a_string, is_none
from hspeak.language.compiler.primitives import CREATE_ARRAY, Primitive
from hspeak.language.compiler.symbols import Global, HostCommand, Local, ScriptSymbol
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.source import Span

#: A variable, a script for its result, or a name such as `enemy.hp`.
Holder = Local | Global | ScriptSymbol | str

_LONGEST_LINE = 70
_IN_PLACE = (Primitive.APPEND, Primitive.INSERT, Primitive.SORT, Primitive.SHUFFLE)


class KindMistakes:
    def __init__(
        self, report: Report, origins: Mapping[Holder, Span | None], settled: Container[str]
    ) -> None:
        """`origins` are the places that settled each kind, and `settled` what was fixed before."""
        self._report, self._origins, self._settled = report, origins, settled

    def refuse(self, key: Key, span: Span, hint: str | None = None, **arguments: object) -> None:
        """A line gets one, however many variants of it there are."""
        self._report.tell(key, span, hint, **arguments)
        self._report.hush(span)

    def warn(self, key: Key, span: Span, **arguments: object) -> None:
        self._report.tell(key, span, None, **arguments)

    def clash(
        self, span: Span, holder: Holder, name: str, kind: ValueKind, given: tree.Node
    ) -> None:
        has, gets, origin = in_words(kind), _words_for(given), self._origins.get(holder)
        key = fold(name) if isinstance(holder, Global) else holder
        if isinstance(key, str) and key in self._settled:
            self.refuse("kind-changed", span, name=name, has=has, gets=gets)
            return
        where, hint = _where(origin, span), _fix(kind, given, origin)
        if isinstance(holder, ScriptSymbol):
            hint = hint or hint_for("kind-clash.one-result", line=_quoted(origin, span))
            self.refuse("kind-clash.result", span, hint, name=name, has=has, where=where, gets=gets)
        else:
            hint = hint or hint_for("kind-clash.one-kind", line=_quoted(origin, span))
            self.refuse("kind-clash.holds", span, hint, name=name, has=has, where=where, gets=gets)

    def wrong_item(self, span: Span, items: tree.Node, given: tree.Node) -> None:
        kind, holder = tree.kind_of(items), _holder_in(items)
        assert isinstance(kind, ListKind)
        origin = self._origins.get(holder) if holder else None
        hint = hint_for("kind-clash.one-item", line=_quoted(origin, span))
        if (kind.item, tree.kind_of(given)) == (NUMBER, FRACTION):
            hint = hint_for("kind-clash.fractions")
        elif "array" in span.spelling.lower():
            hint = hint_for("kind-clash.array")
        about = self._about(items, span)
        self.refuse("kind-clash.item", span, hint, about=about, gets=_words_for(given))

    def mixed_list(self, kind: ValueKind, given: tree.Node) -> None:
        hint = (
            hint_for("mixed-list.join") if {kind, tree.kind_of(given)} == {NUMBER, TEXT} else None
        )
        self.refuse("mixed-list.item", given.span, hint, has=in_words(kind), gets=_words_for(given))

    def wrong_kind(
        self, user: Span, wanted: ValueKind | str, given: tree.Node, hint: str | None = None
    ) -> None:
        if isinstance(given, tree.Invalid):
            return
        if not isinstance(wanted, str):
            is_whole = (wanted, tree.kind_of(given)) == (NUMBER, FRACTION)
            hint = hint or _fix(wanted, given, None)
            wanted = "a whole number" if is_whole else in_words(wanted)
        name = {"[": "[ ]"}.get(user.spelling, user.spelling)
        about = self._about(given, given.span)
        self.refuse("wrong-kind", given.span, hint, name=name, wanted=wanted, about=about)

    def bad_condition(self, given: tree.Node) -> None:
        kind, span = tree.kind_of(given), given.span
        name = span.spelling if isinstance(given, tree.Read) else "..."
        test = f'{name} <> ""' if kind is TEXT else f"length({name}) > 0"
        test = f"{name} <> 0" if kind is FRACTION else test
        self.refuse("bad-condition", span, about=self._about(given, span), test=test)

    def unlike(self, span: Span, left: tree.Node, right: tree.Node) -> None:
        kinds, hint = {tree.kind_of(left), tree.kind_of(right)}, None
        if kinds == {NUMBER, TEXT}:
            hint = hint_for("unlike-kinds.text")
        elif NUMBER in kinds and any(isinstance(each, RecordKind) for each in kinds):
            hint = hint_for("unlike-kinds.none")
        elif NUMBER in kinds and any(isinstance(each, ListKind) for each in kinds):
            hint = hint_for("unlike-kinds.empty")
        one, other = self._about(left, span, "one side"), self._about(right, span, "the other side")
        self.refuse("unlike-kinds", span, hint, left=one, right=other)

    def unknown_field(self, span: Span, field: str, subject: tree.Node) -> None:
        record = tree.kind_of(subject)
        if not isinstance(record, RecordKind):
            is_length = field in ("length", "size", "count", "len") and record is not NUMBER
            hint = hint_for("unknown-field.length") if is_length else None
            if not (
                hint
                or any(
                    str(each).endswith(f".{field}")
                    for each in self._origins
                    if isinstance(each, str)
                )
            ):
                hint = hint_for("unknown-field.no-such", name=span.spelling)
            self.refuse("unknown-field.no-record", span, hint, about=self._about(subject, span))
            return
        names = ", ".join(f"`{each.spelling}`" for each in record.fields.values())
        hint = hint_for("unknown-field.fields", names=names or "none")
        first, minus, rest = span.spelling.partition("-")
        if minus and fold(first) in record.fields:
            hint = hint_for("shared.meant", meant=f"{first.strip()} -- {rest.strip()}")
        elif meant := nearest(field, record.fields):
            hint = hint_for("shared.meant", meant=record.fields[meant].spelling)
        self.refuse("unknown-field.misspelt", span, hint, record=in_words(record))

    def _about(self, node: tree.Node, here: Span, unnamed: str = "this") -> str:
        """Such as "`gold` holds a number (line 4)"."""
        holder, words = _holder_in(node), _words_for(node)
        if holder is None:
            return f"{unnamed} is {words}"
        verb = "gives" if isinstance(holder, ScriptSymbol) else "holds"
        return f"`{node.span.spelling}` {verb} {words}{_where(self._origins.get(holder), here)}"


def _holder_in(node: tree.Node) -> Holder | None:
    match node:
        case tree.Read():
            return node.variable
        case tree.Call(target=ScriptSymbol() as script):
            return script
        case tree.Apply(primitive=Primitive.FIELD):
            return f"{getattr(tree.kind_of(node.operands[0]), 'name', '')}.{node.field}"
    return None


def _words_for(node: tree.Node) -> str:
    return "`none`" if is_none(node) else in_words(tree.kind_of(node))


def _where(origin: Span | None, here: Span) -> str:
    if origin is None:
        return ""
    return f" (line {origin.line})" if origin.source is here.source else f" ({origin})"


def _quoted(origin: Span | None, here: Span) -> str:
    """The other line, to go before a hint."""
    if origin is None or str(origin) == str(here):
        return ""
    line = origin.line_text.strip()
    line = line if len(line) <= _LONGEST_LINE else f"{line[: _LONGEST_LINE - 3]}..."
    return f"line {origin.line} is `{line}`; "


def _fix(wanted: ValueKind, given: tree.Node, origin: Span | None) -> str | None:
    kind = tree.kind_of(given)
    if CREATE_ARRAY.replace(" ", "") in fold(
        f"{given.span.line_text}{origin and origin.line_text}"
    ):
        return hint_for("kind-clash.array")
    if (wanted, kind) == (NUMBER, FRACTION):
        return hint_for("wrong-kind.round")
    if kind is NUMBER and isinstance(getattr(given, "target", None), HostCommand):
        return hint_for("wrong-kind.annotate-result")
    if isinstance(given, tree.Apply) and given.primitive in _IN_PLACE and wanted is not NUMBER:
        return hint_for("kind-clash.in-place", name=given.span.spelling)
    if wanted is TEXT and fills_a_string(given):
        return hint_for("misread-result.string")
    if is_none(given):
        return hint_for("kind-clash.none")
    return None
