"""What a Python function takes and gives, and how a script's arguments become its own."""

import inspect
from collections import abc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, EnumType
from functools import partial
from types import FunctionType, NoneType, UnionType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Generic,
    Literal,
    NamedTuple,
    TypeVar,
    Union,
    get_args,
    get_origin,
)
from weakref import WeakKeyDictionary

from compat.base.errors import ScriptError
from compat.base.kinds import FRACTION, NUMBER, TEXT, ListKind, RecordKind, ValueKind
from compat.commands.strings import get_string
from compat.core.values import HeldRecord, shown
from hspeak.api.errors import UsageError
from hspeak.api.handles import Handles, Instance, Script
from hspeak.api.values import Record
from hspeak.language.compiler.naming import MAX_ARGUMENTS
from hspeak.language.compiler.symbols import ANY_KIND, Accepted
from scheduler.waits import Wait

if TYPE_CHECKING:
    from compat.core.fitting import Fitter

T = TypeVar("T")
#: A value as a script holds it.
Raw = Any

_Parameter = inspect.Parameter
_LISTS = (list, abc.Sequence)


@dataclass(frozen=True)
class Done(Generic[T]):
    """Ends a wait, and gives the script a result."""

    result: T | None = None


class _Choice(dict[Raw, Any]):
    """The type of a `Literal` or an enum: each thing that a script may pass, and its meaning."""


class _NumberOrText:
    """The type of a parameter that takes either, just as the script gave it."""


class _Wanted(NamedTuple):
    type: Any
    #: Whether 0 stands for None.
    is_optional: bool = False
    #: For a list.
    item: "_Wanted | None" = None

    @property
    def accepted(self) -> Accepted:
        if self.item:
            items = (TEXT,) if self.item.type is str else self.item.accepted
            lists = [ListKind if isinstance(it, type) else ListKind(it) for it in items]
            return (*((ListKind,) if ListKind in lists else lists), *[NUMBER] * self.is_optional)
        if isinstance(self.type, _Choice) and any(isinstance(it, str) for it in self.type):
            return TEXT, NUMBER
        return _ACCEPTED.get(self.type, (NUMBER,)) if callable(self.type) else (NUMBER,)


_ACCEPTED: dict[Any, Accepted] = {
    **dict.fromkeys([str, _NumberOrText], (TEXT, NUMBER)),
    float: (FRACTION, NUMBER),
    Record: (RecordKind,),
    Any: ANY_KIND,
}
_INT = _Wanted(int)


def _plain(hint: Any) -> Any:
    """Without `Annotated` or `NewType`."""
    inner = (
        get_args(hint)[0] if get_origin(hint) is Annotated else getattr(hint, "__supertype__", hint)
    )
    return hint if inner is hint else _plain(inner)


def _options(hint: Any) -> list[Any]:
    hint = _plain(hint)
    return [*map(_plain, get_args(hint))] if get_origin(hint) in (Union, UnionType) else [hint]


def _wanted(hint: Any) -> _Wanted:
    hints = [each for each in _options(hint) if each is not NoneType]
    is_optional = NoneType in _options(hint)
    if len(hints) == 1 and get_origin(hints[0]) is Literal:
        return _Wanted(_Choice({each: each for each in get_args(hints[0])}), is_optional)
    if len(hints) == 1 and isinstance(hints[0], EnumType):
        members: list[Enum] = list(hints[0])
        if all(isinstance(each, int | str) for each in members):
            return _Wanted(_Choice({each.value: each for each in members}), is_optional)
    types = [get_origin(each) or each for each in hints]
    if len(types) == 1 and types[0] in _LISTS:
        return _Wanted(list, is_optional, _wanted(next(iter(get_args(hints[0])), Any)))
    if set(types) in ({int, str}, {int, float}):
        return _Wanted(float if float in types else _NumberOrText)
    # A union of the host's classes, or a protocol, cannot be checked with one test.
    is_plain = len(types) == 1 and isinstance(types[0], type)
    is_protocol = is_plain and getattr(types[0], "_is_protocol", False)
    return _Wanted(types[0] if is_plain and not is_protocol else object, is_optional)


