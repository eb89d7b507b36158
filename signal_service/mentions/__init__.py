"""Finds what a text mentions (amounts, lengths, dates, places) before anything asks what they are meant for."""
