"""Text, lists and records for the real engine: a pass that leaves a tree of numbers only."""
