"""Reads the games that the editor saves: `.rpg` files and `.rpgdir` folders."""
