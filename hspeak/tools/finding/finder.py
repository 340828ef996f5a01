"""Works out what a name stands for, and gathers its uses from the scripts and the game."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from compat.base.text import fold, nearest
from compat.data.game import GameData
from compat.data.things import KINDS, PER_MAP, Thing, Things
from compat.data.uses import Use, uses_in
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Callee, Command, Constant, Global
from hspeak.language.descriptions.kinds import Kind, kind_of_constant
from hspeak.language.scripts import by_trigger, global_spellings
from hspeak.play.setup import OptionError
from hspeak.tools.finding.scripts import NUMBERED, ScriptUse, ScriptUses, Subject

_BY_WORD = {fold(kind): kind for kind in NUMBERED} | {"textbox": "box", "sfx": "sound"}
_BY_NUMBER = re.compile(r"([a-z]+):?([0-9]{1,9})(?:onmap:?([0-9]{1,9}))?")


class Found(NamedTuple):
    subject: Subject
    in_scripts: list[ScriptUse]
    in_game: list[Use]
    #: Where a script works out in play which thing of that kind it means.
    perhaps: list[ScriptUse]


class Finder:
    def __init__(self, program: Program, data: GameData) -> None:
        self._program = program
        self.things = Things(data)
        self._in_scripts = list(ScriptUses(program))
        self._in_game = [] if data.is_stand_in else list(uses_in(self.things))
        self._triggers = by_trigger(program, data)
        self._globals = global_spellings(program)

    def find(self, name: str) -> list[Found]:
        """A name can stand for several things, such as a hero and an enemy."""
        return [self._uses_of(each) for each in dict.fromkeys(self._subjects(name))]

    def describe(self, subject: Subject) -> str:
        if isinstance(subject, Callee):
            return f"{kind_of(subject)} `{subject.spelling}`"
        name = self.name_of(subject)
        if subject.kind == Kind.GLOBAL and name:
            return f"global {subject.number} `{name}`"
        return self.things.describe(subject)

    def name_of(self, subject: Subject) -> str:
        if isinstance(subject, Callee):
            return subject.spelling
        is_global = subject.kind == Kind.GLOBAL
        return self._globals.get(subject.number, "") if is_global else self.things.name(subject)

    def _uses_of(self, subject: Subject) -> Found:
        def is_it(other: object) -> bool:
            if isinstance(other, Thing) and other.kind == Kind.SCRIPT:
                return self._triggers.get(other.number) is subject
            if isinstance(other, Thing) and isinstance(subject, Thing):
                on_any_map = None in (other.map, subject.map)
                return other == subject or (on_any_map and other[:2] == subject[:2])
            return other is subject

        in_scripts = [it for it in self._in_scripts if is_it(it.subject)]
        in_game = [it for it in self._in_game if is_it(it.thing)]
        perhaps = [it for it in self._in_scripts if it.subject == kind_of(subject)]
        return Found(subject, in_scripts, in_game, perhaps)

    def _subjects(self, name: str) -> Iterator[Subject]:
        word = fold(name).removeprefix("@")
        match self._program.scope.find(word):
            case Callee() as callee:
                yield callee
            case Global() as variable:
                yield Thing(Kind.GLOBAL, variable.id)
            case Constant() as constant:
                yield from self._meanings(constant)
            case _:
                yield from self._numbered(word) or self._named(word) or self._refuse(name)

    def _meanings(self, constant: Constant) -> list[Subject]:
        """One of the author's own stands for whatever the scripts use it as."""
        kind = kind_of_constant(constant.spelling)
        if kind and kind in NUMBERED:
            return [Thing(kind, constant.value)]
        name = fold(constant.spelling)
        uses = (it.subject for it in self._in_scripts if fold(it.span.spelling) == name)
        if not (found := [each for each in uses if not isinstance(each, str)]):
            raise OptionError(f"no script uses `{constant.spelling}` as a tag, box or other thing")
        return list(found)

    def _numbered(self, word: str) -> list[Subject]:
        parts = _BY_NUMBER.fullmatch(word)
        if not parts or not (kind := _BY_WORD.get(parts[1])):
            return []
        if parts[3] and kind not in PER_MAP:
            raise OptionError(f"{kind} {parts[2]} is the same on every map: leave out `on map`")
        return [Thing(kind, int(parts[2]), int(parts[3]) if parts[3] else None)]

    def _named(self, word: str) -> list[Subject]:
        """By a game's name without its prefix, or a subscript's."""
        kinds = {prefix: kind for kind, prefix in KINDS.items()}
        names = ((*name.partition(":"), id) for name, id in self.things.data.constants.items())
        found = [Thing(kinds[it], id) for it, _, name, id in names if name == word and it in kinds]
        scripts = (it for it in self._program.scripts if it.parent and not it.original)
        return [*found, *(it for it in scripts if fold(it.spelling) == word)]

    def _refuse(self, name: str) -> list[Subject]:
        spellings = {key: symbol.spelling for key, symbol in self._program.scope.items()}
        meant = nearest(fold(name), spellings)
        hint = f"did you mean `{spellings[meant]}`?" if meant else "try a number, as in `tag 5`"
        raise OptionError(f"nothing in the scripts or the game is called `{name}`: {hint}")


def kind_of(subject: Subject) -> str:
    if isinstance(subject, Thing):
        return subject.kind
    return "command" if isinstance(subject, Command) else Kind.SCRIPT
