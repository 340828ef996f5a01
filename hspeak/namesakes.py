"""Lets a game have a `scheduler.py` or a `compat.py` of its own. Import it before either package.

Python finds `scheduler.thread` among the modules that it has loaded without looking at
`scheduler`. So if the game has one of those names, we load all of that package at once and then
give the name back. That is why hspeak names a package's modules only in full, after `from`.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path

_NAMES = "scheduler", "compat"


def _load(name: str) -> None:
    ours = PathFinder.find_spec(name, [str(Path(__file__).parents[1])])
    found = getattr(sys.modules[name], "__spec__", None) if name in sys.modules else find_spec(name)
    if ours is None or (found and _file_of(found) == _file_of(ours)):
        # At once, in case the game's folder is put on the path later.
        import_module(name)
    else:
        _load_aside(ours, list(found.submodule_search_locations or ()) if found else [])


def give_way(folder: Path) -> None:
    """For a game's folder that has been put on the path since."""
    for name in _NAMES:
        theirs = PathFinder.find_spec(name, [str(folder)])
        loaded = getattr(sys.modules.get(name), "__spec__", None)
        if theirs and theirs.origin and loaded and _file_of(theirs) != _file_of(loaded):
            del sys.modules[name]
            _load(name)


def _file_of(spec: ModuleSpec) -> Path:
    return Path(spec.origin or "").resolve()


def _load_aside(ours: ModuleSpec, folders: list[str]) -> None:
    """`folders` are those of the game's module, if it is a package."""
    from pkgutil import iter_modules, walk_packages

    name, our_folders = ours.name, ours.submodule_search_locations
    for each in iter_modules(our_folders):
        if clash := PathFinder.find_spec(each.name, folders):
            raise ImportError(
                f"{clash.origin or folders[0]} hides hspeak's own `{name}.{each.name}`: "
                f"rename it, or rename your `{name}` folder"
            )
    theirs = sys.modules.get(name)
    try:
        sys.modules[name] = package = module_from_spec(ours)
        assert ours.loader is not None
        ours.loader.exec_module(package)
        for each in walk_packages(our_folders, f"{name}."):
            import_module(each.name)
    finally:
        del sys.modules[name]
        if theirs:
            sys.modules[name] = theirs


for _name in _NAMES:
    _load(_name)
