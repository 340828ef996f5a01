"""Our tests, as pytest's collectors and items."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from compat.base.text import printable
from hspeak.cli.test import options_from
from hspeak.play.setup import OptionError
from hspeak.tools.suites.cases import AuthorsTest
from hspeak.tools.suites.running import cases_in


class HspeakFile(pytest.File):
    def __init__(self, *, file: Path, **node: Any) -> None:
        super().__init__(**node)
        self._file = file

    def collect(self) -> Iterator[pytest.Item]:
        config = self.config
        words = config.getini("hspeak_options") + ["--update"] * config.getoption("hspeak_update")
        words += [f"--host={host}"] if (host := config.getini("hspeak_host")) else []
        try:
            options = options_from(words, config.rootpath)
        except OptionError as error:
            raise self.CollectError(f"hspeak_options: {error}") from None
        for case in cases_in(self._file, options):
            yield HspeakItem.from_parent(self, name=printable(case.name), case=case)


class HspeakItem(pytest.Item):
    def __init__(self, *, case: AuthorsTest, **node: Any) -> None:
        super().__init__(**node)
        self.hspeak_case = case
        # Other plugins take it for granted that every item has these.
        self.funcargs: dict[str, object] = {}

    def runtest(self) -> None:
        result = self.hspeak_case.run()
        self.add_report_section("call", "traces", "\n".join(map(printable, result.output)))
        if result.failure:
            pytest.fail("\n".join(map(printable, result.failure)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.hspeak_case.home, self.hspeak_case.line - 1, self.name
