"""The headless world. Its state is plain data under `state.World`; functions act on the game."""