def _kind_of_result(hint: Any) -> ValueKind:
    """Anything that is not plainly text, a fraction or a list is a number."""
    options = _options(hint)
    if ended := [get_args(each)[0] for each in options if get_origin(each) is Done]:
        options = [it for each in ended for it in _options(each)]
    kinds: set[ValueKind] = set()
    for each in (each for each in options if each not in (None, NoneType)):
        origin = get_origin(each) or each
        if origin is Record:
            problem = "a command cannot return a record: have the script pass one to be filled in"
            raise UsageError("bad-signature", problem)
        if origin in _LISTS:
            kinds.add(ListKind(_kind_of_result(next(iter(get_args(each)), int))))
        elif origin is Literal:
            kinds |= {TEXT if isinstance(it, str) else NUMBER for it in get_args(each)}
        else:
            is_text = isinstance(origin, type) and issubclass(origin, str)
            kinds.add(TEXT if is_text else FRACTION if origin is float else NUMBER)
    return FRACTION if kinds == {NUMBER, FRACTION} else kinds.pop() if len(kinds) == 1 else NUMBER


class _Heading:
    """What can be told from a function alone."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._names = getattr(inspect.unwrap(function), "__globals__", {})
        self._name = getattr(function, "__name__", "a command")
        try:
            signature = inspect.signature(function)
        except (TypeError, ValueError) as error:
            raise UsageError("bad-signature", f"{error}: wrap it in a function") from None
        parameters = signature.parameters.values()
        self.gives = _kind_of_result(self._result_hint(signature.return_annotation))
        self.may_give_wait = Wait in get_args(signature.return_annotation)
        self.keywords = {each.name: each for each in parameters if each.kind is each.KEYWORD_ONLY}
        self.positional = [each for each in parameters if each.kind < each.KEYWORD_ONLY]
        self.wanted = [_wanted(self._hint(each)) for each in self.positional]
        self.required = sum(
            each.default is each.empty and each.kind is not each.VAR_POSITIONAL
            for each in self.positional
        )
        if self.positional and self.positional[-1].kind is _Parameter.VAR_POSITIONAL:
            self.wanted += self.wanted[-1:] * (MAX_ARGUMENTS - len(self.wanted))
        self.takes = [each.accepted for each in self.wanted]

    def _hint(self, parameter: inspect.Parameter) -> Any:
        if parameter.annotation is parameter.empty:
            return type(parameter.default) if isinstance(parameter.default, str | float) else int
        try:
            return self._evaluate(parameter.annotation)
        except NameError as error:
            where = f"`{parameter.name}` of `{self._name}`"
            raise UsageError("bad-signature", f"cannot find the type of {where}: {error}") from None

    def _result_hint(self, hint: Any) -> Any:
        """A name that only a type checker knows is taken for one of the host's classes."""
        unknown: dict[str, object] = {}
        while True:
            try:
                return self._evaluate(hint, unknown)
            except NameError as error:
                if not error.name or error.name in unknown:
                    return int
                unknown[error.name] = Done if error.name == "Done" else object
            except (AttributeError, TypeError, SyntaxError):
                return int

    def _evaluate(self, hint: Any, more: dict[str, object] | None = None) -> Any:
        return eval(hint, self._names, more) if isinstance(hint, str) else hint


#: Those of methods, by their functions, so that a hundred machines can share a library's.
_HEADINGS: WeakKeyDictionary[FunctionType, _Heading] = WeakKeyDictionary()


def _heading_of(function: Callable[..., Any]) -> _Heading:
    if not (inspect.ismethod(function) and inspect.isfunction(shared := function.__func__)):
        return _Heading(function)
    return _HEADINGS.get(shared) or _HEADINGS.setdefault(shared, _Heading(function))


