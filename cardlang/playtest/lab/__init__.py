"""The playtest lab: many games, on any number of processes, and what can be concluded from them."""
