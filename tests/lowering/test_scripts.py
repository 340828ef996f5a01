"""Whatever a script can say means the same once it is lowered."""

from pathlib import Path

import pytest

from compat.base.text import fold
from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import ScriptSymbol, is_library
from hspeak.language.scripts import nodes_of, triggerable
from hspeak.targets.hs.listing import describe_script
from hspeak.targets.lowering.run_time_part import run_time_part
from tests.lowering.support import Both, main

DATA = Path(__file__).parent.parent / "data"
CASES = Path(__file__).with_name("cases")


@pytest.mark.parametrize("path", sorted(CASES.glob("*.hss")), ids=lambda path: path.stem)
def test_case_plays_the_same(path):
    source = path.read_text(encoding="utf-8")
    toml = path.with_suffix(".toml")
    both = Both(source, toml.read_text(encoding="utf-8") if toml.exists() else None, full=True)
    original, lowered = both.play(faults=True)
    assert lowered.timed == original.timed
    assert lowered.traces[-1] == "done"
    for run in (original, lowered):
        assert sum(fault.count for fault in run.faults) == source.count("# error")


def own_scripts(program):
    return {each.spelling: each for each in program.scripts if not is_library(each)}


def test_a_script_that_cannot_wait_stays_as_it_is():
    both = Both((CASES / "plain-scripts.hss").read_text(encoding="utf-8"), full=True)
    before, after = (own_scripts(each) for each in (both.original, both.lowered))
    for name in ("classify", "loops", "inner"):
        assert [*describe_script(after[name])] == [*describe_script(before[name])]
    assert (
        "# Says what kind of number it is.\n# main.hss:6\nscript, classify, n, scale = 2,"
        in both.text
    )
    assert "case (lucky) do (" in both.text


def test_scripts_keep_their_names_ids_and_kinds():
    both = Both("""
        define script(autonumber, late, 0, 7, fixed, 1, 5, autonumber, early, 0)
        define trigger(9, npc script)
        plotscript, main (subscript, nap (wait), nap, new script(wait))
        script, early (wait), script, fixed, n (wait(n)), script, late ()
        npc script, talk (wait), plotscript, last ()
    """)
    before, after = (own_scripts(each) for each in (both.original, both.lowered))
    del before["nap"]
    assert {name: (after[name].id, after[name].trigger) for name in before} == {
        name: (script.id, script.trigger) for name, script in before.items()
    }
    assert {each.trigger for name, each in after.items() if name not in before} <= {0, -1}


def test_generated_names_differ_within_what_an_index_keeps():
    names = [f"{'a very long name indeed ' * 2}{number}" for number in range(3)]
    both = Both(
        main(
            "", "\n".join(f"script, {name} (new script(wait), new script(wait))" for name in names)
        )
    )
    generated = [fold(name)[:36] for name in own_scripts(both.lowered) if name not in names]
    assert len(set(generated)) == len(generated)


def test_comments_point_back_to_the_source():
    text = Both(main("wait(2)\nnew script(\n  trace value(1)  # why\n)")).text
    assert "# main.hss:2  wait(2)\n" in text
    assert "# main.hss:4  trace value(1)  # why\n" in text


def test_the_output_uses_only_what_hspeak_3w_s_library_has():
    known = {
        line.split("\t")[column]
        for name, column in (("commands.tsv", 1), ("library-scripts.tsv", 0))
        for line in (DATA / name).read_text(encoding="utf-8").splitlines()
    }
    assert not run_time_part().program.diagnostics
    lowered = Both((CASES / "library-scripts.hss").read_text(encoding="utf-8"), full=True).lowered
    for program in (run_time_part().program, lowered):
        nodes = (node for each in own_scripts(program).values() for node in nodes_of(each.body))
        called = {node.target for node in nodes if isinstance(node, tree.Call)}
        used = [each for each in called if is_library(each) and not each.spelling.startswith("mt:")]
        assert {fold(each.spelling) for each in used} <= known
        assert max(each.id for each in used if not isinstance(each, ScriptSymbol)) <= 775


def test_names_that_hspeak_would_refuse_are_changed():
    both = Both("""
        global variable(1, get extra)
        define constant(3, up)
        script, find extra, hero x (return(hero x + up))
        script, pause script, a- (return((a-) -- 1))
        plotscript, main (get extra := find extra(2), wait, trace value(get extra, pause script(9)))
    """)
    assert both.agreed() == [(1, "get extra = 5, pause script(9) = 8")]
    scope = both.lowered.scope
    hidden = {name for name in scope.names if scope.outer.find(name)}
    assert hidden == {"pausescript"}


@pytest.mark.parametrize("count", [90, 100])
def test_as_many_variables_as_hspeak_allows(count):
    names = [f"v{number}" for number in range(count)]
    body = [f"variable({', '.join(names)})", *(f"{name} += {name[1:]}" for name in names)]
    body += ["wait", f"v0 := {' + '.join(names)}", f"trace value(v0 + nap + nap * {names[-1]})"]
    rest = f"script, nap (wait, return(1)), plotscript, never waits ({body[0]})"
    [(_, line)] = Both(main("\n".join(body), rest)).agreed()
    assert line.endswith(f" = {sum(range(count)) + count}")


def test_long_chains_need_no_recursion_limit():
    chain = "if (n == 0) then ()" + "".join(
        f"\nelseif (n == {n}) then (return({n}))" for n in range(1, 1100)
    )
    both = Both(
        main("wait, trace value(f(1099))", f"script, f, n ({chain}\nn := n{' + 1' * 1100})")
    )
    assert both.agreed() == [(1, "f(1099) = 1099")]


@pytest.mark.parametrize("id", [5, 20000])
def test_a_script_with_a_fixed_id_can_be_triggered(id):
    both = Both(f"define script({id}, fixed, 0), script, fixed (), script, other ()")
    assert [each.spelling for each in triggerable(both.original, both.data)] == ["fixed"]
    assert ("mt:enter:fixed" in both.text, "mt:enter:other" in both.text) == (True, False)


@pytest.mark.parametrize(
    "body",
    [
        "",
        "wait(2)",
        "wait for key(use key)",
        "show text box(1), wait for text box",
        "new script(trace value(current script), wait, trace value(3))",
        "teleport to map(0, 1, 1)",
        "exit thread",
    ],
)
def test_a_blocking_trigger_that_runs_at_once_plays_the_same(body):
    rest = (
        f"plotscript, ring, id (blocking script, trace value(id), {body}{',' * bool(body)} n += 1)"
    )
    rest += "\nglobal variable(1, n)"
    timers = "set timer(1, 1, 1, @ring), set timer(2, 1, 1, @ring), set timer(3, 2, 1, @ring)"
    watching = "while (true) do (wait, trace value(n, current script))"
    both = Both(main(f"blocking script, new script({watching}), {timers}", rest), "[boxes.1]")
    assert "mt:may visit" in both.text
    assert len(both.agreed(ticks=40, keys="9 press use\n19 press use")) > 40