class Signature:
    def __init__(self, function: Callable[..., Any], handles: Handles, ours: bool = False) -> None:
        self._handles, self._objects, self._ours = handles, handles.instances.objects, ours
        self._boundary = handles.instances.boundary
        self._live_handles = self._objects.by_handle.keys()
        self.function, heading = function, _heading_of(function)
        self.gives, self.takes, self.required = heading.gives, heading.takes, heading.required
        #: Whether it is one of our own commands, and can give a `Wait`.
        self.waits = ours and heading.may_give_wait
        self.keywords, self._positional = heading.keywords, heading.positional
        self._wanted = heading.wanted
        self._converters = [partial(self._convert, *each) for each in self._wanted]
        self._all_ints = all(each == _INT for each in self._wanted)

    def plain_types(self) -> list[type] | None:
        """That of each parameter, unless any needs more than a quick test."""
        types = [each.type for each in self._wanted]
        special = (Any, Record, Script, Instance, list, _NumberOrText)
        is_plain = all(isinstance(it, type) and it not in special for it in types)
        return types if is_plain and not self._ours else None

    def with_defaults(self, arguments: Sequence[Any]) -> list[Any]:
        rest = self._positional[len(arguments) :]
        return [*arguments, *(each.default for each in rest if each.default is not each.empty)]

    def settle(self, arguments: Sequence[Raw]) -> tuple[Raw, ...]:
        """Read any numbered strings now, since they may change during a wait."""
        pairs = zip(self._wanted, arguments, strict=False)
        return tuple(self._convert(*it, raw) if it.type is str else raw for it, raw in pairs)

    def with_lists(self, arguments: Sequence[Raw], fitter: "Fitter") -> tuple[Raw, ...]:
        """A wait that began in a version 1 save has its arrays' handles."""
        pairs = zip(self._wanted, arguments, strict=False)
        return tuple(fitter.array(raw) if it.item else raw for it, raw in pairs)

    def convert(self, arguments: Sequence[Raw]) -> Sequence[Any]:
        if self._all_ints and (self._ours or self._live_handles.isdisjoint(arguments)):
            return arguments
        converted = [
            convert(raw) for convert, raw in zip(self._converters, arguments, strict=False)
        ]
        return [*converted, *arguments[len(converted) :]]

    def _convert(self, kind: Any, is_optional: bool, item: _Wanted | None, raw: Raw) -> Any:
        handles, instances = self._handles, self._handles.instances
        if kind is str:
            return raw if isinstance(raw, str) else get_string(instances.run.core, raw)
        if kind is int or kind is _NumberOrText or kind is Any:
            raw = int(raw) if type(raw) is bool else raw
            return raw if self._ours else self._boundary.to_host(raw)
        if kind in (float, bool):
            return kind(raw)
        if isinstance(kind, _Choice) and raw in kind:
            return kind[raw]
        if is_optional and raw in (0, None):
            return None
        if isinstance(kind, _Choice):
            raise ScriptError(f"{raw!r:.60} is not one of {', '.join(map(repr, kind))}")
        if item:
            return self._list(item, raw)
        if kind is Record:
            if not isinstance(raw, HeldRecord):
                raise ScriptError(f"a record is needed here, not {shown(raw, 60)}")
            return self._boundary.to_host(raw)
        if kind is Script:
            return handles.script_numbered(raw)
        if kind is Instance:
            return handles.instance(instances.find(raw))
        return self._objects.find(raw, kind, kind.__name__)

    def _list(self, item: _Wanted, items: Raw) -> list[Any]:
        if not isinstance(items, list):
            raise ScriptError(f"a list is needed here, not {shown(items, 60)}")
        if item.type in (int, str, Any):
            copy: list[Any] = self._boundary.to_host(items)
            return copy
        self._handles.instances.run.core.meter.charge(5 * len(items))
        return [self._convert(*item, each) for each in items]
