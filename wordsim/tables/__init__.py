"""Files in and out: text, workbooks, dictionaries and numbers. It knows no phonemes."""

from wordsim.tables import columns, numerals
from wordsim.tables.stored_columns import column_state, stored_column
from wordsim.tables.writers import print_table, table_format, write_table

__all__ = [
    "column_state",
    "columns",
    "numerals",
    "print_table",
    "stored_column",
    "table_format",
    "write_table",
]
