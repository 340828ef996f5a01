"""Reads the text files that people write, however their editor saved them."""

import codecs
import os
import re
from collections.abc import Iterable
from pathlib import Path
from unicodedata import normalize

MAX_TEXT_BYTES = 32 * 1024 * 1024
_FIRST_READ = 1 << 20

# UTF-32 comes first, since its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Python's own cp1252 refuses the five bytes that Windows reads as Latin-1.
_WINDOWS_1252 = {
    code: bytes([code]).decode("cp1252", "ignore") or chr(code) for code in range(0x80, 0xA0)
}
_PLAIN = {
    **dict.fromkeys([*range(0x2018, 0x201C), 0x2BC, 0x2032, 0x2039, 0x203A], "'"),
    **dict.fromkeys([*range(0x201C, 0x2020), 0x2033], '"'),
    **dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-"),
    **{0x2023 + count: "." * count for count in (1, 2, 3)},
}
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class FileError(Exception):
    """A user's file cannot be used. The message names the file and the cause."""


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def read_bytes(path: Path) -> bytes:
    """One more than `MAX_TEXT_BYTES`, at most."""
    try:
        if path.is_dir():
            raise FileError(f"{path} is a folder, not a file")
        with path.open("rb") as file:
            # Asking for the whole limit at once would take that much memory, whatever the size.
            data = file.read(min(_FIRST_READ, MAX_TEXT_BYTES + 1))
            data += file.read(MAX_TEXT_BYTES + 1) if len(data) == _FIRST_READ else b""
    except FileNotFoundError:
        # Notepad adds this ending, and Windows hides it.
        is_there = os.path.isfile(f"{path}.txt")  # noqa: PTH113 (Path's raises on a long name)
        hint = f", but there is {path}.txt" if is_there else ""
        raise FileError(f"there is no file called {path}{hint}") from None
    except (OSError, ValueError) as error:
        raise FileError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    return data


def decode(data: bytes, name: str) -> str:
    """Guess the encoding, end every line with LF, and drop a trailing Ctrl-Z."""
    if len(data) > MAX_TEXT_BYTES:
        raise FileError(f"{name} is over the limit of {MAX_TEXT_BYTES >> 20} MiB for a text file")
    if encoding := wide_encoding(data):
        text = (data.removesuffix(b"\x1a") if len(data) % 2 else data).decode(encoding, "replace")
    else:
        data = data.removeprefix(codecs.BOM_UTF8)
        try:
            text = data.decode()
        except UnicodeDecodeError:
            # A UTF-8 file often has a line or two pasted in from an older one.
            text = "".join(map(_decode_line, data.splitlines(keepends=True)))
    text = text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")
    return text.rstrip("\n\x1a") + "\n"


def _decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("latin-1").translate(_WINDOWS_1252)


def wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 gives itself away by the zero half of each ASCII character.
    sample = data[: 1 << 16]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if abs(even - odd) > len(sample) // 32:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def printable(text: str) -> str:
    """Replace what a terminal would obey rather than show, one character for one."""
    return _UNPRINTABLE.sub("\ufffd", text)


def fold(name: str) -> str:
    """The form in which HamsterSpeak compares names: no blanks, and lower case."""
    name = name.replace(" ", "").replace("\t", "").replace("\xa0", "")
    if name.isascii():
        return name.lower()
    # One code point at a time: str.lower has a final-sigma rule, and can lengthen text.
    return "".join([character.lower()[0] for character in normalize("NFC", name)])


def spaced(name: str) -> str:
    """A name's key, if its underscores stand for spaces."""
    return fold(name.replace("_", " "))


def plain(text: str) -> str:
    """With accents joined to their letters, and typographic quotes, dashes and dots made plain."""
    return text if text.isascii() else normalize("NFC", text).translate(_PLAIN)


def engine_text(text: str) -> str:
    """As the engine holds it, in one byte for each character.

    The compiler refuses a string that would lose any, so only a name can gain a `?`.
    """
    return plain(text).encode("latin-1", "replace").decode("latin-1")


def nearest(name: str, candidates: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The candidate that `name` is most likely a slip for."""
    from difflib import get_close_matches  # Only a mistake pays for this import.

    letters = sorted(name)
    alike = [other for other in candidates if abs(len(other) - len(name)) <= 2 + len(name) // 2]
    # Most share too few letters to reach the cutoff, which difflib is slow to find out.
    dropping = dict.fromkeys(map(ord, name))
    alike = [
        other
        for other in alike
        if 2 * (len(other) - len(other.translate(dropping))) + 1 >= cutoff * len(other + name)
    ]
    # difflib underrates two swapped letters in a short word.
    swapped = (other for other in alike if len(other) == len(name) and sorted(other) == letters)
    return next(swapped, None) or next(iter(get_close_matches(name[:100], alike, 1, cutoff)), None)
