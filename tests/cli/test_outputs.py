"""What the commands write: over no one's work, and with a clear error if they cannot."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FILES = {
    "game_toml": "",
    "main_hss": 'plotscript, main, n (for (n, 1, 3000) do (trace($0="hello")))',
    "test_a_hss": "script, test it (noop)",
}
OUTPUTS = [
    ("run . --quiet --trace out.json", "out.json"),
    ("run . --quiet --trace out.jsonl", "out.jsonl"),
    ("timeline . -o out.html", "out.html"),
    ("test --junit out.xml", "out.xml"),
    ("test --update out.legacy.expected", "out.legacy.expected"),
]


@pytest.mark.parametrize(("call", "output"), OUTPUTS)
def test_a_file_that_a_person_wrote_is_kept(hspeak, call, output):
    Path(output).write_text("mine")
    assert hspeak(*call.split(), **FILES).status == 0
    assert hspeak(*call.split(), main_hss="plotscript, main (wait)").status == 0
    assert {path.name: path.read_text() for path in Path().glob("*.bak*")} == {
        f"{output}.bak": "mine"
    }


@pytest.mark.parametrize(("call", "output"), OUTPUTS)
@pytest.mark.parametrize("option", ["--input", "--include"])
def test_an_input_is_never_replaced(hspeak, call, output, option):
    Path(output).write_text("# mine")
    status, out, err = hspeak(*call.split(), option, output, **FILES)
    assert (status, "is an input" in out + err, Path(output).read_text()) == (1, True, "# mine")


def process(call, **streams):
    command, environment = (
        [sys.executable, "-m", "hspeak", *call.split()],
        {"PYTHONPATH": str(ROOT)},
    )
    environment |= streams.pop("environment", {})
    return subprocess.run(command, env=os.environ | environment, stderr=subprocess.PIPE, **streams)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
@pytest.mark.parametrize(
    "call", ["run .", "check . --json", "test", "debug .", "compare .", "--help", "-y main.hss"]
)
def test_a_full_disk_is_blamed_on_no_script(hspeak, call):
    hspeak("--version", **FILES)
    with Path("/dev/full").open("w") as full:
        done = process(call, stdout=full, input=b"continue")
    errors = [line for line in done.stderr.decode().splitlines() if "rror" in line]
    assert (done.returncode, errors) == (
        1,
        ["error: cannot write to standard output: No space left on device"],
    )


def test_nor_is_a_closed_pipe_and_the_trace_is_still_written(hspeak):
    hspeak("--version", **FILES)
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        done = process("run . --quiet --trace out.jsonl", stdout=pipe)
    [line] = done.stderr.decode().splitlines()
    assert (done.returncode, line.rpartition(":")[0]) == (
        1,
        "error: cannot write to standard output",
    )
    assert '"traced": "hello"' in Path("out.jsonl").read_text()


def test_piped_input_is_utf_8_whatever_the_system_s_code_page(hspeak):
    hspeak("--version", main_hss="global variable(1, café)\nplotscript, main ()")
    typed, environment = "print café + 7".encode(), {"PYTHONIOENCODING": "cp1252"}
    done = process("debug main.hss", input=typed, stdout=subprocess.PIPE, environment=environment)
    assert done.stdout.decode().splitlines()[-1] == "7"
