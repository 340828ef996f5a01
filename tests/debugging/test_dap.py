"""`hspeak dap`, over real pipes.

Two further checks need downloads, so they run only when asked for. With DAP_SCHEMA naming the
protocol's debugAdapterProtocol.json, and jsonschema installed, every message is held to it. With
@vscode/debugadapter-testsupport on NODE_PATH, that client drives the adapter too.
"""

import os
import subprocess
from pathlib import Path

import pytest

from hspeak.tools.debugging.dap.inspection import THE_GAME
from tests.debugging.editor import ADAPTER, ROOT, SOURCE, Editor


@pytest.fixture
def editor(tmp_path):
    editor = Editor(tmp_path)
    with editor.adapter:
        yield editor
        editor.ask("disconnect")
        assert (editor.adapter.wait(), editor.adapter.stderr.read()) == (0, b"")


def test_breakpoints_stacks_variables_and_evaluation(editor):
    editor.launch()
    good, moved, bad = editor.break_at(
        {"line": 12, "condition": "item == 2"}, {"line": 8}, {"line": 4, "condition": "nonsense"}
    )
    assert (moved["line"], bad["verified"], "nonsense" in bad["message"]) == (9, False, True)
    assert editor.go("configurationDone") == ("breakpoint", 12)
    assert editor.stopped["hitBreakpointIds"] == [good["id"]]
    stack = [(each["name"], each["line"], each["source"]["path"]) for each in editor.frames]
    assert stack == [("price", 12, str(editor.path)), ("main", 6, str(editor.path))]
    assert [each["name"] for each in editor.ask("threads")["threads"]] == [
        "patrol #2: waiting 18 more ticks",
        "main #1: running",
        "the game, in tick 2",
    ]
    assert editor.variables("Variables", depth=1) == {"Lamp": "2"}
    assert editor.variables("Globals") == {"Party Gold": "2"}
    assert editor.evaluate("price(item) + Party Gold") == "6"
    assert editor.evaluate("item", "hover") == "2"
    assert "only variables" in editor.refusal("evaluate", expression="game over", context="hover")
    editor.evaluate('$4="caf\xe9"')
    assert editor.variables("Strings") == {"$4": '"caf\xe9"'}

    changes = [("Variables", "item", "5 * 10"), ("Globals", "Party Gold", "1000")]
    for scope, name, value in changes:
        editor.ask("setVariable", variablesReference=editor.scope(scope), name=name, value=value)
    editor.break_at()
    editor.ask("continue", threadId=1)
    assert editor.finish() == 0
    assert "traces: Party Gold = 1106\n" in editor.output


def test_stepping_forwards_and_back(editor):
    editor.launch(stopOnEntry=True)
    assert editor.go("configurationDone") == ("entry", 4)
    steps = ["next", "next", "stepIn", "stepOut", "next"]
    assert [editor.go(each, threadId=1)[1] for each in steps] == [5, 6, 12, 7, 5]
    assert [editor.go("stepBack", threadId=1)[1] for _ in range(3)] == [7, 12, 6]
    assert editor.variables("Globals") == {"Party Gold": "0"}
    assert editor.go("reverseContinue", threadId=1) == ("step", 4)
    assert "no line has run" in editor.refusal("stepBack", threadId=1)
    editor.ask("setFunctionBreakpoints", breakpoints=[{"name": "patrol"}])
    assert editor.go("continue", threadId=THE_GAME) == ("breakpoint", 15)


def test_stepping_back_undoes_only_the_changes_that_came_later(editor):
    editor.launch(stopOnEntry=True)
    editor.go("configurationDone")
    for gold in (100, 200):
        editor.evaluate(f"Party Gold := {gold}")
        editor.go("next", threadId=1)
    assert editor.go("stepBack", threadId=1) == ("step", 5)
    assert editor.evaluate("Party Gold") == "100"


def test_a_string_can_be_set_to_what_is_shown_and_a_filter_is_obeyed(editor):
    editor.launch('plotscript, main, begin\n$1="a \\"b\\" \\\\ #\\n"\n$2="x"\nwait\nend')
    editor.break_at({"line": 4})
    editor.go("configurationDone")
    strings, shown = editor.scope("Strings"), editor.variables("Strings")["$1"]
    assert editor.ask("setVariable", variablesReference=strings, name="$2", value=shown)
    assert (editor.evaluate("string equal(1, 2)"), editor.evaluate("string length(2)")) == (
        "1",
        "10",
    )
    counts = [
        len(editor.ask("variables", variablesReference=strings, **asked)["variables"])
        for asked in ({"filter": "indexed"}, {"filter": "named"}, {"start": 1, "count": 5})
    ]
    assert counts == [0, 2, 1]


def test_the_tags_npcs_party_and_slices_are_shown(editor):
    world = '[tags]\n2 = "met"\n[maps.0.npcs.1]\nname = "Tom"\nat = [2, 3]\n[items.4]\nname = "Key"'
    editor.path.with_name("game.toml").write_text(world)
    body = "set tag(9, on), get item(4, 2), set slice extra(create rect(5, 6), 1, 77)\nwait"
    editor.launch(f"plotscript, main, begin\n{body}\nend", game="game.toml")
    editor.break_at({"line": 3})
    editor.go("configurationDone")

    def unfolded(reference):
        for row in editor.ask("variables", variablesReference=reference)["variables"]:
            yield row["value"]
            yield from unfolded(row["variablesReference"]) if row["variablesReference"] else ()

    assert editor.variables("Tags") == {"2 met": "off", "9": "on"}
    tags = editor.scope("Tags")
    assert (
        editor.ask("setVariable", variablesReference=tags, name="2 met", value="on")["value"]
        == "on"
    )
    assert editor.evaluate("check tag(tag:met)") == "1"
    assert editor.variables("NPCs") == {"NPC 1 Tom (reference -1)": "at 2,3, facing down"}
    assert '2 of item 4 "Key"' in unfolded(editor.scope("Party"))
    assert {"rect at 0,0, 5 by 6", "0, 77, 0"} <= set(unfolded(editor.scope("Slices")))


