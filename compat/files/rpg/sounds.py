"""How long each sound effect lasts, and what the songs are called."""

import io
import wave
from functools import cache

from compat.data.game import USUAL_SOUND_LENGTH, GameData
from compat.files.rpg.file import RpgFile, Size

# An Ogg page begins with these bytes. Eight follow that count the samples up to its end.
_OGG_PAGE = b"OggS\0"
_VORBIS_HEADER = b"\1vorbis"


def read_sounds(file: RpgFile, data: GameData) -> None:
    @cache
    def sound_length(sound: int) -> int:
        # In the order in which the engine looks for them.
        for kind in ("ogg", "flac", "mp3", "wav"):
            if (lump := f"sfx{sound}.{kind}") in file:
                samples, rate = _measure(file.read(lump))
                return -(-1000 * samples // rate) if samples > 0 and rate else USUAL_SOUND_LENGTH
        return 0

    data.sound_length = sound_length
    data.song_names = _songs(file)


def _songs(file: RpgFile) -> list[str]:
    if "songdata.bin" in file:
        return [each.text(0, 30) for each in file.records("songdata.bin", Size.SONG)]
    # Older games have a line of text for each.
    return [line.strip(b'"').decode("latin-1") for line in file.read(".sng").splitlines()[:100]]


def _measure(sound: bytes) -> tuple[int, int]:
    """Its samples, and how many are played in a second. Either is 0 if that cannot be told."""
    if sound.startswith(_OGG_PAGE) and (header := sound.find(_VORBIS_HEADER, 0, 300)) >= 0:
        last_page = sound.rfind(_OGG_PAGE)
        samples = int.from_bytes(sound[last_page + 6 : last_page + 14], "little", signed=True)
        return samples, int.from_bytes(sound[header + 12 : header + 16], "little")
    try:
        with wave.open(io.BytesIO(sound)) as stream:
            return stream.getnframes(), stream.getframerate()
    # A chunk whose size is wrong gives a RuntimeError.
    except (wave.Error, EOFError, RuntimeError):
        return 0, 0
