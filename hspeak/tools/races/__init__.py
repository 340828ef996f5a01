"""Searches a game for bugs that depend on timing or order."""
