"""What a game's files and an input file say, whichever kind of file it came from."""
