"""Moves a game from legacy mode to multitasking: rewriting it, advising, and comparing runs."""
