"""Finds the people that a message names, and joins them into lists."""
