"""Fits the weights with which unpunctuated text is cut into clauses."""
