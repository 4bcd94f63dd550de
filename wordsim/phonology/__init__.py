"""Alphabets, transcriptions, syllables and stress. It knows no files."""
