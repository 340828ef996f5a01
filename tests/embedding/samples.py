"""The scenes of the stored saves, through the public API alone, so that any release can run this.

To store a new version's saves, run this file. It never replaces one.
"""

import gzip
import json
from os.path import relpath
from pathlib import Path

import hspeak

SAVES = Path(__file__).with_name("saves")


class Sample:
    """Making one gives a host that has yet to run anything."""

    #: What a new machine says of the scripts that it cannot carry on, and the line and column.
    lost = ()
    #: The first version in which it could be saved.
    since = 1

    def __init__(self):
        self.lines = []
        self.machine = self.make(on_trace=self.lines.append, on_problem=self.complain)

    def complain(self, problem):
        self.lines.append(problem.code)

    def play(self, ticks):
        for _ in range(ticks):
            self.machine.update(0.1)

    def save(self):
        self.begin()
        self.lines.clear()
        return self.machine.save(key_of=min)

    def restore(self, data):
        self.lines.clear()
        return self.machine.restore(data, object_for=lambda key: frozenset([key]))

    def carry_on(self):
        for tick in range(80):
            before = len(self.lines)
            self.play(1)
            self.lines[before:] = [f"{tick}: {line}" for line in self.lines[before:]]
        return [*self.lines, f"running: {[each.name for each in self.machine.running]}"]


class Places(Sample):
    def make(self, **options):
        machine = hspeak.Machine(**options)
        machine.load_string((SAVES / "places.hss").read_text(), "places.hss")
        return machine

    def begin(self):
        self.machine.start("crowd")
        self.play(58)


class RarePlaces(Places):
    """The waiting calls that the crowd does not reach."""

    def make(self, **options):
        machine = super().make(**options)
        machine.load_string((SAVES / "rare-places.hss").read_text(), "rare-places.hss")
        return machine

    def begin(self):
        for number in range(60):
            self.machine.start("flow", 4)
            self.machine.start("starter", number)
            self.play(1)


class LegacyPlaces(Places):
    """Each script that starts there interrupts the one before."""

    def make(self, **options):
        game = hspeak.Game(multitasking=False, **options)
        game.load_string((SAVES / "places.hss").read_text(), "places.hss")
        return game

    def begin(self):
        for number in range(4):
            self.machine.start("flow", number)
            self.play(7)


class Hosted(Sample):
    def make(self, **options):
        machine = hspeak.Machine(**options)
        machine.declare_global("gold", 10)

        @machine.wait_command
        def hold(what: str, *, state):
            state[what] = [*state.get(what, []), {"tick": (1.5, None)}]
            return len(state[what]) > 4

        @machine.command
        def greet(who: frozenset) -> None:
            self.lines.append(f"hello, {min(who)}")

        machine.load_string(self.source(), "hosted.hss")
        return machine

    def source(self):
        return (SAVES / "hosted.hss").read_text()

    def begin(self):
        machine = self.machine
        machine.place("lamp", watts=40).send("flicker", 4)
        machine.place("candle")
        machine.start("sleeper")
        machine.start("orphans")
        machine.start("visit", frozenset(["Ann"]))
        self.play(3)
        machine.start("nap", 5)


class Reloaded(Hosted):
    """Its scripts began before an edit, which left them as they were."""

    def begin(self):
        before = self.source().replace("n * 2", "n * 3").replace("(flickers)", "(gone, flickers)")
        self.machine.reload(f"script, first (wait)\n{before}")
        super().begin()
        self.machine.reload(self.source())
        self.machine.start("visit", frozenset(["Bob"]))
        self.play(1)


class Arrays(Sample):
    """In version 1 its lists are arrays, its text is a numbered string and `ratio` is rounded."""

    def make(self, **options):
        game = hspeak.Game(multitasking=True, **options)
        game.declare_global("title", "Hi")

        @game.command
        def primes() -> list[int]:
            return [2, 3, 5]

        @game.command
        def ratio() -> float:
            return 2.0

        @game.wait_command
        def pick(among: list[int], *, state):
            self.lines.append(f"among {list(among)}")
            return len(state.setdefault("looks", [])) > 1 or state["looks"].append(0)

        game.load_string((SAVES / "arrays.hss").read_text(), "arrays.hss")
        return game

    def begin(self):
        self.machine.place("shelf")
        self.machine.globals["title"] = "Changed"
        self.play(2)


