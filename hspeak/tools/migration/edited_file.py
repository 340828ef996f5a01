"""Changes a text file while keeping every other byte: its encoding, its line ends and the rest."""

import re
from difflib import unified_diff
from pathlib import Path

from compat.base.text import FileError, decode, wide_encoding
from compat.files.atomic import unused_name, write_atomically

_LINE = re.compile(rb"[^\r\n]*(?:\r\n|\r|\n|\Z)")
_ASCII = re.compile(rb"[\x00-\x7f]")
_MARKS = re.compile(rb"(?:\xef\xbb\xbf)*")


class EditedFile:
    """Lines count from 1, as they stood before any edit. All that is added must be ASCII."""

    def __init__(self, name: str) -> None:
        self.name = name
        try:
            self._original = data = Path(name).read_bytes()
            # UTF-16 and UTF-32 are edited as UTF-8. Anything else is never decoded at all.
            self._encoding = _with_byte_order(data)
            if self._encoding:
                data = data.decode(self._encoding, "surrogatepass").encode("utf-8", "surrogatepass")
        except OSError as error:
            raise FileError(f"cannot read {name}: {error.strerror}") from None
        except UnicodeError:
            raise FileError(f"{name} is damaged: save it again from a text editor") from None
        self._lines: list[bytes] = _LINE.findall(data)
        #: The line and byte of each edit, how many bytes it takes out, and what it puts in.
        self._edits: list[tuple[int, int, int, bytes]] = []

    def insert(self, line: int, before: str, text: str, replacing: str = "") -> None:
        """`before` is the start of the line as it reads. It and `replacing` must end in ASCII."""
        # Whatever the encoding, the ASCII characters are the ASCII bytes.
        count = sum(map(str.isascii, before))
        ends = [0, *(match.end() for match in _ASCII.finditer(self._lines[line - 1]))]
        end = ends[count + sum(map(str.isascii, replacing))]
        self._edits.append((line, ends[count], end - ends[count], text.encode("ascii")))

    def add_line(self, after: int, text: str) -> None:
        """It ends as its neighbour does. `after` can be 0, but not a last line that has no end."""
        neighbour = self._lines[max(after - 1, 0)]
        ending = neighbour[len(neighbour.rstrip(b"\r\n")) :] or b"\n"
        marks = _MARKS.match(neighbour)
        at = marks.end() if marks and not after else 0
        self._edits.append((after + 1, at, 0, text.encode("ascii") + ending))

    @property
    def data(self) -> bytes:
        lines = list(self._lines)
        # Backwards, so that no edit moves another, and those at one place stay in order.
        for line, at, length, added in sorted(self._edits, key=lambda edit: edit[:2])[::-1]:
            lines[line - 1] = lines[line - 1][:at] + added + lines[line - 1][at + length :]
        data = b"".join(lines)
        if self._encoding:
            return data.decode("utf-8", "surrogatepass").encode(self._encoding, "surrogatepass")
        return data

    @property
    def text(self) -> str:
        return decode(self.data, self.name)

    def diff(self) -> list[str]:
        old, new = (
            text.split("\n")[:-1] for text in (decode(self._original, self.name), self.text)
        )
        return list(unified_diff(old, new, self.name, self.name, lineterm=""))

    def write(self) -> Path:
        """Return the backup."""
        backup = unused_name(Path(f"{self.name}.bak"))
        write_atomically(Path(self.name), self.data, backup=backup)
        return backup


def _with_byte_order(data: bytes) -> str | None:
    """Given the order, Python keeps a byte-order mark as a character."""
    encoding = wide_encoding(data)
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if data[0] == 0xFF else "-be")
    return encoding
