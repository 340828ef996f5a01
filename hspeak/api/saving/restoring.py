"""Puts a machine back as a save has it."""

import zlib
from collections.abc import Callable, Mapping
from itertools import count
from typing import Any, NamedTuple

from compat.commands.table import commands
from compat.core.fitting import Fitter
from compat.core.scripts import Origin
from compat.core.state import GLOBALS
from compat.core.twister import Twister
from compat.core.values import HeldRecord
from compat.core.waits import TESTS
from hspeak.api.builds import Pins
from hspeak.api.calls.finding import Finder
from hspeak.api.calls.frames import CallReader, CodeChanged
from hspeak.api.calls.writing import Row
from hspeak.api.errors import ON_KILL, Problem, SaveError, calling_back
from hspeak.api.handles import ended
from hspeak.api.instances import InstanceRole
from hspeak.api.loading import Loader
from hspeak.api.numbering import renamings
from hspeak.api.objects import Objects
from hspeak.api.saving.checking import check_engine, check_state, check_threads
from hspeak.api.saving.contents import classes, world_of
from hspeak.api.saving.envelope import VERSION, unseal
from hspeak.api.saving.graph import GraphReader
from hspeak.api.waiting import HostWait, Waiter
from hspeak.language.compiler.declarations import indexed_name
from hspeak.language.compiler.garbage import collection_paused
from hspeak.language.compiler.program import Program
from hspeak.play.run import Run
from hspeak.targets.python.linker import LinkedRoutine
from hspeak.targets.python.thread import CompiledFinally, CompiledThread
from hspeak.targets.resumable.places import ScriptOutline
from scheduler.thread import Thread
from scheduler.waits import READY, Proceed

_DAMAGE = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    ArithmeticError,
    RecursionError,
    zlib.error,
)

_LIBRARY_PREFIX = b"hsd:"
#: What a save from before these were kept is taken to have.
_NEWER_STATE: dict[str, Any] = {
    "kept": (),
    "without homes": (),
    "former names": {},
    "set aside": {},
    "former errands": {},
    "values": {},
    "values set aside": {},
}


@collection_paused()
def restore(
    run: Run,
    loader: Loader,
    objects: Objects,
    waiters: Mapping[str, Waiter],
    data: str | bytes,
    object_for: Callable[[Any], object] | None,
) -> list["Loss"]:
    version, body = unseal(data, "Game" if run.engine else "Machine")
    try:
        restoration = _Restoration(run, loader, waiters, version, body)
    except _DAMAGE as error:
        raise SaveError(
            "damaged", f"the save is damaged: {type(error).__name__}: {error}"
        ) from None
    keys = restoration.saved["keys"]
    if keys and object_for is None:
        raise SaveError(
            "no-key", "the save names objects: `restore` needs `object_for` to find them"
        )
    # The host is asked for its objects while a failure can still leave everything as it was.
    with calling_back(run, "`object_for`"):
        found = {handle: object_for(key) for handle, key in keys.items() if object_for}
    return restoration.put_back(
        objects, {handle: it for handle, it in found.items() if it is not None}
    )


class Loss(NamedTuple):
    problem: Problem
    #: If it is a script that has been ended: its outermost call's name and variables, and the
    #: instance that it was running for.
    script: str = ""
    variables: Mapping[str, Any] = {}
    role: InstanceRole | None = None


class _Threads(dict[int, Thread]):
    """By handle. Any that the save only mentions has ended."""

    def __missing__(self, handle: int) -> Thread:
        return self.setdefault(handle, ended(handle))


