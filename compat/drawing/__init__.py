"""Draws the world as the engine would. It only reads the world, and is loaded only when needed."""
