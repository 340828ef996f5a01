"""How the engine starts scripts and serves their requests, in both modes."""
