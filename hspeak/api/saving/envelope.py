"""The outside of a save: its format, its version and its checksum."""

import hashlib
import json
from typing import Any

from hspeak.api.errors import SaveError

FORMAT, VERSION = "hspeak save", 1


def seal(body: object, kind: str) -> str:
    heading = {"format": FORMAT, "version": VERSION, "kind": kind, "sha256": _digest(body)}
    return json.dumps(heading | {"body": body}, separators=(",", ":"))


def unseal(data: str | bytes, kind: str) -> Any:
    try:
        whole = json.loads(data)
        form, version, body = whole["format"], whole["version"], whole.get("body")
        is_sound = type(version) is int and version >= 1 and whole.get("sha256") == _digest(body)
    except (ValueError, LookupError, TypeError, RecursionError):
        raise SaveError("damaged", "this is not a save, or it has been cut short") from None
    if form == FORMAT and type(version) is int and version > VERSION:
        raise SaveError("too-new", f"the save is in format {version}; this release reads {VERSION}")
    if form != FORMAT or not is_sound:
        raise SaveError("damaged", "the save is damaged: it does not match its checksum")
    if whole.get("kind") != kind:
        raise SaveError("wrong-kind", f"the save is not of a {kind}")
    return body


def _digest(body: object) -> str:
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()
