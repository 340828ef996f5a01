"""The slice commands."""
