"""Card lists kept in spreadsheets: file -> tabs of text -> header and columns -> `Card` blocks."""
