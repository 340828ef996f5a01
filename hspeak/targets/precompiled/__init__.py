"""A Python game's scripts as typed trees, to be shipped without their source."""
