"""What a script names and the game lacks, and the other way about."""

from collections.abc import Iterator

from compat.base.text import fold, nearest
from compat.core.scripts import FIRST_NAMED_TRIGGER
from compat.data.things import KINDS, PER_MAP, Thing, Things
from compat.data.uses import Use
from hspeak.language.catalogue import hint_for
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.descriptions.kinds import Kind
from hspeak.language.scripts import own_scripts
from hspeak.language.syntax.diagnostics import Diagnostic, counted, diagnostic
from hspeak.language.syntax.source import Source, Span
from hspeak.tools.checking.calls import Argument, LibraryCall, library_calls
from hspeak.tools.checking.starting import Starts, is_new_game

#: A game has every tag and formation set, whether or not it says anything of them.
_COUNTED = KINDS.keys() - {"tag", "formation set"}
#: These are how a script asks whether something is there.
_QUESTIONS = ("door exists", "npc reference", "npc copy count", "npc is disabled", "get npc id")
_MOST_NAMED = 3


def missing_things(script: ScriptSymbol, starts: Starts) -> Iterator[Diagnostic]:
    if not starts.game:
        return
    things = starts.game.things
    for call in library_calls(script.body):
        for argument in call.written if call.name not in _QUESTIONS else ():
            if (thing := _named(call, argument, things)) is None:
                continue
            maps = starts.maps_of(script) if thing.kind in PER_MAP else None
            maps = maps if thing.map is None else {thing.map}
            places = [thing._replace(map=each) for each in maps] if maps else [thing]
            if not any(map(things.has, places)):
                yield _lacking(thing, sorted(maps or ()), argument.node.span, things)


def _lacking(thing: Thing, maps: list[int], span: Span, things: Things) -> Diagnostic:
    kind, number, _ = thing
    if maps:
        named = " or ".join(things.describe(Thing("map", each)) for each in maps)
        where = named if len(maps) <= _MOST_NAMED else "any map where this script runs"
        return diagnostic("not-in-game.on-map", span, kind=kind, number=number, maps=where)
    last = max((each.number for each in things.all(kind)), default=number)
    hint = hint_for("not-in-game.last", last=last) if last < number else None
    return diagnostic("not-in-game.anywhere", span, hint, kind=kind, number=number)


def _named(call: LibraryCall, argument: Argument, things: Things) -> Thing | None:
    kind, number = argument.parameter.kind, argument.value
    # A negative number is a reference, or means "none", as 0 does where attacks count from 1.
    if kind not in _COUNTED or number is None or number < (kind is Kind.ATTACK):
        return None
    # A game.toml need not describe any boxes, and shows blank ones.
    if kind is Kind.BOX and len(things.data.boxes) <= 1:
        return None
    others = {each.parameter.name: each.value for each in call.arguments}
    if kind is Kind.NPC and others.get("pool", 0) not in (0, -1):
        return Thing(Kind.GLOBAL_NPC, number) if others["pool"] == 1 else None
    if kind is Kind.DOOR and (map := others.get("map", -1)) != -1:
        return None if map is None else Thing(kind, number, map)
    return Thing(kind, number)


def missing_scripts(starts: Starts) -> Iterator[Diagnostic]:
    game, program = starts.game, starts.program
    if not game:
        return
    own = [each for each in own_scripts(program) if each.span]
    unused = {fold(each.spelling): each for each in own if not starts.triggers(each)}
    main = next((each for each in program.sources if not each.library), Source("the game", "\n"))
    dead: dict[str, list[Use]] = {}
    for number, uses in game.triggers.items():
        if game.data.new_game_is_optional:
            uses = [it for it in uses if not is_new_game(it)]
        if uses and number not in starts.by_trigger:
            is_named = number >= FIRST_NAMED_TRIGGER
            name = game.things.name(Thing("script", number)) if is_named else str(number)
            dead.setdefault(name, []).extend(uses)
    for name, uses in dead.items():
        renamed = unused.get(nearest(fold(name), unused, cutoff=0.75) or "")
        hint = hint_for("dead-trigger.gone")
        if renamed:
            hint = hint_for("dead-trigger.renamed", name=renamed.spelling)
        yield diagnostic(
            "dead-trigger",
            (renamed and renamed.span) or Span(main, 0, 0),
            hint,
            name=name,
            user=game.things.describe(uses[0].user),
            how=uses[0].how,
            others=f", as well as {counted(len(uses) - 1, 'other trigger')}" if uses[1:] else "",
        )
