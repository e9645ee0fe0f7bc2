"""Compares two versions of a game by meaning."""
