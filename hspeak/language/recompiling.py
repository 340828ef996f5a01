"""Compiles only those parts of a program that are new or edited, if the rest cannot tell."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from hspeak.language.compiler import tree
from hspeak.language.compiler.bodies import changes, checked_facts
from hspeak.language.compiler.program import Compiler, Library, Program, Settings, Sources
from hspeak.language.compiler.symbols import (
    Command,
    Global,
    RecordSymbol,
    Scope,
    ScriptSymbol,
    Symbol,
)
from hspeak.language.scripts import never_ends, nodes_of, place_of

#: These change how every other part is read.
_FAR_REACHING = frozenset(
    {"defineoperator", "definetrigger", "definerole", "definefunction", "definescript"}
)


def recompile(
    program: Program, dropped: Collection[str], more: Sources, library: Library, settings: Settings
) -> Program | None:
    """`program` without some parts, and with `more`. None if it has to be compiled whole.

    So it has if there are errors, since it may take another part's source to explain or mend one.
    """
    if any(not _FAR_REACHING.isdisjoint(part.names) for part in program.parts.values()):
        return None
    kept = _without(program, dropped, settings.settled or ())
    compiler = Compiler(library, settings, keeps_trees=False)
    if not (new := compiler.compile(more, kept)).ok or compiler.wants_variants:
        return None
    changed = changes(program.scope, new.scope, _facts)
    changed |= changes(_built_in(program), _built_in(new), _facts)
    # A field can be used without its record being named.
    symbols = (it.scope.names.get(name) for name in changed for it in (program, new))
    if any(isinstance(each, RecordSymbol) for each in symbols):
        return None
    if any(not _FAR_REACHING.isdisjoint(new.parts[text.name].names) for text in more.texts):
        return None
    read = {identity for part in new.parts.values() for identity in part.sources}
    is_unaware = (changed.isdisjoint(it.names) and it.wanted <= read for it in kept.parts.values())
    if not all(is_unaware):
        return None
    # A variant lasts only as long as something calls it.
    remaining = set(kept.scripts)
    uncalled = {*_variants_called(it for it in program.scripts if it not in remaining)}
    uncalled &= {each.id for each in kept.scripts} if uncalled else set()
    callees = _variants_called(reversed(new.scripts))
    while uncalled and (id := next(callees, 0)):
        uncalled.discard(id)
    return None if uncalled else new


def _variants_called(scripts: Iterable[ScriptSymbol]) -> Iterator[int]:
    """The ids of those in other files that take whatever kinds their callers give."""
    for script in (each for each in scripts if each.has_kinds):
        for node in nodes_of(script.body):
            if isinstance(node, tree.Call) and isinstance(it := node.target, ScriptSymbol):
                is_far = place_of(it).source is not place_of(script).source
                yield from [it.id] * bool(is_far and it.has_kinds and it.parameters)


def _without(program: Program, dropped: Collection[str], settled: Collection[str]) -> Program:
    gone = {it for name in dropped for it in program.parts[name].sources.values()}
    scope, scripts = Scope(program.scope.outer), program.scripts
    scope.names = dict(program.scope.names)
    if gone:
        scripts = [it for it in scripts if not (it.span and it.span.source in gone)]
        names = scope.names.items()
        scope.names = {name: it for name, it in names if not (it.span and it.span.source in gone)}
    # The compile can change these, and then fail.
    names = scope.names.items()
    scope.names |= {at: replace(it) for at, it in names if type(it) is Global and at not in settled}
    for symbol in scope.outer.names.values() if scope.outer else ():
        if isinstance(symbol, ScriptSymbol) and symbol.variants:
            symbol.variants = tuple(each for each in symbol.variants if each in scripts)
    blocks = program.blocks.items()
    return replace(
        program,
        scope=scope,
        scripts=scripts,
        blocks={it: found for it, found in blocks if not (it.span and it.span.source in gone)},
        diagnostics=[it for it in program.diagnostics if it.span.source not in gone],
        sources=[it for it in program.sources if it not in gone],
        records=[],
        parts={name: part for name, part in program.parts.items() if name not in dropped},
    )


def _built_in(program: Program) -> Scope:
    """The commands, and whatever else a host or a game has declared."""
    assert program.scope.outer and program.scope.outer.outer
    return program.scope.outer.outer


def _facts(symbol: Symbol) -> object:
    """All that another script's tree, or its code, can depend on."""
    match symbol:
        case ScriptSymbol():
            variants = [
                (it.id, [each.kind for each in it.parameters], it.result, it.effect)
                for it in (symbol, *symbol.variants)
            ]
            more: object = variants, repr(symbol.value_defaults), never_ends(symbol.body)
        case RecordSymbol():
            more = [(it.kind, repr(it.default)) for it in symbol.kind.fields.values()]
        case Global():
            more = symbol.id, symbol.kind
        case _:
            more = symbol.id if isinstance(symbol, Command) else None
    return checked_facts(symbol), more
