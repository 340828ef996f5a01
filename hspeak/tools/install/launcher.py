"""Finds the OHRRPGCE's programs and library, and puts a launcher for hspeak among them."""

import filecmp
import os
import shlex
import sys
import sysconfig
from pathlib import Path

from compat.base.text import FileError
from compat.files.atomic import unused_name, write_atomically
from hspeak.language.library import is_usable

# Every launcher of ours has this in it, and the stock compiler does not.
_ENTRY_POINT = "from hspeak.cli.main import main"
_RETIRED = "hspeak.unused"


def change_compiler(folder: Path, back: bool) -> str:
    """Put ours in the editor's folder, or the stock one `back`. Say what was done."""
    try:
        if not folder.is_dir():
            raise FileError(f"there is no folder called {folder}")
        folder = programs_in(folder.absolute())
        # The folder may be for Windows even though we are not, and then nothing would change.
        if (
            os.name != "nt"
            and (folder / "hspeak.exe").exists()
            and not (folder / "hspeak").exists()
        ):
            raise FileError(f"{folder} is for Windows, so install from a Python for Windows")
        suffix = ".exe" if os.name == "nt" else ""
        place, backup = folder / f"hspeak{suffix}", folder / f"hspeak-stock{suffix}"
        done = _undo(place, backup) if back else _install(place, backup, _launcher())
        return done + _delete_retired(place)
    except OSError as error:
        raise FileError(f"cannot change {error.filename or folder}: {error.strerror}") from None


def _install(place: Path, backup: Path, launcher: bytes) -> str:
    if not plotscr_in(place.parent):
        raise FileError(f"{place.parent} is not the OHRRPGCE's folder: it has no plotscr.hsd")
    is_stock = place.exists() and not _is_ours(place)
    # Renaming keeps the stock compiler just as it is, even if it is a link.
    staged = unused_name(place.with_name(f"new-{place.name}"))
    write_atomically(staged, launcher)
    earlier = ""
    try:
        staged.chmod(0o755)
        if is_stock and os.path.lexists(backup) and not _are_alike(place, backup):
            older = backup.replace(unused_name(backup.with_name(f"{backup.name}.bak")))
            earlier = f" The one that was kept before is now {older.name}."
        if is_stock:
            place.replace(backup)
        _take_place(staged, place)
    finally:
        staged.unlink(missing_ok=True)
        if is_stock and not place.exists():
            backup.replace(place)
    kept = f" The stock compiler is kept as {backup.name}." if backup.exists() else ""
    return f"The editor in {place.parent} now compiles with this hspeak.{kept}{earlier}"


def _undo(place: Path, backup: Path) -> str:
    if place.exists() and not _is_ours(place):
        return f"{place} is the stock compiler already."
    if backup.exists():
        _take_place(backup, place)
        return f"The stock compiler is back in {place.parent}."
    if not place.exists():
        raise FileError(f"hspeak is not installed in {place.parent}")
    _retire(place)
    return f"Removed {place}. There was no stock compiler to put back."


def _retire(launcher: Path) -> Path:
    """It may be what started us, and Windows will rename a running program but not delete it."""
    return launcher.rename(unused_name(launcher.with_name(_RETIRED)))


def _take_place(program: Path, place: Path) -> None:
    retired = _retire(place) if place.exists() else None
    try:
        program.replace(place)
    finally:
        if retired and not place.exists():
            retired.rename(place)


def _delete_retired(place: Path) -> str:
    left = ""
    for launcher in filter(_is_ours, place.parent.glob(f"{_RETIRED}*")):
        try:
            launcher.unlink()
        except PermissionError:
            left = f" You can now delete {launcher.name}."
    return left


def _are_alike(program: Path, other: Path) -> bool:
    """A link is not like its own target, which would be lost if the link took its place."""
    return not program.is_symlink() and other.is_file() and filecmp.cmp(program, other, False)


def _is_ours(program: Path) -> bool:
    return _ENTRY_POINT.encode() in program.read_bytes()


def _launcher() -> bytes:
    """A program that runs us from any folder, with its own path as `sys.argv[0]`."""
    if os.name == "nt":
        return pip_launcher()
    root = str(Path(__file__).parents[3])
    code = (
        f"import sys; del sys.argv[0]; sys.path.append({root!a}); {_ENTRY_POINT}; sys.exit(main())"
    )
    command = shlex.join([sys.executable, "-P", "-c", code])
    return os.fsencode(f'#!/bin/sh\nexec {command} "$0" "$@"\n')


def pip_launcher() -> bytes:
    """The `hspeak.exe` that pip made. It holds Python's full path, so a copy works anywhere."""
    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    folders = [Path(sysconfig.get_path("scripts", scheme)) for scheme in schemes]
    for folder in [*folders, Path(sys.argv[0]).parent]:
        if (program := folder / "hspeak.exe").is_file() and _is_ours(program):
            return program.read_bytes()
    raise FileError(
        f"there is no hspeak.exe in {folders[0]} to copy: install hspeak with pip first"
    )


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
