"""The second back end: rewrites a multitasking program as plain HamsterSpeak."""
