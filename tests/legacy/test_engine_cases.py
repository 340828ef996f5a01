"""Scripts whose output was recorded from the real engine. See cases/README.md."""

from pathlib import Path

import pytest

from hspeak.cli.main import main

CASES = sorted(Path(__file__).with_name("cases").glob("*.hss"))


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.stem)
def test_output_is_the_engines(case, capsys):
    keys = case.with_suffix(".input")
    options = ["--input", str(keys)] if keys.exists() else []
    main(["run", "--legacy", "--quiet", "--ticks", "1000", *options, str(case)])
    assert capsys.readouterr().out == case.with_suffix(".expected").read_text(encoding="utf-8")
