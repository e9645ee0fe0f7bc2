"""Finds small positions in which two versions of a game play differently."""
