"""Three classic models of word processing, on compiled loops."""
