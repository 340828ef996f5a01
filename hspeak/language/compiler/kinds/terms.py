"""What is known so far of a kind, and the order in which more is found out.

Kinds flow forwards first: a variable has that of the first thing it is given. Only when nothing
more can be learnt that way is one step of the earliest `Stage` taken. Nothing is reported here,
since a clash is plain once every kind is known.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from enum import IntEnum
from itertools import islice

from compat.base.kinds import FRACTION, MAX_DEPTH, NUMBER, ListKind, RecordKind, Simple, ValueKind
from hspeak.language.syntax.source import Span

Step = Callable[[], object]


class Stage(IntEnum):
    #: What is given, or is used, has the kind that is needed there.
    BACKWARDS = 0
    #: A script is asked what it makes of arguments that are not wholly known.
    OPEN_CALLS = 1
    UNCALLED = 2
    #: What has a length is a list, and what has a field is the first record that has it.
    GUESSES = 3


class Term:
    __slots__ = ("link", "origin", "shape", "uses", "waiting")

    def __init__(self, shape: Shape | None = None, origin: Span | None = None) -> None:
        self.shape = shape
        #: The place that settled it.
        self.origin = origin
        #: While it has no shape: another that it is the same as, and the fields that it must have.
        self.link: Term | None = None
        self.uses: set[str] = set()
        self.waiting: list[Step] = []

    @property
    def root(self) -> Term:
        term = self
        while term.link:
            term = term.link
        self.link = None if term is self else term
        return term

    @property
    def known(self) -> Shape | None:
        return self.root.shape

    def layers(self) -> Iterator[Term]:
        """Itself, its items if it is a list, and so on."""
        term: Shape | None = self
        while isinstance(term, Term):
            yield term.root
            term = term.known

    @property
    def core(self) -> Term:
        """What is inside all its lists."""
        *_, last = self.layers()
        return last

    @property
    def kind(self) -> ValueKind:
        shape = self.known
        return ListKind(shape.kind) if isinstance(shape, Term) else shape or NUMBER

    @property
    def deepest_origin(self) -> Span | None:
        """For a list, the place that shows what it holds."""
        return next((it.origin for it in reversed([*self.layers()]) if it.origin), None)


#: The shape of a list is the term for its items.
Shape = Simple | RecordKind | Term


class Solver:
    def __init__(self, fractions: set[Hashable]) -> None:
        """What is found to be given both numbers and fractions is added to `fractions`.

        All that was learnt from its holding numbers is then wrong, so the work must be done again.
        """
        self._fractions = fractions
        self._ready: deque[Step] = deque()
        self._stages: list[deque[Step]] = [deque() for _ in Stage]
        self._unknown: deque[Term] = deque()

    def unknown(self) -> Term:
        self._unknown.append(term := Term())
        return term

    def holder(self, name: Hashable) -> Term:
        """For a variable, a field or a result."""
        return Term(FRACTION) if name in self._fractions else self.unknown()

    def soon(self, step: Step) -> None:
        self._ready.append(step)

    def later(self, stage: Stage, step: Step) -> None:
        self._stages[stage].append(step)

    def when(self, term: Term, step: Step) -> None:
        """Take a step as soon as `term` has a shape."""
        if term.known:
            step()
        else:
            term.root.waiting.append(step)

    def when_whole(self, terms: Sequence[Term], step: Step) -> None:
        for term in terms:
            if not term.core.shape:
                self.when(term.core, lambda: self.when_whole(terms, step))
                return
        step()

    def settle(self, term: Term, shape: Shape, origin: Span | None) -> None:
        """Unless it has a shape, or would then hold itself."""
        term = term.root
        inside = [*islice(shape.layers(), MAX_DEPTH + 2)] if isinstance(shape, Term) else []
        if not (term.shape or term in inside or len(inside) > MAX_DEPTH + 1):
            term.shape, term.origin = shape, origin
            self._ready += term.waiting
            term.waiting = []

    def same(self, one: Term, other: Term, origin: Span) -> None:
        one, other = one.root, other.root
        if one is other:
            return
        if isinstance(one.shape, Term) and isinstance(other.shape, Term):
            self.same(one.shape, other.shape, origin)
        elif one.shape:
            self.settle(other, one.shape, origin)
        elif other.shape:
            self.settle(one, other.shape, origin)
        else:
            small, large = sorted((one, other), key=lambda term: len(term.waiting))
            small.link = large
            large.waiting += small.waiting
            large.uses |= small.uses

    def give(self, holder: Term, source: Term, origin: Span, name: Hashable = None) -> None:
        """Only a holder that has a `name` can turn from numbers to fractions."""

        def forwards() -> None:
            if name and source.known is FRACTION and holder.known is NUMBER:
                self._fractions.add(name)
                holder.root.shape = FRACTION
            if name and source.known is FRACTION is holder.known and not holder.root.origin:
                holder.root.origin = origin
            self.same(holder, source, origin)

        self.when(source, forwards)
        if not source.known:
            self.expect(source, holder, origin)

    def expect(self, term: Term, like: Term, origin: Span) -> None:
        """A number is no hint, since that is what anything becomes in the end."""

        def backwards() -> None:
            if like.known not in (NUMBER, FRACTION):
                self.later(Stage.BACKWARDS, lambda: self.same(term, like, origin))

        self.when(like, backwards)

    def solve(self) -> None:
        while True:
            if self._ready:
                self._ready.popleft()()
            elif stages := [each for each in self._stages if each]:
                stages[0].popleft()()
            elif self._unknown:
                self.settle(self._unknown.popleft(), NUMBER, None)
            else:
                return
