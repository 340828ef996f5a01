"""Builds the typed tree of an expression from its surface tree."""

import re
from collections.abc import Callable

from compat.base import kinds
from hspeak.language.catalogue import hint_for
from hspeak.language.compiler import tree
from hspeak.language.compiler.folding import fold_math
from hspeak.language.compiler.names import ScriptNames
from hspeak.language.compiler.naming import MAX_ARGUMENTS, check_characters
from hspeak.language.compiler.pitfalls import Pitfalls
from hspeak.language.compiler.primitives import CREATE_ARRAY, SIGNATURES, Primitive
from hspeak.language.compiler.scenes import SceneBuilder
from hspeak.language.compiler.symbols import (
    ANY_KIND,
    ASSIGNMENTS,
    BRANCHING,
    COMPARISONS,
    UNARY,
    Callee,
    Command,
    Constant,
    Global,
    HostCommand,
    Keyword,
    Local,
    MathFunction,
    Op,
    RecordSymbol,
    Scope,
    ScriptSymbol,
    ValueConstant,
    ValueFunction,
    Variable,
    Word,
    describe,
)
from hspeak.language.syntax.diagnostics import counted
from hspeak.language.syntax.source import Span
from hspeak.language.syntax.surface import (
    BlockExpression,
    Bracket,
    CallExpression,
    FieldExpression,
    Grouping,
    IndexExpression,
    Item,
    ListExpression,
    StringForm,
    ValueExpression,
    arguments_of,
    first_token,
    last_token,
    word_of,
)
from hspeak.language.syntax.tokens import CLOSE, NAME, NUMBER, OPEN, Gap, Kind, Token

#: If the library has this name, a failed `assert` is an error whatever the game has set up.
OWN_ASSERTIONS = "_ownassertions"

_STRING_COMMANDS = {"=": "setstringfromtable", "+": "appendstringfromtable"}
_LITERALS = {Kind.STRING: kinds.TEXT, Kind.DECIMAL: kinds.FRACTION}
#: What `:=`, and then `+=` and `-=`, make of an item or a field.
_STORES = {
    Primitive.ITEM: (Primitive.SET_ITEM, Primitive.ADD_TO_ITEM),
    Primitive.FIELD: (Primitive.SET_FIELD, Primitive.ADD_TO_FIELD),
}
_SHOWING = {
    Word.TRACE_VALUE: "tracevalueinternal",
    Word.TRACE_VALUE_OF: "tracevalueinternal",
    Word.SHOW_VALUE_OF: "showvalueofinternal",
}
#: Unless they are in threes, as in `1 000`.
_SEVERAL_NUMBERS = re.compile(r"(?!-?\d{1,3}( \d{3})+$)-?\d+(\s+\d+)+")


