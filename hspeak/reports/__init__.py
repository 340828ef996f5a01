"""How diagnostics, accounts and progress are worded and shown."""
