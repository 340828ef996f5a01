"""A window in which to see a game and play it by hand."""
