"""Works out a program's kinds, if it has any but numbers."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from compat.base.kinds import NUMBER, RecordKind, ValueKind
from compat.base.text import fold
from hspeak.language.compiler.declarations import Layer
from hspeak.language.compiler.kinds.written import WrittenScript
from hspeak.language.compiler.symbols import Global, RecordSymbol, ScriptSymbol
from hspeak.language.syntax.diagnostics import Report


class FoundKinds(NamedTuple):
    uses_values: bool
    records: list[RecordKind]
    #: The top-level scripts whose trees have been replaced.
    involved: Collection[ScriptSymbol]
    #: The scripts that have been added.
    variants: list[ScriptSymbol]
    #: Whether it called a script that was compiled before with kinds that it has no variant for.
    wants_variants: bool = False


def find_kinds(
    written: Sequence[WrittenScript],
    layer: Layer,
    settled: Mapping[str, ValueKind] | None,
    report: Report,
    folds: bool,
) -> FoundKinds:
    """After any other mistake it does nothing, since most of what it could say would be wrong."""
    if settled is None or report.error_count:
        return FoundKinds(False, [], (), [])
    symbols = [it for _, it in layer.scope.items() if type(it) in (Global, RecordSymbol)]
    records = [each for each in symbols if isinstance(each, RecordSymbol)]
    globals = [each for each in symbols if isinstance(each, Global)]
    sources = {
        fold(it.spelling) for it in globals if it.is_list or (it.settled and it.kind is not NUMBER)
    }
    sources |= {name for name, kind in settled.items() if kind is not NUMBER}
    if not (records or sources or any(it.has_values for it in written)):
        return FoundKinds(False, [], (), [])
    # A program that has only numbers does not pay for this import.
    from hspeak.language.compiler.kinds.variants import KindFinder

    finder = KindFinder(written, layer.scope, globals, records, settled)
    variants = finder.settle(sources, report, folds, is_machine=layer.wide_text)
    kinds = [each.kind for each in records]
    return FoundKinds(True, kinds, finder.involved, variants, finder.wants_variants)