class ArraysInWaits(Arrays):
    def begin(self):
        self.play(4)
        self.machine.start("keep")
        self.play(1)


class Values(Sample):
    since = 2

    def make(self, **options):
        machine = hspeak.Machine(**options)
        machine.load_string((SAVES / "values.hss").read_text(), "values.hss")
        return machine

    def begin(self):
        for _ in range(12):
            self.machine.start("main")
            self.play(1)


class Village(Sample):
    def make(self, **options):
        return hspeak.Game(relpath(SAVES / "village"), input=SAVES / "village" / "keys", **options)

    def begin(self):
        self.play(27)


class LegacyVillage(Village):
    """A trigger interrupts a library script in mid-turn."""

    def make(self, **options):
        return super().make(multitasking=False, **options)

    def begin(self):
        self.play(30)
        self.machine.start("swap")
        self.play(2)


class Leaving(Village):
    def begin(self):
        self.play(2)
        self.machine.start("leave")
        self.play(1)


class Unstarted(Village):
    """Library scripts that have yet to take their first turn."""

    def begin(self):
        self.play(27)
        self.machine.start("wait for sound", 1)
        self.machine.start("set battle wait mode", 1)
        self.machine.start("wait for menu", 1)


class Sound(Sample):
    since = 2

    def make(self, **options):
        game = hspeak.Game(**options)
        source = "plotscript, main (play sound(0), wait for sound(0), trace value(1))"
        game.load_string(source, "sound.hss")
        return game

    def begin(self):
        self.play(2)


class Scenes(Sample):
    """Branches, claims and a scene to skip, with one `finally` armed and one about to be run."""

    since = 2

    def make(self, **options):
        game = hspeak.Game(**options)
        game.load_string((SAVES / "scenes.hss").read_text(), "scenes.hss")
        return game

    def begin(self):
        victim = self.machine.start("victim")
        self.play(3)
        victim.kill()


class Walking(Sample):
    """The player is in the middle of a step, with more to come."""

    since = 2

    def make(self, **options):
        game = hspeak.Game(input=SAVES / "walking.input", **options)
        source = "plotscript, main (while (hero y < 2) do (wait(4), trace value(hero x, hero y)))"
        game.load_string(source, "walking.hss")
        return game

    def begin(self):
        self.play(9)


class Compiled(Sample):
    """It has only compiled scripts, and keeps slices in its save slots."""

    def make(self, **options):
        return hspeak.Game(relpath(SAVES / "compiled.rpg"), **options)

    def begin(self):
        self.play(3)


class Edited(Hosted):
    """Two of its scripts are in code that no other machine has."""

    lost = (
        ("candle #3 could not be carried on: `candle` has been changed or removed", 27, 29),
        ("visit #6 could not be carried on: `visit` has been changed or removed", 7, 22),
    )

    def begin(self):
        before = self.source().replace("trace(3)", "trace(4)").replace("value(height)", "value(0)")
        self.machine.reload(before)
        super().begin()
        self.machine.reload(self.source())


SAMPLES = {
    "places": Places,
    "rare-places": RarePlaces,
    "legacy-places": LegacyPlaces,
    "hosted": Hosted,
    "reloaded": Reloaded,
    "edited": Edited,
    "arrays": Arrays,
    "arrays-in-waits": ArraysInWaits,
    "values": Values,
    "village": Village,
    "legacy-village": LegacyVillage,
    "leaving": Leaving,
    "unstarted": Unstarted,
    "compiled": Compiled,
    "sound": Sound,
    "scenes": Scenes,
    "walking": Walking,
}


def stored(name, version):
    return gzip.decompress((SAVES / str(version) / f"{name}.json.gz").read_bytes())


def stored_trace(name):
    return (SAVES / "traces" / f"{name}.txt").read_text().splitlines()


def store(path, data):
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)


if __name__ == "__main__":
    for name, make in SAMPLES.items():
        data, sample = make().save(), make()
        sample.restore(data)
        folder = SAVES / str(json.loads(data)["version"])
        store(folder / f"{name}.json.gz", gzip.compress(data.encode(), mtime=0))
        store(SAVES / "traces" / f"{name}.txt", "\n".join([*sample.carry_on(), ""]).encode())
