"""Files in and out: text, workbooks, dictionaries and numbers. It knows no phonemes."""
