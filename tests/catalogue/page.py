"""Tries the catalogue's examples. `python -m tests.catalogue.page` writes docs/errors.md."""

import re
import tempfile
from contextlib import chdir
from pathlib import Path

import hspeak
from hspeak.language.catalogue import entries_of, topics
from hspeak.language.compiler.program import Settings, compile_program
from hspeak.play.project import open_project
from hspeak.targets.hs.writer import for_engine
from hspeak.targets.lowering.lower import review, without_game
from hspeak.tools.checking.mistakes import Checker
from hspeak.tools.checking.starting import KnownGame
from hspeak.tools.deadlocks import EndlessWaits
from tests.support import run_compiled

PAGE = Path(__file__).parents[2] / "docs" / "errors.md"
NOTICE = "<!-- Written by `python -m tests.catalogue.page` from hspeak/language/catalogue.toml. -->"
#: The line of the page that shows what an example gives.
SAID = re.compile(r"^> .*$", re.MULTILINE)

_REPEAT = re.compile(r"^(.*)\n *# \.\.\. up to (\d+)$", re.MULTILINE)
# The real limit takes several seconds to reach.
_BUDGET = 123_456
_FOLDER = "hspeak-example"


def documented():
    """Each topic's name, with each of its codes and entries."""
    for name, topic in topics().items():
        if "title" in topic:
            yield from ((name, code, entry) for code, entry in entries_of(topic).items())


def shown(example):
    return example.get("lines") or example.get("file") or example["python"]


def attempt(topic, example, text):
    """All that hspeak finds wrong with `text`, which is the example or its fixed form."""
    if "python" in example:
        exec(text, names := {"hspeak": hspeak})
        return names["problems"]
    text = _REPEAT.sub(_repeated, text)
    if "lines" in example:
        text = f"plotscript, main, begin\nvariable(x, hp, i)\n{text}\nend"
    with tempfile.TemporaryDirectory(prefix=_FOLDER) as folder, chdir(folder):
        Path("game.hss").write_text(text, encoding="utf-8")
        Path("game.toml").write_text(example.get("game", ""), encoding="utf-8")
        project = open_project("game.hss", game=Path("game.toml") if "game" in example else None)
        return _problems(topic, example, project)


def _repeated(match):
    return "\n".join(match[1].replace("1", str(at + 1)) for at in range(int(match[2])))


def _problems(topic, example, project):
    settings = Settings(warns_of_unused="u" in example.get("flags", ""))
    program = compile_program(project.sources, project.library(), settings)
    if "flags" in example:
        program = for_engine(program)
    elif topic == "mistakes":
        game = KnownGame(project.data) if "game" in example else None
        return program.diagnostics + Checker(program, game).everything()
    elif topic == "lowering" and program.ok:
        program = review(program, project.data)
        program = program if "game" in example else without_game(program)
    elif topic == "running" and not program.diagnostics:
        limits = hspeak.Limits(budget=_BUDGET)
        game = run_compiled(project.data, program, ticks=5, faults=True, limits=limits).game
        EndlessWaits(program).report(game)
        return game.faults.all
    return program.diagnostics


def said(problem):
    """Its line on the page, with nothing in it that comes of how the example was tried."""
    hint = getattr(problem, "hint", None)
    message = problem.message.replace(f"{_BUDGET:,}", "N")
    message = re.sub(rf" in .*{_FOLDER}.*", " in FOLDER", message)
    line = f"> **{'error' if problem.is_error else 'warning'}:** {message}"
    return f"{line}<br>**hint:** {hint}" if hint else line


def section(code, entry, message):
    example = entry["example"]
    parts = [f"### `{code}`", _block("python" if "python" in example else "hss", shown(example))]
    if "game" in example:
        parts.append(_block("toml", f"# game.toml\n{example['game']}"))
    parts += [message, entry["about"]]
    if "\n" in (fixed := example.get("fixed", "")):
        parts[-1] += " Corrected:"
        parts.append(_block("hss", fixed))
    elif fixed:
        parts[-1] += f" Corrected: `{fixed}`"
    return "\n\n".join(parts)


def _block(language, text):
    return f"```{language}\n{text.replace(chr(1), '␁')}\n```"


def page(message_for):
    parts = [NOTICE, "# Errors and warnings", topics()["common"]["about"]]
    previous = None
    for name, code, entry in documented():
        if name != previous:
            parts += filter(None, [f"## {topics()[name]['title']}", topics()[name].get("about")])
        parts.append(section(code, entry, message_for(name, entry["example"])))
        previous = name
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    text = page(lambda topic, example: said(attempt(topic, example, shown(example))[-1]))
    PAGE.write_text(text, encoding="utf-8", newline="\n")
