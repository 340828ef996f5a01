"""After an edit, the cache spares most of the work, and changes nothing of the result."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hspeak.language.compiler.bodies import BodyBuilder

HEAD = ["define constant(3, three)", "global variable(1, gold)", "include, more.hsi"]
STATEMENTS = [
    *("gold += three", "wait(2)", "show text box(4)", "s1(gold)", "trace value(@s2)", "\n\n"),
    *('$1 = "words"', "assert(gold < 900)", "variable(extra), extra := 2", "5 + 5", "wiat"),
    *("subscript, inner (gold := x), inner", "finally(gold := 0)", "new script(wait)", "if ("),
    *("# a comment", "walk npc(1, up, 2)", "end, script, newcomer, begin", "blocking script"),
]
EDITS = (
    st.tuples(st.integers(0, 5), st.lists(st.sampled_from(STATEMENTS), max_size=3))
    | st.tuples(
        st.just(6), st.sampled_from([HEAD, [HEAD[0].replace("3", "4"), *HEAD[1:]], [*HEAD, ""]])
    )
    | st.just((6, [HEAD[0], "global variable(7, gold)", HEAD[2]]))
)


@pytest.fixture(autouse=True)
def every_game_is_large(monkeypatch):
    for module in ("play.cache", "tools.shipping.outputs"):
        monkeypatch.setattr(f"hspeak.{module}.LARGE", 0)


def write(bodies):
    scripts = [
        f"script, s{at}, x = 0, begin\n" + "".join(f"  {it}\n" for it in body) + "end\n"
        for at, body in enumerate(bodies[:6])
    ]
    main = "plotscript, main (s0, s2, s3, s4, s5, trace value(gold))\n"
    Path("main.hss").write_text("\n".join([*bodies[6], *scripts[:4], main]))
    Path("more.hsi").write_text("".join(scripts[4:]))


def results(hspeak):
    Path("main.hs").unlink(missing_ok=True)
    told = hspeak("-yk", "main.hss"), hspeak("run", "main.hss", "--ticks", 9)
    return told, Path("main.hs").exists() and Path("main.hs").read_bytes()


@settings(max_examples=10, suppress_health_check=list(HealthCheck))
@given(st.lists(EDITS, min_size=1, max_size=3))
def test_the_result_is_that_of_a_cold_compile(hspeak, monkeypatch, edits):
    bodies = [["assert(x == 0)"], ["gold += x"], ["s1(three)"], ["wait"], ["5"], ["s1(2)"], HEAD]
    write(bodies)
    results(hspeak)
    for at, body in edits:
        bodies[at] = body
        write(bodies)
        warm = results(hspeak)
        with monkeypatch.context() as patch:
            patch.setenv("HSPEAK_CACHE", "")
            assert warm == results(hspeak)


def test_only_the_edited_script_is_built_again(hspeak, monkeypatch):
    bodies, built, build = [*[["gold += three"]] * 6, HEAD], [], BodyBuilder.build
    write(bodies)
    hspeak("-yk", "main.hss")

    def noting(builder, *arguments):
        built.append(builder.outline.script)
        return build(builder, *arguments)

    monkeypatch.setattr(BodyBuilder, "build", noting)
    write([bodies[0], ["gold += 1", "wait"], *bodies[2:]])
    assert hspeak("-yk", "main.hss").status == 0
    assert [each.spelling for each in built if not each.span.source.library] == ["s1"]
