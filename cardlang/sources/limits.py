"""The most that a game's files may hold. Past one of these, a refusal names it."""

MOST_BYTES = 20_000_000
MOST_UNPACKED_BYTES = 200_000_000
MOST_ELEMENTS = 8_000_000  # of XML in a workbook, where each row, cell and value is one
MOST_COLUMNS = 16_384  # as in a spreadsheet program
MOST_CELLS = 2_000_000  # that are filled, in one tab
MOST_LINES = 1_000_000  # in a block file
MOST_BLOCK_LINES = 50_000
MOST_CARDS = 50_000  # and as many errata, and as many rulings
MOST_DEFINITIONS = 5_000  # the blocks of every other kind together
MOST_COPIES = 100_000
MOST_CHARACTERS = 5_000
MOST_RULE_CHARACTERS = 20_000  # in any other text that is compiled
MOST_NESTING = 40
MOST_PARTS = 5_000  # in the meaning of a term or a keyword, with those that it uses spelt out
MOST_SIDES = 1_000
