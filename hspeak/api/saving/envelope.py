"""The outside of a save: its format, its version and its checksum."""

import hashlib
import json
from typing import Any

from hspeak.api.errors import SaveError

FORMAT, VERSION = "hspeak save", 2


def seal(body: object, kind: str) -> str:
    text = _text_of(body, VERSION)
    heading = {"format": FORMAT, "version": VERSION, "kind": kind, "sha256": _digest(text)}
    return f'{json.dumps(heading, separators=(",", ":"))[:-1]},"body":{text}}}'


def unseal(data: str | bytes, kind: str) -> tuple[int, Any]:
    """Return the version and the body."""
    try:
        whole = json.loads(data)
        form, version, body = whole["format"], whole["version"], whole.get("body")
        is_version = type(version) is int and version >= 1
        is_sound = is_version and whole.get("sha256") == _digest(_text_of(body, version))
    except (ValueError, LookupError, TypeError, RecursionError):
        raise SaveError("damaged", "this is not a save, or it has been cut short") from None
    if form == FORMAT and is_version and version > VERSION:
        raise SaveError("too-new", f"the save is in format {version}; this release reads {VERSION}")
    if form != FORMAT or not is_sound:
        raise SaveError("damaged", "the save is damaged: it does not match its checksum")
    if whole.get("kind") != kind:
        raise SaveError("wrong-kind", f"the save is not of a {kind}")
    return version, body


def _text_of(body: object, version: int) -> str:
    """What the checksum is of. It survives a host's reading the JSON and writing it again."""
    separators = (", ", ": ") if version == 1 else (",", ":")
    return json.dumps(body, sort_keys=True, separators=separators, check_circular=False)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
