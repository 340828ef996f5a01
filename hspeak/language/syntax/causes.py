"""Makes one error of several that have one cause."""

from collections import Counter
from collections.abc import Sequence

from compat.base.text import fold
from hspeak.language.catalogue import hint_for
from hspeak.language.syntax.diagnostics import Diagnostic, counted, diagnostic

#: Fewer unknown names than this may just be misspelt.
_FEWEST_BLAMED = 3


def blaming_includes(found: list[Diagnostic]) -> list[Diagnostic]:
    """A missing `.hsi` is only a warning, unless it seems to hold more than the game has."""
    missing = next((it for it in found if it.code == "missing-include" and not it.is_error), None)
    names = {fold(it.span.spelling): it.span.spelling for it in found if it.code == "unknown-name"}
    if not missing or len(names) < _FEWEST_BLAMED:
        return found
    first, second, *others = names.values()
    blamed = diagnostic(
        "missing-include.needed",
        missing.span,
        first=first,
        second=second,
        others=counted(len(others), "other name"),
    )
    kept = (it for it in found if it.code not in ("unknown-name", "too-many-errors"))
    return [blamed if each is missing else each for each in kept]


def once_for_each_name(found: Sequence[Diagnostic]) -> list[Diagnostic]:
    """For a list that a person reads. An editor marks every place."""
    causes = [(it.code, fold(it.message)) if it.code == "unknown-name" else None for it in found]
    counts, kept = Counter(causes), []
    for each, cause in zip(found, causes, strict=True):
        count = counts.pop(cause, 0) if cause else 1
        if count > 1:
            hint = each.hint or hint_for("unknown-name.undefined")
            places = counted(count - 1, "more place")
            hint = hint_for("shared.more-places", hint=hint, places=places)
            kept.append(each._replace(hint=hint))
        elif count:
            kept.append(each)
    return kept
