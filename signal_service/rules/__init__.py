"""Gives mentions their roles, one module for each kind of fact, and says what they come to as signals."""