class _Restoration:
    """Making one reads the whole save, and changes nothing."""

    def __init__(
        self, run: Run, loader: Loader, waiters: Mapping[str, Waiter], version: int, body: Any
    ) -> None:
        self._run, self._loader, self._build = run, loader, loader.build
        self._pins = self._build.pins
        if version < VERSION:
            from hspeak.api.saving.migrations import brought_up_to_date

            body = brought_up_to_date(body, version, self._compile, loader)
        self._compile(body["pins"])
        self._threads = _Threads()
        #: Why each cannot be carried on, and its calls.
        self._lost: dict[Thread, tuple[str, list[Row]]] = {}
        self._lost_blocks: list[Problem] = []
        special: dict[str, Callable[[Any], Any]] = {
            "thread": self._threads.__getitem__,
            "finally": lambda number: self._blocks[number],
            "the": {"ready": READY}.__getitem__,
            "test": TESTS.__getitem__,
            "waiter": lambda name: waiters.get(name, name),
        }
        if has_world := bool(run.engine):
            # The tests that waits are made of are declared beside their commands.
            len(commands())
        parts = {"core": run.core, **run.features}
        reader = GraphReader(body["objects"], body["fields"], classes(has_world), special, parts)
        arrays = {handle: reader.read_filled(it) for handle, it in body.get("arrays", ())}
        records = {each.name: each for each in self._build.program.records}
        self._fitter = fitter = Fitter(run.core.values.records | records, arrays)
        self._finder = Finder(body, self._build.linker, self._former)
        self._calls = CallReader(body["places"], self._finder, reader.read_filled, fitter)
        origins = reader.read(body["origins"])
        check_threads([each[0] for each in body["threads"]], origins, self._calls.sources)
        callers = dict(zip(count(-1, -1), body.get("branches", ()), strict=False))
        for handle, origin, *rows in sorted(body["threads"], key=lambda it: -min(it[0], 0)):
            self._make_thread(handle, origins[origin], rows, callers.get(handle))
        calls = self._rows = {self._threads[handle]: rows for handle, _, *rows in body["threads"]}
        self._join_branches(body.get("branches", ()))
        self._blocks = list(map(self._make_block, body.get("finally", ())))
        self._calls.finish()
        reader.fill()
        self.saved = saved = _NEWER_STATE | reader.read(body["state"])
        check_state(saved, reader.made, has_world)
        saved["fitter"] = fitter
        for record in reader.made[HeldRecord]:
            fitter.record(record)
        for host_wait in reader.made[HostWait] if arrays else ():
            if isinstance(host_wait.waiter, Waiter):
                host_wait.arguments = host_wait.waiter.signature.with_lists(
                    host_wait.arguments, fitter
                )
        unchanged, saved["may be renamed"] = self._evidence(saved["names"]["globals"])
        # An edit can make any script of another game's look like one of these.
        knows_a_script = unchanged or any(self._finder.unchanged({}))
        self._check_it_is_this_game(knows_a_script, self._saved_scripts(body.get("loaded")))
        if run.engine:
            check_engine(saved["game"], world_of(run))
        if [each.thread for each in saved["scheduler"].live] != list(calls):
            raise ValueError("its scripts are not those that it has an order for")
        for thread in reversed(calls):
            if thread.branch_of:
                number = saved["scheduler"].branching.states[thread].number
                thread.become_branch(thread.branch_of, number)
        for thread, _, _, _, wait, _ in saved["scheduler"].live:
            if type(wait) is HostWait and isinstance(wait.waiter, str):
                self._lose(thread, f"there is no wait command `{wait.waiter}`", calls[thread])
        Twister(1).state = saved["random"]
        if run.engine and (map_id := saved["game"]["world"].map_id) >= len(run.engine.data.maps):
            raise SaveError("wrong-kind", f"the save is on map {map_id}, which this game lacks")

    def _compile(self, saved_pins: Any) -> Program:
        ids, layouts = GraphReader([], {}, {}, {}, {}).read(saved_pins)
        pins = Pins(dict(ids), dict(layouts), self._pins.kinds)
        # Compiling adds the pins of any new scripts, so a build need not be made twice.
        if pins not in (self._build.pins, self._pins):
            self._build = self._loader.for_tool(self._loader.compile(self._loader.loaded, pins))
        self._pins = pins
        return self._build.program

    def _saved_scripts(self, ids: list[int] | None) -> set[bytes]:
        """The names of the game's own scripts, as they were. Older saves do not say which."""
        pinned = {name: id for (parent, name), id in self._pins.ids.items() if not parent}
        if ids is not None:
            loaded = set(ids)
            return {name for name, id in pinned.items() if id in loaded}
        library = set(self._build.program.scripts) - set(self._build.own_scripts)
        return pinned.keys() - set(map(indexed_name, library))

    def _evidence(self, then: dict[str, int]) -> tuple[bool, set[str]]:
        """Whether any waiting script is as it was, and the globals that may just have new names.

        Those are the ones that such a script uses, and the ones in the same file as it, or as a
        global that has kept its name and number. A script's name alone shows nothing.
        """
        now = {key: it for key, it in self._build.globals.items() if it.span}
        if not (renamed := renamings(then, {key: it.id for key, it in now.items()})):
            return False, set()
        scripts = list(self._finder.unchanged(renamed))
        spans = [it.span for key, it in now.items() if then.get(key) == it.id]
        spans += [script.span for script, _ in scripts]
        files = {span.source.name for span in spans if span}
        beside = {key for key, it in now.items() if it.span and it.span.source.name in files}
        return bool(scripts), beside.union(*[used for _, used in scripts])

    def _check_it_is_this_game(self, knows_a_script: bool, scripts: set[bytes]) -> None:
        build, loader, globals = self._build, self._loader, self.saved["names"]["globals"]
        own = set(map(indexed_name, build.own_scripts))
        if loader.compiled and own != scripts:
            # A compiled game has a copy of the library, which every other game has too.
            library = {each.encode("latin-1", "replace") for each in loader.library_names}
            scripts = {it for it in scripts - library if not it.startswith(_LIBRARY_PREFIX)}
        if any(each.span and key in globals for key, each in build.globals.items()):
            return
        # The host's own globals are in the upper half.
        names = [key for key, id in globals.items() if id < GLOBALS // 2]
        if shared := own & scripts:
            # Many games have a `main`. Only the names of globals can speak against that one.
            named = [key for key in names if key != f"global{globals[key]}"]
            is_nameless = loader.compiled and not loader.loaded
            if knows_a_script or len(shared) > 1 or is_nameless or not named:
                return
            script = min(shared).decode("latin-1")
            problem = f"it shares only the name `{script}`, and no global, such as `{named[0]}`"
            raise SaveError("other-game", f"the save is of another game: {problem}")
        if names := [*sorted(each.decode("latin-1") for each in scripts), *names]:
            problem = f"none of its scripts or globals, such as `{names[0]}`, is loaded"
            raise SaveError("other-game", f"the save is of another game: {problem}")

    def _former(self, outline: ScriptOutline) -> LinkedRoutine | None:
        """Code that this machine has replaced, or that an earlier release's library had."""
        if (found := self._loader.outdated.get(outline)) or not self._run.engine:
            return found
        from hspeak.api.saving.migrations import former_routine

        return former_routine(outline, self._run.core)

    def _make_thread(
        self, handle: int, origin: Origin, rows: list[Row], caller: int | None
    ) -> None:
        thread: Thread
        try:
            *callers, frame = self._calls.frames(rows, handle, caller)
        except CodeChanged as script:
            thread = self._threads[handle] = _Lost(origin.name)
            thread.script.handle = handle
            self._lose(thread, f"`{script}` has been changed or removed", rows)
            return
        thread = self._threads[handle] = CompiledThread(frame, origin)
        thread.script.handle = handle
        if callers:
            thread.callers, thread.room = tuple(callers), thread.room - len(callers)

    def _join_branches(self, callers: list[int]) -> None:
        for number, caller in enumerate(callers, 1):
            if caller <= -number:
                raise ValueError("a branch comes before its caller")
            branch, branch_of = self._threads[-number], self._threads[caller]
            branch.branch_of, branch.script = branch_of, branch_of.script

    def _make_block(self, row: Row) -> CompiledFinally | None:
        """The script that armed it has changed too, and so is lost."""
        try:
            return CompiledFinally(self._calls.frame(row, {}))
        except CodeChanged as script:
            message = f"a `finally` in `{script}` will not run: it has been changed or removed"
            self._lost_blocks.append(Problem("not-restored", message, False))
            return None

    def _lose(self, thread: Thread, reason: str, rows: list[Row]) -> None:
        self._lost.setdefault(thread, (reason, rows))

    def _losses(self) -> list[Loss]:
        """One for each script. A branch that is lost takes its script with it."""
        losses = {}
        for thread, (reason, rows) in self._lost.items():
            main = thread.script.main
            name, variables = self._calls.variables(self._rows[main][0])
            message, place = f"{main} could not be carried on: {reason}", self._calls.source(rows)
            problem = Problem("not-restored", message, False, *place, script=_name_of(main))
            losses[main] = Loss(problem, name, variables, self.saved["errands"].get(main))
        return list(losses.values())

    def put_back(self, objects: Objects, host_objects: dict[int, object]) -> list[Loss]:
        run, loader, saved = self._run, self._loader, self.saved
        with calling_back(run, ON_KILL):
            run.scheduler.clear()
        if self._build is not loader.build:
            loader.switch_to(self._build, loader.loaded)
        constants = objects.constants()
        run.clear()
        if run.engine:
            from compat.saved import put_back

            put_back(run.engine, saved["game"])
        standings = [
            each._replace(wait=READY, turns=1) if each.thread in self._lost else each
            for each in saved["scheduler"].live
        ]
        for handle, thing in (constants | host_objects).items():
            objects.put(handle, thing)
        run.restore(saved | {"scheduler": saved["scheduler"]._replace(live=standings)})
        for handle in self._fitter.arrays_taken:
            objects.release(objects.get(handle))
        run.core.meter.lose_count()
        scheduler = run.scheduler
        # A tidying script cannot go on to a block that is gone, so it hands the rest on.
        tidying = scheduler.tidying
        halted = [
            it for it in tidying.scripts if not all(call for call, _ in tidying.armed.get(it, ()))
        ]
        losses = self._losses()
        scheduler.kill(*(thread.handle for thread in (*self._lost, *halted)))
        message = "`{}` holds another kind now, so it has its default again"
        fields = [Problem("no-home", message.format(it), False) for it in self._fitter.fields_reset]
        return [*losses, *map(Loss, self._lost_blocks + fields)]


def _name_of(thread: Thread) -> str:
    return str(thread).rpartition(" #")[0]


class _Lost(Thread):
    """Holds a thread's place just long enough to be killed, which wakes whatever awaited it."""

    __slots__ = ("_name",)

    def __init__(self, name: str) -> None:
        super().__init__(lambda _: Proceed())
        self._name = name

    def __str__(self) -> str:
        return f"{self._name} #{self.handle}"
