"""Builds a block's tree, joining each flow word to its neighbours."""

from collections import deque

from hspeak.language.compiler import tree
from hspeak.language.compiler.expressions import ExpressionBuilder
from hspeak.language.compiler.outlines import Outline
from hspeak.language.compiler.resolve import Form, word_of
from hspeak.language.compiler.switches import SwitchBuilder
from hspeak.language.compiler.symbols import VALUE_WORDS, Global, Scope, Word
from hspeak.language.syntax.diagnostics import Report

_NEED_BRACKETS = frozenset(
    {Word.DO, Word.IF, Word.THEN, Word.ELSE_IF, Word.FOR, Word.WHILE, Word.SWITCH, Word.CASE}
)


class BlockBuilder:
    def __init__(self, outline: Outline, library: Scope, report: Report, folds: bool) -> None:
        self._report = report
        self._values = ExpressionBuilder(outline, library, report, self.build, folds)
        self._switches = SwitchBuilder(self._values, report, self.build)

    def build(self, forms: list[Form]) -> tree.Block:
        rest = deque(forms)
        block: tree.Block = []
        while rest:
            form = rest.popleft()
            word = word_of(form)
            if form.meaning is None and form.arguments and _holds_a_statement(form):
                block += self.build(form.arguments)
            elif word is None or word in VALUE_WORDS:
                block.append(self._value_statement(form, rest))
            elif word not in (Word.VARIABLE, Word.SUBSCRIPT):
                block.append(self._flow(form, word, rest))
        return block

    def _value_statement(self, form: Form, rest: deque[Form]) -> tree.Node:
        node = self._values.statement(form)
        if isinstance(node, tree.Invalid):
            # It may have been meant as a flow word, and then its partners are not orphans.
            while rest and word_of(rest[0]) in (Word.THEN, Word.ELSE_IF, Word.ELSE):
                self._report.hush(rest[0].token)
                self._flow(rest[0], word_of(rest.popleft()) or Word.ELSE, rest)
        return node

    def _flow(self, form: Form, word: Word, rest: deque[Form]) -> tree.Node:
        span, values = form.token, self._values
        self._check_bracket(form)
        match word:
            case Word.IF:
                return self._else_chain(self._if(form, rest), rest)
            case Word.ASSERT:
                return self._else_chain(values.assertion(form), rest)
            case Word.DO:
                return tree.Do(span, self.build(form.arguments))
            case Word.WHILE:
                condition = values.arguments(form, 1, 1)[0]
                return tree.While(span, condition, self.build(self._do_after(form, rest)))
            case Word.FOR:
                return self._for(form, rest)
            case Word.SWITCH:
                return self._switches.build(form, self._do_after(form, rest))
            case Word.BREAK | Word.CONTINUE:
                levels = next(iter(values.arguments(form, 0, 1)), tree.Number(span, 1))
                return (tree.Break if word is Word.BREAK else tree.Continue)(span, levels)
            case Word.RETURN:
                return tree.Return(span, values.arguments(form, 1, 1)[0])
            case Word.EXIT | Word.EXIT_SCRIPT | Word.EXIT_RETURNING:
                fewest, most = int(word is Word.EXIT_RETURNING), int(word is not Word.EXIT_SCRIPT)
                return tree.Exit(span, next(iter(values.arguments(form, fewest, most)), None))
        if word in (Word.ELSE, Word.ELSE_IF):
            self._report.tell("orphan.else", span, word=word.value)
        else:
            self._report.tell("orphan.then" if word is Word.THEN else "orphan.case", span)
        if word is Word.ELSE_IF:
            self._else_chain(self._if(form, rest), rest)
        elif word is not Word.CASE:
            self._else_chain(
                tree.If(span, tree.Invalid(span), self.build(form.arguments), []), rest
            )
        return tree.Invalid(span)

    def _check_bracket(self, form: Form) -> None:
        if not form.bracketed and word_of(form) in _NEED_BRACKETS:
            self._report.tell("missing-bracket.after-word", form.token)
            self._report.hush(form.token)

    def _take(self, word: Word, rest: deque[Form]) -> Form | None:
        if not rest or word_of(rest[0]) is not word:
            return None
        self._check_bracket(rest[0])
        return rest.popleft()

    def _expected(self, word: Word, after: Form, rest: deque[Form]) -> list[Form]:
        """Report a missing `then` or `do`, and return the block that was probably meant as it."""
        following = rest[0] if rest else None
        if not (following and isinstance(following.meaning, tree.Invalid)):
            self._report.tell("missing-partner", after.token, partner=word.value)
        if following and (following.meaning is None or word_of(following) in (Word.DO, Word.THEN)):
            return rest.popleft().arguments
        return []

    def _do_after(self, form: Form, rest: deque[Form]) -> list[Form]:
        do = self._take(Word.DO, rest)
        return do.arguments if do else self._expected(Word.DO, form, rest)

    def _if(self, form: Form, rest: deque[Form]) -> tree.If:
        condition = self._values.arguments(form, 1, 1)[0]
        if isinstance(condition, tree.Number):
            truth = "true" if condition.value else "false"
            self._report.tell("constant-condition.whole", condition.span, truth=truth)
        if then := self._take(Word.THEN, rest):
            body = then.arguments if then.bracketed else _indented_under(then, rest)
        elif rest and word_of(rest[0]) in (Word.ELSE, Word.ELSE_IF):
            body = []
        else:
            body = self._expected(Word.THEN, form, rest)
        return tree.If(form.token, condition, self.build(body), [])

    def _else_chain(self, first: tree.If, rest: deque[Form]) -> tree.If:
        last = first
        while form := self._take(Word.ELSE_IF, rest) or self._split_else_if(rest):
            inner = self._if(form, rest)
            last.otherwise, last = [inner], inner
        if form := self._take(Word.ELSE, rest):
            last.otherwise = self.build(form.arguments)
            if not form.bracketed and rest:
                self._report.tell("bare-else", form.token)
        return first

    def _split_else_if(self, rest: deque[Form]) -> Form | None:
        if len(rest) < 2 or word_of(rest[0]) is not Word.ELSE or rest[0].bracketed:
            return None
        if word_of(rest[1]) is not Word.IF:
            return None
        self._report.tell("split-elseif", rest.popleft().token)
        return rest.popleft()

    def _for(self, form: Form, rest: deque[Form]) -> tree.Node:
        span = form.token
        counter = self._values.variable(form.arguments[0], span) if form.arguments else None
        if isinstance(counter, Global):
            self._report.tell("global-counter", form.arguments[0].token, name=counter.spelling)
        _, first, last, step, *_ = [*self._values.arguments(form, 3, 4), tree.Number(span, 1)]
        body = self.build(self._do_after(form, rest))
        return tree.For(span, counter, first, last, step, body) if counter else tree.Invalid(span)


def _indented_under(word: Form, rest: deque[Form]) -> list[Form]:
    """What was probably meant as the block of a word that has no bracket."""
    body = []
    while rest and rest[0].token.indent > word.token.indent:
        body.append(rest.popleft())
    return body


def _holds_a_statement(group: Form) -> bool:
    """Grouping brackets round a flow statement are tolerated."""
    while group.meaning is None and group.arguments:
        group = group.arguments[0]
    word = word_of(group)
    return word is not None and word not in VALUE_WORDS
