"""Plays on from a snapshot, a step at a time, and tells what each step led to."""

import gc
import zlib
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from random import Random
from typing import NamedTuple

from compat.core.scripts import ScriptThread
from compat.core.state import Core, Event, Listener
from compat.data.player import Player
from compat.engine import Engine
from compat.player.prompts import Prompt
from hspeak.language.scripts import global_spellings
from hspeak.targets.python.image import announcing_image
from hspeak.targets.resumable.lines import Lines
from hspeak.tools.playthroughs.failure import Failure
from hspeak.tools.playthroughs.inventing import controls_of, invent
from hspeak.tools.playthroughs.offers import CARRY_ON, KEYS, Offer, answers, outlook, purchases
from hspeak.tools.playthroughs.playing import Judge, Play
from hspeak.tools.playthroughs.playthrough import Playthrough, one_after_another
from scheduler.thread import Thread
from scheduler.waits import Wait

#: Such as `("tag", 5)` or `("box", 12)`.
Fact = tuple[Hashable, ...]

#: A global with a number outside these is more likely a count than a stage of the story.
_STAGES = range(-1, 17)
#: In scripts that have no source, the globals from here on are taken to be arrays.
_NAMELESS_GLOBALS = 1000
_MOST_COMPANY = 8
#: The ticks after a step in which keys are varied. Whatever scene is then going on is played out.
BRIEFLY = 100
_PLAYS_BETWEEN_COLLECTIONS = 10
_PAUSES = (0, 0, 1, 2, 3, 5, 8, 13, 21, 40)


class Snapshot(NamedTuple):
    """A state that legal play has reached. Left to its defaults, it is a new game."""

    #: Compressed.
    saves: tuple[bytes, ...] = ()
    steps: tuple[str, ...] = ()
    #: All that has been so on the way here, and may open a way: tags, items, heroes and the like.
    gains: frozenset[Fact] = frozenset()
    #: The keys of the offers that were taken on the way.
    taken: frozenset[Hashable] = frozenset()
    place: Hashable = None
    offers: tuple[Offer, ...] = (Offer(("begin",), (CARRY_ON,)),)

    def opened(self) -> list[str]:
        return [zlib.decompress(each).decode() for each in self.saves]


class Task(NamedTuple):
    """One play-through."""

    start: Snapshot
    offer: Offer
    seed: int
    #: What to do once the offer's lines are done, in place of looking for more to do.
    variation: Playthrough | None = None
    #: Whether to go on with any offers at any moments, however little comes of them.
    rambles: bool = False


class Leg(NamedTuple):
    """What came of taking one offer."""

    key: Hashable
    lines: tuple[str, ...]
    #: The scripts, lines, boxes and maps.
    reached: set[Fact]
    #: The names of scripts that were alive together, or of one that lasted more than a tick.
    company: set[tuple[str, ...]]
    #: None if the game is over, or if nothing has changed.
    end: Snapshot | None
    #: Its lines again, with something bought in the shop that they led to.
    purchases: list[Offer]


class Finding(NamedTuple):
    failure: Failure
    playthrough: Playthrough

    @property
    def weight(self) -> tuple[bool, int, int, int]:
        """The lightest makes the best report."""
        found = self.playthrough
        return not found.follows_rules, len(found.steps), len(found.moves), self.failure.tick


class Report(NamedTuple):
    legs: list[Leg]
    findings: list[Finding]
    ticks: int
    met_runaway: bool


class _Notes(Listener):
    watches_turns = True

    def attached(self, core: Core) -> None:
        self._core = core
        self.clear()

    def clear(self) -> None:
        self.reached, self.starts = set[Fact](), set[Fact]()
        self.company, self.shops = set[tuple[str, ...]](), set[int]()

    def happened(self, event: Event) -> None:
        if event.kind in ("box", "map"):
            self.reached.add((event.kind, event.details[event.kind]))
        elif event.kind == "shop" and isinstance(shop := event.details["shop"], int):
            self.shops.add(shop)

    def started(self, thread: Thread) -> None:
        if isinstance(thread, ScriptThread):
            self.starts.add(("start", name := thread.origin.name))
            for other in islice(self._core.scheduler, _MOST_COMPANY):
                if other is not thread and isinstance(other, ScriptThread):
                    self.company.add((other.origin.name, name))

    def waiting(self, thread: Thread, wait: Wait) -> None:
        if isinstance(thread, ScriptThread) and ("start", thread.origin.name) in self.starts:
            self.company.add((thread.origin.name,))


