"""A rules language and card compiler for tabletop designers."""
