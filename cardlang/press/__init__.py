"""Card sheets, pictures of cards and references, made from a compiled game or a card list."""
