"""A block that is one call does not keep its parent's variables alive (rule 3.3)."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.support import play

SECRET = 987654
REST = "script, nap, a, b = 0 (wait(99))\nscript, slow, n (wait, return(n))"
arguments = st.sampled_from(["1", "x", "x * 2", "(x += 1)", "slow(x)", "x + slow(x)"])


def holds_the_secret(saved):
    if isinstance(saved, (list, tuple)):
        return any(map(holds_the_secret, saved))
    return saved == SECRET


@settings(max_examples=settings().max_examples // 5)
@given(
    st.sampled_from(["new script", "new paused script"]),
    st.sampled_from(["nap(", "run script by id(@nap, "]),
    st.lists(arguments, min_size=1, max_size=2),
)
def test_a_block_of_one_call_lets_go_of_its_parents_variables(start, call, passed):
    body = f"variable(x, secret), new script(secret := {SECRET})\n"
    run = play(f"{body}{start}({call}{', '.join(passed)}))", rest=REST, ticks=4)
    [child] = run.game.scheduler
    assert not holds_the_secret((child.frame, child.callers))
