"""From version 1, which named fields by their attributes and calls by their resumable form."""

from collections.abc import Callable
from itertools import chain
from typing import Any

from hspeak.api.saving.migrations.version_1_calls import Version1Calls
from hspeak.language.compiler.program import Program

# These were written without their fields' names.
_TUPLES = {
    "Action": "tick verb numbers",
    "Alarm": "due serial handle id period",
    "Errand": "placed sender",
    "Origin": "name id blocking",
    "Raised": "trigger script arguments map",
    "SlicePlan": "parent kind numbers text extra",
    "Snapshot": "live ancestors blocking last_handle last_in_order",
    "Standing": "thread parent paused turns wait result",
}
# Those that pointed back at the machine, one that means nothing between ticks, a running count
# and a cache.
_DROPPED = frozenset({"game", "_game", "clock", "_map_changed", "extra_words", "poses"})


def migrate(body: Any, program_for: Callable[[Any], Program]) -> Any:
    fields = {name: names.split() for name, names in _TUPLES.items()}
    attributes: dict[str, list[str]] = {}
    objects = []
    for name, contents in body["objects"]:
        if isinstance(contents, dict):
            if name not in attributes:
                attributes[name] = [each for each in contents if each not in _DROPPED]
                fields[name] = [each.removeprefix("_") for each in attributes[name]]
            objects.append([name, [contents[each] for each in attributes[name]]])
        else:
            objects.append([name, contents])
    for _, contents in body["objects"]:
        if isinstance(contents, dict) and "extra" in contents:
            objects[contents["extra"]["#"]][0] = "extra"

    # Nothing was let go of until it was released, so the host may have kept any handle.
    state = _entries(objects, body["state"])
    kept = [*_entries(objects, state["keys"]), *_entries(objects, state["own"])]
    objects.append(["dict", [*chain(*state.items()), "kept", kept]])

    globals = _entries(objects, _entries(objects, state["names"])["globals"])
    calls = Version1Calls(body["routines"], program_for(body["pins"]), globals, "World" in fields)
    origins: dict[tuple[Any, ...], int] = {}
    threads = []
    for handle, origin, frames, source in body["threads"]:
        number = origins.setdefault(tuple(origin["Origin"]), len(origins))
        threads.append([handle, number, *[calls.row(frame, tuple(source)) for frame in frames]])
    return {
        "pins": body["pins"],
        "scripts": calls.scripts,
        "places": calls.places,
        "origins": [{"Origin": list(each)} for each in origins],
        "threads": threads,
        "state": {"#": len(objects) - 1},
        "objects": objects,
        "fields": fields,
    }


def _entries(objects: list[Any], reference: Any) -> dict[Any, Any]:
    """Those of a saved dict, as they are written."""
    _, contents = objects[reference["#"]]
    return dict(zip(contents[::2], contents[1::2], strict=True))
