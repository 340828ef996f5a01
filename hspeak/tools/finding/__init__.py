"""`hspeak find`: who reads, sets or starts a thing, in the scripts and in the game."""
