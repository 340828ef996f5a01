"""Builds the tree of an expression from its form."""

from collections.abc import Callable

from hspeak.language.catalogue import hint_for
from hspeak.language.compiler import tree
from hspeak.language.compiler.folding import fold_math
from hspeak.language.compiler.naming import MAX_ARGUMENTS
from hspeak.language.compiler.outlines import Outline
from hspeak.language.compiler.pitfalls import Pitfalls
from hspeak.language.compiler.resolve import Form, word_of
from hspeak.language.compiler.symbols import (
    ASSIGNMENTS,
    COMPARISONS,
    STARTS,
    UNARY,
    Callee,
    Command,
    Constant,
    HostCommand,
    Keyword,
    MathFunction,
    Op,
    Scope,
    Script,
    Variable,
    Word,
    describe,
)
from hspeak.language.syntax.diagnostics import Report, counted
from hspeak.language.syntax.source import Span
from hspeak.language.syntax.tokens import Gap, Kind

#: If the library has this name, a failed `assert` is an error whatever the game has set up.
OWN_ASSERTIONS = "_ownassertions"

_SHOWING = {
    Word.TRACE_VALUE: "tracevalueinternal",
    Word.TRACE_VALUE_OF: "tracevalueinternal",
    Word.SHOW_VALUE_OF: "showvalueofinternal",
}


