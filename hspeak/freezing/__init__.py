"""Tells PyInstaller what a game needs of hspeak. It finds this by an entry point."""

from pathlib import Path


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent)]