class Explorer:
    def __init__(self, judge: Judge) -> None:
        """From now on the judge's scripts announce their lines."""
        setup, self._lines_reached = judge.setup, set[int]()
        self.judge, self.lines = judge, Lines(setup.program)
        if setup.program.sources:
            image = announcing_image(setup.image, self.lines, self._lines_reached.add, None, True)
            judge.setup = replace(setup, image=image)
        self._controls = controls_of(setup.program, setup.data)
        self._globals = sorted(global_spellings(setup.program)) or range(_NAMELESS_GLOBALS)
        self._plays = 0

    def play(self, task: Task) -> Report:
        self._plays += 1
        if self._plays % _PLAYS_BETWEEN_COLLECTIONS == 0:
            gc.collect()
        self._lines_reached.clear()
        variation, start, notes = task.variation, task.start, _Notes()
        is_plain = variation is not None and not (start.saves or task.offer.ways[0])
        player = variation.player() if variation and is_plain else Player()
        player.takes_steps = not is_plain
        play = self.judge.begin(player, notes)
        play.restore(start.opened())
        began, findings = play.ticks, dict[Hashable, Finding]()
        if variation is None:
            legs = list(self._explore(play, notes, task, findings))
        else:
            lines = task.offer.ways[0]
            if not is_plain:
                played, lines = (lines, lines) if lines else _pause(play, 1)
                play.give(str(variation._replace(steps=played)))
            play.play_out(self.judge.ticks if is_plain else min(self.judge.ticks, BRIEFLY))
            whole = variation._replace(steps=start.steps + lines)
            findings |= {key: Finding(it, whole) for key, it in play.failures.items()}
            legs = [Leg(task.offer.key, lines, self._reached(notes), set(), None, [])]
        met_runaway = any(it.code == "runaway" for it in play.games[0].run.core.faults.all)
        return Report(legs, [*findings.values()], play.ticks - began, met_runaway)

    def _explore(
        self, play: Play, notes: _Notes, task: Task, findings: dict[Hashable, Finding]
    ) -> Iterator[Leg]:
        """It goes on for as long as it is getting somewhere."""
        here, offer, random = task.start, task.offer, Random(task.seed)
        engine, end = play.engine, play.ticks + self.judge.ticks
        assert engine is not None
        while True:
            notes.clear()
            notes.reached.add(("map", engine.world.map_id))
            lines, stuck_since = self._take(play, offer, random, end)
            is_over = play.is_over or stuck_since is not None
            gains = here.gains | notes.starts | set(self._gains(engine))
            place, offers = outlook(engine, self._reads_keys(engine, here.steps + lines))
            there = Snapshot(
                (), here.steps + lines, gains, here.taken | {offer.key}, place, (*offers,)
            )
            is_further = len(gains) > len(here.gains) or place != here.place
            is_asked = engine.stepper.prompt() is not Prompt.CONTROL
            fresh = [each for each in offers if task.rambles or each.key not in there.taken]
            # Keys make for a long file, so they are for when nothing else will do.
            fresh = [
                each for each in (offers if is_asked else fresh) if each.ways != (KEYS,)
            ] or fresh
            goes_on = task.rambles or is_asked or len(gains) > len(here.gains)
            goes_on = bool(goes_on and fresh and play.ticks < end) and not is_over
            if not is_over and (is_further or not task.rambles):
                saves = (zlib.compress(each.encode(), 1) for each in play.save())
                there = there._replace(saves=tuple(saves))
            if not goes_on:
                play.conclude(stuck_since)
            for key, failure in play.failures.items():
                # With no step at all, a file would leave the boxes up.
                findings.setdefault(
                    key, Finding(failure, Playthrough(steps=there.steps or ("wait 0",)))
                )
            bought = [
                Offer(key, ((*lines, line),))
                for shop in notes.shops
                for key, line in purchases(engine.world, shop)
                if offer.key[0] != "buy"
            ]
            kept = there if there.saves else None
            yield Leg(offer.key, lines, self._reached(notes), notes.company, kept, bought)
            if not goes_on:
                return
            here, offer = there, random.choice(fresh)
            if (
                task.rambles
                and not is_asked
                and (pause := random.choice(_PAUSES))
                and random.random() < 0.5
            ):
                offer = Offer(("wait",), ((f"wait {pause}",),))

    def _take(
        self, play: Play, offer: Offer, random: Random, end: int
    ) -> tuple[tuple[str, ...], int | None]:
        """Give the lines that replay it, and the tick of a dead end if it leads to one."""
        played = lines = random.choice(offer.ways)
        if lines == KEYS:
            ticks = min(random.choice((5, 30, 100, 300)), self.judge.ticks)
            keys = one_after_another(invent(self._controls, ticks, random.getrandbits(32)).moves)
            played, lines = (each + keys for each in _pause(play, 1))
        return _try_steps(play, played, lines, random), play.settle(max(end - play.ticks, 1))

    def _reads_keys(self, engine: Engine, steps: tuple[str, ...]) -> bool:
        """Where a game begins, keys are left to the variations, whose files need no steps."""
        is_new = not steps and engine.stepper.prompt() is Prompt.CONTROL
        return not is_new and self.judge.ways_out.reads_keys(engine)

    def _gains(self, engine: Engine) -> Iterator[Fact]:
        world, numbers = engine.world, list(engine.globals[: self._globals[-1] + 1])
        yield from (("tag", tag) for tag in world.tags)
        yield from (("flag", flag) for flag in world.onetime_flags)
        yield from (("item", item) for item, _ in world.party.inventory.values())
        yield from (("hero", member.id) for member in world.party.members)
        staged = (id for id in self._globals if numbers[id] and numbers[id] in _STAGES)
        yield from (("global", id, numbers[id]) for id in staged)

    def _reached(self, notes: _Notes) -> set[Fact]:
        """The scripts include those of this process's earlier tasks, which are known already."""
        scripts = {("script", id) for id in self.judge.setup.image.scripts_run()}
        lines = {("line", number) for number in self._lines_reached}
        self._lines_reached.clear()
        return notes.reached | scripts | lines


