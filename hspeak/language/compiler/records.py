"""Reads `define record`."""

from compat.base.kinds import NUMBER, RecordField, RecordKind
from hspeak.language.compiler.naming import BadEntry, Fields, declare, is_bad_name
from hspeak.language.compiler.symbols import RecordSymbol, Scope
from hspeak.language.syntax.diagnostics import Report
from hspeak.language.syntax.surface import FaultyEntry, ListDeclaration, ParameterEntry

MAX_FIELDS = 100


def declare_record(node: ListDeclaration, scope: Scope, fields: Fields, report: Report) -> None:
    name, *entries = node.entries.items
    if isinstance(name, FaultyEntry):
        fields.unexpected("the record's name", name.rest, node.word)
        fields.excuse(name)
        return
    record = RecordSymbol(name.spelling, RecordKind(name.text, name.spelling))
    declare(scope, name, record, report)
    for entry in entries:
        try:
            _add_field(record, entry, fields)
        except BadEntry:
            # What it is called with would only seem wrong too.
            if scope.names.get(name.text) is record:
                del scope.names[name.text]
            fields.excuse(name)
            return


def _add_field(record: RecordSymbol, entry: ParameterEntry | FaultyEntry, fields: Fields) -> None:
    if isinstance(entry, FaultyEntry):
        raise fields.unexpected("the name of a field", entry.rest, entry.rest[0])
    name, default = entry.name, fields.default(entry)
    if is_bad_name(name.text):
        raise fields.refuse("bad-name.dot" if "." in name.text else "bad-name.digit", name)
    if name.text in record.places:
        raise fields.refuse("name-taken", name, kind=f"a field of `{record.spelling}`")
    if len(record.places) == MAX_FIELDS:
        raise fields.refuse("too-many-fields", name, most=MAX_FIELDS)
    record.places[name.text] = name
    record.kind.fields[name.text] = RecordField(name.spelling, NUMBER, default)
