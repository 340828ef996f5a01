"""What a player might do: made up at random, written as an input file, and cut down."""