def follow_offers(judge: Judge, choices: Iterable[int]) -> Playthrough:
    """From a new game, take the offer that each of `choices` picks out."""
    player, steps = Player(), list[str]()
    player.takes_steps = True
    play = judge.begin(player)
    for choice in choices if play.engine else ():
        assert play.engine is not None
        if play.settle(judge.ticks) is not None or play.is_over:
            break
        ways = [way for offer in outlook(play.engine, False).offers for way in offer.ways]
        if ways and CARRY_ON not in ways:
            steps += _try_steps(play, lines := ways[choice % len(ways)], lines, Random(choice))
    return Playthrough(steps=tuple(steps))


def _try_steps(
    play: Play, played: tuple[str, ...], lines: tuple[str, ...], random: Random
) -> tuple[str, ...]:
    """Give `lines` as they turned out, with the answer to whatever was asked on the way."""
    engine = play.engine
    assert engine is not None
    player, stepper, written = engine.player, engine.stepper, list(lines)
    play.give("".join(f"{_optional(line)}\n" for line in played))
    given = [each.step for each in player.steps]
    while player.steps and not play.is_over:
        is_asked = len(player.steps) == 1 and stepper.is_interrupted(stepper.prompt())
        if is_asked and (possible := answers(engine)):
            written += (answer := random.choice(possible).ways[0])
            play.give(_optional(*answer))
            given.append(player.steps[-1].step)
        play.advance()
    undone = set(map(id, [*player.given_up, *(each.step for each in player.steps)]))
    pairs = zip(written, given, strict=True)
    return tuple(_optional(line) if id(step) in undone else line for line, step in pairs)


def _optional(line: str) -> str:
    return line if line.startswith(("try ", "now ", "+")) else f"try {line}"


def _pause(play: Play, ticks: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The line that lets these pass; and the same for a file, counting from the step before."""
    assert play.engine is not None
    player = play.engine.player
    idle = play.ticks - max(player.free_from, player.keys_free_from)
    return (f"now wait {ticks}",), (f"now wait {idle + ticks}",)
