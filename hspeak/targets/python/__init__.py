"""The Python back end: turns routines into code objects, and runs them as threads."""