class ExpressionBuilder:
    def __init__(
        self,
        names: ScriptNames,
        library: Scope,
        build_block: Callable[[list[Item]], tree.Block],
        folds: bool,
    ) -> None:
        self._folds = folds
        self._pitfalls = Pitfalls(names)
        self._block = names.outline.block
        self._names, self._usage = names, names.usage
        #: The literals that go straight to a host's command, and so need no kinds worked out.
        self._for_host: set[Token] = set()
        self._library = library
        self._report = names.report
        self._build_block = build_block
        self._statement: Item | None = None
        self.scenes = SceneBuilder(names.report, library, self.command)

    def build(self, item: Item) -> tree.Node:
        word = item if isinstance(item, Token) else item.word
        if word.kind is NUMBER:
            return tree.Number(word, int(word.text))
        meaning = self._names.meaning(item)
        if isinstance(meaning, (Local, Global)):
            return tree.Read(word, meaning)
        if isinstance(meaning, Callee):
            return self._call(item, meaning)
        if isinstance(meaning, Constant):
            return tree.Number(word, meaning.value)
        if isinstance(meaning, MathFunction):
            return self._math(item, meaning.op)
        if isinstance(meaning, Keyword):
            return self._special(item, meaning.word)
        if isinstance(item, Grouping):
            return self.build(item.items[0]) if len(item.items) == 1 else self._bad_group(item)
        if isinstance(item, StringForm):
            return self._string_form(item)
        if word.kind in _LITERALS:
            self._usage.has_values |= word not in self._for_host
            return self._text(word)
        if isinstance(meaning, ValueConstant):
            self._usage.has_values = True
            literal = tree.Text if isinstance(meaning.value, str) else tree.Decimal
            return literal(word, str(meaning.value), wide=True)
        if isinstance(item, ValueExpression):
            return self._value(item)
        if isinstance(meaning, (ValueFunction, RecordSymbol)):
            return self._function(item, meaning)
        named = self._names.find(word.text[1:]) if word.kind is NAME else None
        if isinstance(named, (Global, ScriptSymbol)):
            return tree.Id(word, named.id)
        # It has been reported, but there may be further mistakes among its arguments.
        for argument in arguments_of(item):
            if not (self._names.word(argument) or isinstance(argument, Grouping)):
                self.build(argument)
        return tree.Invalid(word)

    def statement(self, item: Item) -> tree.Node:
        self._statement = item
        node = self.build(item)
        self._pitfalls.check_statement(item, node)
        return node

    def label(self, item: Item) -> tree.Node:
        """A case's label is folded even when nothing else is."""
        folds, self._folds = self._folds, True
        node = self.build(item)
        self._folds = folds
        return node

    def arguments(self, item: Item, fewest: int, most: int) -> list[tree.Node]:
        """Build the arguments of `item`, and return as many as there must be, whatever it has."""
        given = arguments_of(item)
        if fewest <= len(given) <= most:
            return [self.build(argument) for argument in given]
        self._wrong_count(item, fewest, most)
        built = [self.build(argument) for argument in given][:most]
        return built + [tree.Invalid(word_of(item))] * (fewest - len(built))

    def _wrong_count(self, item: Item, fewest: int, most: int) -> None:
        word, given = word_of(item), arguments_of(item)
        limit = "" if fewest == most else "at most " if len(given) > most else "at least "
        wanted = limit + counted(most if len(given) > most else fewest, "argument")
        name, has, hint = word.spelling, len(given) or "none", self._example(item)
        if len(given) < fewest:
            self._report.tell("too-few-arguments", word, hint, name=name, wanted=wanted, given=has)
            if self._names.word(item):
                self._report.hush(word)
        else:
            place, hint = first_token(given[most]), self._surplus_hint(item) or hint
            self._report.tell(
                "too-many-arguments.call", place, hint, name=name, wanted=wanted, given=has
            )

    def variable(self, item: Item, user: Span) -> Variable | None:
        word, meaning = word_of(item), self._names.meaning(item)
        if isinstance(meaning, Global):
            meaning.is_set = True
        if isinstance(meaning, (Local, Global)):
            return meaning
        if word.kind is not Kind.INVALID:
            hint = self._pitfalls.dangling_operator(item)
            if user.spelling.lower() == "for":
                hint = hint_for("shared.for")
            elif getattr(user, "text", "") == "foreach":
                hint = hint_for("shared.for-each")
            elif isinstance(meaning, MathFunction) and meaning.op in ASSIGNMENTS:
                hint = hint_for("not-a-variable.chained")
            elif word.kind is NAME and (symbol := self._names.find(word.text)):
                hint = hint_for("shared.is", name=word.spelling, kind=describe(symbol))
            self._report.tell("not-a-variable", word, hint, user=user.spelling)
            self._report.hush(word)
        return None

    def command(self, name: str, span: Span, arguments: list[tree.Node]) -> tree.Node:
        """A call to a library command, even if the game has taken its name."""
        command = self._library.find(name) or self._names.find(name)
        if isinstance(command, Command):
            return tree.Call(span, command, arguments)
        self._report.slip("unknown-name.needed", span, command=name)
        return tree.Invalid(span)

    def assertion(self, item: Item) -> tree.If:
        """Expand `assert` as HSpeak does if the game is set up for that, and our way if not."""
        span = word_of(item)
        if len(arguments_of(item)) != 1:
            return tree.If(span, self.arguments(item, 1, 1)[0], [], [])
        condition = arguments_of(item)[0]
        string = self._names.find("assertexpressionstring")
        handler = self._names.find("assertfailure")
        then: tree.Block = []
        if isinstance(handler, Callee):
            then = [tree.Call(span, handler, self._with_defaults(handler, [], span))]
        meaning = self._names.meaning(condition)
        op = meaning.op if isinstance(meaning, MathFunction) else None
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

    def _own_assertion(self, span: Span, condition: Item, op: Op | None) -> tree.Node:
        """The command makes any comparison itself, so that it can show both sides."""
        text = tree.Text(span, self._quote(condition))
        if op is None or op not in COMPARISONS:
            return self.command("_assert", span, [text, self.build(condition)])
        sides = self.arguments(condition, 2, 2)
        return self.command("_assert", span, [text, *sides, tree.Number(span, op.value)])

    def _call(self, item: Item, target: Callee) -> tree.Node:
        span = word_of(item)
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
            return self._host_call(item, target)
        if target.defaults is None:
            return tree.Call(span, target, self.arguments(item, 0, MAX_ARGUMENTS))
        if not arguments_of(item) and target is self._library.find("killscript"):
            return self.command("exitthread", span, [])
        if item is not self._statement and target is self._library.find("waitforscript"):
            self._report.tell("no-result", span)
        required = target.defaults.count(None)
        arguments = self.arguments(item, required, len(target.defaults))
        return tree.Call(span, target, self._with_defaults(target, arguments, span))

    def _host_call(self, item: Item, target: HostCommand) -> tree.Node:
        given = list(zip(arguments_of(item), target.takes, strict=False))
        self._for_host |= {
            argument
            for argument, accepted in given
            if isinstance(argument, Token) and _LITERALS.get(argument.kind) in accepted
            if not (target.asks_kinds and accepted == ANY_KIND)
        }
        takes_values = any(
            kinds.NUMBER not in it
            for each, it in given
            if not (isinstance(each, Token) and each in self._for_host)
        )
        self._usage.has_values |= takes_values or target.result is not kinds.NUMBER
        return tree.Call(
            word_of(item), target, self.arguments(item, target.required, len(target.takes))
        )

    def _string_form(self, item: StringForm) -> tree.Node:
        """It stands for a call, whose last argument is the text."""
        word = item.word.recast(NAME, _STRING_COMMANDS[item.sign.text])
        if not isinstance(target := self._names.find(word.text), Callee):
            self._report.slip("unknown-name.needed", word, command=word.text)
            return tree.Invalid(word)
        text = word_of(item.text).recast(NUMBER, "0")
        call = self._call(CallExpression(word, Bracket(word, [*item.slot, text], text)), target)
        if isinstance(call, tree.Call) and len(item.slot) < len(call.arguments):
            self._usage.has_values |= not isinstance(item.text, Token)
            built = self._text(item.text) if isinstance(item.text, Token) else self.build(item.text)
            call.arguments[len(item.slot)] = built
        return call

    def _text(self, literal: Token) -> tree.Text:
        if literal.kind is Kind.DECIMAL:
            return tree.Decimal(literal, literal.text, wide=True)
        if not (wide := self._names.layer.wide_text or literal in self._for_host):
            check_characters(literal, self._report)
        return tree.Text(literal, literal.text, wide)

    def _value(self, item: ValueExpression) -> tree.Apply:
        self._usage.has_values = True
        if isinstance(item, ListExpression):
            items = [*map(self.build, item.items)]
            for each in items:
                if type(each) is tree.Number and _SEVERAL_NUMBERS.fullmatch(each.span.spelling):
                    self._report.tell("spaced-number", each.span, number=each.value)
            return tree.Apply(item.word, Primitive.LIST, items)
        subject = self.build(item.subject)
        if isinstance(item, FieldExpression):
            return tree.Apply(item.word, Primitive.FIELD, [subject], field=item.word.text)
        if len(item.items) != 1:
            self._report.slip(
                "bad-index", item.word, self._surplus_hint(item), count=len(item.items) or "none"
            )
        indexes = [*map(self.build, item.items), tree.Invalid(item.word)]
        return tree.Apply(item.word, Primitive.ITEM, [subject, indexes[0]])

    def _function(self, item: Item, function: ValueFunction | RecordSymbol) -> tree.Apply:
        span, self._usage.has_values = word_of(item), True
        if isinstance(function, RecordSymbol):
            given = self.arguments(item, 0, len(function.kind.fields))
            return tree.Apply(span, Primitive.RECORD, given, function.kind)
        if function.spelling == CREATE_ARRAY:
            length = self.arguments(item, 0, 1) or [tree.Number(span, 0)]
            return tree.Apply(span, function.primitive, [*length, tree.Number(span, 0)])
        signature = SIGNATURES.get(function.primitive)
        count = len(signature) - 1 if signature else 1
        return tree.Apply(span, function.primitive, self.arguments(item, count, count))

    def _with_defaults(self, target: Callee, given: list[tree.Node], span: Span) -> list[tree.Node]:
        omitted = (target.defaults or [])[len(given) :]
        return given + [tree.Number(span, default or 0) for default in omitted]

    def _math(self, item: Item, op: Op) -> tree.Node:
        span = word_of(item)
        if op not in ASSIGNMENTS:
            count = 1 if op in UNARY else 2
            operands = self.arguments(item, count, count)
            if isinstance(operands[0], tree.Invalid) or isinstance(operands[-1], tree.Invalid):
                return tree.Invalid(span)
            self._pitfalls.check_operation(item, op)
            return self._fold(tree.Math(span, op, operands))
        given = arguments_of(item)
        if not 1 <= len(given) <= 2:
            self._wrong_count(item, 1, 2)
        place: tree.Apply | Variable | None = None
        if given and isinstance(given[0], (IndexExpression, FieldExpression)):
            place = self._value(given[0])
        elif given:
            place = self.variable(given[0], span)
        values = [self.build(argument) for argument in given[1:]]
        value = values[0] if values else tree.Number(span, int(op is not Op.SET_VARIABLE))
        if isinstance(place, tree.Apply):
            place.primitive, place.op = _STORES[place.primitive][op is not Op.SET_VARIABLE], op
            place.operands.append(value)
            return place
        return tree.Assign(span, op, place, value) if place else tree.Invalid(span)

    def _fold(self, node: tree.Math) -> tree.Node:
        folded = fold_math(node, self._report) if self._folds else node
        if folded is node or all(isinstance(each, tree.Number) for each in node.operands):
            return folded
        self._usage.is_simplified |= self._usage.simplifies
        return folded if self._usage.simplifies else node

    def _special(self, item: Item, word: Word) -> tree.Node:
        span = word_of(item)
        if word in _SHOWING:
            values = self.arguments(item, 0, MAX_ARGUMENTS // 2)
            pairs: list[tree.Node] = []
            for argument, value in zip(arguments_of(item), values, strict=False):
                pairs += [tree.Text(span, self._quote(argument)), value]
            return self.command(_SHOWING[word], span, pairs)
        if word is Word.NEW_SCRIPT_BY_ID:
            call = self.command("runscriptbyid", span, self.arguments(item, 1, MAX_ARGUMENTS))
            return tree.NewScript(span, [call], paused=False)
        if word is Word.WAIT_UNTIL and item is self._statement:
            return self.scenes.wait_until(span, self.arguments(item, 1, 1)[0])
        if not isinstance(item, BlockExpression):
            hint = self._pitfalls.split_condition(item)
            self._report.tell("misplaced-word.as-value", span, hint, keyword=word.value)
            self._report.hush(span)
        elif item.body.opener is None:
            self._report.tell("missing-bracket.new-script", span, keyword=word.value)
        else:
            body = self._build_block(item.body.items)
            if word in BRANCHING:
                return self.scenes.branches(span, word, body)
            return tree.NewScript(span, body, paused=word is Word.NEW_PAUSED_SCRIPT)
        return tree.Invalid(span)

    def _bad_group(self, group: Grouping) -> tree.Node:
        before, hint = self._block.beside(group.word, -1), self._surplus_hint(group)
        is_joined = before.kind is NAME and group.word.gap is Gap.NONE
        if is_joined and not hint and (symbol := self._names.find(before.text)):
            hint = hint_for("shared.is", name=before.spelling, kind=describe(symbol))
        self._report.tell("bad-grouping", group.word, hint, count=len(group.items) or "none")
        self._report.hush(group.word)
        return tree.Invalid(group.word)

    def _surplus_hint(self, item: Item) -> str | None:
        for token in map(first_token, arguments_of(item)[1:]):
            if token.kind is NUMBER and token.gap is Gap.NONE and token.text[0] == "-":
                return hint_for(
                    "too-many-arguments.negative", number=token.spelling, digits=token.text[1:]
                )
        if self._names.word(item) in (Word.IF, Word.ELSE_IF, Word.WHILE):
            return hint_for("too-many-arguments.conditions")
        return None

    def _example(self, item: Item) -> str | None:
        if self._names.word(item) is Word.FOR:
            return hint_for("shared.for")
        if self._names.word(item) is Word.FOREACH:
            return hint_for("shared.for-each")
        if isinstance(record := self._names.meaning(item), RecordSymbol):
            names = ", ".join(each.spelling for each in record.kind.fields.values())
            return hint_for("too-few-arguments.called-as", call=f"{record.spelling}({names})")
        if self._names.word(item) is Word.RETURN:
            return hint_for("too-few-arguments.return")
        if (
            not isinstance(script := self._names.meaning(item), ScriptSymbol)
            or not script.parameters
        ):
            return None
        call = f"{script.spelling}({', '.join(each.spelling for each in script.parameters)})"
        if isinstance(item, CallExpression) or script.parent:
            return hint_for("too-few-arguments.called-as", call=call)
        return hint_for("too-few-arguments.run-or-id", call=call, name=script.spelling)

    def _quote(self, item: Item) -> str:
        """The source of an argument as HSpeak quotes it: all that lies before the next token."""
        first, last = first_token(item), last_token(item)
        following = self._block.beside(last, 1)
        # It leaves off a final empty bracket.
        if last.kind is CLOSE and (before := self._block.beside(last, -1)).kind is OPEN:
            following = before
        end = following.start if following.source is first.source else first.end
        return first.source.text[first.start : end].replace("\n", ",").rstrip(", \t")
