"""Who is playing: nobody, a recording, or a stand-in that only keeps the story moving."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random
from typing import NamedTuple

from compat.base.text import FileError
from compat.core.scripts import Origin
from scheduler.core import Scheduler

#: In place of a tick.
FROM_THE_START = -1
OUTCOMES = ("win", "lose", "flee")
OLDEST_FIRST, NEWEST_FIRST, SHUFFLED = ORDERS = ("oldest first", "newest first", "shuffled")


@dataclass(slots=True, repr=False)
class OrderChanges:
    """Breaks the ordering rules on purpose, to show whether a game depends on them."""

    #: How free scripts take their turns; None for as usual.
    order: str | None = None
    #: Which of the possible shuffles to use.
    shuffle: int = 0
    #: For a script's name, by how many ticks its queued triggers are late.
    delays: dict[str, int] = field(default_factory=dict)
    #: The same, by the script's id.
    _delays_by_id: dict[int, int] = field(default_factory=dict)

    def link(self, named: Callable[[str], Origin | None]) -> None:
        for name, ticks in self.delays.items():
            if (origin := named(name)) is None:
                raise FileError(f"the input file delays `{name}`, but there is no such script")
            self._delays_by_id[origin.id] = ticks

    def delay_of(self, script: int) -> int:
        return self._delays_by_id.get(script, 0)

    def reorder(self, scheduler: Scheduler, tick: int) -> None:
        """The free scripts change places among themselves."""
        usual = [thread for thread in scheduler if not thread.branch_of] if self.order else []
        free = [thread for thread in usual if thread.script not in scheduler.blocking]
        chosen = iter(sorted(free, key=lambda thread: self._rank(thread.handle, tick)))
        wanted = [it if it.script in scheduler.blocking else next(chosen) for it in usual]
        for earlier, later in pairwise(wanted) if wanted != usual else ():
            scheduler.move(later, earlier, after=True)

    def _rank(self, handle: int, tick: int) -> int:
        """Free scripts take their turns from the lowest up."""
        if self.order == SHUFFLED:
            return Random(f"{self.shuffle} {tick} {handle}").getrandbits(32)
        return handle if self.order == OLDEST_FIRST else -handle


class Action(NamedTuple):
    tick: int
    #: `press` or `release` with a key, or `mouse` with a position.
    verb: str
    numbers: tuple[int, ...]


class Step(NamedTuple):
    """A line of input in the player's own words."""

    #: Such as `walk to`.
    verb: str
    #: A name, or some text.
    what: str = ""
    numbers: tuple[int, ...] = ()
    #: The keys that it works, with their ticks counted from its end.
    actions: tuple[Action, ...] = ()
    #: The file and line that it came from.
    place: str = ""
    #: Whether it begins without waiting for the player to have control.
    at_once: bool = False
    #: Whether it is passed over if it cannot be done.
    optional: bool = False


class StepFailed(Exception):
    """Says why a step cannot be done."""


@dataclass(slots=True, eq=False, repr=False)
class Progress:
    """How far the player has got with a step."""

    step: Step
    #: Tells it from all the others in a run.
    number: int = 0
    #: The tick and the map in which it was begun.
    begun: tuple[int, int] | None = None
    #: For how many ticks it has waited for the game, and how many of those were the player's.
    waited: int = 0
    waited_in_control: int = 0
    #: What it has spent on trying, and the most that it will.
    tries: int = 0
    most_tries: int = 100
    #: The directions of the next few tiles, last first, and the tiles of the latest one.
    route: list[int] = field(default_factory=list)
    stride: tuple[tuple[int, int], ...] = ()
    #: The tiles that it is making for.
    goals: tuple[tuple[int, int], ...] = ()


class Player:
    def __init__(
        self,
        actions: Iterable[Action] = (),
        outcomes: Iterable[str] = (),
        *,
        automatic: bool = False,
        seed: int | None = None,
        order_changes: OrderChanges | None = None,
        moves: Iterable[tuple[int, str]] = (),
    ) -> None:
        #: Whether boxes and key waits advance by themselves, with no key being pressed.
        self.automatic = automatic
        #: Whether boxes do even so, and whether those with a choice never do.
        self.advances_boxes = self.waits_at_choices = False
        self.actions = deque[Action]()
        self.add_actions(actions)
        self.outcomes = deque(outcomes)
        #: Given a formation, it says how a battle ends for which there is no outcome left.
        self.fights: Callable[[int], str] | None = None
        #: A recording that depends on the random numbers brings its own seed.
        self.seed = seed
        self.order_changes = order_changes
        #: The tick and the name of each of a Python game's own moves.
        self.moves = list(moves)

        #: Whether it has ever been given a step. It then reads boxes by pressing the use key.
        self.takes_steps = False
        self.steps = deque[Progress]()
        self.steps_given = 0
        #: Those that have a tick of their own, and take no keys.
        self.timed_steps = deque[tuple[int, Step]]()
        #: The first tick in which another step could begin, and in which its keys are all up.
        self.free_from = self.keys_free_from = 0
        #: The latest tick that began with the game in control.
        self.held_in = -2
        #: The optional steps that could not be done.
        self.given_up: list[Step] = []
        #: If it is a list, all that is done is added to it, and each battle's outcome.
        self.history: list[Action | tuple[int, Step] | str] | None = None

    def add_actions(self, actions: Iterable[Action]) -> None:
        merged = sorted([*self.actions, *actions], key=lambda it: (it.tick, it.verb != "release"))
        self.actions = deque(merged)

    def add_step(self, step: Step) -> int:
        """Return its number."""
        self.takes_steps, self.steps_given = True, self.steps_given + 1
        self.steps.append(Progress(step, self.steps_given))
        return self.steps_given

    def advances(self, has_choice: bool) -> bool:
        """Whether a box advances with no key being pressed."""
        is_held = has_choice and (self.takes_steps or self.waits_at_choices)
        return (self.automatic or self.advances_boxes) and not is_held

    def answer(self, tick: int, verb: str) -> Step | None:
        """Take the step that is meant for one of the engine's own screens, if that comes next."""
        timed, steps = self.timed_steps, self.steps
        # A screen can come up on the way to somewhere.
        at = int(len(steps) > 1 and bool(steps[0].begun) and steps[0].step.verb != verb)
        if timed and timed[0][0] <= tick and timed[0][1].verb == verb:
            step = timed.popleft()[1]
        elif steps and (step := steps[at].step).verb == verb:
            del steps[at]
            self.free_from = tick + 1
        else:
            return None
        self.remember((tick, step))
        return step

    def battle_outcome(self, formation: int) -> str:
        if self.fights and not self.outcomes:
            self.outcomes.append(self.fights(formation))
        self.remember(outcome := self.outcomes.popleft() if self.outcomes else "win")
        return outcome

    def keep_history(self, usual_seed: int) -> None:
        """It begins with whatever holds for the whole run."""
        changes = self.order_changes or OrderChanges()
        steps = [Step("seed", "", (usual_seed if self.seed is None else self.seed,))]
        steps += [Step("order", changes.order, (changes.shuffle,))] if changes.order else []
        steps += [Step("delay", script, (ticks,)) for script, ticks in changes.delays.items()]
        self.history = [(FROM_THE_START, step) for step in steps]

    def remember(self, deed: Action | tuple[int, Step] | str) -> None:
        if self.history is not None:
            self.history.append(deed)
