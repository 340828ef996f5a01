"""What each command is for and what it takes, for editors, checks and the manual."""
