"""A player who takes steps such as `talk to Keeper`, and does each by pressing keys."""
