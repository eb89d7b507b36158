"""Collections, reasoning transactions, itineraries and a model's replies."""
