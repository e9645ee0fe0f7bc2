"""The most that a game's files may hold. Past one of these, a refusal names it."""

MOST_BYTES = 20_000_000
MOST_UNPACKED_BYTES = 200_000_000
MOST_COLUMNS = 16_384  # as in a spreadsheet program
MOST_CARDS = 50_000
MOST_COPIES = 100_000
MOST_CHARACTERS = 5_000
