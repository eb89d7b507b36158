"""From characters to tokens, and from tokens to the phrases that they spell."""
