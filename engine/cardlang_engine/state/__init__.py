"""A game in progress as flat lists, and the changes to it that no rule can get between."""
