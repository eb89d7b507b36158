"""State and signals in, new state out."""
