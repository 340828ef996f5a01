"""Reads a `.hs` file, from any version of HSpeak, into the tree that its source would give."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from compat.base.text import FileError, fold, printable
from compat.commands.declare import FIRST_OWN_ID
from compat.files.lumps import Lumps, parse_lumps
from hspeak.language.compiler import recursion
from hspeak.language.compiler.declarations import MAX_GLOBAL, MAX_SCRIPT_ID
from hspeak.language.compiler.effects import analyse
from hspeak.language.compiler.outlines import MAX_SUBSCRIPT_DEPTH
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import (
    Command,
    Global,
    Local,
    Scope,
    ScriptSymbol,
    language_scope,
)
from hspeak.language.library import standard_library
from hspeak.language.syntax.source import Source, Span
from hspeak.targets.hs import indexes
from hspeak.targets.hs.decoder import Decoder
from hspeak.targets.hs.embedded_sources import EmbeddedSources
from hspeak.targets.hs.indexes import Listing
from hspeak.targets.hs.layout import FIRST_AUTOMATIC_ID, POSITION_SCALE, VIRTUAL, Damage
from hspeak.targets.hs.script_lump import ScriptLump

#: Nodes can be shared, so a small file can stand for a vast tree. It may unfold to this many
#: nodes, and this many more for each of its words.
MAX_UNFOLDED_NODES, MAX_NODES_PER_WORD = 1_000_000, 4

_SCRIPT_LUMP = re.compile(r"([1-9][0-9]{0,4})\.hs[xz]")


def read_program(data: bytes, name: str) -> Program:
    """Raises FileError unless `data` holds sound compiled scripts."""
    if data[:3].upper() != b"HS\0":
        raise FileError(f"{name} is not a file of compiled scripts")
    with _reading(name), recursion.unlimited():
        return _Reader(parse_lumps(data, name)).read()


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except Damage as damage:
        raise FileError(f"{what} cannot be read: {damage}") from None


class _Reader:
    def __init__(self, lumps: Lumps) -> None:
        self._lumps = lumps
        self._embedded = EmbeddedSources(lumps)
        self._command_names = lumps.get("commands.bin", b"")
        self._commands: dict[int, Command] = {}
        self._globals: dict[int, Global] = {}
        self._scope = Scope(library := Scope(language_scope()))
        for symbol in standard_library().symbols:
            library.names[fold(symbol.spelling)] = symbol
            if isinstance(symbol, Command) and symbol.id < FIRST_OWN_ID:
                self._commands.setdefault(symbol.id, symbol)
        self.scripts: dict[int, ScriptSymbol] = {}

    def read(self) -> Program:
        version = indexes.read_library_version(self._lumps["hs"])
        found: dict[ScriptSymbol, ScriptLump] = {}
        allowance = MAX_UNFOLDED_NODES
        for listing, data in self._listings():
            with self._reading(listing.name):
                lump = ScriptLump(data)
                allowance += MAX_NODES_PER_WORD * len(lump.words)
                allowance -= lump.measure(allowance)
                found[self._declare(listing, lump)] = lump
        parents = {script.id: lump.header.parent for script, lump in found.items()}
        for script in found:
            with self._reading(script.spelling):
                self._adopt(script, parents)
        for script, lump in found.items():
            with self._reading(script.spelling):
                script.body = Decoder(script, lump, self).decode()
        for variable in self._globals.values():
            self._scope.names.setdefault(fold(variable.spelling), variable)
        scripts, sources = list(found), self._embedded.sources
        return Program(self._scope, scripts, analyse(scripts), [], sources, version)

    def command(self, id: int) -> Command:
        if id not in self._commands:
            if not 0 <= id < FIRST_OWN_ID:
                raise Damage(f"there is no command {id}")
            name = indexes.read_command_name(self._command_names, id)
            self._commands[id] = Command(printable(name or f"command {id}"), id, None)
        return self._commands[id]

    def global_variable(self, id: int, place: Span | None) -> Global:
        """A global's name survives only in the source, where something reads it."""
        if not 0 <= id <= MAX_GLOBAL:
            raise Damage(f"there is no global variable {id}")
        variable = self._globals.get(id) or self._globals.setdefault(id, Global(f"global {id}", id))
        if place and place.spelling and not variable.span:
            variable.spelling, variable.span = printable(place.spelling), place
        return variable

    def span(self, character: int, length: int) -> Span | None:
        return self._embedded.span(character, length)

    def _listings(self) -> Iterator[tuple[Listing, bytes]]:
        """The engine needs no index to run a script, so neither one is relied on."""
        lumps = self._lumps
        texts = {each.id: each for each in indexes.read_text_index(lumps.get("scripts.txt", b""))}
        records = {}
        if "scripts.bin" in lumps:
            records = {each.id: each for each in indexes.read_index(lumps["scripts.bin"])}
        matches = (_SCRIPT_LUMP.fullmatch(name) for name in lumps)
        ids = dict.fromkeys(int(match[1]) for match in matches if match)
        if missing := [each.name for each in records.values() if each.id not in ids]:
            raise Damage(f"it lists the script {missing[0]}, but does not hold it")
        for id in ids:
            if id > MAX_SCRIPT_ID:
                raise Damage(f"no script can have the id {id}")
            # Only the text has whole names, and only the records have triggers.
            listing = texts.get(id) or records.get(id) or Listing(id, "")
            trigger = records[id].trigger if id in records else 0
            name = printable(listing.name) or f"script {id}"
            data = lumps[f"{id}.hsz" if f"{id}.hsz" in lumps else f"{id}.hsx"]
            yield listing._replace(name=name, trigger=trigger), data

    def _declare(self, listing: Listing, lump: ScriptLump) -> ScriptSymbol:
        header, name = lump.header, listing.name
        parameters = header.parameters
        if parameters < 0:
            # The oldest format does not say, and the engine fills as many variables as it can.
            parameters = max(header.locals, 0)
        distance, length = divmod(lump.position(0) or 0, POSITION_SCALE)
        span = self.span(header.position + distance, length % VIRTUAL) if length else None
        if span and fold(span.spelling) == name:
            name = span.spelling
        span = span or Span(Source(name, f"{name}\n"), 0, len(name))
        script = ScriptSymbol(name, listing.id, [0] * parameters, listing.trigger, None, span=span)
        script.declared_id = listing.id if listing.id < FIRST_AUTOMATIC_ID else None
        names = [printable(each) for each in lump.variable_names()]
        names += [f"local {slot}" for slot in range(len(names), max(header.locals, parameters))]
        script.locals = [Local(each, script) for each in names]
        self.scripts[script.id] = script
        return script

    def _adopt(self, script: ScriptSymbol, parents: dict[int, int]) -> None:
        ancestor, depth = parents[script.id], 0
        while ancestor:
            if ancestor not in parents:
                raise Damage(f"it is a subscript of script {ancestor}, which is missing")
            if depth == MAX_SUBSCRIPT_DEPTH:
                raise Damage(f"it is inside itself, or over {MAX_SUBSCRIPT_DEPTH} subscripts deep")
            ancestor, depth = parents[ancestor], depth + 1
        script.parent = self.scripts.get(parents[script.id])
        if not script.parent:
            self._scope.names[fold(script.spelling)] = script

    def _reading(self, script: str) -> AbstractContextManager[None]:
        return _reading(f"the script {script} in {self._lumps.name}")
