"""Each rule of docs/ordering.md has a test that is named after it, such as `test_2_4_...`."""

import re
from pathlib import Path

HERE = Path(__file__).parent
PAGE = (HERE.parents[1] / "docs" / "ordering.md").read_text(encoding="utf-8")
TESTS = "".join(path.read_text(encoding="utf-8") for path in HERE.glob("test_*.py"))


def test_the_rules_and_the_tests_have_the_same_numbers():
    rules = set()
    for section, text in re.findall(r"^## (\d+)\.(.*?)(?=^## |\Z)", PAGE, re.M | re.S):
        numbers = re.findall(r"^(\d+)\. ", text, re.M)
        rules |= {f"{section}_{number}" for number in numbers} or {section}
    assert set(re.findall(r"^def test_(\d+(?:_\d+)?)_", TESTS, re.M)) == rules


def test_every_command_in_the_table_is_used():
    cells = re.findall(r"^\| (`.*?) \|", PAGE, re.M)
    names = re.findall(r"`([a-z ]+)[`(]", " ".join(cells))
    assert len(names) > 15
    assert [name for name in names if name not in TESTS] == []
