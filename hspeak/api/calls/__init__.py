"""The calls that scripts wait in: written down, and found again in the code of the day."""
