"""What the gateway does with a trip: turns, replies, itineraries, exports and imports."""
