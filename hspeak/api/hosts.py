"""Lets the tools use a Python game's commands. Its code is run only if the user has named it."""

import os
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from functools import cached_property, partial
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from weakref import WeakKeyDictionary, WeakSet

from compat.base.text import FileError
from compat.core.state import Listener
from compat.data.game import GameData
from compat.data.player import Player
from hspeak.api.builds import Build, compile_loaded
from hspeak.api.errors import CompileError, LoadError
from hspeak.api.game import Game
from hspeak.api.machine import Machine
from hspeak.api.sources import Folder, Loaded, open_source
from hspeak.language.compiler.program import Library, Program, Settings
from hspeak.language.compiler.symbols import Symbol, declared_as
from hspeak.language.syntax.files import is_test
from hspeak.namesakes import give_way
from hspeak.play.project import Host, Project, stand_in_game
from hspeak.play.setup import Setup
from hspeak.targets.python.image import Image

USUAL_NAME = "make_machine"


def launch(setup: Setup, player: Player | None = None, *observers: Listener) -> Machine:
    """Begin a run for a tool, which compiles once, plays many times and reports for itself."""
    if isinstance(setup.host, PythonHost):
        return setup.host.launch(setup, player, observers)
    return Game.from_setup(setup, player, *observers)


class PythonHost(Host):
    def __init__(
        self,
        maker: str | Callable[[], Machine],
        folder: Path = Path(),
        moves: Mapping[str, Callable[[Machine], object]] = {},
    ) -> None:
        """`maker` is a function that gives a machine, or its name as `--host` takes it."""
        self._maker, self._folder, self._more_moves = maker, folder, moves
        self._name = maker if isinstance(maker, str) else getattr(maker, "__name__", "the host")
        self._launched: WeakSet[Machine] = WeakSet()
        self._builds: WeakKeyDictionary[Program, Build] = WeakKeyDictionary()

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._maker, self._folder)

    def __str__(self) -> str:
        return self._name

    @cached_property
    def _function(self) -> Callable[[], object]:
        if not isinstance(self._maker, str):
            return self._maker
        where, _, name = self._maker.rpartition(":")
        if not (where and name.isidentifier()):
            where, name = self._maker, USUAL_NAME
        is_file, path = where.lower().endswith(".py"), self._folder / where
        if is_file and not os.path.isfile(path):  # noqa: PTH113 (Path's can raise)
            raise LoadError("host", f"there is no file called {path}")
        with self._running_its_code():
            module = _import_file(path.absolute()) if is_file else _import(where, self._folder)
        if not callable(function := getattr(module, name, None)):
            raise LoadError("host", f"{where} has no function called `{name}` to give a machine")
        return function  # type: ignore[no-any-return]

    def make(self) -> Machine:
        function = self._function
        with self._running_its_code():
            machine = function()
        if not isinstance(machine, Machine):
            raise LoadError("host", f"{self} must give a machine, and not {machine!r:.60}")
        for name, move in self._more_moves.items():
            machine.declare_move(name, partial(move, machine))
        return machine

    @contextmanager
    def _running_its_code(self) -> Iterator[None]:
        """What it prints, as pygame does on being imported, must not mix with a tool's output."""
        try:
            with redirect_stdout(sys.stderr):
                yield
        except CompileError as error:
            raise LoadError("host", f"{self} cannot load its scripts:\n{error}") from error
        except (Exception, SystemExit) as error:
            calls = traceback.extract_tb(error.__traceback__)
            own = [it for it in calls if it.filename[0] != "<" and not _is_not_its_own(it.filename)]
            place = f", at {own[-1].filename}:{own[-1].lineno}" if own else ""
            raise LoadError(
                "host", f"{self} raised {type(error).__name__}: {error}{place}"
            ) from error

    @cached_property
    def _model(self) -> Machine:
        """The first that it makes, which says what scripts are compiled against."""
        machine = self.make()
        self._pins, self._loaded = machine.loader.build.pins, machine.loader.loaded
        self._declared = _declared(machine)
        return machine

    # What a project asks

    @property
    def has_world(self) -> bool:
        return isinstance(self._model, Game)

    @property
    def data(self) -> GameData:
        return self._model.project.data if isinstance(self._model, Game) else stand_in_game()

    @property
    def moves(self) -> list[str]:
        return list(self._model.moves.names.values())

    @property
    def loaded(self) -> list[Loaded]:
        """The sources that it loads for itself."""
        _ = self._model
        return list(self._loaded.values())

    def library(self) -> Library:
        return self._model.loader.library()

    def settings(self) -> Settings:
        _ = self._model
        return self._pins.settings(wide_text=not self.has_world)

    def compile(self, project: Project, symbols: Sequence[Symbol]) -> Program:
        loader, library = self._model.loader, self.library()
        library = replace(library, symbols=[*library.symbols, *symbols])
        sources = [*self._open(project), *self.loaded]
        program = compile_loaded(
            list({it.name: it for it in sources}.values()), library, self.settings()
        )
        if program.ok:
            self._builds[program] = loader.link(program, self._pins)
        return program

    def _open(self, project: Project) -> Iterator[Loaded]:
        """As its own `load` would, but that a file of tests can include any from this folder."""
        folders = self._model.loader.include_folders
        for name, text in project.for_host:
            if text is None and os.path.isdir(name):  # noqa: PTH112 (Path's can raise)
                folder = Folder(name, Path.cwd())
                yield from (folder.open(each, folders) for each in folder.names)
            else:
                yield open_source(name, text, [*folders, *[self._folder] * is_test(name)])

    def image(self, program: Program) -> Image:
        return self._builds[program].linker.image

    def launch(self, setup: Setup, player: Player | None, observers: Sequence[Listener]) -> Machine:
        machine = self.make() if self._model in self._launched else self._model
        if machine in self._launched or _declared(machine) != self._declared:
            rule = "a new machine each time, with the same commands in the same order"
            raise FileError(f"{self} must give {rule}")
        self._launched.add(machine)
        machine.take_over(setup, self._builds[setup.program], player, observers)
        return machine


def _declared(machine: Machine) -> list[tuple[str, int]]:
    symbols = machine.loader.library().symbols
    return [(declared_as(each), getattr(each, "id", 0)) for each in symbols]


def _is_not_its_own(file: str) -> bool:
    folders = Path(__file__).parents[1], Path(traceback.__file__).parent
    return any(Path(file).is_relative_to(each) for each in folders)


def _import(name: str, folder: Path) -> ModuleType:
    _put_on_path(folder.absolute())
    return import_module(name)


def _import_file(path: Path) -> ModuleType:
    """As `python FILE` would, but that its name is not `__main__`."""
    _put_on_path(path.parent)
    known = sys.modules.get(path.stem)
    if known and Path(getattr(known, "__file__", None) or "") == path:
        return known
    spec = spec_from_file_location(f"{path.stem}_as_host" if known else path.stem, path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[spec.name]
        raise
    return module


def _put_on_path(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    give_way(folder)
