"""Where HSpeak looks for the standard library."""

import sys
from pathlib import Path


def plotscr_in(folder: Path) -> Path | None:
    """The library of the OHRRPGCE whose programs are in `folder`."""
    places = (folder, folder / ".." / "share" / "games" / "ohrrpgce")
    return next((path for place in places if (path := place / "plotscr.hsd").is_file()), None)


def find_plotscr() -> Path | None:
    """Beside the program that started us, which `hspeak install` puts by the editor; or here."""
    here = Path("plotscr.hsd")
    return plotscr_in(Path(sys.argv[0]).absolute().parent) or (here if here.is_file() else None)
