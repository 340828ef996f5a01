"""Finds the classic mistakes in scripts that compile. When in doubt, it says nothing."""
