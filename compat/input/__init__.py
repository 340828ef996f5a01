"""The keyboard and mouse, and who works them."""
