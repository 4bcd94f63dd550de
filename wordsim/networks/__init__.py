"""Networks that know nothing of words: arrays in, arrays out."""
