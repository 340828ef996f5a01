"""What every layer needs: the engine's arithmetic, its errors, and text."""
