"""HamsterSpeak itself: its syntax, its names, the standard library and the diagnostics."""
