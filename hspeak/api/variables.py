"""A machine's globals and strings, by name."""

from collections.abc import Container, Iterator, Mapping
from copy import copy
from typing import Any
from weakref import WeakKeyDictionary

from compat.base.text import fold
from compat.core.state import STRINGS
from compat.world.text_codes import MAX_STRING_LENGTH
from hspeak.api.builds import spaced
from hspeak.api.errors import Problem, Uncopyable, UsageError, check_not_saving, unknown
from hspeak.api.loading import Loader
from hspeak.api.numbering import Numbering
from hspeak.api.objects import Objects
from hspeak.api.registry import Registry
from hspeak.language.compiler.symbols import Constant, Global
from hspeak.play.run import Feature
from hspeak.targets.python.linker import Linker


class NamedVariables(Feature):
    """The scripts' global variables, and the globals and strings that the host has declared."""

    def __init__(self, loader: Loader, objects: Objects) -> None:
        self._run, self._loader, self._objects = loader.run, loader, objects
        self._globals = Numbering(self._run.core.globals, 0)
        self._strings = Numbering(self._run.core.strings, "")
        self._kinds = {"globals": self._globals, "strings": self._strings}
        #: The host's own take numbers from the top down, away from those that authors choose.
        self._hosts: dict[Numbering, dict[str, int]] = {self._globals: {}, self._strings: {}}
        self._first_values: dict[str, object] = {}
        self._spellings: dict[str, str] = {}
        #: The globals that the loaded sources have names for.
        self._named: dict[str, Global] = {}
        #: The numbers that each build was compiled with, while threads may be running it.
        self._compiled_with: WeakKeyDictionary[Linker, dict[str, int]] = WeakKeyDictionary()
        #: What the last restore found no name for.
        self.unmatched: list[Problem] = []
        loader.after_switch.append(self._follow_build)
        if self._run.engine:
            self._run.engine.after_reset.append(self._begin_again)

    def declare(self, name: str, value: object, registry: Registry) -> None:
        is_text, key = isinstance(value, str), fold(name)
        numbering = self._strings if is_text else self._globals
        own, count = self._hosts[numbering], len(numbering.values)
        if len(own) >= count // 2:
            raise UsageError("limit", f"a host can declare at most {count // 2} of these")
        id = count - 1 - len(own)
        if holder := next((it for it, at in numbering.declared.items() if at == id), None):
            raise UsageError("limit", f"`{name}` would be global {id}, which is already `{holder}`")
        stored = self._held(numbering, value)
        (registry.add_constant if is_text else registry.add_global)(name, id)
        own[key], self._spellings[key] = id, name
        self._first_values[key] = copy(value) if type(value) is list else value
        self._renumber(numbering)
        numbering.write(key, stored)

    def _held(self, numbering: Numbering, value: object) -> object:
        return _as_string(value) if numbering is self._strings else self._objects.number_for(value)

    def _begin_again(self) -> None:
        """The game has been reset, which has cleared every value that has a number."""
        for numbering, own in self._hosts.items():
            numbering.set_aside.clear()
            for key in own:
                numbering.write(key, self._held(numbering, self._first_values[key]))

    # Names

    def _find(self, name: str) -> tuple[Numbering, int] | None:
        for key in (fold(name), spaced(name)):
            for numbering in (self._strings, self._globals):
                if key in numbering.declared:
                    return numbering, numbering.declared[key]
            if variable := self._loader.build.globals.get(key):
                return self._globals, variable.id
        return None

    def read(self, name: str) -> Any:
        if (found := self._find(name)) is None:
            raise KeyError(name)
        numbering, id = found
        return self._objects.lend(numbering.values[id])

    def write(self, name: str, value: object) -> None:
        check_not_saving(self._run)
        if (found := self._find(name)) is None:
            raise unknown("global", name, self.names())
        numbering, id = found
        numbering.values[id] = self._held(numbering, value)

    def names(self) -> list[str]:
        spellings = {key: each.spelling for key, each in self._loader.build.globals.items()}
        keys = dict.fromkeys([*self._hosts[self._globals], *spellings, *self._strings.declared])
        return [spellings.get(key) or self._spellings[key] for key in keys]

    def _numbers(self, numbering: Numbering) -> dict[str, int]:
        named = self._named.items() if numbering is self._globals else ()
        return self._hosts[numbering] | {key: each.id for key, each in named}

    def _follow_build(self) -> None:
        build = self._loader.build
        self._named = {key: it for key, it in build.globals.items() if it.span}
        if self._loader.is_edit:
            renamed = self._rename(self._named)
            for linker, ids in list(self._compiled_with.items()):
                self._compiled_with[linker] = {renamed.get(key, key): id for key, id in ids.items()}
        self._compiled_with[build.linker] = self._numbers(self._globals)
        self._renumber(self._globals)

    def _rename(self, candidates: Container[str]) -> dict[str, str]:
        return self._globals.rename(self._numbers(self._globals), candidates)

    def _renumber(self, numbering: Numbering) -> None:
        moves = numbering.declare(self._numbers(numbering))
        if numbering is not self._globals:
            return
        for linker, ids in self._compiled_with.items():
            linker.use_globals(numbering.as_numbered(ids))
        for slot in self._run.engine.saves.by_slot.values() if moves and self._run.engine else ():
            moved = {moves[id]: slot.globals.pop(id) for id in moves.keys() & slot.globals.keys()}
            slot.globals.update({id: value for id, value in moved.items() if id is not None})

    # Saving

    def saved(self) -> dict[str, Any]:
        kinds = self._kinds.items()
        return {kind: each.in_use() for kind, each in kinds} | {
            "names": {kind: dict(each.declared) for kind, each in kinds},
            "former names": {kind: dict(each.former) for kind, each in kinds},
            "set aside": {kind: dict(each.set_aside) for kind, each in kinds},
        }

    def close(self) -> None:
        self._first_values.clear()

    def restore(self, saved: Mapping[str, Any]) -> None:
        self.unmatched = []
        for kind, numbering in self._kinds.items():
            values, names = saved[kind], saved["names"][kind]
            ids = range(len(numbering.values))
            numbering.values[:] = [numbering.blank] * len(ids)
            for id in filter(ids.__contains__, values):
                numbering.values[id] = values[id]
            # That is all the name that a compiled game has for most of its globals.
            numbering.declared = {key: id for key, id in names.items() if key != f"global{id}"}
            numbering.former = dict(saved["former names"].get(kind, {}))
            numbering.set_aside = dict(saved["set aside"].get(kind, {}))
            self._match_names(numbering, saved["may be renamed"])

    def _match_names(self, numbering: Numbering, candidates: Container[str]) -> None:
        now = self._numbers(numbering)
        gone = {key: numbering.read(key) for key in numbering.declared if key not in now}
        newcomers = [key for key in self._hosts[numbering] if not numbering.knows(key)]
        renamed = self._rename(candidates) if numbering is self._globals else {}
        # It may be no renaming, but another global, so the value is kept under its own name too.
        numbering.set_aside.update({key: gone[key] for key in renamed})
        self._renumber(numbering)
        for key in newcomers:
            numbering.write(key, self._held(numbering, self._first_values[key]))
        is_nameless = self._loader.compiled and not self._loader.loaded
        for key, value in gone.items():
            if value and not (is_nameless and key in numbering.former):
                message = f"there is no global `{key}`: its value is kept for the next save"
                if heir := self._named.get(renamed.get(key, "")):
                    message += f", and given to `{heir.spelling}`, which has its number"
                self.unmatched.append(Problem("no-home", message, False))


def _as_string(text: object) -> str:
    if not isinstance(text, str) or len(text) > MAX_STRING_LENGTH:
        raise UsageError("bad-value", f"a string holds up to {MAX_STRING_LENGTH:,} characters")
    return text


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

    def __init__(self, loader: Loader) -> None:
        self._core, self._loader = loader.run.core, loader

    def __getitem__(self, which: int | str) -> str:
        return self._core.strings[self._number(which)]

    def __setitem__(self, which: int | str, text: str) -> None:
        check_not_saving(self._loader.run)
        self._core.strings[self._number(which)] = _as_string(text)

    def _number(self, which: int | str) -> int:
        if isinstance(which, str):
            constant = self._loader.build.program.scope.find(fold(which))
            if not isinstance(constant, Constant):
                raise unknown("constant", which, ())
            which = constant.value
        if not 0 <= which < STRINGS:
            raise UsageError("bad-value", f"strings go from 0 to {STRINGS - 1}, not to {which}")
        return which
