"""A machine's globals and strings, by name."""

from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from compat.base.kinds import NUMBER, TEXT, RecordKind, in_words, innermost
from compat.base.strings import MAX_STRING_LENGTH
from compat.base.text import fold, spaced
from compat.core.state import GLOBALS, STRINGS
from hspeak.api.errors import Problem, Uncopyable, UsageError, check_not_saving, unknown
from hspeak.api.loading import Loader
from hspeak.api.numbering import Numbering
from hspeak.api.registry import Registry
from hspeak.api.values import Boundary, kind_given
from hspeak.language.compiler.symbols import Constant, Global
from hspeak.play.run import Feature
from hspeak.targets.python.linker import Linker

if TYPE_CHECKING:
    from compat.core.fitting import Fitter
    from compat.world.state import SavedGame


class NamedVariables(Feature):
    """The scripts' global variables, and those that the host has declared.

    Each has a number, but only those that hold numbers are kept under it.
    """

    def __init__(self, loader: Loader, boundary: Boundary) -> None:
        self._run, self._loader, self._boundary = loader.run, loader, boundary
        self._globals, self._values = Numbering(self._run.core), self._run.core.values
        #: The host's own take numbers from the top down, away from those that authors choose.
        self._hosts: dict[str, int] = {}
        self._first_values: dict[str, object] = {}
        self._spellings: dict[str, str] = {}
        #: The globals that the loaded sources have names for.
        self._named: dict[str, Global] = {}
        #: The numbers that each build was compiled with, while threads may be running it.
        self._compiled_with: WeakKeyDictionary[Linker, dict[str, int]] = WeakKeyDictionary()
        #: Values from a save that no global of their name and kind has been found for.
        self._homeless: dict[str, Any] = {}
        #: What the last restore found no name for.
        self.unmatched: list[Problem] = []
        loader.after_switch.append(self._follow_build)
        if self._run.engine:
            self._run.engine.after_reset.append(self._begin_again)

    def declare(self, name: str, value: object, registry: Registry) -> None:
        key, own, kind = fold(name), self._hosts, kind_given(value)
        if len(own) >= GLOBALS // 2:
            raise UsageError("limit", f"a host can declare at most {GLOBALS // 2} of these")
        id = GLOBALS - 1 - len(own)
        if holder := next((it for it, at in self._globals.declared.items() if at == id), None):
            raise UsageError("limit", f"`{name}` would be global {id}, which is already `{holder}`")
        if isinstance(innermost(kind), RecordKind):
            raise UsageError("bad-value", f"`{name}` holds records, so a source must declare it")
        stored = self._boundary.to_script(value, kind, f"`{name}`")
        registry.add_global(name, id, None if stored == [] else kind)
        own[key], self._spellings[key] = id, name
        self._first_values[key] = _copied(value)
        self._values.declare({} if kind is NUMBER else {key: kind})
        self._renumber()
        self._store(key, stored)

    def _store(self, key: str, value: object) -> None:
        if key in self._values.kinds:
            self._values.globals[key] = value
        else:
            self._globals.write(key, value)

    def _give_first_value(self, key: str) -> None:
        self._store(key, self._held(key, self._first_values[key]))

    def _held(self, key: str, value: object) -> object:
        cure = "in a script, give it a value such as `{}`"
        return self._boundary.to_script(
            value, self._values.kinds.get(key, NUMBER), f"`{key}`", cure
        )

    def _begin_again(self) -> None:
        """The game has been reset, which has cleared every value that has a number."""
        self._globals.set_aside.clear()
        self._homeless.clear()
        for key in self._hosts:
            self._give_first_value(key)

    # Names

    def _find(self, name: str) -> tuple[str, int] | None:
        for key in (fold(name), spaced(name)):
            if key in self._globals.declared:
                return key, self._globals.declared[key]
            if variable := self._loader.build.globals.get(key):
                return key, variable.id
        return None

    def read(self, name: str) -> Any:
        if (found := self._find(name)) is None:
            raise KeyError(name)
        key, id = found
        return self._boundary.to_host(self._values.globals.get(key, self._globals.values[id]))

    def write(self, name: str, value: object) -> None:
        check_not_saving(self._run)
        if (found := self._find(name)) is None:
            raise unknown("global", name, self.names())
        key, id = found
        if key in self._values.kinds:
            self._values.globals[key] = self._held(key, value)
        else:
            self._globals.values[id] = self._held(key, value)

    def names(self) -> list[str]:
        spellings = {key: each.spelling for key, each in self._loader.build.globals.items()}
        keys = dict.fromkeys([*self._hosts, *spellings])
        return [spellings.get(key) or self._spellings[key] for key in keys]

    def _numbers(self) -> dict[str, int]:
        return self._hosts | {key: each.id for key, each in self._named.items()}

    def _follow_build(self) -> None:
        build, renamed = self._loader.build, {}
        self._named = {key: it for key, it in build.globals.items() if it.span}
        if self._loader.is_edit:
            renamed = self._globals.rename(self._numbers(), self._named)
            for linker, ids in list(self._compiled_with.items()):
                self._compiled_with[linker] = {renamed.get(key, key): id for key, id in ids.items()}
        self._compiled_with[build.linker] = self._numbers()
        self._renumber()
        held = self._values.globals
        inherited = {new: held[old] for old, new in renamed.items() if old in held}
        if inherited or self._homeless:
            from compat.core.fitting import Fitter

            fitter = Fitter(self._values.records)
            self._take_up(inherited, fitter)
            blank = {key: it for key, it in self._homeless.items() if not held.get(key)}
            for key in blank.keys() - self._take_up(blank, fitter).keys():
                del self._homeless[key]

    def _renumber(self) -> None:
        moves = self._globals.declare(self._numbers())
        for linker, ids in self._compiled_with.items():
            linker.use_globals(self._globals.as_numbered(ids))
        for slot in self._slots() if moves else ():
            moved = {moves[id]: slot.globals.pop(id) for id in moves.keys() & slot.globals.keys()}
            slot.globals.update({id: value for id, value in moved.items() if id is not None})

    def _slots(self) -> Iterable["SavedGame"]:
        return self._run.engine.saves.by_slot.values() if self._run.engine else ()

    def _take_up(self, values: Mapping[str, Any], fitter: "Fitter") -> dict[str, Any]:
        """Give them to the globals of their names. Return those that none can hold."""
        from compat.core.fitting import Misfit

        left = {}
        for key, value in values.items():
            try:
                self._values.globals[key] = fitter.fitted(value, self._values.kinds[key])
            except (KeyError, Misfit):
                left[key] = value
        return left

    # Saving

    def saved(self) -> dict[str, Any]:
        numbering, strings = self._globals, enumerate(self._run.core.strings)
        return {
            "globals": numbering.in_use(),
            "strings": {id: text for id, text in strings if text},
            "values": self._values.globals,
            "values set aside": self._homeless,
            "names": {"globals": dict(numbering.declared)},
            "former names": {"globals": dict(numbering.former)},
            "set aside": {"globals": dict(numbering.set_aside)},
        }

    def close(self) -> None:
        self._first_values.clear()

    def restore(self, saved: Mapping[str, Any]) -> None:
        self.unmatched, numbering = [], self._globals
        self._run.core.strings[:] = [saved["strings"].get(id, "") for id in range(STRINGS)]
        numbering.values[:] = [0] * GLOBALS
        for id in filter(range(GLOBALS).__contains__, saved["globals"]):
            numbering.values[id] = saved["globals"][id]
        # That is all the name that a compiled game has for most of its globals.
        names = saved["names"]["globals"].items()
        numbering.declared = {key: id for key, id in names if key != f"global{id}"}
        numbering.former = dict(saved["former names"].get("globals", {}))
        numbering.set_aside = dict(saved["set aside"].get("globals", {}))
        self._values.reset()
        newcomers = [key for key in self._hosts if not numbering.knows(key)]
        renamed = self._match_names(saved["may be renamed"])
        for key in newcomers:
            self._give_first_value(key)
        self._restore_values(saved, renamed)

    def _match_names(self, candidates: Container[str]) -> dict[str, str]:
        now, numbering = self._numbers(), self._globals
        gone = {key: numbering.read(key) for key in numbering.declared if key not in now}
        renamed = numbering.rename(now, candidates)
        # It may be no renaming, but another global, so the value is kept under its own name too.
        numbering.set_aside.update({key: gone[key] for key in renamed})
        self._renumber()
        is_nameless = self._loader.compiled and not self._loader.loaded
        for key, value in gone.items():
            if value and not (is_nameless and key in numbering.former):
                self._report_gone(key, renamed)
        return renamed

    def _report_gone(self, key: str, renamed: Mapping[str, str]) -> None:
        message = f"there is no global `{key}`: its value is kept for the next save"
        if heir := self._named.get(renamed.get(key, "")):
            message += f", and given to `{heir.spelling}`, which has its number"
        self.unmatched.append(Problem("no-home", message, False))

    def _restore_values(self, saved: Mapping[str, Any], renamed: Mapping[str, str]) -> None:
        fitter, values, kinds = saved["fitter"], saved["values"], self._values.kinds
        # One that was a number can have become a fraction, or an array can have become a list.
        numbers = {
            key: it for key in kinds if key not in values and (it := self._globals.read(key))
        }
        clashes = self._take_up(numbers, fitter)
        for key in numbers.keys() - clashes.keys():
            self._globals.write(key, 0)
        self._take_up({new: values[old] for old, new in renamed.items() if old in values}, fitter)
        left = self._take_up(values, fitter)
        aside = saved["values set aside"]
        unclaimed = {key: it for key, it in aside.items() if key in left or not values.get(key)}
        taken = unclaimed.keys() - self._take_up(unclaimed, fitter).keys()
        left = {key: value for key, value in left.items() if value}
        self._homeless = {key: it for key, it in aside.items() if key not in taken} | left
        for key in {**clashes, **left}:
            if key not in self._globals.declared:
                self._report_gone(key, renamed)
                continue
            now = in_words(kinds.get(key, NUMBER))
            message = f"`{key}` holds {now} now: its value is kept for the next save"
            self.unmatched.append(Problem("no-home", message, False))
        for slot in self._slots():
            self._update_slot(slot, fitter)

    def _update_slot(self, slot: "SavedGame", fitter: "Fitter") -> None:
        """Give it values for the globals that were numbers when it was filled."""
        from compat.core.fitting import Misfit

        for key, kind in self._values.kinds.items():
            if (id := self._globals.number_of(key)) in slot.globals and key not in slot.values:
                assert id is not None
                with suppress(Misfit):
                    value = fitter.fitted(slot.globals[id], kind)
                    slot.values |= self._values.copied_together({key: value})
                    del slot.globals[id]


def _copied(value: object) -> object:
    return [*map(_copied, value)] if isinstance(value, list) else value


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
            if isinstance(constant, Global) and constant.kind is TEXT:
                problem = f"`{which}` is a global that holds text: use `globals[{which!r}]`"
                raise UsageError("unknown-name", problem)
            if not isinstance(constant, Constant):
                raise unknown("constant", which, ())
            which = constant.value
        if not 0 <= which < STRINGS:
            raise UsageError("bad-value", f"strings go from 0 to {STRINGS - 1}, not to {which}")
        return which
