"""A machine's globals and strings, by name."""

from collections.abc import Iterator, Mapping
from typing import Any

from compat.base.text import fold
from compat.core.state import GLOBALS, STRINGS, Core
from compat.world.text_codes import MAX_STRING_LENGTH
from hspeak.api.builds import spaced
from hspeak.api.errors import Uncopyable, UsageError, check_not_saving, unknown
from hspeak.api.loading import Loader, follow_names
from hspeak.api.objects import Objects
from hspeak.api.registry import Registry
from hspeak.language.compiler.symbols import Constant
from hspeak.play.run import Feature


class NamedVariables(Feature):
    """The scripts' global variables, and the globals and strings that the host has declared."""

    def __init__(self, core: Core, loader: Loader, objects: Objects) -> None:
        self._core, self._loader, self._objects = core, loader, objects
        #: The host's own take numbers from the top down, away from those that authors choose.
        self._numbers: dict[str, int] = {}
        self._strings: dict[str, int] = {}
        self._spellings: dict[str, str] = {}

    def declare(self, name: str, value: object, registry: Registry) -> None:
        is_text = isinstance(value, str)
        own, count = (self._strings, STRINGS) if is_text else (self._numbers, GLOBALS)
        if len(own) >= count // 2:
            raise UsageError("limit", f"a host can declare at most {count // 2} of these")
        id = count - 1 - len(own)
        stored = value if is_text else self._objects.number_for(value)
        (registry.add_constant if is_text else registry.add_global)(name, id)
        own[fold(name)], self._spellings[fold(name)] = id, name
        self.write(name, stored)

    def _places(self) -> dict[str, dict[str, int]]:
        """Where each name's value is kept."""
        numbers = self._numbers | self._loader.build.global_ids
        return {"globals": numbers, "strings": dict(self._strings)}

    def _id(self, key: str) -> int | None:
        if key in self._numbers:
            return self._numbers[key]
        return self._loader.build.global_ids.get(key)

    def _key(self, name: str) -> str:
        key = fold(name)
        return key if key in self._strings or self._id(key) is not None else spaced(key)

    def read(self, name: str) -> Any:
        core, key = self._core, self._key(name)
        if key in self._strings:
            return core.strings[self._strings[key]]
        if (id := self._id(key)) is None:
            raise KeyError(name)
        return core.globals[id]

    def write(self, name: str, value: object) -> None:
        check_not_saving(self._loader.run)
        key = self._key(name)
        if key in self._strings:
            Strings(self._core, self._loader)[self._strings[key]] = value  # type: ignore[assignment]
        elif (id := self._id(key)) is None:
            raise unknown("global", name, self.names())
        else:
            self._core.globals[id] = self._objects.number_for(value)

    def names(self) -> list[str]:
        spellings = self._spellings | {
            key: each.spelling for key, each in self._loader.build.globals.items()
        }
        return [spellings[key] for keys in self._places().values() for key in keys]

    def saved(self) -> dict[str, Any]:
        return {
            "globals": {id: value for id, value in enumerate(self._core.globals) if value},
            "strings": {id: text for id, text in enumerate(self._core.strings) if text},
            "names": self._places(),
        }

    def restore(self, saved: Mapping[str, Any]) -> None:
        self._restore(saved, "globals", self._core.globals, 0)
        self._restore(saved, "strings", self._core.strings, "")

    def _restore(
        self, saved: Mapping[str, Any], name: str, values: list[Any], blank: object
    ) -> None:
        then, now = saved["names"][name], self._places()[name]
        # A global that the host has declared since keeps the value that it has.
        newcomers = {id: values[id] for key, id in now.items() if key not in then}
        declared = {id for key, id in now.items() if key in self._spellings}
        values[:] = [saved[name].get(id, blank) for id in range(len(values))]
        follow_names(values, then, now)
        for id, value in newcomers.items():
            values[id] = value if id in declared else values[id] or value


class Globals(Mapping[str, Any], Uncopyable):
    """The scripts' globals and the host's, by name. They can be assigned to as well."""

    def __init__(self, variables: NamedVariables) -> None:
        self._variables = variables

    def __getitem__(self, name: str) -> Any:
        return self._variables.read(name)

    def __setitem__(self, name: str, value: object) -> None:
        self._variables.write(name, value)

    def __iter__(self) -> Iterator[str]:
        return iter(self._variables.names())

    def __len__(self) -> int:
        return len(self._variables.names())


class Strings(Uncopyable):
    """The numbered strings, by number or by the name of a constant."""

    def __init__(self, core: Core, loader: Loader) -> None:
        self._core, self._loader = core, loader

    def __getitem__(self, which: int | str) -> str:
        return self._core.strings[self._number(which)]

    def __setitem__(self, which: int | str, text: str) -> None:
        if not isinstance(text, str) or len(text) > MAX_STRING_LENGTH:
            raise UsageError("bad-value", f"a string holds up to {MAX_STRING_LENGTH:,} characters")
        self._core.strings[self._number(which)] = text

    def _number(self, which: int | str) -> int:
        if isinstance(which, str):
            constant = self._loader.build.program.scope.find(fold(which))
            if not isinstance(constant, Constant):
                raise unknown("constant", which, ())
            which = constant.value
        if not 0 <= which < STRINGS:
            raise UsageError("bad-value", f"strings go from 0 to {STRINGS - 1}, not to {which}")
        return which