class ExpressionBuilder:
    def __init__(
        self,
        outline: Outline,
        library: Scope,
        report: Report,
        build_block: Callable[[list[Form]], tree.Block],
        folds: bool,
    ) -> None:
        self._folds = folds
        self._pitfalls = Pitfalls(outline, report)
        self._tokens = outline.tokens
        self._scope = outline.scope
        self._library = library
        self._report = report
        self._build_block = build_block

    def build(self, form: Form) -> tree.Node:
        meaning = form.meaning
        if isinstance(meaning, tree.Node):
            if form.arguments:
                self._check_only(form.arguments)
            return meaning
        if isinstance(meaning, Callee):
            return self._call(form, meaning)
        if isinstance(meaning, MathFunction):
            return self._math(form, meaning.op)
        if isinstance(meaning, Keyword):
            return self._special(form, meaning.word)
        if len(form.arguments) == 1:
            return self.build(form.arguments[0])
        return self._bad_group(form)

    def statement(self, form: Form) -> tree.Node:
        node = self.build(form)
        self._pitfalls.check_statement(form, node)
        return node

    def label(self, form: Form) -> tree.Node:
        """A case's label is folded even when nothing else is."""
        folds, self._folds = self._folds, True
        node = self.build(form)
        self._folds = folds
        return node

    def arguments(self, form: Form, fewest: int, most: int) -> list[tree.Node]:
        """Build the arguments of `form`, and return as many as there must be, whatever it has."""
        self.check_count(form, fewest, most)
        built = [self.build(argument) for argument in form.arguments][:most]
        return built + [tree.Invalid(form.token)] * (fewest - len(built))

    def check_count(self, form: Form, fewest: int, most: int) -> None:
        given = form.arguments
        if fewest <= len(given) <= most:
            return
        limit = "" if fewest == most else "at most " if len(given) > most else "at least "
        wanted = limit + counted(most if len(given) > most else fewest, "argument")
        name, has = form.token.spelling, len(given) or "none"
        if len(given) < fewest:
            self._report.tell(
                "too-few-arguments", form.token, _usage(form), name=name, wanted=wanted, given=has
            )
            if word_of(form):
                self._report.hush(form.token)
        else:
            place, hint = self._tokens[given[most].first], self._surplus_hint(form) or _usage(form)
            self._report.tell(
                "too-many-arguments.call", place, hint, name=name, wanted=wanted, given=has
            )

    def variable(self, form: Form, user: Span) -> Variable | None:
        if isinstance(form.meaning, tree.Read):
            return form.meaning.variable
        if not isinstance(form.meaning, tree.Invalid):
            hint = self._pitfalls.dangling_operator(form)
            if user.spelling.lower() == "for":
                hint = hint_for("shared.for")
            elif isinstance(form.meaning, MathFunction) and form.meaning.op in ASSIGNMENTS:
                hint = hint_for("not-a-variable.chained")
            elif form.token.kind is Kind.NAME and (symbol := self._scope.find(form.token.text)):
                hint = hint_for("shared.is", name=form.token.spelling, kind=describe(symbol))
            self._report.tell("not-a-variable", form.token, hint, user=user.spelling)
            self._report.hush(form.token)
        return None

    def command(self, name: str, span: Span, arguments: list[tree.Node]) -> tree.Node:
        """A call to a library command, even if the game has taken its name."""
        command = self._library.find(name) or self._scope.find(name)
        if isinstance(command, Command):
            return tree.Call(span, command, arguments)
        self._report.slip("unknown-name.needed", span, command=name)
        return tree.Invalid(span)

    def assertion(self, form: Form) -> tree.If:
        """Expand `assert` as HSpeak does if the game is set up for that, and our way if not."""
        span = form.token
        if len(form.arguments) != 1:
            return tree.If(span, self.arguments(form, 1, 1)[0], [], [])
        condition = form.arguments[0]
        string = self._scope.find("assertexpressionstring")
        handler = self._scope.find("assertfailure")
        then: tree.Block = []
        if isinstance(handler, Callee):
            then = [tree.Call(span, handler, self._with_defaults(handler, [], span))]
        op = condition.meaning.op if isinstance(condition.meaning, MathFunction) else None
        if self._library.find(OWN_ASSERTIONS):
            then = []
        if not (then and isinstance(string, Constant)):
            return tree.If(span, self._own_assertion(span, condition, op), then, [])
        compares = op is Op.EQUAL
        values = self.arguments(condition, 2, 2) if compares else [self.build(condition)]
        where: list[tree.Node] = [tree.Number(span, string.value)]
        where.append(tree.Text(span, f"{span}: {self._quote(condition)}"))
        if compares:
            return tree.If(span, self.command("_asserteq", span, values + where), then, [])
        failed = self._fold(tree.Math(span, Op.NOT, values))
        return tree.If(span, failed, [self.command("setstringfromtable", span, where), *then], [])

    def _own_assertion(self, span: Span, condition: Form, op: Op | None) -> tree.Node:
        """The command makes any comparison itself, so that it can show both sides."""
        text = tree.Text(span, self._quote(condition))
        if op is None or op not in COMPARISONS:
            return self.command("_assert", span, [text, self.build(condition)])
        sides = self.arguments(condition, 2, 2)
        return self.command("_assert", span, [text, *sides, tree.Number(span, op.value)])

    def _call(self, form: Form, target: Callee) -> tree.Node:
        span = form.token
        if obsolete := target.obsolete:
            instead = obsolete.replacement
            hint = instead and hint_for("obsolete.instead", replacement=instead)
            self._report.tell(
                "obsolete.removed" if obsolete.is_error else "obsolete.replaced",
                span,
                hint,
                reason=f": {obsolete.message}" if obsolete.message else "",
            )
        if isinstance(target, HostCommand):
            return self._host_call(form, target)
        if target.defaults is None:
            return tree.Call(span, target, self.arguments(form, 0, MAX_ARGUMENTS))
        if not form.arguments and target is self._library.find("killscript"):
            return self.command("exitthread", span, [])
        required = target.defaults.count(None)
        arguments = self.arguments(form, required, len(target.defaults))
        return tree.Call(span, target, self._with_defaults(target, arguments, span))

    def _host_call(self, form: Form, target: HostCommand) -> tree.Node:
        arguments = self.arguments(form, target.required, len(target.literals))
        for number, (given, allowed) in enumerate(
            zip(form.arguments, target.literals, strict=False), 1
        ):
            written = str if given.token.kind is Kind.STRING else float
            if isinstance(given.meaning, tree.Text) and written is not allowed:
                self._report.tell(
                    "bare-string.text-for-host"
                    if written is str
                    else "bare-string.decimal-for-host",
                    given.token,
                    number=number,
                    name=form.token.spelling,
                )
        return tree.Call(form.token, target, arguments)

    def _with_defaults(self, target: Callee, given: list[tree.Node], span: Span) -> list[tree.Node]:
        omitted = (target.defaults or [])[len(given) :]
        return given + [tree.Number(span, default or 0) for default in omitted]

    def _math(self, form: Form, op: Op) -> tree.Node:
        span = form.token
        if op not in ASSIGNMENTS:
            count = 1 if op in UNARY else 2
            operands = self.arguments(form, count, count)
            if isinstance(operands[0], tree.Invalid) or isinstance(operands[-1], tree.Invalid):
                return tree.Invalid(span)
            self._pitfalls.check_operation(form, op)
            return self._fold(tree.Math(span, op, operands))
        self.check_count(form, 1, 2)
        variable = self.variable(form.arguments[0], span) if form.arguments else None
        values = [self.build(argument) for argument in form.arguments[1:]]
        value = values[0] if values else tree.Number(span, int(op is not Op.SET_VARIABLE))
        return tree.Assign(span, op, variable, value) if variable else tree.Invalid(span)

    def _fold(self, node: tree.Math) -> tree.Node:
        return fold_math(node, self._report) if self._folds else node

    def _special(self, form: Form, word: Word) -> tree.Node:
        span = form.token
        if word in _SHOWING:
            values = self.arguments(form, 0, MAX_ARGUMENTS // 2)
            pairs: list[tree.Node] = []
            for argument, value in zip(form.arguments, values, strict=False):
                pairs += [tree.Text(span, self._quote(argument)), value]
            return self.command(_SHOWING[word], span, pairs)
        if word is Word.NEW_SCRIPT_BY_ID:
            call = self.command("runscriptbyid", span, self.arguments(form, 1, MAX_ARGUMENTS))
            return tree.NewScript(span, [call], paused=False)
        if word not in STARTS:
            hint = self._pitfalls.split_condition(form)
            self._report.tell("misplaced-word.as-value", span, hint, keyword=word.value)
            self._report.hush(span)
        elif not form.bracketed:
            self._report.tell("missing-bracket.new-script", span, keyword=word.value)
        else:
            body = self._build_block(form.arguments)
            return tree.NewScript(span, body, paused=word is Word.NEW_PAUSED_SCRIPT)
        return tree.Invalid(span)

    def _bad_group(self, form: Form) -> tree.Node:
        before = self._tokens[form.first - 1]
        hint = self._surplus_hint(form)
        if form.first and before.kind is Kind.NAME and form.token.gap is Gap.NONE:
            symbol = self._scope.find(before.text)
            if symbol and not hint:
                hint = hint_for("shared.is", name=before.spelling, kind=describe(symbol))
        self._report.tell("bad-grouping", form.token, hint, count=len(form.arguments) or "none")
        self._report.hush(form.token)
        return tree.Invalid(form.token)

    def _check_only(self, forms: list[Form]) -> None:
        """Look for further mistakes among the arguments of something unknown."""
        for form in forms:
            if word_of(form) is None and form.meaning is not None:
                self.build(form)

    def _surplus_hint(self, form: Form) -> str | None:
        for argument in form.arguments[1:]:
            token = self._tokens[argument.first]
            if token.kind is Kind.NUMBER and token.gap is Gap.NONE and token.text[0] == "-":
                return hint_for(
                    "too-many-arguments.negative", number=token.spelling, digits=token.text[1:]
                )
        if word_of(form) in (Word.IF, Word.ELSE_IF, Word.WHILE):
            return hint_for("too-many-arguments.conditions")
        return None

    def _quote(self, form: Form) -> str:
        """The source of an argument as HSpeak quotes it: all that lies before the next token."""
        rightmost = form
        while rightmost.arguments and not rightmost.bracketed:
            rightmost = rightmost.arguments[-1]
        ends_empty = rightmost.bracketed and not rightmost.arguments
        first = self._tokens[form.first]
        following = self._tokens[rightmost.first + 1 if ends_empty else form.last + 1]
        end = following.start if following.source is first.source else first.end
        return first.source.text[first.start : end].replace("\n", ",").rstrip(", \t")


def _usage(form: Form) -> str | None:
    if word_of(form) is Word.FOR:
        return hint_for("shared.for")
    if word_of(form) is Word.RETURN:
        return hint_for("too-few-arguments.return")
    if not isinstance(script := form.meaning, Script) or not script.parameters:
        return None
    call = f"{script.spelling}({', '.join(each.spelling for each in script.parameters)})"
    if form.bracketed or script.parent:
        return hint_for("too-few-arguments.called-as", call=call)
    return hint_for("too-few-arguments.run-or-id", call=call, name=script.spelling)
