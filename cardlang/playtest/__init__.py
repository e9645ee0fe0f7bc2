"""Plays games: bots, simulation, and the words in which play is told."""
