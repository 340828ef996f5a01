"""Finds the words of a script's outline again, after the script has been edited.

The two outlines are cut into lines, and every shortest way of editing one into the other is worked
out. A line is found again only if all those ways agree on what became of it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple

FINALLY, BRANCHES = "FINALLY(", "BRANCHES("
_BLOCKS = frozenset({"NEW_SCRIPT(", "NEW_PAUSED_SCRIPT(", FINALLY, BRANCHES})
_LOOPS = frozenset({"FOR(", "FOR_EACH("})
#: What these hold are lines of their own.
_BODIES = _BLOCKS | {"SCRIPT(", "THEN(", "ELSE(", "DO("}

# What each change costs. A way that costs less than `_DOUBT` more than the best is as likely.
_ADDED = _REMOVED = 10
_EDITED, _EDITED_INSIDE, _DOUBT = 15, 5, 5
#: Past this many steps, so much has changed that nothing is found.
_MOST_STEPS = 250_000


class _Line(NamedTuple):
    """A statement without its bodies, or the end of one of those."""

    #: A line can only be edited into one with the same head.
    head: tuple[object, ...]
    words: tuple[str, ...]
    #: Tells apart those with the same words, such as two branches.
    inside: int


class _Outline:
    def __init__(self, text: str) -> None:
        self.words = words = text.split(" ")
        self.parents: dict[int, int] = {}
        self.children: dict[int, list[int]] = defaultdict(list)
        self.ends: dict[int, int] = {}
        #: The first word of each word's line, and the words of each line by that.
        self.starts: dict[int, int] = {0: 0}
        self.members: dict[int, list[int]] = defaultdict(list, {0: [0]})
        opened, order = [0], [(0, "")]
        for number, word in enumerate(words[1:], 1):
            if word == ")":
                self.ends[closed := opened.pop()] = number
                if words[closed] in _BODIES and number > closed + 1:
                    order.append((self.starts[closed], words[closed]))
                continue
            self.parents[number], self.ends[number] = (parent := opened[-1]), number
            self.children[parent].append(number)
            if words[parent] in _BODIES or word == "CASE(":
                order.append((number, ""))
            self.starts[number] = number if order[-1] == (number, "") else self.starts[parent]
            self.members[self.starts[number]].append(number)
            opened += [number] * word.endswith("(")
        self.lines = [self._line(*each) for each in order]
        self.line_numbers = {start: at for at, (start, ends) in enumerate(order) if not ends}
        self.first_words = {at: start for start, at in self.line_numbers.items()}

    def _line(self, start: int, ends: str) -> _Line:
        own = tuple(self.words[each] for each in self.members[start])
        # A loop with another counter is another loop, and branches go by their numbers.
        head = own[: 2 if own[0] in _LOOPS else 1]
        counts = [
            len(self.children[it]) for it in self.members[start] if self.words[it] == BRANCHES
        ]
        return _Line((ends, *head, *counts), own, hash(self.text_of(start)) if start else 0)

    def text_of(self, number: int) -> tuple[str, ...]:
        return tuple(self.words[number : self.ends[number] + 1])

    def path(self, number: int) -> list[tuple[str, int]]:
        """The way to a word from the first of its line, backwards."""
        steps = []
        while number != self.starts[number]:
            parent = self.parents[number]
            steps.append((self.words[parent], self.children[parent].index(number)))
            number = parent
        return steps

    def around(self, number: int, kinds: frozenset[str]) -> list[int]:
        found = []
        while number := self.parents.get(number, 0):
            found += [number] * (self.words[number] in kinds)
        return found

    def calls_beside(self, number: int) -> list[int]:
        """The calls and blocks in a word's line."""
        members = self.members[self.starts[number]]
        return [it for it in members if _is_call(self.words[it]) or self.words[it] in _BLOCKS]

    def calls_before(self, number: int) -> list[str]:
        return [self.words[it] for it in self.calls_beside(number) if it < number]


def _is_call(word: str) -> bool:
    return word.endswith("(") and not word[0].isupper()


def _without_literals(words: Sequence[str]) -> list[str]:
    return ["" if word[0] in '"-0123456789' else word for word in words]


