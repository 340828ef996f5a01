"""From a target on the command line to scripts that are running."""
