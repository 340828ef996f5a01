"""A wait for one hero or NPC, straight after another has been told to walk."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.descriptions.kinds import Kind
from hspeak.language.scripts import nodes_of
from hspeak.language.syntax.diagnostics import Diagnostic, diagnostic
from hspeak.language.syntax.source import Span
from hspeak.tools.checking.calls import LibraryCall, library_call, library_calls
from hspeak.tools.checking.starting import Starts

_WALKS = (
    *(f"walk {who}{how}" for who in ("hero", "npc") for how in ("", " to x", " to y")),
    *("pathfind hero to", "pathfind npc to", "hero chases npc", "npc chases npc"),
)
_WAITS = ("wait for hero", "wait for npc")


class _Walker(NamedTuple):
    kind: Kind
    #: None could be any of its kind.
    number: int | None

    def __str__(self) -> str:
        if self.kind is Kind.NPC:
            return "an NPC" if self.number is None else f"NPC {self.number}"
        return {None: "a hero", 0: "the leader"}.get(self.number, f"hero {self.number}")

    def is_among(self, others: "set[_Walker]") -> bool:
        if self.number is None:
            return any(each.kind is self.kind for each in others)
        return self in others or _Walker(self.kind, None) in others


class _Suspect(NamedTuple):
    walk: LibraryCall
    wait: LibraryCall
    #: Whether the script has itself seen the awaited one come to a stop.
    has_stopped: bool


def _walker(call: LibraryCall) -> _Walker:
    first = call.arguments[0]
    is_known = first.value is not None and first.value >= 0
    return _Walker(first.parameter.kind, first.value if is_known else None)


def _walked_in(block: tree.Block) -> set[_Walker]:
    return {_walker(call) for call in library_calls(block) if call.name in _WALKS}


class Walks:
    def __init__(self, starts: Starts, multitasking: bool) -> None:
        self._starts, self._multitasking = starts, multitasking

    def wrong_waits(self, script: ScriptSymbol) -> Iterator[Diagnostic]:
        # Most scripts wait for whom they walk, and then nothing else need be looked at.
        if not _Scan(script, None).suspects:
            return
        for walk, wait, has_stopped in _Scan(script, self._starts).suspects:
            if not self._is_moved(_walker(wait), script, has_stopped):
                yield _warning(walk, wait)

    def _is_moved(self, awaited: _Walker, script: ScriptSymbol, has_stopped: bool) -> bool:
        starts = self._starts
        if self._multitasking:
            others = [each for each in starts.using(*_WALKS) if each is not script]
        else:
            others = [] if has_stopped else starts.callers(script)
        if any(awaited.is_among(_walked_in(each.body)) for each in others):
            return True
        if has_stopped:
            return False
        maps = starts.maps_of(script)
        for other in starts.using(*_WALKS):
            if other is script or (maps and not starts.can_run_just_before(other, script)):
                continue
            if awaited.is_among(_Scan(other, None).moving):
                return True
        return awaited.kind is Kind.NPC and self._wanders(awaited, maps)

    def _wanders(self, npc: _Walker, maps: set[int] | None) -> bool:
        if not (game := self._starts.game):
            return False
        found = (it for it in game.things.all("NPC") if npc.number in (it.number, None))
        return any(
            game.data.maps[it.map or 0].npc_types[it.number].movement
            for it in found
            if maps is None or it.map in maps
        )


def _warning(walk: LibraryCall, wait: LibraryCall) -> Diagnostic:
    walker, awaited = _walker(walk), _walker(wait)
    right, wrong = walk.arguments[0].node, wait.arguments[0].node
    name = _WAITS[walker.kind is Kind.NPC]
    is_named = isinstance(right, tree.Read) or right.span.spelling[0].isalpha()
    who = right.span.spelling if is_named and walk.written else str(walker.number)
    if not isinstance(right, tree.Read | tree.Number):
        who = "..."
    span = wait.node.span
    found = diagnostic("wrong-walker", span, awaited=awaited, walker=walker, wait=f"{name}({who})")
    text = span.within.text
    between = text[span.end_offset : wrong.span.offset]
    if who == "..." or between.strip(" \t") != "(" or text[wrong.span.end_offset] != ")":
        return found
    whole = Span(span.within, span.offset, wrong.span.end_offset + 1)
    return found._replace(span=whole, fix=f"{name}({who})")


class _Scan:
    """Reads a script from top to bottom, keeping track of who may be walking."""

    def __init__(self, script: ScriptSymbol, starts: Starts | None) -> None:
        """Without `starts`, it takes no account of what the script calls."""
        self._starts = starts
        self.suspects: list[_Suspect] = []
        self.moving: set[_Walker] = set()
        self._stopped: set[_Walker] = set()
        #: Those that are walked by what runs alongside, and so can be moving at any time.
        self._elsewhere: set[_Walker] = set()
        self._block(script.body)

    def _block(self, block: tree.Block) -> None:
        calls = list(map(library_call, block))
        for at, (node, call) in enumerate(zip(block, calls, strict=True)):
            if call and call.name in _WAITS:
                self._wait(call, calls[at - 1] if at else None, calls[at + 1 :])
            elif call and call.name == "wait for all":
                # It does not wait for NPCs unless they are suspended.
                self.moving = {each for each in self.moving if each.kind is Kind.NPC}
            elif isinstance(node, tree.If):
                self._note([node.condition])
                self._either([node.then, node.otherwise])
            elif isinstance(node, tree.Switch):
                self._either([case.body for case in node.cases])
            elif isinstance(node, tree.NewScript | tree.Branches):
                self._elsewhere |= self._note([node])
                for each in node.branches if isinstance(node, tree.Branches) else [node]:
                    outer, self._elsewhere = self._elsewhere, set()
                    self._either([each.body, []])
                    self._elsewhere = outer
            elif isinstance(node, tree.Do | tree.While | tree.For | tree.ForEach):
                # A pass can begin with whatever the last one left.
                self._note([node])
                self._either([node.body, []])
            else:
                self._note([node])

    def _either(self, bodies: list[tree.Block]) -> None:
        before, stopped, after = self.moving, self._stopped, set[_Walker]()
        for body in bodies:
            self.moving, self._stopped = set(before), set(stopped)
            self._block(body)
            after |= self.moving
        self.moving, self._stopped = after, stopped

    def _note(self, block: tree.Block) -> set[_Walker]:
        walked = _walked_in(block)
        if starts := self._starts:
            first = (it for node in nodes_of(block) for it in starts.started_by(node))
            for each in starts.reached_from(first):
                walked |= _walked_in(each.body) if isinstance(each, ScriptSymbol) else set()
        self.moving |= walked
        return walked

    def _wait(
        self, wait: LibraryCall, before: LibraryCall | None, after: list[LibraryCall | None]
    ) -> None:
        awaited = _walker(wait)
        if before and before.name in _WALKS and not awaited.is_among(self.moving | self._elsewhere):
            waits = takewhile(lambda each: each and each.name in (*_WAITS, "wait for all"), after)
            if not any(it and (not it.arguments or _walker(it) == _walker(before)) for it in waits):
                self.suspects.append(_Suspect(before, wait, awaited in self._stopped))
        if awaited.number is not None:
            self.moving.discard(awaited)
            self._stopped.add(awaited)
