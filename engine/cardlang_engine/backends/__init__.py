"""Turns lowered routines into Python: steps that can pause, and functions that run straight through."""
