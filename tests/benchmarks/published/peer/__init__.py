"""Dominion's base set and Intrigue, compiled from the published text, beside pyminion's hand-written cards."""
