"""Compiled scripts as the real engine keeps them: `.hs` files, written and read."""