def test_a_running_game_takes_breakpoints_and_can_be_paused(editor):
    editor.launch("plotscript, main, begin\nwhile (true) do, begin\nwait\nend\nend")
    editor.ask("configurationDone")
    editor.break_at({"line": 3})
    assert editor.stop() == ("breakpoint", 3)
    editor.break_at()
    editor.ask("continue", threadId=1)
    assert editor.go("pause", threadId=1)[0] == "pause"
    editor.ask("continue", threadId=1)


def test_an_error_stops_and_a_stuck_game_takes_commands(editor):
    source = "plotscript, main, begin\n1 / hero x\ntrace value(wait for key)\nwait for key\nend"
    editor.launch(source, args=["--manual"])
    assert editor.go("configurationDone") == ("exception", 2)
    assert "division by zero" in editor.stopped["text"]
    assert editor.go("continue", threadId=1) == ("pause", 3)
    editor.evaluate("/press a")
    editor.evaluate("/continue")
    editor.event("continued")
    assert editor.stop() == ("pause", 4)
    assert "wait for key = 30" in editor.output
    editor.ask("terminateThreads", threadIds=[1])
    editor.ask("threads")
    assert editor.threads == {THE_GAME}
    editor.ask("continue", threadId=1)
    assert editor.finish() == 1


def test_errors_can_be_let_pass(editor):
    editor.launch("plotscript, main, (trace value(1 / hero x))")
    editor.ask("setExceptionBreakpoints", filters=[])
    editor.ask("configurationDone")
    assert (editor.finish(), "division by zero" in editor.output) == (1, True)


def test_a_source_inside_a_compiled_file_is_sent_on_request(editor, hspeak):
    source = "plotscript, main, begin\nwait\nend\n"
    hspeak("-ky", "old.hss", "old.hs", old_hss=source)
    Path("old.hss").unlink()
    editor.launch(program="old.hs", stopOnEntry=True, client={"linesStartAt1": False})
    assert editor.go("configurationDone") == ("entry", 1)
    number = editor.frames[0]["source"]["sourceReference"]
    assert editor.ask("source", sourceReference=number)["content"] == source


def test_bad_requests_are_refused_and_the_conversation_goes_on(editor):
    editor.path.write_text("plotscript, main, (wiat)")
    assert "`program` is missing" in editor.refusal("launch")
    assert "no file called" in editor.refusal("launch", program="nothing.hss")
    assert "--fast" in editor.refusal("launch", program="a.hss", args=["--fast"])
    assert "have errors" in editor.refusal("launch", program=str(editor.path))
    assert "did you mean `wait`?" in editor.output
    editor.launch(stopOnEntry=True)
    other = editor.ask("setBreakpoints", source={"path": "x.hss"}, breakpoints=[{"line": 1}])
    assert not other["breakpoints"][0]["verified"]
    editor.go("configurationDone")
    assert "not supported" in editor.refusal("disassemble")
    assert "must be a whole number" in editor.refusal("stackTrace", threadId="one")
    assert "not running" in editor.refusal("stackTrace", threadId=9)
    assert "no longer there" in editor.refusal("variables", variablesReference=999)
    assert "nothing is called" in editor.refusal("evaluate", expression="gold")


@pytest.mark.parametrize("sent", [b"hello\n", b"Content-Length: 3\r\n\r\n[1]", b"A: b\r\n\r\n{}"])
def test_anything_but_the_protocol_gets_a_message(sent):
    done = subprocess.run(ADAPTER, cwd=ROOT, input=sent, capture_output=True)
    assert (done.returncode, done.stdout) == (1, b"")
    assert done.stderr.startswith(b"error: that is not the Debug Adapter Protocol")


@pytest.mark.skipif("NODE_PATH" not in os.environ, reason="needs @vscode/debugadapter-testsupport")
def test_the_client_from_vs_code_s_makers_can_drive_it(tmp_path):
    (program := tmp_path / "main.hss").write_text(SOURCE)
    client = Path(__file__).with_name("outside_client.js")
    subprocess.run(["node", client, program, *ADAPTER], check=True, cwd=ROOT)


def test_each_branch_is_a_thread_under_its_script(editor):
    editor.launch("plotscript, main, x (together(wait(5), do(\nwait,\nx := 4,\nwait)))")
    editor.break_at({"line": 3})
    assert editor.go("configurationDone") == ("breakpoint", 3)
    threads = editor.ask("threads")["threads"]
    assert [each["name"].split()[1] for each in threads[:3]] == ["#1:", "#1.1", "#1.2"]
    branch = threads[2]["id"]
    assert editor.stopped["threadId"] == branch
    assert [each["line"] for each in editor.frames] == [3, 1]
    assert editor.go("next", threadId=branch) == ("step", 4)
    assert editor.variables("Variables") == editor.variables("Variables", depth=1) == {"x": "4"}
    editor.ask("terminateThreads", threadIds=[branch, 1])
    editor.ask("threads")
    assert editor.threads == {THE_GAME}
