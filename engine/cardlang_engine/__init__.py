"""The game-independent engine behind cardlang. It is not public API."""
