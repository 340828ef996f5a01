"""The debugger, and its two faces: a terminal, and the Debug Adapter Protocol."""
