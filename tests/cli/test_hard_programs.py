"""Legal programs that CPython would refuse if they were translated word for word."""

import keyword

import pytest

from tests.rules.support import play

waiting_or_not = pytest.mark.parametrize("pause", ["noop", "wait"])


def result(body, **options):
    [traced] = play(f"{body}\nsay(g)", **options).traces
    return int(traced)


@waiting_or_not
@pytest.mark.parametrize("depth", [19, 20, 21, 40, 99])
def test_nested_loops(depth, pause):
    counters = [f"v{level}" for level in range(depth)]
    loops = "".join(
        f"for ({name}, 1, {2 if name in ('v0', 'v9') else 1}) do (" for name in counters
    )
    body = f"{loops} g += 1, {pause}, if (g == 1) then (continue({depth})) {')' * depth}"
    assert result(f"variable({', '.join(counters)})\n{body}") == 3


@waiting_or_not
@pytest.mark.parametrize("opening", ["if (g == 0) then (", "switch (g) do (case (0) ", "do ("])
def test_nested_blocks(opening, pause):
    assert result(f"{opening * 190} {pause}, g := 5 {')' * 190}") == 5


@waiting_or_not
def test_3000_elseif_branches(pause):
    branches = "".join(f"\nelseif (h == {at}) then (g := {at}, {pause})" for at in range(3000))
    assert result(f"h := 2987, if (h < 0) then (){branches}") == 2987


@waiting_or_not
def test_3000_cases(pause):
    cases = "".join(f"\ncase ({at}) g := {at}, {pause}" for at in range(3000))
    assert result(f"h := 2987, switch (h) do ({cases})") == 2987


@pytest.mark.parametrize(("operator", "expected"), [("+", 15000), ("*", 565473185), ("&&", 1)])
def test_5000_terms(operator, expected):
    assert result("h := 3, g := h" + f" {operator} h" * 4999) == expected


def test_5000_terms_with_waits_among_them():
    terms = " + ".join(["slowly" if at % 100 == 0 else "h" for at in range(5000)])
    assert result(f"h := 1, g := {terms}", rest="script, slowly (wait, return(1))") == 5000


def test_brackets_nested_to_the_limit():
    assert result(f"h := 1, g := {'h + abs(' * 198} h {')' * 198}") == 199


def test_names_that_mean_something_to_python_or_to_the_generated_code():
    taken = {"and", "or", "not", "if", "else", "while", "for", "break", "continue", "return"}
    names = sorted(
        {each.lower() for each in keyword.kwlist} - taken - {"true", "false", "assert", "none"}
    )
    names += ["__import__", "room", "pc", "fuel", "v0", "r", "w", "core", "it's?"]
    rest = "\n".join(f"script, {name} (g += 1)" for name in names[::2])
    variables = ", ".join(names[1::2])
    uses = ", ".join([*names[::2], *(f"g += ({name} := 1)" for name in names[1::2])])
    assert result(f"variable({variables}), {uses}", rest=rest) == len(names)
