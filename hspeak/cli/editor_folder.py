"""Where HSpeak looks for the standard library."""

import sys
from pathlib import Path

from hspeak.language.library import is_usable


def plotscr_in(folder: Path) -> Path | None:
    """The library of the OHRRPGCE whose programs are in `folder`."""
    places = (folder, folder / ".." / "share" / "games" / "ohrrpgce")
    return next((path for place in places if (path := place / "plotscr.hsd").is_file()), None)


def programs_in(folder: Path) -> Path:
    """Where the compiler is. On macOS that is deep inside the editor's own bundle."""
    bundles = (folder, *sorted(folder.glob("*.app")))
    inside = (each / "Contents" / "MacOS" / "support" for each in bundles)
    return next((each for each in inside if plotscr_in(each)), folder)


def find_plotscr() -> Path | None:
    """Beside the program that started us, which `hspeak install` puts by the editor; or here."""
    places = plotscr_in(Path(sys.argv[0]).absolute().parent), Path("plotscr.hsd")
    return next((each for each in places if each and is_usable(each)), None)
