"""Hypothesis strategies for play-throughs of a game."""

from collections.abc import Iterator
from itertools import chain, count, zip_longest
from tempfile import TemporaryDirectory
from typing import NamedTuple

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from compat.data.player import NEWEST_FIRST, OLDEST_FIRST, SHUFFLED
from hspeak.language.scripts import is_authors, own_scripts, triggerable
from hspeak.play.setup import Setup
from hspeak.tools.playthroughs.inventing import DIRECTIONS, Controls, controls_of, invent
from hspeak.tools.playthroughs.playthrough import CLICK, DO, HOLD, TAP, Move, Playthrough

_LENGTHS = st.sampled_from((1, 5, 10, 20, 40))
_BATCH = 20


class Variations(NamedTuple):
    """What there is to vary in a game."""

    controls: Controls
    #: The scripts whose triggers can be made late.
    scripts: list[str]


def variations_of(setup: Setup) -> Variations:
    program = setup.program
    # Compiled scripts no longer say whose id was taken, so any of them may be triggered.
    scripts = triggerable(program, setup.data) if program.sources else own_scripts(program)
    names = [script.spelling for script in scripts if is_authors(script)]
    controls = controls_of(program, setup.data)
    if host := setup.host:
        controls = controls._replace(moves=tuple(host.moves), has_world=host.has_world)
    return Variations(controls, names * controls.has_world)


def _moves(controls: Controls, ticks: int) -> st.SearchStrategy[Move]:
    when = st.integers(0, max(ticks - 1, 0))
    keys = st.sampled_from(("use", *controls.keys))
    choices = [
        st.builds(Move, when, st.just(TAP), keys, _LENGTHS),
        st.builds(Move, when, st.just(HOLD), st.sampled_from(DIRECTIONS), _LENGTHS),
        st.builds(Move, when, st.just(HOLD), keys | st.just("menu"), st.sampled_from((1, 5))),
    ]
    if controls.screen:
        x, y = (st.integers(0, side - 1) for side in controls.screen)
        spots = st.builds("{} {}".format, x, y)
        choices.append(st.builds(Move, when, st.just(CLICK), spots, st.just(1)))
    own = [st.builds(Move, when, st.just(DO), st.just(it), st.just(1)) for it in controls.moves]
    return st.one_of(choices * controls.has_world + own)


def by_the_rules(controls: Controls, ticks: int) -> st.SearchStrategy[Playthrough]:
    """Keys, battles and random numbers, which between them decide when triggers are raised."""
    seeds = st.integers(1, 999_999)
    outcomes = st.sampled_from(("win", "flee", "lose"))
    battles = st.lists(outcomes, max_size=4 * controls.has_world).map(tuple)
    # A few moves close together find most races, and a long ramble finds the scenes further in.
    spans = sorted({min(span, ticks) for span in (30, 100, ticks)})
    most = 30 if controls.has_world or controls.moves else 0
    few = st.one_of([st.lists(_moves(controls, span), max_size=most).map(tuple) for span in spans])
    nothing_else = st.none(), st.just(()), st.just(())
    brief = st.builds(Playthrough, few, battles, st.none() | seeds, *nothing_else)
    # The 0 is there for Hypothesis to shrink to.
    lengths = st.sampled_from((0, *sorted(spans * 3)))
    return brief | st.builds(invent, st.just(controls), lengths, seeds)


def against_the_rules(variations: Variations, ticks: int) -> st.SearchStrategy[Playthrough]:
    """Also changes the order of free scripts, and makes some triggers late."""
    shuffles = st.integers(0, 99).map(lambda number: f"{SHUFFLED} {number}")
    orders = st.sampled_from((None, OLDEST_FIRST, NEWEST_FIRST)) | shuffles
    scripts = st.sampled_from(variations.scripts) if variations.scripts else st.nothing()
    delays = st.dictionaries(scripts, st.integers(1, 5), max_size=min(len(variations.scripts), 2))

    def disordered(plain: Playthrough, order: str | None, late: dict[str, int]) -> Playthrough:
        return plain._replace(order=order, delays=tuple(late.items()))

    return st.builds(disordered, by_the_rules(variations.controls, ticks), orders, delays)


def variations(setup: Setup, ticks: int, first_seed: int) -> Iterator[Playthrough]:
    """Without end. Two in three follow the rules."""
    found = variations_of(setup)
    plain, disordered = by_the_rules(found.controls, ticks), against_the_rules(found, ticks)
    for number in count(first_seed * 1_000_003):
        kept, broken = _drawn(plain, 2 * _BATCH, number), _drawn(disordered, _BATCH, number)
        yield from filter(None, chain.from_iterable(zip_longest(kept[::2], broken, kept[1::2])))


def _drawn(strategy: st.SearchStrategy[Playthrough], most: int, number: int) -> list[Playthrough]:
    """Hypothesis's own shrinking would follow only one failure, and can take five minutes."""
    drawn = []

    @seed(number)
    @settings(
        settings.get_profile("default"),
        max_examples=most,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def collect(playthrough: Playthrough) -> None:
        drawn.append(playthrough)

    # It would otherwise leave a folder of its own among the author's files.
    with TemporaryDirectory() as home:
        set_hypothesis_home_dir(home)
        try:
            collect()
        finally:
            set_hypothesis_home_dir(None)
    return drawn
