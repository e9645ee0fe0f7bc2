"""Effect objects: the one meaning of a text, which running, explaining and comparing all read."""
