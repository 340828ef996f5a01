"""What a compiled program can become: Python code, a `.hs` file, or plain HamsterSpeak."""
