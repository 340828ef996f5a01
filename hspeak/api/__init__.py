"""`Machine`, `Game` and what goes with them. Import them from `hspeak`."""
