"""A search that plays the game, for `races` and `compare`, and the input files that it leaves."""
