"""From version 1, which named fields by their attributes and calls by their resumable form."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any

from hspeak.api.loading import Loader
from hspeak.api.saving.migrations.version_1_calls import Version1Calls
from hspeak.api.saving.migrations.version_1_values import Counterparts, with_only_numbers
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


def migrate(body: Any, program_for: Callable[[Any], Program], loader: Loader) -> Any:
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
    names = _entries(objects, state["names"])
    strings = _entries(objects, names["strings"])
    state |= {"kept": kept, "values": _take_texts(objects, fields, state, strings)}
    objects.append(["dict", [*chain(*state.items())]])
    own = _entries(objects, state["own"]).items()
    arrays = {handle: it for handle, it in own if objects[it["#"]][0] == "Array"}

    program, counterparts = program_for(body["pins"]), None
    if program.uses_values:
        counterparts = Counterparts(program, arrays)
        program = with_only_numbers(loader, body["pins"], strings)
    globals, has_world = _entries(objects, names["globals"]), "World" in fields
    calls = Version1Calls(body["routines"], program, globals, has_world, counterparts)
    origins: dict[tuple[Any, ...], int] = {}
    threads = []
    for handle, origin, frames, source in body["threads"]:
        number = origins.setdefault(tuple(origin["Origin"]), len(origins))
        threads.append([handle, number, *[calls.row(frame, tuple(source)) for frame in frames]])
    return {
        "pins": body["pins"],
        "arrays": list(arrays.items()),
        "scripts": calls.scripts,
        "places": calls.places,
        "origins": [{"Origin": list(each)} for each in origins],
        "threads": threads,
        "state": {"#": len(objects) - 1},
        "objects": objects,
        "fields": fields,
    }


def _take_texts(
    objects: list[Any], fields: dict[str, list[str]], state: dict[str, Any], names: dict[str, int]
) -> Any:
    """The host's globals of text were the numbered strings that had these `names`."""

    def entry(pairs: Iterable[tuple[object, object]]) -> Any:
        objects.append(["dict", [*chain(*pairs)]])
        return {"#": len(objects) - 1}

    slots = [contents for name, contents in objects if name == "SavedGame"]
    for slot in slots:
        _, kept = objects[slot[fields["SavedGame"].index("strings")]["#"]]
        slot.append(entry((name, kept[id]) for name, id in names.items() if kept))
    fields.get("SavedGame", []).append("values")
    strings = _entries(objects, state["strings"])
    return entry((name, strings.get(id, "")) for name, id in names.items())


def _entries(objects: list[Any], reference: Any) -> dict[Any, Any]:
    """Those of a saved dict, as they are written."""
    _, contents = objects[reference["#"]]
    return dict(zip(contents[::2], contents[1::2], strict=True))
