"""Hypothesis strategies for play-throughs of a game."""

from typing import NamedTuple

from hypothesis import strategies as st

from compat.input.disorder import NEWEST_FIRST, OLDEST_FIRST, SHUFFLED
from hspeak.migration.scripts import is_authors, own_scripts, triggerable
from hspeak.playthroughs.inventing import DIRECTIONS, Controls, controls_of, invent
from hspeak.playthroughs.playthrough import CLICK, HOLD, TAP, Move, Playthrough
from hspeak.session import Setup

_LENGTHS = st.sampled_from((1, 5, 10, 20, 40))


class Repertoire(NamedTuple):
    """What there is to vary in a game."""

    controls: Controls
    #: The scripts whose triggers can be made late.
    scripts: list[str]


def repertoire_of(setup: Setup) -> Repertoire:
    program = setup.program
    # Compiled scripts no longer say whose id was taken, so any of them may be triggered.
    scripts = triggerable(program, setup.data) if program.sources else own_scripts(program)
    names = [script.spelling for script in scripts if is_authors(script)]
    return Repertoire(controls_of(program, setup.data), names)


def moves(controls: Controls, ticks: int) -> st.SearchStrategy[Move]:
    when = st.integers(0, max(ticks - 1, 0))
    keys = st.sampled_from(("use", *controls.keys, "menu"))
    choices = [
        st.builds(Move, when, st.just(TAP), st.just("use"), _LENGTHS),
        st.builds(Move, when, st.just(HOLD), st.sampled_from(DIRECTIONS), _LENGTHS),
        st.builds(Move, when, st.just(HOLD), keys, st.sampled_from((1, 1, 5))),
    ]
    if controls.screen:
        x, y = (st.integers(0, side - 1) for side in controls.screen)
        spots = st.builds("{} {}".format, x, y)
        choices.append(st.builds(Move, when, st.just(CLICK), spots, st.just(1)))
    return st.one_of(choices)


@st.composite
def by_the_rules(draw: st.DrawFn, controls: Controls, ticks: int) -> Playthrough:
    """Keys, battles and random numbers, which between them decide when triggers are raised."""
    seed = draw(st.none() | st.integers(1, 999_999))
    # A few moves close together find most races, and a long ramble finds the scenes further in.
    span = min(ticks, draw(st.sampled_from((20, 60, 200, ticks))))
    if seed is not None and draw(st.booleans()):
        return invent(controls, span, seed)
    made = draw(st.lists(moves(controls, span), max_size=30))
    battles = draw(st.lists(st.sampled_from(("win", "flee", "lose")), max_size=4))
    return Playthrough(tuple(made), tuple(battles), seed)


@st.composite
def against_the_rules(draw: st.DrawFn, repertoire: Repertoire, ticks: int) -> Playthrough:
    """Also changes the order of free scripts, and makes some triggers late."""
    shuffles = st.integers(0, 99).map(lambda number: f"{SHUFFLED} {number}")
    order = draw(st.none() | st.just(OLDEST_FIRST) | st.just(NEWEST_FIRST) | shuffles)
    scripts = st.sampled_from(repertoire.scripts) if repertoire.scripts else st.nothing()
    delays = draw(
        st.dictionaries(scripts, st.integers(1, 5), max_size=2 * bool(repertoire.scripts))
    )
    playthrough = draw(by_the_rules(repertoire.controls, ticks))
    return playthrough._replace(order=order, delays=tuple(delays.items()))
