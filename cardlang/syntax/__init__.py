"""The grammar and the vocabulary lexer: from a passage of text to its possible syntax trees."""
