"""Sorts the contents of a `switch` into cases."""

from collections.abc import Callable
from dataclasses import dataclass, field

from hspeak.language.compiler import tree
from hspeak.language.compiler.expressions import ExpressionBuilder
from hspeak.language.compiler.resolve import Form, word_of
from hspeak.language.compiler.symbols import COMPARISONS, Op, Word
from hspeak.language.syntax.diagnostics import Report, quoted
from hspeak.language.syntax.source import Span

# An `else` straight after one of these belongs to that `if`, not to the switch.
_TAKE_ELSE = (Word.IF, Word.THEN, Word.ELSE_IF, Word.ASSERT)


@dataclass(slots=True)
class _Draft:
    span: Span
    labels: list[tree.Node] = field(default_factory=list)
    body: list[Form] | None = None
    #: Whether the body came in a bracket of its own, so that nothing can be added to it.
    closed: bool = False


class SwitchBuilder:
    def __init__(
        self,
        values: ExpressionBuilder,
        report: Report,
        build_block: Callable[[list[Form]], tree.Block],
    ) -> None:
        self._values = values
        self._report = report
        self._build_block = build_block

    def build(self, switch: Form, items: list[Form]) -> tree.Switch:
        subject = self._values.arguments(switch, 1, 1)[0]
        drafts: list[_Draft] = []
        default: Span | None = None
        previous: Word | None = None
        for item in items:
            word = word_of(item)
            is_else = word is Word.ELSE and previous not in _TAKE_ELSE
            if not drafts and word is not Word.CASE:
                self._error(item.token, "a `switch` must start with a `case`")
                drafts.append(_Draft(item.token, body=[]))
            if default and (is_else or word is Word.CASE):
                self._error(default, "`else` must be the last case of its `switch`")
                default = None
            if word is Word.CASE:
                if not drafts or drafts[-1].body is not None:
                    drafts.append(_Draft(item.token))
                default = self._add_labels(item, drafts[-1])
            elif is_else:
                if drafts[-1].body is None:
                    hint = "write `case (1, else)` to share a body, or `case (1) do ()` for none"
                    self._error(item.token, "the `case` before this `else` has no body", hint)
                drafts.append(_Draft(item.token, body=item.arguments, closed=True))
                default = item.token
            else:
                self._add_statement(item, drafts[-1])
            previous = word
        # HSpeak adds nothing for an empty `case (else)`, so the case before it is the default.
        if len(drafts) > 1 and drafts[-1].body is None and not drafts[-1].labels:
            drafts.pop()
            hint = "write `case (else) do ()`, or leave it out"
            message = "this `else` has no body, so the case before it becomes the default"
            self._report.warn("empty-default", default or switch.token, message, hint)
        if default is None:
            drafts.append(_Draft(switch.token))
        cases = [tree.Case(it.span, it.labels, self._build_block(it.body or [])) for it in drafts]
        return tree.Switch(switch.token, subject, cases)

    def _add_labels(self, case: Form, draft: _Draft) -> Span | None:
        """Return where `else` is among the labels, if it is."""
        default = None
        if not case.bracketed:
            self._report.error("missing-bracket", case.token, "`case` must be followed by `(`")
        for form in case.arguments:
            if word_of(form) is Word.ELSE:
                if default:
                    self._error(form.token, "a `switch` can have only one `else`")
                default = form.token
                continue
            label = self._values.label(form)
            op = label.op if isinstance(label, tree.Math) else None
            if isinstance(label, tree.Assign) or op in COMPARISONS or op is Op.RANDOM:
                message = f"{quoted(label.span.spelling)} cannot be used in a `case`"
                self._error(label.span, message, "a case lists values; for a test, use `if`")
            draft.labels.append(label)
        return default

    def _add_statement(self, item: Form, draft: _Draft) -> None:
        if draft.closed:
            hint = "put all of the case's commands inside its brackets"
            self._error(
                item.token, f"expected `case` here, not {quoted(item.token.spelling)}", hint
            )
            draft.closed = False
        if draft.body is not None:
            draft.body.append(item)
        elif word_of(item) is Word.DO and item.bracketed:
            draft.body, draft.closed = item.arguments, True
        else:
            draft.body = [item]

    def _error(self, span: Span, message: str, hint: str | None = None) -> None:
        self._report.error("bad-switch", span, message, hint)
