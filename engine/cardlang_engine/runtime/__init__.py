"""Turns a rulebook into steps, and runs them on a frame stack."""
