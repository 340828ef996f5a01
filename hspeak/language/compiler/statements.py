"""Builds the typed tree of a block from its surface tree, and reports the mistakes in that."""

from dataclasses import dataclass, field
from itertools import zip_longest

from hspeak.language.compiler import tree
from hspeak.language.compiler.expressions import ExpressionBuilder
from hspeak.language.compiler.names import ScriptNames
from hspeak.language.compiler.symbols import COMPARISONS, Global, Op, Scope
from hspeak.language.syntax.source import Span
from hspeak.language.syntax.surface import (
    Bracket,
    CaseClause,
    Clause,
    DoStatement,
    Expression,
    Grouping,
    IfStatement,
    Item,
    JumpStatement,
    MissingClause,
    Orphan,
    TopLevel,
    word_of,
)
from hspeak.language.syntax.tokens import Kind, Token


@dataclass(slots=True, eq=False, repr=False)
class _Draft:
    """Labels that share a body."""

    span: Span
    labels: list[tree.Node] = field(default_factory=list)
    body: list[Item] | None = None


class BlockBuilder:
    def __init__(self, names: ScriptNames, library: Scope, folds: bool) -> None:
        self._report, self._usage = names.report, names.usage
        self._values = ExpressionBuilder(names, library, self.build, folds)
        #: What comes after the statement being built, in its block.
        self._following: Item | None = None

    def build(self, items: list[Item]) -> tree.Block:
        outer, block = self._following, tree.Block()
        # The last `then` that had no bracket, while what follows is indented as its block.
        bare_then: Token | None = None
        for item, self._following in zip_longest(items, items[1:]):
            if isinstance(item, Orphan):
                # Something unknown may have been meant as an `if`, and then this is no orphan.
                if block and isinstance(block[-1], tree.Invalid) and item.word.text != "case":
                    self._report.hush(item.word)
                self._orphan(item, excused=bool(bare_then) and item.word.text.startswith("else"))
            elif not isinstance(item, Expression):
                block += self._statement(item)
            elif isinstance(item, Grouping) and _holds_a_statement(item):
                block += self.build(item.items)
            else:
                block.append(self._values.statement(item))
            if isinstance(item, IfStatement):
                bare_then = _bare_then(item) or bare_then
            elif bare_then and word_of(item).indent <= bare_then.indent:
                bare_then = None
        self._following = outer
        return block

    def _statement(self, item: Item) -> tree.Block:
        match item:
            case IfStatement():
                return [self._if(item)]
            case DoStatement(word=word):
                self._inside(word, item.arguments)
                if word.text == "while":
                    condition = self._values.arguments(item, 1, 1)[0]
                    return [tree.While(word, condition, self.build(self._partner(item, item.do)))]
                if word.text == "foreach":
                    return [self._for_each(item)]
                return [self._for(item) if word.text == "for" else self._switch(item)]
            case Clause(word=word) if word.text == "finally":
                return [self._values.scenes.finally_block(word, self.build(self._inside(*item)))]
            case Clause():
                return [tree.Do(item.word, self.build(self._inside(*item)))]
            case JumpStatement():
                return [self._jump(item)]
        assert isinstance(item, TopLevel), "a declaration does nothing where it stands"
        return []

    def _inside(self, word: Token, bracket: Bracket[Item]) -> list[Item]:
        """What is in a bracket that must be there."""
        if bracket.opener is None:
            self._report.tell("missing-bracket.after-word", word)
            self._report.hush(word)
        return bracket.items

    def _partner(
        self, item: IfStatement | DoStatement, clause: Clause | MissingClause
    ) -> list[Item]:
        """The block of a `then` or `do`, or what was probably meant as it."""
        if isinstance(clause, Clause):
            return self._inside(*clause)
        is_next = not (clause.instead or clause.body.opener) and self._following
        if not (is_next and word_of(is_next).kind is Kind.INVALID):
            partner = "then" if isinstance(item, IfStatement) else "do"
            self._report.tell("missing-partner", item.word, partner=partner)
        return clause.body.items

    def _if(self, item: IfStatement) -> tree.If:
        if item.word.text == "assert":
            node = self._values.assertion(item)
        else:
            self._inside(item.word, item.arguments)
            condition = self._values.arguments(item, 1, 1)[0]
            if isinstance(condition, tree.Number):
                truth = "true" if condition.value else "false"
                self._report.tell("constant-condition.whole", condition.span, truth=truth)
            then = self.build(self._partner(item, item.then)) if item.then else []
            node = tree.If(item.word, condition, then, [])
        if item.otherwise:
            node.otherwise = self._else(item.otherwise)
        return node

    def _else(self, clause: Clause | IfStatement) -> tree.Block:
        if isinstance(clause, IfStatement):
            return [self._if(clause)]
        if clause.body.opener is None and clause.body.items:
            self._report.tell("split-elseif", clause.word)
        elif clause.body.opener is None and self._following:
            self._report.tell("bare-else", clause.word)
        return self.build(clause.body.items)

    def _orphan(self, orphan: Orphan, excused: bool) -> None:
        first, *others = orphan.clauses
        word = first.word
        if word.text != "else":
            self._inside(word, first.body if isinstance(first, Clause) else first.arguments)
        if word.text in ("then", "case"):
            self._report.tell("orphan.then" if word.text == "then" else "orphan.case", word)
        elif not excused:
            self._report.tell("orphan.else", word, word=word.text)
        if isinstance(first, IfStatement):
            self._if(first)
        elif isinstance(first, Clause):
            self.build(first.body.items)
        for other in others:
            assert not isinstance(other, CaseClause)
            self._else(other)

    def _for(self, item: DoStatement) -> tree.Node:
        span, given = item.word, item.arguments.items
        counter = self._values.variable(given[0], span) if given else None
        if isinstance(counter, Global):
            self._report.tell("global-counter", word_of(given[0]), name=counter.spelling)
        _, first, last, step, *_ = [*self._values.arguments(item, 3, 4), tree.Number(span, 1)]
        body = self.build(self._partner(item, item.do))
        return tree.For(span, counter, first, last, step, body) if counter else tree.Invalid(span)

    def _for_each(self, item: DoStatement) -> tree.Node:
        span, given = item.word, item.arguments.items
        self._usage.has_values = True
        variable = self._values.variable(given[0], span) if given else None
        _, items = self._values.arguments(item, 2, 2)
        body = self.build(self._partner(item, item.do))
        return tree.ForEach(span, variable, items, body) if variable else tree.Invalid(span)

    def _jump(self, item: JumpStatement) -> tree.Node:
        span, word = item.word, item.word.text
        fewest, most = int(word in ("return", "exitreturning")), int(word != "exitscript")
        value = next(iter(self._values.arguments(item, fewest, most)), None)
        if word in ("break", "continue"):
            levels = value or tree.Number(span, 1)
            return (tree.Break if word == "break" else tree.Continue)(span, levels)
        return tree.Return(span, value) if word == "return" and value else tree.Exit(span, value)

    def _switch(self, switch: DoStatement) -> tree.Switch:
        items = self._partner(switch, switch.do)
        subject = self._values.arguments(switch, 1, 1)[0]
        drafts: list[_Draft] = []
        default: Span | None = None
        # Statements that are in no case: before the first, or after a body in brackets.
        strays: list[Item] | None = None
        for item in items:
            word = word_of(item)
            is_else = isinstance(item, Clause) and word.text == "else"
            if not drafts and not isinstance(item, CaseClause):
                self._report.tell("bad-switch.no-case", word)
                drafts.append(_Draft(word, body=(strays := [])))
            if default and (is_else or isinstance(item, CaseClause)):
                self._report.tell("bad-switch.early-else", default)
            if isinstance(item, CaseClause):
                if not drafts or drafts[-1].body is not None:
                    drafts.append(_Draft(word))
                default = self._add_labels(item, drafts[-1])
                drafts[-1].body = self._case_body(item.body)
            elif isinstance(item, Clause) and is_else:
                if drafts[-1].body is None:
                    self._report.tell("bad-switch.no-body", word)
                drafts.append(_Draft(word, body=item.body.items))
                default, strays = word, None
            else:
                if strays is None:
                    self._report.tell("bad-switch.after-body", word)
                    strays = drafts[-1].body = [*(drafts[-1].body or ())]
                strays.append(item)
        # HSpeak adds nothing for an empty `case (else)`, so the case before it is the default.
        if len(drafts) > 1 and drafts[-1].body is None and not drafts[-1].labels:
            drafts.pop()
            self._report.tell("empty-default", default or switch.word)
        if default is None:
            drafts.append(_Draft(switch.word))
        cases = [tree.Case(it.span, it.labels, self.build(it.body or [])) for it in drafts]
        return tree.Switch(switch.word, subject, cases)

    def _add_labels(self, case: CaseClause, draft: _Draft) -> Span | None:
        """Return where `else` is among the labels, if it is."""
        default = None
        if case.arguments.opener is None:
            self._report.tell("missing-bracket.case", case.word)
        for item in case.arguments.items:
            if isinstance(item, Token) and item.is_name("else"):
                if default:
                    self._report.tell("bad-switch.second-else", item)
                default = item
                continue
            label = self._values.label(item)
            op = label.op if isinstance(label, tree.Math) else None
            if isinstance(label, tree.Assign) or op in COMPARISONS or op is Op.RANDOM:
                self._report.tell("bad-switch.label", label.span)
            draft.labels.append(label)
        return default

    def _case_body(self, items: list[Item]) -> list[Item] | None:
        """In the older form it is one `do`. With none, a case shares the next one's body."""
        if not (items and isinstance(do := items[0], Clause) and do.body.opener):
            return items or None
        if len(items) > 1:
            self._report.tell("bad-switch.after-body", word_of(items[1]))
        return do.body.items + items[1:]


def _bare_then(item: IfStatement) -> Token | None:
    while isinstance(item.otherwise, IfStatement):
        item = item.otherwise
    then = item.then if isinstance(item.then, Clause) and not item.otherwise else None
    return then.word if then and then.body.opener is None else None


def _holds_a_statement(item: Item) -> bool:
    while isinstance(item, Grouping) and item.items:
        item = item.items[0]
    return not isinstance(item, Expression)
