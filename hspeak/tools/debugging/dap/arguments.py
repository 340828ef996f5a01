"""A request's arguments, checked as they are read."""

from typing import TypeVar

from hspeak.tools.debugging.refusal import Refusal

T = TypeVar("T")

_KINDS = {int: "a whole number", str: "text", bool: "true or false", list: "a list"}


class Arguments:
    def __init__(self, given: object) -> None:
        if not isinstance(given, dict | None):
            raise Refusal("expected an object")
        self._given = given or {}

    def optional(self, name: str, kind: type[T]) -> T | None:
        value = self._given.get(name)
        if value is not None and not isinstance(value, kind):
            raise Refusal(f"`{name}` must be {_KINDS[kind]}")
        return value

    def required(self, name: str, kind: type[T]) -> T:
        if (value := self.optional(name, kind)) is None:
            raise Refusal(f"`{name}` is missing")
        return value

    def part(self, name: str) -> "Arguments":
        return Arguments(self._given.get(name))

    def parts(self, name: str) -> list["Arguments"]:
        return [Arguments(each) for each in self.optional(name, list) or ()]
