"""Takes HSpeak's place in an OHRRPGCE folder, or gives it back."""
