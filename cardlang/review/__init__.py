"""Reviews a compiled game: its rulings, and the checks on its design."""
