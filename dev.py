"""Runs hspeak from a fresh clone, setting up an environment in .venv when one is needed.

python dev.py run testgames/split-up    any hspeak command
python dev.py test                      the tests; further arguments go to pytest
python dev.py lint                      ruff, mypy and import-linter
python dev.py vsix                      the VS Code extension, as dist/hspeak.vsix; needs Node.js
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
OLDEST_PYTHON = (3, 11)
#: The slow tests lie together, so a worker that has finished takes some from another.
SPREAD = ["-n", "auto", "--dist", "worksteal"]


def set_up(extra: str | None) -> None:
    """Install the project, unless that has been done since its dependencies last changed."""
    stamp = ENVIRONMENT / f"installed-{extra or 'hspeak'}"
    wanted = str(ROOT).encode() + (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Setting up {ENVIRONMENT} ...", file=sys.stderr)
    if not any(PROGRAMS.glob("pip*")) or not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, clear=True)
    install = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    project = f".[{extra}]" if extra else "."
    if subprocess.call([*install, "--editable", project], cwd=ROOT, stdout=sys.stderr):
        sys.exit("pip could not install what hspeak needs.")
    stamp.write_bytes(wanted)


def lint() -> int:
    set_up("lint")
    checks = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
    return max(subprocess.call([PROGRAMS / name, *rest], cwd=ROOT) for name, *rest in checks)


def vsix() -> int:
    if not (npm := shutil.which("npm")):
        sys.exit("Building the extension needs Node.js, and its npm.")
    folder, package = ROOT / "editors" / "vscode", ROOT / "dist" / "hspeak.vsix"
    package.parent.mkdir(exist_ok=True)
    shutil.copy(ROOT / "LICENSE", folder)
    install = [npm, "install", "--silent", "--no-package-lock"]
    build = [npm, "run", "--silent", "package", "--", "--out", package]
    return subprocess.call(install, cwd=folder) or subprocess.call(build, cwd=folder)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("hspeak needs Python 3.11 or later.")
    if not arguments:
        sys.exit(__doc__)
    if arguments == ["lint"]:
        return lint()
    if arguments == ["vsix"]:
        return vsix()
    if arguments[0] == "test":
        set_up("test")
        return subprocess.call([PYTHON, "-m", "pytest", *SPREAD, *arguments[1:]], cwd=ROOT)
    set_up("play" if arguments[0] == "play" or "--window" in arguments else None)
    return subprocess.call([PYTHON, "-m", "hspeak", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
