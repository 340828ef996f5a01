"""The first two steps of a conversion: `blocking script` everywhere, and then the bit."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from compat.base.text import FileError, read_text
from compat.commands.threads import BLOCKING_SCRIPT, EXIT_ALL_SCRIPTS
from hspeak.language.compiler.bodies import BodyBuilder
from hspeak.language.compiler.program import MODE_CONSTANT, Program, Sources
from hspeak.language.compiler.symbols import Command, Constant, ScriptSymbol
from hspeak.language.scripts import (
    authors_nodes,
    command_of,
    is_authors,
    is_blocking,
    place_of,
    triggerable,
)
from hspeak.language.syntax.files import Files
from hspeak.language.syntax.source import Source, Span
from hspeak.language.syntax.surface import first_token
from hspeak.language.syntax.tokens import Kind, Token
from hspeak.play.project import Project
from hspeak.tools.migration.edited_file import EditedFile

_STATEMENT, _EXIT_ALL = "blocking script", "exit all scripts"
#: It ends all scripts only in legacy mode.
_EXIT_THREAD = BLOCKING_SCRIPT + 1
_MODE_LINE = f"define constant(true, {MODE_CONSTANT})"
_INDENT = re.compile(r"[ \t]*")
_TITLE = re.compile(r"(?:[ \t]*#.*\n)+[ \t]*\n(?=.*\S)|")
_BIT_OFF = re.compile(r"""[^#]*\b(?:multitasking|111)["']?\s*=\s*(?=false)""", re.IGNORECASE)
_TOML_STRING = re.compile(
    r"""#.*|"{3}(?:\\[^\0]|[^\\])*?"{3}|'{3}[^\0]*?'{3}|"(?:\\.|[^"\\])*"|'[^']*'"""
)


@dataclass(slots=True)
class Rewrite:
    #: The main source comes last, so that a write that is cut short can be run again.
    files: list[EditedFile]
    #: The scripts that gain the line.
    scripts: list[ScriptSymbol]
    #: The program as it will be.
    program: Program


def rewrite(project: Project, program: Program) -> Rewrite:
    """A source that sets the mode already is left alone: its free scripts are meant to be."""
    if program.wants_multitasking():
        return Rewrite([], [], program)
    _check_names(program)
    main = project.sources.texts[-1]
    scripts = _lacking(project, program)
    files = {main.name: EditedFile(main.name)}
    title = _TITLE.match(main.text)
    title_lines = title[0].count("\n") if title else 0
    for line in (_MODE_LINE, ""):
        files[main.name].add_line(title_lines, line)
    for source, its_scripts in groupby(scripts, lambda script: place_of(script).source):
        if source.name not in files:
            files[source.name] = EditedFile(source.name)
        _mark(its_scripts, source, files[source.name])
    exits = _calls(program, _EXIT_THREAD)
    for span in exits:
        name, before = span.source.name, span.line_text[: span.column - 1]
        files[name] = file = files.get(name) or EditedFile(name)
        file.insert(span.line, before, _EXIT_ALL, replacing=span.spelling)
    result = _checked(project, files)
    if len(_calls(result, EXIT_ALL_SCRIPTS)) < len(exits) + len(_calls(program, EXIT_ALL_SCRIPTS)):
        raise FileError(f"{exits[0]}: `{_EXIT_ALL}` is a command now: rename what has that name")
    return Rewrite([*files.values()][::-1], scripts, result)


def set_bit_in_toml(path: Path) -> list[EditedFile]:
    """The bit is on in a game.toml unless a line turns it off."""
    text = _TOML_STRING.sub(_without_text, read_text(path))
    for number, line in enumerate(text.split("\n"), 1):
        if match := _BIT_OFF.match(line):
            file = EditedFile(str(path))
            file.insert(number, match[0].rstrip("\xa0"), "true", replacing="false")
            return [file]
    return []


def _without_text(string: re.Match[str]) -> str:
    """A quoted key is kept. Text keeps its length, but can no longer pass for a setting."""
    return string[0].replace("=", " ")


def _check_names(program: Program) -> None:
    if taken := program.scope.find(MODE_CONSTANT):
        fix = "remove that definition" if isinstance(taken, Constant) else "rename it"
        raise FileError(f"{taken.span}: `{taken.spelling}` is needed to set the mode: {fix} first")
    statement = program.scope.find("blockingscript")
    if statement and not (isinstance(statement, Command) and statement.id == BLOCKING_SCRIPT):
        raise FileError(f"{statement.span}: `{_STATEMENT}` is a command now: rename this first")


def _calls(program: Program, id: int) -> list[Span]:
    nodes = authors_nodes(program)
    return [node.span for node in nodes if (it := command_of(node)) and it.id == id]


def _lacking(project: Project, program: Program) -> list[ScriptSymbol]:
    scripts = filter(is_authors, triggerable(program, project.data))
    return [script for script in scripts if not is_blocking(script)]


def _mark(scripts: Iterable[ScriptSymbol], source: Source, file: EditedFile) -> None:
    for script in scripts:
        assert isinstance(script.builder, BodyBuilder)
        opener, *inside = script.builder.surface().body
        if isinstance(opener, Token) and opener.source is source:
            _insert(place_of(script), opener, first_token(inside), file)


def _insert(heading: Span, opener: Token, first: Token, file: EditedFile) -> None:
    # A bracket that followed would be taken for the command's own.
    statement = _STATEMENT + "()" * (first.kind is Kind.OPEN)
    is_included = first.source is not opener.source
    if is_included or first.line > opener.line:
        is_empty = is_included or first.kind is Kind.CLOSE
        indent = _indent(heading) + "  " if is_empty else _indent(first)
        file.add_line(opener.line, indent + statement)
        return
    line, end = opener.line_text, opener.column - 1 + len(opener.spelling)
    lead = "" if opener.spelling == "(" else ", "
    trail = "" if line[end:].lstrip().startswith((",", ")")) else ", "
    file.insert(opener.line, line[:end], lead + statement + trail)


def _indent(span: Span) -> str:
    blanks = _INDENT.match(span.line_text)
    return blanks[0] if blanks else ""


class _AsEdited:
    def __init__(self, files: Files, edited: dict[str, EditedFile]) -> None:
        self.find, self.identity = files.find, files.identity
        self._files, self._edited = files, edited

    def read(self, location: str) -> str:
        edited = self._edited.get(location)
        return edited.text if edited else self._files.read(location)


def _checked(project: Project, edited: dict[str, EditedFile]) -> Program:
    """Compile the result before anything is written."""
    texts = [
        Source(each.name, edited[each.name].text) if each.name in edited else each
        for each in project.sources.texts
    ]
    sources = Sources(texts, _AsEdited(project.sources.files, edited))
    program = replace(project, scripts=sources).compile()
    errors = [diagnostic.span for diagnostic in program.diagnostics if diagnostic.is_error]
    for place in errors or map(place_of, _lacking(project, program)):
        raise FileError(
            f"{place.source.name}: cannot find where `{_STATEMENT}` goes, near "
            f"`{place.line_text.strip()[:60]}`: add it there by hand, and run this again"
        )
    return program
