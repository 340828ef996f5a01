"""Where the time goes, by script, line and command."""
