"""Turns a script's arguments into a Python function's, as its signature asks."""

import inspect
from collections.abc import Callable, Sequence
from enum import Enum, EnumType
from functools import partial
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from compat.base.errors import ScriptError
from compat.base.kinds import FRACTION, NUMBER, TEXT
from compat.commands.strings import get_string
from hspeak.api.errors import UsageError
from hspeak.api.handles import Handles, Instance, Script
from hspeak.api.objects import Array
from hspeak.language.compiler.naming import MAX_ARGUMENTS
from hspeak.language.compiler.symbols import Accepted

#: A whole number, or the text of a literal.
Raw = int | str

_Parameter = inspect.Parameter


class _Choice(dict[Raw, Any]):
    """The kind of a `Literal` or an enum: each thing that a script may pass, and its meaning."""


class _NumberOrText:
    """The kind of a parameter that takes whatever the script wrote."""


def _takes_text(kind: Any) -> bool:
    if isinstance(kind, _Choice):
        return any(isinstance(each, str) for each in kind)
    return kind in (str, _NumberOrText)


def _plain(hint: Any) -> Any:
    """Without `Annotated` or `NewType`."""
    inner = (
        get_args(hint)[0] if get_origin(hint) is Annotated else getattr(hint, "__supertype__", hint)
    )
    return hint if inner is hint else _plain(inner)


class Signature:
    def __init__(self, function: Callable[..., Any], handles: Handles, ours: bool = False) -> None:
        self._handles, self._objects, self._ours = handles, handles.instances.objects, ours
        self._live_handles = self._objects.by_handle.keys()
        self.function = function
        try:
            signature = inspect.signature(function)
        except (TypeError, ValueError) as error:
            raise UsageError("bad-signature", f"{error}: wrap it in a function") from None
        parameters = signature.parameters.values()
        #: Whether the host has declared that its result is a float, and so is to be rounded.
        self.rounds = signature.return_annotation in (float, "float")
        self.keywords = {each.name: each for each in parameters if each.kind is each.KEYWORD_ONLY}
        self._positional = [each for each in parameters if each.kind < each.KEYWORD_ONLY]
        if self._positional and self._positional[-1].kind is _Parameter.VAR_POSITIONAL:
            self._positional += self._positional[-1:] * (MAX_ARGUMENTS - len(self._positional))
        self.required = sum(
            each.default is each.empty and each.kind is not each.VAR_POSITIONAL
            for each in self._positional
        )
        self._kinds = [self._kind(each) for each in self._positional]
        self._converters = [partial(self._convert, *each) for each in self._kinds]
        self._all_ints = all(each == (int, False) for each in self._kinds)

    @property
    def takes(self) -> list[Accepted]:
        return [
            (FRACTION, NUMBER)
            if kind is float
            else (TEXT, NUMBER)
            if _takes_text(kind)
            else (NUMBER,)
            for kind, _ in self._kinds
        ]

    def with_defaults(self, arguments: Sequence[Any]) -> list[Any]:
        rest = self._positional[len(arguments) :]
        return [*arguments, *(each.default for each in rest if each.default is not each.empty)]

    def settle(self, arguments: Sequence[Raw]) -> tuple[Raw, ...]:
        """Read any numbered strings now, since they may change during a wait."""
        pairs = zip(self._kinds, arguments, strict=False)
        return tuple(self._convert(*kind, raw) if kind[0] is str else raw for kind, raw in pairs)

    def convert(self, arguments: Sequence[Raw]) -> Sequence[Any]:
        if self._all_ints and (self._ours or self._live_handles.isdisjoint(arguments)):
            return arguments
        return [convert(raw) for convert, raw in zip(self._converters, arguments, strict=False)]

    def _convert(self, kind: Any, is_optional: bool, raw: Any) -> Any:
        handles, instances = self._handles, self._handles.instances
        if kind is str:
            return raw if isinstance(raw, str) else get_string(instances.run.core, raw)
        if kind is int or kind is _NumberOrText:
            raw = int(raw) if kind is int else raw
            return raw if self._ours else self._objects.lend(raw)
        if kind in (float, bool):
            return kind(raw)
        if isinstance(kind, _Choice) and raw in kind:
            return kind[raw]
        if is_optional and raw == 0:
            return None
        if isinstance(kind, _Choice):
            raise ScriptError(f"{raw!r:.60} is not one of {', '.join(map(repr, kind))}")
        if kind is Script:
            return handles.script_numbered(raw)
        if kind is Instance:
            return handles.instance(instances.find(raw))
        thing = self._objects.find(raw, kind, "array" if kind is Array else kind.__name__)
        return thing if self._ours else self._objects.lend_thing(thing)

    def _kind(self, parameter: inspect.Parameter) -> tuple[Any, bool]:
        """Its type, and whether 0 stands for None."""
        hint = parameter.annotation
        if hint is parameter.empty:
            hint = type(parameter.default) if isinstance(parameter.default, str | float) else int
        elif isinstance(hint, str):
            hint = self._evaluate(parameter)
        hint = _plain(hint)
        options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
        hints = [_plain(each) for each in options if each is not NoneType]
        if len(hints) == 1 and get_origin(hints[0]) is Literal:
            return _Choice({each: each for each in get_args(hints[0])}), NoneType in options
        if len(hints) == 1 and isinstance(hints[0], EnumType):
            members: list[Enum] = list(hints[0])
            if all(isinstance(each, int | str) for each in members):
                return _Choice({each.value: each for each in members}), NoneType in options
        kinds = [get_origin(each) or each for each in hints]
        if set(kinds) == {int, str} or kinds == [Any]:
            return _NumberOrText, False
        # A union of the host's classes, or a protocol, cannot be checked with one test.
        is_plain = len(kinds) == 1 and isinstance(kinds[0], type)
        kind = kinds[0] if is_plain and not getattr(kinds[0], "_is_protocol", False) else object
        kind = float if set(kinds) == {int, float} else Array if kind is list else kind
        return kind, NoneType in options

    def _evaluate(self, parameter: inspect.Parameter) -> Any:
        names = getattr(inspect.unwrap(self.function), "__globals__", {})
        try:
            return eval(parameter.annotation, names)
        except NameError as error:
            where = f"`{parameter.name}` of `{getattr(self.function, '__name__', 'a command')}`"
            raise UsageError("bad-signature", f"cannot find the type of {where}: {error}") from None
