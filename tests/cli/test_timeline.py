"""`hspeak timeline` and `hspeak run --trace`. tests/timeline/ tries the page in a browser."""

import gzip
import json
import re
from base64 import b64decode
from pathlib import Path

import pytest

SOURCE = """plotscript, main, begin
  new script(guard)
  trace($0="</script><img src=x>")
end
script, guard, begin
  wait(2)
  rest
end
script, rest, begin
  wait(1)
end
"""


def lines_of(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def test_the_page_stands_alone_and_holds_no_markup_of_the_scripts(hspeak):
    assert hspeak("timeline", "a&b.hss", **{"a&b_hss": SOURCE}).status == 0
    page = Path("timeline.html").read_text(encoding="utf-8")
    assert "<h1>a&amp;b.hss</h1>" in page
    assert page.count("</script>") == 2
    assert not re.search(r"\b(src|href)=|https?:|url\(", page)


SECRETS = """# SECRET title
global variable(1, SECRET global)
script, first (wait(1001)) # SECRET
plotscript, main, begin
  subscript, unused, begin
    wait(1002) # SECRET
  end
  new paused script(later)
  if (true) then, begin
    nap(2 + 3) # shown
  end
end
# SECRET remark
script, later (wait(1003))  script, nap, n (wait(n))  script, last (wait(1004))
"""


def test_the_page_holds_only_scripts_that_ran_and_no_full_path(hspeak):
    deadlock = (
        "include, all.hss\nscript, stuck (new script(wait for script(1)), main, wait for script(2))"
    )
    files = {"all_hss": SECRETS, "top_hss": deadlock}
    hspeak("timeline", Path("top.hss").absolute(), "--start", "stuck", **files)
    page = Path("timeline.html").read_text(encoding="utf-8")
    packed = re.search(r'octet-stream">(.*?)<', page)[1]
    text = gzip.decompress(b64decode(packed)).decode()
    assert "(top.hss:2)" in text
    assert not re.search(
        rf"SECRET|wait\(100|{re.escape(Path.cwd().name)}", page.replace(packed, text)
    )
    lines, whole = dict(json.loads(text)["sources"])["all.hss"].split("\n"), SECRETS.split("\n")
    assert (lines[3], lines[7:12]) == (whole[3], whole[7:12])
    assert lines[13].strip() == "script, nap, n (wait(n))"


def test_a_game_that_never_rests_stops_at_the_usual_limit(hspeak):
    source = "plotscript, main, begin, while (true) do (wait(99)), end"
    assert "after 10000 ticks" in hspeak("timeline", "main.hss", main_hss=source).err


def test_tracing_changes_nothing_that_a_run_prints(hspeak):
    plain = hspeak("run", "main.hss", main_hss=SOURCE)
    assert hspeak("run", "main.hss", "--trace", "run.jsonl") == plain
    wait = {"tick": 2, "kind": "wait", "handle": 2, "script": "guard", "text": "waiting 1 tick"}
    assert wait | {"file": "main.hss", "line": 10} in lines_of("run.jsonl")


def test_a_trace_can_keep_to_named_scripts(hspeak):
    named = ["--trace-script", "Guard", "--trace-script", "rest"]
    err = hspeak("run", "main.hss", "--trace", "run.jsonl", *named, main_hss=SOURCE).err
    assert {line["script"] for line in lines_of("run.jsonl")} == {"guard"}
    assert "leaves out `rest`" in err
    assert "leaves out `guard`" not in err


def test_a_chrome_trace_names_its_tracks_and_shows_a_tick_as_a_millisecond(hspeak):
    hspeak("run", "main.hss", "--trace", "run.json", main_hss=SOURCE)
    events = json.loads(Path("run.json").read_text())["traceEvents"]
    tracks = {each["args"]["name"]: each["tid"] for each in events if each["name"] == "thread_name"}
    wait = next(each for each in events if each["name"] == "waiting 2 ticks")
    assert (wait["tid"], wait["ts"] + wait["dur"]) == (tracks["guard #2"], 2000)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("timeline -o main.hss", 2, "must end in .html"),
        ("timeline -o nowhere/run.html", 1, "cannot write"),
        ("timeline --both --legacy", 2, "--both cannot be used"),
        ("timeline --ticks 0", 2, "at least 1"),
        ("run --trace main.hss", 2, "end the name in .jsonl"),
        ("run --trace nowhere/run.json", 1, "cannot write"),
        ("run --trace-script main", 2, "needs --trace"),
        ("run --trace run.json --trace-script gaurd", 2, "did you mean `guard`?"),
    ],
)
def test_a_wrong_call_is_explained_and_writes_nothing(hspeak, arguments, status, message):
    outcome = hspeak(*arguments.split(), "main.hss", main_hss=SOURCE)
    assert (outcome.status, message in outcome.err) == (status, True)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"main.hss": SOURCE}
