"""The engine's own file formats."""
