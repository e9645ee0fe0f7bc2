"""Starts a new game: a small one, an expansion, or one drafted around a designer's own card list."""
