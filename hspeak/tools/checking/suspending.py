"""A `suspend player` that a script can leave standing, with nothing else to undo it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from compat.data.things import Thing
from compat.data.uses import GAME
from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.scripts import nodes_of
from hspeak.language.syntax.diagnostics import Diagnostic, diagnostic
from hspeak.tools.checking.calls import library_call, library_calls
from hspeak.tools.checking.starting import ANYTHING, Started, Starts, reached

_SUSPEND, _RESUME = "suspend player", "resume player"
#: After these it does not matter, or there is no telling.
_ENDINGS = ("game over", "reset game", "load from slot", "load menu", "run game", "write general")


class _Path(NamedTuple):
    """All that matters of the way that the script has come."""

    suspended_by: tree.Node | None = None
    #: How many blocks it has passed over that resume the player. Two may well cover every case.
    chances: int = 0
    #: Whether an `if` settled that, so that a later one may be asking the same question.
    is_in_doubt: bool = False
    #: Whether it has set going something that may yet resume the player.
    is_safe: bool = False


_Paths = set[_Path]


def never_resumed(script: ScriptSymbol, starts: Starts) -> Iterator[Diagnostic]:
    if not any(call.name == _SUSPEND for call in library_calls(script.body)):
        return
    # Most scripts resume the player themselves, and then nothing else need be looked at.
    if not _Flow(script, None).ways_out:
        return
    rescue = _Rescue(script, starts)
    flow = _Flow(script, rescue)
    for suspend, way_out in flow.ways_out.items():
        if not rescue.from_outside(is_resumed_elsewhere=suspend in flow.resumed):
            span = suspend.span
            found = (
                diagnostic("never-resumed.exit", span, line=way_out.span.line)
                if way_out
                else diagnostic("never-resumed.end", span)
            )
            is_bare = not span.within.text[span.end_offset :].lstrip(" \t").startswith("(")
            yield found._replace(fix=f"{span.spelling}, finally({_RESUME})") if is_bare else found


def _name(node: tree.Node) -> str:
    return call.name if (call := library_call(node)) else ""


def _resumes(block: tree.Block) -> bool:
    return any(call.name == _RESUME for call in library_calls(block))


class _Rescue:
    """What could resume the player, other than the script itself."""

    def __init__(self, script: ScriptSymbol, starts: Starts) -> None:
        self._script, self._starts = script, starts

    def by(self, node: tree.Node) -> bool:
        return self._by_any(self._starts.started_by(node))

    def from_outside(self, is_resumed_elsewhere: bool) -> bool:
        """A script that never resumes the player may not be meant to, so it takes less doubt."""
        starts, script = self._starts, self._script
        callers = starts.callers(script)
        if any(_resumes(each.body) for each in callers):
            return True
        on_keys = self._on_keys()
        if is_resumed_elsewhere:
            return any(it in self._resumers and it not in self._suspenders for it in on_keys)
        by_boxes = any(use.user.kind in ("box", "menu") for use in starts.triggers(script))
        return bool(callers or on_keys or (self._resumers and (by_boxes or not starts.game)))

    def _on_keys(self) -> list[ScriptSymbol]:
        """The scripts that keys can start while the player is suspended."""
        starts = self._starts
        first = [*self._triggered("on-keypress"), *starts.using("set on keypress script")]
        return [each for each in starts.reached_from(first) if isinstance(each, ScriptSymbol)]

    def _by_any(self, first: Iterable[Started]) -> bool:
        found = reached(first, self._after)
        if ANYTHING in found and self._resumers:
            return True
        bodies = (each.body for each in found if isinstance(each, ScriptSymbol))
        return any(call.name in (_RESUME, *_ENDINGS) for it in bodies for call in library_calls(it))

    def _after(self, it: Started) -> Iterable[Started]:
        found = self._starts.after(it)
        if isinstance(it, Thing) and it.kind in ("map", "door"):
            return [*found, *self._triggered("autorun", it.number if it.kind == "map" else None)]
        if isinstance(it, Thing) and it.kind == "formation":
            return [*found, *self._triggered("after-battle")]
        return found

    def _triggered(self, trigger: str, map: int | None = None) -> list[ScriptSymbol]:
        """On that map, or on any."""
        return [
            script
            for script in self._starts.by_trigger.values()
            for use in self._starts.triggers(script)
            if trigger in use.how and (map is None or use.user in (GAME, Thing("map", map)))
        ]

    @cached_property
    def _resumers(self) -> set[ScriptSymbol]:
        return set(self._starts.using(_RESUME)) - {self._script}

    @cached_property
    def _suspenders(self) -> set[ScriptSymbol]:
        return set(self._starts.using(_SUSPEND))


class _Flow:
    """Follows every way through a script."""

    def __init__(self, script: ScriptSymbol, rescue: _Rescue | None) -> None:
        self._rescue = rescue
        #: For each `suspend player` that can be left standing: the `exit`, or None for the end.
        self.ways_out: dict[tree.Node, tree.Node | None] = {}
        #: Those that are undone on some way through.
        self.resumed: set[tree.Node | None] = set()
        #: For each `do` block that it is in: the paths that break out, and those that continue.
        self._jumps: list[tuple[_Paths, _Paths]] = []
        self._leave(self._block(script.body, {_Path()}), None)

    def _leave(self, paths: _Paths, by: tree.Node | None) -> None:
        for path in paths:
            is_sure = not path.is_in_doubt if by else path.chances < 2
            if path.suspended_by and is_sure and not path.is_safe:
                self.ways_out.setdefault(path.suspended_by, by)

    def _block(self, block: tree.Block, paths: _Paths) -> _Paths:
        for node in block:
            paths = self._step(node, paths) if paths else paths
        return paths

    def _step(self, node: tree.Node, paths: _Paths) -> _Paths:
        match node:
            case tree.If(condition=tree.Number(value=value)):
                return self._block(node.then if value else node.otherwise, paths)
            case tree.If():
                return self._choice([node.then, node.otherwise], self._step(node.condition, paths))
            case tree.Switch():
                bodies = [case.body for case in node.cases]
                self._jumps.append((breaks := set[_Path](), set()))
                paths = self._choice(bodies, self._step(node.subject, paths))
                self._jumps.pop()
                return paths | breaks
            case tree.Do() | tree.While() | tree.For() | tree.ForEach():
                return self._loop(node, paths)
            case tree.Break(levels=levels) | tree.Continue(levels=levels):
                count = levels.value if isinstance(levels, tree.Number) else 0
                if count > len(self._jumps):
                    self._leave(paths, node)
                elif count > 0:
                    self._jumps[-count][isinstance(node, tree.Continue)].update(paths)
                return set()
        for each in nodes_of([node]):
            paths = self._effect(each, paths, is_statement=each is node)
        if isinstance(node, tree.Exit) or _name(node) == "exit thread":
            self._leave(paths, node)
            return set()
        return paths

    def _effect(self, node: tree.Node, paths: _Paths, is_statement: bool) -> _Paths:
        name = _name(node)
        if name == _SUSPEND and is_statement:
            return {it if it.suspended_by else _Path(node, is_safe=it.is_safe) for it in paths}
        if name == _RESUME:
            self.resumed |= {each.suspended_by for each in paths}
        if name == _RESUME and is_statement:
            return {_Path(is_safe=each.is_safe) for each in paths}
        if name in (_RESUME, *_ENDINGS) or (self._rescue and self._rescue.by(node)):
            # A call is over by the next statement, unlike a box, a timer or a `finally`.
            is_over = is_statement and isinstance(node, tree.Call) and not name
            return {_Path(is_safe=each.is_safe or not is_over) for each in paths}
        return paths

    def _choice(self, bodies: list[tree.Block], before: _Paths) -> _Paths:
        outcomes = [paths for body in bodies if (paths := self._block(body, before))]
        differ = len({frozenset(it.suspended_by for it in paths) for paths in outcomes}) > 1
        chances = sum(map(_resumes, bodies)) or differ
        return {
            it._replace(chances=min(it.chances + chances, 2), is_in_doubt=it.is_in_doubt or differ)
            for paths in outcomes
            for it in paths
        }

    def _loop(self, loop: tree.Do | tree.While | tree.For | tree.ForEach, paths: _Paths) -> _Paths:
        self._jumps.append((breaks := set[_Path](), continues := set[_Path]()))
        heading = list(tree.children(loop))[: -len(loop.body) or None]
        paths = self._block(loop.body, self._block(heading, paths))
        self._jumps.pop()
        if isinstance(loop, tree.Do):
            return paths | breaks
        is_endless = isinstance(loop, tree.While) and isinstance(loop.condition, tree.Number)
        if is_endless:
            return breaks
        # What ends a loop is often set on the very path that resumes the player.
        return breaks | ({_Path()} if _resumes(loop.body) else paths | continues)