class Edit:
    """From one outline to another. Words are given by their numbers."""

    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = _Outline(old), _Outline(new)
        self._lines = _sure_pairs(self._old.lines, self._new.lines)
        was, now = _unique(self._old.lines), _unique(self._new.lines)
        #: The old and the new number of each line that is like no other, and is as it was.
        self._landmarks = [(at, now[line]) for line, at in was.items() if line in now]

    def word(self, number: int) -> str:
        """One of the old outline's."""
        return self._old.words[number]

    def place(self, at: int) -> int | None:
        """What has become of a call, or a block, if that is beyond doubt."""
        old, new = self._old, self._new
        if (found := self._counterpart(at)) is None:
            return None
        # A line that has moved across it would be run twice, or never.
        was, now = old.line_numbers[old.starts[at]], new.line_numbers[new.starts[found]]
        if any((one < was, one > was) != (it < now, it > now) for one, it in self._landmarks):
            return None
        # Other threads, and the values that loops hold, depend on just what it is inside.
        blocks = [self._counterpart(each) for each in old.around(at, _BLOCKS)]
        loops = {self._start_of_line(each) for each in old.around(at, _LOOPS)}
        is_as_it_was = blocks == new.around(found, _BLOCKS)
        return found if is_as_it_was and loops.issuperset(new.around(found, _LOOPS)) else None

    def value(self, number: int) -> int | None:
        """The word whose value that of an old word can stand for."""
        old, new = self._old, self._new
        if number not in old.starts or (found := self._same_part(number)) is None:
            return None
        if old.words[number] == FINALLY:
            return self.place(number)
        # A loop has its bounds, and a `switch` its subject, from when it began.
        is_fixed = old.words[old.starts[number]] in (*_LOOPS, "SWITCH(")
        is_fixed = is_fixed and old.starts[number] in (number, old.parents[number])
        was, now = _without_literals(old.text_of(number)), _without_literals(new.text_of(found))
        return found if is_fixed or was == now else None

    def _counterpart(self, at: int) -> int | None:
        old, new = self._old, self._new
        if (start := self._start_of_line(at)) is None:
            return None
        was, now = old.calls_beside(at), new.calls_beside(start)
        found = now[0] if len(was) == len(now) == 1 else self._same_part(at)
        if found is None or new.words[found] != old.words[at]:
            return None
        # Calls that have changed places, or gained a neighbour, could be run twice or never.
        texts = [new.text_of(it) for it in now if it != found]
        has_moved = old.text_of(at) != new.text_of(found) and old.text_of(at) in texts
        return None if has_moved or old.calls_before(at) != new.calls_before(found) else found

    def _same_part(self, number: int) -> int | None:
        """The word that stands in the same part of the same line."""
        old, new = self._old, self._new
        if (found := self._start_of_line(number)) is None:
            return None
        for word, index in reversed(old.path(number)):
            if new.words[found] != word or index >= len(new.children[found]):
                return None
            found = new.children[found][index]
        return found

    def _start_of_line(self, number: int) -> int | None:
        line = self._lines.get(self._old.line_numbers[self._old.starts[number]])
        return None if line is None else self._new.first_words[line]


def _unique(lines: Sequence[_Line]) -> dict[_Line, int]:
    counts = Counter(lines)
    return {line: at for at, line in enumerate(lines) if counts[line] == 1}


def _sure_pairs(old: Sequence[_Line], new: Sequence[_Line]) -> dict[int, int]:
    gained = Counter(key for line in new for key in (line, line[:2]))
    gained.subtract(key for line in old for key in (line, line[:2]))

    def cost_of(one: _Line, other: _Line) -> float:
        if one == other:
            return 0
        # If the old line is still there, or the new one was before, it may only have been moved.
        if one[:2] == other[:2]:
            return _EDITED_INSIDE if gained[one] < 0 < gained[other] else inf
        is_edit = one.head == other.head and gained[one[:2]] < 0 < gained[other[:2]]
        return _EDITED if is_edit else inf

    before = _costs(old, new, cost_of)
    after = _costs(old[::-1], new[::-1], cost_of) if before else {}
    if not after:
        return {}
    best = before[len(old), len(new)]
    pairs, removed = defaultdict(set), set()
    for (at, to), cost in before.items():
        left = len(old) - at - 1, len(new) - to
        if cost + _REMOVED + after.get(left, inf) <= best:
            removed.add(at)
        rest = after.get((left[0], left[1] - 1))
        if rest is not None and cost + cost_of(old[at], new[to]) + rest < best + _DOUBT:
            pairs[at].add(to)
    return {at: found.pop() for at, found in pairs.items() if len(found) == 1 and at not in removed}


def _costs(
    old: Sequence[_Line], new: Sequence[_Line], cost_of: Callable[[_Line, _Line], float]
) -> dict[tuple[int, int], float]:
    """Of making each start of `new` from each of `old`, along the likely ways, by A*."""
    costs: dict[tuple[int, int], float] = {}
    queue: list[tuple[float, float, int, int]] = [(0, 0, 0, 0)]
    limit = inf
    while queue and queue[0][0] < limit:
        _, cost, at, to = heappop(queue)
        if (at, to) in costs:
            continue
        costs[at, to] = cost
        if len(costs) > _MOST_STEPS:
            return {}
        has_old, has_new = at < len(old), to < len(new)
        steps: list[tuple[float, int, int]] = [(_REMOVED, at + 1, to)] if has_old else []
        steps += [(_ADDED, at, to + 1)] if has_new else []
        steps += [(cost_of(old[at], new[to]), at + 1, to + 1)] if has_old and has_new else []
        for more, next_at, next_to in steps:
            at_least = _ADDED * abs(len(old) - next_at - len(new) + next_to)
            if more < inf:
                heappush(queue, (cost + more + at_least, cost + more, next_at, next_to))
        limit = limit if steps else cost + _DOUBT
    return costs
