"""A game as its author made it. Nothing here changes while it is played."""
