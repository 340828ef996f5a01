"""Saving a machine as JSON, and restoring it."""
