"""Turns a script's arguments into a Python function's, as its signature asks."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Union, get_args, get_origin

from compat.commands.strings import get_string
from hspeak.compiler.naming import MAX_ARGUMENTS
from hspeak.embedding.errors import UsageError
from hspeak.embedding.handles import Instance, Script
from hspeak.embedding.objects import Array

if TYPE_CHECKING:
    from hspeak.embedding.state import State

#: A whole number, or the text of a literal.
Raw = int | str

_Parameter = inspect.Parameter


class Signature:
    def __init__(self, function: Callable[..., Any], state: State) -> None:
        self._state = state
        self._function = function
        parameters = inspect.signature(function).parameters.values()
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
    def literals(self) -> list[type | None]:
        return [kind if kind in (str, float) else None for kind, _ in self._kinds]

    def settle(self, arguments: Sequence[Raw]) -> tuple[Raw, ...]:
        """Read any numbered strings now, since they may change during a wait."""
        pairs = zip(self._kinds, arguments, strict=False)
        return tuple(self._convert(*kind, raw) if kind[0] is str else raw for kind, raw in pairs)

    def convert(self, arguments: Sequence[Raw]) -> Sequence[Any]:
        if self._all_ints:
            return arguments
        return [convert(raw) for convert, raw in zip(self._converters, arguments, strict=False)]

    def _convert(self, kind: Any, is_optional: bool, raw: Any) -> Any:
        state = self._state
        if kind is str:
            return raw if isinstance(raw, str) else get_string(state.core, raw)
        if kind in (int, float, bool):
            return kind(raw)
        if is_optional and raw == 0:
            return None
        if kind is Script:
            return state.script_numbered(raw)
        if kind is Instance:
            return state.instances.handle_on(state.instances.find(raw))
        return state.objects.find(raw, kind, "array" if kind is Array else kind.__name__)

    def _kind(self, parameter: inspect.Parameter) -> tuple[Any, bool]:
        """Its type, and whether 0 stands for None."""
        hint = parameter.annotation
        if hint is parameter.empty:
            hint = type(parameter.default) if isinstance(parameter.default, str | float) else int
        elif isinstance(hint, str):
            hint = self._evaluate(parameter)
        options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
        kinds = [get_origin(each) or each for each in options if each is not NoneType]
        # A union of the host's classes, or a protocol, cannot be checked with one test.
        is_plain = len(kinds) == 1 and isinstance(kinds[0], type) and kinds[0] is not Any
        kind = kinds[0] if is_plain and not getattr(kinds[0], "_is_protocol", False) else object
        kind = float if set(kinds) == {int, float} else Array if kind is list else kind
        return kind, NoneType in options

    def _evaluate(self, parameter: inspect.Parameter) -> Any:
        names = getattr(inspect.unwrap(self._function), "__globals__", {})
        try:
            return eval(parameter.annotation, names)
        except NameError as error:
            where = f"`{parameter.name}` of `{self._function.__name__}`"
            raise UsageError("bad-signature", f"cannot find the type of {where}: {error}") from None
