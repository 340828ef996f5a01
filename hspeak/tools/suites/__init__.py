"""Finds and runs authors' tests, for `hspeak test` and for pytest."""
