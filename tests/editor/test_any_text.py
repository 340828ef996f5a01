"""Whatever has been typed so far, every question gets an answer that fits the text."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types

from compat.base.text import read_text
from hspeak.tools.editor import annotations, navigation, problems, structure
from hspeak.tools.editor.colours import colours
from hspeak.tools.editor.completion import completions
from hspeak.tools.editor.cursor import cursor_at
from hspeak.tools.editor.documents import Documents
from hspeak.tools.editor.hover import hover, signature
from hspeak.tools.editor.indenting import indented
from hspeak.tools.editor.workspace import Workspace
from tests.compiler.test_any_text import SAMPLES, soup
from tests.editor.support import ROOT

GAMES = sorted((ROOT / "testgames").glob("*/main.hss"))


class Typist:
    """It asks without a server, which is ten times as quick."""

    def __init__(self, path):
        self.uri, self.documents = path.as_uri(), Documents()
        self.projects = Workspace(lambda: self.documents)

    def ask_everything(self, text, offset):
        earlier = self.documents.by_uri.get(self.uri)
        self.documents = self.documents.opened(self.uri, 1, text)
        document = self.documents.by_uri[self.uri]
        place = text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset) - 1
        answers = self.at_cursor(document, place) if earlier else []
        self.projects.update(self.documents)
        project = self.projects.project_of(document)
        project.review()
        meanings, analysis = project.meanings, project.analysis
        source, lines = analysis.source_of(document.identity), range(len(document.lines))
        found = self.projects.diagnostics()[self.uri]
        fixes = problems.quick_fixes(analysis, found, source, lines)
        answers += [
            self.at_cursor(document, place),
            [problems.shown(self.documents, each) for each in found],
            [each.edit.changes[self.uri] for each in fixes],
            hover(meanings, source, offset),
            navigation.highlights(analysis, source, offset),
            list(annotations.hints(meanings, source, 0, len(text))),
            list(annotations.lenses(meanings, source)),
            structure.outline(analysis, source),
        ]
        check_ranges(answers, document.lines)
        navigation.definitions(analysis, source, offset)
        folds = structure.folds(analysis, source, None)
        assert all(each.start_line < each.end_line < len(lines) for each in folds)
        check_colours(colours(analysis, source, 0, len(text)).data, document.lines)
        for edit in indented(analysis, source, lines, types.FormattingOptions(2, True)):
            assert not document.lines[edit.range.end.line][: edit.range.end.character].strip()

    def at_cursor(self, document, place):
        meanings = self.projects.latest(document)
        cursor = meanings and cursor_at(meanings.analysis, document, *place)
        if not cursor:
            return []
        return [completions(meanings, cursor, True).items[:1], signature(meanings, cursor)]


def check_ranges(answer, lines):
    if isinstance(answer, list):
        for each in answer:
            check_ranges(each, lines)
    elif isinstance(answer, types.Range):
        assert answer.start <= answer.end
        for end in answer.start, answer.end:
            assert end.character <= len(lines[end.line].encode("utf-16-le")) // 2
    elif answer is not None:
        for part in "range", "children", "text_edit":
            check_ranges(getattr(answer, part, None), lines)
        if isinstance(answer, types.DocumentSymbol):
            whole, name = answer.range, answer.selection_range
            assert answer.name.strip() and whole.start <= name.start <= name.end <= whole.end


def check_colours(data, lines):
    line = start = end = 0
    for down, along, width in zip(data[::5], data[1::5], data[2::5], strict=True):
        line, start = line + down, along + (0 if down else start)
        assert down or start >= end, "two colours overlap"
        end = start + width
        assert start < end <= len(lines[line].encode("utf-16-le")) // 2


@pytest.fixture(scope="module")
def typist(tmp_path_factory):
    return Typist(tmp_path_factory.mktemp("typing") / "games" / "new" / "main.hss")


@pytest.mark.parametrize("path", GAMES[::3], ids=lambda path: path.parent.name)
def test_prefixes_of_a_game(path: Path):
    typist, text = Typist(path), read_text(path)
    for end in range(0, len(text), len(text) // 25):
        typist.ask_everything(text[:end], end)


@settings(max_examples=settings().max_examples // 2)
@given(st.sampled_from(SAMPLES), st.integers(0, 2000), st.integers(0, 20), soup)
def test_any_edit(typist, text, start, length, insertion):
    before = text[:start] + insertion
    typist.ask_everything(before + text[start + length :], len(before))
