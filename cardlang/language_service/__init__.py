"""All that an editor offers while a game is being written. The studio and the language server both get it from here."""
