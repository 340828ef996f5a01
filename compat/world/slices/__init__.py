"""The slice tree."""
