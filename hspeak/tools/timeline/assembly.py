"""Puts recordings, and the files in page/, into one page that needs nothing else."""

import gzip
import html
import json
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from string import Template

from compat.base.text import printable
from hspeak.language.syntax.source import Source
from hspeak.tools.timeline.recording import Recording

_PARTS = Path(__file__).with_name("page")
_SCRIPTS = ("run.js", "lanes.js", "map.js", "inspector.js", "main.js")


def assemble(title: str, recordings: Sequence[Recording], sources: Sequence[Source]) -> bytes:
    files = set().union(*(recording.files for recording in recordings))
    data = {
        "runs": [recording.as_json() for recording in recordings],
        "sources": [(each.name, each.text) for each in sources if each.name in files],
    }
    # In base 64, nothing that a script or a game says can be taken for markup.
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
    script = "\n".join(['"use strict";', *map(_part, _SCRIPTS)])
    page = Template(_part("page.html")).substitute(
        title=html.escape(printable(title)),
        style=_part("page.css"),
        data=b64encode(packed).decode(),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return page.encode(errors="replace")


def _part(name: str) -> str:
    return (_PARTS / name).read_text(encoding="utf-8")
