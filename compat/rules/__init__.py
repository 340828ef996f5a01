"""What happens as a game is played: all that can raise a trigger or serve a want, in both modes."""
