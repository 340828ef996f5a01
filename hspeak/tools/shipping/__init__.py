"""Gets scripts ready for the real engine: checked, lowered, or compiled to a `.hs`."""
