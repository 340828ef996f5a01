"""Reads `game.toml`, the world of a game that has no `.rpg`."""
