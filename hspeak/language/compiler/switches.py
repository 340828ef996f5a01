"""Sorts the contents of a `switch` into cases."""

from collections.abc import Callable
from dataclasses import dataclass, field

from hspeak.language.compiler import tree
from hspeak.language.compiler.expressions import ExpressionBuilder
from hspeak.language.compiler.resolve import Form, word_of
from hspeak.language.compiler.symbols import COMPARISONS, Op, Word
from hspeak.language.syntax.diagnostics import Report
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
                self._report.tell("bad-switch.no-case", item.token)
                drafts.append(_Draft(item.token, body=[]))
            if default and (is_else or word is Word.CASE):
                self._report.tell("bad-switch.early-else", default)
                default = None
            if word is Word.CASE:
                if not drafts or drafts[-1].body is not None:
                    drafts.append(_Draft(item.token))
                default = self._add_labels(item, drafts[-1])
            elif is_else:
                if drafts[-1].body is None:
                    self._report.tell("bad-switch.no-body", item.token)
                drafts.append(_Draft(item.token, body=item.arguments, closed=True))
                default = item.token
            else:
                self._add_statement(item, drafts[-1])
            previous = word
        # HSpeak adds nothing for an empty `case (else)`, so the case before it is the default.
        if len(drafts) > 1 and drafts[-1].body is None and not drafts[-1].labels:
            drafts.pop()
            self._report.tell("empty-default", default or switch.token)
        if default is None:
            drafts.append(_Draft(switch.token))
        cases = [tree.Case(it.span, it.labels, self._build_block(it.body or [])) for it in drafts]
        return tree.Switch(switch.token, subject, cases)

    def _add_labels(self, case: Form, draft: _Draft) -> Span | None:
        """Return where `else` is among the labels, if it is."""
        default = None
        if not case.bracketed:
            self._report.tell("missing-bracket.case", case.token)
        for form in case.arguments:
            if word_of(form) is Word.ELSE:
                if default:
                    self._report.tell("bad-switch.second-else", form.token)
                default = form.token
                continue
            label = self._values.label(form)
            op = label.op if isinstance(label, tree.Math) else None
            if isinstance(label, tree.Assign) or op in COMPARISONS or op is Op.RANDOM:
                self._report.tell("bad-switch.label", label.span)
            draft.labels.append(label)
        return default

    def _add_statement(self, item: Form, draft: _Draft) -> None:
        if draft.closed:
            self._report.tell("bad-switch.after-body", item.token)
            draft.closed = False
        if draft.body is not None:
            draft.body.append(item)
        elif word_of(item) is Word.DO and item.bracketed:
            draft.body, draft.closed = item.arguments, True
        else:
            draft.body = [item]
