"""Card sheets and references, made from plain records."""
