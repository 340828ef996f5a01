"""The engine's commands, a module for each family. `table` gathers them."""
