"""Decides what a search plays next, from all that it has been told so far.

First come the offers that have never been taken. Then any is worth taking again from a state that
has gained something since, and the states that have gained most go first. That brings a key to its
door, however many maps lie between. In among these, it varies the timing wherever scripts were
alive together.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count
from math import log
from random import Random

from hspeak.tools.playthroughs.exploring import BRIEFLY, Fact, Leg, Report, Snapshot, Task
from hspeak.tools.playthroughs.inventing import DIRECTIONS
from hspeak.tools.playthroughs.offers import CARRY_ON, Offer
from hspeak.tools.playthroughs.playthrough import HOLD, TAP, Move, Playthrough

_NEVER_TAKEN = 1e6
#: How many gains make a state `e` times as likely to be chosen.
_GAINS_THAT_COUNT = 4
#: An offer that can be done in several ways is given up after so many that led to nothing.
_MOST_TRIES_OF_A_WAY, _MOST_TRIES = 2, 12
_STATES_IN_A_PLACE = 4
#: While there is something to explore: for each tick of that, how many go to varying the timing.
_FOR_VARYING = 0.2
_AS_IT_BEGINS = Offer(("as it begins",), ((),))


@dataclass(slots=True, eq=False, repr=False)
class _State:
    snapshot: Snapshot
    #: A bit for each of its gains.
    gains: int
    #: Whether better states have taken its place.
    is_retired: bool = False


@dataclass(slots=True, eq=False, repr=False)
class _Record:
    """What is known of an offer."""

    tries: int = 0
    #: Since it last led to something new.
    tries_in_vain: int = 0
    #: The gains of the states that it has been taken from, and the most that any one had.
    taken_with: int = 0
    most_gains: int = -1
    #: Those that it has brought.
    brings: int = 0
    leads_away: bool = False


@dataclass(slots=True, eq=False, repr=False)
class _Place:
    states: list[_State] = field(default_factory=list)
    #: Of all that have been here.
    gains: int = 0
    most_gains: int = -1


@dataclass(slots=True, eq=False, repr=False)
class _Spot:
    """A step after which scripts were alive together."""

    start: Snapshot
    offer: Offer
    #: What a try adds to `tries`: the less, the more often it is chosen.
    cost: float
    tries: float = 0
    #: What to try first. A player who keeps on pressing meets most of what one key could.
    openings: list[Playthrough] = field(default_factory=list)


class Frontier:
    def __init__(self, seed: int, variations: Iterator[Playthrough], explores: bool) -> None:
        self._random, self._variations = Random(seed), variations
        self.reached = set[Fact]()
        self._bits: defaultdict[Fact, int] = defaultdict(lambda: 1 << len(self._bits))
        self._records = defaultdict[Hashable, _Record](_Record)
        self._places = defaultdict[Hashable, _Place](_Place)
        #: Each has minus its promise when last worked out, a tie-break, its luck, and what it is.
        self._heap: list[tuple[float, int, float, _State, Offer]] = []
        self._serials = count()
        #: In ticks: what varying is owed, counting a guess for each play-through under way.
        self._owed = 0.0
        self._spots = [_Spot(Snapshot(), _AS_IT_BEGINS, 0.25)]
        #: The scripts that have been alive together at one of those.
        self._company = set[tuple[str, ...]]()
        if explores:
            self._push(_State(Snapshot(), 0), Snapshot().offers)

    def next_task(self) -> Task:
        seed = self._random.getrandbits(32)
        if self._owed < BRIEFLY and (chosen := self._pop()):
            return Task(*chosen, seed)
        self._owed -= BRIEFLY
        spot = min(self._spots, key=lambda it: it.tries + it.cost * self._random.random())
        spot.tries += spot.cost
        if spot.openings:
            return Task(spot.start, spot.offer, seed, spot.openings.pop())
        if spot.offer.ways[0] and self._random.random() < 0.3:
            return Task(spot.start, spot.offer, seed, rambles=True)
        variation, is_first = next(self._variations), spot.offer is _AS_IT_BEGINS
        return Task(
            spot.start, spot.offer, seed, variation if is_first else variation.up_to(BRIEFLY)
        )

    def _pop(self) -> tuple[Snapshot, Offer] | None:
        """Promise seldom grows, so one that still has as much as it had is the best."""
        while self._heap:
            before, serial, luck, state, offer = heappop(self._heap)
            if (promise := self._promise(state, offer, luck < 0)) is None:
                continue
            if promise + abs(luck) < -before:
                heappush(self._heap, (-promise - abs(luck), serial, luck, state, offer))
                continue
            record = self._records[offer.key]
            self._count_try(record, state.gains)
            if offer.varies:
                self._push(state, [offer], again=True)
            return state.snapshot, offer
        return None

    def _promise(self, state: _State, offer: Offer, again: bool) -> float | None:
        """The logarithm of how good a bet it is. None if it is no use."""
        record, gained = self._records[offer.key], state.gains.bit_count()
        standing = gained / _GAINS_THAT_COUNT
        if not record.tries:
            return _NEVER_TAKEN + standing
        if state.is_retired:
            return None
        if record.brings & ~state.gains and offer.key not in state.snapshot.taken and not again:
            return standing + 1
        is_better_off = state.gains & ~record.taken_with or gained > record.most_gains
        if is_better_off and (record.leads_away or offer.ways == (CARRY_ON,)):
            return standing - log(1 + record.tries) / 2
        most = _MOST_TRIES if len(offer.ways) == 1 else _MOST_TRIES_OF_A_WAY * len(offer.ways)
        if is_better_off or (offer.varies and record.tries_in_vain < min(most, _MOST_TRIES)):
            return standing - 2 * log(1 + record.tries_in_vain)
        return None

    def _push(self, state: _State, offers: Iterable[Offer], again: bool = False) -> None:
        for offer in offers:
            if (promise := self._promise(state, offer, again)) is not None:
                luck = self._random.expovariate(1)
                signed = -luck if again else luck
                heappush(self._heap, (-promise - luck, next(self._serials), signed, state, offer))

    def _count_try(self, record: _Record, gains: int) -> None:
        record.tries, record.tries_in_vain = record.tries + 1, record.tries_in_vain + 1
        record.taken_with |= gains
        record.most_gains = max(record.most_gains, gains.bit_count())

    def _bits_of(self, gains: Iterable[Fact]) -> int:
        return sum(self._bits[each] for each in gains)

    def take_in(self, task: Task, report: Report) -> None:
        start: Snapshot | None = task.start
        has_varied = task.rambles or task.variation is not None
        self._owed += BRIEFLY - report.ticks if has_varied else _FOR_VARYING * report.ticks
        for number, leg in enumerate(report.legs):
            is_new = not leg.reached <= self.reached
            self.reached |= leg.reached
            if task.variation is None:
                is_counted = number == 0 and not task.rambles
                self._take_in_leg(start, leg, is_new, is_counted)
            start = leg.end

    def _take_in_leg(
        self, start: Snapshot | None, leg: Leg, is_new: bool, is_counted: bool
    ) -> None:
        record, end = self._records[leg.key], leg.end
        is_new |= bool(end and not all(map(self._bits.__contains__, end.gains)))
        if start:
            before = self._bits_of(start.gains)
            if not is_counted:
                self._count_try(record, before)
            if end:
                record.brings |= self._bits_of(end.gains - start.gains)
                record.leads_away |= end.place != start.place
            self._push(_State(start, before), leg.purchases)
            # Lines that count from the step before cannot be played from a snapshot.
            is_timed = any(line.startswith("now ") for line in leg.lines)
            offer = Offer(("vary",), (() if is_timed else leg.lines,))
            if company := leg.company - self._company:
                self._company |= company
                least, cost = min(it.tries for it in self._spots), 1 / max(map(len, company))
                self._spots.append(_Spot(start, offer, cost, least - cost, self._openings()))
        if is_new:
            record.tries_in_vain = 0
        if end:
            self._admit(_State(end, self._bits_of(end.gains)), is_new)

    def _openings(self) -> list[Playthrough]:
        walking = Move(0, HOLD, self._random.choice(DIRECTIONS), BRIEFLY // 2)
        odd, even = (Move(tick, TAP, "use", BRIEFLY) for tick in (1, 0))
        return [Playthrough((odd, walking)), Playthrough((even,))]

    def _admit(self, state: _State, is_new: bool) -> None:
        place, gained = self._places[state.snapshot.place], state.gains.bit_count()
        if is_new or state.gains & ~place.gains or gained > place.most_gains:
            place.gains, place.most_gains = place.gains | state.gains, max(place.most_gains, gained)
            place.states.append(state)
            if len(place.states) > _STATES_IN_A_PLACE:
                worst = min(place.states[:-1], key=lambda it: it.gains.bit_count())
                place.states.remove(worst)
                worst.is_retired = True
        else:
            state.is_retired = True
        self._push(state, state.snapshot.offers)
