"""Itineraries, answers from the atlas and guides, and a model's replies."""
